//! Converts a column's cells to the type that was settled for it, and reports what did not fit.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use chrono::NaiveTime;
use unicode_normalization::UnicodeNormalization;

use super::stack::{Source, is_among};
use super::survey::{Kind, MOST_EXACT_DIGITS, classify};
use super::{Number, Options, Purpose, Role, Row, Table, Unit, Value, date};
use crate::error::{Error, Result};
use crate::text::{count, listed, quoted, shell_word};

/// The rows of one column that need a word or more work.
#[derive(Clone, Default)]
pub struct Leftovers {
    misfits: Vec<usize>,
    placeholders: Vec<usize>,
    has_times: bool,
}

/// `readings` has for each column the index into a cell's `Readings` to prefer. It goes row by row, since a large
/// table does not fit in the processor's cache.
pub fn convert(source: &mut Source, readings: &[usize], options: &Options) -> Vec<Leftovers> {
    let computing = options.purpose == Purpose::Compute;
    // Among amounts, "007" is a padded seven. In a summary for people it may be anything.
    let unpads: Vec<bool> =
        source.table.columns.iter().map(|name| computing || is_among(name, &options.number_columns)).collect();
    let mut all = vec![Leftovers::default(); source.kinds.len()];
    for (index, row) in source.table.rows.iter_mut().enumerate() {
        for (column, (cell, leftovers)) in row.cells.iter_mut().zip(&mut all).enumerate() {
            let kind = source.kinds[column];
            let padded = || unpadded(cell).filter(|_| kind == Kind::Number && unpads[column]);
            if matches!(kind, Kind::Text | Kind::Identifier) || cell.is_empty() {
                make_text(cell);
            } else if let Some(value) = typed(cell, kind, readings[column], computing).or_else(padded) {
                leftovers.has_times |= matches!(value, Value::DateTime(_));
                *cell = value;
            } else if cell.is_placeholder() {
                leftovers.placeholders.push(index);
            } else if row.role == Role::Data {
                leftovers.misfits.push(index);
            }
        }
    }
    all
}

pub fn finish(
    source: &mut Source,
    column: usize,
    Leftovers { misfits, placeholders, has_times }: Leftovers,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (kind, computing) = (source.kinds[column], options.purpose == Purpose::Compute);
    let name = source.table.columns[column].clone();
    let describe = |rows: &[usize]| listed(rows.iter().map(|&row| source.describe(row, column)), 3);
    if !misfits.is_empty() {
        let holds = match kind {
            Kind::Number => "numbers",
            Kind::Date => "dates",
            _ => "true and false",
        };
        let problem = format!("column {} holds {holds}, but also {}", quoted(&name), describe(&misfits));
        if computing && !options.lenient {
            let next_step = format!(
                "Correct it in a copy, or pass --lenient to keep such cells as text, or --text {} for the whole column",
                shell_word(&name)
            );
            return Err(Error::new(problem, next_step));
        }
        notes.push(format!("{problem}; kept as text"));
    }
    if computing && !placeholders.is_empty() {
        let cells = count(placeholders.len(), "cell");
        notes.push(format!(
            "column {}: {cells} with no value became empty: {}",
            quoted(&name),
            describe(&placeholders)
        ));
        placeholders.into_iter().for_each(|row| source.table.rows[row].cells[column] = Value::Empty);
    }
    if kind == Kind::Date && has_times {
        drop_midnights(&mut source.table.rows, column);
    }
    Ok(())
}

fn cells(rows: &mut [Row], column: usize) -> impl Iterator<Item = &mut Value> {
    rows.iter_mut().filter_map(move |row| row.cells.get_mut(column))
}

fn make_text(cell: &mut Value) {
    match cell {
        Value::Empty => {}
        // Exports write ="00123" or '00123 to stop Excel from taking off the zeros.
        Value::Text(text) => {
            let formula =
                text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).filter(|inner| !inner.contains('"'));
            let marked =
                text.strip_prefix('\'').filter(|rest| rest.len() > 2 && rest.bytes().all(|byte| byte.is_ascii_digit()));
            if let Some(inner) = formula.or(marked) {
                *cell = Value::from_text(inner);
            }
        }
        _ => *cell = Value::Text(cell.to_string().into()),
    }
}

fn typed(cell: &Value, kind: Kind, reading: usize, only_this_kind: bool) -> Option<Value> {
    if let Some(day) = (kind == Kind::Date).then(|| date::compact(cell)).flatten() {
        return Some(Value::Date(day));
    }
    let (found, mut readings) = match cell {
        Value::Text(text) => classify(text),
        Value::Number(_) => return (kind == Kind::Number).then(|| cell.clone()),
        Value::Bool(_) => return (kind == Kind::Bool).then(|| cell.clone()),
        _ => return (kind == Kind::Date).then(|| cell.clone()),
    };
    if found == kind {
        return readings[reading].take().or(readings[1 - reading].take());
    }
    // Nothing was settled for the other kinds, so only a cell with one meaning can be taken.
    match readings {
        _ if only_this_kind => None,
        [Some(first), Some(second)] if first != second => None,
        [first, second] => first.or(second),
    }
}

/// Digits that a number would lose stay text.
fn unpadded(cell: &Value) -> Option<Value> {
    let digits = cell.text().filter(|text| text.trim_start_matches('0').len() <= MOST_EXACT_DIGITS)?;
    Some(Value::Number(Number::plain(digits.parse::<u64>().ok()? as f64)))
}

/// Databases export plain days as "2026-04-03 00:00:00".
fn drop_midnights(rows: &mut [Row], column: usize) {
    if cells(rows, column).any(|cell| matches!(cell, Value::DateTime(moment) if moment.time() != NaiveTime::MIN)) {
        return;
    }
    for cell in cells(rows, column) {
        if let Value::DateTime(moment) = cell {
            *cell = Value::Date(moment.date());
        }
    }
}

/// Plain numbers carry no unit, so say which one they had, and refuse to mix two. `parts` gives each file's rows.
pub fn check_units(
    table: &Table,
    parts: &[(String, Range<usize>)],
    column: usize,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (mut units, mut signed, mut unsigned) = (Vec::new(), Vec::new(), Vec::new());
    for (file, rows) in parts {
        let (mut has_numbers, mut has_signs) = (false, false);
        for row in &table.rows[rows.clone()] {
            let Value::Number(Number { unit, .. }) = row.cell(column) else { continue };
            let sign = unit.currency().or((*unit == Unit::Percent).then_some("%"));
            (has_numbers, has_signs) = (true, has_signs || sign.is_some());
            units.extend(sign.filter(|sign| !units.contains(sign)));
        }
        if has_numbers {
            if has_signs { &mut signed } else { &mut unsigned }.push(file);
        }
    }
    let name = &table.columns[column];
    let finding = match units[..] {
        [] => return Ok(()),
        [sign] if !unsigned.is_empty() => {
            let fractions = if sign == "%" { " (12% is 0.12)" } else { "" };
            let (signed, unsigned) = (listed(signed, 4), listed(unsigned, 4));
            format!("has {sign} in {signed}{fractions} but no sign in {unsigned}; check that the unit is the same")
        }
        ["%"] => "holds percentages, given as fractions (12% is 0.12)".to_owned(),
        [currency] => format!("is in {currency}"),
        _ => format!("mixes {}, so its numbers cannot be added up", units.join(" and ")),
    };
    let finding = format!("column {} {finding}", quoted(name));
    if units.len() > 1 && !options.lenient {
        let next_step = format!("Pass --text {} to keep the signs, or --lenient to take them off", shell_word(name));
        return Err(Error::new(finding, next_step));
    }
    notes.push(finding);
    Ok(())
}

/// Warns of dates that lost their format in a spreadsheet and came out as counts of days.
pub fn check_serial_dates(table: &Table, column: usize, notes: &mut Vec<String>) {
    let name = table.columns[column].to_lowercase();
    let names_a_date = name
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| ["date", "day", "datum", "fecha", "data", "日期", "日付", "дата"].contains(&word));
    let mut cells = table.rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
    let is_recent_day =
        |cell: &Value| matches!(cell, Value::Number(number) if (25_569.0..60_000.0).contains(&number.value));
    if names_a_date && cells.peek().is_some() && cells.all(is_recent_day) {
        notes.push(format!(
            "column {} seems to hold dates as days since 1899-12-30 (46023 is 2026-01-01); kept as numbers",
            quoted(&table.columns[column])
        ));
    }
}

/// Warns of a column that stayed text although much of it is figures, which often means a misread header.
pub fn check_figures_in_text(table: &Table, column: usize, notes: &mut Vec<String>) {
    let cells = || table.rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).take(200);
    if cells().filter(|cell| cell.is_figure()).count() * 4 > cells().count() {
        let name = quoted(&table.columns[column]);
        notes.push(format!("column {name} mixes figures and text, and stays text; is --header needed?"));
    }
}

/// Warns of labels such as "North" and "north.", which would be totalled apart.
pub fn check_labels(table: &Table, column: usize, notes: &mut Vec<String>) {
    const MOST_LABELS: usize = 2000;
    let mut labels = HashSet::new();
    let mut by_key = HashMap::new();
    let mut pairs = Vec::new();
    for text in table.rows.iter().filter_map(|row| row.cell(column).text()) {
        if labels.len() < MOST_LABELS && labels.insert(text) {
            let key: String = text.nfkc().flat_map(char::to_lowercase).filter(|letter| *letter != ' ').collect();
            let first = *by_key.entry(key.trim_end_matches('.').to_owned()).or_insert(text);
            if first != text {
                pairs.push(format!("{} and {}", quoted(first), quoted(text)));
            }
        }
    }
    if !pairs.is_empty() {
        let name = quoted(&table.columns[column]);
        notes.push(format!(
            "column {name} has spellings that may mean the same, kept as they are: {}",
            listed(pairs, 3)
        ));
    }
}
