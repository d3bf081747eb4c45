//! Prints text and tables as Markdown that shows them as they are.

use crate::error::Result;
use crate::table::{Grid, Number, Row, Unit, Value, check_size, title_rows};
use crate::text::count;

/// Escapes only what could be taken for markup, because a model reads the result and may quote from it.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for (index, letter) in text.char_indices() {
        let rest = &text[index + letter.len_utf8()..];
        let is_markup = match letter {
            '\\' | '|' | '*' | '`' | '[' | ']' | '~' => true,
            '_' => !(previous.is_alphanumeric() && rest.starts_with(char::is_alphanumeric)),
            '<' => !rest.starts_with(' '),
            '&' => rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '#').starts_with(';'),
            _ => false,
        };
        match letter {
            '\n' => escaped.push_str("<br>"),
            _ if letter.is_control() => escaped.push(' '),
            _ if is_markup => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
        previous = letter;
    }
    escaped
}

/// Keeps escaped text that stands alone on a line from being taken for a heading, list or quote.
pub fn paragraph(escaped: &str) -> String {
    let text = escaped.trim();
    let after_digits = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &text[..text.len() - after_digits.len()];
    let is_markup = match digits {
        "" => text.starts_with(['#', '>']) || ["- ", "+ ", "--"].iter().any(|mark| text.starts_with(mark)),
        _ => after_digits.starts_with(". ") || after_digits.starts_with(") "),
    };
    if is_markup { format!("{digits}\\{after_digits}") } else { text.to_owned() }
}

pub fn link(escaped: &str, address: &str) -> String {
    let address = address.replace(' ', "%20").replace('(', "%28").replace(')', "%29").replace('|', "%7C");
    format!("[{escaped}]({})", address.replace(|letter: char| letter.is_control() || letter == '<', ""))
}

/// Rows of escaped cells, the first of which is the header.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate().filter(|_| width > 0) {
        // Markdown pads short rows by itself, but takes the table's width from the header.
        let length = if index == 0 { width } else { row.len().max(1) };
        lines.push(line((0..length).map(|column| row.get(column).map_or("", String::as_str))));
        if index == 0 {
            lines.push(line((0..width).map(|_| "---")));
        }
    }
    lines.join("\n")
}

fn line(cells: impl Iterator<Item = impl AsRef<str>>) -> String {
    cells.fold(String::from("|"), |line, cell| line + " " + cell.as_ref() + " |")
}

/// A sheet or CSV file, without its empty rows and columns. `max_rows` does not count the header.
pub fn grid(grid: &Grid, max_rows: usize) -> Result<String> {
    let (titles, rows) = grid.rows.split_at(title_rows(&grid.rows));
    let Some((header, body)) = rows.split_first() else { return Ok("*Empty.*".into()) };
    let (shown, left_out) = body.split_at(max_rows.min(body.len()));

    // For each column that holds anything, how many more of its cells are numbers than are not.
    let mut numeric: Vec<Option<isize>> = vec![None; grid.width()];
    for (index, row) in rows[..=shown.len()].iter().enumerate() {
        for (balance, cell) in numeric.iter_mut().zip(&row.cells).filter(|(_, cell)| !cell.is_empty()) {
            let is_number = matches!(cell, Value::Number(_)) || cell.text().is_some_and(crate::table::is_number);
            *balance.get_or_insert(0) += if index == 0 {
                0
            } else if is_number {
                1
            } else {
                -1
            };
        }
    }
    let columns: Vec<usize> = (0..numeric.len()).filter(|&column| numeric[column].is_some()).collect();
    check_size(columns.len().saturating_mul(shown.len()), 0)?;

    let cells = |row: &Row| line(columns.iter().map(|&column| cell(row.cell(column))));
    let mut lines: Vec<String> =
        titles.iter().flat_map(Row::filled).map(|title| paragraph(&cell(title)) + "\n").collect();
    lines.push(cells(header));
    lines.push(line(columns.iter().map(|&column| if numeric[column] > Some(0) { "---:" } else { "---" })));
    lines.extend(shown.iter().map(cells));
    if !left_out.is_empty() {
        lines.push(format!("\n*{} not shown, of {} in all.*", count(left_out.len(), "more row"), body.len()));
    }
    Ok(lines.join("\n"))
}

fn cell(value: &Value) -> String {
    match value {
        Value::Text(text) => escape(text),
        Value::Number(Number { value, unit: Unit::Percent, .. }) => format!("{}%", Number::plain(value * 100.0)),
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::{Block, Style, parse, plain_text};

    #[test]
    fn any_text_survives_a_table_cell() {
        let mut random = fastrand::Rng::with_seed(4);
        let pieces =
            ["a", "1", " ", "|", "\\", "*", "_", "`", "[", "](x)", "<b>", "<", "&amp;", "&", "~", "!", "#", "\n"];
        for _ in 0..3000 {
            let text: String = (0..random.usize(1..8)).map(|_| random.choice(pieces).unwrap()).collect();
            let markdown = table(&[vec![escape(&text), "end".into()]]);
            let document = parse(&markdown, &mut Vec::new()).unwrap();
            let [Block::Table(table)] = &document.blocks[..] else { panic!("{markdown} is not a table") };
            let spans = &table.rows[0][0];
            assert_eq!(plain_text(spans), text.trim_matches(' '), "{markdown}");
            assert!(spans.iter().all(|span| span.style == Style::default() && span.link.is_none()), "{markdown}");
        }
    }
}
