//! Inserting and deleting whole rows and columns. What cannot be moved with them is a refusal.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};

use super::tables;
use crate::address::{Area, Axis, Position, Shift};
use crate::book::{Book, Cell, Markup, Sheet};
use crate::formula::adjust::{copied, references};
use crate::formula::{Token, tokens};
use crate::pivot;

/// The results of these change when their formula, or what it points at, moves.
const SEES_POSITION: &[&str] = &["ROW", "COLUMN", "CELL", "FORMULATEXT"];
/// The schema does not let these be empty.
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "mergeCells", "dataValidations", "conditionalFormattings", "hyperlinks", "protectedRanges", "ignoredErrors", "cols",
    "sparklines", "sparklineGroups", "ext", "extLst", "sortState",
];

pub fn whole(book: &mut Book, range: &str, deletes: bool) -> Result<()> {
    let (sheet, area) = book.locate(range)?;
    let axis = match (area.width() == Area::WHOLE.width(), area.height() == Area::WHOLE.height()) {
        (true, false) => Axis::Rows,
        (false, true) => Axis::Columns,
        _ => {
            return Err(Error::new(
                format!("{range} is not whole rows or columns"),
                "Write it like Sheet!5:7 or Sheet!C:C",
            ));
        }
    };
    let (at, last) = axis.span(area);
    apply(book, sheet, Shift { axis, at, count: last + 1 - at, deletes })
}

pub fn apply(book: &mut Book, index: usize, shift: Shift) -> Result<()> {
    if let Some(obstacle) = obstacle(book, index, shift)? {
        return Err(Error::new(
            format!("that would break {obstacle}"),
            "Choose other rows or columns, or make this change in Excel",
        ));
    }
    let name = book.sheets[index].name.clone();
    if shift.deletes {
        rebase_rules(&mut book.sheets[index].root, shift);
    }
    book.rewrite_formulas(&mut |text, home| {
        references(text, &name, home.sheet == Some(index), |reference| reference.shifted(shift))
    })?;
    for (_, cell) in book.sheets.iter_mut().flat_map(|sheet| sheet.cells_mut(Area::WHOLE)) {
        let sees_position = |token: Token| token.function().is_some_and(|name| SEES_POSITION.contains(&name.as_str()));
        cell.formula.iter_mut().for_each(|formula| formula.is_stale |= tokens(&formula.text).any(sees_position));
    }
    move_cells(&mut book.sheets[index], shift);
    move_layout(&mut book.sheets[index].root, shift);
    ranges(&mut book.sheets[index].root, &|area| shift.area(area));
    tables::shift(book, index, shift)?;
    move_attachments(book, index, shift)
}

fn obstacle(book: &mut Book, index: usize, shift: Shift) -> Result<Option<String>> {
    let breaks = |area: Area| shift.cuts(area) || shift.area(area).is_none();
    if let Some(pivot) = pivot::all_on(book, index)?.iter().find(|pivot| breaks(pivot.area())) {
        return Ok(Some(format!("the pivot table at {}", pivot.area())));
    }
    let sheet = &book.sheets[index];
    let is_last_lost = |filled: Area| {
        !shift.deletes && shift.axis.span(filled).1 >= shift.at && shift.index(shift.axis.span(filled).1).is_none()
    };
    let moves_filter = |filter: &Element| {
        shift.axis == Axis::Columns && filter.area("ref").is_some_and(breaks) && filter.child("filterColumn").is_some()
    };
    let roots = || sheet.tables.iter().map(|table| &table.root).chain([&sheet.root]);
    let found = if let Some(array) = sheet.arrays.values().find(|array| shift.cuts(**array)) {
        format!("the array formula in {array}")
    } else if let Some((at, _)) = sheet.formulas().find(|(_, formula)| formula.is_data_table()) {
        format!("the what-if data table at {at}")
    } else if let Some(name) = ["controls", "oleObjects", "scenarios"]
        .into_iter()
        .find(|name| sheet.root.descendants().any(|it| it.local_name() == *name))
    {
        format!("the sheet's {}, which cannot be moved here", name.replace("oleO", "embedded o"))
    } else if sheet.filled(Area::WHOLE).is_some_and(is_last_lost) {
        "the cells at the end of the sheet".into()
    } else if roots().filter_map(|root| root.child("autoFilter")).any(moves_filter) {
        "a filter that is in use".into()
    } else {
        return Ok(sheet.tables.iter().find_map(|table| {
            let is_lost = |area| shift.area(area).is_none();
            let loses_part = is_lost(table.shape(index).data) || table.header().is_some_and(is_lost);
            loses_part.then(|| format!("the table {}, which needs its header and a row", table.name()))
        }));
    };
    Ok(Some(found))
}

fn move_cells(sheet: &mut Sheet, shift: Shift) {
    if shift.axis == Axis::Rows {
        sheet.rows = std::mem::take(&mut sheet.rows)
            .into_iter()
            .filter_map(|(row, content)| Some((shift.index(row)?, content)))
            .collect();
    } else {
        for row in sheet.rows.values_mut() {
            row.cells.retain_mut(|cell| shift.index(cell.column).map(|column| cell.column = column).is_some());
        }
        sheet.unfitted = sheet.unfitted.iter().filter_map(|column| shift.index(*column)).collect();
    }
    sheet.arrays =
        sheet.arrays.values().filter_map(|area| shift.area(*area)).map(|area| (area.start(), area)).collect();
    sheet.changes = sheet.changes.iter().filter_map(|area| shift.area(*area)).collect();
    let band = |first: u32, last: u32| shift.axis.with_span(Area::WHOLE, (first.max(1), last.min(shift.axis.last())));
    let last = shift.at + shift.count - 1;
    // Every range that shrank now touches the seam.
    sheet.changes.push(if shift.deletes { band(shift.at - 1, shift.at) } else { band(shift.at, last) });
    (sheet.is_edited, sheet.lost_formulas) = (true, true);
    // New cells look like those before them, as in Excel. The cells before the first row of data are a header.
    let before = sheet
        .cells(band(shift.at - 1, shift.at))
        .filter(|(at, _)| !shift.deletes && shift.axis.span(at.area()).0 < shift.at);
    let is_like_next = |at: Position, cell: &Cell| {
        shift.axis == Axis::Columns || sheet.style(Position { row: last + 1, ..at }) == cell.style
    };
    let styled: Vec<_> = before
        .filter(|(at, cell)| cell.style != 0 && is_like_next(*at, cell))
        .map(|(at, cell)| (at, cell.style))
        .collect();
    for (from, style) in styled.into_iter().take(1_000_000 / shift.count as usize) {
        shift.axis.with_span(from.area(), (shift.at, last)).positions().for_each(|at| sheet.cell_mut(at).style = style);
    }
}

/// Column widths, page breaks and frozen panes.
fn move_layout(root: &mut Element, shift: Shift) {
    let is_rows = shift.axis == Axis::Rows;
    if let Some(runs) = root.child_mut("cols").filter(|_| !is_rows) {
        let moved = |run: &Element| {
            shift
                .span((run.parsed("min")?, run.parsed("max")?))
                .map(|(min, max)| run.clone().with("min", min).with("max", max))
        };
        *runs = Element::new("cols").holding(runs.elements().filter_map(moved));
    }
    let boundary = |after: u32| shift.span((1, after)).map_or(0, |(_, last)| last);
    for page_break in
        root.child_mut(if is_rows { "rowBreaks" } else { "colBreaks" }).into_iter().flat_map(Element::elements_mut)
    {
        page_break.set("id", boundary(page_break.parsed("id").unwrap_or(1)));
    }
    let views = root.child_mut("sheetViews").into_iter().flat_map(Element::elements_mut);
    for pane in views.filter_map(|view| view.child_mut("pane")).filter(|pane| pane.get("state") == Some("frozen")) {
        let split = if is_rows { "ySplit" } else { "xSplit" };
        if let Some(frozen @ 1..) =
            pane.parsed::<u32>(split).filter(|frozen| (shift.at..shift.axis.last()).contains(frozen))
        {
            pane.set(split, boundary(frozen).max(1));
            let [row, column] =
                ["ySplit", "xSplit"].map(|name| pane.parsed::<u32>(name).unwrap_or(0).saturating_add(1));
            pane.set("topLeftCell", Position { row, column });
        }
    }
}

fn areas(list: &str) -> impl Iterator<Item = Area> {
    list.split_whitespace().filter_map(Area::parse)
}

/// A rule's formula is written for its first cell. If that cell goes, it is rewritten for the first that stays.
fn rebase_rules(root: &mut Element, shift: Shift) {
    root.visit_mut(&mut |rule| {
        let (Some(first), Some(kept)) =
            (cells_of(rule).next(), cells_of(rule).find(|area| shift.area(*area).is_some()))
        else {
            return;
        };
        let after = shift.at + shift.count;
        let to =
            if shift.area(kept.start().area()).is_some() { kept } else { shift.axis.with_span(kept, (after, after)) }
                .start();
        change_formulas(rule, |text| copied(text, first.start(), to));
    });
}

/// The cells that a rule applies to, in the older markup or the newer.
pub fn cells_of(rule: &Element) -> std::vec::IntoIter<Area> {
    let list = rule.get("sqref").map(String::from).or_else(|| rule.child("sqref").map(Element::text));
    areas(&list.unwrap_or_default()).collect::<Vec<_>>().into_iter()
}

pub fn change_formulas(rule: &mut Element, change: impl Fn(&str) -> String) {
    rule.visit_mut(&mut |part| {
        if matches!(part.local_name(), "formula" | "formula1" | "formula2" | "f") && part.elements().next().is_none() {
            part.set_text(&change(&part.text()));
        }
    });
}

/// Changes each `ref` and `sqref` below `parent`, and removes what is left without cells.
pub fn ranges(parent: &mut Element, change: &dyn Fn(Area) -> Option<Area>) {
    let changed =
        |list: &str| areas(list).filter_map(change).map(|area| area.to_string()).collect::<Vec<_>>().join(" ");
    let before = parent.elements().count();
    parent.children.retain_mut(|node| {
        let deskhand_office_core::dom::Node::Element(element) = node else { return true };
        if matches!(element.local_name(), "sheetViews" | "dimension") {
            return true;
        }
        let had_sparklines = element.child("sparklines").is_some();
        ranges(element, change);
        let attribute = ["ref", "sqref"].into_iter().find_map(|name| Some((name, changed(element.get(name)?))));
        let list = match (attribute, element.child_mut("sqref")) {
            (_, Some(child)) => Some(changed(&child.text())).inspect(|list| child.set_text(list)),
            (Some((name, list)), None) => Some(list).inspect(|list| element.set(name, list)),
            (None, None) => None,
        };
        let is_spent =
            list.is_some_and(|list| list.is_empty() || (element.local_name() == "mergeCell" && !list.contains(':')));
        let is_emptied = LISTS.contains(&element.local_name()) && element.elements().next().is_none();
        !(is_spent || is_emptied || (had_sparklines && element.child("sparklines").is_none()))
    });
    if parent.get("count").is_some() && parent.elements().count() != before {
        parent.recount();
    }
}

/// Drawings, notes and pivot tables, which are parts of their own.
fn move_attachments(book: &mut Book, index: usize, shift: Shift) -> Result<()> {
    // These count from 0, and what stood on a deleted line moves to the seam.
    let moved = |text: &str| {
        text.trim()
            .parse::<u32>()
            .ok()
            .filter(|line| *line < shift.axis.last())
            .map(|line| shift.index(line + 1).unwrap_or(shift.at) - 1)
    };
    let is_rows = shift.axis == Axis::Rows;
    let line = |anchor: &Element, name: &str| anchor.child(name).map(Element::text);
    for link in book.editor.relationships(&book.sheets[index].part)? {
        match link.kind.as_str() {
            "comments" | "threadedComment" | "pivotTable" => {
                book.editor.change(&link.target, |root| ranges(root, &|area| shift.area(area)))?
            }
            "drawing" => book.editor.change(&link.target, |root| {
                root.visit_mut(&mut |corner| {
                    let name = if is_rows { "row" } else { "col" };
                    if let Some((new, old)) =
                        line(corner, name).and_then(|text| moved(&text)).zip(corner.child_mut(name))
                    {
                        old.set_text(&new.to_string());
                    }
                });
            })?,
            "vmlDrawing" => book.editor.change(&link.target, |root| {
                let name = if is_rows { "Row" } else { "Column" };
                let cell = |shape: &Element| {
                    line(shape.child("ClientData")?, name)?
                        .trim()
                        .parse::<u32>()
                        .ok()
                        .filter(|line| *line < shift.axis.last())
                };
                root.remove(|shape| cell(shape).is_some_and(|line| shift.index(line + 1).is_none()));
                for data in root.elements_mut().filter_map(|shape| shape.child_mut("ClientData")) {
                    for (child, places) in [(name, [0, 0]), ("Anchor", if is_rows { [2, 6] } else { [0, 4] })] {
                        let Some(child) = data.child_mut(child) else { continue };
                        let number = |(place, text): (usize, &str)| {
                            moved(text)
                                .filter(|_| places.contains(&place))
                                .map_or(text.trim().into(), |new| new.to_string())
                        };
                        child.set_text(
                            &child.text().split(',').enumerate().map(number).collect::<Vec<String>>().join(", "),
                        );
                    }
                }
            })?,
            _ => {}
        }
    }
    Ok(())
}
