//! Makes a long list on a new sheet print with its header on every page.

use deskhand_office_core::dom::Element;

use crate::address::{Area, quote_sheet};
use crate::book::{Book, Markup, Sheet};
use crate::value::Value;

const NAME: &str = "_xlnm.Print_Titles";

pub fn repeat_headers(book: &mut Book) {
    for index in 0..book.sheets.len() {
        let sheet = &book.sheets[index];
        if let Some(row) = sheet.is_new.then(|| header_row(sheet)).flatten() {
            let rows = format!("{}!${row}:${row}", quote_sheet(&sheet.name));
            let name = Element::new("definedName").with("name", NAME).with("localSheetId", index).with_text(&rows);
            book.section("definedNames").push(name);
        }
    }
}

/// That of the sheet's one table, or else the last frozen row, or else a first row of names that heads all the rest.
fn header_row(sheet: &Sheet) -> Option<u32> {
    let filled = sheet.filled(Area::WHOLE)?;
    let frozen =
        || sheet.root.descendants().find(|it| it.local_name() == "pane")?.parsed("ySplit").filter(|row| *row > 0);
    let names = sheet.cells(filled.row(filled.top)).filter(|(_, cell)| matches!(cell.value, Value::Text(_))).count();
    match &sheet.tables[..] {
        [] => frozen().or((names > 1 && names == filled.width()).then_some(filled.top)),
        [table] => table.header().map(|header| header.top),
        _ => None,
    }
}
