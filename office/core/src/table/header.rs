//! Finds the row that names the columns, and makes the names.

use std::collections::HashMap;

use super::{Row, Value, name_key, number};

const MOST_ROWS_ABOVE: usize = 30;
const ROWS_TO_CONFIRM: usize = 20;

/// The index of the header: the last row that everything above it is too slight to compete with.
pub(super) fn find(rows: &[Row]) -> usize {
    (1..rows.len().min(MOST_ROWS_ABOVE)).rev().find(|&index| is_header(rows, index)).unwrap_or(0)
}

/// How many rows at the top are lone titles above the table.
pub fn title_rows(rows: &[Row]) -> usize {
    rows[..find(rows)].iter().take_while(|row| row.filled().count() == 1).count()
}

fn is_header(rows: &[Row], index: usize) -> bool {
    let (above, row) = (&rows[..index], &rows[index]);
    let below = &rows[index + 1..rows.len().min(index + 1 + ROWS_TO_CONFIRM)];
    if row.extent() > 1 && !row.has_figures() && !is_preamble(row) && above.iter().all(is_preamble) {
        return true;
    }
    if let [titles @ .., upper] = above
        && titles.iter().all(|title| title.filled().count() == 1)
        && is_lower_header(upper, row)
        && below.first().is_some_and(Row::has_figures)
    {
        return true;
    }
    let names = row.filled().count();
    let is_sparse = |other: &Row| names >= 3 && other.filled().count() * 2 <= names;
    let is_slighter =
        |other: &Row| other.filled().count() < names && (other.extent() < row.extent() || is_sparse(other));
    if !above.iter().all(is_slighter) {
        return false;
    }
    // Under mere titles, years and months can be column names.
    let under_titles = above.iter().all(|other| other.filled().count() == 1);
    if row.has_figures() && !under_titles && !row.follows_gap {
        return false;
    }
    // One row with a field too many must not pass for the header of a wider table.
    let rival_width = above.iter().filter(|other| !is_sparse(other)).map(Row::extent).max().unwrap_or(1);
    let wider_rows = below.iter().filter(|other| other.extent() > rival_width).count();
    let body_agrees = if below.is_empty() { row.follows_gap } else { wider_rows * 3 >= below.len() };
    let has_rival = !under_titles && !above.iter().all(is_sparse);
    body_agrees && (!has_rival || row.follows_gap || below.first().is_some_and(Row::has_figures))
}

/// Merged cells leave blanks in both rows of a header, each where the other row has a name.
fn is_lower_header(upper: &Row, lower: &Row) -> bool {
    let blanks = |row: &Row| Vec::from_iter((0..lower.extent()).filter(|&column| row.cell(column).is_empty()));
    let (above, below) = (blanks(upper), blanks(lower));
    let interlock =
        !above.is_empty() && !below.is_empty() && above.iter().all(|column| below.binary_search(column).is_err());
    interlock && !upper.cell(0).is_empty() && !lower.follows_gap && !lower.has_figures()
}

/// "Account:, Main" or "# Exported, May", which can be as wide as the table.
fn is_preamble(row: &Row) -> bool {
    let is_marked = |text: &str| text.starts_with("# ") || text.ends_with([':', '：']);
    row.extent() <= 2 && row.cell(0).text().is_some_and(is_marked) && !row.cell(1).text().is_some_and(is_marked)
}

/// Whether the supposed header holds the same kind of values as the row under it.
pub(super) fn looks_like_data(header: &Row, next: &Row) -> bool {
    let whole = |cell: &Value| cell.to_string().parse::<u32>().ok();
    let counted: Vec<u32> = header.cells.iter().filter_map(whole).collect();
    let is_series = counted.len() >= 3 && counted.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    let is_name = |cell: &Value| whole(cell).is_some_and(|whole| is_series || (1900..=2100).contains(&whole));
    header.cells.iter().zip(&next.cells).any(|(cell, under)| {
        (cell.looks_like_date() && under.looks_like_date())
            || (cell.looks_like_number() && under.looks_like_number() && !is_name(cell))
    })
}

/// Whether `row` only gives the units of the numbers under it, such as "kg" or "EUR".
pub(super) fn is_units_row(row: &Row, next: &Row) -> bool {
    let is_unit =
        |cell: &Value| cell.text().is_some_and(|text| text.chars().count() <= 12 && number::read(text).is_none());
    let mut filled = row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    row.cells.len() > 1
        && !row.filled().all(Value::is_placeholder)
        && filled.all(|(column, cell)| is_unit(cell) && next.cell(column).looks_like_number())
}

fn label(cell: &Value) -> String {
    cell.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn labels(header: &Row, width: usize) -> Vec<String> {
    (0..width).map(|column| label(header.cell(column))).collect()
}

/// Puts the group names of a two-row header before the labels, if the labels alone are blank or repeat.
pub(super) fn join_groups(labels: &mut [String], groups: &Row) -> bool {
    let repeats = |(index, label): (usize, &String)| label.is_empty() || labels[..index.min(100)].contains(label);
    if groups.filled().count() < 2 || !labels.iter().enumerate().any(repeats) {
        return false;
    }
    let mut group = String::new();
    for (column, name) in labels.iter_mut().enumerate() {
        if !groups.cell(column).is_empty() {
            group = label(groups.cell(column));
        } else if name.is_empty() {
            continue;
        }
        *name = format!("{group} {name}").trim().to_owned();
    }
    true
}

/// Gives every column a name of its own. Returns the names that had to be made up.
pub(super) fn make_unique(names: &mut [String]) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut made_up = Vec::new();
    for (index, name) in names.iter_mut().enumerate() {
        let base = if name.is_empty() { format!("Column {}", index + 1) } else { name.clone() };
        let mut unique = base.clone();
        while uses.contains_key(&name_key(&unique)) {
            let number = uses.entry(name_key(&base)).and_modify(|number| *number += 1).or_insert(2);
            unique = format!("{base} {number}");
        }
        uses.insert(name_key(&unique), 1);
        if unique != *name {
            made_up.push(unique.clone());
            *name = unique;
        }
    }
    made_up
}
