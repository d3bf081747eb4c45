//! Cells and rows.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::count;

use super::insert::likeness;
use super::runs::main_format;
use super::{Address, SEE_INSPECT, Session, Text};
use crate::address::{self, Place, number};
use crate::markup::{Markup, element, is_revision, text, unwrapped};

/// The children of a kind, also those inside content controls.
fn unwrapped_mut<'a>(parent: &'a mut Element, kind: &str) -> Vec<&'a mut Element> {
    let found = parent.elements_mut().flat_map(|child| match child.kind() {
        "sdt" | "sdtContent" | "customXml" => unwrapped_mut(child, kind),
        own if own == kind => vec![child],
        _ => Vec::new(),
    });
    found.collect()
}

impl Session<'_> {
    /// A row by its number, or else the last one.
    fn rows(&mut self, table: usize, row: Option<usize>) -> Result<Vec<Place>> {
        let mut found = Vec::new();
        let rows = address::find(&mut self.word, |found| {
            found.kind() == "tr" && row.is_none_or(|row| number(found) == Some(row))
        })?;
        for owner in self.places(&Address::Table { table })? {
            let is_inside = |row: &&Place| row.story.part == owner.story.part && row.path.starts_with(&owner.path);
            let mut own = None;
            for place in rows.iter().filter(is_inside) {
                let mut steps = (owner.path.len() + 1..place.path.len()).map(|depth| &place.path[..depth]);
                let root = self.word.part(&owner.story.part)?;
                if own.is_none() && steps.all(|path| crate::markup::follow(root, path).kind() != "tc") {
                    own = Some(place.clone());
                }
            }
            let cause = || format!("table {table} has no row {}", row.unwrap_or(1));
            found.push(own.ok_or_else(|| Error::new(cause(), SEE_INSPECT))?);
        }
        Ok(found)
    }

    pub(super) fn set_cell(&mut self, table: usize, row: usize, column: usize, new: &str) -> Result<String> {
        for place in self.rows(table, Some(row))? {
            let mut cells = unwrapped_mut(place.element(&mut self.word)?, "tc");
            let cause = format!("row {row} of table {table} has {}, so no column {column}", count(cells.len(), "cell"));
            let cell = cells.get_mut(column.wrapping_sub(1)).ok_or_else(|| Error::new(cause, SEE_INSPECT))?;
            if cell.at(&["tcPr", "vMerge"]).is_some_and(|merge| merge.get("val") != Some("restart")) {
                return Err(Error::new("that cell is merged into the one above it", "Set that one"));
            }
            let mut paragraphs = unwrapped_mut(cell, "p");
            let lines: Vec<_> = new.splitn(paragraphs.len(), '\n').collect();
            // The last paragraph of a cell cannot go, so the first ones do.
            let spare = paragraphs.len() - lines.len();
            paragraphs.drain(..spare).for_each(|paragraph| self.pen.strike(paragraph));
            for (paragraph, line) in paragraphs.into_iter().zip(lines) {
                self.pen.reword(paragraph, 0, &text(paragraph), line);
            }
        }
        Ok("set 1 cell".into())
    }

    pub(super) fn delete_row(&mut self, table: usize, row: usize) -> Result<String> {
        for place in self.rows(table, Some(row))? {
            self.pen.strike(place.element(&mut self.word)?);
        }
        Ok("deleted 1 row".into())
    }

    pub(super) fn add_rows(&mut self, table: usize, rows: &[Vec<Text>], after: Option<usize>) -> Result<String> {
        for place in self.rows(table, after)? {
            let (parent, index) = place.slot(&mut self.word)?;
            let (anchor, next) =
                (parent.elements().nth(index), parent.elements().skip(index + 1).find(|row| row.kind() == "tr"));
            // Rows under the header should look like the row that was there.
            let is_header =
                anchor.is_some_and(|row| number(row) == Some(1) || row.at(&["trPr", "tblHeader"]).is_some());
            let model = next.filter(|_| is_header).or(anchor).map(blank_row).unwrap_or_default();
            let added = parent.elements().skip(index + 1).take_while(|row| row.kind() == "tr" && number(row).is_none());
            let index = index + 1 + added.count();
            let mut new = Vec::new();
            for values in rows {
                let mut row = model.clone();
                self.pen.underline(&mut row);
                let cells = unwrapped_mut(&mut row, "tc");
                if cells.len() != values.len() {
                    let cause = format!(
                        "a row has {}, where table {table} has {}",
                        count(values.len(), "value"),
                        count(cells.len(), "cell")
                    );
                    return Err(Error::new(cause, r#"Give a value for each, with "" for an empty one"#));
                }
                for (cell, value) in cells.into_iter().zip(values) {
                    self.pen.splice(cell.ensure("p", &[]), 0..0, &value.0);
                }
                new.push(Node::Element(row));
            }
            parent.children.splice(index..index, new);
        }
        Ok(format!("added {}", count(rows.len(), "row")))
    }
}

/// A row with the format of `model` and no text. Each cell's text format is on its paragraph's end.
fn blank_row(model: &Element) -> Element {
    let settings = |owner: &Element| {
        let settings = owner.elements().filter(|child| matches!(child.kind(), "tblPrEx" | "trPr" | "tcPr")).cloned();
        let mut settings: Vec<_> = settings.collect();
        let is_unwanted = |setting: &Element| is_revision(setting) || matches!(setting.kind(), "tblHeader" | "vMerge");
        settings.iter_mut().for_each(|settings| settings.remove(is_unwanted));
        settings
    };
    let cells = unwrapped(model, &["tc"]).into_iter().map(|cell| {
        let properties = cell.within("p").next().map(|first| {
            let mut properties = likeness(first);
            *properties.ensure("rPr", &[]) = main_format(first);
            properties
        });
        element("tc").holding(settings(cell)).holding([element("p").holding(properties)])
    });
    element("tr").holding(settings(model)).holding(cells)
}
