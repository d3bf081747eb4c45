//! Tables and defined names: the two ways to give cells a name.

use std::collections::BTreeMap;

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{listed, quoted};
use serde::Deserialize;

use super::{cells, layout, shift};
use crate::address::{Area, Axis, Position, Shift, is_plain_name, same_name};
use crate::book::markup::{MAIN, content_type};
use crate::book::{Book, Markup, Preset, Table, column_attribute};
use crate::calc::checked_formula;
use crate::formula::{Kind, Selector, TableShape, Token, rewrite, tokens};
use crate::pivot::Summary;
use crate::value::{Entry, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewTable {
    range: String,
    name: String,
    #[serde(default)]
    totals: BTreeMap<String, Summary>,
}

impl NewTable {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        check_name(book, &self.name)?;
        let (index, range) = book.locate(&self.range)?;
        let sheet = &book.sheets[index];
        let range =
            if range.height() == Area::WHOLE.height() { sheet.filled(range).unwrap_or(range.row(1)) } else { range };
        let area = Area { bottom: range.bottom + u32::from(!self.totals.is_empty()), ..range };
        let taken = sheet
            .tables
            .iter()
            .map(Table::area)
            .chain(sheet.merges())
            .chain(sheet.arrays.values().copied())
            .find(|other| other.meets(area));
        let below = (area != range).then(|| sheet.filled(area.row(area.bottom))).flatten();
        if let Some(other) = taken.or(below) {
            return Err(Error::new(
                format!("{other} is in the way of the table"),
                "Keep it clear of other tables, merged cells and spills",
            ));
        }
        if range.height() < 2 {
            return Err(Error::new(
                "a table needs a header and a row",
                "Give a range such as Data!A1:D20, or a sheet's name",
            ));
        }
        let names = header_names(book, index, range.row(range.top))?;
        if let Some(unknown) = self.totals.keys().find(|name| !names.contains(name)) {
            return Err(Error::new(
                format!("there is no column {} to total", quoted(unknown)),
                format!("Use one of {}", listed(&names, 40)),
            ));
        }
        let mut columns = Element::new("tableColumns");
        for (at, (name, id)) in area.row(area.bottom).positions().zip(names.iter().zip(1..)) {
            let mut column = Element::new("tableColumn").with("id", id).with("name", column_attribute(name));
            if let Some(summary) = self.totals.get(name) {
                column.set("totalsRowFunction", summary.name());
                let formula =
                    format!("SUBTOTAL({},{}{})", summary.subtotal_code(), self.name, Selector::of_column(name));
                cells::fill(book, index, at.area(), &Entry::Formula(formula))?;
            } else if id == 1 && area != range {
                column.set("totalsRowLabel", "Total");
                cells::fill(book, index, at.area(), &Entry::Value(Value::Text("Total".into())))?;
            }
            if area != range && self.totals.get(name) != Some(&Summary::Count) {
                book.sheets[index].cell_mut(at).style = book.sheets[index].style(Position { row: range.bottom, ..at });
            }
            columns.push(column);
        }
        let id = book
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.tables)
            .filter_map(|table| table.root.parsed::<u64>("id"))
            .max()
            .unwrap_or(0)
            + 1;
        let style = Element::new("tableStyleInfo").with("name", "TableStyleLight1").with("showRowStripes", 1);
        let mut root = Element::new("table")
            .with("xmlns", MAIN)
            .with("id", id)
            .with("name", &self.name)
            .with("displayName", &self.name)
            .with("ref", area);
        root = root.holding([Element::new("autoFilter").with("ref", range), columns.counted(), style]);
        layout::header(book, index, range);
        layout::part_text_from_figures(book, index, range);
        if area != range {
            root.set("totalsRowCount", 1);
            layout::restyle(book, index, area.row(area.bottom), &Preset::Total.look());
        }
        let part = book.editor.add("xl/tables/table#.xml", &content_type("table"), root.to_part())?;
        let sheet = &mut book.sheets[index];
        let link = Element::new("tablePart").linked(&book.editor.relate(&sheet.part, "table", &part)?);
        sheet.section("tableParts").push(link);
        sheet.section("tableParts").recount();
        // The table brings its own filter, and two over the same cells make Excel offer a repair.
        sheet.root.remove(|child| {
            child.local_name() == "autoFilter" && child.area("ref").is_some_and(|filter| filter.meets(area))
        });
        sheet.tables.push(Table { part, root });
        let unsized_columns: Vec<_> =
            (area.left..=area.right).filter(|column| sheet.column(*column).is_none()).collect();
        sheet.unfitted.extend(unsized_columns);
        Ok(())
    }
}

fn check_name(book: &Book, name: &str) -> Result<()> {
    let scope = book.scope();
    let mut taken = scope.tables.iter().map(|table| &table.name).chain(scope.names.iter().map(|known| &known.name));
    if !is_plain_name(name) || name.len() > 255 || taken.any(|known| same_name(known, name)) {
        let next_step =
            "Choose one that is not in use, of letters, digits and _, that does not look like a cell (Q1 does)";
        return Err(Error::new(format!("{} cannot be a name here", quoted(name)), next_step));
    }
    Ok(())
}

/// `range` is a range, or a formula that starts with `=`. A name that exists is given its new meaning.
pub fn define_name(book: &mut Book, name: &str, range: &str) -> Result<()> {
    let formula = match book.locate(range.trim_start_matches('=')) {
        Ok((sheet, area)) if !range.contains('[') => area.fixed_on(&book.sheets[sheet].name),
        Err(error) if !range.starts_with('=') => return Err(error),
        _ => checked_formula(book, range, 0, Position::FIRST)?,
    };
    book.section("definedNames")
        .remove(|old| old.get("localSheetId").is_none() && old.get("name").is_some_and(|old| same_name(old, name)));
    check_name(book, name)?;
    book.section("definedNames").push(Element::new("definedName").with("name", name).with_text(&formula));
    // Its users may use it through other names.
    let (names, mut changed) = (book.scope().names, vec![name.to_owned()]);
    let uses = |text: &str, changed: &[String]| {
        let mut words = tokens(text).filter(|token| matches!(token.kind, Kind::Name | Kind::Function));
        words.any(|word| changed.iter().any(|name| same_name(name, word.body)))
    };
    while let Some(user) = names.iter().find(|it| !changed.contains(&it.name) && uses(&it.formula, &changed)) {
        changed.push(user.name.clone());
    }
    for (_, cell) in book.sheets.iter_mut().flat_map(|sheet| sheet.cells_mut(Area::WHOLE)) {
        cell.formula.iter_mut().for_each(|formula| formula.is_stale |= uses(&formula.text, &changed));
    }
    Ok(())
}

/// Excel requires the cells of a header to be text, each different.
fn header_names(book: &mut Book, sheet: usize, header: Area) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for at in header.positions() {
        let cell = book.sheets[sheet].cell(at).filter(|cell| cell.formula.is_none());
        let name = cell.map(|cell| crate::fit::shown(book, &cell.value, cell.style)).unwrap_or_default();
        if name.is_empty() || name.chars().count() > 255 || names.iter().any(|known| same_name(known, &name)) {
            let cause = format!("{} cannot name a column of a table", book.sheets[sheet].label(at.area()));
            return Err(Error::new(cause, "Give each column of the header its own short text, and no formula"));
        }
        if !matches!(book.sheets[sheet].value(at), Value::Text(_)) {
            book.sheets[sheet].cell_mut(at).set_value(Value::Text(name.as_str().into()));
        }
        names.push(name);
    }
    Ok(names)
}

/// The selector of a reference to `table`.
fn selector_of(token: &Token, table: &TableShape) -> Option<Selector> {
    match token.kind {
        Kind::Structured { table: name, selector } if same_name(name, &table.name) => Some(Selector::parse(selector)),
        _ => None,
    }
}

/// Renames the columns of the tables whose headers lie in `changed`, in formulas too.
pub fn follow_headers(book: &mut Book, sheet: usize, changed: Area) -> Result<()> {
    for index in 0..book.sheets[sheet].tables.len() {
        let Some(header) = book.sheets[sheet].tables[index].header().filter(|header| header.meets(changed)) else {
            continue;
        };
        let (old, names) = (book.sheets[sheet].tables[index].shape(sheet), header_names(book, sheet, header)?);
        for (column, name) in names.iter().enumerate() {
            book.sheets[sheet].tables[index]
                .column_mut(column)
                .into_iter()
                .for_each(|column| column.set("name", column_attribute(name)));
        }
        let renamed = |name: &String| {
            old.columns
                .iter()
                .zip(&names)
                .find(|(known, _)| same_name(known, name))
                .map_or(name, |(_, new)| new)
                .clone()
        };
        book.rewrite_formulas(&mut |text, _| {
            rewrite(text, |token| {
                let mut selector = selector_of(token, &old)?;
                let columns: Vec<_> = selector.columns.iter().map(renamed).collect();
                (std::mem::replace(&mut selector.columns, columns) != selector.columns)
                    .then(|| format!("{}{selector}", old.name))
            })
        })?;
    }
    Ok(())
}

/// Moves and resizes the tables of a sheet whose cells have just been shifted.
pub fn shift(book: &mut Book, sheet: usize, shift: Shift) -> Result<()> {
    for index in 0..book.sheets[sheet].tables.len() {
        let table = &mut book.sheets[sheet].tables[index];
        let old = table.shape(sheet);
        let Some(area) = shift.area(old.area) else { continue };
        table.root.set("ref", area);
        shift::ranges(&mut table.root, &|area| shift.area(area));
        if old.data.bottom < old.area.bottom && shift.area(old.area.row(old.area.bottom)).is_none() {
            table.root.unset("totalsRowCount");
        } else if let Some(filter) = table.root.child_mut("autoFilter") {
            filter.set("ref", Area { bottom: area.bottom - (old.area.bottom - old.data.bottom), ..area });
        }
        if shift.axis == Axis::Columns && area.width() != old.area.width() {
            resize_columns(book, index, &old, shift)?;
        }
    }
    Ok(())
}

fn resize_columns(book: &mut Book, index: usize, old: &TableShape, shift: Shift) -> Result<()> {
    let is_kept = |offset: usize| shift.index(old.area.left + offset as u32).is_some();
    let is_lost = |name: &String| {
        old.columns.iter().position(|known| same_name(known, name)).is_some_and(|offset| !is_kept(offset))
    };
    let uses_lost =
        |token: Token| selector_of(&token, old).is_some_and(|selector| selector.columns.iter().any(is_lost));
    let sheet = &mut book.sheets[old.sheet];
    let mut columns: Vec<_> = sheet.tables[index]
        .root
        .list("tableColumns")
        .enumerate()
        .filter(|(offset, _)| is_kept(*offset))
        .map(|(_, column)| column.clone())
        .collect();
    let last_id = columns.iter().filter_map(|column| column.parsed::<u64>("id")).max().unwrap_or(0);
    let free_names = (1..)
        .map(|number| format!("Column{number}"))
        .filter(|name| !old.columns.iter().any(|known| same_name(known, name)));
    for (step, name) in (0..if shift.deletes { 0 } else { shift.count }).zip(free_names) {
        let column = Element::new("tableColumn").with("id", last_id + 1 + u64::from(step)).with("name", &name);
        columns.insert(((shift.at + step - old.area.left) as usize).min(columns.len()), column);
        if old.area.top < old.data.top {
            sheet.cell_mut(Position { row: old.area.top, column: shift.at + step }).set_value(Value::Text(name.into()));
        }
    }
    if let Some(list) = sheet.tables[index].root.child_mut("tableColumns") {
        list.children = columns.into_iter().map(Node::Element).collect();
        list.recount();
    }
    match book.find_formula(|text, _| tokens(text).any(uses_lost))? {
        Some(user) => {
            Err(Error::new(format!("{user} uses a column of {} that would be deleted", old.name), "Change that first"))
        }
        None => Ok(()),
    }
}
