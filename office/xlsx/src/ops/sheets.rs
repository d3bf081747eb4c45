//! Adding, renaming, moving and deleting sheets.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::quoted;
use deskhand_office_core::workbook::check_sheet_name;

use crate::address::same_name;
use crate::book::markup::{MAIN, content_type};
use crate::book::{Book, Markup, Sheet};
use crate::formula::adjust::{names_sheet, sheet_renamed};
use crate::formula::{Kind, Token, tokens};
use crate::pivot;

pub fn add(book: &mut Book, name: &str) -> Result<()> {
    check_sheet_name(name, &book.scope().sheets)?;
    let part = book.editor.add("xl/worksheets/sheet#.xml", &content_type("worksheet"), Vec::new())?;
    let link = book.editor.relate(&book.part, "worksheet", &part)?;
    let id = book.root.list("sheets").filter_map(|entry| entry.parsed::<u64>("sheetId")).max().unwrap_or(0) + 1;
    book.section("sheets").push(Element::new("sheet").with("name", name).with("sheetId", id).linked(&link));
    let root = Element::new("worksheet").with("xmlns", MAIN).holding(["dimension", "sheetData"].map(Element::new));
    let mut sheet = Sheet { name: name.into(), part, root, ..Sheet::default() };
    start(&mut sheet);
    book.sheets.push(sheet);
    Ok(())
}

/// A new sheet prints one page wide, so that no chart or table is cut in two.
pub fn start(sheet: &mut Sheet) {
    sheet.is_new = true;
    sheet.section("sheetPr").push(Element::new("pageSetUpPr").with("fitToPage", 1));
    *sheet.section("pageSetup") = Element::new("pageSetup").with("orientation", "landscape").with("fitToHeight", 0);
}

pub fn rename(book: &mut Book, name: &str, to: &str) -> Result<()> {
    let (index, mut others) = (book.sheet_named(name)?, book.scope().sheets);
    let old = others.remove(index);
    check_sheet_name(to, &others)?;
    book.rewrite_formulas(&mut |text, _| sheet_renamed(text, &old, to))?;
    book.section("sheets").elements_mut().nth(index).into_iter().for_each(|entry| entry.set("name", to));
    book.sheets[index].name = to.into();
    Ok(())
}

pub fn move_to(book: &mut Book, name: &str, position: usize) -> Result<()> {
    let mut order: Vec<_> = (0..book.sheets.len()).collect();
    if !(1..=order.len()).contains(&position) {
        return Err(Error::new(format!("there is no position {position}"), format!("Give 1 to {}", order.len())));
    }
    let moved = order.remove(book.sheet_named(name)?);
    order.insert(position - 1, moved);
    reorder(book, &order)
}

pub fn delete(book: &mut Book, name: &str) -> Result<()> {
    let (index, scope) = (book.sheet_named(name)?, book.scope());
    let is_visible = |entry: &Element| entry.get("state").is_none_or(|state| state == "visible");
    if !book.root.list("sheets").enumerate().any(|(other, entry)| other != index && is_visible(entry)) {
        return Err(Error::new("a workbook needs a visible sheet", "Add another first"));
    }
    let is_its_table =
        |name: &str| scope.tables.iter().any(|table| table.sheet == index && same_name(&table.name, name));
    let uses_sheet = |token: Token| match token.kind {
        Kind::Structured { table, .. } => is_its_table(table),
        Kind::Name if is_its_table(token.body) => true,
        _ => names_sheet(&token, name),
    };
    pivot::drop_caches(book, |sheet, _| sheet == index)?;
    if let Some(user) = book.find_formula(|text, home| home.sheet != Some(index) && tokens(text).any(uses_sheet))? {
        return Err(Error::new(format!("{user} refers to {}", quoted(name)), "Change that first, or keep the sheet"));
    }
    if let Some(link) = book.root.list("sheets").nth(index).and_then(|entry| entry.get("id")) {
        book.editor.unrelate(&book.part, link)?;
    }
    reorder(book, &(0..book.sheets.len()).filter(|other| *other != index).collect::<Vec<_>>())?;
    book.sheets[0].lost_formulas = true;
    Ok(())
}

/// `order` has the old index of each sheet that stays.
fn reorder(book: &mut Book, order: &[usize]) -> Result<()> {
    let new_index = |old: usize| order.iter().position(|index| *index == old);
    let entries: Vec<_> = book.root.list("sheets").cloned().collect();
    book.section("sheets").children = order.iter().map(|old| Node::Element(entries[*old].clone())).collect();
    book.sheets = order.iter().map(|old| std::mem::take(&mut book.sheets[*old])).collect();
    if let Some(names) = book.root.child_mut("definedNames") {
        names.remove(|name| name.parsed("localSheetId").is_some_and(|old| new_index(old).is_none()));
        for name in names.elements_mut() {
            name.parsed("localSheetId").and_then(new_index).into_iter().for_each(|new| name.set("localSheetId", new));
        }
    }
    book.root.remove(|child| child.local_name() == "definedNames" && child.elements().next().is_none());
    let first_visible = order.iter().position(|old| entries[*old].get("state").is_none_or(|state| state == "visible"));
    for view in book.root.child_mut("bookViews").into_iter().flat_map(Element::elements_mut) {
        view.set("activeTab", new_index(view.parsed("activeTab").unwrap_or(0)).or(first_visible).unwrap_or(0));
        view.unset("firstSheet");
    }
    // A run of sheets, as in Jan:Dec!B2, may have gained or lost one.
    let spans_sheets = |token: Token| token.sheet().is_some_and(|names| names.contains(':'));
    book.doubts_results |= book.find_formula(|text, _| tokens(text).any(spans_sheets))?.is_some();
    Ok(())
}
