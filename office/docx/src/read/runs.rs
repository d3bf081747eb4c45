//! What is inside one paragraph.

use roxmltree::Node;

use super::{Reader, note_label};
use deskhand_office_core::drawing;
use deskhand_office_core::markdown::print::{self, escape};
use deskhand_office_core::xml::Element;

#[derive(Default)]
pub struct Content<'a, 'input> {
    pieces: Vec<Piece>,
    /// These float beside the paragraph, and are printed after it.
    pub text_boxes: Vec<Node<'a, 'input>>,
    pub graphics: Vec<String>,
    /// The instruction of the field that was last begun.
    instruction: String,
    /// Inside the stored result of a page number, which is true of one page only.
    is_in_page_number: bool,
}

struct Piece {
    text: String,
    look: Look,
    link: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// With the Markdown that goes around it, such as `**`.
    Text(&'static str),
    /// Markdown already.
    Markup,
}

/// Deleted text, properties, and the second copy that Word keeps for older programs.
pub fn is_hidden(node: Node) -> bool {
    matches!(node.name(), "del" | "moveFrom" | "Fallback" | "rt") || node.name().ends_with("Pr")
}

pub fn read<'a, 'input>(reader: &Reader, paragraph: Node<'a, 'input>) -> Content<'a, 'input> {
    let mut content = Content::default();
    content.walk(reader, paragraph, Look::Text(""), None);
    content
}

/// As `--header` and `--footer` spell it.
fn page_field(instruction: &str) -> Option<&'static str> {
    match instruction.split_whitespace().next()?.to_ascii_uppercase().as_str() {
        "PAGE" => Some("{page}"),
        "NUMPAGES" | "SECTIONPAGES" => Some("{pages}"),
        _ => None,
    }
}

fn look_of(run: Node) -> Look {
    let is_on =
        |name| run.at(&["rPr", name]).is_some_and(|flag| !matches!(flag.get("val"), Some("0" | "false" | "off")));
    Look::Text(match (is_on("b"), is_on("i")) {
        _ if is_on("strike") => "~~",
        (true, true) => "***",
        (true, false) => "**",
        (false, true) => "*",
        (false, false) => "",
    })
}

impl<'a, 'input> Content<'a, 'input> {
    fn walk(&mut self, reader: &Reader, parent: Node<'a, 'input>, look: Look, link: Option<&String>) {
        for node in parent.children().filter(|node| node.is_element() && !is_hidden(*node)) {
            let mut mark = |prefix| self.push(&note_label(prefix, node).unwrap_or_default(), Look::Markup, None);
            match node.name() {
                "footnoteReference" => mark(""),
                "endnoteReference" => mark("end"),
                "commentReference" => mark("comment"),
                "instrText" => self.instruction.push_str(node.text().unwrap_or("")),
                "fldChar" => {
                    let name = page_field(&std::mem::take(&mut self.instruction));
                    name.into_iter().for_each(|name| self.push(name, look, link));
                    self.is_in_page_number = name.is_some() && node.get("fldCharType") == Some("separate");
                }
                "fldSimple" if let Some(name) = node.get("instr").and_then(page_field) => self.push(name, look, link),
                "t" if self.is_in_page_number => {}
                "t" => self.push(node.text().unwrap_or(""), look, link),
                "tab" | "ptab" => self.push("\t", look, link),
                "br" | "cr" => self.push("\n", look, link),
                "noBreakHyphen" => self.push("-", look, link),
                "r" => self.walk(reader, node, look_of(node), link),
                "hyperlink" => self.walk(reader, node, look, node.relationship().and_then(|id| reader.links.get(id))),
                "txbxContent" => self.text_boxes.push(node),
                "checkBox" => {
                    let state = node.at(&["checked"]).or(node.at(&["default"]));
                    let is_ticked = state.is_some_and(|state| !matches!(state.get("val"), Some("0" | "false")));
                    self.push(if is_ticked { "☒" } else { "☐" }, look, link);
                }
                "pic" => {
                    let frame = node.ancestors().find_map(|outer| outer.at(&["docPr"]));
                    self.push(&drawing::picture(frame.and_then(|frame| frame.get("descr"))), Look::Markup, None);
                }
                "chart" | "relIds" => self.graphics.extend(drawing::graphic_of(node, &reader.graphics)),
                _ => self.walk(reader, node, look, link),
            }
        }
    }

    fn push(&mut self, text: &str, look: Look, link: Option<&String>) {
        // Word splits runs at every edit, even inside a word.
        match self.pieces.last_mut() {
            Some(last) if last.look == look && last.link.as_ref() == link => last.text.push_str(text),
            _ => self.pieces.push(Piece { text: text.into(), look, link: link.cloned() }),
        }
    }

    pub fn plain(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }

    pub fn markdown(&self) -> String {
        let groups = self.pieces.chunk_by(|left, right| left.link == right.link).map(|group| {
            let text: String = group.iter().map(Piece::markdown).collect();
            group[0].link.as_ref().map_or_else(|| text.clone(), |address| print::link(&text, address))
        });
        groups.collect::<String>().trim().trim_start_matches("<br>").trim_end_matches("<br>").to_owned()
    }
}

impl Piece {
    fn markdown(&self) -> String {
        let Look::Text(marks) = self.look else { return self.text.clone() };
        let core = self.text.trim();
        if marks.is_empty() || core.is_empty() {
            return escape(&self.text);
        }
        // Emphasis cannot begin or end with a space.
        let before = &self.text[..self.text.len() - self.text.trim_start().len()];
        let after = &self.text[self.text.trim_end().len()..];
        [&escape(before), marks, &escape(core), marks, &escape(after)].concat()
    }
}
