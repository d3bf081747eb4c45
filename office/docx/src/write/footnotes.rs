//! Footnotes: their marks in the text, and their part.

use deskhand_office_core::dom::Node;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::{Block, plain_text};
use deskhand_office_core::xml::escape;

use super::Writer;
use super::blocks::{Paragraph, Place};
use crate::markup::{Markup, element};

const SEPARATORS: [(i32, &str); 2] = [(-1, "separator"), (0, "continuationSeparator")];
#[rustfmt::skip]
const SETTINGS_AFTER_FOOTNOTES: &[&str] = &[
    "endnotePr", "compat", "docVars", "rsids", "attachedSchema", "themeFontLang", "clrSchemeMapping", "shapeDefaults",
    "decimalSymbol", "listSeparator",
];

impl Writer<'_, '_> {
    pub(super) fn footnote_mark(&mut self, label: &str) -> Result<()> {
        let known = self.footnotes.iter().position(|known| *known == label);
        let mark = match (known, self.document.footnotes.get_key_value(label)) {
            // A footnote can be anchored only once. Later uses show its number.
            (Some(index), _) if self.headings.is_some() => format!("<w:t>{}</w:t>", index + 1),
            (_, Some((label, _))) if !self.in_footnote => {
                if self.part != self.word.main {
                    return Err(Error::new("only the body can have footnotes", "Write the note in brackets"));
                }
                let id = self.first_footnote + self.footnotes.len() as u64;
                self.footnotes.push(label);
                format!(r#"<w:footnoteReference w:id="{id}"/>"#)
            }
            _ => format!("<w:t>{}</w:t>", escape(label)),
        };
        self.raised(&mark);
        Ok(())
    }

    fn raised(&mut self, content: &str) {
        let style = self.look.id("FootnoteReference");
        self.xml += &format!(r#"<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr>{content}</w:r>"#);
    }

    pub(super) fn footnote_texts(&mut self) -> Result<()> {
        if self.footnotes.is_empty() {
            return Ok(());
        }
        if self.word.related("footnotes")?.is_none() {
            self.separators()?;
        }
        (self.part, self.in_footnote) = (self.word.ensure("footnotes")?, true);
        for (id, label) in (self.first_footnote..).zip(self.footnotes.clone()) {
            let (first, rest) = match self.document.footnotes[label].as_slice() {
                [Block::Paragraph(spans), rest @ ..] => (spans.as_slice(), rest),
                blocks => (&[][..], blocks),
            };
            self.xml += &format!(r#"<w:footnote w:id="{id}">"#);
            self.open_paragraph(Paragraph { style: "FootnoteText", ..Paragraph::default() }, &plain_text(first));
            self.raised("<w:footnoteRef/>");
            self.xml += r#"<w:r><w:t xml:space="preserve"> </w:t></w:r>"#;
            self.runs(first, self.text_width)?;
            self.xml += "</w:p>";
            self.blocks(rest, Place { style: "FootnoteText", list_depth: 0 })?;
            self.end_table()?;
            self.xml += "</w:footnote>";
        }
        let notes = self.take()?;
        self.word.part(&self.part)?.children.extend(notes.into_iter().map(Node::Element));
        Ok(())
    }

    fn separators(&mut self) -> Result<()> {
        for (id, kind) in SEPARATORS {
            self.xml += &format!(
                r#"<w:footnote w:type="{kind}" w:id="{id}"><w:p><w:pPr><w:spacing w:after="0"/></w:pPr>
                <w:r><w:{kind}/></w:r></w:p></w:footnote>"#
            );
        }
        let part = self.word.ensure("settings")?;
        let settings = self.word.part(&part)?.ensure("footnotePr", SETTINGS_AFTER_FOOTNOTES);
        SEPARATORS.into_iter().for_each(|(id, _)| settings.push(element("footnote").with("w:id", id)));
        Ok(())
    }
}
