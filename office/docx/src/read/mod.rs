//! Reads all the text of a DOCX file as Markdown. Tracked changes are shown as if accepted.

mod blocks;
mod numbering;
mod runs;
mod styles;

use std::collections::HashMap;

use roxmltree::Node;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::print::escape;
use deskhand_office_core::package::{Package, Relationship};
use deskhand_office_core::xml::{self, Element};
use deskhand_office_core::{drawing, table};
use numbering::Numbering;
use styles::Styles;

#[derive(Default)]
struct Reader {
    styles: Styles,
    numbering: Numbering,
    /// For the part being read: the address behind each link, and the text of each chart and diagram.
    links: HashMap<String, String>,
    graphics: HashMap<String, String>,
    /// Headings go one level down under a title.
    has_title: bool,
}

pub fn read(bytes: &[u8]) -> Result<String> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?.ok_or_else(|| Error::damaged("its main part is missing"))?;
    let related = package.relationships(&main)?;
    let of_kind = |kind: &'static str| related.iter().filter(move |part| part.kind == kind).map(|part| &part.target);
    let mut reader = Reader::default();
    for part in of_kind("styles").take(1) {
        reader.styles = Styles::read(xml::parse(&package.text(part)?)?.root_element());
    }
    for part in of_kind("numbering").take(1) {
        reader.numbering = Numbering::read(xml::parse(&package.text(part)?)?.root_element());
    }

    let mut sections = vec![reader.part(&mut package, &main, Reader::blocks)?];
    for (kind, prefix) in [("footnotes", ""), ("endnotes", "end"), ("comments", "comment")] {
        for part in of_kind(kind).take(1) {
            sections.push(reader.part(&mut package, part, |reader, root| reader.notes(root, prefix))?);
        }
    }
    for (kind, label) in [("header", "Header"), ("footer", "Footer")] {
        for part in of_kind(kind) {
            let text = reader.part(&mut package, part, Reader::blocks)?;
            let section = format!("*{label}:*{}{text}", if text.contains('\n') { "\n\n" } else { " " });
            // First, odd and even pages often have the same one.
            if !text.is_empty() && !sections.contains(&section) {
                sections.push(section);
            }
        }
    }
    sections.retain(|section| !section.is_empty());
    Ok(if sections.is_empty() { "*Empty.*".into() } else { sections.join("\n\n") })
}

impl Reader {
    fn part(
        &mut self,
        package: &mut Package,
        name: &str,
        read: impl FnOnce(&mut Self, Node) -> String,
    ) -> Result<String> {
        let related = package.relationships(name)?;
        self.graphics = drawing::graphics(package, &related)?;
        self.links = Relationship::links(related);
        let markdown = read(self, xml::parse(&package.text(name)?)?.root_element());
        table::check_size(0, markdown.len())?;
        Ok(markdown)
    }

    /// Footnotes, endnotes and comments all become Markdown footnotes, told apart by `prefix`.
    fn notes(&mut self, root: Node, prefix: &str) -> String {
        let notes =
            root.children().filter(|note| matches!(note.get("type"), None | Some("normal"))).filter_map(|note| {
                let label = note_label(prefix, note)?;
                let author =
                    note.get("author").map_or_else(String::new, |author| format!("Comment by {}: ", escape(author)));
                Some(format!("{label}: {author}{}", self.blocks(note).replace('\n', "\n    ").replace("    \n", "\n")))
            });
        notes.collect::<Vec<_>>().join("\n\n")
    }
}

fn note_label(prefix: &str, node: Node) -> Option<String> {
    Some(format!("[^{prefix}{}]", node.get("id")?.parse::<i64>().ok()?))
}
