//! The XML of one sheet: its cells, and how it is shown and printed.

use std::io::{self, Write};

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime};

use super::styles::{CellStyle, Styles};
use super::{MAIN, Part, Strings};
use crate::table::look::ColumnLook;
use crate::table::{Role, Row, Table, Value, short_decimal};

/// About how many characters fit across A4 at a readable scale: upright, and on its side.
const PORTRAIT_WIDTH: usize = 130;
const LANDSCAPE_WIDTH: usize = 220;
/// In points. The button stands at the foot of a header's right end, and this lifts the centred name clear of it.
const FILTER_BUTTON_ROOM: usize = 18;

pub struct Sheet<'a> {
    pub name: &'a str,
    table: &'a Table,
    looks: Vec<ColumnLook>,
    letters: Vec<String>,
}

enum Content {
    Blank,
    Text(usize),
    Number(f64),
    Bool(bool),
}

impl<'a> Sheet<'a> {
    pub fn new(name: &'a str, table: &'a Table) -> Self {
        let looks = ColumnLook::of_columns(table);
        Self { name, table, looks, letters: (0..table.columns.len()).map(column_letters).collect() }
    }

    /// The last column and row of the filter. Sorting must not pull the total in among the data.
    pub fn filter_corner(&self) -> (&str, usize) {
        let last_data_row = self.table.rows.iter().rposition(|row| row.role == Role::Data);
        (self.letters.last().map_or("A", String::as_str), last_data_row.map_or(1, |last| last + 2))
    }

    pub fn write(
        &self,
        out: &mut Part,
        is_first: bool,
        styles: &mut Styles,
        strings: &mut Strings<'a>,
    ) -> io::Result<()> {
        let width: usize = self.looks.iter().map(|look| look.width).sum();
        let (last_column, filtered_rows) = self.filter_corner();
        let all = format!("A1:{last_column}{}", self.table.rows.len() + 1);
        let (fits, selected, height) = (u8::from(width <= LANDSCAPE_WIDTH), u8::from(is_first), row_height(1));
        write!(
            out,
            "<worksheet xmlns=\"{MAIN}\"><sheetPr><pageSetUpPr fitToPage=\"{fits}\"/></sheetPr><dimension ref=\"{all}\"/>\
             <sheetViews><sheetView tabSelected=\"{selected}\" workbookViewId=\"0\">\
             <pane ySplit=\"1\" topLeftCell=\"A2\" activePane=\"bottomLeft\" state=\"frozen\"/>\
             <selection pane=\"bottomLeft\"/></sheetView></sheetViews>\
             <sheetFormatPr defaultRowHeight=\"{height}\" customHeight=\"1\"/><cols>"
        )?;
        for (number, look) in (1..).zip(&self.looks) {
            // The file's widths include the padding that Excel leaves out of those it shows.
            write!(out, r#"<col min="{number}" max="{number}" width="{}.71" customWidth="1"/>"#, look.width)?;
        }
        out.write_all(b"</cols><sheetData>")?;
        self.write_header(out, styles, strings)?;
        for (number, row) in (2..).zip(&self.table.rows) {
            self.write_row(out, itoa::Buffer::new().format::<u32>(number), row, styles, strings)?;
        }
        let orientation = if width > PORTRAIT_WIDTH { "landscape" } else { "portrait" };
        write!(
            out,
            "</sheetData><autoFilter ref=\"A1:{last_column}{filtered_rows}\"/>\
             <pageMargins left=\"0.6\" right=\"0.6\" top=\"0.75\" bottom=\"0.75\" header=\"0.3\" footer=\"0.3\"/>\
             <pageSetup paperSize=\"9\" fitToHeight=\"0\" orientation=\"{orientation}\"/>\
             <headerFooter><oddFooter>&amp;L&amp;A&amp;R&amp;P / &amp;N</oddFooter></headerFooter>\
             <ignoredErrors><ignoredError sqref=\"{all}\" numberStoredAsText=\"1\"/></ignoredErrors></worksheet>"
        )
    }

    fn write_header(&self, out: &mut Part, styles: &mut Styles, strings: &mut Strings<'a>) -> io::Result<()> {
        let columns = || self.table.columns.iter().zip(&self.looks);
        let lines = columns().map(|(name, look)| look.lines(name)).max().unwrap_or(1);
        write!(out, r#"<row r="1" ht="{}" customHeight="1">"#, row_height(lines.max(1)) + FILTER_BUTTON_ROOM)?;
        for ((name, look), letters) in columns().zip(&self.letters) {
            let style = styles.index(CellStyle::Header { right: look.holds_figures });
            let content = if name.is_empty() { Content::Blank } else { Content::Text(strings.index(name)) };
            write_cell(out, [letters, "1"], style, content)?;
        }
        out.write_all(b"</row>")
    }

    fn write_row(
        &self,
        out: &mut Part,
        number: &str,
        row: &'a Row,
        styles: &mut Styles,
        strings: &mut Strings<'a>,
    ) -> io::Result<()> {
        write_pieces(out, ["<row r=\"", number, "\""])?;
        // LibreOffice does not fit a row to wrapped text when it opens a file.
        let lines = row.cells.iter().zip(&self.looks).filter_map(|(cell, look)| Some(look.lines(cell.text()?))).max();
        if let Some(lines @ 2..) = lines.filter(|_| row.role != Role::Remark) {
            write!(out, r#" ht="{}" customHeight="1""#, row_height(lines))?;
        }
        out.write_all(b">")?;
        for (column, (look, letters)) in self.looks.iter().zip(&self.letters).enumerate() {
            let cell = row.cell(column);
            let content = match cell {
                Value::Empty if row.role == Role::Total => Content::Blank,
                Value::Empty => continue,
                Value::Text(text) => Content::Text(strings.index(&**text)),
                Value::Number(number) => Content::Number(number.value),
                Value::Bool(truth) => Content::Bool(*truth),
                Value::Date(_) | Value::DateTime(_) => {
                    serial(cell).map_or_else(|| Content::Text(strings.index(cell.to_string())), Content::Number)
                }
            };
            let style = CellStyle::Body { style: look.style(cell), role: row.role, right: look.holds_figures };
            write_cell(out, [letters, number], styles.index(style), content)?;
        }
        out.write_all(b"</row>")
    }
}

/// Several times as fast as `write!`, which matters a million times over.
#[inline(always)]
fn write_pieces<const N: usize>(out: &mut Part, pieces: [&str; N]) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}

fn write_cell(out: &mut Part, [column, row]: [&str; 2], style: usize, content: Content) -> io::Result<()> {
    let (mut whole, mut float) = (itoa::Buffer::new(), ryu::Buffer::new());
    let mut short = [0; 16];
    write_pieces(out, ["<c r=\"", column, row, "\" s=\"", whole.format(style)])?;
    let (start, value) = match content {
        Content::Blank => return out.write_all(b"\"/>"),
        Content::Text(index) => ("\" t=\"s\"><v>", whole.format(index)),
        Content::Bool(truth) => ("\" t=\"b\"><v>", whole.format(u8::from(truth))),
        Content::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            ("\"><v>", whole.format(number as i64))
        }
        Content::Number(number) => {
            ("\"><v>", short_decimal(number, &mut short).unwrap_or_else(|| float.format(number)))
        }
    };
    write_pieces(out, [start, value, "</v></c>"])
}

/// "A" for 0, "AA" for 26.
fn column_letters(column: usize) -> String {
    let start = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    format!("{start}{}", char::from(b'A' + (column % 26) as u8))
}

/// In points, of which Excel allows 409.
fn row_height(lines: usize) -> usize {
    lines.min(25) * 15 + 3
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
