//! A page as a flat list of what a user can read and operate.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{Id, Page, Rect, tidy};

/// Above this many nodes a table's row is layout, and does not go on one line.
const ROW_NODES: usize = 200;
/// Above this much text an element with a listener only hears clicks on its parts.
const CLICKABLE_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Element,
    Heading,
    Text,
    /// The start of a dialog or a frame.
    Region,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    /// For text, its first node.
    pub node: Id,
    pub last: Id,
    /// An element's name, or the words of anything else.
    pub text: String,
}

type Named = HashMap<String, Vec<Id>>;

pub struct Outline {
    pub page: Page,
    pub entries: Vec<Entry>,
    /// The elements that have each name, in document order.
    pub(crate) named: Named,
    /// The same for nodes that are not elements, by tag, as they are needed.
    pub(crate) others: RefCell<HashMap<String, Named>>,
    /// The main heading.
    pub(crate) title: String,
}

impl Outline {
    pub fn new(page: Page) -> Self {
        let entries = Walk { page: &page, entries: Vec::new(), line: Line::default() }.run();
        let mut named = HashMap::<_, Vec<_>>::new();
        for entry in entries.iter().filter(|entry| entry.kind == Kind::Element) {
            named.entry(entry.text.clone()).or_default().push(entry.node);
        }
        named.values_mut().for_each(|ids| ids.sort_unstable());
        let title = entries.iter().find(|entry| page.nodes[entry.node].tag == "h1").map(|entry| entry.text.clone());
        Self { page, entries, named, others: RefCell::default(), title: title.unwrap_or_default() }
    }

    /// Stands in for a page that cannot be read, as behind a dialog.
    pub fn blank() -> Self {
        Self::new(crate::snapshot::parse(&[], &|_| false).page)
    }

    /// Where a node is, or else its label or whatever holds it.
    pub fn place_of(&self, id: Id) -> Rect {
        let page = &self.page;
        let near = [id].into_iter().chain(page.labels(id).iter().copied()).chain(page.subtree(id));
        near.chain(page.ancestry(id)).find_map(|id| page.nodes[id].bounds).unwrap_or_default()
    }
}

impl Page {
    /// For an `area`, its picture and its middle as fractions of that picture's sides.
    pub fn place_in_picture(&self, id: Id) -> Option<(Id, (f64, f64))> {
        let area = Some(&self.nodes[id]).filter(|node| node.tag == "area")?;
        let map = format!("#{}", self.nodes[self.closest(id, |node| node.tag == "map")?].attribute("name")?);
        let picture = self.nodes.iter().position(|node| node.is_visible && node.attribute("usemap") == Some(&map))?;
        let coords: Vec<f32> = area.attribute("coords")?.split(',').filter_map(|it| it.trim().parse().ok()).collect();
        let (points, bounds) = (coords.as_chunks::<2>().0, self.nodes[picture].bounds?);
        let middle = |axis: usize| points.iter().map(|point| point[axis]).sum::<f32>() / points.len().max(1) as f32;
        Some((picture, (f64::from(middle(0) / bounds.width), f64::from(middle(1) / bounds.height))))
    }

    /// The address of a file, such as a PDF, that an element shows within the page.
    pub fn embedded_file(&self, id: Id) -> Option<String> {
        let node = &self.nodes[id];
        let is_pdf = || {
            node.attribute("src").is_some_and(|it| it.split(['?', '#']).next().is_some_and(|it| it.ends_with(".pdf")))
        };
        let shows_file = node.is(&["embed", "object"]) || (node.tag == "iframe" && is_pdf());
        shows_file
            .then(|| self.address(id, "src").or_else(|| self.address(id, "data")))?
            .filter(|it| !it.starts_with("about:"))
    }

    /// Whether it gets a ref: a control, or something with no role that seems to take clicks.
    pub fn is_operable(&self, id: Id) -> bool {
        let node = &self.nodes[id];
        // Libraries keep such a field only to hold the value of the control beside it.
        let is_helper = node.is_editable() && node.has("aria-hidden", "true") && node.has("tabindex", "-1");
        if node.tag.starts_with(['#', ':']) || is_helper {
            return false;
        }
        if self.embedded_file(id).is_some() {
            return node.is_visible;
        }
        if node.is_control() {
            let stands_in = || match node.role() {
                "link" => self.place_in_picture(id).is_some(),
                "file" => self.ancestry(id).take(3).any(|id| self.nodes[id].is_visible),
                "checkbox" | "radio" | "switch" => self.labels(id).iter().any(|label| self.shows(*label)),
                _ => false,
            };
            return self.shows(id) || stands_in();
        }
        let points = node.has_pointer_cursor && !node.parent.is_some_and(|it| self.nodes[it].has_pointer_cursor);
        let is_marked =
            node.has("draggable", "true") || node.has("tabindex", "0") || node.attribute("onclick").is_some();
        if !(points || is_marked || node.has_listener)
            || !node.is_visible
            || node.bounds.is_none_or(|bounds| bounds.width < 1.0 || bounds.height < 1.0)
            || node.is(&["html", "body", "form", "main", "iframe"])
            || node.is_dialog()
            || node.parent.is_some_and(|parent| self.closest(parent, |it| it.is_editable()).is_some())
            || self.closest(id, |it| it.tag == "label").is_some_and(|label| self.control_of(label).is_some())
        {
            return false;
        }
        let text = || self.text_of(id, CLICKABLE_BYTES + 4);
        match self.subtree(id).find(|id| self.nodes[*id].is_control()) {
            Some(control) => points && text().len() > self.text_of(control, CLICKABLE_BYTES + 4).len() + 3,
            None if points => true,
            // It hears the clicks on its parts, as a calendar does for its days.
            None if !node.has_pointer_cursor && self.nodes[self.subtree(id)].iter().any(|it| it.has_pointer_cursor) => {
                false
            }
            None => text().len() <= CLICKABLE_BYTES,
        }
    }
}

/// The line of text that is being gathered, and the elements within it.
#[derive(Default)]
struct Line {
    nodes: Option<(Id, Id)>,
    text: String,
    has_own_words: bool,
    elements: Vec<Entry>,
}

struct Walk<'a> {
    page: &'a Page,
    entries: Vec<Entry>,
    line: Line,
}

impl Walk<'_> {
    fn run(mut self) -> Vec<Entry> {
        let page = self.page;
        // Each is the end of the node whose name says the words within it, or of the row or heading that is one line.
        let (mut named_until, mut line_until) = (0, 0);
        let (mut at, mut block_ends) = (0, Vec::new());
        while let Some(node) = page.nodes.get(at) {
            while block_ends.pop_if(|end| *end <= at).is_some() {
                self.end_block(at < line_until);
            }
            if node.is_block || node.tag == "br" {
                self.end_block(at < line_until);
                block_ends.push(node.end);
            }
            let mut next = at + 1;
            if node.tag == "#text" {
                if node.text.trim().is_empty() {
                    self.line.text.push(' ');
                } else if node.is_visible && at >= named_until {
                    self.add_words(at, &node.text, true);
                }
            } else if node.attribute("inert").is_some() || node.tag == "datalist" {
                next = node.end;
            } else if page.is_operable(at) && (node.is_control() || at >= named_until) {
                self.add_element(at, at >= named_until, at < line_until);
                if page.is_named_by_content(at) && node.end - at < ROW_NODES || node.role() == "combobox" {
                    named_until = named_until.max(node.end);
                }
                if node.tag == "select" || node.is_editable() {
                    next = node.end;
                }
            } else if node.tag == "label" && page.control_of(at).is_some_and(|control| page.is_operable(control)) {
                named_until = named_until.max(node.end);
            } else if (node.is_dialog() || node.is(&["iframe", "frame"])) && node.end > at + 1 && page.shows(at) {
                self.add(Kind::Region, at, page.name(at));
            } else if node.role() == "heading" && at >= named_until.max(line_until) {
                self.add(Kind::Heading, at, page.text_of(at, 300));
                named_until = node.end;
            } else if node.role() == "row" && node.end - at <= ROW_NODES {
                line_until = line_until.max(node.end);
            } else if matches!(node.role(), "cell" | "gridcell" | "columnheader") && self.line.nodes.is_some() {
                self.line.text += " | ";
            }
            at = next;
        }
        self.end_line();
        self.entries
    }

    fn add(&mut self, kind: Kind, node: Id, text: String) {
        self.end_line();
        if kind == Kind::Region || !text.is_empty() {
            self.entries.push(Entry { kind, node, last: node, text });
        }
    }

    fn add_words(&mut self, node: Id, words: &str, are_own: bool) {
        self.line.nodes = Some((self.line.nodes.map_or(node, |(first, _)| first), node));
        self.line.text += words;
        self.line.has_own_words |= are_own && words.contains(char::is_alphanumeric);
    }

    fn add_element(&mut self, node: Id, is_outermost: bool, is_in_row: bool) {
        let entry = Entry { kind: Kind::Element, node, last: node, text: self.page.name(node) };
        let is_link = self.page.nodes[node].role() == "link";
        if is_link && is_outermost {
            self.add_words(node, &self.page.text_of(node, 300), false);
        }
        self.line.elements.push(entry);
        if !is_link && !is_in_row {
            self.end_line();
        }
    }

    fn end_block(&mut self, is_in_row: bool) {
        if is_in_row { self.line.text.push(' ') } else { self.end_line() }
    }

    fn end_line(&mut self) {
        let Line { nodes, text, has_own_words, elements } = std::mem::take(&mut self.line);
        if let Some((node, last)) = nodes.filter(|_| has_own_words) {
            let text = tidy(&text).trim_end_matches([' ', '|']).into();
            self.entries.push(Entry { kind: Kind::Text, node, last, text });
        }
        self.entries.extend(elements);
    }
}
