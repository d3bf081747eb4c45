//! Writes tables as the sheets of a new XLSX workbook.
//!
//! The XML goes straight into the zip. A library that first builds a model of every cell takes several times the
//! time and the memory.

mod sheet;
mod styles;

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, BufWriter, Cursor, Write};

use foldhash::HashMap;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::error::{Error, Result};
use crate::table::{Table, Value};
use crate::text::quoted;
use crate::xml::{DECLARATION, escape};
use sheet::Sheet;
use styles::Styles;

const MOST_ROWS: usize = 1_048_576;
const LONGEST_TEXT: usize = 32_767;
const LONGEST_SHEET_NAME: usize = 31;
const NOT_IN_SHEET_NAMES: [char; 7] = ['[', ']', ':', '*', '?', '/', '\\'];

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// Packing is the largest cost of writing. Level 1 would make the file over a third larger.
const DEFLATE_LEVEL: i64 = 2;

pub fn check_sheet_name(name: &str, taken: &[String]) -> Result<()> {
    if sheet_name_for(name, taken) == name {
        return Ok(());
    }
    Err(Error::new(
        format!("{} cannot name a sheet", quoted(name)),
        r"Choose a name of 1 to 31 characters, without [ ] : * ? / \, that no other sheet has",
    ))
}

/// The nearest name that Excel allows and that is not `taken`.
pub fn sheet_name_for(wish: &str, taken: &[String]) -> String {
    let wish = wish.replace(|letter: char| NOT_IN_SHEET_NAMES.contains(&letter) || letter.is_control(), " ");
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!(" {number}") };
        let mut length = suffix.len();
        let fits = |letter: &char| {
            length += letter.len_utf16();
            length <= LONGEST_SHEET_NAME
        };
        let start: String = wish.chars().take_while(fits).collect();
        let start = start.trim_matches([' ', '\'']);
        let name = format!("{}{suffix}", if start.is_empty() { "Sheet1" } else { start });
        // Excel keeps "History" for itself.
        let mut unavailable = taken.iter().map(String::as_str).chain(["History"]);
        if !unavailable.any(|other| other.to_lowercase() == name.to_lowercase()) {
            return name;
        }
        number += 1;
    }
}

pub fn write(sheets: Vec<(String, Table)>) -> Result<Vec<u8>> {
    for (name, table) in &sheets {
        check_limits(table).map_err(|error| error.about(&format!("sheet {}", quoted(name))))?;
    }
    let sheets: Vec<Sheet> = sheets.iter().map(|(name, table)| Sheet::new(name, table)).collect();
    pack(&sheets).map_err(|error| Error::new(format!("Excel cannot hold this ({error})"), "Keep the data as CSV"))
}

fn check_limits(table: &Table) -> Result<()> {
    if table.rows.len() >= MOST_ROWS {
        return Err(Error::too_large("1,048,576 rows in a sheet"));
    }
    let is_too_long = |text: &str| text.len() > LONGEST_TEXT && text.encode_utf16().count() > LONGEST_TEXT;
    match table.rows.iter().find(|row| row.cells.iter().filter_map(Value::text).any(is_too_long)) {
        Some(row) => Err(Error::new(
            format!("line {} has a text longer than the 32,767 characters that fit in a cell", row.line),
            "Shorten it, or split it over several cells",
        )),
        None => Ok(()),
    }
}

fn pack(sheets: &[Sheet]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut part = |name: &str, write: &mut dyn FnMut(&mut Part) -> io::Result<()>| {
        let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
        zip.start_file(name, options.compression_level(Some(DEFLATE_LEVEL)))?;
        let mut part: Part = BufWriter::with_capacity(1 << 16, &mut zip);
        part.write_all(DECLARATION.as_bytes())?;
        write(&mut part)?;
        part.flush()
    };
    for (name, xml) in frame(sheets) {
        part(name, &mut |out| out.write_all(xml.as_bytes()))?;
    }
    let (mut styles, mut strings) = (Styles::default(), Strings::default());
    for (number, sheet) in (1..).zip(sheets) {
        let name = format!("xl/worksheets/sheet{number}.xml");
        part(&name, &mut |out| sheet.write(out, number == 1, &mut styles, &mut strings))?;
    }
    part("xl/styles.xml", &mut |out| out.write_all(styles.xml().as_bytes()))?;
    part("xl/sharedStrings.xml", &mut |out| strings.write(out))?;
    Ok(zip.finish()?.into_inner())
}

type Part<'a> = BufWriter<&'a mut dyn Write>;

/// The parts that do not depend on the cells.
fn frame(sheets: &[Sheet]) -> [(&'static str, String); 5] {
    const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
    let [mut types, mut links, mut list, mut names] = [const { String::new() }; 4];
    let worksheets = (1..=sheets.len()).map(|number| ("worksheet", format!("worksheets/sheet{number}.xml")));
    let shared = [("theme", "theme/theme1.xml"), ("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml")];
    for (id, (kind, target)) in (1..).zip(worksheets.chain(shared.map(|(kind, target)| (kind, target.into())))) {
        let family = if kind == "theme" { "" } else { "spreadsheetml." };
        types += &format!(
            r#"<Override PartName="/xl/{target}" ContentType="application/vnd.openxmlformats-officedocument.{family}{kind}+xml"/>"#
        );
        links += &format!(r#"<Relationship Id="rId{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#);
    }
    for (index, sheet) in sheets.iter().enumerate() {
        let (name, id) = (escape(sheet.name), index + 1);
        list += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="rId{id}"/>"#);
        let (name, (column, row)) = (name.replace('\'', "''"), sheet.filter_corner());
        names += &format!(
            "<definedName name=\"_xlnm._FilterDatabase\" localSheetId=\"{index}\" hidden=\"1\">'{name}'!$A$1:${column}${row}\
             </definedName><definedName name=\"_xlnm.Print_Titles\" localSheetId=\"{index}\">'{name}'!$1:$1</definedName>"
        );
    }
    let types = format!(
        "<Types xmlns=\"{PACKAGE}/content-types\">\
         <Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
         <Default Extension=\"xml\" ContentType=\"application/xml\"/><Override PartName=\"/xl/workbook.xml\" \
         ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml\"/>{types}</Types>"
    );
    let workbook = format!(
        "<workbook xmlns=\"{MAIN}\" xmlns:r=\"{RELATIONSHIPS}\"><workbookPr/><bookViews>\
         <workbookView windowWidth=\"24000\" windowHeight=\"14000\"/></bookViews><sheets>{list}</sheets>\
         <definedNames>{names}</definedNames></workbook>"
    );
    let main = format!(r#"<Relationship Id="rId1" Type="{RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>"#);
    let listed = |links| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>"#);
    [
        ("[Content_Types].xml", types),
        ("_rels/.rels", listed(main)),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", listed(links)),
        ("xl/theme/theme1.xml", include_str!("theme.xml").into()),
    ]
}

/// Each text of the workbook, and the number by which cells refer to it.
#[derive(Default)]
struct Strings<'a>(HashMap<Cow<'a, str>, usize>);

impl<'a> Strings<'a> {
    fn index(&mut self, text: impl Into<Cow<'a, str>>) -> usize {
        let next = self.0.len();
        *self.0.entry(text.into()).or_insert(next)
    }

    fn write(&self, out: &mut Part) -> io::Result<()> {
        let mut texts = vec![""; self.0.len()];
        self.0.iter().for_each(|(text, &index)| texts[index] = text);
        write!(out, r#"<sst xmlns="{MAIN}">"#)?;
        for text in texts {
            ["<si><t>", &encoded(text), "</t></si>"].iter().try_for_each(|piece| out.write_all(piece.as_bytes()))?;
        }
        out.write_all(b"</sst>")
    }
}

/// A workbook spells what XML cannot hold as `_x001B_`, so text that looks like that needs escaping too.
fn encoded(text: &str) -> Cow<'_, str> {
    let is_illegal = |letter| matches!(letter, '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    if !text.contains(|letter| matches!(letter, '&' | '<' | '>' | '_') || is_illegal(letter)) {
        return text.into();
    }
    let mut spelled = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let starts_code = matches!(&text.as_bytes()[at..], [b'_', b'x', a, b, c, d, ..] if [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit));
        if starts_code || is_illegal(letter) {
            let _ = write!(spelled, "_x{:04X}_", u32::from(letter));
        } else {
            spelled.push(letter);
        }
    }
    escape(&spelled).into()
}
