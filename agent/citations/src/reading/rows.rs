//! Reading a table's row, in which a cell takes its subject, unit and date from the heads.

use std::ops::Range;

use super::{Date, Reading, Value, add_terms, read};

/// A longer cell is read no further.
const CELL_BYTES: usize = 1_500;

pub fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|') || line.matches(" | ").count() > 1 || line.trim().contains('\t')
}

/// The line of dashes under a table's heads.
pub fn is_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.chars().all(|letter| "|-: \t\r\n".contains(letter))
}

pub fn cells(line: &str) -> Vec<Range<usize>> {
    let separator = if line.contains('|') { '|' } else { '\t' };
    let cuts = line.match_indices(separator).map(|(at, _)| at).filter(|at| !line[..*at].ends_with('\\'));
    let mut start = 0;
    let mut cells: Vec<_> = cuts.chain([line.len()]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
    cells.pop_if(|last| line[last.clone()].trim().is_empty());
    if separator == '|' && cells.first().is_some_and(|first| line[first.clone()].trim().is_empty()) {
        cells.remove(0);
    }
    cells
}

/// A head or a caption, whose "m" or "000s" is a scale.
pub fn read_head(text: &str) -> Reading {
    let text = &text[..text.floor_char_boundary(CELL_BYTES)];
    let mut head = read(text);
    let has = |words: &[&str]| text.split(|letter: char| !letter.is_alphanumeric()).any(|word| words.contains(&word));
    if has(&["m", "M"]) && head.unit.is_some() {
        head.scale = Some(1e6);
    } else if has(&["000s"]) || text.contains("'000") {
        head.scale = Some(1e3);
    }
    // "Year" heads a column of dates, and is no unit.
    if !text.contains(['(', '（', ',', '/', ':', '：', '%']) && head.unit.is_some_and(|unit| unit.family.is_none()) {
        head.unit = None;
    }
    head.facts.truncate(4);
    head
}

pub fn heads(line: &str) -> Vec<Reading> {
    cells(line).into_iter().map(|cell| read_head(&line[cell])).collect()
}

pub fn read_row(line: &str, heads: &[Reading], caption: &Reading) -> Reading {
    let cells = cells(line);
    let text = |cell: &Range<usize>| &line[cell.start..line.floor_char_boundary(cell.end.min(cell.start + CELL_BYTES))];
    let label = cells.first().map(|cell| read_head(text(cell))).unwrap_or_default();
    let readings: Vec<_> = cells.iter().map(|cell| read(text(cell))).collect();
    // The cells before the first amount name the row.
    let naming = readings.iter().take(3).take_while(|cell| cell.facts.iter().all(|fact| fact.amount().is_none()));
    let mut subject = label.terms.clone();
    naming.clone().for_each(|cell| add_terms(&mut subject, &cell.terms));
    let is_dated =
        |(index, _): &(usize, &Reading)| *index == 0 || heads.get(*index).is_none_or(|head| head.terms.is_empty());
    let row_dates: Vec<Date> = naming.enumerate().filter(is_dated).flat_map(|(_, cell)| cell.dates()).take(2).collect();
    let (mut row, blank) = (Reading::default(), Reading::default());
    for (index, (cell, reading)) in cells.iter().zip(readings).enumerate() {
        let head = heads.get(index).unwrap_or(&blank);
        let corner = heads.first().unwrap_or(&blank);
        let has_measure = |head: &&Reading| head.scale.is_some() || head.unit.is_some();
        for mut fact in reading.facts {
            fact.span = fact.span.start + cell.start..fact.span.end + cell.start;
            add_terms(&mut fact.about, subject.iter().chain(&head.terms));
            let tones = || head.clauses.iter().chain(&label.clauses).map(|clause| clause.tone);
            fact.tone.per = fact.tone.per.or_else(|| tones().find_map(|tone| tone.per));
            if let (Value::Amount(amount), true) = (&mut fact.value, index > 0) {
                if let Some(head) = [head, &label].into_iter().find(has_measure) {
                    amount.inherit(head.scale, head.unit);
                } else if let Some(wide) = [corner, caption].into_iter().find(has_measure) {
                    // What heads the whole table may not hold for this column.
                    let written = amount.number.value;
                    amount.inherit(wide.scale, wide.unit.filter(|unit| unit.family.is_some()));
                    amount.number.other = amount.number.other.or(Some(written));
                }
                if fact.periods.is_empty() {
                    fact.periods = head.dates().chain(row_dates.iter().copied()).collect();
                }
            }
            row.facts.push(fact);
        }
        add_terms(&mut row.terms, reading.terms.iter().chain(&head.terms));
        row.clauses.extend(reading.clauses);
        for cue in reading.cues.iter().chain(&head.cues) {
            if !row.cues.contains(cue) {
                row.cues.push(*cue);
            }
        }
    }
    row
}
