//! Finds columns of prose, which are read one after the other, unlike those of a table.

use std::collections::BTreeMap;
use std::ops::Range;

use super::rows::Phrase;

type Rows = Vec<Vec<Phrase>>;

const FEWEST_LINES: usize = 4;
/// In ems.
const NARROWEST_PROSE: f64 = 9.0;
const DEEPEST: usize = 8;

/// Divides rows into blocks, in the order of reading.
pub fn blocks(rows: Rows) -> Vec<Rows> {
    divided(rows, 0)
}

fn divided(mut rows: Rows, depth: usize) -> Vec<Rows> {
    let Some((gutter, range)) = best_gutter(&rows).filter(|_| depth < DEEPEST) else { return vec![rows] };
    let range = range.start..range.start + rows_in_columns(&rows[range], gutter);
    let below = rows.split_off(range.end);
    let sides =
        rows.split_off(range.start).into_iter().map(|row| row.into_iter().partition(|phrase| phrase.start < gutter));
    let (mut first, mut second): (Rows, Rows) = sides.unzip();
    if second.iter().flatten().filter(|phrase| phrase.is_right_to_left()).count() * 2 > second.len() {
        std::mem::swap(&mut first, &mut second);
    }
    // Baselines of neighbouring columns need not be level, so each part finds its rows again.
    let parts = [rows, first, second, below].map(|part| super::rows::rows(part.concat()));
    parts.into_iter().filter(|part| !part.is_empty()).flat_map(|part| divided(part, depth + 1)).collect()
}

/// Short lines below the columns leave the gutter clear too. They show by being drawn after both columns.
fn rows_in_columns(rows: &[Vec<Phrase>], gutter: f64) -> usize {
    let middle = |is_left: bool| {
        let side = rows.iter().flatten().filter(|phrase| (phrase.start < gutter) == is_left);
        let mut turns: Vec<usize> = side.map(|phrase| phrase.drawn).collect();
        turns.sort();
        turns.get(turns.len() / 2).copied().unwrap_or(0)
    };
    let (left, right) = (middle(true), middle(false));
    let on_first_side = |phrase: &&Phrase| (phrase.start < gutter) == (left < right);
    let has = |row: &Vec<Phrase>, is_late: bool| {
        row.iter().filter(on_first_side).any(|phrase| (phrase.drawn > left.max(right)) == is_late)
    };
    let first_column = rows.iter().rposition(|row| has(row, false)).map_or(rows.len(), |last| last + 1);
    first_column + rows[first_column..].iter().take_while(|row| !has(row, true)).count()
}

/// A place across the page that a run of rows leaves clear.
fn best_gutter(rows: &Rows) -> Option<(f64, Range<usize>)> {
    let mut edges: BTreeMap<i32, usize> = BTreeMap::new();
    for phrase in rows.iter().flatten().filter(|phrase| is_prose(phrase)) {
        *edges.entry(phrase.start.round() as i32 - 2).or_default() += 1;
        *edges.entry(phrase.end.round() as i32 + 2).or_default() += 1;
    }
    let mut best = None;
    for gutter in edges.into_iter().filter(|(_, lines)| *lines >= FEWEST_LINES - 1).map(|(edge, _)| f64::from(edge)) {
        let mut start = 0;
        for run in rows.split(|row| row.iter().any(|phrase| phrase.start < gutter && gutter < phrase.end)) {
            let score = column_lines(run, gutter);
            if score >= FEWEST_LINES && best.as_ref().is_none_or(|(best, _)| score > *best) {
                best = Some((score, (gutter, start..start + run.len())));
            }
            start += run.len() + 1;
        }
    }
    best.map(|(_, found)| found)
}

/// The lines of prose on the shorter side, or none if the two sides were drawn row by row, as a table is.
fn column_lines(rows: &[Vec<Phrase>], gutter: f64) -> usize {
    let left = rows.iter().filter_map(|row| row.iter().rfind(|phrase| phrase.start < gutter));
    let right = rows.iter().filter_map(|row| row.iter().find(|phrase| phrase.start >= gutter));
    let mut turns: Vec<_> =
        left.clone().map(|phrase| (phrase.drawn, 0)).chain(right.clone().map(|phrase| (phrase.drawn, 1))).collect();
    turns.sort();
    let changes = turns.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    let lines = left.filter(|phrase| is_prose(phrase)).count().min(right.filter(|phrase| is_prose(phrase)).count());
    if changes <= 2 + lines / 4 { lines } else { 0 }
}

fn is_prose(phrase: &Phrase) -> bool {
    phrase.end - phrase.start > phrase.size * NARROWEST_PROSE
}
