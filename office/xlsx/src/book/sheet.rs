//! One sheet: its cells in a compact form, and the rest of its part as a tree.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_office_core::dom::Element;

use super::{Markup, Table};
use crate::address::{Area, Position, quote_sheet};
use crate::value::Value;

#[rustfmt::skip]
pub const SHEET_ORDER: &[&str] = &[
    "sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr", "sheetProtection",
    "protectedRanges", "scenarios", "autoFilter", "sortState", "dataConsolidate", "customSheetViews", "mergeCells",
    "phoneticPr", "conditionalFormatting", "dataValidations", "hyperlinks", "printOptions", "pageMargins", "pageSetup",
    "headerFooter", "rowBreaks", "colBreaks", "customProperties", "cellWatches", "ignoredErrors", "smartTags", "drawing",
    "legacyDrawing", "legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls", "webPublishItems",
    "tableParts", "extLst",
];

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub part: String,
    /// Its `sheetData` is empty.
    pub root: Element,
    pub rows: BTreeMap<u32, Row>,
    pub tables: Vec<Table>,
    /// The cells that each array formula fills, by the cell that holds it.
    pub arrays: BTreeMap<Position, Area>,
    /// Where values have changed in this edit.
    pub changes: Vec<Area>,
    /// Whether the part must be written again.
    pub is_edited: bool,
    pub is_new: bool,
    /// Whether a cell that had a formula no longer does, which spoils Excel's list of them.
    pub lost_formulas: bool,
    /// The columns to fit to their contents once results are known.
    pub unfitted: BTreeSet<u32>,
}

#[derive(Default)]
pub struct Row {
    /// Without `r` and `spans`.
    pub attributes: Vec<(String, String)>,
    /// In order.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub column: u32,
    pub style: u32,
    /// For a formula, its stored result.
    pub value: Value,
    pub origin: Origin,
    pub formula: Option<Box<Formula>>,
}

/// How the file held a value, so that one that stays is written back with its runs and readings.
#[derive(Clone, Default)]
pub enum Origin {
    #[default]
    Plain,
    SharedString(u32),
    /// The XML inside `is`.
    RichText(Box<str>),
    /// An index into the workbook's value metadata, as for a picture in a cell.
    Metadata(u32),
}

#[derive(Clone, Default)]
pub struct Formula {
    /// Each cell of a shared formula has its own text.
    pub text: String,
    /// The index of the cell metadata that makes an array formula spill.
    pub spill_mark: Option<u32>,
    /// Those of `f` that are only passed on.
    pub attributes: Vec<(String, String)>,
    /// Whether it is still spelled as it was typed.
    pub is_typed: bool,
    pub is_stale: bool,
}

impl Formula {
    pub fn is_data_table(&self) -> bool {
        self.attributes.iter().any(|(_, value)| value == "dataTable")
    }
}

impl Cell {
    pub fn is_filled(&self) -> bool {
        self.value != Value::Empty || self.formula.is_some()
    }

    pub fn set_value(&mut self, value: Value) {
        (self.value, self.origin) = (value, Origin::Plain);
    }
}

impl Row {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.get("hidden"), Some("1" | "true"))
    }

    fn find(&self, column: u32) -> Result<usize, usize> {
        self.cells.binary_search_by_key(&column, |cell| cell.column)
    }
}

impl Sheet {
    /// A chart sheet has none.
    pub fn has_cells(&self) -> bool {
        self.root.child("sheetData").is_some()
    }

    pub fn label(&self, area: Area) -> String {
        format!("{}!{area}", quote_sheet(&self.name))
    }

    pub fn cell(&self, at: Position) -> Option<&Cell> {
        let row = self.rows.get(&at.row)?;
        row.find(at.column).ok().map(|index| &row.cells[index])
    }

    pub fn value(&self, at: Position) -> &Value {
        self.cell(at).map_or(&Value::Empty, |cell| &cell.value)
    }

    /// The style that a cell has, or would take from its row or column.
    pub fn style(&self, at: Position) -> u32 {
        let of_row = || {
            self.rows
                .get(&at.row)
                .filter(|row| row.get("customFormat").is_some_and(|on| on == "1" || on == "true"))?
                .get("s")?
                .parse()
                .ok()
        };
        let of_column = || self.column(at.column)?.parsed("style");
        self.cell(at).map(|cell| cell.style).or_else(of_row).or_else(of_column).unwrap_or(0)
    }

    /// Makes the cell if need be.
    pub fn cell_mut(&mut self, at: Position) -> &mut Cell {
        self.is_edited = true;
        let style = self.style(at);
        let row = self.rows.entry(at.row).or_default();
        let index = row.find(at.column).unwrap_or_else(|index| {
            row.cells.insert(index, Cell { column: at.column, style, ..Cell::default() });
            index
        });
        &mut row.cells[index]
    }

    pub fn cells(&self, area: Area) -> impl Iterator<Item = (Position, &Cell)> {
        self.rows.range(area.top..=area.bottom).flat_map(move |(&row, content)| {
            let first = content.find(area.left).unwrap_or_else(|index| index);
            let cells = content.cells[first..].iter().take_while(move |cell| cell.column <= area.right);
            cells.map(move |cell| (Position { row, column: cell.column }, cell))
        })
    }

    /// The caller sets `is_edited`.
    pub fn cells_mut(&mut self, area: Area) -> impl Iterator<Item = (Position, &mut Cell)> {
        self.rows.range_mut(area.top..=area.bottom).flat_map(move |(&row, content)| {
            let cells = content.cells.iter_mut().filter(move |cell| (area.left..=area.right).contains(&cell.column));
            cells.map(move |cell| (Position { row, column: cell.column }, cell))
        })
    }

    pub fn formulas(&self) -> impl Iterator<Item = (Position, &Formula)> {
        self.cells(Area::WHOLE).filter_map(|(at, cell)| Some((at, cell.formula.as_deref()?)))
    }

    /// The smallest area around the filled cells inside `area`.
    pub fn filled(&self, area: Area) -> Option<Area> {
        self.cells(area).filter(|(_, cell)| cell.is_filled()).map(|(at, _)| at.area()).reduce(Area::joined)
    }

    /// Empties cells, and leaves their styles.
    pub fn clear(&mut self, area: Area) {
        let mut had_formulas = false;
        for (_, cell) in self.cells_mut(area) {
            had_formulas |= cell.formula.take().is_some();
            cell.set_value(Value::Empty);
        }
        self.lost_formulas |= had_formulas;
        self.is_edited = true;
        self.changes.push(area);
    }

    pub fn has_changed(&self, area: Area) -> bool {
        self.changes.iter().any(|change| change.meets(area))
    }

    pub fn merges(&self) -> impl Iterator<Item = Area> {
        self.root.list("mergeCells").filter_map(|merge| merge.area("ref"))
    }

    /// A child of the root, to be changed. It is made if need be.
    pub fn section(&mut self, name: &str) -> &mut Element {
        self.is_edited = true;
        self.root.ensure(name, SHEET_ORDER)
    }
}
