//! Writes tables as the sheets of a new XLSX workbook.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, IgnoreError, Workbook, Worksheet, XlsxError};

use super::look::{ColumnLook, Style};
use crate::error::{Error, Result};
use crate::table::{Role, Table, Value};
use crate::text::quoted;

const MOST_ROWS: usize = 1_048_576;
const MOST_COLUMNS: usize = 16_384;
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
    if table.rows.len() >= MOST_ROWS || table.columns.len() > MOST_COLUMNS {
        return Err(Error::too_large("1,048,576 rows and 16,384 columns in a sheet"));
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

    let wraps = |row: &crate::table::Row| {
        row.cells.iter().zip(&looks).any(|(cell, look)| cell.text().is_some() && look.style(cell) == WRAPPED)
    };
    let mut formats = Formats { tall_rows: table.rows.iter().any(wraps), known: Vec::new() };
    for (index, row) in (1..).zip(table.rows) {
        for (column, look) in (0..).zip(&looks) {
            let cell = row.cell(column.into());
            let after_figures = column > 0 && looks[usize::from(column) - 1].holds_figures;
            let format = formats.get(look.style(cell), row.role, Placement::of(cell, look, after_figures));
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
    let header = Format::new()
        .set_bold()
        .set_font_color(0xffffff)
        .set_background_color(HEADER_FILL)
        .set_align(FormatAlign::VerticalCenter)
        .set_text_wrap();
    let mut lines = 1;
    for (column, (name, look)) in table.columns.iter().zip(looks).enumerate() {
        let after_figures = column > 0 && looks[column - 1].holds_figures;
        let format = match look.holds_figures {
            // The indent keeps the name clear of the filter's button.
            true => header.clone().set_align(FormatAlign::Right).set_indent(2),
            false => header.clone().set_align(FormatAlign::Left).set_indent(after_figures.into()),
        };
        sheet.write_string_with_format(0, column as u16, name, &format)?;
        sheet.set_column_width(column as u16, look.width as f64)?;
        lines = lines.max(unicode_width::UnicodeWidthStr::width(name.as_str()).div_ceil(look.width - 4).min(6));
    }
    sheet.set_row_height(0, (lines * 15 + 7) as f64)?;
    Ok(())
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

const WRAPPED: Style = Style::Text { wraps: true };

#[derive(Clone, Copy, PartialEq)]
enum Placement {
    Natural,
    Left,
    /// Text that would otherwise touch the figures in the column before it.
    Indented,
    /// "n/a" among figures.
    Right,
}

impl Placement {
    fn of(cell: &Value, look: &ColumnLook, after_figures: bool) -> Self {
        match cell {
            Value::Text(text) if look.holds_figures && text.len() <= 4 => Self::Right,
            Value::Text(_) | Value::Bool(_) if after_figures && !look.holds_figures => Self::Indented,
            Value::Bool(_) => Self::Left,
            _ => Self::Natural,
        }
    }
}

/// Makes each format once. A sheet has only a handful.
struct Formats {
    /// Where text wraps, cells read best from the top.
    tall_rows: bool,
    known: Vec<((Style, Role, Placement), Format)>,
}

impl Formats {
    fn get(&mut self, style: Style, role: Role, placement: Placement) -> &Format {
        let key = (style, role, placement);
        let index = self.known.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            self.known.push((key, self.make(style, role, placement)));
            self.known.len() - 1
        });
        &self.known[index].1
    }

    fn make(&self, style: Style, role: Role, placement: Placement) -> Format {
        let mut format = Format::new().set_num_format(style.number_format());
        if self.tall_rows {
            format = format.set_align(FormatAlign::Top);
        }
        format = match placement {
            Placement::Natural => format,
            Placement::Left => format.set_align(FormatAlign::Left),
            Placement::Indented => format.set_align(FormatAlign::Left).set_indent(1),
            Placement::Right => format.set_align(FormatAlign::Right),
        };
        match role {
            Role::Data if style == WRAPPED => format.set_text_wrap(),
            Role::Data => format,
            Role::Total => format.set_bold().set_background_color(TOTAL_FILL).set_border_top(FormatBorder::Thin),
            Role::Remark => format.set_italic().set_font_color(REMARK_INK),
        }
    }
}
