//! Deletes paragraphs and tables.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::count;

use super::runs::map_runs;
use super::{Address, Pen, SEE_INSPECT, Session};
use crate::markup::{Markup, follow, runs, unwrapped};

impl Session<'_> {
    pub(super) fn delete(&mut self, first: &Address, last: Option<&Address>) -> Result<String> {
        let (starts, ends) = (self.places(first)?, self.places(last.unwrap_or(first))?);
        let (mut paragraphs, mut tables) = (0, 0);
        for (start, end) in starts.iter().zip(&ends) {
            let shared = start.path.iter().zip(&end.path).take_while(|(start, end)| start == end).count();
            let shared = shared.min(start.path.len() - 1).min(end.path.len() - 1);
            if start.story.part != end.story.part || start.path > end.path {
                return Err(Error::new("the range ends before it starts, or in another part", SEE_INSPECT));
            }
            let parent = follow(self.word.part(&start.story.part)?, &start.path[..shared]);
            let range = start.path[shared]..=end.path[shared];
            let is_whole = is_edge(parent, &start.path[shared..], true) && is_edge(parent, &end.path[shared..], false);
            if !is_whole || matches!(parent.kind(), "tbl" | "tr") {
                let next_step = r#"Delete rows with "table" and "row", or end the range at {"table": N}"#;
                return Err(Error::new("the range covers part of a table, a text box or a content control", next_step));
            }
            let doomed = Element { children: parent.children[range.clone()].to_vec(), ..Element::default() };
            check_fields(&doomed)?;
            let blocks = unwrapped(&doomed, &["p", "tbl"]);
            tables = blocks.iter().filter(|block| block.kind() == "tbl").count();
            paragraphs = blocks.len() - tables;
            for node in &mut parent.children[range] {
                if let Node::Element(block) = node {
                    self.pen.strike(block);
                }
            }
        }
        Ok(format!("deleted {} and {}", count(paragraphs, "paragraph"), count(tables, "table")))
    }
}

/// Whether the path leads to a child, or to the first or last block of a content control that is one.
fn is_edge(parent: &Element, path: &[usize], is_start: bool) -> bool {
    let [index, rest @ ..] = path else { return true };
    let Some(Node::Element(child)) = parent.children.get(*index) else { return false };
    let Some(&next) = rest.first() else { return true };
    let is_beyond = |index: usize| if is_start { index < next } else { index > next };
    let mut beyond = child.elements().enumerate().filter(|(index, _)| is_beyond(*index));
    matches!(child.kind(), "sdt" | "sdtContent" | "customXml")
        && beyond.all(|(_, other)| other.within("p").next().is_none())
        && is_edge(child, rest, is_start)
}

/// A field such as a table of contents spans paragraphs, and half of one would swallow the rest of the document.
fn check_fields(doomed: &Element) -> Result<()> {
    let contents = doomed.within("p").flat_map(runs).flat_map(|run| run.all("fldChar"));
    let marks: Vec<_> = contents.filter_map(|mark| mark.get("fldCharType")).collect();
    let total = |kind| marks.iter().filter(|mark| **mark == kind).count();
    if total("begin") == total("end") {
        return Ok(());
    }
    let cause = "that would cut a field, such as a table of contents, in two";
    Err(Error::new(cause, r#"Delete all of its paragraphs, with "through""#))
}

impl Pen {
    /// Marks everything in a paragraph, row or table as deleted. A section break stays, with its page setup.
    pub(super) fn strike(&self, block: &mut Element) {
        if block.kind() == "p" {
            map_runs(block, &mut |run| vec![self.deleted(run)]);
            for formula in block.elements_mut().filter(|child| child.local_name().starts_with("oMath")) {
                *formula = self.revision("del").holding([formula.clone()]);
            }
            if block.at(&["pPr", "sectPr"]).is_none() {
                self.mark(block, "del");
            }
            return;
        }
        block.elements_mut().for_each(|child| self.strike(child));
        if block.kind() == "tr" {
            self.mark(block, "del");
        }
    }

    /// Marks everything in a new paragraph, row or table as inserted.
    pub(super) fn underline(&self, block: &mut Element) {
        if block.kind() == "p" {
            map_runs(block, &mut |run| vec![self.revision("ins").holding([run])]);
        } else {
            block.elements_mut().for_each(|child| self.underline(child));
        }
        if matches!(block.kind(), "p" | "tr") {
            self.mark(block, "ins");
        }
    }
}
