//! Paragraphs, headings, lists, quotes, code and footnotes.

use std::collections::HashMap;

use super::Writer;
use super::numbering::{DEEPEST_LEVEL, INDENT};
use deskhand_office_core::markdown::{Block, Content, Document, Span, plain_text};
use deskhand_office_core::xml::escape;

/// Where a block stands.
#[derive(Clone, Copy)]
struct Place {
    /// The style of an ordinary paragraph here.
    style: &'static str,
    list_depth: usize,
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

impl<'a> Writer<'a> {
    pub(super) fn body(&mut self) {
        let document = self.document;
        if !document.title.is_empty() {
            self.paragraph(Paragraph { style: "Title", ..Paragraph::default() }, &document.title);
        }
        let byline: Vec<&str> = [&document.author, &document.date].into_iter().flatten().map(String::as_str).collect();
        for (style, text) in
            [("Subtitle", document.subtitle.clone().unwrap_or_default()), ("Byline", byline.join(" · "))]
        {
            if !text.is_empty() {
                self.paragraph(Paragraph { style, ..Paragraph::default() }, &[Span::plain(text)]);
            }
        }
        self.blocks(&document.blocks, Place { style: "BodyText", list_depth: 0 });
        self.end_table();
    }

    pub(super) fn footnote_texts(&mut self) {
        for (id, kind) in [(-1, "separator"), (0, "continuationSeparator")] {
            self.xml +=
                &format!(r#"<w:footnote w:type="{kind}" w:id="{id}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>"#);
        }
        self.in_footnote = true;
        for (id, label) in (1..).zip(self.footnotes.clone()) {
            let (first, rest) = match self.document.footnotes[label].as_slice() {
                [Block::Paragraph(spans), rest @ ..] => (spans.as_slice(), rest),
                blocks => (&[][..], blocks),
            };
            self.xml += &format!(r#"<w:footnote w:id="{id}">"#);
            self.open_paragraph(Paragraph { style: "FootnoteText", ..Paragraph::default() });
            self.xml += r#"<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r>"#;
            self.xml += r#"<w:r><w:t xml:space="preserve"> </w:t></w:r>"#;
            self.runs(first, self.text_width);
            self.xml += "</w:p>";
            self.blocks(rest, Place { style: "FootnoteText", list_depth: 0 });
            self.end_table();
            self.xml += "</w:footnote>";
        }
    }

    fn blocks(&mut self, blocks: &[Block], place: Place) {
        let indent = place.list_depth.min(DEEPEST_LEVEL + 1) * INDENT;
        for (index, block) in blocks.iter().enumerate() {
            match block {
                Block::Heading(level, spans) => self.heading(*level, spans),
                Block::Paragraph(spans) => {
                    let introduces =
                        matches!(blocks.get(index + 1), Some(Block::Table(_) | Block::List(..) | Block::Code(_)));
                    self.prose(
                        Paragraph { style: place.style, keep_with_next: introduces, indent, ..Paragraph::default() },
                        spans,
                    );
                }
                Block::List(first, items) => self.list(*first, items, place),
                Block::Quote(blocks) => self.blocks(blocks, Place { style: "Quote", ..place }),
                Block::Chart(chart) => self.code(&chart.title.clone().unwrap_or_default(), indent),
                Block::Code(code) => self.code(code, indent),
                Block::Table(table) => {
                    self.end_table();
                    self.table(table, indent);
                    self.after_table = true;
                }
                Block::Rule => self.paragraph(Paragraph { style: "Rule", ..Paragraph::default() }, &[]),
                Block::PageBreak => {
                    self.xml +=
                        r#"<w:p><w:pPr><w:pStyle w:val="Spacer"/></w:pPr><w:r><w:br w:type="page"/></w:r></w:p>"#
                }
            }
        }
    }

    /// Word joins tables that touch, and wants a paragraph after the last one.
    fn end_table(&mut self) {
        if std::mem::take(&mut self.after_table) {
            self.paragraph(Paragraph { style: "Spacer", ..Paragraph::default() }, &[]);
        }
    }

    fn heading(&mut self, level: usize, spans: &[Span]) {
        self.headings += 1;
        let id = self.headings;
        // Its style has room above it already.
        self.after_table = false;
        self.open_paragraph(Paragraph { style: &format!("Heading{level}"), ..Paragraph::default() });
        self.xml += &format!(r#"<w:bookmarkStart w:id="{id}" w:name="_Heading{id}"/>"#);
        self.runs(spans, self.text_width);
        self.xml += &format!(r#"<w:bookmarkEnd w:id="{id}"/></w:p>"#);
    }

    /// An image by itself is a figure, with its description as the caption.
    fn prose(&mut self, paragraph: Paragraph, spans: &[Span]) {
        let [Span { content: Content::Image { description, .. }, .. }] = spans else {
            return self.paragraph(paragraph, spans);
        };
        let has_caption = !description.is_empty();
        self.paragraph(Paragraph { style: "Figure", keep_with_next: has_caption, ..paragraph }, spans);
        if has_caption {
            let caption = Paragraph { style: "Caption", indent: paragraph.indent, ..Paragraph::default() };
            self.paragraph(caption, &[Span::plain(description)]);
        }
    }

    fn list(&mut self, first: Option<u64>, items: &[Vec<Block>], place: Place) {
        let level = place.list_depth.min(DEEPEST_LEVEL);
        let number = Some((self.numbering.start_list(first, level), level));
        let (style, continued) = match place.style {
            "BodyText" | "ListContinue" => (if first.is_some() { "ListNumber" } else { "ListBullet" }, "ListContinue"),
            style => (style, style),
        };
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
            self.paragraph(paragraph, spans);
            self.blocks(rest, Place { style: continued, list_depth: place.list_depth + 1 });
        }
    }

    fn code(&mut self, code: &str, indent: usize) {
        self.open_paragraph(Paragraph { style: "SourceCode", indent, ..Paragraph::default() });
        let lines: Vec<String> = code.lines().map(|line| escape(&line.replace('\t', "    "))).collect();
        let lines = lines.join(r#"</w:t><w:br/><w:t xml:space="preserve">"#);
        self.xml += &format!(r#"<w:r><w:t xml:space="preserve">{lines}</w:t></w:r></w:p>"#);
    }

    fn paragraph(&mut self, paragraph: Paragraph, spans: &[Span]) {
        let room = self.text_width - paragraph.number.map_or(paragraph.indent, |(_, level)| (level + 1) * INDENT);
        self.open_paragraph(paragraph);
        self.runs(spans, room);
        self.xml += "</w:p>";
    }

    /// The schema fixes the order of these elements.
    pub(super) fn open_paragraph(&mut self, paragraph: Paragraph) {
        self.xml += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{}"/>"#, paragraph.style);
        if paragraph.keep_with_next {
            self.xml += "<w:keepNext/>";
        }
        if let Some((list, level)) = paragraph.number {
            self.xml += &format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#);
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
