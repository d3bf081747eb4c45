//! `office set` and `office edit`. Nothing is written until every step has succeeded.

use std::collections::BTreeMap;

use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::extension;
use deskhand_office_core::text::{count, listed, quoted};

use crate::book::Book;
use crate::book::markup::content_type;
use crate::calc::{Calculation, Place, store_typed_formulas};
use crate::ops::{self, Operation};
use crate::value::{Entry, Value};
use crate::{chart_caches, fit, misuse, operands, pivot, printing, workbook};

pub async fn set(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let words = operands("set", words)?;
    let [path, assignments @ ..] = &words[..] else { return Err(misuse("set needs a file")) };
    if assignments.is_empty() {
        return Err(misuse("set needs at least one 'Sheet!A1=VALUE'"));
    }
    let input = workbook(context, path).await?;
    let (bytes, results) = context.about(&input, |notes| {
        let mut book = Book::open(&input.bytes)?;
        assignments.iter().try_for_each(|assignment| assign(&mut book, assignment))?;
        finish(book, notes)
    })?;
    context.write(path, bytes).await?;
    Ok(format!("Wrote {path}: {}{results}\n", count(assignments.len(), "change")).into_bytes())
}

fn assign(book: &mut Book, assignment: &str) -> Result<()> {
    // A sheet's name can hold a = too.
    let splits =
        || assignment.match_indices('=').map(|(at, _)| (book.locate(&assignment[..at]), &assignment[at + 1..]));
    let split = splits().find(|(place, _)| place.is_ok()).or_else(|| splits().next());
    let (place, value) =
        split.ok_or_else(|| misuse(format!("{} is not of the form Sheet!A1=VALUE", quoted(assignment))))?;
    let (sheet, area) = place?;
    ops::fill(book, sheet, area, &Entry::typed(value))
}

pub async fn edit(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let (mut flags, mut out) = (Flags::new("edit", words), None);
    while let Some(option) = flags.next_option()? {
        out = Some(if option == "--out" { flags.value()? } else { return Err(flags.unknown()) });
    }
    let [path, source] = &flags.paths[..] else { return Err(misuse("edit takes a file and its operations")) };
    let mut operations: Vec<Operation> = context.operations(source).await?;
    for operation in &mut operations {
        operation.load(context).await?;
    }
    let is_new = out.is_none() && !context.exists(path).await;
    let original = if is_new { blank()? } else { workbook(context, path).await?.bytes };
    let (out, done) = (out.as_ref().unwrap_or(path), count(operations.len(), "operation"));
    let mut book = Book::open(&original).map_err(|error| error.about(path))?;
    match (if is_new { "xlsx".into() } else { extension(path) }.as_str(), extension(out).as_str()) {
        (from, to) if from == to => {}
        ("xltx", "xlsx") => book.editor.set_content_type(&book.part, &content_type("sheet.main"))?,
        (from, _) => {
            return Err(Error::new("the result cannot be of this kind", format!("End its name in .{from}")).about(out));
        }
    }
    ops::apply(&mut book, operations, is_new).map_err(|error| error.about(path))?;
    let (bytes, results) = finish(book, &mut context.notes).map_err(|error| error.about(path))?;
    context.write(out, bytes).await?;
    Ok(format!("{} {out}: {done}{results}\n", if is_new { "Created" } else { "Wrote" }).into_bytes())
}

fn blank() -> Result<Vec<u8>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet();
    workbook.save_to_buffer().map_err(|error| Error::new(format!("no workbook could be made ({error})"), "Try again"))
}

/// Brings all that follows from the cells up to date. Returns the file, and the end of the summary.
fn finish(mut book: Book, notes: &mut Vec<String>) -> Result<(Vec<u8>, String)> {
    let mut calculation = Calculation::default();
    store_typed_formulas(&mut book)?;
    calculation.run(&mut book)?;
    if pivot::refresh(&mut book)? {
        calculation.run(&mut book)?;
    }
    if let Some(&(sheet, at)) = calculation.malformed.first() {
        let error = Error::new("a function has too many or too few arguments", "Correct the formula");
        return Err(error.about(&book.sheets[sheet].label(at.area())));
    }
    chart_caches::refresh(&mut book)?;
    fit::columns(&mut book);
    printing::repeat_headers(&mut book);
    if !calculation.failures.is_empty() || !calculation.replaced.is_empty() {
        // Excel computes a workbook anew if an older version seems to have saved it.
        book.section("calcPr").set("calcId", 0);
    }
    notes.append(&mut book.notes);
    notes.extend(grouped(&book, &calculation.errors).map(|(error, cells)| format!("warning: {error} in {cells}")));
    let has_result = |&(sheet, at): &Place| *book.sheets[sheet].value(at) != Value::Empty;
    let (kept, lacking) = calculation.failures.into_iter().partition(|(place, _)| has_result(place));
    notes.extend(grouped(&book, &kept).map(|(reason, cells)| {
        format!("warning: kept the stored result of {cells}, which could not be confirmed: {reason}")
    }));
    notes.extend(grouped(&book, &lacking).map(|(reason, cells)| {
        format!("warning: could not compute {cells}: {reason}. Excel computes it when the file is opened")
    }));
    notes.extend(grouped(&book, &calculation.unconfirmed).map(|(reason, cells)| {
        format!(
            "warning: the new result of {cells} could not be confirmed: {reason}. Excel computes it anew on opening"
        )
    }));
    let results = match calculation.replaced.len() {
        0 => String::new(),
        changed => format!(", {} recalculated", count(changed, "result")),
    };
    Ok((book.save()?, results))
}

/// Each remark, with the cells that it applies to.
pub fn grouped<'a>(book: &'a Book, remarks: &'a BTreeMap<Place, String>) -> impl Iterator<Item = (&'a str, String)> {
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for ((sheet, at), remark) in remarks {
        groups.entry(remark).or_default().push(book.sheets[*sheet].label(at.area()));
    }
    groups.into_iter().map(|(remark, cells)| (remark, listed(cells, 10)))
}
