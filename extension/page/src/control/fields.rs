//! The fields that a control would send.

use deskhand_policy::{Field, FieldKind};

use super::MAX_LABEL_BYTES;
use super::target::members;
use crate::{Id, Node, Page};

const MAX_FIELDS: usize = 100;

/// Radio buttons of one name count once. A hidden field counts only if it holds a password or takes a file.
pub fn within(page: &Page, scope: Id) -> Vec<Field> {
    let counts = |node: &Node| {
        node.is_field() && (node.is_visible || !node.value.is_empty() && matches!(node.role(), "password" | "file"))
    };
    let mut ids: Vec<_> = members(page, scope).filter(|id| counts(&page.nodes[*id])).collect();
    let group = |id: &Id| page.nodes[*id].attribute("name").filter(|_| page.nodes[*id].role() == "radio");
    ids.dedup_by(|later, kept| group(later).is_some() && group(later) == group(kept));
    // If there are too many, those that are typed in matter most.
    ids.sort_by_key(|id| (!page.nodes[*id].is_password(), !page.nodes[*id].is_editable()));
    ids.into_iter().take(MAX_FIELDS).map(|id| field(page, id)).collect()
}

pub fn field(page: &Page, id: Id) -> Field {
    let node = &page.nodes[id];
    let joined = |names: &[&str]| names.iter().filter_map(|name| node.attribute(name)).collect::<Vec<_>>().join(". ");
    let name = Some(page.name(id)).filter(|name| !name.is_empty()).unwrap_or_else(|| caption(page, id));
    Field {
        kind: kind(node),
        label: format!("{name}. {}", joined(&["placeholder", "data-placeholder", "aria-placeholder"])),
        name: joined(&["name", "id"]),
        autocomplete: joined(&["autocomplete"]).replace("off", ""),
    }
}

/// The text just before a field that has no label of its own.
fn caption(page: &Page, id: Id) -> String {
    let before = page.nodes[id.saturating_sub(6)..id].iter().rev().take_while(|node| !node.is_control());
    let mut texts = before.filter(|node| node.is_visible && node.text.len() <= MAX_LABEL_BYTES / 4);
    texts.find(|node| !node.text.trim().is_empty()).map(|node| node.text.clone()).unwrap_or_default()
}

fn kind(node: &Node) -> FieldKind {
    match (node.role(), node.input_type().as_str()) {
        ("password", _) => FieldKind::Password,
        ("searchbox", _) | (_, "search") => FieldKind::Search,
        _ if node.has("enterkeyhint", "search") => FieldKind::Search,
        ("file", _) => FieldKind::File,
        (_, "email" | "tel") => FieldKind::Contact,
        (_, "text" | "url") => FieldKind::Text,
        _ if node.tag == "textarea" => FieldKind::TextArea,
        _ if node.is_rich_editor() => FieldKind::RichText,
        ("textbox", "") => FieldKind::RichText,
        _ => FieldKind::Choice,
    }
}
