//! Sets the blocks of a document as one column of slabs.

use std::collections::HashMap;

use deskhand_office_core::markdown::{Block, Content, Span, Style, plain_text};
use pulldown_cmark::Alignment;
use unicode_bidi::{Direction, get_base_direction};

use super::chart;
use super::pages::{Role, Slab};
use super::shape::{Look, Piece, Shaper};
use crate::marks::{ACCENT, Kind, MUTED, Mark, RULE, TINT, moved};
use crate::write::Picture;

/// Deep nesting stops indenting here, so that there is always room for text.
const NARROWEST: f32 = 140.0;
/// In lines.
const LONGEST_LEAD_IN: usize = 6;
const TALLEST_PICTURE: f32 = 400.0;

pub struct Heading {
    pub level: usize,
    pub text: String,
}

pub struct Setter<'a> {
    pub shaper: Shaper<'a>,
    pub pictures: &'a [Picture],
    pub headings: Vec<Heading>,
    /// The index of each footnote by its label, in the order of first calling.
    pub notes: HashMap<String, usize>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub width: f32,
    pub look: Look,
    /// Between paragraphs.
    pub spacing: f32,
    pub list_depth: usize,
}

fn is_figure(block: &Block) -> bool {
    match block {
        Block::Paragraph(spans) => spans.first().is_some_and(|span| matches!(span.content, Content::Image { .. })),
        _ => matches!(block, Block::Chart(_)),
    }
}

impl Setter<'_> {
    pub fn blocks(&mut self, blocks: &[Block], column: Column) -> Vec<Slab> {
        let (mut slabs, mut space_after) = (Vec::new(), 0.0_f32);
        for (index, block) in blocks.iter().enumerate() {
            let (before, after) = match block {
                Block::Heading(1, _) => (22.0, 6.0),
                Block::Heading(..) => (15.0, 4.0),
                Block::Table(_) | Block::Chart(_) | Block::Rule => (10.0, 14.0),
                Block::Code(_) | Block::Quote(_) => (8.0, 10.0),
                _ => (0.0, column.spacing),
            };
            if index > 0 {
                slabs.push(Slab::gap(space_after.max(before)));
            }
            let mut own = self.block(block, column);
            // A few lines between a heading and a figure introduce it, so all three go to the same page.
            let follows_heading = index > 0 && matches!(blocks[index - 1], Block::Heading(..));
            if follows_heading
                && own.len() <= LONGEST_LEAD_IN
                && blocks.get(index + 1).is_some_and(is_figure)
                && !is_figure(block)
            {
                own.iter_mut().for_each(|line| line.keep_with_next = true);
            }
            slabs.extend(own);
            space_after = after;
        }
        slabs
    }

    fn block(&mut self, block: &Block, column: Column) -> Vec<Slab> {
        match block {
            Block::Heading(level, spans) => self.heading(*level, spans, column.width),
            Block::Paragraph(spans) => self.paragraph(spans, column.look, column.width, Alignment::None),
            Block::List(first, items) => self.list(*first, items, column),
            Block::Quote(blocks) => self.quote(blocks, column),
            Block::Code(code) => self.code(code, column.width),
            Block::Table(table) => self.table(table, column.width),
            Block::Chart(chart) => vec![chart::draw(chart, self.shaper, column.width)],
            Block::Rule => vec![Slab::of(0.6, vec![Mark::rectangle(0.0, 0.0, column.width, 0.6, RULE)])],
            Block::PageBreak => vec![Slab { role: Role::PageBreak, ..Slab::default() }],
        }
    }

    /// A picture stands on a line of its own.
    pub fn paragraph(&mut self, spans: &[Span], look: Look, width: f32, alignment: Alignment) -> Vec<Slab> {
        let is_picture = |span: &Span| matches!(span.content, Content::Image { .. });
        let mut slabs = Vec::new();
        for part in spans.chunk_by(|a, b| !is_picture(a) && !is_picture(b)) {
            match &part[0].content {
                Content::Image { path, .. } => slabs.extend(self.picture(path, width)),
                _ => slabs.extend(self.shaper.shape(self.pieces(part), look).lines(width, alignment)),
            }
        }
        slabs
    }

    pub fn pieces(&mut self, spans: &[Span]) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        for span in spans {
            match &span.content {
                Content::Text(text) => pieces.push(Piece::like(span, text)),
                Content::LineBreak => pieces.push(Piece::like(span, "\n")),
                Content::Image { .. } => {}
                Content::Footnote(label) => {
                    let next = self.notes.len();
                    let note = *self.notes.entry(label.clone()).or_insert(next);
                    let comma = if pieces.last().is_some_and(|last| last.note.is_some()) { "," } else { "" };
                    let style = Style { superscript: true, ..Style::default() };
                    pieces.push(Piece { text: format!("{comma}{}", note + 1), style, link: None, note: Some(note) });
                }
            }
        }
        pieces
    }

    fn picture(&self, path: &str, room: f32) -> Option<Slab> {
        let index = self.pictures.iter().position(|picture| picture.path == path)?;
        let (width, height) = self.pictures[index].size();
        let scale = (room / width).min(TALLEST_PICTURE / height).min(1.0);
        let (width, height) = (width * scale, height * scale);
        let mark = Mark { x: (room - width) / 2.0, y: 3.0, kind: Kind::Image { index, width, height } };
        Some(Slab::of(height + 6.0, vec![mark]))
    }

    fn heading(&mut self, level: usize, spans: &[Span], width: f32) -> Vec<Slab> {
        let mut lines = self.paragraph(spans, heading_look(level), width, Alignment::None);
        lines.iter_mut().for_each(|line| line.keep_with_next = true);
        if let Some(first) = lines.first_mut() {
            first.marks.push(Mark { x: 0.0, y: 0.0, kind: Kind::Anchor(self.headings.len()) });
            self.headings.push(Heading { level, text: plain_text(spans).replace('\n', " ") });
        }
        lines
    }

    fn list(&mut self, first: Option<u64>, items: &[Vec<Block>], column: Column) -> Vec<Slab> {
        let marker = |index: usize| match first {
            Some(first) => format!("{}.", first + index as u64),
            None => ["•", "–"][column.list_depth % 2].to_owned(),
        };
        let indent = self.shaper.plain(&marker(items.len().saturating_sub(1)), column.look).width().max(10.0) + 8.0;
        let inner = Column { spacing: column.spacing.min(3.0), list_depth: column.list_depth + 1, ..column };
        let mut slabs = Vec::new();
        for (index, item) in items.iter().enumerate() {
            slabs.extend((index > 0).then(|| Slab::gap(inner.spacing)));
            slabs.extend(self.item(&marker(index), item, indent, inner));
        }
        slabs
    }

    /// Blocks with a marker hanging before them: an item of a list, or a footnote.
    pub fn item(&mut self, marker: &str, blocks: &[Block], indent: f32, column: Column) -> Vec<Slab> {
        let (mut slabs, right_to_left) = self.indented(blocks, indent, column);
        let marker =
            self.shaper.plain(&format!("{}{marker}", if right_to_left { "\u{200f}" } else { "" }), column.look);
        let side = if right_to_left { Alignment::Left } else { Alignment::Right };
        let marker = Slab::stacked(marker.lines(indent - 5.0, side));
        if slabs.first().is_none_or(|first| first.baseline.is_none()) {
            slabs.insert(0, Slab { baseline: marker.baseline, ..Slab::gap(marker.height) });
            slabs[0].role = Role::Content;
        }
        let drop = slabs[0].baseline.unwrap_or(0.0) - marker.baseline.unwrap_or(0.0);
        let x = if right_to_left { column.width - indent + 5.0 } else { 0.0 };
        slabs[0].marks.splice(..0, moved(marker.marks, x, drop));
        slabs
    }

    /// Also says whether the blocks run from right to left, and so are indented on the right.
    fn indented(&mut self, blocks: &[Block], indent: f32, column: Column) -> (Vec<Slab>, bool) {
        let indent = if column.width - indent < NARROWEST { 0.0 } else { indent };
        let mut slabs = self.blocks(blocks, Column { width: column.width - indent, ..column });
        let right_to_left = matches!(blocks.first(), Some(Block::Paragraph(spans)) if is_right_to_left(spans));
        if !right_to_left {
            slabs.iter_mut().for_each(|slab| slab.indent(indent));
        }
        (slabs, right_to_left)
    }

    fn quote(&mut self, blocks: &[Block], column: Column) -> Vec<Slab> {
        let look = Look { color: MUTED, ..column.look };
        let (mut slabs, right_to_left) = self.indented(blocks, 14.0, Column { look, ..column });
        let x = if right_to_left { column.width - 2.5 } else { 0.0 };
        slabs.iter_mut().for_each(|slab| slab.marks.push(Mark::rectangle(x, 0.0, 2.5, slab.height + 0.3, RULE)));
        slabs
    }

    fn code(&self, code: &str, width: f32) -> Vec<Slab> {
        const PADDING: f32 = 7.0;
        let look = Look { size: 8.5, leading: 1.5, verbatim: true, ..Look::BODY };
        let mut slabs = self.shaper.plain(code.trim_end(), look).lines(width - 2.0 * PADDING, Alignment::Left);
        slabs.insert(0, Slab::of(PADDING, Vec::new()));
        for index in [0, slabs.len() - 1] {
            slabs[index].keep_with_next = true;
        }
        slabs.push(Slab::of(PADDING, Vec::new()));
        for slab in &mut slabs {
            slab.indent(PADDING);
            // Reaching into the slab above, short of its letters, leaves no hairline between the two.
            slab.marks.insert(0, Mark::rectangle(0.0, -0.5, width, slab.height + 0.5, TINT));
        }
        slabs
    }
}

pub fn heading_look(level: usize) -> Look {
    match level {
        1 => Look::sized(16.0, ACCENT),
        2 => Look::sized(13.0, ACCENT),
        3 => Look::sized(11.0, ACCENT),
        _ => Look::sized(10.5, MUTED),
    }
    .bold()
}

pub fn is_right_to_left(spans: &[Span]) -> bool {
    get_base_direction(plain_text(spans).as_str()) == Direction::Rtl
}
