//! Adding rows below a table or a list, so that all that reads it takes them in.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::{is_total_label, name_key};
use deskhand_office_core::text::{count, listed, quoted};
use serde::Deserialize;

use super::rows::{self, Csv, Rows};
use super::{cells, shift};
use crate::address::{Area, Axis, Position, Shift, same_name};
use crate::book::Book;
use crate::formula::TableShape;
use crate::formula::adjust::{copied, references};
use crate::value::{Entry, Value};
use crate::{misuse, pivot};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Append {
    to: String,
    rows: Option<Vec<Vec<serde_json::Value>>>,
    pub csv: Option<Csv>,
}

impl Append {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        let list = list(book, &self.to)?;
        let (rows, sources): (Rows, Vec<_>) = match (self.rows, self.csv) {
            (Some(rows), None) => (rows::from_json(&rows)?, (0..list.columns.len()).map(Some).collect()),
            (None, Some(csv)) => (csv.rows, match_columns(&csv.header, &list)?),
            _ => return Err(misuse("append takes either rows or csv")),
        };
        if rows.is_empty() || rows.iter().any(|row| row.len() > list.columns.len()) {
            return Err(misuse(format!(
                "append needs rows of up to {} for {}",
                count(list.columns.len(), "cell"),
                list.name
            )));
        }
        let (index, last) = (list.sheet, list.data.bottom);
        let added = Position { row: last + 1, column: list.area.left }.extended(rows.len(), list.area.width());
        let needed = Area { bottom: added.bottom + 1, ..added };
        let has_pivot_below = pivot::all_on(book, index)?.iter().any(|pivot| pivot.area().meets(needed));
        if last < list.area.bottom || has_pivot_below || book.sheets[index].filled(needed).is_some() {
            shift::apply(
                book,
                index,
                Shift { axis: Axis::Rows, at: added.top, count: rows.len() as u32, deletes: false },
            )?;
        }
        let sheet = &book.sheets[index];
        let above: Vec<_> = list
            .data
            .row(last)
            .positions()
            .map(|at| (at, sheet.style(at), sheet.cell(at).and_then(|cell| cell.formula.clone())))
            .collect();
        for (at, (_, style, _)) in added.positions().zip(above.iter().cycle()).filter(|(at, _)| at.area().fits()) {
            book.sheets[index].cell_mut(at).style = *style;
        }
        cells::write(book, index, added, |at| {
            let column = (at.column - added.left) as usize;
            let given = sources[column].and_then(|source| rows[(at.row - added.top) as usize].get(source));
            let (from, _, formula) = &above[column];
            let filled = || formula.as_ref().map(|formula| Entry::Formula(copied(&formula.text, *from, at)));
            given.filter(|entry| **entry != Entry::Value(Value::Empty)).cloned().or_else(filled)
        })?;
        extend_readers(book, &list, added.bottom)?;
        book.notes.push(format!(
            "appended {} to {} at {}",
            count(rows.len(), "row"),
            list.name,
            book.sheets[index].label(added)
        ));
        Ok(())
    }
}

/// A table, or else plain cells with a header above them and perhaps a row of totals below.
fn list(book: &Book, name: &str) -> Result<TableShape> {
    let ((index, area), scope) = (book.locate(name)?, book.scope());
    let tables: Vec<_> = scope.tables.iter().filter(|table| table.sheet == index && table.area.meets(area)).collect();
    match (tables.iter().find(|table| same_name(&table.name, name)), &tables[..]) {
        (Some(table), _) | (None, [table]) => return Ok((*table).clone()),
        (None, []) => {}
        _ => {
            return Err(Error::new(
                "there are several tables there",
                format!("Name one of {}", listed(tables.iter().map(|table| &table.name), 20)),
            ));
        }
    }
    let sheet = &book.sheets[index];
    let is_header =
        |row: &u32| sheet.cells(area.row(*row)).filter(|(_, cell)| cell.is_filled()).count() >= area.width().min(2);
    let no_list =
        || Error::new(format!("{} has no header with rows below it", quoted(name)), "Write the first rows with set");
    let filled = sheet.filled(area).ok_or_else(no_list)?;
    let header = (filled.top..filled.bottom)
        .find(is_header)
        .and_then(|row| sheet.filled(filled.row(row)))
        .ok_or_else(no_list)?;
    let bottom = (header.top + 1..=filled.bottom)
        .take_while(|row| sheet.filled(header.row(*row)).is_some())
        .last()
        .ok_or_else(no_list)?;
    let has_totals = bottom > header.top + 1 && is_total_label(&sheet.value(header.row(bottom).start()).to_string());
    Ok(TableShape {
        name: sheet.name.clone(),
        sheet: index,
        area: Area { bottom, ..header },
        data: Area { top: header.top + 1, bottom: bottom - u32::from(has_totals), ..header },
        columns: header.positions().map(|at| sheet.value(at).to_string()).collect(),
    })
}

/// For each column of the list, the column of the file that has its name.
fn match_columns(header: &[String], list: &TableShape) -> Result<Vec<Option<usize>>> {
    let sources: Vec<_> =
        list.columns.iter().map(|name| header.iter().position(|other| name_key(other) == name_key(name))).collect();
    match (0..header.len()).find(|column| !sources.contains(&Some(*column))) {
        Some(column) => Err(Error::new(
            format!("{} has no column {}", list.name, quoted(&header[column])),
            format!(
                "Drop it from the file, or rename it to one of {}",
                listed(list.columns.iter().map(|name| quoted(name)), 40)
            ),
        )),
        None => Ok(sources),
    }
}

/// Lengthens each range that covered all the list's rows, and no others, down to `bottom`.
fn extend_readers(book: &mut Book, list: &TableShape, bottom: u32) -> Result<()> {
    let covers_list =
        |area: Area| list.area.holds(area) && area.top <= list.data.top && area.bottom == list.data.bottom;
    let (name, grown) = (book.sheets[list.sheet].name.clone(), Area { bottom, ..list.data });
    book.rewrite_formulas(&mut |text, home| {
        let is_home = home.sheet == Some(list.sheet);
        let is_in_list = is_home && home.cell.is_some_and(|at| grown.holds(at.area()));
        references(text, &name, is_home, |reference| {
            // The range of a running total also ends at the last row, but moves with its formula.
            let grows =
                reference.is_range && covers_list(reference.area()) && (!is_in_list || reference.has_fixed_rows());
            Some(if grows { reference.with_span(Axis::Rows, (reference.area().top, bottom)) } else { reference })
        })
    })?;
    let extended = |area: Area| Some(if covers_list(area) { Area { bottom, ..area } } else { area });
    let sheet = &mut book.sheets[list.sheet];
    shift::ranges(&mut sheet.root, &extended);
    for root in sheet.tables.iter_mut().filter(|table| table.name() == list.name).map(|table| &mut table.root) {
        shift::ranges(root, &extended);
        root.set("ref", Area { bottom: bottom + list.area.bottom - list.data.bottom, ..list.area });
        root.child_mut("autoFilter").into_iter().for_each(|filter| filter.set("ref", Area { bottom, ..list.area }));
    }
    Ok(())
}
