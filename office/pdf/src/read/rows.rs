//! Joins letters into phrases, and phrases into rows. Distances are in ems unless they are places on the page.

use deskhand_office_core::language::is_hangul;
use deskhand_office_core::text::is_east_asian;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::content::Letter;
use crate::fonts::is_right_to_left;

const WORD_GAP: f64 = 0.14;
const CELL_GAP: f64 = 0.9;
/// Justified and typewritten lines have wide spaces, but draw them.
const CELL_GAP_WITH_SPACE: f64 = 1.9;
const SAME_ROW: f64 = 0.48;

/// Words on one baseline with no wide gap between them.
#[derive(Clone)]
pub struct Phrase {
    /// From left to right, whichever way it is read.
    visual: String,
    ends_in_space: bool,
    last_start: f64,
    pub start: f64,
    pub end: f64,
    pub baseline: f64,
    pub size: f64,
    /// Its place in the order of drawing.
    pub drawn: usize,
}

impl Phrase {
    fn continues_with(&self, next: &Self) -> bool {
        let size = self.size.max(next.size);
        let widest = if self.ends_in_space { CELL_GAP_WITH_SPACE } else { CELL_GAP };
        (next.baseline - self.baseline).abs() < size * SAME_ROW
            && next.start > self.last_start - size * 0.3
            && next.start - self.end < size * widest
    }

    fn append(&mut self, next: Self) {
        let is_unspaced = |letter: char| is_east_asian(letter) && !is_hangul(letter);
        let is_ideographic = self.visual.ends_with(is_unspaced) && next.visual.starts_with(is_unspaced);
        let gap = (next.start - self.end) / self.size.max(next.size);
        if gap > if is_ideographic { 0.4 } else { WORD_GAP } || (self.ends_in_space && gap > 0.03) {
            self.visual.push(' ');
        }
        // The larger part decides, so that an initial or a footnote's number does not.
        if next.end - next.start > self.end - self.start || (next.size > self.size && self.visual.len() < 4) {
            (self.size, self.baseline) = (next.size, next.baseline);
        }
        let overlaps = gap < -0.15;
        match self.visual.chars().next_back().and_then(combining_accent).filter(|_| overlaps) {
            // TeX draws an accent, and then its letter beneath it.
            Some(accent) => {
                self.visual.pop();
                self.visual.extend(next.visual.replace('ı', "i").chars().chain([accent]).nfc());
            }
            None => self.visual += &next.visual,
        }
        (self.end, self.last_start, self.ends_in_space) = (self.end.max(next.end), next.last_start, next.ends_in_space);
    }

    pub fn is_right_to_left(&self) -> bool {
        let count = |is_wanted: fn(char) -> bool| self.visual.chars().filter(|&letter| is_wanted(letter)).count();
        count(is_right_to_left) > count(|letter| bidi_class(letter) == BidiClass::L)
    }

    pub fn text(&self) -> String {
        let mut text = self.visual.clone();
        if text.contains(is_right_to_left) {
            // Reordering undoes itself, but for rare nestings.
            let level = if self.is_right_to_left() { Level::rtl() } else { Level::ltr() };
            text = ParagraphBidiInfo::new(&text, Some(level)).reorder_line(0..text.len()).into_owned();
        }
        let mut plain = String::new();
        for letter in text.chars() {
            match letter {
                // Radicals that stand in for characters, ligatures and Arabic presentation forms.
                '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                    plain.extend([letter].into_iter().nfkc())
                }
                // The bullets of Word's symbol fonts.
                '\u{f0b7}' | '\u{f0a7}' => plain.push('•'),
                _ => plain.push(letter),
            }
        }
        plain
    }
}

fn combining_accent(spacing: char) -> Option<char> {
    match spacing {
        '`' => Some('\u{300}'),
        'ˆ' => Some('\u{302}'),
        'ˇ' => Some('\u{30c}'),
        '´' | '¨' | '˜' | '¸' | '˚' | '˘' | '¯' | '˙' | '˝' => [spacing].into_iter().nfkd().last(),
        _ => None,
    }
}

pub fn phrases<'a>(letters: impl Iterator<Item = &'a Letter>) -> Vec<Phrase> {
    let mut phrases: Vec<Phrase> = Vec::new();
    for (drawn, &Letter { ref text, start, end, baseline, size, .. }) in letters.enumerate() {
        let next =
            Phrase { visual: text.clone(), ends_in_space: false, last_start: start, start, end, baseline, size, drawn };
        let is_space = !text.is_empty() && text.chars().all(|letter| letter.is_whitespace() || letter.is_control());
        match phrases.last_mut().filter(|last| last.continues_with(&next)) {
            Some(last) if is_space => last.ends_in_space = true,
            Some(last) => last.append(next),
            None if is_space || text.is_empty() => {}
            None => phrases.push(next),
        }
    }
    phrases
}

/// From the top down, each from the left.
pub fn rows(mut phrases: Vec<Phrase>) -> Vec<Vec<Phrase>> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Vec<Phrase>> = Vec::new();
    for phrase in phrases {
        let is_level = |first: &Phrase| {
            let size = first.size.max(phrase.size).min(first.size.min(phrase.size) * 1.5);
            phrase.baseline - first.baseline < size * SAME_ROW
        };
        match rows.last_mut().filter(|row| is_level(&row[0])) {
            Some(row) => row.push(phrase),
            None => rows.push(vec![phrase]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.start.total_cmp(&b.start));
    }
    rows
}

/// Joins the phrases of a row that were drawn out of turn.
pub fn joined(row: Vec<Phrase>) -> Vec<Phrase> {
    let mut joined: Vec<Phrase> = Vec::new();
    for phrase in row {
        match joined.last_mut() {
            Some(last) if last.visual == phrase.visual && phrase.start - last.start < last.size * 0.12 => {}
            Some(last) if last.continues_with(&phrase) => last.append(phrase),
            _ => joined.push(phrase),
        }
    }
    joined
}
