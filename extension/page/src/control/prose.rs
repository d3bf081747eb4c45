//! The words on a control and around it.

use std::ops::Range;

use super::MAX_LABEL_BYTES;
use super::target::is_icon;
use crate::{Id, Node, Page, tidy};

/// How much is read before a control and after it, in bytes.
const NEAR: (usize, usize) = (1500, 500);
const FAR: (usize, usize) = (4000, 4000);
const MAX_NODES: usize = 2000;

/// What a person sees on a control.
pub fn label(page: &Page, id: Id) -> String {
    let node = &page.nodes[id];
    if node.tag == "input" {
        return tidy(node.attribute("value").filter(|_| node.role() == "button").unwrap_or_default());
    }
    let is_unseen = |node: &Node| {
        let classes = node.attribute("class").unwrap_or_default();
        is_icon(node) || classes.contains("sr-only") || classes.contains("visually-hidden")
    };
    let mut text = tidy(&read(page, page.subtree(id), &is_unseen));
    text.truncate(text.floor_char_boundary(MAX_LABEL_BYTES));
    text
}

/// Whether it has words other than those on buttons and links.
pub fn has_any(page: &Page, id: Id) -> bool {
    read(page, page.subtree(id), &is_operated).contains(char::is_alphanumeric)
}

/// The text of `section` that is near `target`, after the names and descriptions that the markup gives them.
pub fn around(page: &Page, section: Id, target: Id) -> String {
    let holders = page.ancestry(target).skip(1).take_while(|at| *at >= section).take(40);
    let mut lines = vec![page.referenced(target, "aria-describedby")];
    lines.extend(["data-confirm", "data-turbo-confirm"].map(|it| tidy(page.nodes[target].attribute(it).unwrap_or(""))));
    for holder in holders {
        lines.push(tidy(page.nodes[holder].attribute("aria-label").unwrap_or_default()));
        lines.extend(["aria-labelledby", "aria-describedby"].map(|name| page.referenced(holder, name)));
    }
    let heading = page.subtree(section).take_while(|at| *at < target).find(|at| page.nodes[*at].role() == "heading");
    lines.extend(heading.map(|heading| page.text_of(heading, MAX_LABEL_BYTES)));
    lines.push(window(page, section, target, NEAR));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

/// The text of the page on both sides of `target`.
pub fn further(page: &Page, target: Id) -> String {
    window(page, 0, target, FAR)
}

fn window(page: &Page, section: Id, target: Id, (back, on): (usize, usize)) -> String {
    let end = page.nodes[target].end;
    let before = read(page, section.max(target.saturating_sub(MAX_NODES))..target, &is_operated);
    let after = read(page, end..page.nodes[section].end, &is_operated);
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(back))..];
    let text = format!("{before}\n{}", &after[..after.floor_char_boundary(on)]);
    text.lines().map(tidy).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn is_operated(node: &Node) -> bool {
    node.is_control() || is_icon(node) || node.role() == "navigation"
}

/// The visible text of some nodes, with a line for each block. The cells of a row share one.
fn read(page: &Page, nodes: Range<Id>, is_skipped: &dyn Fn(&Node) -> bool) -> String {
    let (mut text, mut at, mut block_ends) = (String::new(), nodes.start, Vec::new());
    for _ in 0..MAX_NODES {
        let Some(node) = page.nodes.get(at).filter(|_| at < nodes.end) else { break };
        while let Some((_, gap)) = block_ends.pop_if(|(end, _)| *end <= at) {
            text.push(gap);
        }
        if is_skipped(node) {
            text.push(' ');
            at = node.end;
            continue;
        }
        if node.is_block || node.tag == "br" {
            let gap = if node.is(&["td", "th"]) { ' ' } else { '\n' };
            text.push(gap);
            block_ends.push((node.end, gap));
        }
        if node.is_visible || node.text.trim().is_empty() {
            text.extend(node.text.chars().map(|letter| if letter.is_ascii_whitespace() { ' ' } else { letter }));
        }
        at += 1;
    }
    text
}
