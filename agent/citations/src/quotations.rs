//! Finding a claim's quotations in a page, whatever their case, punctuation, Markdown and line breaks.

use std::ops::Range;

use memchr::memmem;

use crate::reading::atoms::{fold, is_han, skipped};

/// How much an ellipsis may leave out, and how many places are tried for the words before it.
const GAP_BYTES: usize = 800;
const TRIES: usize = 50;
const DENIALS: [&str; 6] = [" not ", " never ", " no ", " 不 ", " 未 ", " 没 "];

/// The words of a page, each after one space.
pub struct Letters {
    text: String,
    /// Where each passage starts.
    starts: Vec<usize>,
}

impl Letters {
    pub fn new<'a>(passages: impl Iterator<Item = &'a str>) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for passage in passages {
            starts.push(text.len());
            spell(passage, &mut text);
        }
        text.push(' ');
        Self { text, starts }
    }

    /// The first and last passage that hold it.
    pub fn find(&self, quotation: &str) -> Option<[usize; 2]> {
        let parts = parts(quotation);
        let (first, rest) = parts.split_first()?;
        let bytes = self.text.as_bytes();
        let follow = |end: usize, part: &String| {
            let window = &bytes[end..bytes.len().min(end + GAP_BYTES + part.len())];
            let gap = memmem::find(window, part.as_bytes())?;
            // A denial that is left out turns the words after it round.
            let left_out = &window[..=gap];
            let is_hidden =
                |word: &[u8]| left_out.ends_with(word) || gap < 12 && memmem::find(left_out, word).is_some();
            let hides_denial = DENIALS.iter().any(|word| is_hidden(word.as_bytes()));
            (!hides_denial).then_some(end + gap + part.len() - 1)
        };
        let (start, end) = memmem::find_iter(bytes, first.as_bytes())
            .take(TRIES)
            .find_map(|start| Some((start, rest.iter().try_fold(start + first.len() - 1, follow)?)))?;
        Some([start, end - 1].map(|at| self.starts.partition_point(|start| *start <= at).saturating_sub(1)))
    }
}

pub fn word_count(quotation: &str) -> usize {
    let spelled = parts(quotation).concat();
    spelled.split_whitespace().count() - spelled.chars().filter(|letter| is_han(*letter)).count() / 2
}

/// What lies between its ellipses and its insertions in square brackets.
fn parts(quotation: &str) -> Vec<String> {
    let cut = quotation.replace(". . .", "…").replace("...", "…");
    let outside = cut.split('[').enumerate().map(|(index, part)| match part.split_once(']') {
        // "[T]he" changes only a letter's case.
        Some((inside, after)) if index > 0 && inside.len() == 1 && inside.starts_with(char::is_alphabetic) => {
            format!("{inside}{after}")
        }
        Some((_, after)) if index > 0 => format!("…{after}"),
        _ => part.into(),
    });
    let spelled = |part: &str| {
        let mut text = String::new();
        spell(part, &mut text);
        (!text.is_empty()).then(|| text + " ")
    };
    outside.collect::<String>().split(['…', '⋯']).filter_map(spelled).collect()
}

fn spell(text: &str, spelled: &mut String) {
    let (mut at, mut in_word) = (0, false);
    while let Some(written) = text[at..].chars().next() {
        let (letter, rest) = (fold(written), &text[at..]);
        let skip = skipped(rest);
        at += skip.unwrap_or(written.len_utf8());
        if skip.is_some() {
            in_word = false;
        } else if letter.is_alphanumeric() || "%$€£".contains(letter) {
            let stands_alone = is_han(letter) || !letter.is_alphanumeric();
            spelled.extend((!in_word || stands_alone).then_some(' '));
            match letter {
                'ﬁ' => *spelled += "fi",
                'ﬂ' => *spelled += "fl",
                _ => spelled.extend(letter.to_lowercase()),
            }
            in_word = !stands_alone;
        } else if rest.starts_with("-\n") {
            at += 1;
        } else {
            in_word &= "*_`'\u{ad}".contains(letter);
        }
    }
}

/// The spans between quotation marks.
pub fn find(claim: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None::<(usize, &str)>);
    for (at, letter) in claim.char_indices() {
        let end = at + letter.len_utf8();
        let follows_word = claim[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
        let precedes_word = claim[end..].starts_with(|next: char| next.is_ascii_alphanumeric());
        match (open, letter) {
            (Some((start, closers)), _) if closers.contains(letter) && !("'’".contains(letter) && precedes_word) => {
                found.extend((word_count(&claim[start..at]) > 0).then_some(start..at));
                open = None;
            }
            (None, '“' | '„') => open = Some((end, "”“\"")),
            (None, '"') if !follows_word => open = Some((end, "\"”")),
            (None, '「' | '『' | '«') => open = Some((end, "」』»")),
            (None, '‘' | '\'') if !follows_word && claim[end..].starts_with(char::is_alphabetic) => {
                open = Some((end, "’'"))
            }
            _ => {}
        }
    }
    found
}
