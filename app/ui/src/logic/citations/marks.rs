//! Finds marks such as `[1]` in an answer, and the citation that each stands for.

use std::{collections::BTreeMap, ops::Range};

use deskhand_protocol::{Check, Citation};

const MAX_MARK_CHARS: usize = 80;
const MAX_RANGE: usize = 50;
/// How many of the letters before a mark tell which claim it stands in.
const LEAD_LETTERS: usize = 16;

/// One number of a mark.
pub struct Found {
    pub number: usize,
    /// The last letters and digits before it.
    pub lead: String,
}

/// Where each mark in `text` is, and its numbers.
pub fn find(text: &str) -> Vec<(Range<usize>, Vec<usize>)> {
    let mark = |(start, opening): (usize, &str)| {
        let rest = &text[start + opening.len()..];
        let (length, closing) = rest.char_indices().take(MAX_MARK_CHARS).find(|(_, sign)| "]】］".contains(*sign))?;
        Some((start..start + opening.len() + length + closing.len_utf8(), numbers(&rest[..length])?))
    };
    text.match_indices(['[', '【', '［']).filter_map(mark).collect()
}

fn numbers(inside: &str) -> Option<Vec<usize>> {
    let mut numbers = Vec::new();
    for part in inside.split([',', '，', '、', ';']) {
        let part = part.trim().trim_end_matches("unverified");
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        last.checked_sub(first).filter(|span| *span <= MAX_RANGE)?;
        numbers.extend(first..=last);
    }
    Some(numbers)
}

fn letters(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|character| character.is_alphanumeric())
}

/// Keeps the last letters and digits of `lead` followed by `text`.
pub fn extend_lead(lead: &mut String, text: &str) {
    let last: Vec<char> = letters(lead).chain(letters(text)).rev().take(LEAD_LETTERS).collect();
    *lead = last.into_iter().rev().collect();
}

/// The index in `citations` for each of `marks`. Both are in the order of the text, so they pair off. Where the check
/// counted a source's marks otherwise, the words decide, and a doubt never makes a mark look verified.
pub fn pair(marks: &[Found], citations: &[Citation]) -> Vec<Option<usize>> {
    let mut groups: BTreeMap<usize, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
    for (index, mark) in marks.iter().enumerate() {
        groups.entry(mark.number).or_default().0.push(index);
    }
    for (index, citation) in citations.iter().enumerate().filter(|(_, citation)| citation.file.is_none()) {
        groups.entry(citation.number).or_default().1.push(index);
    }
    let mut paired = vec![None; marks.len()];
    for (own_marks, own_citations) in groups.values() {
        for (place, mark) in own_marks.iter().enumerate() {
            paired[*mark] = match own_marks.len() == own_citations.len() {
                true => Some(own_citations[place]),
                false => by_words(&marks[*mark].lead, own_citations, citations),
            };
        }
    }
    paired
}

fn by_words(lead: &str, candidates: &[usize], citations: &[Citation]) -> Option<usize> {
    let holds_lead = |index: &usize| {
        let claim: String = letters(&citations[*index].claim).collect();
        !lead.is_empty() && !claim.is_empty() && (claim.contains(lead) || lead.ends_with(&claim))
    };
    candidates.iter().copied().filter(holds_lead).min_by_key(|index| citations[*index].check != Check::Unverified)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_mark_is_found() {
        let found = find("a[1][2] b [1, 2] [2-4]。【5】[6 unverified] [x] [] [9-1] [1-999999] [1.5] [[7]] [8");
        let numbers: Vec<_> = found.into_iter().map(|(_, numbers)| numbers).collect();
        assert_eq!(numbers, [vec![1], vec![2], vec![1, 2], vec![2, 3, 4], vec![5], vec![6], vec![7]]);
    }
}
