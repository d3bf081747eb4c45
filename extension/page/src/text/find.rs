//! Finds the passages that hold a phrase.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use unicode_normalization::char::decompose_compatible;

use super::blocks::{Block, Content};
use super::spans::Span;
use super::survey::Kind;
use crate::tidy;

/// Characters on either side of a match.
const CONTEXT: usize = 300;
/// A match with fewer bytes than this shown after it gets an excerpt of its own.
const MIN_TAIL: usize = 60;
/// A shorter passage, such as a label or a price, means little without its neighbours.
const SHORT: usize = 40;
const MAX_HEADING: usize = 100;
/// A phrase of this many letters is the same phrase however it is spaced, accented and punctuated.
const DISTINCTIVE: usize = 12;
const MAX_WORDS: usize = 32;
/// A phrase may be quoted with or without what interrupts it, so each of these is searched.
const READINGS: [&[Kind]; 4] = [
    &[Kind::Text, Kind::Note, Kind::Added],
    &[Kind::Text, Kind::Note],
    &[Kind::Text],
    &[Kind::Text, Kind::Note, Kind::Aside],
];

/// The page as one string, so that a phrase may run from one passage into the next.
#[derive(Default)]
struct Reading {
    text: String,
    /// Every reading of a page has the same ones, though some may be empty.
    passages: Vec<Passage>,
}

struct Passage {
    place: Range<usize>,
    /// A place in [`Reading::passages`]. A heading is its own.
    heading: Option<usize>,
    is_row: bool,
}

pub fn passages(blocks: &[Block], query: &str) -> Vec<String> {
    let mut readings = Vec::from(READINGS.map(|kinds| Reading::of(blocks, kinds)));
    readings.dedup_by(|one, other| one.text == other.text);
    let query = tidy(query);
    let letters = fold(&query, true).0;
    let is_distinctive = letters.chars().count() >= DISTINCTIVE;
    let mut found = with_phrase(&readings, &query, is_distinctive);
    if found.is_empty() && !is_distinctive && letters.chars().filter(|letter| letter.is_alphabetic()).count() > 3 {
        found = with_phrase(&readings, &query, true);
    }
    if found.is_empty() { readings[0].with_words(&query) } else { found }
}

fn with_phrase(readings: &[Reading], query: &str, is_loose: bool) -> Vec<String> {
    let phrase = fold(query, is_loose).0;
    if phrase.is_empty() {
        return Vec::new();
    }
    let mut by_passage = BTreeMap::new();
    for reading in readings {
        let (folded, sources) = fold(&reading.text, is_loose);
        let source = |at: usize| sources[at] as usize;
        let places = folded.match_indices(&phrase).map(|(at, _)| source(at)..source(at + phrase.len() - 1) + 1);
        for (passage, excerpts) in reading.excerpts(places) {
            by_passage.entry(passage).or_insert(excerpts);
        }
    }
    by_passage.into_values().flatten().collect()
}

/// The text in the form that is compared, and for each of its bytes a place in `text`.
fn fold(text: &str, is_loose: bool) -> (String, Vec<u32>) {
    let (mut folded, mut sources) = (String::with_capacity(text.len()), Vec::with_capacity(text.len()));
    for (at, letter) in text.char_indices() {
        decompose_compatible(letter, |part| {
            for lower in part.to_lowercase() {
                match lower {
                    '\u{300}'..='\u{36f}' | '\u{200c}'..='\u{200f}' | '\u{2060}' => {}
                    _ if is_loose && !lower.is_alphanumeric() => {}
                    '‘' | '’' | '‚' | '′' => folded.push('\''),
                    '“' | '”' | '„' | '«' | '»' => folded.push('"'),
                    '\u{2010}'..='\u{2015}' | '−' => folded.push('-'),
                    'ς' => folded.push('σ'),
                    'ı' => folded.push('i'),
                    'ß' => folded.push_str("ss"),
                    _ => folded.push(lower),
                }
            }
        });
        sources.resize(folded.len(), at as u32);
    }
    (folded, sources)
}

impl Reading {
    fn of(blocks: &[Block], kinds: &[Kind]) -> Reading {
        let line = |spans: &Vec<Span>| {
            let kept = spans.iter().filter(|span| kinds.contains(&span.style.kind));
            tidy(&kept.map(|span| span.text.as_str()).collect::<String>())
        };
        let (mut reading, mut heading) = (Reading::default(), None);
        for block in blocks {
            match &block.content {
                Content::Paragraph(spans) | Content::Code { spans, .. } => {
                    let start = reading.passages.pop_if(|_| block.continues).map(|last| last.place.start);
                    reading.add(&line(spans), start, heading, false);
                }
                Content::Heading(_, spans) => {
                    let text = line(spans);
                    heading = if text.is_empty() { heading } else { Some(reading.passages.len()) };
                    reading.add(&text, None, heading, false);
                }
                Content::Table { rows, .. } => {
                    for row in rows {
                        let cells: Vec<_> = row.iter().map(line).filter(|cell| !cell.is_empty()).collect();
                        reading.add(&cells.join(" · "), None, heading, true);
                    }
                }
            }
        }
        reading
    }

    fn add(&mut self, text: &str, start: Option<usize>, heading: Option<usize>, is_row: bool) {
        let start = start.unwrap_or(self.text.len());
        if !text.is_empty() {
            self.text.extend([text, " "]);
        }
        self.passages.push(Passage { place: start..self.text.len(), heading, is_row });
    }

    fn with_words(&self, query: &str) -> Vec<String> {
        let query = fold(query, false).0;
        let words = query.split(|letter: char| letter.is_whitespace() || ",;、。".contains(letter));
        let words = words.map(|word| word.trim_matches(['"', '\'', '.', '?', '!', ':', '(', ')']));
        let words: HashSet<_> = words.filter(|word| !word.is_empty()).take(MAX_WORDS).collect();
        let mut places = Vec::new();
        for Passage { place, .. } in &self.passages {
            let (folded, sources) = fold(&self.text[place.clone()], false);
            let starts = words.iter().map(|word| Some(place.start + sources[folded.find(word)?] as usize));
            places.extend(starts.collect::<Option<Vec<_>>>().unwrap_or_default());
        }
        places.sort_unstable();
        self.excerpts(places.into_iter().map(|start| start..start + 1)).into_values().flatten().collect()
    }

    /// For matches in order, by the passage in which each starts.
    fn excerpts(&self, places: impl Iterator<Item = Range<usize>>) -> BTreeMap<usize, Vec<String>> {
        let passage_at = |at: usize| self.passages.partition_point(|passage| passage.place.end <= at);
        let (mut excerpts, mut covered) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for place in places {
            let place = place.start..self.text.ceil_char_boundary(place.end);
            if place.end <= covered {
                continue;
            }
            let (first, last) = (passage_at(place.start), passage_at(place.end - 1));
            let whole = self.surroundings(first, last);
            let (before, after) = (&self.text[whole.start..place.start], &self.text[place.end..whole.end]);
            let start = before.char_indices().nth_back(CONTEXT).map_or(whole.start, |(at, _)| whole.start + at);
            let end = after.char_indices().nth(CONTEXT).map_or(whole.end, |(at, _)| place.end + at);
            let own_end = self.passages[last].place.end;
            covered = if end >= own_end { own_end } else { end - MIN_TAIL };
            let dots = |is_cut| if is_cut { "…" } else { "" };
            let heading = self.passages[first].heading.filter(|heading| *heading != first).map(|heading| {
                let text = self.text[self.passages[heading].place.clone()].trim_end();
                text.chars().take(MAX_HEADING).collect::<String>() + " › "
            });
            let (heading, text) = (heading.unwrap_or_default(), self.text[start..end].trim());
            let excerpt = format!("{heading}{}{text}{}", dots(start > whole.start), dots(end < whole.end));
            excerpts.entry(first).or_default().push(excerpt);
        }
        excerpts
    }

    /// The passages from `first` to `last`, with their neighbours if they are too short to stand alone.
    fn surroundings(&self, first: usize, last: usize) -> Range<usize> {
        let is_heading = |index: usize| self.passages[index].heading == Some(index);
        let is_short = |place: &Range<usize>| self.text[place.clone()].chars().nth(SHORT).is_none();
        let mut place = self.passages[first].place.start..self.passages[last].place.end;
        if self.passages[first].is_row || !(is_short(&place) || is_heading(last)) {
            return place;
        }
        let is_neighbour = |index: &usize| *index < self.passages.len() && !is_heading(*index);
        let before = first.checked_sub(1).filter(is_neighbour).filter(|_| !is_heading(first));
        if let Some(before) = before.map(|index| &self.passages[index].place).filter(|place| is_short(place)) {
            place.start = before.start;
        }
        for index in (last + 1..last + 3).take_while(is_neighbour) {
            place.end = self.passages[index].place.end;
            if !is_short(&self.passages[index].place) {
                break;
            }
        }
        place
    }
}
