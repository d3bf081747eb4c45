//! Putting values and formulas in cells.

use chrono::NaiveTime;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::check_size;
use serde::Deserialize;

use super::rows::{self, Csv};
use super::tables;
use crate::address::{Area, Position};
use crate::book::{Book, Formula};
use crate::formula::adjust::copied;
use crate::value::{Entry, Value};
use crate::{misuse, pivot};

const LONGEST_TEXT: usize = 32_767;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub range: String,
    value: Option<serde_json::Value>,
    rows: Option<Vec<Vec<serde_json::Value>>>,
    pub csv: Option<Csv>,
}

impl Set {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        let (sheet, range) = book.locate(&self.range)?;
        let rows = match (self.value, self.rows, self.csv) {
            (Some(value), None, None) => return fill(book, sheet, range, &Entry::from_json(&value)?),
            (None, Some(rows), None) => rows::from_json(&rows)?,
            (None, None, Some(csv)) => {
                let header = csv.header.iter().map(|name| Entry::Value(Value::Text(name.as_str().into())));
                [header.collect()].into_iter().chain(csv.rows).collect()
            }
            _ => return Err(misuse("set takes one of value, rows and csv")),
        };
        let area = range.start().extended(rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0));
        if range.size() > 1 && !range.holds(area) {
            return Err(Error::new(
                format!("the rows fill {area}, which is more than {range}"),
                "Give only the first cell as the range",
            ));
        }
        write(book, sheet, area, |at| {
            rows.get((at.row - area.top) as usize)?.get((at.column - area.left) as usize).cloned()
        })
    }
}

/// A formula is that of the first cell, and is copied to the others as by dragging.
pub fn fill(book: &mut Book, sheet: usize, area: Area, entry: &Entry) -> Result<()> {
    write(book, sheet, area, |at| match entry {
        Entry::Formula(text) => Some(Entry::Formula(copied(text, area.start(), at))),
        _ => Some(entry.clone()),
    })
}

pub fn clear(book: &mut Book, range: &str) -> Result<()> {
    let (sheet, area) = book.locate(range)?;
    make_room(book, sheet, area)?;
    book.sheets[sheet].clear(area);
    tables::follow_headers(book, sheet, area)
}

/// A cell for which `entry` gives `None` stays as it is.
pub fn write(book: &mut Book, index: usize, area: Area, entry: impl Fn(Position) -> Option<Entry>) -> Result<()> {
    if !area.fits() || area.height() == Area::WHOLE.height() {
        return Err(Error::new(
            format!("{area} runs to or past the end of the sheet"),
            "Give a range with a last row, such as D2:D500",
        ));
    }
    check_size(area.size().try_into().unwrap_or(usize::MAX), 0)?;
    make_room(book, index, area)?;
    let sheet = &mut book.sheets[index];
    let merges: Vec<_> = sheet.merges().filter(|merge| merge.meets(area)).collect();
    for (at, entry) in area.positions().filter_map(|at| Some((at, entry(at)?))) {
        let is_empty = entry == Entry::Value(Value::Empty);
        if is_empty && sheet.cell(at).is_none() {
            continue;
        }
        if let Some(merge) = merges.iter().find(|merge| !is_empty && merge.holds(at.area()) && merge.start() != at) {
            return Err(Error::new(
                format!("{at} is hidden by the merged cells {merge}"),
                format!("Set {}, or unmerge them", merge.start()),
            ));
        }
        let (value, format, formula) = match entry {
            Entry::Value(Value::Text(text)) if text.encode_utf16().count() > LONGEST_TEXT => {
                return Err(Error::new(
                    format!("the text for {at} has over {LONGEST_TEXT} characters"),
                    "Spread it over several cells",
                ));
            }
            Entry::Value(value) => (value, None, None),
            Entry::Formatted(number, format) => (Value::Number(number), Some(format), None),
            Entry::Moment(moment) => match (book.epoch.serial(moment), moment.time() == NaiveTime::MIN) {
                (Some(serial), is_day) => {
                    (Value::Number(serial), Some(if is_day { "yyyy-mm-dd" } else { "yyyy-mm-dd hh:mm" }.into()), None)
                }
                (None, _) => (Value::Text(moment.to_string().trim_end_matches(" 00:00:00").into()), None, None),
            },
            Entry::Formula(text) => (
                Value::Empty,
                None,
                Some(Box::new(Formula { text, is_typed: true, is_stale: true, ..Formula::default() })),
            ),
        };
        let cell = sheet.cell_mut(at);
        cell.set_value(value);
        cell.style = format.map_or(cell.style, |format| book.styles.or_format(cell.style, &format));
        let had_formula = std::mem::replace(&mut cell.formula, formula).is_some();
        sheet.lost_formulas |= had_formula;
    }
    sheet.changes.push(area);
    tables::follow_headers(book, index, area)
}

/// Removes the array formulas that `area` replaces, and refuses to change what a formula or a pivot table fills.
fn make_room(book: &mut Book, index: usize, area: Area) -> Result<()> {
    if let Some(pivot) = pivot::all_on(book, index)?.iter().find(|pivot| pivot.area().meets(area)) {
        return Err(Error::new(
            format!("{area} is in the pivot table at {}", pivot.area()),
            "Change its source instead",
        ));
    }
    let sheet = &mut book.sheets[index];
    for array in sheet.arrays.values().copied().filter(|array| array.meets(area)).collect::<Vec<_>>() {
        if !area.holds(array.start().area()) {
            return Err(Error::new(
                format!("{array} is filled by the formula in {}", array.start()),
                "Change that formula instead",
            ));
        }
        sheet.arrays.remove(&array.start());
        sheet.clear(array);
    }
    Ok(())
}
