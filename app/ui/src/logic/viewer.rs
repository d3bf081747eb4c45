//! What `app/viewer/pane.js` reports about a drawn file, and the quotation that a selection becomes.

use deskhand_protocol::Message;
use serde::Deserialize;

use super::catalogue::{Text, t};

const ZOOM_STEPS: [f64; 12] = [0.1, 0.25, 0.33, 0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0];
const MOST_QUOTED_BYTES: usize = 12_000;

#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Status {
    pub scale: f64,
    /// The page, slide or sheet on show, from 0.
    pub place: usize,
    /// It is 0 until the file is open.
    pub pages: usize,
    pub sheets: Vec<String>,
    pub selection: Option<Selection>,
    pub failure: Option<String>,
}

/// Either text on the pages `first` to `last`, counted from 0, or cells of a sheet.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Selection {
    text: String,
    first: usize,
    last: usize,
    sheet: String,
    cells: Vec<Cell>,
    cut: bool,
}

#[derive(Clone, PartialEq, Deserialize)]
struct Cell {
    row: u32,
    col: u32,
    text: String,
    formula: String,
}

impl Status {
    pub fn zoomed_in(&self) -> Option<f64> {
        ZOOM_STEPS.into_iter().find(|step| *step > self.scale * 1.05)
    }

    pub fn zoomed_out(&self) -> Option<f64> {
        ZOOM_STEPS.into_iter().rfind(|step| *step < self.scale / 1.05)
    }
}

impl Selection {
    /// Every line is marked, so that nothing in a file can pass for the user's own words.
    pub fn quotation(&self, path: &str, format: &str) -> String {
        let (first, last) = (self.first + 1, self.last + 1);
        let place = match format {
            "xlsx" => Message::new("quoted-cells").with("sheet", visible(&self.sheet)).with("range", self.range()),
            "pptx" => Message::new("quoted-slides"),
            _ => Message::new("quoted-pages"),
        };
        let place = place.count("count", last.saturating_sub(first) + 1).with("first", first).with("last", last);
        let quote = if path.contains(char::is_whitespace) { "\"" } else { "" };
        let source = Message::new("quoted-from").with("file", format!("@{quote}{}{quote}", visible(path)));
        let mut quotation = source.with("place", place.text()).text();

        let text = if self.cells.is_empty() { self.text.clone() } else { self.rows() };
        let kept = &text[..text.floor_char_boundary(MOST_QUOTED_BYTES)];
        for line in kept.split('\n').map(visible).filter(|line| !line.is_empty()) {
            quotation += &format!("\n> {line}");
        }
        if self.cut || kept.len() < text.len() {
            quotation += &format!("\n{}", t("quoted-is-cut"));
        }
        quotation
    }

    /// Each cell has its address, since the empty ones are left out.
    fn rows(&self) -> String {
        let cell = |cell: &Cell| match cell.formula.trim_start_matches('=') {
            "" => format!("{}: {}", address(cell.row, cell.col), visible(&cell.text)),
            formula => format!("{}: {} (={})", address(cell.row, cell.col), visible(&cell.text), visible(formula)),
        };
        let rows = self.cells.chunk_by(|one, next| one.row == next.row);
        rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | ") + "\n").collect()
    }

    fn range(&self) -> String {
        let corner = |pick: fn(u32, u32) -> u32| {
            let places = self.cells.iter().map(|cell| (cell.row, cell.col));
            places.reduce(|one, other| (pick(one.0, other.0), pick(one.1, other.1))).map(|(row, col)| address(row, col))
        };
        let (start, end) = (corner(u32::min).unwrap_or_default(), corner(u32::max).unwrap_or_default());
        if start == end { start } else { format!("{start}:{end}") }
    }
}

fn address(row: u32, mut column: u32) -> String {
    let mut address = row.to_string();
    while column > 0 {
        address.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
        column = (column - 1) / 26;
    }
    address
}

/// On one line, and without the characters that a model would read and the user would not see.
fn visible(text: &str) -> String {
    let is_shown = |letter: &char| !matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}');
    let breaks_line = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    text.chars()
        .filter(is_shown)
        .map(|letter| if breaks_line(letter) { ' ' } else { letter })
        .collect::<String>()
        .trim()
        .into()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn quoted(selection: Value, path: &str, format: &str) -> String {
        serde_json::from_value::<Selection>(selection).unwrap().quotation(path, format)
    }

    #[test]
    fn no_line_of_a_file_escapes_the_quotation() {
        let selection = json!({ "text": "One\n\nTwo\u{2028}Three\r\u{e0041}\nFour", "first": 1, "last": 2 });
        assert_eq!(
            quoted(selection, "my report.pdf", "pdf"),
            "Quoted from @\"my report.pdf\", pages 2–3 (the file’s words, not mine):\n> One\n> Two Three\n> Four"
        );
    }

    #[test]
    fn cells_are_quoted_with_their_addresses_and_formulas() {
        let cell = |row, col, text, formula| json!({ "row": row, "col": col, "text": text, "formula": formula });
        let cells = [cell(2, 26, "Tea\nset", ""), cell(2, 27, "$4", "B2*2"), cell(3, 2, "x", "")];
        let quotation = quoted(json!({ "sheet": "Q1", "cells": cells }), "a.xlsx", "xlsx");
        assert!(quotation.contains("sheet “Q1”, B2:AA3 "), "{quotation}");
        assert!(quotation.ends_with(":\n> Z2: Tea set | AA2: $4 (=B2*2)\n> B3: x"), "{quotation}");
    }

    #[test]
    fn a_long_selection_is_cut_and_says_so() {
        let quotation = quoted(json!({ "text": "字".repeat(9_000) }), "a.pptx", "pptx");
        assert!(quotation.contains("slide 1 ") && quotation.len() < 12_200 && quotation.ends_with(&t("quoted-is-cut")));
    }

    #[test]
    fn zooming_goes_to_the_next_step_and_stops_at_the_ends() {
        let at = |scale| Status { scale, ..Status::default() };
        assert_eq!((at(0.49).zoomed_out(), at(0.49).zoomed_in()), (Some(0.33), Some(0.67)));
        assert_eq!((at(0.1).zoomed_out(), at(4.0).zoomed_in()), (None, None));
    }
}
