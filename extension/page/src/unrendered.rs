//! Under `content-visibility: auto` the browser lays out nothing that is far from the viewport, though the user would
//! see it on scrolling there. What would show is judged from tags and attributes.

use crate::{Id, Node, Page, Rect};

/// The holder has no height until it is laid out.
const LINE_HEIGHT: f32 = 20.0;
const BLOCKS: &str = "address article aside blockquote caption dd details div dl dt fieldset figcaption figure footer \
    form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table tbody td tfoot th thead tr ul";

/// Gives what is in `holder` the box of `holder`, if none of it has one of its own.
pub fn presume_shown(page: &mut Page, holder: Id) {
    let inside = holder + 1..page.nodes[holder].end;
    let Some(bounds) = page.nodes[holder].bounds.filter(|_| page.nodes[holder].is_visible) else { return };
    let is_in_view = bounds.y + bounds.height >= 0.0 && bounds.y <= page.viewport.height;
    if is_in_view || page.nodes[inside.clone()].iter().any(|node| node.bounds.is_some()) {
        return;
    }
    let bounds = Rect { height: bounds.height.max(LINE_HEIGHT), ..bounds };
    let mut at = inside.start;
    while at < inside.end {
        let node = &page.nodes[at];
        if is_hidden(node, &page.nodes[node.parent.unwrap_or(holder)]) {
            at = node.end;
            continue;
        }
        let node = &mut page.nodes[at];
        (node.bounds, node.is_visible) = (Some(bounds), true);
        node.is_block = BLOCKS.split(' ').any(|tag| tag == node.tag);
        at += 1;
    }
}

fn is_hidden(node: &Node, parent: &Node) -> bool {
    let style = node.attribute("style").unwrap_or_default().replace(' ', "");
    let mut classes = node.attribute("class").unwrap_or_default().split_whitespace();
    let is_closed = |node: &Node, tag| node.tag == tag && node.attribute("open").is_none();
    node.attribute("hidden").is_some()
        || node.has("type", "hidden")
        || style.contains("display:none")
        || style.contains("visibility:hidden")
        || classes.any(|class| matches!(class, "hidden" | "hide" | "d-none"))
        || is_closed(node, "dialog")
        || (is_closed(parent, "details") && node.tag != "summary")
        || parent.is(&["select", "title", "desc"])
}
