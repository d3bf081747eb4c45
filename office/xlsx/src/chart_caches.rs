//! A chart keeps a copy of the cells that it shows, and many viewers draw from that alone.

use deskhand_office_core::dom::Element;
use deskhand_office_core::editor::sibling;
use deskhand_office_core::error::Result;

use crate::address::{Area, Position};
use crate::book::{Book, Markup, Sheet};
use crate::fit;
use crate::formula::Scope;

pub fn refresh(book: &mut Book) -> Result<()> {
    let scope = book.scope();
    for sheet in 0..book.sheets.len() {
        for part in book.charts(sheet)? {
            let before = book.editor.xml(&part)?;
            let (mut root, mut is_behind) = (before.clone(), false);
            root.visit_mut(&mut |element| is_behind |= !refresh_one(book, &scope, sheet, element));
            if is_behind {
                let name = &book.sheets[sheet].name;
                book.notes
                    .push(format!("warning: a chart on {name} shows its new data only once Excel has opened the file"));
            }
            if root != before {
                book.editor.put(&part, root.to_part());
            }
        }
    }
    Ok(())
}

/// False if `element` holds a copy that is out of date and cannot be made anew.
fn refresh_one(book: &Book, scope: &Scope, home: usize, element: &mut Element) -> bool {
    let Some(formula) = element.child("f").map(Element::text) else { return true };
    let inputs = scope.expand(&formula, home, Position::FIRST).inputs;
    if !inputs.iter().any(|(sheet, area)| book.sheets[*sheet].has_changed(*area)) {
        return true;
    }
    let is_numeric = element.local_name() == "numRef";
    let Some((sheet, area)) = scope.area(&formula, home).filter(|_| is_numeric || element.local_name() == "strRef")
    else {
        return false;
    };
    let Some(cache) = element.child_mut(if is_numeric { "numCache" } else { "strCache" }) else { return true };
    let sheet = &book.sheets[sheet];
    let is_whole_column = area.height() == Area::WHOLE.height();
    let area = if is_whole_column {
        Area { bottom: sheet.filled(area).map_or(1, |filled| filled.bottom), ..area }
    } else {
        area
    };
    fill(book, sheet, area, cache);
    true
}

pub fn fill(book: &Book, sheet: &Sheet, area: Area, cache: &mut Element) {
    let is_numeric = cache.local_name() == "numCache";
    cache.remove(|child| child.local_name() != "formatCode");
    cache.push(sibling(cache, "ptCount").with("val", area.size()));
    for (at, cell) in sheet.cells(area) {
        let text = if is_numeric {
            cell.value.number().map(|_| cell.value.to_string())
        } else {
            Some(fit::shown(book, &cell.value, cell.style))
        };
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            let index = u64::from(at.row - area.top) * area.width() as u64 + u64::from(at.column - area.left);
            cache.push(sibling(cache, "pt").with("idx", index).holding([sibling(cache, "v").with_text(&text)]));
        }
    }
}
