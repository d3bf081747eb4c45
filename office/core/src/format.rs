//! Tells what a file is from its bytes, since names lie.

use crate::error::{Error, Result};
use crate::package::Package;
use crate::text;
use crate::workbook::WorkbookFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text,
    Workbook(WorkbookFormat),
    Document,
    Deck,
    Pdf,
}

impl Format {
    pub fn description(self) -> &'static str {
        match self {
            Self::Text => "plain text",
            Self::Workbook(_) => "a workbook",
            Self::Document => "a Word document",
            Self::Deck => "a PowerPoint deck",
            Self::Pdf => "a PDF",
        }
    }
}

/// The extension in lower case, or "" if there is none.
pub fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_lowercase())
}

/// A file whose name promises another format is an error: Office would refuse to open it, and callers
/// rely on a successful read as proof that it opens.
pub fn detect(path: &str, bytes: &[u8]) -> Result<Format> {
    let extension = extension(path);
    // Servers and mailers put a few bytes before a PDF's mark, and PDF readers allow that.
    let has_late_mark = extension == "pdf" && bytes.windows(5).take(1024).any(|start| start == b"%PDF-");
    let format = if has_late_mark { Format::Pdf } else { by_content(bytes)? };
    let fits = match extension.as_str() {
        "xlsx" | "xlsm" | "xltx" | "xltm" => format == Format::Workbook(WorkbookFormat::Xlsx),
        "xlsb" | "ods" => matches!(format, Format::Workbook(_)),
        "docx" | "docm" | "dotx" | "dotm" => format == Format::Document,
        "pptx" | "pptm" | "potx" | "ppsx" => format == Format::Deck,
        "pdf" => format == Format::Pdf,
        "doc" | "ppt" => format != Format::Text,
        // Exports named .xls or .csv are often something else, and Excel opens them all the same.
        _ => true,
    };
    let right_extension = match format {
        _ if fits => return Ok(format),
        _ if bytes.is_empty() => return Err(Error::new("the file is empty", "Ask for a fresh copy")),
        Format::Text => "csv or .md",
        Format::Workbook(WorkbookFormat::Xlsx) => "xlsx",
        Format::Workbook(WorkbookFormat::Xlsb) => "xlsb",
        Format::Workbook(WorkbookFormat::Xls) => "xls",
        Format::Workbook(WorkbookFormat::Ods) => "ods",
        Format::Document => "docx",
        Format::Deck => "pptx",
        Format::Pdf => "pdf",
    };
    Err(Error::new(
        format!("it is named .{extension} but holds {} in another format", format.description()),
        format!("Copy it to a name that ends in .{right_extension} and use the copy"),
    ))
}

fn by_content(bytes: &[u8]) -> Result<Format> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => zipped(bytes),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => compound(bytes),
        [b'%', b'P', b'D', b'F', b'-', ..] => Ok(Format::Pdf),
        [b'{', b'\\', b'r', b't', b'f', ..] => Err(unsupported("an RTF document", ".docx")),
        _ if is_binary(bytes) => Err(unsupported("neither text nor an Office file", ".xlsx, .csv, .docx or .pptx")),
        _ => Ok(Format::Text),
    }
}

fn unsupported(what: &str, formats: &str) -> Error {
    Error::new(format!("it is {what}, which office cannot read"), format!("Ask for a copy saved as {formats}"))
}

fn is_binary(bytes: &[u8]) -> bool {
    if encoding_rs::Encoding::for_bom(bytes).is_some() || text::unmarked_utf16(bytes).is_some() {
        return false;
    }
    // Fixed-width exports pad with NUL, and logs hold escape codes, so neither proves anything.
    let sample = &bytes[..bytes.len().min(4096)];
    let controls = sample.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25 | 28..=31)).count();
    controls * 50 > sample.len() || bytes.starts_with(b"\0\0")
}

fn zipped(bytes: &[u8]) -> Result<Format> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.unwrap_or_default();
    match main.split('/').next() {
        Some("xl") if main.ends_with(".bin") => Ok(Format::Workbook(WorkbookFormat::Xlsb)),
        Some("xl") => Ok(Format::Workbook(WorkbookFormat::Xlsx)),
        Some("word") => Ok(Format::Document),
        Some("ppt") => Ok(Format::Deck),
        _ if package.has("mimetype") => match package.text("mimetype")? {
            kind if kind.contains("spreadsheet") => Ok(Format::Workbook(WorkbookFormat::Ods)),
            _ => Err(unsupported("an OpenDocument or e-book file", ".docx or .pptx")),
        },
        _ if package.has("[Content_Types].xml") => Err(Error::damaged("its main part is missing")),
        _ => Err(Error::new("it is a zip archive, not an Office file", "Unpack it and use the files inside")),
    }
}

/// The container of Office 97 to 2003, which also wraps newer files that have a password.
fn compound(bytes: &[u8]) -> Result<Format> {
    let file = cfb::CompoundFile::open(std::io::Cursor::new(bytes)).map_err(Error::damaged)?;
    if file.exists("EncryptedPackage") {
        Err(Error::encrypted())
    } else if file.exists("WordDocument") {
        Err(unsupported("a legacy Word file (.doc)", ".docx"))
    } else if file.exists("PowerPoint Document") {
        Err(unsupported("a legacy PowerPoint file (.ppt)", ".pptx"))
    } else if file.exists("Workbook") || file.exists("Book") {
        Ok(Format::Workbook(WorkbookFormat::Xls))
    } else {
        Err(unsupported("a legacy Microsoft file", ".xlsx, .docx or .pptx"))
    }
}
