//! The runs of text within a line.

use super::survey::{Kind, Style, Survey};
use crate::{Id, Rect, tidy};

pub const TICKED: &str = "[x]";
pub const UNTICKED: &str = "[ ]";
/// A smaller image is an icon or a face, and its description is part of the sentence if it is anything.
const MIN_PICTURE_SIDE: f32 = 48.0;
/// A margin this wide parts two words as a space does.
const MIN_GAP: f32 = 3.0;

#[derive(Clone)]
pub struct Span {
    pub node: Id,
    /// With its white space as in the source.
    pub text: String,
    pub style: Style,
    pub image: Option<Image>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Image {
    Icon,
    Picture,
}

impl Span {
    pub fn is_seen(&self) -> bool {
        self.style.kind != Kind::Aside
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The spans on one line, as they are shown.
pub fn plain<'a>(spans: impl IntoIterator<Item = &'a Span>) -> String {
    tidy(&spans.into_iter().filter(|span| span.is_seen()).map(|span| span.text.as_str()).collect::<String>())
}

impl Survey<'_> {
    /// Everything in a node, with a line feed between blocks.
    pub fn spans(&self, id: Id) -> Vec<Span> {
        let (mut spans, mut at, mut block_ends) = (Vec::<Span>::new(), id, Vec::new());
        while at < self.page.nodes[id].end {
            let mut is_new_line = self.breaks_line(at);
            while block_ends.pop_if(|end| *end <= at).is_some() {
                is_new_line = true;
            }
            if is_new_line && spans.last().is_some_and(|last| !last.text.ends_with('\n')) {
                spans.push(self.spacing(at, "\n"));
            }
            if self.breaks_line(at) {
                block_ends.push(self.page.nodes[at].end);
            }
            at = self.add_span(at, &mut spans);
        }
        spans
    }

    /// Adds what the node itself shows, and gives the node to look at next.
    pub fn add_span(&self, id: Id, spans: &mut Vec<Span>) -> Id {
        let node = &self.page.nodes[id];
        let style = self.styles[id];
        let added = Style { kind: if style.kind == Kind::Aside { Kind::Aside } else { Kind::Added }, ..style };
        if node.tag == "#text" {
            if node.is_visible {
                self.add_text(id, spans);
            } else if node.text.trim().is_empty() {
                // White space at which a line wraps has no box.
                spans.push(self.spacing(id, " "));
            }
        } else if !node.is_visible {
            return if self.shows(id) { id + 1 } else { node.end };
        } else if node.tag == "br" {
            spans.push(self.spacing(id, "\n"));
        } else if node.tag.starts_with("::") {
            spans.push(Span { node: id, text: node.text.clone(), style: added, image: None });
        } else if let Some(value) = self.value(id) {
            spans.push(Span { node: id, text: format!(" {value} "), style: added, image: None });
            return if node.is(&["select", "textarea"]) { node.end } else { id + 1 };
        } else if let Some(description) = self.description(id) {
            let is_large = node.bounds.is_some_and(|it| it.width.max(it.height) >= MIN_PICTURE_SIDE);
            let image = Some(if is_large && node.tag == "img" { Image::Picture } else { Image::Icon });
            spans.push(Span { node: id, text: format!(" {description} "), style: added, image });
            return node.end;
        } else if node.tag == "button" {
            spans.push(self.spacing(id, " "));
        }
        id + 1
    }

    pub fn spacing(&self, id: Id, text: &str) -> Span {
        Span { node: id, text: text.into(), style: Style::default(), image: None }
    }

    fn add_text(&self, id: Id, spans: &mut Vec<Span>) {
        let (node, style) = (&self.page.nodes[id], self.styles[id]);
        if let Some(last) = spans.last().filter(|last| last.is_seen() && style.kind != Kind::Aside) {
            let meet = |test: fn(char) -> bool| last.text.ends_with(test) && node.text.starts_with(test);
            let is_apart = |(left, right): (Rect, Rect)| left.width > 0.0 && right.x - (left.x + left.width) >= MIN_GAP;
            let is_initial = last.text.len() == 1 && node.text.starts_with(char::is_lowercase);
            if style.is_raised && !last.style.is_raised && meet(|letter| letter.is_ascii_digit()) {
                // Or 10² would read as 102.
                spans.push(Span { node: id, text: "^".into(), style, image: None });
            } else if !(style.is_code || last.style.is_code || is_initial)
                && meet(|letter| !letter.is_whitespace())
                && !node.text.starts_with([',', '.', ';', ':', ')'])
                && self.page.nodes[last.node].bounds.zip(node.bounds).is_some_and(is_apart)
            {
                spans.push(self.spacing(id, " "));
            }
        }
        spans.push(Span { node: id, text: node.text.clone(), style, image: None });
    }

    fn value(&self, id: Id) -> Option<String> {
        let node = &self.page.nodes[id];
        let is_checked = if node.tag == "input" { node.is_checked } else { node.has("aria-checked", "true") };
        Some(match node.role() {
            "password" => if node.value.is_empty() { "" } else { "•" }.into(),
            "checkbox" | "radio" | "switch" => if is_checked { TICKED } else { UNTICKED }.into(),
            _ if node.is(&["input", "textarea"]) => node.value.clone(),
            _ if node.is(&["progress", "meter"]) => node.attribute("value")?.into(),
            _ if node.tag == "select" => {
                let chosen = self.page.subtree(id).filter(|option| self.page.nodes[*option].is_checked);
                let text = |option| self.page.nodes[self.page.subtree(option)].iter().map(|it| it.text.as_str());
                chosen.map(|option| text(option).collect::<String>()).collect::<Vec<_>>().join(", ")
            }
            _ => return None,
        })
    }

    /// What an image says, unless that is only a file's name or the word for an image.
    fn description(&self, id: Id) -> Option<String> {
        let node = &self.page.nodes[id];
        if node.role() != "img" && node.tag != "svg" || self.size(id).text > 0 {
            return None;
        }
        let text = tidy(node.attribute("alt").or(node.attribute("aria-label"))?);
        let lower = text.to_lowercase();
        let is_file = [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"].iter().any(|ending| lower.ends_with(ending));
        let is_generic = ["", "image", "img", "photo", "picture", "icon", "logo", "avatar", "thumbnail", "spacer"];
        (!is_file && !is_generic.contains(&lower.as_str())).then_some(text)
    }
}
