//! The paragraphs and table rows of a text, in plain words.

use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::{self, Block as Node, Span, plain_text};

use crate::fingerprint;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Kind {
    Paragraph,
    Heading(usize),
    /// With the index of the block that is its table's header.
    Row(usize),
}

pub struct Block {
    pub kind: Kind,
    /// A paragraph has one.
    pub cells: Vec<String>,
    /// Differs if the formatting does.
    pub look: u64,
}

impl Block {
    pub fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row(_))
    }
}

pub fn read(text: &str) -> Result<Vec<Block>> {
    // After a first paragraph no heading is taken for a title, so a heading's level does not depend on that.
    let document = markdown::parse(&format!("Start\n\n# Top\n\n{text}"), &mut Vec::new())?;
    let mut notes: Vec<_> = document.footnotes.iter().collect();
    notes.sort_by_key(|(label, _)| (label.len(), *label));
    let mut blocks = Vec::new();
    add(document.blocks.get(2..).unwrap_or_default(), 0, &mut blocks);
    notes.iter().for_each(|(_, note)| add(note, 0, &mut blocks));
    Ok(blocks)
}

/// `within` stands for the lists and quotes around `nodes`. The parser bounds their depth.
fn add(nodes: &[Node], within: u64, blocks: &mut Vec<Block>) {
    for node in nodes {
        match node {
            Node::Heading(level, spans) => blocks.push(block(Kind::Heading(*level), [spans], *level as u64)),
            Node::Paragraph(spans) => blocks.push(block(Kind::Paragraph, [spans], within)),
            Node::Code(code) => blocks.push(Block { kind: Kind::Paragraph, cells: vec![code.clone()], look: within }),
            Node::Quote(inner) => add(inner, fingerprint(within), blocks),
            Node::List(start, items) => {
                items.iter().for_each(|item| add(item, fingerprint((within, start.is_some())), blocks));
            }
            Node::Table(table) => {
                let kind = Kind::Row(blocks.len());
                blocks.extend(table.rows.iter().map(|row| block(kind, row, within)));
            }
            _ => {}
        }
    }
}

fn block<'a>(kind: Kind, cells: impl IntoIterator<Item = &'a Vec<Span>> + Clone, within: u64) -> Block {
    let styled = cells.clone().into_iter().flatten().filter(|span| span.style != Default::default());
    let look = styled.fold(within, |look, span| {
        let style = span.style;
        let flags = [style.bold, style.italic, style.struck, style.underlined, style.superscript, style.subscript];
        fingerprint((look, flags, plain_text(std::slice::from_ref(span))))
    });
    Block { kind, cells: cells.into_iter().map(|spans| words(spans)).collect(), look }
}

/// A link is followed by its address, since a new address is no mere change of formatting.
fn words(spans: &[Span]) -> String {
    let run = |run: &[Span]| match (plain_text(run), &run[0].link) {
        (text, Some(address)) if *address != text && !address.starts_with('#') => format!("{text} ({address})"),
        (text, _) => text,
    };
    spans.chunk_by(|one, next| one.link == next.link).map(run).collect()
}
