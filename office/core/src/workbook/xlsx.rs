//! Reads the values of an XLSX file.

use std::collections::HashMap;

use super::meaning::{Styles, iso_date};
use super::read::{Listed, Parts, Sheet};
use super::stream::Stream;
use super::strings::{SharedStrings, decode_text, rich_text};
use crate::error::{Error, Result};
use crate::package::Package;
use crate::table::Value;
use crate::table::cells::Cells;
use crate::xml::{self, Element};

type Position = (u32, u32);

pub fn open(package: &mut Package, main: &str, parts: &Parts) -> Result<Listed> {
    let text = package.text(main)?;
    let document = xml::parse(&text)?;
    let (root, mut listed) = (document.root_element(), Listed::default());
    for entry in root.all("sheets").flat_map(|list| list.all("sheet")) {
        let name = decode_text(entry.get("name").unwrap_or_default()).into_owned();
        let hidden = entry.get("state").is_some_and(|state| state != "visible");
        listed.sheets.extend(parts.sheet(entry.get("id").unwrap_or_default(), Sheet { name, hidden })?);
    }
    if let Some(part) = &parts.styles {
        listed.styles = styles(Stream::new(package.part(part)?)?)?;
    }
    if let Some(part) = &parts.strings {
        listed.strings = SharedStrings::read(Stream::new(package.part(part)?)?)?;
    }
    let epoch = root.at(&["workbookPr"]).and_then(|properties| properties.get("date1904"));
    listed.styles.counts_from_1904 = matches!(epoch, Some("1" | "true"));
    Ok(listed)
}

fn styles(mut stream: Stream) -> Result<Styles> {
    let mut styles = Styles::default();
    while stream.child()? {
        let (has_formats, has_styles) = (stream.name() == "numFmts", stream.name() == "cellXfs");
        while stream.child()? {
            let format = stream.get("numFmtId").and_then(|id| id.parse().ok()).unwrap_or(0);
            match stream.get("formatCode") {
                Some(code) if has_formats => styles.add_format(format, &code),
                _ if has_styles && stream.name() == "xf" => styles.add_style(format),
                _ => {}
            }
            stream.skip()?;
        }
    }
    stream.finish().map(|()| styles)
}

/// Also gives the number of formulas that have no stored result. Scripts write those, and such a cell must not pass for
/// an empty one, so it holds its formula.
pub fn cells(package: &mut Package, part: &str, book: &Listed) -> Result<(Cells, usize)> {
    let stream = Stream::new(package.part(part)?)?;
    let mut reader = Reader { stream, book, shared: HashMap::new(), uncomputed: 0, text: String::new() };
    let (mut cells, mut next_row) = (Cells::default(), 0);
    let has_data = reader.stream.child_named("sheetData")?;
    while has_data && reader.stream.child_named("row")? {
        let row = match reader.stream.get("r") {
            Some(number) => number.parse::<u32>().ok().and_then(|row| row.checked_sub(1)).ok_or_else(misplaced)?,
            None => next_row,
        };
        let mut next = (row, 0);
        while let Some((at, value)) = reader.next_cell(next)? {
            cells.put(at, value)?;
            next = (row, at.1.saturating_add(1));
        }
        next_row = row.saturating_add(1);
    }
    reader.stream.finish().map(|()| (cells, reader.uncomputed))
}

fn misplaced() -> Error {
    Error::damaged("a cell lies outside its sheet")
}

struct Reader<'a> {
    stream: Stream<'a>,
    book: &'a Listed,
    /// Where each shared formula is spelled out, and its text.
    shared: HashMap<String, (Position, String)>,
    uncomputed: usize,
    text: String,
}

impl Reader<'_> {
    /// `at` is where the cell is if it does not say.
    fn next_cell(&mut self, mut at: Position) -> Result<Option<(Position, Value)>> {
        if let Some(found) = self.stream.short_cut(|rest| plain_cell(rest, self.book)) {
            return Ok(Some(found));
        }
        if !self.stream.child_named("c")? {
            return Ok(None);
        }
        let (mut style, mut kind) = (0, "");
        for (name, value) in self.stream.attributes() {
            match name {
                b"r" => at = position(&mut value.to_ascii_uppercase().as_bytes()).ok_or_else(misplaced)?,
                b"s" => style = value.parse().unwrap_or(0),
                b"t" => kind = ["n", "s", "b", "d"].into_iter().find(|known| *known == value).unwrap_or("str"),
                _ => {}
            }
        }
        let (mut has_value, mut formula) = (false, None);
        self.text.clear();
        while self.stream.child()? {
            match self.stream.name() {
                "f" => formula = Some(self.formula(at)?),
                "is" => {
                    (has_value, kind) = (true, "str");
                    self.text.clear();
                    rich_text(&mut self.stream, &mut self.text)?;
                }
                "v" if self.text.is_empty() => {
                    self.stream.text(&mut self.text)?;
                    has_value = kind == "str" || !self.text.trim().is_empty();
                }
                _ => self.stream.skip()?,
            }
        }
        let value = match formula {
            _ if has_value => self.value(kind, style)?,
            Some((own, group)) => self.spelled_out(at, own, group),
            None => Value::Empty,
        };
        Ok(Some((at, value)))
    }

    fn value(&self, kind: &str, style: usize) -> Result<Value> {
        let text = self.text.trim();
        Ok(match (kind, text.parse()) {
            ("s", _) => self.book.strings.value(text.parse().unwrap_or(usize::MAX))?,
            ("b", _) => Value::Bool(text == "1" || text.eq_ignore_ascii_case("true")),
            ("d", _) => iso_date(text),
            ("" | "n", Ok(number)) => self.book.styles.number(style, number),
            _ => Value::from_text(&decode_text(text)),
        })
    }

    /// Its own text, and the group that it shares one with.
    fn formula(&mut self, at: Position) -> Result<(String, Option<String>)> {
        let (group, mut text) = (self.stream.get("si").map(String::from), String::new());
        self.stream.text(&mut text)?;
        if let Some(group) = group.as_ref().filter(|_| !text.is_empty()) {
            self.shared.insert(group.clone(), (at, text.clone()));
        }
        Ok((text, group))
    }

    fn spelled_out(&mut self, at: Position, own: String, group: Option<String>) -> Value {
        let text = match group.and_then(|group| self.shared.get(&group)) {
            Some((origin, text)) => calamine::expand_shared_formula(text, *origin, at).unwrap_or_else(|_| text.clone()),
            None if own.is_empty() => return Value::Empty,
            None => own,
        };
        self.uncomputed += 1;
        Value::from_text(&format!("={text}"))
    }
}

/// A number, a shared text or a blank, as Excel spells them. Nearly every cell of a large sheet is one.
fn plain_cell(rest: &mut &[u8], book: &Listed) -> Option<(Position, Value)> {
    take(rest, b"<c r=\"").then_some(())?;
    let at = position(rest)?;
    let style = if take(rest, b"\" s=\"") { whole_number(rest)? } else { 0 };
    let value = if take(rest, b"\"><v>") || take(rest, b"\" t=\"n\"><v>") {
        let (digits, after) = rest.split_at(rest.iter().position(|byte| *byte == b'<')?);
        *rest = after;
        book.styles.number(style as usize, fast_float2::parse(digits).ok()?)
    } else if take(rest, b"\" t=\"s\"><v>") {
        book.strings.value(whole_number(rest)? as usize).ok()?
    } else {
        return take(rest, b"\"/>").then_some((at, Value::Empty));
    };
    take(rest, b"</v></c>").then_some((at, value))
}

fn take<const N: usize>(rest: &mut &[u8], start: &[u8; N]) -> bool {
    rest.strip_prefix(start).map(|after| *rest = after).is_some()
}

/// Takes `B7` off the start, as a row and a column that count from 0.
fn position(rest: &mut &[u8]) -> Option<Position> {
    let (letters, after) = rest.split_at(rest.iter().take(3).take_while(|byte| byte.is_ascii_uppercase()).count());
    let column = letters.iter().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1);
    *rest = after;
    Some((whole_number(rest)?.checked_sub(1)?, column.checked_sub(1)?))
}

fn whole_number(rest: &mut &[u8]) -> Option<u32> {
    let (digits, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *rest = after;
    (1..=9).contains(&digits.len()).then(|| digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
}
