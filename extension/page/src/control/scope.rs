//! The part of a page that a control is about.

use super::prose;
use super::target::{activated, has_class};
use crate::{Id, Node, Page};

/// A part with more nodes than this is the page's layout, and says nothing of one control.
const MAX_SECTION_NODES: usize = 300;
const MAX_STEPS: usize = 40;

/// The form, dialog or section whose fields and amounts an approval of this control is about.
pub fn scope(page: &Page, id: Id) -> Id {
    let target = activated(page, id);
    let has_fields = |form: &Id| super::target::members(page, *form).any(|id| is_shown_field(&page.nodes[id]));
    let form = page.form_of(target).filter(has_fields);
    // A form that a button names from outside its dialog is still what is sent.
    let is_apart = |form: &Id| !page.subtree(*form).contains(&target);
    let dialog = dialog(page, target);
    let outside = form.filter(is_apart).filter(|form| dialog.is_none_or(|it| !page.subtree(it).contains(form)));
    outside.or(dialog).or(form).unwrap_or_else(|| section(page, target))
}

fn is_shown_field(node: &Node) -> bool {
    node.is_field() && node.is_visible
}

pub fn dialog(page: &Page, id: Id) -> Option<Id> {
    let is_dialog = |node: &Node| {
        let is_named = has_class(node, &["modal", "dialog", "popup", "popover", "popconfirm", "lightbox"]);
        node.is_dialog() || node.has("aria-modal", "true") || (is_named && node.is(&["div", "section", "aside"]))
    };
    let nearest = page.closest(page.nodes[id].parent?, is_dialog)?;
    // `modal-footer` is only a part of `modal`.
    let mut layers = page.ancestry(nearest).take(5).filter(|at| is_dialog(&page.nodes[*at]));
    Some(layers.find(|at| prose::has_any(page, *at)).unwrap_or(nearest))
}

/// The smallest part around a control that explains it: its dialog, or what has a heading, or a row or a card.
pub fn section(page: &Page, id: Id) -> Id {
    if let Some(dialog) = dialog(page, id) {
        return dialog;
    }
    let frame = page.nodes[id].frame;
    let (mut section, mut is_explained) = (id, false);
    for at in page.ancestry(id).skip(1).take(MAX_STEPS).take_while(|at| page.nodes[*at].frame == frame) {
        let (node, inside) = (&page.nodes[at], &page.nodes[page.subtree(at)]);
        if inside.len() > MAX_SECTION_NODES && (is_explained || inside.len() > MAX_SECTION_NODES * 10) {
            break;
        }
        section = at;
        is_explained = prose::has_any(page, at) || inside.iter().any(is_shown_field);
        let is_whole = node.is(&["section", "article", "aside", "li", "tr", "main", "header", "body"])
            || matches!(node.role(), "row" | "listitem" | "region" | "alert" | "search" | "log");
        let has_heading = || inside.iter().any(|it| it.role() == "heading" && it.is_visible);
        if node.role() == "navigation" || (is_explained && (is_whole || has_heading())) {
            break;
        }
    }
    section
}

/// Whether it is in a menu of the site, a pager or a headline.
pub fn is_in_navigation(page: &Page, id: Id) -> bool {
    let is_menu = |node: &Node| {
        matches!(node.role(), "navigation" | "heading" | "tablist")
            || has_class(node, &["pagination", "pager", "paginator", "breadcrumb", "breadcrumbs", "carousel"])
    };
    let menu = page.closest(id, is_menu).filter(|menu| dialog(page, id).is_none_or(|dialog| dialog < *menu));
    menu.is_some()
        || page.nodes[id].has("rel", "next")
        || page.nodes[page.subtree(id)].iter().any(|it| it.role() == "heading")
}

/// What the markup calls the scope and the elements between it and the control.
pub fn hints(page: &Page, id: Id, scope: Id) -> String {
    let between = page.ancestry(id).skip(1).take(MAX_STEPS).take_while(|at| *at > scope);
    let mut hints = Vec::new();
    for node in between.chain([scope]).map(|at| &page.nodes[at]).filter(|node| !node.is(&["body", "html", "main"])) {
        hints.push(node.role());
        hints.extend(["class", "id", "name", "aria-label"].into_iter().filter_map(|name| node.attribute(name)));
    }
    if page.nodes[page.subtree(scope)].iter().any(|node| node.role() == "log") {
        hints.push("chat");
    }
    hints.join(" ")
}
