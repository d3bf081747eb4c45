//! Reads cells and shared strings as a stream, since a tree of a large sheet would not fit in memory.

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::markup::decode_text;
use super::{Cell, Formula, Markup, Origin, Row, Sheet};
use crate::address::{Area, Position};
use crate::formula::adjust::copied;
use crate::value::{Epoch, Value, iso_moment};

struct Stream<'a> {
    xml: &'a str,
    reader: Reader<&'a [u8]>,
}

/// A start tag, and whether the element has content to read.
struct Opened<'a>(BytesStart<'a>, bool);

impl<'a> Stream<'a> {
    fn new(xml: &'a str) -> Self {
        Self { xml, reader: Reader::from_str(xml) }
    }

    fn offset(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    /// The next child of the current element, or `None` at its end.
    fn child(&mut self) -> Result<Option<Opened<'a>>> {
        loop {
            match self.reader.read_event().map_err(Error::damaged)? {
                Event::Start(tag) => return Ok(Some(Opened(tag, true))),
                Event::Empty(tag) => return Ok(Some(Opened(tag, false))),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(Error::damaged("its XML is cut short")),
                _ => {}
            }
        }
    }

    /// The XML inside an element that has just been opened.
    fn inside(&mut self, Opened(tag, has_content): &Opened) -> Result<&'a str> {
        if !has_content {
            return Ok("");
        }
        let span = self.reader.read_to_end(tag.name()).map_err(Error::damaged)?;
        Ok(self.xml.get(span.start as usize..span.end as usize).unwrap_or_default())
    }
}

impl Opened<'_> {
    fn is(&self, name: &str) -> bool {
        self.0.local_name().as_ref() == name.as_bytes()
    }

    fn each_attribute(&self, mut take: impl FnMut(&str, &str)) -> Result<()> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(Error::damaged)?;
            let [name, value] =
                [attribute.key.as_ref(), &attribute.value].map(|bytes| str::from_utf8(bytes).unwrap_or_default());
            take(name, &unescape(value).map_err(Error::damaged)?);
        }
        Ok(())
    }
}

pub fn shared_strings(xml: &str) -> Result<Vec<Rc<str>>> {
    let (mut stream, mut strings) = (Stream::new(xml), Vec::new());
    if stream.child()?.is_some_and(|root| root.1) {
        while let Some(item) = stream.child()? {
            strings.push(string_item(stream.inside(&item)?)?.0);
        }
    }
    Ok(strings)
}

fn text(xml: &str) -> Result<String> {
    match xml.contains(['<', '\r']) {
        true => Ok(Element::parse(&format!("<t>{xml}</t>"))?.text()),
        false => Ok(unescape(xml).map_err(Error::damaged)?.into_owned()),
    }
}

/// The text of an `si` or `is`, and whether there is more to it than text.
fn string_item(xml: &str) -> Result<(Rc<str>, bool)> {
    let opened = xml.strip_prefix("<t>").or_else(|| xml.strip_prefix("<t xml:space=\"preserve\">"));
    if let Some(plain) = opened.and_then(|rest| rest.strip_suffix("</t>")).filter(|plain| !plain.contains('<')) {
        return Ok((decode_text(&text(plain)?).into(), false));
    }
    let item = Element::parse(&format!("<si>{xml}</si>"))?;
    let runs = item.elements().filter_map(|part| match part.local_name() {
        "t" => Some(part),
        "r" => part.child("t"),
        _ => None,
    });
    Ok((decode_text(&runs.map(Element::text).collect::<String>()).into(), true))
}

pub fn sheet(xml: &str, strings: &[Rc<str>], epoch: Epoch) -> Result<Sheet> {
    let mut cells = CellReader {
        stream: Stream::new(xml),
        strings,
        epoch,
        sheet: Sheet::default(),
        shared: HashMap::new(),
        sharers: Vec::new(),
    };
    let mut data = 0..0;
    if cells.stream.child()?.is_some_and(|root| root.1) {
        while let Some(section) = cells.stream.child()? {
            if section.is("sheetData") && section.1 {
                let start = cells.stream.offset();
                cells.read_rows()?;
                data = start..xml[..cells.stream.offset()].rfind('<').unwrap_or(start);
                break;
            }
            cells.stream.inside(&section)?;
        }
    }
    let mut sheet = cells.sheet;
    for (at, group) in cells.sharers {
        let (origin, text) =
            cells.shared.get(&group).ok_or_else(|| Error::damaged(format!("the shared formula of {at} is missing")))?;
        if let Some(formula) = &mut sheet.cell_mut(at).formula {
            formula.text = copied(text, *origin, at);
        }
    }
    let root = Element::parse(&[&xml[..data.start], &xml[data.end..]].concat())?.with_default_namespace();
    Ok(Sheet { root, is_edited: false, ..sheet })
}

struct CellReader<'a> {
    stream: Stream<'a>,
    strings: &'a [Rc<str>],
    epoch: Epoch,
    sheet: Sheet,
    /// Where each shared formula is spelled out, and its text.
    shared: HashMap<u32, (Position, String)>,
    /// The cells that only name one.
    sharers: Vec<(Position, u32)>,
}

impl CellReader<'_> {
    fn read_rows(&mut self) -> Result<()> {
        let mut number = 0_u32;
        while let Some(opened) = self.stream.child()? {
            let mut row = Row::default();
            number += 1;
            opened.each_attribute(|name, value| match name {
                "r" => number = value.parse().unwrap_or(0),
                "spans" => {}
                _ => row.attributes.push((name.into(), value.into())),
            })?;
            if number == 0 || !(Position { row: number, column: 1 }).area().fits() {
                return Err(Error::damaged("a row lies outside its sheet"));
            }
            row.cells = self.sheet.rows.remove(&number).map(|earlier| earlier.cells).unwrap_or_default();
            while opened.1
                && let Some(child) = self.stream.child()?
            {
                if child.is("c") {
                    let column = row.cells.last().map_or(1, |cell| cell.column + 1);
                    row.cells.push(self.read_cell(&child, Position { row: number, column })?);
                } else {
                    self.stream.inside(&child)?;
                }
            }
            row.cells.sort_by_key(|cell| cell.column);
            row.cells.dedup_by_key(|cell| cell.column);
            row.cells.shrink_to_fit();
            self.sheet.rows.insert(number, row);
        }
        Ok(())
    }

    /// `at` is where the cell is if it does not say.
    fn read_cell(&mut self, opened: &Opened, mut at: Position) -> Result<Cell> {
        let (mut cell, mut kind, mut spill_mark) = (Cell::default(), "n", None);
        opened.each_attribute(|name, value| match name {
            "r" => at.column = Area::parse(value).map_or(u32::MAX, |area| area.left),
            "s" => cell.style = value.parse().unwrap_or(0),
            "t" => {
                kind = ["s", "str", "inlineStr", "b", "e", "d"].into_iter().find(|known| *known == value).unwrap_or("n")
            }
            "cm" => spill_mark = value.parse().ok(),
            "vm" => cell.origin = value.parse().map_or(Origin::Plain, Origin::Metadata),
            _ => {}
        })?;
        if !at.area().fits() {
            return Err(Error::damaged(format!("a cell of row {} lies outside its sheet", at.row)));
        }
        cell.column = at.column;
        while opened.1
            && let Some(child) = self.stream.child()?
        {
            let inside = self.stream.inside(&child)?;
            if child.is("f") {
                cell.formula = Some(Box::new(Formula { spill_mark, ..self.formula(&child, text(inside)?, at)? }));
            } else if child.is("is") {
                let (text, is_rich) = string_item(inside)?;
                cell.value = Value::Text(text);
                cell.origin = if is_rich { Origin::RichText(inside.into()) } else { Origin::Plain };
            } else if child.is("v") && (kind == "str" || !inside.is_empty()) {
                let unreadable = || Error::damaged(format!("the value of {at} cannot be read"));
                cell.value = match kind {
                    "s" => {
                        let index: u32 = inside.trim().parse().map_err(|_| unreadable())?;
                        cell.origin = Origin::SharedString(index);
                        Value::Text(self.strings.get(index as usize).ok_or_else(unreadable)?.clone())
                    }
                    "str" | "inlineStr" => Value::Text(decode_text(&text(inside)?).into()),
                    "b" => Value::Bool(matches!(inside.trim(), "1" | "true")),
                    "e" => Value::Error(text(inside)?.into()),
                    "d" => iso_moment(inside.trim_end_matches('Z'))
                        .and_then(|moment| self.epoch.serial(moment))
                        .map_or_else(|| Value::Text(inside.into()), Value::Number),
                    _ => Value::Number(
                        inside.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(unreadable)?,
                    ),
                };
            }
        }
        Ok(cell)
    }

    fn formula(&mut self, opened: &Opened, text: String, at: Position) -> Result<Formula> {
        let mut element = Element::default();
        opened.each_attribute(|name, value| element.set(name, value))?;
        match (element.get("t"), element.parsed("si")) {
            (Some("dataTable"), _) => {
                return Ok(Formula { text, attributes: element.attributes, ..Formula::default() });
            }
            (Some("shared"), Some(group)) if text.is_empty() => self.sharers.push((at, group)),
            (Some("shared"), Some(group)) => drop(self.shared.insert(group, (at, text.clone()))),
            (Some("array"), _) => {
                self.sheet
                    .arrays
                    .insert(at, element.area("ref").filter(|area| area.start() == at).unwrap_or(at.area()));
            }
            _ => {}
        }
        element.attributes.retain(|(name, _)| !["t", "si", "ref"].contains(&name.as_str()));
        Ok(Formula { text, attributes: element.attributes, ..Formula::default() })
    }
}
