//! The cells, paragraphs and slides that differ between two versions of a file.

mod align;
mod blocks;
mod deck;
mod document;
mod parts;
mod passages;
mod workbook;

use std::hash::{DefaultHasher, Hash, Hasher};

use deskhand_office_core::error::Result;
use deskhand_protocol::{Comparison, Message, Section};

pub use deck::decks;
pub use document::documents;
pub use workbook::workbooks;

/// The most cells and paragraphs that a comparison lists.
const MOST_LISTED: usize = 1_000;
/// So that the first of several sheets does not take all the room.
const MOST_IN_SECTION: usize = 300;
const MOST_SECTIONS: usize = 500;

/// A file, and its text as `office read` prints it.
pub struct Version<'a> {
    pub bytes: &'a [u8],
    pub markdown: String,
}

/// Cuts the list to length, and says what changed besides.
fn conclude(mut sections: Vec<Section>, mut notes: Vec<Message>, old: &[u8], new: &[u8]) -> Result<Comparison> {
    let cut = sections.len() > MOST_SECTIONS;
    sections.truncate(MOST_SECTIONS);
    let mut room = MOST_LISTED;
    for section in &mut sections {
        let listed = section.cells.len() + section.passages.len();
        let kept = listed.min(room).min(MOST_IN_SECTION);
        section.cells.truncate(kept);
        section.passages.truncate(kept);
        section.unlisted += listed - kept;
        room -= kept;
    }
    let others = parts::compare(old, new)?;
    notes.extend(others.notes);
    if sections.is_empty() && notes.is_empty() {
        notes.push(others.verdict);
    }
    Ok(Comparison { sections, notes, cut })
}

fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A fingerprint of elements and attributes. Text is left out, since a slide's number is text that changes by itself.
fn structure(root: roxmltree::Node) -> u64 {
    root.descendants().filter(|node| node.is_element()).fold(0, |sum, node| {
        let sum = fingerprint((sum, node.tag_name().name()));
        node.attributes().fold(sum, |sum, attribute| fingerprint((sum, attribute.name(), attribute.value())))
    })
}
