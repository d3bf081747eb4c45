//! Builds a [`Page`] from what `DOMSnapshot.captureSnapshot` gives for each of a tab's processes.

mod head;

use std::collections::HashMap;

use serde::Deserialize;

use crate::unrendered::presume_shown;
use crate::{Frame, Id, Node, Page, Rect};

/// The computed styles to ask for, in this order.
pub const STYLES: [&str; 4] = ["display", "visibility", "cursor", "content-visibility"];
/// The element that holds the extension's own border and capsule.
pub const OVERLAY: &str = "deskhand-overlay";
const SKIPPED: [&str; 8] = ["head", "script", "style", "noscript", "template", "#comment", "::marker", OVERLAY];
const DOCTYPE: u8 = 10;

/// A place in `strings`, or -1.
type Text = i32;

#[derive(Deserialize)]
pub struct Snapshot {
    documents: Vec<Document>,
    strings: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Document {
    #[serde(rename = "documentURL")]
    url: Text,
    #[serde(rename = "baseURL")]
    base_url: Text,
    title: Text,
    frame_id: Text,
    nodes: Nodes,
    layout: Layout,
    scroll_offset_x: f32,
    scroll_offset_y: f32,
    content_height: f32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Nodes {
    parent_index: Vec<i32>,
    node_type: Vec<u8>,
    node_name: Vec<Text>,
    node_value: Vec<Text>,
    backend_node_id: Vec<u32>,
    attributes: Vec<Vec<Text>>,
    text_value: Rare,
    input_value: Rare,
    input_checked: Rare,
    option_selected: Rare,
    content_document_index: Rare,
    is_clickable: Rare,
    shadow_root_type: Rare,
}

/// What few nodes have, in the order of the nodes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rare {
    index: Vec<usize>,
    value: Vec<i32>,
}

impl Rare {
    fn has(&self, node: usize) -> bool {
        self.index.binary_search(&node).is_ok()
    }

    fn get(&self, node: usize) -> Option<i32> {
        self.value.get(self.index.binary_search(&node).ok()?).copied()
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Layout {
    node_index: Vec<usize>,
    styles: Vec<Vec<Text>>,
    bounds: Vec<[f32; 4]>,
    text: Vec<Text>,
}

/// One process's part of a tab.
pub struct Part {
    pub snapshot: Snapshot,
    pub session: Option<String>,
    /// The session and the browser's id of the `iframe` that holds it. The top part has none.
    pub owner: Option<(Option<String>, u32)>,
}

pub struct Parsed {
    pub page: Page,
    /// What its password fields hold, to be kept out of anything that the model is told.
    pub passwords: Vec<String>,
}

/// Half of an emoji, which a page that cuts its own text often has, is valid in JavaScript but not in Rust.
pub fn read(json: &str) -> Result<Snapshot, String> {
    let without_halves = || {
        let mut parts = json.split("\\ud");
        let first = parts.next().unwrap_or_default().to_string();
        parts.fold(first, |mended, part| {
            let is_escape = mended.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0;
            match part.get(3..).filter(|_| is_escape && part >= "8") {
                Some(rest) => mended + "\u{fffd}" + rest,
                None => mended + "\\ud" + part,
            }
        })
    };
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_halves())).map_err(|error| error.to_string())
}

/// The first part is the top frame's. A frame whose address fails `may_read` is left empty.
pub fn parse(parts: &[Part], may_read: &dyn Fn(&str) -> bool) -> Parsed {
    let mut builder = Builder { parts, may_read, page: Page::default(), passwords: Vec::new(), lazy: Vec::new() };
    if let Some(part) = parts.first() {
        builder.add_document(part, 0, None, (0.0, 0.0));
    }
    let Builder { mut page, passwords, lazy, .. } = builder;
    if page.nodes.is_empty() {
        page.frames.push(Frame::default());
        page.nodes.push(Node { tag: "#document".into(), end: 1, ..Node::default() });
    }
    for id in (1..page.nodes.len()).rev() {
        let (parent, end) = (page.nodes[id].parent.unwrap_or(0), page.nodes[id].end);
        page.nodes[parent].end = page.nodes[parent].end.max(end);
    }
    lazy.into_iter().for_each(|id| presume_shown(&mut page, id));
    Parsed { page, passwords }
}

struct Builder<'a> {
    parts: &'a [Part],
    may_read: &'a dyn Fn(&str) -> bool,
    page: Page,
    passwords: Vec<String>,
    /// The elements with `content-visibility: auto`.
    lazy: Vec<Id>,
}

impl Snapshot {
    fn text(&self, index: Text) -> &str {
        usize::try_from(index).ok().and_then(|index| self.strings.get(index)).map_or("", String::as_str)
    }
}

impl Builder<'_> {
    /// `origin` is where the frame's corner is in the top viewport.
    fn add_document(&mut self, part: &Part, index: usize, holder: Option<Id>, origin: (f32, f32)) {
        let snapshot = &part.snapshot;
        let Some(document) = snapshot.documents.get(index) else { return };
        if holder.is_some() && !(self.may_read)(snapshot.text(document.url)) {
            return;
        }
        let frame = self.page.frames.len();
        self.page.frames.push(Frame {
            id: snapshot.text(document.frame_id).into(),
            session: part.session.clone(),
            url: snapshot.text(document.url).into(),
            base_url: snapshot.text(document.base_url).into(),
            title: snapshot.text(document.title).into(),
            document: self.page.nodes.len(),
        });
        let (x, y) = (document.scroll_offset_x, document.scroll_offset_y);
        if holder.is_none() {
            let [.., width, height] = document.layout.bounds.first().copied().unwrap_or_default();
            (self.page.viewport, self.page.height) = (Rect { x, y, width, height }, document.content_height);
            self.page.head = head::read(snapshot, document);
        }

        let count = document.nodes.parent_index.len();
        let mut boxes = HashMap::<usize, Vec<usize>>::with_capacity(count);
        document.layout.node_index.iter().enumerate().for_each(|(at, node)| boxes.entry(*node).or_default().push(at));
        let mut children = vec![Vec::new(); count];
        for (child, parent) in document.nodes.parent_index.iter().enumerate() {
            if let Some(siblings) = usize::try_from(*parent).ok().filter(|parent| *parent < child) {
                children[siblings].push(child);
            }
        }
        let mut pending = if count == 0 { Vec::new() } else { vec![(0, holder)] };
        while let Some((at, parent)) = pending.pop() {
            let Some(mut node) = self.node(snapshot, &document.nodes, at) else { continue };
            let id = self.page.nodes.len();
            (node.parent, node.end, node.frame) = (parent, id + 1, frame);
            for layout in boxes.get(&at).into_iter().flatten() {
                lay_out(&mut node, snapshot, &document.layout, *layout, (origin.0 - x, origin.1 - y));
                let laziness = document.layout.styles.get(*layout).and_then(|styles| styles.get(3));
                self.lazy.extend(laziness.filter(|it| snapshot.text(**it) == "auto").map(|_| id));
            }
            let corner = node.bounds.filter(|_| node.is_visible && node.is(&["iframe", "frame", "object", "embed"]));
            let (backend, is_textarea) = (node.backend, node.tag == "textarea");
            self.page.nodes.push(node);
            if let Some(Rect { x, y, .. }) = corner {
                let owner = Some((part.session.clone(), backend));
                match (document.nodes.content_document_index.get(at), self.parts.iter().find(|it| it.owner == owner)) {
                    (Some(inner), _) if inner as usize > index => {
                        self.add_document(part, inner as usize, Some(id), (x, y))
                    }
                    (_, Some(other)) => self.add_document(other, 0, Some(id), (x, y)),
                    _ => {}
                }
            } else if !is_textarea {
                let is_after = |child: &usize| {
                    document.nodes.node_name.get(*child).is_some_and(|name| snapshot.text(*name) == "::after")
                };
                children[at].sort_by_key(is_after);
                pending.extend(children[at].iter().rev().map(|child| (*child, Some(id))));
            }
        }
    }

    fn node(&mut self, snapshot: &Snapshot, nodes: &Nodes, at: usize) -> Option<Node> {
        let tag = snapshot.text(*nodes.node_name.get(at)?).to_ascii_lowercase();
        if SKIPPED.contains(&tag.as_str()) || nodes.node_type.get(at) == Some(&DOCTYPE) {
            return None;
        }
        self.page.has_closed_shadow |= nodes.shadow_root_type.get(at).is_some_and(|it| snapshot.text(it) == "closed");
        let pairs = nodes.attributes.get(at)?.as_chunks::<2>().0.iter();
        let value = nodes.input_value.get(at).or_else(|| nodes.text_value.get(at));
        let mut node = Node {
            backend: *nodes.backend_node_id.get(at)?,
            text: snapshot.text(*nodes.node_value.get(at)?).into(),
            attributes: pairs
                .map(|[name, value]| (snapshot.text(*name).into(), snapshot.text(*value).into()))
                .collect(),
            value: snapshot.text(value.unwrap_or(-1)).into(),
            is_checked: nodes.input_checked.has(at) || nodes.option_selected.has(at),
            has_listener: nodes.is_clickable.has(at),
            tag,
            ..Node::default()
        };
        if node.is_password() {
            node.attributes.retain(|(name, _)| name != "value");
            if !node.value.is_empty() {
                self.passwords.push(std::mem::replace(&mut node.value, "•".into()));
            }
        }
        Some(node)
    }
}

fn lay_out(node: &mut Node, snapshot: &Snapshot, layout: &Layout, at: usize, shift: (f32, f32)) {
    if node.tag.starts_with("::") && node.tag != "::first-letter" {
        node.text += snapshot.text(layout.text.get(at).copied().unwrap_or(-1));
    }
    let (Some([x, y, width, height]), None) = (layout.bounds.get(at).copied(), node.bounds) else { return };
    let style =
        |index: usize| layout.styles.get(at).and_then(|styles| styles.get(index)).map_or("", |it| snapshot.text(*it));
    node.bounds = Some(Rect { x: x + shift.0, y: y + shift.1, width, height });
    node.is_visible = !matches!(style(1), "hidden" | "collapse");
    let is_inline = style(0).starts_with("inline") || style(0).starts_with("ruby") || style(0).ends_with("math");
    node.is_block = !node.is(&["#text", "::first-letter"]) && !is_inline;
    node.has_pointer_cursor = style(2) == "pointer";
}
