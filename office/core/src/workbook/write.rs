//! Writes tables as the sheets of a new XLSX workbook.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, IgnoreError, Workbook, Worksheet, XlsxError};

use super::look::{ColumnLook, Style};
use crate::error::{Error, Result};
use crate::table::{Role, Table, Value};
use crate::text::quoted;

const MOST_ROWS: usize = 1_048_576;
const LONGEST_TEXT: usize = 32_767;
const LONGEST_SHEET_NAME: usize = 31;
const NOT_IN_SHEET_NAMES: [char; 7] = ['[', ']', ':', '*', '?', '/', '\\'];

const HEADER_FILL: u32 = 0x1f3864;
const TOTAL_FILL: u32 = 0xeef2f8;
const REMARK_INK: u32 = 0x595959;
/// About how many characters fit across an upright page, and across one on its side at a readable scale.
const PORTRAIT_WIDTH: usize = 90;
const LANDSCAPE_WIDTH: usize = 220;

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
    let refused = |error: XlsxError| Error::new(format!("Excel cannot hold this ({error})"), "Keep the data as CSV");
    let mut book = Workbook::new();
    for (name, table) in sheets {
        check_limits(&table).map_err(|error| error.about(&format!("sheet {}", quoted(&name))))?;
        let sheet = book.add_worksheet().set_name(name).map_err(refused)?;
        fill(sheet, table).map_err(refused)?;
    }
    book.save_to_buffer().map_err(refused)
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

fn fill(sheet: &mut Worksheet, table: Table) -> std::result::Result<(), XlsxError> {
    let looks: Vec<ColumnLook> = (0..table.columns.len()).map(|column| ColumnLook::of(&table, column)).collect();
    write_header(sheet, &table, &looks)?;
    let last_column = looks.len().saturating_sub(1) as u16;
    // Sorting must not pull the total in among the data.
    let last_data_row = table.rows.iter().rposition(|row| row.role == Role::Data).map_or(0, |last| last + 1) as u32;
    sheet.autofilter(0, 0, last_data_row, last_column)?.set_freeze_panes(1, 0)?;
    sheet.ignore_error_range(0, 0, table.rows.len() as u32, last_column, IgnoreError::NumberStoredAsText)?;
    set_up_printing(sheet, looks.iter().map(|look| look.width).sum())?;
    sheet.set_default_row_height(row_height(1));

    let mut formats = Formats::default();
    for (index, row) in (1..).zip(table.rows) {
        // LibreOffice does not fit a row to wrapped text when it opens a file.
        let lines = row.cells.iter().zip(&looks).filter_map(|(cell, look)| Some(look.lines(cell.text()?))).max();
        if let Some(lines @ 2..) = lines.filter(|_| row.role != Role::Remark) {
            sheet.set_row_height(index, row_height(lines))?;
        }
        for (column, look) in (0..).zip(&looks) {
            let cell = row.cell(column.into());
            let format = formats.get(look.style(cell), row.role, look.holds_figures);
            match cell {
                Value::Empty if row.role == Role::Total => sheet.write_blank(index, column, format)?,
                Value::Empty => continue,
                Value::Text(text) => sheet.write_string_with_format(index, column, &**text, format)?,
                Value::Number(number) => sheet.write_number_with_format(index, column, number.value, format)?,
                Value::Bool(truth) => sheet.write_boolean_with_format(index, column, *truth, format)?,
                Value::Date(_) | Value::DateTime(_) => match serial(cell) {
                    Some(serial) => sheet.write_number_with_format(index, column, serial, format)?,
                    None => sheet.write_string_with_format(index, column, cell.to_string(), format)?,
                },
            };
        }
    }
    Ok(())
}

fn write_header(sheet: &mut Worksheet, table: &Table, looks: &[ColumnLook]) -> std::result::Result<(), XlsxError> {
    let mut lines = 1;
    for (column, (name, look)) in (0..).zip(table.columns.iter().zip(looks)) {
        let format = aligned(look.holds_figures).set_bold().set_font_color(0xffffff).set_background_color(HEADER_FILL);
        sheet.write_string_with_format(0, column, name, &format.set_text_wrap())?;
        sheet.set_column_width(column, look.width as f64)?;
        lines = lines.max(look.lines(name));
    }
    sheet.set_row_height(0, row_height(lines) + 4.0)?;
    Ok(())
}

/// In points, of which Excel allows 409.
fn row_height(lines: usize) -> f64 {
    (lines.min(27) * 15 + 3) as f64
}

/// The wider indent on the right keeps a header clear of the filter's button, and its figures in line with it.
fn aligned(right: bool) -> Format {
    let format = Format::new().set_align(FormatAlign::VerticalCenter);
    if right {
        format.set_align(FormatAlign::Right).set_indent(2)
    } else {
        format.set_align(FormatAlign::Left).set_indent(1)
    }
}

fn set_up_printing(sheet: &mut Worksheet, width: usize) -> std::result::Result<(), XlsxError> {
    sheet.set_repeat_rows(0, 0)?.set_footer("&L&A&R&P / &N");
    if width > PORTRAIT_WIDTH {
        sheet.set_landscape();
    }
    if width <= LANDSCAPE_WIDTH {
        sheet.set_print_fit_to_pages(1, 0);
    }
    Ok(())
}

/// Days since Excel's epoch. Programs disagree about the days before March 1900, so those stay text.
fn serial(cell: &Value) -> Option<f64> {
    let moment: NaiveDateTime = match cell {
        Value::Date(date) => date.and_time(NaiveTime::MIN),
        Value::DateTime(moment) => *moment,
        _ => return None,
    };
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
    ((moment.year(), moment.month()) >= (1900, 3)).then(|| (moment - epoch).num_milliseconds() as f64 / 86_400_000.0)
}

/// Makes each format once. A sheet has only a handful.
#[derive(Default)]
struct Formats(Vec<((Style, Role, bool), Format)>);

impl Formats {
    fn get(&mut self, style: Style, role: Role, right: bool) -> &Format {
        let key = (style, role, right);
        let index = self.0.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            self.0.push((key, cell_format(style, role, right)));
            self.0.len() - 1
        });
        &self.0[index].1
    }
}

fn cell_format(style: Style, role: Role, right: bool) -> Format {
    let mut format = aligned(right);
    if let Some(code) = style.number_format() {
        format = format.set_num_format(code);
    }
    if style == (Style::Text { wraps: true }) {
        format = format.set_text_wrap();
    }
    match role {
        Role::Data => format,
        Role::Total => format.set_bold().set_background_color(TOTAL_FILL).set_border_top(FormatBorder::Thin),
        Role::Remark => aligned(false).set_italic().set_font_color(REMARK_INK),
    }
}
