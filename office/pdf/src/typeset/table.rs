//! Sets a table: fits its columns to the page, and makes a slab of each row.

use std::collections::VecDeque;

use deskhand_office_core::markdown::{Content, Span, Table, plain_text};
use deskhand_office_core::table::is_number;
use pulldown_cmark::Alignment;

use super::blocks::{Setter, is_right_to_left};
use super::pages::{Role, Slab};
use super::shape::Look;
use crate::marks::{ACCENT, INK, Mark, RULE, TINT, WHITE, moved};

const SIZE: f32 = 9.5;
const SMALLEST_SIZE: f32 = 5.5;
/// In ems, on each side of a cell.
const PADDING: f32 = 0.65;
/// In ems. A longer word, such as an address, is cut and does not widen its column.
const LONGEST_WORD: f32 = 12.0;
/// A taller row may be divided between pages.
const TALLEST_ROW: f32 = 200.0;

impl Setter<'_> {
    pub fn table(&mut self, table: &Table, room: f32) -> Vec<Slab> {
        let count = table.alignments.len();
        let (least, most) = self.measure(table);
        let fitting_size = room / least.iter().sum::<f32>();
        if fitting_size < SMALLEST_SIZE {
            self.warnings
                .push(format!("a table of {count} columns is too wide, so its words and numbers are cut; split it"));
        }
        let size = fitting_size.clamp(SMALLEST_SIZE, SIZE);
        let widths: Vec<f32> = fit(&least, &most, room / size).iter().map(|ems| ems * size).collect();
        let alignments: Vec<_> = (0..count).map(|column| alignment(table, column)).collect();
        let right_to_left = table.rows.first().is_some_and(|header| is_right_to_left(&header.concat()));

        let mut slabs = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            if index == 0 && row.iter().all(Vec::is_empty) {
                continue;
            }
            let (mut cells, mut x) = (Vec::new(), 0.0);
            for ((spans, width), alignment) in row.iter().zip(&widths).zip(&alignments) {
                let padding = (size * PADDING).min(width / 4.0);
                let lines = self.paragraph(spans, look(index, size), width - 2.0 * padding, *alignment);
                cells.push((padding + if right_to_left { room - x - width } else { x }, VecDeque::from(lines)));
                x += width;
            }
            let mut parts = divide(cells, size * 0.42);
            let is_repeatable = index == 0 && parts.len() == 1;
            for part in &mut parts {
                let fill = if index == 0 { Some(ACCENT) } else { (index % 2 == 0).then_some(TINT) };
                part.marks.splice(..0, fill.map(|fill| Mark::rectangle(0.0, 0.0, room, part.height, fill)));
                part.role = if is_repeatable { Role::Header } else { Role::Row };
            }
            if let Some(last) = parts.last_mut() {
                last.marks.push(Mark::rectangle(0.0, last.height - 0.5, room, 0.5, RULE));
                last.keep_with_next = index + 1 < table.rows.len() && (index < 2 || index + 2 == table.rows.len());
            }
            slabs.extend(parts);
        }
        slabs
    }

    /// In ems, the width that each column needs for its words to stay whole, and for its lines to.
    fn measure(&mut self, table: &Table) -> (Vec<f32>, Vec<f32>) {
        let empty = vec![1.0 + 2.0 * PADDING; table.alignments.len()];
        let (mut least, mut most) = (empty.clone(), empty);
        for (index, row) in table.rows.iter().enumerate() {
            for ((spans, least), most) in row.iter().zip(&mut least).zip(&mut most) {
                let text = self.shaper.shape(self.pieces(spans), look(index, 1.0));
                let picture = if spans.iter().any(is_picture) { LONGEST_WORD } else { 0.0 };
                // Dates and short names read badly on two lines.
                let whole = if text.width() < 6.0 { text.width() } else { text.widest_word().min(LONGEST_WORD) };
                *least = least.max(whole + 2.0 * PADDING);
                *most = most.max(text.width().max(picture) + 2.0 * PADDING);
            }
        }
        (least, most)
    }
}

fn is_picture(span: &Span) -> bool {
    matches!(span.content, Content::Image { .. })
}

fn look(row: usize, size: f32) -> Look {
    if row == 0 { Look::sized(size, WHITE).bold() } else { Look::sized(size, INK) }
}

/// A column of numbers is set to the right unless the Markdown says otherwise.
fn alignment(table: &Table, column: usize) -> Alignment {
    let cells = table.rows.iter().skip(1).map(|row| plain_text(&row[column]));
    let mut filled = cells.filter(|cell| cell.contains(char::is_alphanumeric)).peekable();
    match table.alignments[column] {
        Alignment::None if column > 0 && filled.peek().is_some() && filled.all(|cell| is_number(&cell)) => {
            Alignment::Right
        }
        given => given,
    }
}

/// Widths that fill `room`. Narrow columns get all they want first, so that only long prose wraps.
fn fit(least: &[f32], most: &[f32], room: f32) -> Vec<f32> {
    let capped = |cap: f32| least.iter().zip(most).map(move |(least, most)| most.min(cap).max(*least));
    let (mut low, mut high) = (0.0, room);
    for _ in 0..20 {
        let cap = (low + high) / 2.0;
        if capped(cap).sum::<f32>() > room { high = cap } else { low = cap }
    }
    let scale = room / capped(low).sum::<f32>();
    capped(low).map(|width| width * scale).collect()
}

/// Sets the lines of each cell side by side, in as few slabs as their height allows.
fn divide(mut cells: Vec<(f32, VecDeque<Slab>)>, padding: f32) -> Vec<Slab> {
    let mut parts: Vec<Slab> = Vec::new();
    loop {
        let top = if parts.is_empty() { padding } else { 0.0 };
        let mut part = Slab::of(top, Vec::new());
        for (x, lines) in &mut cells {
            let mut used = 0.0;
            let fitting = lines.iter().take_while(|line| {
                used += line.height;
                used <= TALLEST_ROW
            });
            let count = fitting.count().max(1).min(lines.len());
            let cell = Slab::stacked(lines.drain(..count));
            part.height = part.height.max(top + cell.height);
            part.marks.extend(moved(cell.marks, *x, top));
            part.notes.extend(cell.notes);
        }
        let is_last = cells.iter().all(|(_, lines)| lines.is_empty());
        if is_last {
            part.height = (part.height + padding).max(padding * 5.0);
        }
        parts.push(part);
        if is_last {
            return parts;
        }
    }
}
