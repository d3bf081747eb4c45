//! Picking the passages of a text that bear on a question, by BM25.

use std::collections::HashMap;

const PASSAGE_BYTES: usize = 600;
const MAX_QUESTION_BYTES: usize = 4_000;
/// Words that start alike count as one, which serves as stemming in any language.
const STEM_LETTERS: usize = 6;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;
const GAP: &str = "\n[…]\n";

#[derive(Clone, Copy)]
pub struct Room {
    pub bytes: usize,
    pub characters: usize,
}

impl Room {
    pub fn holds(self, text: &str) -> bool {
        text.len() <= self.bytes && (text.len() <= self.characters || text.chars().count() <= self.characters)
    }

    /// Takes the room for `parts` if it is there.
    pub fn take(&mut self, parts: &[&str]) -> bool {
        let bytes = self.bytes.checked_sub(parts.iter().map(|part| part.len()).sum());
        let characters = self.characters.checked_sub(parts.iter().map(|part| part.chars().count()).sum());
        bytes.zip(characters).map(|(bytes, characters)| *self = Self { bytes, characters }).is_some()
    }
}

struct Passage<'a> {
    text: &'a str,
    /// The first row of the table that it starts within, without which its cells mean nothing.
    header: &'a str,
}

/// Word for word and in the text's order. Room that the question leaves goes to the start of the text.
pub fn pick(text: &str, question: &str, mut room: Room) -> String {
    if room.holds(text) {
        return text.into();
    }
    let passages = split(text, (room.bytes.min(room.characters) / 2).clamp(16, PASSAGE_BYTES));
    let scores = scores(&passages, &question[..question.floor_char_boundary(MAX_QUESTION_BYTES)]);
    let mut order: Vec<_> = (0..passages.len()).collect();
    order.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    room.take(&[GAP]);
    order.retain(|index| room.take(&[GAP, passages[*index].header, passages[*index].text]));
    order.sort_unstable();
    let (mut picked, mut next) = (String::new(), 0);
    for index in order {
        if index != next {
            picked.truncate(picked.trim_end().len());
            picked.extend([GAP, passages[index].header]);
        }
        picked += passages[index].text;
        next = index + 1;
    }
    format!("{}{}", picked.trim(), if next < passages.len() { GAP.trim_end() } else { "" })
}

/// Each has at most `most` bytes, and ends with a line, a sentence or a word where it can.
fn split(text: &str, most: usize) -> Vec<Passage<'_>> {
    let (mut passages, mut rest, mut header) = (Vec::new(), text, "");
    while !rest.is_empty() {
        let window = &rest[..rest.floor_char_boundary(most)];
        let after = |mark: &str| window.rfind(mark).map(|at| at + mark.len()).filter(|end| *end > most / 3);
        let end = ["\n\n", "\n", ". ", "。", "! ", "? ", "！", "？", "；", "，", " "].into_iter().find_map(after);
        let (passage, tail) = rest.split_at(end.filter(|_| window.len() < rest.len()).unwrap_or(window.len()));
        let is_in_table = passage.starts_with('|') && header.len() <= most;
        passages.push(Passage { text: passage, header: if is_in_table { header } else { "" } });
        for line in passage.split_inclusive('\n') {
            if !line.starts_with('|') {
                header = "";
            } else if header.is_empty() && line.ends_with('\n') {
                header = line;
            }
        }
        rest = tail;
    }
    passages
}

fn scores(passages: &[Passage<'_>], question: &str) -> Vec<f64> {
    // For each of the question's terms, the passages that hold it and how often.
    let mut found = HashMap::<String, Vec<(usize, f64)>>::new();
    terms(question, &mut |term| _ = found.insert(term.into(), Vec::new()));
    let mut lengths = vec![0.0; passages.len()];
    for (index, passage) in passages.iter().enumerate() {
        terms(passage.text, &mut |term| {
            lengths[index] += 1.0;
            let Some(places) = found.get_mut(term) else { return };
            match places.last_mut() {
                Some((last, count)) if *last == index => *count += 1.0,
                _ => places.push((index, 1.0)),
            }
        });
    }
    let all = passages.len() as f64;
    let usual = (lengths.iter().sum::<f64>() / all).max(1.0);
    // In a fixed order, so that sums and ties come out the same each time.
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let mut scores = vec![0.0; passages.len()];
    for (_, places) in found {
        let rarity = (1.0 + (all - places.len() as f64 + 0.5) / (places.len() as f64 + 0.5)).ln();
        for (index, count) in places {
            let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[index] / usual);
            scores[index] += rarity * count * (SATURATION + 1.0) / (count + damping);
        }
    }
    scores
}

/// Stems of words, and pairs of letters in scripts that have no spaces.
fn terms(text: &str, each: &mut dyn FnMut(&str)) {
    let (mut word, mut letters, mut previous) = (String::new(), 0, None);
    for letter in text.chars().chain([' ']) {
        let is_unspaced =
            matches!(u32::from(letter), 0xE00..=0xEFF | 0x3040..=0x9FFF | 0xAC00..=0xD7AF | 0x20000..=0x3FFFF);
        if letter.is_alphanumeric() && !is_unspaced {
            if letters < STEM_LETTERS || letter.is_numeric() {
                word.extend(letter.to_lowercase());
            }
            letters += 1;
        } else if !word.is_empty() {
            each(word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&word));
            word.clear();
            letters = 0;
        }
        if let Some(first) = previous.filter(|_| is_unspaced) {
            each(&String::from_iter([first, letter]));
        }
        previous = is_unspaced.then_some(letter);
    }
}

#[cfg(test)]
mod tests {
    use super::{Room, pick};

    const ROOM: Room = Room { bytes: 1_500, characters: 1_500 };

    #[test]
    fn the_passage_that_answers_is_found_deep_in_a_page_in_english_and_chinese() {
        for (filler, fact, question) in [
            ("The town has a long history. ", "The port handled 48,300 containers.", "How many container moves?"),
            ("这座小城历史悠久，风景优美。", "港口去年集装箱吞吐量为4.83万箱。", "集装箱吞吐量是多少"),
        ] {
            let picked = pick(&format!("Start. {0}{fact} {0}", filler.repeat(900)), question, ROOM);
            assert!(picked.starts_with("Start.") && picked.contains(fact) && picked.len() <= ROOM.bytes, "{picked}");
        }
    }

    #[test]
    fn rows_come_with_their_header() {
        let rows = "| Elsewhere | 1 |\n".repeat(500);
        let text = format!("{}\n\n| Port | Tonnes |\n{rows}| Bergen | 77 |\n{rows}", "Words. ".repeat(400));
        let picked = pick(&text, "Bergen", ROOM);
        assert!(picked.contains("[…]\n| Port | Tonnes |\n") && picked.contains("| Bergen | 77 |"), "{picked}");
    }

    #[test]
    fn any_room_is_kept_to() {
        for bytes in [40, 100, 999] {
            assert!(pick(&"长".repeat(5_000), "", Room { bytes, characters: 9_999 }).len() <= bytes);
        }
    }
}
