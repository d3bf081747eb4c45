//! Sorting the rows of a list.

use std::cmp::Ordering;
use std::collections::HashMap;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::is_total_label;
use deskhand_office_core::text::{listed, quoted};

use super::shift;
use crate::address::{Area, Position, same_name};
use crate::book::{Book, Cell, Markup, Sheet};
use crate::calc::{Calculation, store_typed_formulas};
use crate::formula::adjust::references;
use crate::value::Value;
use crate::{fit, misuse, pivot};

/// The first row of `range` is its header. Each of `by` is a name in it, with ` desc` after it for descending order.
pub fn apply(book: &mut Book, range: &str, by: &[String]) -> Result<()> {
    let (index, range) = book.locate(range)?;
    let Some((header, rows)) = list(&book.sheets[index], index, range) else {
        return Err(Error::new(format!("{range} has no rows to sort"), "Give a table, or a range with its header"));
    };
    let keys = by.iter().map(|name| key(book, index, header, name)).collect::<Result<Vec<_>>>()?;
    if keys.is_empty() {
        return Err(misuse(r#"sort needs a column in "by""#));
    }
    if let Some(obstacle) = obstacle(book, index, rows)? {
        return Err(Error::new(
            format!("{rows} cannot be sorted, as {obstacle}"),
            "Choose another range, or change that first",
        ));
    }
    let has_formulas =
        |column: u32| book.sheets[index].cells(rows.column(column)).any(|(_, cell)| cell.formula.is_some());
    if keys.iter().any(|(column, _)| has_formulas(*column)) {
        store_typed_formulas(book)?;
        Calculation::default().run(book)?;
    }
    let sheet = &mut book.sheets[index];
    let ranks = |row| keys.iter().map(|&(column, _)| Rank::of(sheet.value(Position { row, column }))).collect();
    let mut order: Vec<(Vec<Rank>, u32)> = (rows.top..=rows.bottom).map(|row| (ranks(row), row)).collect();
    order.sort_by(|(one, _), (other, _)| {
        let each = one.iter().zip(other).zip(&keys).map(|((one, other), (_, descends))| one.compare(other, *descends));
        each.fold(Ordering::Equal, Ordering::then)
    });
    let new_rows: HashMap<u32, u32> = order.into_iter().map(|(_, old)| old).zip(rows.top..).collect();
    move_cells(sheet, rows, &new_rows);
    move_attachments(book, index, &|area| {
        let is_moved = area.height() == 1 && rows.holds(area);
        Some(if is_moved { area.row(new_rows[&area.top]) } else { area })
    })
}

/// The header, and the rows under it without their total.
fn list(sheet: &Sheet, index: usize, range: Area) -> Option<(Area, Area)> {
    let table = sheet.tables.iter().map(|table| (table.header(), table.shape(index).data));
    if let Some((header, data)) = table.into_iter().find(|(_, data)| data.meets(range) && range.top <= data.top) {
        return Some((header?, Area { bottom: data.bottom.min(range.bottom), ..data }));
    }
    let filled = sheet.filled(range)?;
    let is_total = |(_, cell): (Position, &Cell)| matches!(&cell.value, Value::Text(text) if is_total_label(text));
    let bottom = filled.bottom - u32::from(sheet.cells(filled.row(filled.bottom)).any(is_total));
    (bottom > filled.top).then(|| (filled.row(filled.top), Area { top: filled.top + 1, bottom, ..filled }))
}

fn key(book: &Book, index: usize, header: Area, wanted: &str) -> Result<(u32, bool)> {
    let cells = book.sheets[index].cells(header);
    let names: Vec<_> = cells.map(|(at, cell)| (at.column, fit::shown(book, &cell.value, cell.style))).collect();
    let column = |wanted: &str| names.iter().find(|(_, name)| same_name(name, wanted)).map(|(column, _)| *column);
    let with_direction = || {
        let (name, direction) = wanted.rsplit_once(' ')?;
        column(name).zip(["asc", "desc"].iter().position(|known| same_name(known, direction)).map(|which| which == 1))
    };
    column(wanted).map(|column| (column, false)).or_else(with_direction).ok_or_else(|| {
        let known = listed(names.iter().map(|(_, name)| quoted(name)), 40);
        Error::new(format!("the header {header} has no column {}", quoted(wanted)), format!("Use one of {known}"))
    })
}

fn obstacle(book: &mut Book, index: usize, rows: Area) -> Result<Option<String>> {
    let pivots: Vec<_> = pivot::all_on(book, index)?.iter().map(|pivot| ("the pivot table", pivot.area())).collect();
    let sheet = &book.sheets[index];
    let arrays = sheet.arrays.values().filter(|array| array.height() > 1 || !rows.holds(**array));
    let mut blocks = (sheet.merges().map(|merge| ("the merged cells", merge)))
        .chain(arrays.map(|array| ("the array formula", *array)))
        .chain(pivots);
    let in_table = sheet.tables.iter().any(|table| table.area().holds(rows) && table.area().width() == rows.width());
    // A column that has a name in the same header and stays behind would part from its rows.
    let beside = [rows.left - 1, rows.right + 1].map(|column| Position { row: rows.top - 1, column });
    let left_behind = beside.into_iter().find(|at| !in_table && sheet.cell(*at).is_some_and(Cell::is_filled));
    let hidden = sheet.rows.range(rows.top..=rows.bottom).find(|(_, row)| row.is_hidden());
    Ok((blocks.find(|(_, area)| area.meets(rows)).map(|(what, area)| format!("it meets {what} at {area}")))
        .or(left_behind.map(|at| format!("the column of {at} would stay behind")))
        .or(hidden.map(|(row, _)| format!("row {row} is hidden or filtered out"))))
}

/// In Excel's order.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Number(f64),
    Text(String),
    Bool(bool),
    Error,
    Blank,
}

impl Rank {
    fn of(value: &Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(deskhand_office_core::text::sort_key(text)),
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Error(_) => Self::Error,
            Value::Empty => Self::Blank,
        }
    }

    /// Blanks come last either way.
    fn compare(&self, other: &Self, descends: bool) -> Ordering {
        let order = self.partial_cmp(other).unwrap_or(Ordering::Equal);
        if descends && *self != Self::Blank && *other != Self::Blank { order.reverse() } else { order }
    }
}

fn move_cells(sheet: &mut Sheet, rows: Area, new_rows: &HashMap<u32, u32>) {
    let mut taken = Vec::new();
    for (old, row) in sheet.rows.range_mut(rows.top..=rows.bottom) {
        let cells = row.cells.extract_if(.., |cell| (rows.left..=rows.right).contains(&cell.column));
        taken.push((*old, cells.collect::<Vec<_>>()));
    }
    for (old, mut cells) in taken {
        let new = new_rows[&old];
        for formula in cells.iter_mut().filter_map(|cell| cell.formula.as_mut()) {
            formula.is_stale = true;
            // A reference into the list moves as in a copy. One to all of it, or to anything else, stays.
            formula.text = references(&formula.text, &sheet.name, true, |reference| {
                let (area, moved) = (reference.area(), reference.copied(i64::from(new) - i64::from(old), 0));
                let is_outside = area.bottom < rows.top - 1 || area.top > rows.bottom;
                let is_all = area.top <= rows.top
                    && area.bottom >= rows.bottom
                    && reference.copied(1, 0).area().height() == area.height();
                Some(if is_outside || is_all { reference } else { moved })
            });
        }
        let row = sheet.rows.entry(new).or_default();
        row.cells.append(&mut cells);
        row.cells.sort_by_key(|cell| cell.column);
    }
    let moved = |area: &Area| if rows.holds(*area) { area.row(new_rows[&area.top]) } else { *area };
    sheet.arrays = sheet.arrays.values().map(moved).map(|area| (area.start(), area)).collect();
    // These say how the rows were last sorted.
    for root in sheet.tables.iter_mut().map(|table| &mut table.root).chain([&mut sheet.root]) {
        let is_outdated = |state: &Element| state.area("ref").is_some_and(|area| area.meets(rows));
        root.visit_mut(&mut |parent| parent.remove(|child| child.local_name() == "sortState" && is_outdated(child)));
    }
    sheet.changes.push(rows);
    (sheet.is_edited, sheet.lost_formulas) = (true, true);
}

/// Links and comments go with their cells.
fn move_attachments(book: &mut Book, index: usize, moved: &dyn Fn(Area) -> Option<Area>) -> Result<()> {
    book.sheets[index].root.child_mut("hyperlinks").into_iter().for_each(|links| shift::ranges(links, moved));
    for link in book.editor.relationships(&book.sheets[index].part)? {
        match link.kind.as_str() {
            "comments" | "threadedComment" => book.editor.change(&link.target, |root| shift::ranges(root, moved))?,
            "vmlDrawing" => book.editor.change(&link.target, |root| {
                for note in root.elements_mut().filter_map(|shape| shape.child_mut("ClientData")) {
                    let line = |name| note.child(name)?.text().trim().parse::<u32>().ok()?.checked_add(1);
                    let new = line("Row")
                        .zip(line("Column"))
                        .and_then(|(row, column)| moved(Position { row, column }.area()));
                    if let Some((new, row)) = new.zip(note.child_mut("Row")) {
                        row.set_text(&(new.top - 1).to_string());
                    }
                }
            })?,
            _ => {}
        }
    }
    Ok(())
}
