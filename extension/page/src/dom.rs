//! The rendered tree of a tab, with shadow roots and frames in their places.

use std::cell::OnceCell;
use std::ops::Range;

use url::Url;

use crate::names::Index;

/// A place in [`Page::nodes`].
pub type Id = usize;

#[derive(Default)]
pub struct Page {
    /// In document order, so a node's descendants follow it. The first is the top document.
    pub nodes: Vec<Node>,
    /// The first is the top frame.
    pub frames: Vec<Frame>,
    /// Its `x` and `y` are how far the page is scrolled.
    pub viewport: Rect,
    /// Of the whole top document.
    pub height: f32,
    /// No script can watch such a root for changes.
    pub has_closed_shadow: bool,
    pub head: Head,
    pub(crate) index: OnceCell<Index>,
}

/// What the top document says of itself without showing it.
#[derive(Default)]
pub struct Head {
    /// The name of each `meta` in lower case, and its content.
    pub metas: Vec<(String, String)>,
    pub json_ld: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub id: String,
    /// The debugger's session, for a frame in another process than the top one.
    pub session: Option<String>,
    pub url: String,
    pub base_url: String,
    pub title: String,
    /// Its `#document` node.
    pub document: Id,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub parent: Option<Id>,
    /// One past its last descendant.
    pub end: Id,
    /// A place in [`Page::frames`].
    pub frame: usize,
    /// The browser's id for it, unique within its session.
    pub backend: u32,
    /// In lower case, or `#text`, `#document`, `::before` and so on. A frame's document is the child of its `iframe`.
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    /// Of a text node or a pseudo-element, with its white space as in the source.
    pub text: String,
    /// Of an `input` or `textarea`. A password's is never kept: a filled one reads as `•`.
    pub value: String,
    /// For a checkbox, a radio button or an `option`.
    pub is_checked: bool,
    /// In the top viewport's pixels. `None` if it has no box, as with `display: none` or `contents`.
    pub bounds: Option<Rect>,
    /// It has a box and `visibility` does not hide it.
    pub is_visible: bool,
    /// It is not laid out within a line of text.
    pub is_block: bool,
    pub has_pointer_cursor: bool,
    /// The browser says that it responds to a click.
    pub has_listener: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }

    pub fn is(&self, tags: &[&str]) -> bool {
        tags.contains(&self.tag.as_str())
    }

    /// The `type` of an `input` in lower case, and otherwise nothing.
    pub fn input_type(&self) -> String {
        if self.tag == "input" { self.attribute("type").unwrap_or("text").to_ascii_lowercase() } else { String::new() }
    }

    /// Also one whose "show" button has been pressed, if it says what it is for.
    pub fn is_password(&self) -> bool {
        self.tag == "input"
            && (self.has("type", "password")
                || self.attribute("autocomplete").is_some_and(|it| it.ends_with("-password")))
    }
}

impl Page {
    pub fn url(&self) -> &str {
        self.frames.first().map_or("", |frame| &frame.url)
    }

    pub fn title(&self) -> &str {
        self.frames.first().map_or("", |frame| &frame.title)
    }

    pub fn frame_of(&self, id: Id) -> &Frame {
        &self.frames[self.nodes[id].frame]
    }

    /// The node and its descendants.
    pub fn subtree(&self, id: Id) -> Range<Id> {
        id..self.nodes[id].end
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        let within = move |child: Id| (child < self.nodes[id].end).then_some(child);
        std::iter::successors(within(id + 1), move |child| within(self.nodes[*child].end))
    }

    /// The node, then its parent, and so on through frames to the top.
    pub fn ancestry(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| self.nodes[*id].parent)
    }

    /// The nearest of the node and its ancestors that passes `test`, within its frame.
    pub fn closest(&self, id: Id, test: impl Fn(&Node) -> bool) -> Option<Id> {
        let frame = self.nodes[id].frame;
        self.ancestry(id).take_while(|id| self.nodes[*id].frame == frame).find(|id| test(&self.nodes[*id]))
    }

    /// Whether it or anything in it can be seen.
    pub fn shows(&self, id: Id) -> bool {
        self.nodes[self.subtree(id)].iter().any(|node| node.is_visible)
    }

    /// The visible text in a node, on one line, up to about `limit` bytes.
    pub fn text_of(&self, id: Id, limit: usize) -> String {
        let mut text = String::new();
        let mut block_ends = Vec::new();
        for at in self.subtree(id) {
            let node = &self.nodes[at];
            while block_ends.pop_if(|end| *end <= at).is_some() {
                text.push(' ');
            }
            if node.is_block || node.tag == "br" {
                text.push(' ');
                block_ends.push(node.end);
            } else if node.tag == "#text" && node.text.trim().is_empty() {
                // White space at which a line wraps has no box.
                text.push(' ');
            } else if node.is_visible && node.tag == "#text" {
                text += &node.text;
            }
            if text.len() > limit * 2 {
                text = tidy(&text) + if text.ends_with(char::is_whitespace) { " " } else { "" };
                if text.len() > limit {
                    break;
                }
            }
        }
        let mut text = tidy(&text);
        text.truncate(text.floor_char_boundary(limit));
        text
    }

    /// An attribute such as `href` as a whole address.
    pub fn address(&self, id: Id, attribute: &str) -> Option<String> {
        let given = self.nodes[id].attribute(attribute)?;
        let base = Url::parse(&self.frame_of(id).base_url).ok();
        Url::options().base_url(base.as_ref()).parse(given).ok().map(String::from)
    }

    /// The `form` that a control belongs to.
    pub fn form_of(&self, id: Id) -> Option<Id> {
        let named = self.nodes[id].attribute("form").and_then(|form| self.by_id(id, form));
        named.or_else(|| self.closest(id, |node| node.tag == "form"))
    }

    pub fn by_backend(&self, session: Option<&str>, backend: u32) -> Option<Id> {
        self.nodes
            .iter()
            .position(|node| node.backend == backend && self.frames[node.frame].session.as_deref() == session)
    }
}

/// On one line, with single spaces, and without the characters that show as nothing.
pub fn tidy(text: &str) -> String {
    let is_unseen = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{e0000}'..='\u{e007f}')
    };
    let mut tidied = String::with_capacity(text.len());
    for word in text.split_whitespace().filter(|word| !word.chars().all(is_unseen)) {
        if !tidied.is_empty() {
            tidied.push(' ');
        }
        tidied.extend(word.chars().filter(|letter| !is_unseen(*letter)));
    }
    tidied
}
