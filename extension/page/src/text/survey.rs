//! What each node inherits and how much each subtree holds, worked out once so that asking costs nothing.

use std::ops::Range;

use crate::{Id, Node, Page};

/// Text that is put this far to the left is meant for screen readers.
const OFF_PAGE: f32 = -5000.0;

pub struct Survey<'a> {
    pub page: &'a Page,
    pub styles: Vec<Style>,
    /// The sum over all the nodes before each one.
    before: Vec<Size>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Text,
    /// The mark of a footnote.
    Note,
    /// Shown, but in no text node: a field's value, an image's description or generated content.
    Added,
    /// Text for screen readers, a ruby annotation, or the sign that links to a heading.
    Aside,
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub kind: Kind,
    pub link: Option<Id>,
    pub is_code: bool,
    pub is_struck: bool,
    pub is_raised: bool,
    pub is_pressable: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// In letters. See [`length`].
    pub text: u32,
    /// The part of `text` that is in links and buttons.
    pub linked: u32,
    /// Links and buttons.
    pub links: u32,
    pub blocks: u32,
    pub tables: u32,
    pub headings: u32,
    /// `h1` and `main` elements.
    pub landmarks: u32,
    /// `pre` elements.
    pub listings: u32,
    pub checkboxes: u32,
    visible: u32,
}

impl Size {
    fn with(self, other: Size, join: fn(u32, u32) -> u32) -> Size {
        Size {
            text: join(self.text, other.text),
            linked: join(self.linked, other.linked),
            links: join(self.links, other.links),
            blocks: join(self.blocks, other.blocks),
            tables: join(self.tables, other.tables),
            headings: join(self.headings, other.headings),
            landmarks: join(self.landmarks, other.landmarks),
            listings: join(self.listings, other.listings),
            checkboxes: join(self.checkboxes, other.checkboxes),
            visible: join(self.visible, other.visible),
        }
    }

    pub fn prose(self) -> u32 {
        self.text - self.linked
    }

    pub fn link_density(self) -> f32 {
        self.linked as f32 / self.text.max(1) as f32
    }
}

impl<'a> Survey<'a> {
    pub fn of(page: &'a Page) -> Self {
        let mut styles = Vec::<Style>::with_capacity(page.nodes.len());
        let mut before = vec![Size::default()];
        for (id, node) in page.nodes.iter().enumerate() {
            let style = style(page, id, node.parent.map(|parent| styles[parent]).unwrap_or_default());
            before.push(before[id].with(own_size(node, style), u32::wrapping_add));
            styles.push(style);
        }
        Survey { page, styles, before }
    }

    pub fn size(&self, id: Id) -> Size {
        self.size_of(self.page.subtree(id))
    }

    pub fn size_of(&self, nodes: Range<Id>) -> Size {
        self.before[nodes.end].with(self.before[nodes.start], u32::wrapping_sub)
    }

    pub fn shows(&self, id: Id) -> bool {
        self.size(id).visible > 0
    }

    /// Its child elements that can be seen.
    pub fn elements_in(&self, id: Id) -> impl Iterator<Item = Id> {
        self.page.children(id).filter(|child| is_element(&self.page.nodes[*child]) && self.shows(*child))
    }

    /// Text for screen readers and drop capitals are taken out of the flow, so they break no line.
    pub fn breaks_line(&self, id: Id) -> bool {
        let node = &self.page.nodes[id];
        let is_drop_capital = || {
            let next = self.page.nodes.get(node.end).filter(|next| next.parent == node.parent);
            self.size(id).text == 1 && next.is_some_and(|next| next.text.starts_with(char::is_lowercase))
        };
        node.is_block && self.styles[id].kind != Kind::Aside && !is_drop_capital()
    }
}

pub fn is_element(node: &Node) -> bool {
    node.tag != "#text" && !node.tag.starts_with("::")
}

pub fn is_table(node: &Node) -> bool {
    node.tag == "table" || matches!(node.role(), "table" | "grid" | "treegrid")
}

pub fn heading_level(node: &Node) -> Option<usize> {
    let level = || node.attribute("aria-level").or(node.tag.strip_prefix('h'))?.parse::<usize>().ok();
    (node.role() == "heading").then(|| level().unwrap_or(2).clamp(1, 6))
}

/// The letters other than spaces. One of Chinese, Japanese or Korean says as much as three of ours.
pub fn length(text: &str) -> u32 {
    let weight = |letter| if matches!(letter, '\u{2e80}'..='\u{d7af}') { 3 } else { 1 };
    text.chars().filter(|letter| !letter.is_whitespace()).map(weight).sum()
}

fn style(page: &Page, id: Id, mut style: Style) -> Style {
    let node = &page.nodes[id];
    if !is_element(node) {
        // A font size of zero hides the label of an icon.
        let is_flat = node.bounds.is_some_and(|it| it.height == 0.0) && length(&node.text) > 3;
        style.kind = if is_flat { Kind::Aside } else { style.kind };
        return style;
    }
    let role = node.role();
    let href = node.attribute("href").filter(|_| node.tag == "a");
    style.link = href.map(|_| id).or(style.link);
    style.is_pressable |= matches!(role, "link" | "button" | "menuitem" | "tab") && node.tag != "summary";
    style.is_code |= node.is(&["code", "kbd", "samp", "tt"]);
    style.is_struck |= node.is(&["del", "s", "strike"]);
    style.is_raised |= node.tag == "sup";
    let only_text = page.nodes.get(id + 1).filter(|_| node.end == id + 2).map_or("", |child| child.text.trim());
    let is_permalink = href.is_some_and(|href| href.contains('#')) && matches!(only_text, "#" | "§" | "¶" | "🔗");
    let is_clipped = node.bounds.is_some_and(|it| {
        let is_one_pixel = |side: f32| (0.5..1.5).contains(&side);
        (is_one_pixel(it.width) && is_one_pixel(it.height)) || it.x + it.width + page.viewport.x < OFF_PAGE
    });
    if is_clipped || is_permalink || node.is(&["rt", "rp"]) {
        style.kind = Kind::Aside;
    } else if style.kind == Kind::Text && is_note(page, id, style) {
        style.kind = Kind::Note;
    }
    style
}

/// A raised number or sign, a raised link, or a link such as `[1]`.
fn is_note(page: &Page, id: Id, style: Style) -> bool {
    const MAX_NODES: usize = 16;
    let node = &page.nodes[id];
    if !node.is(&["sup", "a"]) || node.end - id > MAX_NODES {
        return false;
    }
    let inner = &page.nodes[page.subtree(id)];
    let text = || inner.iter().flat_map(|node| node.text.trim().chars());
    let is_bracketed = text().next() == Some('[') && text().next_back() == Some(']');
    if node.tag == "sup" {
        let is_linked = style.link.is_some() || inner.iter().any(|node| node.tag == "a");
        return is_linked || is_bracketed || !text().any(char::is_alphabetic);
    }
    node.has("role", "doc-noteref") || (is_bracketed && node.attribute("href").is_some_and(|href| href.contains('#')))
}

fn own_size(node: &Node, style: Style) -> Size {
    let mut size = Size { visible: node.is_visible.into(), ..Size::default() };
    if !node.is_visible || style.kind == Kind::Aside {
        return size;
    }
    if node.tag == "#text" {
        size.text = length(&node.text);
        size.linked = if style.is_pressable { size.text } else { 0 };
    } else if is_element(node) {
        let role = node.role();
        size.text = if node.is_editable() { length(&node.value) } else { 0 };
        size.links = matches!(role, "link" | "button" | "menuitem" | "tab").into();
        size.blocks = node.is_block.into();
        size.tables = is_table(node).into();
        size.headings = (role == "heading").into();
        size.landmarks = (node.tag == "h1" || role == "main").into();
        size.checkboxes = (role == "checkbox").into();
        size.listings = (node.tag == "pre").into();
    }
    size
}
