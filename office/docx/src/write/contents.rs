//! The table of contents. It is written out in full, since a field that is left to Word to fill in makes it ask first.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::markdown::{Block, Span, Style, plain_text};

use super::Writer;
use super::blocks::Paragraph;
use super::runs::{field, field_mark, field_start};
use crate::estimate::Pages;
use crate::markup::Markup;

const DEEPEST_LEVEL: usize = 3;
/// Marks the text that will hold a bookmark's page, once the pages are known.
const PAGE_OF: &str = "page-of";

pub fn is_marker(spans: &[Span]) -> bool {
    plain_text(spans).eq_ignore_ascii_case("[TOC]")
}

impl Writer<'_, '_> {
    pub(super) fn contents(&mut self) -> Result<()> {
        let mut headings = Vec::new();
        self.document.visit(|block| {
            if let Block::Heading(level, spans) = block {
                headings.push((*level, plain_text(spans).replace('\n', " ")));
            }
        });
        let entries: Vec<_> = (1..).zip(headings).filter(|(_, (level, _))| *level <= DEEPEST_LEVEL).collect();
        if entries.is_empty() {
            return Err(Error::new(
                "it has no headings for a table of contents",
                "Add some, or take out [TOC] or --toc",
            ));
        }
        let title = [Span::plain(self.languages.word_for_contents())];
        self.paragraph(Paragraph { style: "TOCHeading", ..Paragraph::default() }, &title)?;
        for (index, (number, (level, text))) in entries.iter().enumerate() {
            let style = format!("TOC{level}");
            let leader = Some(self.text_width);
            self.open_paragraph(Paragraph { style: &style, leader, ..Paragraph::default() }, text);
            if index == 0 {
                self.xml += &field_start(&format!(r#"TOC \o "1-{DEEPEST_LEVEL}" \h \z \u"#));
            }
            self.xml += &format!(r#"<w:hyperlink w:anchor="_Heading{number}">"#);
            self.text(&format!("{text}\t"), Style::default(), false);
            self.xml +=
                &field(&format!(r"PAGEREF _Heading{number} \h"), &format!(r#"<w:t {PAGE_OF}="_Heading{number}"/>"#));
            self.xml += "</w:hyperlink>";
            self.xml.extend((index + 1 == entries.len()).then(|| field_mark("end")));
            self.xml += "</w:p>";
        }
        Ok(())
    }
}

/// Returns whether there were any.
pub fn number_entries(body: &mut Element, pages: &Pages) -> bool {
    let mut any = false;
    body.visit_mut(&mut |text| {
        if let Some(bookmark) = text.get(PAGE_OF).filter(|_| text.kind() == "t") {
            text.set_text(&pages.bookmarks.get(bookmark).unwrap_or(&1).to_string());
            text.unset(PAGE_OF);
            any = true;
        }
    });
    any
}
