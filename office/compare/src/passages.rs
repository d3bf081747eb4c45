//! Changed paragraphs and table rows, with their words marked.

use deskhand_office_core::text::is_east_asian;
use deskhand_protocol::{Fate, Passage};

use crate::align::{Pair, align, overlap};
use crate::blocks::{Block, Kind};
use crate::fingerprint;

/// Each passage that changed, and the index of the new block at or before it. A table's header comes before its rows.
pub fn compare(old: &[Block], new: &[Block]) -> Vec<(Option<usize>, Passage)> {
    let keys = |blocks: &[Block]| blocks.iter().map(|block| fingerprint(&block.cells)).collect::<Vec<_>>();
    let [old_words, new_words] = [old, new].map(|blocks| blocks.iter().map(sorted_words).collect::<Vec<_>>());
    let likeness = |one: usize, other: usize| match (old[one].kind, new[other].kind) {
        _ if old[one].is_row() != new[other].is_row() => 0.0,
        (Kind::Heading(_), Kind::Heading(_)) => 0.4 + 0.6 * overlap(&old_words[one], &new_words[other]),
        _ => overlap(&old_words[one], &new_words[other]),
    };
    let (mut passages, mut place, mut shown_header) = (Vec::new(), None, None);
    for pair in align(&keys(old), &keys(new), likeness) {
        if let Pair::Added(index) | Pair::Both(_, index) = pair {
            place = Some(index);
        }
        let passage = match pair {
            Pair::Removed(index) => whole(&old[index], Fate::Removed),
            Pair::Added(index) => whole(&new[index], Fate::Added),
            Pair::Both(one, other) if old[one].cells != new[other].cells => edited(&old[one], &new[other]),
            Pair::Both(one, other) if old[one].look != new[other].look => whole(&new[other], Fate::Restyled),
            Pair::Both(..) => continue,
        };
        if let Some(Kind::Row(header)) = place.map(|index| new[index].kind).filter(|_| passage.is_row) {
            let is_header = place == Some(header) && !matches!(pair, Pair::Removed(_));
            if shown_header.replace(header) != Some(header) && !is_header {
                passages.push((place, whole(&new[header], Fate::Same)));
            }
        }
        passages.push((place, passage));
    }
    passages
}

pub fn whole(block: &Block, fate: Fate) -> Passage {
    let cells = block.cells.iter().map(|text| vec![(Fate::Same, text.clone())]).collect();
    Passage { fate, is_row: block.is_row(), cells }
}

fn edited(old: &Block, new: &Block) -> Passage {
    let cell = |column: usize| {
        let [old, new] = [old, new].map(|block| block.cells.get(column).map_or("", String::as_str));
        marked(old, new)
    };
    Passage {
        fate: Fate::Edited,
        is_row: new.is_row(),
        cells: (0..old.cells.len().max(new.cells.len())).map(cell).collect(),
    }
}

/// Both texts in one, as tracked changes show them.
fn marked(old: &str, new: &str) -> Vec<(Fate, String)> {
    let (old, new) = (words(old), words(new));
    let pairs = align(&old, &new, |_, _| 0.0);
    let (mut spans, mut removed, mut added) = (Vec::new(), String::new(), String::new());
    for (at, pair) in pairs.iter().enumerate() {
        let is_between_changes =
            !(removed.is_empty() && added.is_empty()) && matches!(pairs.get(at + 1), Some(Pair::Removed(_)));
        match *pair {
            Pair::Removed(index) => removed += old[index],
            Pair::Added(index) => added += new[index],
            // A phrase that was replaced reads better whole than word by word.
            Pair::Both(index, _) if old[index] == " " && is_between_changes => {
                removed.push(' ');
                added.push(' ');
            }
            Pair::Both(index, _) => {
                push(&mut spans, Fate::Removed, &std::mem::take(&mut removed));
                push(&mut spans, Fate::Added, &std::mem::take(&mut added));
                push(&mut spans, Fate::Same, old[index]);
            }
        }
    }
    push(&mut spans, Fate::Removed, &removed);
    push(&mut spans, Fate::Added, &added);
    spans
}

fn push(spans: &mut Vec<(Fate, String)>, fate: Fate, text: &str) {
    match spans.last_mut() {
        Some((last, joined)) if *last == fate => *joined += text,
        _ if text.is_empty() => {}
        _ => spans.push((fate, text.into())),
    }
}

/// Words, whole figures such as 1,200.50, and every other character by itself. Chinese and Japanese have no spaces.
fn words(text: &str) -> Vec<&str> {
    let is_letter = |letter: char| letter.is_alphanumeric() && !is_east_asian(letter);
    let (mut words, mut start, mut previous) = (Vec::new(), 0, ' ');
    let mut is_in_figure = false;
    for (at, letter) in text.char_indices() {
        let continues = is_in_figure || is_letter(previous) && is_letter(letter);
        is_in_figure = matches!(letter, ',' | '.')
            && previous.is_ascii_digit()
            && text[at + 1..].starts_with(|next: char| next.is_ascii_digit());
        if at > 0 && !continues && !is_in_figure {
            words.push(&text[start..at]);
            start = at;
        }
        previous = letter;
    }
    words.extend((!text.is_empty()).then(|| &text[start..]));
    words
}

pub fn sorted_words(block: &Block) -> Vec<u64> {
    let words = block.cells.iter().flat_map(|text| words(text)).filter(|word| word.starts_with(char::is_alphanumeric));
    let mut words: Vec<u64> = words.map(fingerprint).collect();
    words.sort_unstable();
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_give_back_both_texts() {
        let mut random = fastrand::Rng::with_seed(8);
        let pieces = ["a", "be", " ", " ", "1", ",", ".", "收", "入", "é", "\n"];
        for _ in 0..5000 {
            let [old, new]: [String; 2] =
                [(); 2].map(|()| (0..random.usize(..14)).map(|_| random.choice(pieces).unwrap()).collect());
            let spans = marked(&old, &new);
            let without = |fate| spans.iter().filter(|span| span.0 != fate).map(|span| &*span.1).collect::<String>();
            assert_eq!((without(Fate::Added), without(Fate::Removed)), (old, new));
        }
    }

    #[test]
    fn a_figure_is_one_word_and_a_chinese_character_is_another() {
        assert_eq!(words("Up 1,200.5, 收入."), ["Up", " ", "1,200.5", ",", " ", "收", "入", "."]);
    }
}
