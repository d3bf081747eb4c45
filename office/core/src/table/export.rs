//! Writes rows out as text.

use std::fmt::Write;

use super::look::{ColumnLook, Style};
use super::{Grid, Row, Table, Unit, Value, check_size, is_number};
use crate::error::Result;
use crate::markdown::print::escape;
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

/// For a report: figures stand on the right, with thousands separators and as many decimals as their neighbours.
pub fn markdown(table: &Table) -> Vec<u8> {
    let looks = ColumnLook::of_columns(table);
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = line(table.columns.iter().map(|name| escape(name)).collect());
    text += &line(looks.iter().map(|look| if look.holds_figures { "---:" } else { "---" }.into()).collect());
    for row in &table.rows {
        text += &line(looks.iter().enumerate().map(|(column, look)| shown(row.cell(column), look)).collect());
    }
    text.into_bytes()
}

fn shown(cell: &Value, look: &ColumnLook) -> String {
    let (Value::Number(number), Style::Number { unit, decimals, grouped }) = (cell, look.style(cell)) else {
        return escape(&cell.to_string());
    };
    let size = number.value.abs() * if unit == Unit::Percent { 100.0 } else { 1.0 };
    let mut digits = format!("{size:.*}", usize::from(decimals));
    let is_negative = number.value < 0.0 && digits.contains(|digit| matches!(digit, '1'..='9'));
    let whole = if grouped { digits.find('.').unwrap_or(digits.len()) } else { 0 };
    (1..whole).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    let minus = if is_negative { "-" } else { "" };
    match (unit, unit.currency()) {
        (Unit::Money { written_after: true, .. }, Some(sign)) => format!("{minus}{digits} {sign}"),
        (_, Some(sign)) if sign.ends_with(char::is_alphabetic) => format!("{minus}{sign} {digits}"),
        (_, Some(sign)) => format!("{minus}{sign}{digits}"),
        (Unit::Percent, _) => format!("{minus}{digits}%"),
        _ => format!("{minus}{digits}"),
    }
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
    let (mut text, mut field) = (String::new(), String::new());
    for row in rows {
        for column in 0..width {
            text.extend((column > 0).then_some(char::from(separator)));
            match row.cell(column) {
                Value::Text(cell) => {
                    field.clear();
                    field.push_str(cell);
                    adjust_text(&mut field);
                    if quotes && field.bytes().any(|byte| byte == separator || matches!(byte, b'"' | b'\n' | b'\r')) {
                        text.extend(["\"", &field.replace('"', "\"\""), "\""]);
                    } else {
                        text.push_str(&field);
                    }
                }
                // An empty line would not count as a row.
                Value::Empty if quotes && width == 1 => text.push_str("\"\""),
                Value::Number(number) => number.write(&mut text).expect("writing to memory cannot fail"),
                cell => write!(text, "{cell}").expect("writing to memory cannot fail"),
            }
        }
        text.push('\n');
    }
    text.into_bytes()
}
