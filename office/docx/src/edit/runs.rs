//! Surgery on the runs of one paragraph. Word cuts text into runs anywhere, even inside a word.

use std::ops::Range;

use deskhand_office_core::dom::Element;
use deskhand_office_core::text::is_east_asian;

use super::Pen;
use crate::markup::{
    Markup, RUN_ORDER, element, fragment, holds_runs, is_revision, letters, run_text, runs, shown, text,
};
use crate::write::language::Languages;

/// Puts what `change` returns in place of each run of the present text.
pub fn map_runs(parent: &mut Element, change: &mut impl FnMut(Element) -> Vec<Element>) {
    for mut child in parent.take_elements() {
        let results = match child.kind() {
            "r" => change(child),
            _ if holds_runs(&child) => {
                map_runs(&mut child, change);
                if is_revision(&child) { lift_insertions(child) } else { vec![child] }
            }
            _ => vec![child],
        };
        results.into_iter().for_each(|result| append(parent, result));
    }
}

/// Joins our revision to the one before it if they are alike, so that a reviewer sees one change.
fn append(parent: &mut Element, mut child: Element) {
    let is_alike = |last: &&mut Element| last.name == child.name && last.attributes == child.attributes;
    let last = parent.elements_mut().next_back().filter(|last| last.get(super::OURS).is_some());
    match last.filter(is_alike) {
        Some(last) => last.children.append(&mut child.children),
        None => parent.push(child),
    }
}

/// One insertion cannot hold another, so the outer one is cut in two.
fn lift_insertions(mut outer: Element) -> Vec<Element> {
    if outer.child("ins").is_none() {
        return vec![outer];
    }
    let children = outer.take_elements();
    let groups = children.chunk_by(|left, right| (left.kind() == "ins") == (right.kind() == "ins"));
    let lift = |group: &[Element]| match group[0].kind() {
        "ins" => group.to_vec(),
        _ => vec![outer.clone().holding(group.to_vec())],
    };
    groups.flat_map(lift).collect()
}

/// Cuts the runs at the ends of `range`, and maps those inside it. `change` is told which of them is the last.
///
/// Pictures, note marks and field codes inside the range get runs of their own, and are left as they are.
pub fn map_range(paragraph: &mut Element, range: &Range<usize>, mut change: impl FnMut(Element, bool) -> Vec<Element>) {
    let mut offset = 0;
    map_runs(paragraph, &mut |mut run| {
        let (start, length) = (offset, run_text(&run).chars().count());
        if length == 0 || start >= range.end || start + length <= range.start {
            offset += length;
            return vec![run];
        }
        let mut contents = run.take_elements();
        let run = run.holding(contents.extract_if(.., |content| content.kind() == "rPr"));
        // Each piece of content, with where it ends if it is in the range.
        let mut pieces = Vec::new();
        for content in contents {
            let letters: Vec<char> = letters(&content).chars().collect();
            let [from, to] = [range.start, range.end].map(|edge| edge.saturating_sub(offset).min(letters.len()));
            if content.kind() == "t" {
                let parts = [(&letters[..from], None), (&letters[from..to], Some(offset + to)), (&letters[to..], None)];
                let parts = parts.into_iter().filter(|(part, _)| !part.is_empty());
                pieces.extend(parts.map(|(part, end)| (text_element(&String::from_iter(part)), end)));
            } else {
                pieces.push((content, (from < to).then_some(offset + to)));
            }
            offset += letters.len();
        }
        let groups = pieces.chunk_by(|left, right| left.1.is_some() == right.1.is_some());
        let results = groups.flat_map(|group| {
            let run = run.clone().holding(group.iter().map(|(content, _)| content.clone()));
            match group[group.len() - 1].1 {
                Some(end) => change(run, end == range.end),
                None => vec![run],
            }
        });
        results.collect()
    });
}

fn text_element(text: &str) -> Element {
    let mut result = element("t").with("xml:space", "preserve");
    result.set_text(text);
    result
}

pub fn new_run(format: Element, text: &str) -> Element {
    let mut run = element("r").holding((!format.children.is_empty()).then_some(format));
    for piece in text.split_inclusive(['\t', '\n']) {
        let words = piece.trim_end_matches(['\t', '\n']);
        let ending = [('\t', "tab"), ('\n', "br")].into_iter().find(|(letter, _)| piece.ends_with(*letter));
        run = run
            .holding((!words.is_empty()).then(|| text_element(words)))
            .holding(ending.map(|(_, kind)| element(kind)));
    }
    run
}

/// The `rPr` of a run or a `pPr`, without its history.
pub fn format_of(owner: Option<&Element>) -> Element {
    let mut format = owner.and_then(|owner| owner.child("rPr")).cloned().unwrap_or_else(|| element("rPr"));
    format.remove(is_revision);
    format
}

/// The format of most of a paragraph's text.
pub fn main_format(paragraph: &Element) -> Element {
    let mut totals: Vec<(Element, usize)> = Vec::new();
    for run in runs(paragraph).into_iter().filter(|run| run.at(&["rPr", "rStyle"]).is_none()) {
        let (format, length) = (format_of(Some(run)), run_text(run).chars().count());
        match totals.iter_mut().find(|(known, _)| *known == format) {
            Some((_, total)) => *total += length,
            None => totals.extend((length > 0).then_some((format, length))),
        }
    }
    let most = totals.into_iter().rev().max_by_key(|(_, total)| *total);
    most.map_or_else(|| format_of(paragraph.child("pPr")), |(format, _)| format)
}

/// Lays `settings` over a format, attribute by attribute.
pub fn overlay(format: &mut Element, settings: Vec<Element>) {
    for setting in settings {
        match format.child_mut(setting.kind()) {
            Some(old) if matches!(setting.kind(), "rFonts" | "lang") => {
                // A theme's font would win over a named one.
                if setting.get("eastAsia").is_some() {
                    old.unset("w:eastAsiaTheme");
                }
                setting.attributes.iter().for_each(|(name, value)| old.set(name, value));
            }
            Some(old) => *old = setting,
            None => format.insert_in_order(setting, RUN_ORDER),
        }
    }
}

impl Pen {
    pub(super) fn deleted(&self, mut run: Element) -> Element {
        for content in run.elements_mut() {
            match content.kind() {
                "t" => content.name = "w:delText".into(),
                "instrText" => content.name = "w:delInstrText".into(),
                _ => {}
            }
        }
        self.revision("del").holding([run])
    }

    /// Puts `new` in place of a range of characters. It takes the format of the first, or of the one before it.
    pub(super) fn splice(&self, paragraph: &mut Element, range: Range<usize>, new: &str) {
        let old = text(paragraph);
        let inserted = |mut format: Element| {
            if new.contains(is_east_asian) && !old.contains(is_east_asian) {
                let (fonts, language) = Languages::of(new, None).within(&self.styles).run_properties(new, false);
                overlay(&mut format, fragment(&(fonts + &language)).unwrap_or_default());
            }
            (!new.is_empty()).then(|| self.revision("ins").holding([new_run(format, new)]))
        };
        if old.is_empty() {
            let insertion = inserted(main_format(paragraph));
            insertion.into_iter().for_each(|insertion| paragraph.push(insertion));
        } else if range.is_empty() {
            let neighbour = range.start.saturating_sub(1);
            map_range(paragraph, &(neighbour..neighbour + 1), |run, _| {
                let mut results = Vec::from_iter(inserted(format_of(Some(&run))));
                results.insert(if range.start == 0 { results.len() } else { 0 }, run);
                results
            });
        } else if new.is_empty() || is_interrupted(paragraph, &range) {
            // The new text goes where the old began, and so stays out of a link or field that the old one ends in.
            let mut is_first = true;
            map_range(paragraph, &range, |run, _| {
                let insertion = std::mem::take(&mut is_first).then(|| inserted(format_of(Some(&run)))).flatten();
                [self.deleted(run)].into_iter().chain(insertion).collect()
            });
        } else {
            let mut format = None;
            map_range(paragraph, &range, |run, is_last| {
                let format = format.get_or_insert_with(|| format_of(Some(&run)));
                let insertion = is_last.then(|| inserted(format.clone())).flatten();
                [self.deleted(run)].into_iter().chain(insertion).collect()
            });
        }
    }
}

/// Whether a link, a field or a content control begins or ends inside `range`, or a note's mark is there.
fn is_interrupted(paragraph: &Element, range: &Range<usize>) -> bool {
    let mut offset = 0;
    paragraph.elements().any(|child| {
        let start = offset;
        let text = if holds_runs(child) {
            text(child)
        } else if child.kind() == "r" {
            run_text(child)
        } else {
            String::new()
        };
        offset += text.chars().count();
        let interrupts = (holds_runs(child) && !is_revision(child))
            || shown(child).any(|found| matches!(found.kind(), "fldChar" | "footnoteReference" | "endnoteReference"));
        interrupts && [start, offset].iter().any(|edge| range.start < *edge && *edge < range.end)
    })
}
