//! Styles, widths, merged cells and frozen panes.

use std::collections::HashMap;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::check_size;
use serde::Deserialize;

use super::shift;
use crate::address::{Area, Position};
use crate::book::{Align, Book, Cell, Look, Markup, Preset, Sheet, Table};
use crate::value::Value;

#[derive(Deserialize)]
#[serde(try_from = "serde_json::Map<String, serde_json::Value>")]
pub struct Style {
    range: String,
    preset: Option<Preset>,
    look: Look,
}

/// Serde cannot both flatten a struct and refuse a misspelled field.
impl TryFrom<serde_json::Map<String, serde_json::Value>> for Style {
    type Error = serde_json::Error;

    fn try_from(mut fields: serde_json::Map<String, serde_json::Value>) -> serde_json::Result<Self> {
        let range =
            serde_json::from_value(fields.remove("range").ok_or_else(|| serde::de::Error::missing_field("range"))?)?;
        let preset = serde_json::from_value(fields.remove("as").unwrap_or_default())?;
        Ok(Self { range, preset, look: serde_json::from_value(fields.into())? })
    }
}

impl Style {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        let (sheet, area) = book.locate(&self.range)?;
        let (is_columns, is_rows) = (area.height() == Area::WHOLE.height(), area.width() == Area::WHOLE.width());
        let used = book.sheets[sheet].filled(Area::WHOLE).unwrap_or(Position::FIRST.area());
        let cells = if is_columns || is_rows { area.overlap(used) } else { Some(area) };
        check_size(cells.map_or(0, |cells| cells.size().try_into().unwrap_or(usize::MAX)), 0)?;
        if let Some((cells, Preset::Header)) = cells.zip(self.preset) {
            header(book, sheet, Area { bottom: used.bottom.max(cells.top + 1), ..cells });
        }
        for look in self.preset.map(Preset::look).iter().chain([&self.look]) {
            cells.into_iter().for_each(|cells| restyle(book, sheet, cells, look));
            for column in (area.left..=area.right).filter(|_| is_columns && !is_rows) {
                let run = book.sheets[sheet].column_mut(column);
                run.set("style", book.styles.derive(run.parsed("style").unwrap_or(0), look));
            }
        }
        // Numbers may need more room now, and charts show labels as they are formatted.
        book.sheets[sheet].changes.extend(cells.filter(|_| self.look.format.is_some() || self.look.size.is_some()));
        Ok(())
    }
}

pub fn restyle(book: &mut Book, sheet: usize, area: Area, look: &Look) {
    let mut derived = HashMap::new();
    for at in area.positions() {
        let cell = book.sheets[sheet].cell_mut(at);
        cell.style = *derived.entry(cell.style).or_insert_with(|| book.styles.derive(cell.style, look));
    }
}

/// Styles the first row of `list` as its header. A name stands on the same side as what is below it.
pub fn header(book: &mut Book, sheet: usize, list: Area) {
    for at in list.row(list.top).positions() {
        let is_figure = first_filled(&book.sheets[sheet], list, at.column).is_some_and(|cell| {
            // A formula of this edit has no result yet.
            cell.value.number().is_some() || (cell.value == Value::Empty && at.column > list.left)
        });
        let look = Look { align: Some(if is_figure { Align::Right } else { Align::Left }), ..Preset::Header.look() };
        restyle(book, sheet, at.area(), &look);
    }
}

/// Of those under the header of `list`.
fn first_filled(sheet: &Sheet, list: Area, column: u32) -> Option<&Cell> {
    let cells = sheet.cells(list.column(column)).filter(|(at, _)| at.row > list.top);
    cells.map(|(_, cell)| cell).find(|cell| cell.is_filled())
}

/// Indents each column of text that follows a column of figures, which it would otherwise touch.
pub fn part_text_from_figures(book: &mut Book, sheet: usize, list: Area) {
    for column in list.left + 1..=list.right {
        let first = |column| first_filled(&book.sheets[sheet], list, column).map(|cell| &cell.value);
        if matches!((first(column - 1), first(column)), (Some(Value::Number(_)), Some(Value::Text(_)))) {
            restyle(book, sheet, list.column(column), &Look { indent: Some(1), ..Look::default() });
        }
    }
}

pub fn width(book: &mut Book, range: &str, width: Option<f64>) -> Result<()> {
    let (sheet, area) = book.locate(range)?;
    if width.is_some_and(|width| !(0.0..=255.0).contains(&width) || area.width() > 1_000) {
        return Err(Error::new(
            "a width is 0 to 255 characters, for up to 1,000 columns",
            "Leave it out to fit the contents",
        ));
    }
    let sheet = &mut book.sheets[sheet];
    for column in area.left..=area.right {
        if let Some(width) = width {
            sheet.unfitted.remove(&column);
            sheet.set_width(column, width);
        } else {
            sheet.unfitted.insert(column);
        }
    }
    Ok(())
}

pub fn merge(book: &mut Book, range: &str) -> Result<()> {
    let (sheet, area) = book.locate(range)?;
    let sheet = &mut book.sheets[sheet];
    let hidden = sheet.cells(area).find(|(at, cell)| *at != area.start() && cell.is_filled()).map(|(at, _)| at.area());
    if let Some(other) =
        sheet.merges().chain(sheet.tables.iter().map(Table::area)).find(|other| other.meets(area)).or(hidden)
    {
        return Err(Error::new(
            format!("{other} is in the way of merging {area}"),
            "Merge only empty cells, outside tables and other merges",
        ));
    }
    if area.size() > 1 {
        sheet.section("mergeCells").push(Element::new("mergeCell").with("ref", area));
        sheet.section("mergeCells").recount();
    }
    Ok(())
}

pub fn unmerge(book: &mut Book, range: &str) -> Result<()> {
    let (sheet, area) = book.locate(range)?;
    let sheet = &mut book.sheets[sheet];
    sheet.section("mergeCells").remove(|merge| merge.area("ref").is_some_and(|merge| merge.meets(area)));
    sheet.section("mergeCells").recount();
    shift::ranges(&mut sheet.root, &Some);
    Ok(())
}

/// What is above and to the left of the cell stays in view.
pub fn freeze(book: &mut Book, at: &str) -> Result<()> {
    let (sheet, area) = book.locate(at)?;
    let view = book.sheets[sheet].section("sheetViews").ensure("sheetView", &[]);
    view.set("workbookViewId", view.parsed("workbookViewId").unwrap_or(0));
    view.unset("topLeftCell");
    view.remove(|child| matches!(child.local_name(), "pane" | "selection"));
    let active = match (area.top, area.left) {
        (1, 1) => return Ok(()),
        (_, 1) => "bottomLeft",
        (1, _) => "topRight",
        _ => "bottomRight",
    };
    let pane = Element::new("pane")
        .with("xSplit", area.left - 1)
        .with("ySplit", area.top - 1)
        .with("topLeftCell", area.start());
    view.insert_in_order(
        pane.with("activePane", active).with("state", "frozen"),
        &["pane", "pivotSelection", "extLst"],
    );
    Ok(())
}
