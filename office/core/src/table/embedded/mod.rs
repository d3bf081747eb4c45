//! Tables in text that is not CSV: JSON, and the HTML and XML that many systems export under the name .xls.

mod html;
mod json;
mod spreadsheet_xml;

use encoding_rs::Encoding;

use super::Grid;
use crate::error::{Error, Result};
use crate::text;

const SNIFFED_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Json,
    Html,
    /// The "XML Spreadsheet" of Excel 2003.
    SpreadsheetXml,
    OtherMarkup,
}

impl Kind {
    /// `None` for anything that may be CSV.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        const HTML_TAGS: [&str; 14] = [
            "!doctype", "!--", "html", "head", "body", "table", "meta", "style", "div", "title", "link", "h1>", "h2>",
            "p>",
        ];
        let start = start(bytes);
        let first_marks = |text: &str| text.split_whitespace().flat_map(str::chars).take(12).collect::<String>();
        let (marks, json_marks) = (first_marks(&start), first_marks(json::unwrapped(&start)));
        let opens_html = |tag: &str| HTML_TAGS.iter().any(|known| tag.starts_with(known));
        if ["[{", "{\"", "[[", "[]"].iter().any(|mark| json_marks.starts_with(mark)) {
            Some(Self::Json)
        } else if marks.starts_with('<')
            && start.contains("urn:schemas-microsoft-com:office:spreadsheet")
            && start.contains("workbook")
            && !start.contains("<html")
        {
            Some(Self::SpreadsheetXml)
        } else if marks.strip_prefix('<').is_some_and(opens_html)
            || (marks.starts_with('<') && (start.contains("<html") || start.contains("<table")))
        {
            Some(Self::Html)
        } else {
            (marks.starts_with("<?xml") || marks.starts_with("mime-version")).then_some(Self::OtherMarkup)
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Html => "HTML",
            Self::SpreadsheetXml => "an XML spreadsheet",
            Self::OtherMarkup => "XML or a web archive",
        }
    }

    /// Each table that holds anything, under a name by which it can be chosen. There is at least one.
    pub fn read(self, bytes: &[u8], encoding: Option<&'static Encoding>, notes: &mut Vec<String>) -> Result<Vec<Grid>> {
        // Bytes that are valid UTF-8 are that, whatever a template declares.
        let declared =
            || declared_encoding(&start(bytes)).filter(|_| self != Self::Json && str::from_utf8(bytes).is_err());
        let text = text::decode(bytes, encoding.or_else(declared), notes);
        let mut grids = match self {
            Self::Json => json::read(&text, notes)?,
            Self::Html => html::read(&text, notes)?,
            Self::SpreadsheetXml => spreadsheet_xml::read(&text)?,
            Self::OtherMarkup => Vec::new(),
        };
        grids.retain(|grid| !grid.rows.is_empty());
        if grids.is_empty() {
            let cause = format!("it holds {} with no table that office can read", self.description());
            return Err(Error::new(cause, "See its start with head, or ask for it as .xlsx or .csv"));
        }
        Ok(grids)
    }
}

/// The first characters, in lower case.
fn start(bytes: &[u8]) -> String {
    text::decode(
        &bytes[..bytes.len().min(SNIFFED_BYTES)],
        text::unmarked_utf16(bytes).or(Some(encoding_rs::UTF_8)),
        &mut Vec::new(),
    )
    .to_lowercase()
}

fn declared_encoding(start: &str) -> Option<&'static Encoding> {
    let (_, rest) = start.split_once("charset=").or_else(|| start.split_once("encoding="))?;
    let label = rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '>']).next()?;
    Encoding::for_label_no_replacement(label.as_bytes())
        .filter(|encoding| encoding.output_encoding() != encoding_rs::UTF_8)
}
