//! Accepts or rejects tracked changes.

use deskhand_office_core::dom::{Element, Node};

use crate::markup::{Markup, holds_runs, is_revision};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Accept,
    Reject,
}

struct Resolver<'a> {
    verdict: Verdict,
    chosen: &'a dyn Fn(&Element) -> bool,
    /// The ids of the moves whose start has been taken out.
    moves: Vec<String>,
}

pub fn resolve(root: &mut Element, verdict: Verdict, chosen: &dyn Fn(&Element) -> bool) {
    Resolver { verdict, chosen, moves: Vec::new() }.children(root);
}

impl Resolver<'_> {
    /// Whether the verdict takes away what this revision holds or marks.
    fn removes(&self, revision: &Element) -> bool {
        let loser = match revision.kind() {
            "ins" | "moveTo" | "cellIns" => Verdict::Reject,
            "del" | "moveFrom" | "cellDel" => Verdict::Accept,
            _ => return false,
        };
        self.verdict == loser && (self.chosen)(revision)
    }

    fn is_marked_to_go(&self, block: &Element, path: &[&str]) -> bool {
        block.at(path).is_some_and(|marks| marks.elements().any(|mark| self.removes(mark)))
    }

    fn children(&mut self, parent: &mut Element) {
        if parent.elements().next().is_none() {
            return;
        }
        let mut results = Vec::new();
        // A paragraph whose end is gone, and which the next one will take in.
        let mut open: Option<usize> = None;
        for node in std::mem::take(&mut parent.children) {
            let Node::Element(mut child) = node else {
                parent.children.push(node);
                continue;
            };
            if self.goes(&child) {
                continue;
            }
            let loses_end = self.is_marked_to_go(&child, &["pPr", "rPr"]);
            let had_content = has_content(&child);
            self.restore_format(&mut child);
            self.children(&mut child);
            let is_emptied = had_content && !has_content(&child);
            match child.kind() {
                "tbl" | "ins" | "del" | "moveTo" | "hyperlink" | "smartTag" | "fldSimple" if is_emptied => {
                    results.extend(child.elements().filter(|inner| is_range_mark(inner)).cloned());
                }
                "ins" | "del" | "moveFrom" | "moveTo" if (self.chosen)(&child) => {
                    child.elements_mut().for_each(undelete);
                    results.extend(child.take_elements());
                }
                _ if is_revision(&child) && (self.chosen)(&child) => {}
                "pPr" | "rPr" | "trPr" if is_emptied && !parent.kind().ends_with("Change") => {}
                "p" => {
                    if let Some(index) = open.take() {
                        join(results.remove(index), &mut child);
                    }
                    open = loses_end.then_some(results.len());
                    results.push(child);
                }
                "tbl" | "sdt" => {
                    let index = open.take();
                    results.push(child);
                    drop_if_spare(&mut results, index);
                }
                _ => results.push(child),
            }
        }
        drop_if_spare(&mut results, open);
        parent.children.extend(results.into_iter().map(Node::Element));
    }

    fn goes(&mut self, child: &Element) -> bool {
        let id = || child.get("id").unwrap_or("").to_owned();
        match child.kind() {
            "tr" => self.is_marked_to_go(child, &["trPr"]),
            "tc" => self.is_marked_to_go(child, &["tcPr"]),
            "moveFromRangeStart" | "moveToRangeStart" if (self.chosen)(child) => {
                self.moves.push(id());
                true
            }
            "moveFromRangeEnd" | "moveToRangeEnd" => self.moves.contains(&id()),
            _ => self.removes(child),
        }
    }

    /// A rejected change of format holds the properties as they were.
    fn restore_format(&self, properties: &mut Element) {
        let kind = properties.kind().to_owned();
        if self.verdict == Verdict::Accept || !(kind.contains("Pr") || kind == "tblGrid") {
            return;
        }
        let Some(change) = properties.child(&format!("{kind}Change")).filter(|change| (self.chosen)(change)) else {
            return;
        };
        let old: Vec<_> =
            change.all(&kind).flat_map(Element::elements).filter(|old| !is_revision(old)).cloned().collect();
        properties.remove(|own| {
            !is_revision(own) && !matches!(own.kind(), "rPr" | "sectPr" | "headerReference" | "footerReference")
        });
        let place = if matches!(kind.as_str(), "rPr" | "sectPr") { properties.children.len() } else { 0 };
        properties.children.splice(place..place, old.into_iter().map(Node::Element));
    }
}

fn undelete(run: &mut Element) {
    for content in run.elements_mut() {
        match content.kind() {
            "delText" => content.name = "w:t".into(),
            "delInstrText" => content.name = "w:instrText".into(),
            _ => {}
        }
    }
}

fn is_range_mark(element: &Element) -> bool {
    element.kind().ends_with("Start") || element.kind().ends_with("End")
}

fn has_content(parent: &Element) -> bool {
    parent.elements().any(|child| match child.kind() {
        "pPr" | "tblPr" | "tblGrid" | "smartTagPr" | "sdtPr" | "sdtEndPr" | "proofErr" => false,
        _ if holds_runs(child) && !is_revision(child) => has_content(child),
        _ => !is_range_mark(child),
    })
}

/// As in Word, the joined paragraph has the properties of the end that remains.
fn join(mut first: Element, second: &mut Element) {
    let keeps_all = has_content(&first);
    first.remove(|child| child.kind() == "pPr" || !(keeps_all || is_range_mark(child)));
    let place = usize::from(second.child("pPr").is_some());
    second.children.splice(place..place, first.children);
}

/// Takes out an emptied paragraph that has no next one to join, unless a cell needs it or it parts two tables.
fn drop_if_spare(blocks: &mut Vec<Element>, index: Option<usize>) {
    let Some(index) = index.filter(|index| !has_content(&blocks[*index])) else { return };
    let is_block = |block: &&Element| matches!(block.kind(), "p" | "tbl" | "sdt");
    let before = blocks[..index].iter().rfind(is_block).map(Markup::kind);
    let after = blocks[index + 1..].iter().find(is_block).map(Markup::kind);
    if !matches!((before, after), (None | Some("tbl"), None) | (Some("tbl"), Some("tbl"))) {
        let marks: Vec<_> = blocks[index].elements().filter(|child| is_range_mark(child)).cloned().collect();
        blocks.splice(index..=index, marks);
    }
}
