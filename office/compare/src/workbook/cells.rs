//! The cells of one sheet that changed. An inserted or deleted row does not make all those below it count as changed.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_office_xlsx::Area;
use deskhand_protocol::{CellChange, CellContent, Fate, Message, Section};

use super::read::{Cell, Row, Rows};
use crate::align::{Pair, align, overlap};
use crate::{MOST_IN_SECTION, fingerprint};

const MOST_CHARACTERS: usize = 1_000;

/// The number of a row in the old and the new version.
type Lines = (Option<u32>, Option<u32>);

pub fn compare(old: &Rows, new: &Rows) -> Section {
    let lines: BTreeSet<u32> = old.keys().chain(new.keys()).copied().collect();
    let by_address =
        Changes::find(old, new, &lines.into_iter().map(|line| (Some(line), Some(line))).collect::<Vec<_>>());
    let aligned = (by_address.count > 1).then(|| Changes::find(old, new, &aligned(old, new)));
    aligned.filter(|aligned| aligned.count < by_address.count).unwrap_or(by_address).section()
}

/// The share of values that two sheets have in common.
pub fn likeness(old: &Rows, new: &Rows) -> f32 {
    let [old, new] = [old, new].map(|rows| {
        let mut all: Vec<u64> = rows.values().flat_map(values).collect();
        all.sort_unstable();
        all
    });
    if old.is_empty() && new.is_empty() { 1.0 } else { overlap(&old, &new) }
}

/// Each value with its column, sorted.
fn values(row: &Row) -> Vec<u64> {
    let filled = row.iter().filter(|(_, cell)| !cell.value.is_empty());
    let mut values: Vec<u64> = filled.map(|(column, cell)| fingerprint((column, &cell.value))).collect();
    values.sort_unstable();
    values
}

fn aligned(old: &Rows, new: &Rows) -> Vec<Lines> {
    let [old_lines, new_lines] = [old, new].map(|rows| rows.keys().copied().collect::<Vec<_>>());
    let [old, new] = [old, new].map(|rows| rows.values().map(values).collect::<Vec<_>>());
    let lines = |pair| match pair {
        Pair::Removed(one) => (Some(old_lines[one]), None),
        Pair::Added(other) => (None, Some(new_lines[other])),
        Pair::Both(one, other) => (Some(old_lines[one]), Some(new_lines[other])),
    };
    // One value in common is enough for a row of totals, which keeps only its label.
    let likeness = |one: usize, other: usize| match overlap(&old[one], &new[other]) {
        0.0 => 0.0,
        share => 0.4 + 0.6 * share,
    };
    align(&old, &new, likeness).into_iter().map(lines).collect()
}

#[derive(Default)]
struct Changes {
    listed: Vec<CellChange>,
    count: usize,
    moved_rows: usize,
    restyled: usize,
    restyled_area: Option<Area>,
}

impl Changes {
    fn find(old: &Rows, new: &Rows, lines: &[Lines]) -> Self {
        let moves: BTreeMap<u32, u32> = lines.iter().filter_map(|(old, new)| old.zip(*new)).collect();
        let (mut changes, no_row, no_cell) = (Self::default(), Row::new(), Cell::default());
        changes.moved_rows = moves.iter().filter(|(old, new)| old != new).count();
        for &(old_line, new_line) in lines {
            let before = old_line.and_then(|line| old.get(&line)).unwrap_or(&no_row);
            let after = new_line.and_then(|line| new.get(&line)).unwrap_or(&no_row);
            let line = new_line.or(old_line).unwrap_or(1);
            for &column in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
                let [one, other] = [before, after].map(|row| row.get(&column).unwrap_or(&no_cell));
                let same_formula = match changes.moved_rows {
                    0 => one.formula == other.formula,
                    _ => follow(&one.formula, &moves) == other.formula,
                };
                let place = Area { top: line, left: column, bottom: line, right: column };
                if one.value != other.value || !same_formula {
                    changes.add(place, one, other);
                } else if one.style != other.style && old_line.is_some() && new_line.is_some() {
                    changes.restyled += 1;
                    changes.restyled_area = Some(changes.restyled_area.map_or(place, |area| area.joined(place)));
                }
            }
        }
        changes
    }

    fn add(&mut self, place: Area, old: &Cell, new: &Cell) {
        let short = |text: &str| match text.char_indices().nth(MOST_CHARACTERS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        let content = |cell: &Cell| CellContent { value: short(&cell.value), formula: short(&cell.formula) };
        self.count += 1;
        if self.listed.len() < MOST_IN_SECTION {
            self.listed.push(CellChange { address: place.to_string(), old: content(old), new: content(new) });
        }
    }

    fn section(self) -> Section {
        let moved = (self.moved_rows > 0).then(|| Message::new("compared-rows-moved").count("count", self.moved_rows));
        let restyled = self.restyled_area.map(|area| {
            Message::new("compared-cells-restyled").count("count", self.restyled).with("range", area.to_string())
        });
        let fate = match restyled {
            _ if self.count + self.moved_rows > 0 => Fate::Edited,
            Some(_) => Fate::Restyled,
            None => Fate::Same,
        };
        let (notes, unlisted) = (moved.into_iter().chain(restyled).collect(), self.count - self.listed.len());
        Section { fate, notes, cells: self.listed, unlisted, ..Section::default() }
    }
}

/// `formula` as it reads once the rows of its own sheet have moved.
fn follow(formula: &str, moves: &BTreeMap<u32, u32>) -> String {
    let is_part = |letter: char| letter.is_alphanumeric() || matches!(letter, '$' | '_' | '.');
    let (mut followed, mut is_text, mut is_elsewhere) = (String::new(), false, false);
    for piece in formula.split_inclusive(|letter| !is_part(letter)) {
        let word = piece.trim_end_matches(|letter| !is_part(letter));
        let (column, ending) = (word.trim_end_matches(|letter: char| letter.is_ascii_digit()), &piece[word.len()..]);
        let letters = column.trim_matches('$');
        let is_cell = (1..=3).contains(&letters.len()) && letters.bytes().all(|letter| letter.is_ascii_uppercase());
        let row = word[column.len()..].parse().ok().and_then(|row| moves.get(&row));
        match row.filter(|_| is_cell && !is_text && !is_elsewhere && !["(", "!"].contains(&ending)) {
            Some(row) => followed += &format!("{column}{row}{ending}"),
            None => followed += piece,
        }
        is_text ^= ending == "\"";
        is_elsewhere = ending == "!" || is_elsewhere && ending == ":";
    }
    followed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_references_to_this_sheet_follow_their_rows() {
        let moves = BTreeMap::from([(2, 3), (10, 11)]);
        let followed = follow(r#"SUM($B$2:B10)*LOG10(C2)+Q2!A2:A10&"B2"&2+A5"#, &moves);
        assert_eq!(followed, r#"SUM($B$3:B11)*LOG10(C3)+Q2!A2:A10&"B2"&2+A5"#);
    }
}
