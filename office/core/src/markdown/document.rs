//! A document as a tree that knows no output format.

use std::collections::HashMap;

use pulldown_cmark::Alignment;

use crate::text::count;

#[derive(Default)]
pub struct Document {
    /// From the front matter, or a lone first-level heading at the top.
    pub title: Vec<Span>,
    pub subtitle: Option<String>,
    pub author: Option<String>,
    pub date: Option<String>,
    pub blocks: Vec<Block>,
    pub footnotes: HashMap<String, Vec<Block>>,
    /// The path of each image, once. The caller loads them.
    pub images: Vec<String>,
}

pub enum Block {
    /// The highest level under the title is 1.
    Heading(usize, Vec<Span>),
    Paragraph(Vec<Span>),
    /// The first number, if it is numbered, and the items.
    List(Option<u64>, Vec<Vec<Block>>),
    Quote(Vec<Block>),
    Code(String),
    Table(Table),
    /// From a fence marked `chart` that holds JSON.
    Chart(Box<crate::chart::Chart>),
    Rule,
    PageBreak,
}

pub struct Table {
    pub alignments: Vec<Alignment>,
    /// The first is the header. Each has a cell for every column.
    pub rows: Vec<Vec<Vec<Span>>>,
}

#[derive(Clone)]
pub struct Span {
    pub content: Content,
    pub style: Style,
    pub link: Option<String>,
}

#[derive(Clone)]
pub enum Content {
    Text(String),
    LineBreak,
    Image { path: String, description: String },
    Footnote(String),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub underlined: bool,
    pub code: bool,
    pub superscript: bool,
    pub subscript: bool,
}

impl Span {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { content: Content::Text(text.into()), style: Style::default(), link: None }
    }
}

pub fn plain_text(spans: &[Span]) -> String {
    let texts = spans.iter().map(|span| match &span.content {
        Content::Text(text) => text.as_str(),
        Content::LineBreak => "\n",
        Content::Image { .. } | Content::Footnote(_) => "",
    });
    texts.collect()
}

impl Document {
    /// Visits every block of the body in reading order, nested ones too.
    pub fn visit<'a>(&'a self, mut visitor: impl FnMut(&'a Block)) {
        let mut pending: Vec<&Block> = self.blocks.iter().rev().collect();
        while let Some(block) = pending.pop() {
            visitor(block);
            match block {
                Block::List(_, items) => pending.extend(items.iter().flatten().rev()),
                Block::Quote(blocks) => pending.extend(blocks.iter().rev()),
                _ => {}
            }
        }
    }

    /// All the prose of the title and the body.
    pub fn text(&self) -> String {
        let mut text = plain_text(&self.title);
        self.visit(|block| match block {
            Block::Heading(_, spans) | Block::Paragraph(spans) => text.extend([" ", &plain_text(spans)]),
            Block::Table(table) => text.extend(table.rows.iter().flatten().map(|cell| plain_text(cell) + " ")),
            _ => {}
        });
        text
    }

    pub fn summary(&self) -> String {
        let (mut headings, mut paragraphs, mut tables) = (usize::from(!self.title.is_empty()), 0, 0);
        self.visit(|block| match block {
            Block::Heading(..) => headings += 1,
            Block::Paragraph(_) | Block::Code(_) => paragraphs += 1,
            Block::Table(_) => tables += 1,
            _ => {}
        });
        let parts = [(headings, "heading"), (paragraphs, "paragraph"), (tables, "table"), (self.images.len(), "image")];
        parts.map(|(number, noun)| count(number, noun)).join(", ")
    }
}
