//! Finds the paragraphs, tables and text that an operation names.

use std::ops::Range;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{listed, quoted};

use super::{Address, SEE_INSPECT, Session};
use crate::address::{self, Place, number};
use crate::markup::{Markup, text};

/// A paragraph, and ranges of characters in it.
pub type Matches = Vec<(Place, Vec<Range<usize>>)>;

/// Makes alike the characters that a reader cannot tell apart, or cannot type. The length stays the same.
fn folded(text: &str) -> String {
    let fold = |letter| match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\u{a0}' | '\u{202f}' | '\u{2009}' => ' ',
        '\u{2011}' => '-',
        _ => letter,
    };
    text.chars().map(fold).collect()
}

fn occurrences(text: &str, find: &str) -> Vec<Range<usize>> {
    let (text, find) = (folded(text), folded(find));
    let (length, mut end) = (find.chars().count(), 0);
    let mut gaps: Vec<_> = text.split(&find).collect();
    gaps.pop();
    let ranges = gaps.into_iter().map(|gap| {
        end += gap.chars().count() + length;
        end - length..end
    });
    ranges.collect()
}

impl Session<'_> {
    /// The one paragraph or table, after its copy if it is in a text box.
    pub(super) fn places(&mut self, address: &Address) -> Result<Vec<Place>> {
        let (kind, noun, wanted) = match address {
            Address::Number(wanted) => ("p", "paragraph", *wanted),
            Address::Table { table } => ("tbl", "table", *table),
            Address::Containing(find) => {
                let matches = self.matches(find, None)?;
                if matches.iter().filter(|(place, _)| !place.is_copy).count() > 1 {
                    return Err(self.ambiguous(find, &matches, "Give the paragraph's number, or more of its text")?);
                }
                return Ok(matches.into_iter().map(|(place, _)| place).collect());
            }
        };
        let places = address::find(&mut self.word, |found| found.kind() == kind && number(found) == Some(wanted))?;
        if places.is_empty() {
            return Err(Error::new(format!("there is no {noun} {wanted}, or it has just been deleted"), SEE_INSPECT));
        }
        Ok(places)
    }

    pub(super) fn paragraphs(&mut self, address: &Address) -> Result<Vec<Place>> {
        if matches!(address, Address::Table { .. }) {
            return Err(Error::new("a paragraph is needed here, not a table", SEE_INSPECT));
        }
        self.places(address)
    }

    /// Never empty.
    pub(super) fn matches(&mut self, find: &str, within: Option<&Address>) -> Result<Matches> {
        if find.is_empty() {
            return Err(Error::new("the text to find is empty", "Give some text, or use set or insert"));
        }
        let places = match within {
            Some(address) => self.paragraphs(address)?,
            None => address::find(&mut self.word, |found| found.kind() == "p")?,
        };
        let (mut matches, mut near) = (Vec::new(), None);
        let loosely =
            |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase();
        let loose = loosely(find);
        for place in places {
            let paragraph = place.element(&mut self.word)?;
            let text = text(paragraph);
            let ranges = occurrences(&text, find);
            if !ranges.is_empty() {
                matches.push((place, ranges));
            } else if matches.is_empty() && !loose.is_empty() && loosely(&text).contains(&loose) {
                near = number(paragraph);
            }
        }
        if !matches.is_empty() {
            return Ok(matches);
        }
        let next_step = match near {
            Some(number) => {
                format!("It is spelled, spaced or punctuated otherwise in `office inspect FILE --paragraphs {number}`")
            }
            None => "Copy it from one paragraph in `office inspect`, without Markdown or list numbers".into(),
        };
        let scope = if within.is_some() { "that paragraph" } else { "the document" };
        Err(Error::new(format!("{} is not in {scope}", quoted(find)), next_step))
    }

    pub(super) fn ambiguous(&mut self, find: &str, matches: &Matches, next_step: &str) -> Result<Error> {
        let mut numbers = Vec::new();
        for (place, _) in matches.iter().rev().filter(|(place, _)| !place.is_copy) {
            numbers.push(number(place.element(&mut self.word)?).map_or("(new)".into(), |number| number.to_string()));
        }
        let cause = format!("{} occurs {} times, in paragraph {}", quoted(find), total(matches), listed(numbers, 20));
        Ok(Error::new(cause, next_step))
    }
}

pub fn total(matches: &Matches) -> usize {
    matches.iter().filter(|(place, _)| !place.is_copy).map(|(_, ranges)| ranges.len()).sum()
}
