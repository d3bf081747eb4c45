//! Finds the sets of elements that may be the cards of one list.

use std::collections::HashMap;

use super::classes::{ends_with, name, stem};
use crate::text::survey::{Survey, is_table};
use crate::text::words::classes;
use crate::{Id, Node};

/// Model-written, as is the next.
const CARDS: &str = "card item result product order entry post listing tile record invoice hit job";
const LISTS: &str = "list results items grid cards products orders entries posts listings records invoices rows feed";
const NEVER_CARDS: [&str; 14] =
    ["p", "pre", "tr", "td", "th", "tbody", "table", "dt", "dd", "ul", "ol", "select", "svg", "main"];
const MAX_LONE_CARD_LETTERS: u32 = 500;

#[derive(Default)]
pub struct Group {
    pub cards: Vec<Id>,
    /// Some of them are siblings.
    repeats: bool,
}

impl Group {
    /// Whether the page itself says that these are the items of a list.
    pub fn is_marked_up(&self, survey: &Survey) -> bool {
        self.cards.iter().all(|card| survey.page.nodes[*card].role() == "listitem")
    }
}

/// Cousins are one group if their ancestors are alike, as when a grid wraps every three cards in a row.
pub fn groups(survey: &Survey) -> Vec<Group> {
    let nodes = &survey.page.nodes;
    let (mut groups, mut group_of) = (vec![Group::default()], vec![0; nodes.len()]);
    let mut known = HashMap::new();
    for parent in (0..nodes.len()).filter(|id| survey.size(*id).text > 0) {
        let children: Vec<_> = survey.elements_in(parent).filter(|child| survey.size(*child).text > 0).collect();
        for (child, class) in children.iter().zip(shared_classes(survey, &children)) {
            let is_anonymous = classes(&nodes[*child]).chain(classes(&nodes[parent])).next().is_none();
            let scope = if is_anonymous { Err(parent) } else { Ok(group_of[parent]) };
            let index = *known.entry((scope, nodes[*child].tag.as_str(), class)).or_insert_with(|| {
                groups.push(Group::default());
                groups.len() - 1
            });
            let group = &mut groups[index];
            group.repeats |= group.cards.last().is_some_and(|last| nodes[*last].parent == Some(parent));
            group.cards.push(*child);
            group_of[*child] = index;
        }
    }
    // The body of each card is no list of its own: it would lack the rest of the card.
    let mut is_covered = vec![false; groups.len()];
    let mut is_list = is_covered.clone();
    for (index, group) in groups.iter().enumerate() {
        let Some(&first) = group.cards.first() else { continue };
        let outer = nodes[first].parent.map_or(0, |parent| group_of[parent]);
        let is_one_in_each = !group.repeats && group.cards.len() > 1 && group.cards.len() == groups[outer].cards.len();
        let is_part = is_one_in_each && is_covered[outer];
        is_list[index] = !is_part && may_be_list(survey, group, first);
        is_covered[index] = is_part || is_list[index];
    }
    groups.into_iter().zip(is_list).filter_map(|(group, is_list)| is_list.then_some(group)).collect()
}

/// For each sibling, the class that it shares with most others.
fn shared_classes(survey: &Survey, siblings: &[Id]) -> Vec<String> {
    let stems = |id: &Id| {
        let node = &survey.page.nodes[*id];
        let stems = classes(node).filter(|_| !is_item(node)).map(|class| stem(class).join("-"));
        stems.filter(|stem| !stem.is_empty()).collect::<Vec<_>>()
    };
    let all: Vec<_> = siblings.iter().map(stems).collect();
    let mut counts = HashMap::<&str, usize>::new();
    all.iter().flatten().for_each(|stem| *counts.entry(stem).or_default() += 1);
    let commonest = |stems: &Vec<String>| stems.iter().rev().max_by_key(|stem| counts[stem.as_str()]).cloned();
    all.iter().map(|stems| commonest(stems).unwrap_or_default()).collect()
}

fn is_item(node: &Node) -> bool {
    node.tag == "li" || matches!(node.role(), "listitem" | "article")
}

fn may_be_list(survey: &Survey, group: &Group, first: Id) -> bool {
    let (nodes, size) = (&survey.page.nodes, survey.size(first));
    let node = &nodes[first];
    let is_in_grid = is_table(node) || matches!(node.role(), "row" | "cell" | "gridcell" | "columnheader" | "rowgroup");
    let is_box = size.blocks > 0 || is_item(node) || (node.tag == "a" && survey.elements_in(first).nth(1).is_some());
    if node.is(&NEVER_CARDS) || node.role() == "heading" || is_in_grid || !is_box {
        return false;
    }
    // The last page of a list may have one card.
    let is_list = group.repeats || is_called_card(survey, first) || has_named_parts(survey, first);
    is_list && group.cards.iter().all(|card| survey.size(*card).landmarks == 0 || is_item(node))
}

pub fn is_called_card(survey: &Survey, id: Id) -> bool {
    let node = &survey.page.nodes[id];
    let is_in_list = node.parent.is_some_and(|parent| ends_with(&survey.page.nodes[parent], LISTS));
    is_item(node) || ends_with(node, CARDS) || is_in_list || node.attribute("itemscope").is_some()
}

/// Whether it is a small box, alone in its parent, whose parts have names.
fn has_named_parts(survey: &Survey, id: Id) -> bool {
    let (nodes, text) = (&survey.page.nodes, survey.size(id).text);
    let is_alone = nodes[id].parent.is_some_and(|parent| survey.size(parent).text == text);
    let mut named = survey.elements_in(id).filter(|part| name(&nodes[*part]).is_some());
    is_alone && text <= MAX_LONE_CARD_LETTERS && named.nth(1).is_some()
}
