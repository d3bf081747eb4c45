//! Finding elements and text anywhere on a page.

use super::{Detail, View, paged};
use crate::outline::{Entry, Kind};
use crate::{Id, Outline, Page, tidy};

/// The controls of a row are listed with its text, up to this many.
const ROW_CONTROLS: usize = 6;

/// For comparing what a model wrote with what a page shows.
pub fn fold(text: &str) -> String {
    tidy(text).to_lowercase().replace(['’', '‘'], "'").replace(['“', '”'], "\"")
}

pub fn search(outline: &Outline, query: &str, part: usize) -> View {
    let phrase = fold(query);
    let mut found = matches(outline, &phrase, &|text| text.contains(&phrase));
    if found.is_empty() && phrase.contains(' ') {
        found = matches(outline, &phrase, &|text| phrase.split(' ').all(|word| text.contains(word)));
    }
    let mut view = paged(outline, found.iter().collect(), Detail::Full, part);
    if found.is_empty() {
        view.note = "Nothing on the page matches. Try other words, or scroll or wait if it loads more.".into();
    }
    view
}

/// Those whose whole name is the phrase come first, elements ahead of text.
fn matches(outline: &Outline, phrase: &str, test: &dyn Fn(&str) -> bool) -> Vec<Entry> {
    let page = &outline.page;
    let mut groups = Vec::new();
    let mut listed_until = 0;
    for (at, entry) in outline.entries.iter().enumerate().filter(|(_, entry)| entry.kind != Kind::Region) {
        let (node, text) = (&page.nodes[entry.node], fold(&entry.text));
        if entry.kind == Kind::Element {
            let options = if node.tag == "select" { page.option_list(entry.node, usize::MAX) } else { String::new() };
            let shown = page.text_of(entry.node, 2_000);
            let placeholder = node
                .attribute("placeholder")
                .map(String::from)
                .or_else(|| page.embedded_file(entry.node))
                .unwrap_or_default();
            let all = format!("{} {text} {shown} {} {placeholder} {options}", node.role(), page.value(entry.node));
            if test(&fold(&all)) && (at >= listed_until || text == phrase) {
                let mut group = vec![entry.clone()];
                // A container may take the clicks of several parts.
                if !node.is_control() && text != phrase {
                    group.extend(
                        Some(as_element(page, narrow(page, entry.node, test))).filter(|it| it.node != entry.node),
                    );
                }
                groups.push((if text == phrase { 0 } else { 2 }, group));
            }
        } else if test(&text) {
            let holder = page.ancestry(entry.node).find(|id| page.nodes[*id].end > entry.last).unwrap_or(entry.node);
            let first =
                (entry.node..=entry.last).find(|id| page.nodes[*id].is_visible && test(&fold(&page.nodes[*id].text)));
            let target = as_element(page, first.unwrap_or_else(|| narrow(page, holder, test)));
            let row = page.closest(holder, |it| matches!(it.role(), "row" | "listitem"));
            let following = outline.entries[at + 1..].iter().take(ROW_CONTROLS);
            let controls: Vec<_> = following
                .take_while(|it| {
                    it.kind == Kind::Element && row.is_some_and(|row| page.subtree(row).contains(&it.node))
                })
                .collect();
            let is_in_control = page.ancestry(target.node).take(8).any(|id| page.nodes[id].is_control());
            if is_in_control && controls.is_empty() {
                continue;
            }
            let rank = if fold(&target.text) == phrase { 1 } else { 2 };
            let mut group = Vec::from_iter((target.text != entry.text).then(|| entry.clone()));
            group.extend((!is_in_control).then_some(target));
            listed_until = at + 1 + controls.len();
            group.extend(controls.into_iter().cloned());
            groups.push((rank, group));
        }
    }
    groups.sort_by_key(|(rank, _)| *rank);
    let mut seen = std::collections::HashSet::new();
    let all = groups.into_iter().flat_map(|(_, group)| group);
    all.filter(|entry| entry.kind != Kind::Element || seen.insert(entry.node)).collect()
}

fn as_element(page: &Page, node: Id) -> Entry {
    Entry { kind: Kind::Element, node, last: node, text: page.name(node) }
}

/// The smallest part of a node that still matches.
fn narrow(page: &Page, node: Id, test: &dyn Fn(&str) -> bool) -> Id {
    let inner = |id: &Id| page.children(*id).take(200).find(|child| test(&fold(&page.text_of(*child, 2_000))));
    std::iter::successors(Some(node), inner).take(30).last().unwrap_or(node)
}
