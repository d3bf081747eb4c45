//! The operations that change words: `replace`, `set` and `fill`.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{count, is_east_asian};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::locate::total;
use super::{Address, Pen, Session, Text};
use crate::markup::{Markup, text};
use crate::{address, placeholders};

impl Session<'_> {
    pub(super) fn replace(&mut self, find: &str, with: &str, all: bool, within: Option<&Address>) -> Result<String> {
        let matches = self.matches(find, within)?;
        if total(&matches) > 1 && !all {
            return Err(self.ambiguous(
                find,
                &matches,
                r#"Add "all": true or "paragraph": N, or give more of the text"#,
            )?);
        }
        for (place, ranges) in &matches {
            let paragraph = place.element(&mut self.word)?;
            ranges.iter().rev().for_each(|range| self.pen.reword(paragraph, range.start, find, with));
        }
        Ok(format!("replaced {}", count(total(&matches), "occurrence")))
    }

    pub(super) fn set(&mut self, address: &Address, new: &str) -> Result<String> {
        for place in self.paragraphs(address)? {
            let paragraph = place.element(&mut self.word)?;
            self.pen.reword(paragraph, 0, &text(paragraph), new);
        }
        Ok("set 1 paragraph".into())
    }

    pub(super) fn fill(&mut self, values: &BTreeMap<String, Text>) -> Result<String> {
        let values: BTreeMap<_, _> =
            values.iter().map(|(name, value)| (name.trim_matches(['{', '}', ' ']).to_owned(), &value.0)).collect();
        let present = placeholders::in_document(&mut self.word)?;
        if let Some(name) = values.keys().find(|name| !present.contains(name)) {
            let next_step = match present.is_empty() {
                true => "It has none; use replace for other text".into(),
                false => format!("It has {}", placeholders::listed(&present)),
            };
            return Err(Error::new(format!("the document has no placeholder {{{{{name}}}}}"), next_step));
        }
        let mut filled = 0;
        for place in address::find(&mut self.word, |found| found.kind() == "p")? {
            let paragraph = place.element(&mut self.word)?;
            for (name, range) in placeholders::in_text(&text(paragraph)).into_iter().rev() {
                if let Some(value) = values.get(&name) {
                    self.pen.splice(paragraph, range, value);
                    filled += usize::from(!place.is_copy);
                }
            }
        }
        Ok(format!("filled {}", count(filled, "placeholder")))
    }
}

impl Pen {
    /// Turns `old`, which is at `start`, into `new`. Words that both have stay as they are, in their own format.
    pub(super) fn reword(&self, paragraph: &mut Element, start: usize, old: &str, new: &str) {
        let (old, new) = (words(old), words(new));
        let offset = |index: usize| start + old[..index].iter().map(|word| word.chars().count()).sum::<usize>();
        for (gone, added) in differences(&old, &new).into_iter().rev() {
            self.splice(paragraph, offset(gone.start)..offset(gone.end), &new[added].concat());
        }
    }
}

/// Words, numbers such as 1,200.50, and every other character by itself.
fn words(text: &str) -> Vec<&str> {
    let is_letter = |letter: char| letter.is_alphanumeric() && !is_east_asian(letter);
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let continues = |&(index, letter): &(usize, char)| {
            let is_digit = |letter: char| letter.is_ascii_digit();
            is_letter(letter)
                || (".,".contains(letter)
                    && rest[..index].ends_with(is_digit)
                    && rest[index + 1..].starts_with(is_digit))
        };
        let last = rest.char_indices().take_while(continues).last().unwrap_or((0, first));
        let (word, after) = rest.split_at(last.0 + last.1.len_utf8());
        words.push(word);
        rest = after;
    }
    words
}

/// The ranges of `old` that give way to ranges of `new`. Changes with only a space between them count as one.
fn differences(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut found: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let (mut old_end, mut new_end) = (0, 0);
    for step in capture_diff_slices(Algorithm::Myers, old, new) {
        let (gone, added) = (old_end..old_end + step.old_range().len(), new_end..new_end + step.new_range().len());
        (old_end, new_end) = (gone.end, added.end);
        match found.last_mut() {
            _ if step.tag() == DiffTag::Equal => {}
            Some(last) if matches!(old[last.0.end..gone.start], [] | [" "]) => {
                (last.0.end, last.1.end) = (old_end, new_end)
            }
            _ => found.push((gone, added)),
        }
    }
    found
}
