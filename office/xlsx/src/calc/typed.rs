//! Turns the formulas that an edit brought into what a file stores. This waits for the end of the edit, so that a
//! formula can use a table, name or sheet that a later operation makes.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::quoted;

use super::syntax::{Syntax, Unreadable, works_on_arrays};
use crate::address::Position;
use crate::book::markup::content_type;
use crate::book::{Book, Markup};
use crate::formula::{Expanded, Scope, as_stored};

const METADATA: &str = include_str!("metadata.xml");

pub fn store_typed_formulas(book: &mut Book) -> Result<()> {
    let scope = book.scope();
    let (mut syntax, mut mark) = (Syntax::new(&scope.sheets), None);
    for sheet in 0..book.sheets.len() {
        let typed = book.sheets[sheet].formulas().filter(|(_, formula)| formula.is_typed);
        for (at, typed) in typed.map(|(at, formula)| (at, formula.text.clone())).collect::<Vec<_>>() {
            let (text, spills) = store(&typed, &scope, &mut syntax, sheet, at)
                .map_err(|error| error.about(&book.sheets[sheet].label(at.area())))?;
            if spills {
                book.sheets[sheet].arrays.insert(at, at.area());
                mark = if mark.is_none() { spill_mark(book)? } else { mark };
            }
            if let Some(formula) = &mut book.sheets[sheet].cell_mut(at).formula {
                (formula.text, formula.spill_mark, formula.is_typed) = (text, mark.filter(|_| spills), false);
            }
        }
    }
    Ok(())
}

/// The stored form of a formula that is not in a cell, such as a rule's.
pub fn checked_formula(book: &Book, typed: &str, sheet: usize, at: Position) -> Result<String> {
    let scope = book.scope();
    let typed = typed.strip_prefix('=').unwrap_or(typed);
    Ok(store(typed, &scope, &mut Syntax::new(&scope.sheets), sheet, at)?.0)
}

/// Also tells whether it works on arrays.
fn store(typed: &str, scope: &Scope, syntax: &mut Syntax, sheet: usize, at: Position) -> Result<(String, bool)> {
    let text = as_stored(typed, scope, sheet, at)?;
    let expanded: Expanded = scope.expand(&text, sheet, at);
    match syntax.parse(&expanded, &scope.sheets[sheet], at) {
        Ok(node) => Ok((text, works_on_arrays(node, &expanded))),
        Err(Unreadable::Unsupported(_)) => Ok((text, false)),
        Err(Unreadable::Malformed(detail)) => Err(Error::new(
            format!("the formula {} cannot be read ({})", quoted(typed), detail.trim_end_matches('.')),
            "Write it as in English Excel: commas between arguments, \"text\" in double quotes, 'My sheet'!A1",
        )),
    }
}

/// The index of the cell metadata that says "dynamic array". `None` if the workbook has other metadata only, in which
/// case the formula stays an array formula of the older kind.
fn spill_mark(book: &mut Book) -> Result<Option<u32>> {
    let Some(part) = book.editor.related(&book.part, "sheetMetadata")? else {
        let part = book.editor.add("xl/metadata.xml", &content_type("sheetMetadata"), METADATA.into())?;
        return book.editor.relate(&book.part, "sheetMetadata", &part).map(|_| Some(1));
    };
    let root = book.editor.xml(&part)?;
    let kind = root.list("metadataTypes").position(|kind| kind.get("name") == Some("XLDAPR")).map(|index| index + 1);
    let mark = root
        .list("cellMetadata")
        .position(|block| kind.is_some() && block.child("rc").and_then(|record| record.parsed("t")) == kind);
    Ok(mark.map(|index| index as u32 + 1))
}
