//! Finds `{{name}}` in a document's text.

use std::ops::Range;

use deskhand_office_core::error::Result;

use crate::markup::{Markup, text};
use crate::word::Word;

/// Each name, with the range of characters that it and its braces take.
pub fn in_text(text: &str) -> Vec<(String, Range<usize>)> {
    let (mut found, mut offset) = (Vec::new(), 0);
    for piece in text.split_inclusive("}}") {
        offset += piece.chars().count();
        if let Some((_, name)) = piece.strip_suffix("}}").and_then(|open| open.rsplit_once("{{")) {
            found.push((name.trim().to_owned(), offset - name.chars().count() - 4..offset));
        }
    }
    found
}

/// Each name once, in the order of their first use.
pub fn in_document(word: &mut Word) -> Result<Vec<String>> {
    let (mut names, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for story in word.stories()? {
        let found = word.part(&story.part)?.within("p").flat_map(|paragraph| in_text(&text(paragraph)));
        names.extend(found.map(|(name, _)| name).filter(|name| seen.insert(name.clone())));
    }
    Ok(names)
}

pub fn listed(names: &[String]) -> String {
    deskhand_office_core::text::listed(names.iter().map(|name| format!("{{{{{name}}}}}")), 100)
}

/// A line for the report of a command that wrote the document, or nothing.
pub fn left_over(word: &mut Word) -> Result<String> {
    let names = in_document(word)?;
    Ok(if names.is_empty() { String::new() } else { format!("Placeholders not filled: {}\n", listed(&names)) })
}
