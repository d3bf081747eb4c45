//! `office check`: what makes Word offer a repair, and what runs off the page.

use std::collections::HashSet;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::faults::{self, repeated};

use crate::address;
use crate::markup::{Markup, UNITS_PER_TWIP, shown, unwrapped};
use crate::page::{Page, sections};
use crate::word::Word;

/// A millimetre, for the rounding of a picture that is meant to fill the page.
const TOLERANCE: f64 = 57.0;

/// A kind of part, the element and attribute that define a thing in it, and the element and attribute that use it.
const DEFINITIONS: [(&str, [&str; 2], [&str; 2]); 4] = [
    ("footnotes", ["footnote", "id"], ["footnoteReference", "id"]),
    ("endnotes", ["endnote", "id"], ["endnoteReference", "id"]),
    ("comments", ["comment", "id"], ["commentReference", "id"]),
    ("numbering", ["num", "numId"], ["numId", "val"]),
];

pub fn faults(bytes: &[u8]) -> Result<Vec<String>> {
    let mut found = faults::in_package(bytes)?;
    match Word::open(bytes).and_then(|mut word| in_document(&mut word)) {
        Ok(more) => found.extend(more),
        // A part that cannot be parsed is among the package's faults.
        Err(_) if !found.is_empty() => {}
        Err(error) => return Err(error),
    }
    let mut seen = HashSet::new();
    found.retain(|fault| seen.insert(fault.clone()));
    Ok(found)
}

fn in_document(word: &mut Word) -> Result<Vec<String>> {
    address::assign(word)?;
    let (mut found, stories) = (Vec::new(), word.stories()?);
    for (kind, definition, usage) in DEFINITIONS {
        let root = word.copy_of(kind)?;
        let noun = if kind == "numbering" { "list" } else { definition[0] };
        found.extend(repeated(ids(&root, definition)).map(|id| format!("two {noun}s have the id {id}")));
        // List 0 means that a paragraph has no number.
        let known: HashSet<_> = ids(&root, definition).chain((noun == "list").then_some("0")).collect();
        for story in &stories {
            let missing = ids(word.part(&story.part)?, usage).filter(|id| !known.contains(id));
            found.extend(missing.map(|id| format!("{} refers to {noun} {id}, which is missing", story.part)));
        }
    }
    let numbering = word.copy_of("numbering")?;
    let known: HashSet<_> = ids(&numbering, ["abstractNum", "abstractNumId"]).collect();
    let missing = ids(&numbering, ["abstractNumId", "val"]).filter(|id| !known.contains(id));
    found.extend(missing.map(|id| format!("a list refers to the definition {id}, which is missing")));

    for story in &stories {
        let root = word.part(&story.part)?;
        let drawings = shown(root).filter(|found| found.local_name() == "docPr").filter_map(|found| found.get("id"));
        found.extend(repeated(drawings).map(|id| format!("{} has two drawings with the id {id}", story.part)));
        let bookmarks = repeated(ids(root, ["bookmarkStart", "id"]));
        found.extend(bookmarks.map(|id| format!("{} has two bookmarks with the id {id}", story.part)));
        for table in root.within("tbl") {
            if table
                .within("tc")
                .any(|cell| unwrapped(cell, &["p", "tbl", "altChunk"]).last().is_none_or(|last| last.kind() == "tbl"))
            {
                found.push(format!("{} has a cell that does not end in a paragraph", name(table)));
            }
        }
    }
    for (section, blocks) in sections(word.body()?) {
        found.extend(blocks.into_iter().filter_map(|block| overflow(block, Page::of(section))));
    }
    Ok(found)
}

fn ids<'a>(root: &'a Element, [kind, attribute]: [&'a str; 2]) -> impl Iterator<Item = &'a str> {
    root.within(kind).filter_map(move |found| found.get(attribute))
}

fn name(block: &Element) -> String {
    let kind = if block.kind() == "tbl" { "table" } else { "a picture in paragraph" };
    format!("{kind} {}", address::number(block).unwrap_or_default())
}

/// Reaching into the margin is common and prints well, so only the edge of the paper counts.
fn overflow(block: &Element, page: Page) -> Option<String> {
    let (width, is_centred) = if block.kind() == "tbl" {
        let length = |kind| block.at(&["tblPr", kind]).filter(|found| found.get("type") == Some("dxa"))?.number("w");
        let is_fixed = block.at(&["tblPr", "tblLayout"]).is_some_and(|layout| layout.get("type") == Some("fixed"));
        let grid = block.child("tblGrid")?.elements().filter_map(|column| column.number("w")).sum();
        // Any other table is fitted to the page when it is laid out.
        let width = if is_fixed { grid } else { length("tblW")? };
        let is_placed = block.at(&["tblPr", "tblpPr"]).is_some()
            || matches!(block.value(&["tblPr", "jc"]), Some("center" | "right" | "end"));
        (width + length("tblInd").filter(|_| !is_placed).unwrap_or(0.0), is_placed)
    } else {
        let pictures = shown(block).filter(|found| found.local_name() == "inline");
        let widest = pictures.filter_map(|picture| picture.child("extent")?.number("cx")).reduce(f64::max)?;
        let indent = block.at(&["pPr", "ind"]).and_then(|indent| indent.number("left")).unwrap_or(0.0);
        (widest / UNITS_PER_TWIP + indent, false)
    };
    let excess = width - page.width + if is_centred { 0.0 } else { page.left_margin };
    (excess > TOLERANCE).then(|| format!("{} runs {:.1} cm past the edge of the page", name(block), excess / 567.0))
}
