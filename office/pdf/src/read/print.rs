//! Prints a page's letters as Markdown, line for line, with headings and tables where the layout shows them.

use std::cmp::Reverse;

use deskhand_office_core::markdown::print::{escape, paragraph, table};

use super::columns::blocks;
use super::content::Letter;
use super::rows::{Phrase, joined, phrases, rows};

/// As multiples of the size of the page's ordinary text.
const HEADING_SIZE: f64 = 1.22;
/// In ems, from baseline to baseline.
const PARAGRAPH_GAP: f64 = 1.8;
const TABLE_GAP: f64 = 3.2;

pub fn page(letters: &[Letter]) -> Vec<String> {
    let mut sizes: Vec<f64> = letters.iter().map(|letter| letter.size).collect();
    sizes.sort_by(f64::total_cmp);
    let ordinary = sizes.get(sizes.len() * 2 / 3).copied().unwrap_or(0.0);
    let mut letters: Vec<&Letter> = letters.iter().collect();
    letters.sort_by_key(|letter| letter.direction);
    let mut directions: Vec<_> = letters.chunk_by(|a, b| a.direction == b.direction).collect();
    directions.sort_by_key(|letters| Reverse(letters.len()));
    let blocks = directions.into_iter().flat_map(|letters| blocks(rows(phrases(letters.iter().copied()))));
    blocks.flat_map(|rows| block(&rows.into_iter().map(joined).collect::<Vec<_>>(), ordinary)).collect()
}

fn block(mut rows: &[Vec<Phrase>], ordinary: f64) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    let mut above: Option<&Phrase> = None;
    while let Some(row) = rows.first() {
        let length = table_length(rows);
        if length > 1 {
            parts.push(grid(&cells(&rows[..length])));
            (rows, above) = (&rows[length..], None);
            continue;
        }
        let mut texts: Vec<String> = row.iter().map(|phrase| escape(&phrase.text())).collect();
        if row.iter().all(Phrase::is_right_to_left) {
            texts.reverse();
        }
        let (text, first) = (texts.join("  "), &row[0]);
        let is_large = |phrase: &Phrase| phrase.size > ordinary * HEADING_SIZE;
        let follows = above.is_some_and(|above| {
            is_large(above) == is_large(first)
                && first.baseline - above.baseline < first.size.min(above.size) * PARAGRAPH_GAP
        });
        match parts.last_mut().filter(|_| follows) {
            Some(last) if is_large(first) => last.extend([" ", &text]),
            Some(last) => last.extend(["\n", &line(&text)]),
            None if is_large(first) => parts.push(format!("### {text}")),
            None => parts.push(line(&text)),
        }
        (rows, above) = (&rows[1..], Some(first));
    }
    parts
}

/// Forms and the labels of charts leave most cells empty, and read better without them.
fn grid(rows: &[Vec<String>]) -> String {
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>();
    if rows.iter().map(|row| filled(row).len()).sum::<usize>() * 4 > rows.len() * rows[0].len() {
        return table(rows);
    }
    rows.iter().map(|row| line(&filled(row).join("  "))).collect::<Vec<_>>().join("\n")
}

/// A line that starts with a number is most often the item of a list, and may stay one.
fn line(escaped: &str) -> String {
    if escaped.starts_with(|letter: char| letter.is_ascii_digit()) { escaped.into() } else { paragraph(escaped) }
}

/// How many of the first rows make a table. A row with one cell may continue a cell above it.
fn table_length(rows: &[Vec<Phrase>]) -> usize {
    // A bullet or a line number before some text makes no table.
    let has_cells = |row: &[Phrase]| row.len() > 2 || (row.len() == 2 && row[0].end - row[0].start > row[0].size * 1.3);
    let mut length = usize::from(has_cells(&rows[0]));
    for (index, row) in rows.iter().enumerate().skip(1) {
        let Some(last) = rows[..length].last() else { break };
        let crossed = last.iter().filter(|cell| cell.start < row[0].end && row[0].start < cell.end).count();
        if row[0].baseline - rows[index - 1][0].baseline > row[0].size * TABLE_GAP || index > length + 8 {
            break;
        } else if has_cells(row) || row.len() > 1 && length > 1 {
            length = index + 1;
        } else if crossed > 1 {
            break;
        }
    }
    length
}

/// The fullest rows give the columns. Each phrase goes to the one that it overlaps most, so empty cells stay empty.
fn cells(rows: &[Vec<Phrase>]) -> Vec<Vec<String>> {
    let mut by_fullness: Vec<&Vec<Phrase>> = rows.iter().collect();
    by_fullness.sort_by_key(|row| Reverse(row.len()));
    let fullest = by_fullness[0].len();
    let overlap = |(start, end): &(f64, f64), phrase: &Phrase| end.min(phrase.end) - start.max(phrase.start);
    let mut columns: Vec<(f64, f64)> = Vec::new();
    for phrase in by_fullness.into_iter().flatten() {
        match &mut columns.iter_mut().filter(|column| overlap(column, phrase) > 0.0).collect::<Vec<_>>()[..] {
            [] => columns.push((phrase.start, phrase.end)),
            [only] => **only = (only.0.min(phrase.start), only.1.max(phrase.end)),
            _ => {}
        }
    }
    columns.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A centred heading may miss the short numbers at the edge of its column.
    columns.dedup_by(|right, left| {
        let has = |row: &[Phrase], column: &(f64, f64)| row.iter().any(|phrase| overlap(column, phrase) > 0.0);
        let is_one = right.0 - left.1 < rows[0][0].size * 1.5
            && !rows.iter().any(|row| row.len() * 2 > fullest && has(row, left) && has(row, right));
        if is_one {
            left.1 = right.1;
        }
        is_one
    });
    let row = |row: &Vec<Phrase>| {
        let mut cells = vec![String::new(); columns.len()];
        for phrase in row {
            let best =
                cells.iter_mut().zip(&columns).max_by(|a, b| overlap(a.1, phrase).total_cmp(&overlap(b.1, phrase)));
            if let Some((cell, _)) = best {
                cell.extend([if cell.is_empty() { "" } else { " " }, &escape(&phrase.text())]);
            }
        }
        cells
    };
    rows.iter().map(row).collect()
}
