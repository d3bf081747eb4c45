//! Choosing what of a page to show the model, and writing it out.

mod changes;
mod line;
mod near;
mod search;

use std::collections::HashMap;

pub use changes::{Changes, changes};
pub use line::{Accessible, Detail, cut};
pub use near::near_viewport;
pub use search::{fold, search};

use crate::outline::{Entry, Kind};
use crate::{Id, Outline, Page, Refs};

const PART_BYTES: usize = 9_000;
/// A ref, its brackets and the end of the line.
const LINE_OVERHEAD: usize = 7;

pub struct View {
    entries: Vec<Entry>,
    detail: Detail,
    /// What is left out and how to reach it. It holds none of the page's words.
    pub note: String,
}

impl View {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its text alone, on one line.
    pub fn words(&self) -> String {
        self.entries.iter().map(|entry| entry.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The elements whose role and name should come from the browser, which takes long to build its tree. In a brief
    /// view they are those that the markup may not explain.
    pub fn in_doubt(&self, page: &Page) -> impl Iterator<Item = Id> {
        let is_in_doubt = |entry: &&Entry| {
            self.detail == Detail::Full || entry.text.is_empty() || page.nodes[entry.node].tag.contains('-')
        };
        self.entries.iter().filter(|entry| entry.kind == Kind::Element).filter(is_in_doubt).map(|entry| entry.node)
    }

    pub fn render(&self, outline: &Outline, refs: &mut Refs, exact: &HashMap<Id, Accessible>) -> String {
        let mut lines: Vec<String> = Vec::new();
        for entry in &self.entries {
            let line = outline.line(entry, self.detail, exact.get(&entry.node));
            if entry.kind != Kind::Element {
                lines.push(line);
                continue;
            }
            // The lines just above often say which row it is in.
            let is_said = |words: &String| lines.iter().rev().take(6).any(|line| line.contains(words.as_str()));
            let is_link = outline.page.nodes[entry.node].role() == "link";
            let is_in_menu = || outline.page.closest(entry.node, |node| node.role() == "navigation").is_some();
            let row = outline.distinction(entry.node).filter(|words| !(is_said(words) || is_link && is_in_menu()));
            let row = row.map(|words| format!(" ({})", cut(&words.replace('"', "'"), 30))).unwrap_or_default();
            lines.push(format!("[{}] {line}{row}", refs.number(outline, entry.node)));
        }
        lines.join("\n")
    }
}

fn cost(outline: &Outline, entry: &Entry, detail: Detail) -> usize {
    outline.line(entry, detail, None).len() + if entry.kind == Kind::Element { LINE_OVERHEAD } else { 1 }
}

/// One part of the whole page, from 1.
pub fn part(outline: &Outline, number: usize) -> View {
    paged(outline, outline.entries.iter().collect(), Detail::Brief, number)
}

/// Every field of the page with its label, and the buttons and headings among them.
pub fn forms(outline: &Outline, number: usize) -> View {
    let page = &outline.page;
    let is_field = |entry: &Entry| entry.kind == Kind::Element && page.nodes[entry.node].is_field();
    let entries = &outline.entries;
    let belongs = |(at, entry): &(usize, &Entry)| {
        let field_within = |before: usize, after: usize| {
            entries[at.saturating_sub(before)..entries.len().min(at + after + 1)].iter().any(is_field)
        };
        match entry.kind {
            Kind::Element if page.nodes[entry.node].role() == "link" => false,
            Kind::Element => field_within(4, 1) || page.form_of(entry.node).is_some(),
            Kind::Heading | Kind::Region => field_within(0, 3),
            Kind::Text => field_within(1, 1),
        }
    };
    paged(outline, entries.iter().enumerate().filter(belongs).map(|(_, entry)| entry).collect(), Detail::Full, number)
}

fn paged(outline: &Outline, entries: Vec<&Entry>, detail: Detail, number: usize) -> View {
    let (mut parts, mut used, mut chosen) = (1, 0, Vec::new());
    for entry in entries {
        let cost = cost(outline, entry, detail);
        if used + cost > PART_BYTES && used > 0 {
            (parts, used) = (parts + 1, 0);
        }
        used += cost;
        chosen.extend((parts == number.max(1)).then(|| entry.clone()));
    }
    View { entries: chosen, detail, note: part_note(number.max(1), parts) }
}

pub fn part_note(number: usize, parts: usize) -> String {
    match parts {
        _ if number > parts => format!("There is no part {number}: the last is {parts}."),
        1 => String::new(),
        _ if number == parts => format!("Part {number} of {parts}."),
        _ => format!("Part {number} of {parts}. For the next, give part: {}.", number + 1),
    }
}
