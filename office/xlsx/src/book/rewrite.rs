//! Reaches every formula in a workbook: in cells, rules, links, tables, names, charts and the sources of pivots.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;

use super::{Book, Markup, split_sheet};
use crate::address::{Area, Position, quote_sheet};
use crate::formula::adjust::BROKEN;

const HOLDS_FORMULA: &[&str] =
    &["f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula", "definedName"];

/// Where a formula is kept.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    /// The sheet that its plain references mean.
    pub sheet: Option<usize>,
    pub cell: Option<Position>,
    /// For a message.
    pub description: &'a str,
}

impl Book<'_> {
    pub fn rewrite_formulas(&mut self, change: &mut dyn FnMut(&str, Home) -> String) -> Result<()> {
        for index in 0..self.sheets.len() {
            let sheet = &mut self.sheets[index];
            let home = |cell, description| Home { sheet: Some(index), cell, description };
            let mut is_edited = false;
            for (at, formula) in
                sheet.cells_mut(Area::WHOLE).filter_map(|(at, cell)| Some((at, cell.formula.as_mut()?)))
            {
                let text = change(&formula.text, home(Some(at), "a formula"));
                if text != formula.text {
                    formula.is_stale |= text.contains(BROKEN);
                    (formula.text, is_edited) = (text, true);
                }
            }
            is_edited |= in_tree(&mut sheet.root, &mut |text| change(text, home(None, "a rule or link")));
            sheet.is_edited |= is_edited;
            for table in &mut sheet.tables {
                in_tree(&mut table.root, &mut |text| change(text, home(None, "a table")));
            }
            for chart in self.charts(index)? {
                self.editor.change(&chart, |root| in_tree(root, &mut |text| change(text, home(None, "a chart"))))?;
            }
        }
        for name in self.root.child_mut("definedNames").into_iter().flat_map(Element::elements_mut) {
            let description = format!("the name {}", name.get("name").unwrap_or_default());
            let home = Home { sheet: name.parsed("localSheetId"), cell: None, description: &description };
            in_tree(name, &mut |text| change(text, home));
        }
        let home = Home { sheet: None, cell: None, description: "a pivot table" };
        for cache in self.related(&self.part.clone(), "pivotCacheDefinition")? {
            self.editor.change(&cache, |root| in_pivot_source(root, &mut |text| change(text, home)))?;
        }
        Ok(())
    }

    /// Describes the first formula that `is_wanted` accepts.
    pub fn find_formula(&mut self, mut is_wanted: impl FnMut(&str, Home) -> bool) -> Result<Option<String>> {
        let (names, mut found) = (self.scope().sheets, None);
        self.rewrite_formulas(&mut |text, home| {
            if found.is_none() && is_wanted(text, home) {
                found = Some(match (home.sheet.and_then(|sheet| names.get(sheet)), home.cell) {
                    (Some(sheet), Some(at)) => format!("the formula in {}!{at}", quote_sheet(sheet)),
                    (Some(sheet), None) => format!("{} on {}", home.description, quote_sheet(sheet)),
                    (None, _) => home.description.into(),
                });
            }
            text.into()
        })?;
        Ok(found)
    }
}

/// Whether anything changed.
fn in_tree(root: &mut Element, change: &mut dyn FnMut(&str) -> String) -> bool {
    let mut has_changed = false;
    let mut changed = |old: &str| Some(change(old)).filter(|new| new != old).inspect(|_| has_changed = true);
    root.visit_mut(&mut |element| {
        let attribute = match element.local_name() {
            "cfvo" => "val",
            // With an id, the place is in another file.
            "hyperlink" if element.get("id").is_none() => "location",
            name if HOLDS_FORMULA.contains(&name) && element.elements().next().is_none() => {
                return changed(&element.text()).into_iter().for_each(|new| element.set_text(&new));
            }
            _ => return,
        };
        if let Some(new) = element.get(attribute).and_then(&mut changed) {
            element.set(attribute, new);
        }
    });
    has_changed
}

fn in_pivot_source(cache: &mut Element, change: &mut dyn FnMut(&str) -> String) {
    let Some(source) = cache.child_mut("cacheSource").and_then(|source| source.child_mut("worksheetSource")) else {
        return;
    };
    let Some(old) = crate::pivot::source_formula(source) else { return };
    let new = change(&old);
    if let (Some(sheet), area) = split_sheet(&new)
        && new != old
        && Area::parse(area).is_some()
    {
        source.set("sheet", sheet);
        source.set("ref", area);
    }
}
