//! A copy of a workbook in which huge sheets keep only their first rows. The drawing library holds a whole sheet in
//! memory, and refuses the entire file over one that is too large.

use std::collections::HashMap;

use deskhand_office_core::cli::Context;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::package::{Package, pack};
use deskhand_office_core::xml::{self, Element};

/// Of a sheet's XML. A cell takes about 35 bytes.
const MOST_BYTES: usize = 12_000_000;
const KEPT_BYTES: usize = 3_000_000;

pub struct Abridged {
    pub bytes: Vec<u8>,
    /// The last row that is left of each sheet that was cut, by the sheet's index.
    pub last_rows: HashMap<usize, u32>,
}

/// `office abridge FILE` prints the copy, or nothing if none is needed. The file pane runs it; it is not in the help.
pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let [path] = words else { return Err(Error::new("abridge takes one workbook", "Give only its path")) };
    Ok(abridge(&context.input(path).await?.bytes)?.map(|copy| copy.bytes).unwrap_or_default())
}

pub fn abridge(bytes: &[u8]) -> Result<Option<Abridged>> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.unwrap_or_default();
    let parts: HashMap<_, _> = package.relationships(&main)?.into_iter().map(|part| (part.id, part.target)).collect();
    let workbook = package.text(&main)?;
    let (mut shortened, mut last_rows) = (HashMap::new(), HashMap::new());
    for (index, sheet) in xml::parse(&workbook)?.root_element().all_within("sheet").enumerate() {
        let Some(part) = sheet.relationship().and_then(|id| parts.get(id)) else { continue };
        let source = package.bytes(part)?;
        let large = Some(&source).filter(|source| source.len() > MOST_BYTES);
        if let Some((short, last_row)) = large.and_then(|source| first_rows(str::from_utf8(source).ok()?, KEPT_BYTES)) {
            shortened.insert(part.clone(), short.into_bytes());
            last_rows.insert(index, last_row);
        }
    }
    if shortened.is_empty() {
        return Ok(None);
    }
    let mut package = Package::open(bytes)?;
    let names = package.names().into_iter().filter(|name| !name.ends_with('/'));
    let parts = names.map(|name| Ok((name.clone(), shortened.remove(&name).map_or_else(|| package.bytes(&name), Ok)?)));
    Ok(Some(Abridged { bytes: pack(&parts.collect::<Result<Vec<_>>>()?)?, last_rows }))
}

/// The sheet with only the rows that end within `bytes`, and the number of the last.
fn first_rows(sheet: &str, bytes: usize) -> Option<(String, u32)> {
    let name = sheet.rfind("sheetData>")?;
    let end = sheet[..name].rfind("</")?;
    let prefix = &sheet[end + 2..name];
    let closing = format!("</{prefix}row>");
    let kept = &sheet[..sheet[..sheet.floor_char_boundary(bytes.min(end))].rfind(&closing)? + closing.len()];
    let tag = kept.rsplit(&format!("<{prefix}row")).next()?.split('>').next()?;
    let numbered = tag.split_once(" r=").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1)?.parse().ok());
    let last_row = numbered.unwrap_or_else(|| kept.matches(&closing).count() as u32);
    (kept.len() < end).then(|| (format!("{kept}{}", &sheet[end..]), last_row))
}

#[cfg(test)]
mod tests {
    use super::first_rows;

    #[test]
    fn whole_rows_are_kept_with_all_that_follows_them() {
        let sheet =
            r#"<x:sheetData><x:row r="7"><x:c r="A7"/></x:row><x:row r="9">é</x:row></x:sheetData><x:drawing/>"#;
        let short = r#"<x:sheetData><x:row r="7"><x:c r="A7"/></x:row></x:sheetData><x:drawing/>"#;
        for bytes in 0..sheet.len() {
            assert_eq!(first_rows(sheet, bytes), (47..70).contains(&bytes).then(|| (short.into(), 7)), "{bytes}");
        }
        assert_eq!(first_rows("<sheetData><row></row><row></row><row></row></sheetData>", 35).unwrap().1, 2);
    }
}
