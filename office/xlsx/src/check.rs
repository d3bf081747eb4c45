//! `office check`: what would make Excel offer a repair, or a reader doubt the figures.

use deskhand_office_core::cli::Context;
use deskhand_office_core::error::Result;
use deskhand_office_core::faults::{self, repeated};
use deskhand_office_core::text::quoted;

use crate::address::{Area, column_name};
use crate::book::{Book, Sheet};
use crate::calc::Calculation;
use crate::edit::grouped;
use crate::value::Value;
use crate::{fit, misuse, operands, workbook};

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let words = operands("check", words)?;
    let [path] = &words[..] else { return Err(misuse("check takes one file")) };
    let input = workbook(context, path).await?;
    let faults = context.about(&input, |notes| {
        let mut found = faults::in_package(&input.bytes)?;
        match Book::open(&input.bytes) {
            Ok(mut book) => {
                duplicates(&mut book, &mut found)?;
                book.sheets.iter().for_each(|sheet| in_sheet(&book, sheet, &mut found));
                stale_results(&mut book, &mut found, notes)?;
            }
            Err(error) if found.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(found)
    })?;
    Ok(context.verdict(path, &faults))
}

fn duplicates(book: &mut Book, found: &mut Vec<String>) -> Result<()> {
    let scope = book.scope();
    let tables = book.sheets.iter().flat_map(|sheet| &sheet.tables);
    let ids = |list: Vec<Option<&str>>| list.into_iter().flatten().map(String::from).collect::<Vec<_>>();
    let sheet_entries = book.root.child("sheets").into_iter().flat_map(|list| list.elements());
    let mut lists = vec![
        ("sheets have the name".to_string(), scope.sheets.iter().map(|name| name.to_lowercase()).collect()),
        ("sheets have the id".into(), ids(sheet_entries.map(|entry| entry.get("sheetId")).collect())),
        ("tables have the id".into(), ids(tables.map(|table| table.root.get("id")).collect())),
        ("tables have the name".into(), scope.tables.iter().map(|table| table.name.to_lowercase()).collect()),
    ];
    for table in &scope.tables {
        lists.push((
            format!("columns of {} have the name", table.name),
            table.columns.iter().map(|name| name.to_lowercase()).collect(),
        ));
    }
    for (part, name) in book.sheets.iter().map(|sheet| (sheet.part.clone(), sheet.name.clone())).collect::<Vec<_>>() {
        for drawing in book.related(&part, "drawing")? {
            let mut root = book.editor.xml(&drawing)?;
            // A fallback repeats the id of the shape that it stands in for.
            root.visit_mut(&mut |element| element.remove(|child| child.local_name() == "Fallback"));
            let shapes = root.descendants().filter(|element| element.local_name() == "cNvPr");
            lists.push((
                format!("shapes on {name} have the id"),
                ids(shapes.map(|shape| shape.get("id").filter(|id| *id != "0")).collect()),
            ));
        }
    }
    for (what, list) in lists {
        found.extend(repeated(list.iter()).map(|twice| format!("two {what} {twice}")));
    }
    Ok(())
}

fn in_sheet(book: &Book, sheet: &Sheet, found: &mut Vec<String>) {
    let styles = book.styles.count().max(1);
    for (at, cell) in sheet.cells(Area::WHOLE) {
        if let Value::Error(error) = &cell.value {
            found.push(format!("{} shows the error {error}", sheet.label(at.area())));
        }
        if cell.style as usize >= styles {
            found.push(format!("{} has a style that does not exist", sheet.label(at.area())));
        }
    }
    for table in &sheet.tables {
        for (at, name) in table.header().into_iter().flat_map(Area::positions).zip(table.shape(0).columns) {
            if matches!(sheet.value(at), Value::Text(text) if text.replace('\r', "") != name.replace('\r', "")) {
                found.push(format!(
                    "{} differs from the name of its table column, {}",
                    sheet.label(at.area()),
                    quoted(&name)
                ));
            }
        }
    }
    for (column, (at, room)) in fit::widest_numbers(book, sheet, &[Area::WHOLE]) {
        // Fonts differ, so only a clear case counts. A column too narrow for one digit is hidden on purpose.
        let is_formatted = book.styles.format(sheet.style(at)).is_some();
        if is_formatted && sheet.width(column) > 1.0 && room > sheet.width(column) {
            let name = column_name(column);
            found.push(format!(
                "{} is too wide for column {name} and shows as ####; the width operation fits it",
                sheet.label(at.area())
            ));
        }
    }
}

fn stale_results(book: &mut Book, found: &mut Vec<String>, notes: &mut Vec<String>) -> Result<()> {
    let mut calculation = Calculation::default();
    book.doubts_results = true;
    calculation.run(book)?;
    for (&(sheet, at), old) in &calculation.replaced {
        let (label, new) = (book.sheets[sheet].label(at.area()), book.sheets[sheet].value(at));
        found.push(match old {
            Value::Empty if new.to_string().is_empty() => continue,
            Value::Empty => {
                format!("{label} has no stored result; the recalculate operation stores {}", quoted(&new.to_string()))
            }
            _ => format!(
                "{label} has a stale result: {} is stored, but its formula gives {}",
                quoted(&old.to_string()),
                quoted(&new.to_string())
            ),
        });
    }
    for (&(sheet, at), reason) in &calculation.failures {
        if *book.sheets[sheet].value(at) == Value::Empty {
            found.push(format!(
                "{} has no stored result, and cannot be computed: {reason}",
                book.sheets[sheet].label(at.area())
            ));
        }
    }
    notes.extend(
        grouped(book, &calculation.failures)
            .map(|(reason, cells)| format!("the stored result of {cells} could not be confirmed: {reason}")),
    );
    Ok(())
}
