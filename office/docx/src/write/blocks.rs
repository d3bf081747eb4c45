//! Paragraphs, headings, lists, quotes and code.

use std::collections::HashMap;

use super::language::reads_leftward;
use super::numbering::{DEEPEST_LEVEL, INDENT};
use super::{Writer, contents};
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{Block, Content, Document, Span, plain_text};
use deskhand_office_core::xml::escape;

/// Where a block stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The style of an ordinary paragraph here.
    pub style: &'static str,
    pub list_depth: usize,
}

/// A paragraph's properties beyond its style.
#[derive(Default)]
pub(super) struct Paragraph<'a> {
    pub style: &'a str,
    pub keep_with_next: bool,
    /// The list and the level.
    pub number: Option<(usize, usize)>,
    pub indent: usize,
    pub alignment: Option<&'static str>,
    /// Where a dotted line leads to a page number.
    pub leader: Option<usize>,
    /// Whether it runs from right to left. By default its text decides.
    pub is_reversed: Option<bool>,
}

/// Numbers the headings by the anchors that Markdown viewers give them.
pub(super) fn anchors(document: &Document) -> HashMap<String, usize> {
    let (mut anchors, mut number) = (HashMap::new(), 0);
    document.visit(|block| {
        if let Block::Heading(_, spans) = block {
            number += 1;
            let text = plain_text(spans).to_lowercase().replace(' ', "-");
            let anchor = text.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "");
            anchors.entry(anchor).or_insert(number);
        }
    });
    anchors
}

impl Writer<'_, '_> {
    pub(super) fn body(&mut self, wants_contents: bool) -> Result<()> {
        let document = self.document;
        if !document.title.is_empty() {
            self.paragraph(Paragraph { style: "Title", ..Paragraph::default() }, &document.title)?;
        }
        let byline: Vec<&str> = [&document.author, &document.date].into_iter().flatten().map(String::as_str).collect();
        for (style, text) in
            [("Subtitle", document.subtitle.clone().unwrap_or_default()), ("Byline", byline.join(" · "))]
        {
            if !text.is_empty() {
                self.paragraph(Paragraph { style, ..Paragraph::default() }, &[Span::plain(text)])?;
            }
        }
        let places_contents = |block: &Block| matches!(block, Block::Paragraph(spans) if contents::is_marker(spans));
        if wants_contents && !document.blocks.iter().any(places_contents) {
            self.contents()?;
        }
        self.blocks(&document.blocks, Place { style: "BodyText", list_depth: 0 })?;
        self.end_table()
    }

    pub(super) fn blocks(&mut self, blocks: &[Block], place: Place) -> Result<()> {
        let indent = place.list_depth.min(DEEPEST_LEVEL + 1) * INDENT;
        for (index, block) in blocks.iter().enumerate() {
            let next = blocks.get(index + 1);
            match block {
                Block::Heading(level, spans) => self.heading(*level, spans)?,
                Block::Paragraph(spans) if self.headings.is_some() && contents::is_marker(spans) => self.contents()?,
                Block::Paragraph(spans) => {
                    let keep_with_next = matches!(next, Some(Block::Table(_) | Block::List(..) | Block::Code(_)));
                    self.prose(
                        Paragraph { style: place.style, keep_with_next, indent, ..Paragraph::default() },
                        spans,
                    )?;
                }
                Block::List(first, items) => self.list(*first, items, place)?,
                Block::Quote(blocks) => self.blocks(blocks, Place { style: "Quote", ..place })?,
                Block::Chart(chart) => {
                    self.open_paragraph(Paragraph { style: "Figure", indent, ..Paragraph::default() }, "");
                    self.chart(chart, self.room(indent))?;
                    self.xml += "</w:p>";
                }
                Block::Code(code) => self.code(code, indent),
                Block::Table(table) => {
                    self.end_table()?;
                    self.table(table, indent)?;
                    self.after_table = true;
                }
                Block::Rule => self.paragraph(Paragraph { style: "Rule", ..Paragraph::default() }, &[])?,
                Block::PageBreak => {
                    self.after_table = false;
                    self.open_paragraph(Paragraph { style: "Spacer", ..Paragraph::default() }, "");
                    self.xml += r#"<w:r><w:br w:type="page"/></w:r></w:p>"#;
                }
            }
        }
        Ok(())
    }

    /// The width that is left beside an indent. A deep list in a narrow column would leave none.
    pub(super) fn room(&self, indent: usize) -> usize {
        self.text_width.saturating_sub(indent).max(INDENT)
    }

    /// Word joins tables that touch, and wants a paragraph after the last one.
    pub(super) fn end_table(&mut self) -> Result<()> {
        if std::mem::take(&mut self.after_table) {
            self.paragraph(Paragraph { style: "Spacer", ..Paragraph::default() }, &[])?;
        }
        Ok(())
    }

    fn heading(&mut self, level: usize, spans: &[Span]) -> Result<()> {
        // Its style has room above it already.
        self.after_table = false;
        let paragraph = Paragraph { style: &format!("Heading{level}"), ..Paragraph::default() };
        let Some(number) = self.headings.map(|before| before + 1) else { return self.paragraph(paragraph, spans) };
        self.headings = Some(number);
        self.open_paragraph(paragraph, &plain_text(spans));
        let id = self.new_id();
        self.xml += &format!(r#"<w:bookmarkStart w:id="{id}" w:name="_Heading{number}"/>"#);
        self.runs(spans, self.text_width)?;
        self.xml += &format!(r#"<w:bookmarkEnd w:id="{id}"/></w:p>"#);
        Ok(())
    }

    /// An image by itself is a figure, with its description as the caption.
    fn prose(&mut self, paragraph: Paragraph, spans: &[Span]) -> Result<()> {
        let [Span { content: Content::Image { description, .. }, .. }] = spans else {
            return self.paragraph(paragraph, spans);
        };
        let has_caption = !description.is_empty();
        self.paragraph(Paragraph { style: "Figure", keep_with_next: has_caption, ..paragraph }, spans)?;
        if has_caption {
            let caption = Paragraph { style: "Caption", indent: paragraph.indent, ..Paragraph::default() };
            self.paragraph(caption, &[Span::plain(description)])?;
        }
        Ok(())
    }

    fn list(&mut self, first: Option<u64>, items: &[Vec<Block>], place: Place) -> Result<()> {
        let level = place.list_depth.min(DEEPEST_LEVEL);
        let (style, continued) = match place.style {
            "BodyText" | "ListContinue" => (if first.is_some() { "ListNumber" } else { "ListBullet" }, "ListContinue"),
            style => (style, style),
        };
        let number = Some((self.numbering.start_list(first, level, &self.look.styles), level));
        for item in items {
            let (spans, rest) = match item.as_slice() {
                [Block::Paragraph(spans), rest @ ..] => (spans.as_slice(), rest),
                blocks => (&[][..], blocks),
            };
            // A task's box is its bullet.
            let is_task = first.is_none() && plain_text(spans).starts_with(['☐', '☒']);
            let paragraph = match is_task {
                true => Paragraph { style: continued, indent: level * INDENT, ..Paragraph::default() },
                false => Paragraph { style, number, ..Paragraph::default() },
            };
            self.paragraph(paragraph, spans)?;
            self.blocks(rest, Place { style: continued, list_depth: place.list_depth + 1 })?;
        }
        Ok(())
    }

    fn code(&mut self, code: &str, indent: usize) {
        self.open_paragraph(Paragraph { style: "SourceCode", indent, ..Paragraph::default() }, "");
        let lines: Vec<String> = code.lines().map(|line| escape(&line.replace('\t', "    "))).collect();
        let lines = lines.join(r#"</w:t><w:br/><w:t xml:space="preserve">"#);
        self.xml += &format!(r#"<w:r><w:t xml:space="preserve">{lines}</w:t></w:r></w:p>"#);
    }

    pub(super) fn paragraph(&mut self, paragraph: Paragraph, spans: &[Span]) -> Result<()> {
        let room = self.room(paragraph.number.map_or(paragraph.indent, |(_, level)| (level + 1) * INDENT));
        self.open_paragraph(paragraph, &plain_text(spans));
        self.runs(spans, room)?;
        self.xml += "</w:p>";
        Ok(())
    }

    /// The schema fixes the order of these elements. `text` is only looked at, for its direction.
    pub(super) fn open_paragraph(&mut self, paragraph: Paragraph, text: &str) {
        self.xml += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{}"/>"#, self.look.id(paragraph.style));
        if paragraph.keep_with_next {
            self.xml += "<w:keepNext/>";
        }
        if let Some((list, level)) = paragraph.number {
            self.xml += &format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#);
        }
        if let Some(position) = paragraph.leader {
            self.xml += &format!(r#"<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{position}"/></w:tabs>"#);
        }
        self.is_reversed = paragraph.is_reversed.unwrap_or_else(|| reads_leftward(text));
        if self.is_reversed {
            self.xml += "<w:bidi/>";
        }
        // A table has no spacing of its own.
        if std::mem::take(&mut self.after_table) {
            self.xml += r#"<w:spacing w:before="220"/>"#;
        }
        if paragraph.indent > 0 {
            self.xml += &format!(r#"<w:ind w:left="{}"/>"#, paragraph.indent);
        }
        if let Some(alignment) = paragraph.alignment {
            self.xml += &format!(r#"<w:jc w:val="{alignment}"/>"#);
        }
        self.xml += "</w:pPr>";
    }
}
