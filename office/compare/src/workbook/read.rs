//! The value, formula and style of every cell.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Reader, Xlsx};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::{Number, Unit, Value, check_size};
use deskhand_office_core::workbook::{Workbook, WorkbookFormat};

use crate::fingerprint;

#[derive(Default)]
pub struct Cell {
    pub value: String,
    /// Without its `=`.
    pub formula: String,
    /// A fingerprint, or 0 for none.
    pub style: u64,
}

/// By column, counted from 1 as rows are.
pub type Row = BTreeMap<u32, Cell>;
pub type Rows = BTreeMap<u32, Row>;

/// Sheets are read one at a time, since a cell takes far more memory here than in the file.
pub struct Book<'a> {
    values: Workbook<'a>,
    details: Option<Xlsx<Cursor<&'a [u8]>>>,
}

impl<'a> Book<'a> {
    pub fn open((bytes, format): (&'a [u8], WorkbookFormat)) -> Result<Self> {
        // This comes first because it checks the file's size.
        let values = Workbook::open(bytes, format)?;
        let details = (format == WorkbookFormat::Xlsx).then(|| Xlsx::new(Cursor::new(bytes)).map_err(Error::damaged));
        Ok(Self { values, details: details.transpose()? })
    }

    /// The name of each, and whether it is hidden.
    pub fn sheets(&self) -> Result<Vec<(String, bool)>> {
        Ok(self.values.sheets(None)?.into_iter().map(|sheet| (sheet.name, sheet.hidden)).collect())
    }

    pub fn names(&self) -> u64 {
        // The rows that are repeated in print are layout, though they are stored as a name.
        let names = self.details.iter().flat_map(|book| book.defined_names());
        fingerprint(names.filter(|(name, _)| name != "_xlnm.Print_Titles").collect::<Vec<_>>())
    }

    pub fn rows(&mut self, sheet: &str) -> Result<Rows> {
        let mut rows = Rows::new();
        for row in self.values.grid(sheet, &mut Vec::new())?.rows {
            let cells = (1..).zip(&row.cells).filter(|(_, value)| !value.is_empty());
            let cells = cells.map(|(column, value)| (column, Cell { value: shown(value), ..Cell::default() }));
            rows.insert(row.line, cells.collect());
        }
        let Some(book) = &mut self.details else { return Ok(rows) };
        let (mut reader, mut count) = (book.worksheet_cells_reader(sheet).map_err(Error::damaged)?, 0);
        while let Some(found) = reader.next_formula().map_err(Error::damaged)? {
            if !found.get_value().is_empty() {
                let cell = cell_at(&mut rows, found.get_position());
                cell.formula = found.get_value().clone();
                // A formula with no stored result is read as its own text.
                if cell.value.strip_prefix('=') == Some(&cell.formula) {
                    cell.value.clear();
                }
                count += cell.formula.len();
                check_size(0, count)?;
            }
        }
        drop(reader);
        let (mut reader, mut count) = (book.worksheet_cells_reader(sheet).map_err(Error::damaged)?, 0);
        // By content, since the same style can have another number in the other version.
        let styles: Vec<u64> = reader.styles().iter().map(|style| fingerprint(format!("{style:?}"))).collect();
        while let Some((row, column, style)) = reader.next_style_id().map_err(Error::damaged)? {
            if styles.get(style) != styles.first() {
                cell_at(&mut rows, (row, column)).style = styles.get(style).copied().unwrap_or(0);
                count += 1;
                check_size(count, 0)?;
            }
        }
        Ok(rows)
    }
}

fn cell_at(rows: &mut Rows, (row, column): (u32, u32)) -> &mut Cell {
    rows.entry(row.saturating_add(1)).or_default().entry(column.saturating_add(1)).or_default()
}

fn shown(value: &Value) -> String {
    match value {
        Value::Number(Number { value, unit: Unit::Percent, .. }) => format!("{}%", Number::plain(value * 100.0)),
        _ => value.to_string(),
    }
}
