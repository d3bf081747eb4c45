//! Writes rows out as text.

use std::fmt::Write;

use super::{Grid, Row, Table, Value, check_size, is_number};
use crate::error::Result;
use crate::text::count;

/// An array of objects, one to a line.
pub fn json(table: &Table) -> Vec<u8> {
    let string = |text: &str| serde_json::Value::from(text).to_string();
    let keys: Vec<String> = table.columns.iter().map(|name| string(name)).collect();
    let mut json = String::from("[");
    for (index, row) in table.rows.iter().enumerate() {
        json.push_str(if index == 0 { "\n{" } else { ",\n{" });
        for (column, key) in keys.iter().enumerate() {
            let value = match row.cell(column) {
                Value::Empty => "null".to_owned(),
                Value::Text(text) => string(text),
                Value::Date(date) => format!("\"{date}\""),
                Value::DateTime(moment) => format!("\"{moment:?}\""),
                cell @ (Value::Number(_) | Value::Bool(_)) => cell.to_string(),
            };
            json.extend([if column == 0 { "" } else { "," }, key, ":", &value]);
        }
        json.push('}');
    }
    json.push_str("\n]\n");
    json.into_bytes()
}

/// For other programs, so the text is exactly as it was read.
pub fn csv(table: &Table, notes: &mut Vec<String>) -> Vec<u8> {
    let bytes = separated(with_header(table, &header(table)), table.columns.len(), b',', true, |_| {});
    if bytes.contains(&b'"') {
        notes.push("some cells are in quotes, which awk -F, and cut split wrongly; for those use --tsv".into());
    }
    bytes
}

/// For awk and cut: one line for each row, one tab between cells, and no quotes.
pub fn tsv(table: &Table, notes: &mut Vec<String>) -> Vec<u8> {
    let mut flattened = 0;
    let bytes = separated(with_header(table, &header(table)), table.columns.len(), b'\t', false, |text| {
        if text.contains(['\t', '\n']) {
            *text = text.replace(['\t', '\n'], " ");
            flattened += 1;
        }
    });
    if flattened > 0 {
        notes.push(format!("tabs and line breaks became spaces in {}", count(flattened, "cell")));
    }
    bytes
}

/// For a file that someone may open in Excel.
pub fn for_spreadsheets(grid: &Grid, separator: u8, notes: &mut Vec<String>) -> Result<Vec<u8>> {
    check_size(grid.width().saturating_mul(grid.rows.len()), 0)?;
    let mut neutralised = 0;
    let mut bytes = separated(grid.rows.iter(), grid.width(), separator, true, |text| {
        if text.len() > 1 && text.starts_with(['=', '+', '-', '@']) && !is_number(text) {
            text.insert(0, '\'');
            neutralised += 1;
        }
    });
    if neutralised > 0 {
        notes.push(format!("put ' before {} that a spreadsheet would run as a formula", count(neutralised, "text")));
    }
    if grid.rows.last().is_some_and(|last| last.line as usize > grid.rows.len()) {
        notes.push("left out the empty rows".into());
    }
    // Without the mark Excel assumes the system's code page. ASCII is the same in all, and is easier on awk bare.
    if !bytes.is_ascii() {
        bytes.splice(..0, "\u{feff}".bytes());
    }
    Ok(bytes)
}

fn header(table: &Table) -> Row {
    Row { cells: table.columns.iter().map(|name| Value::Text(name.as_str().into())).collect(), ..Row::default() }
}

fn with_header<'a>(table: &'a Table, header: &'a Row) -> impl Iterator<Item = &'a Row> {
    std::iter::once(header).chain(&table.rows)
}

fn separated<'a>(
    rows: impl Iterator<Item = &'a Row>,
    width: usize,
    separator: u8,
    quotes: bool,
    mut adjust_text: impl FnMut(&mut String),
) -> Vec<u8> {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    let style = if quotes { csv::QuoteStyle::Necessary } else { csv::QuoteStyle::Never };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(style).from_writer(Vec::new());
    let mut field = String::new();
    for row in rows {
        for cell in (0..width).map(|column| row.cell(column)) {
            field.clear();
            write!(field, "{cell}").expect(IN_MEMORY);
            if cell.text().is_some() {
                adjust_text(&mut field);
            }
            writer.write_field(&field).expect(IN_MEMORY);
        }
        writer.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }
    writer.into_inner().expect(IN_MEMORY)
}
