//! Finds total rows, which would double every sum. A customer can be called Total, so the figures are checked too.

use super::{Options, Purpose, Role, Row, Value, number};
use crate::error::{Error, Result};
use crate::text::{is_east_asian, listed};

const WORDS: [&str; 34] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sub-total",
    "sub total",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "gesamtergebnis",
    "insgesamt",
    "zwischensumme",
    "total général",
    "sous-total",
    "total general",
    "total geral",
    "totale",
    "totaal",
    "totalt",
    "summa",
    "suma",
    "razem",
    "celkem",
    "toplam",
    "итого",
    "всего",
    "合计",
    "总计",
    "小计",
    "合計",
    "總計",
    "小計",
    "합계",
];

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// "Total", "Summe:".
    Exact,
    /// "Total North", "Q1 total".
    Partial,
    /// The last row, with numbers and nothing else.
    Absent,
}

pub fn mark(rows: &mut [Row], options: &Options, line: &str, notes: &mut Vec<String>) -> Result<()> {
    let labels: Vec<Option<Label>> = (1..).zip(&*rows).map(|(place, row)| label(row, place == rows.len())).collect();
    if options.keep_totals == Some(true) || labels.iter().all(Option::is_none) {
        return Ok(());
    }
    let presenting = options.purpose == Purpose::Present;
    let (mut section, mut overall) = (Sums::default(), Sums::default());
    let mut doubtful = Vec::new();
    for (index, label) in labels.into_iter().enumerate() {
        let row = &rows[index];
        let place = || format!("{line} {} {}", row.line, row.excerpt());
        let agreement = |least_rows| section.agreement(row, least_rows).max(overall.agreement(row, least_rows));
        // Beside a clear sign, one column that adds up is enough. Alone, it could be chance.
        let (adds_up, mostly_adds_up) = (|| agreement(1) > 0.0, || agreement(2) > 0.5);
        let lacks_details = || index > 0 && details(row) < details(&rows[index - 1]);
        let is_total = match label {
            None => false,
            Some(_) if row.filled().any(is_uncomputed_sum) => true,
            Some(Label::Absent) => mostly_adds_up() && lacks_details(),
            Some(Label::Partial) if mostly_adds_up() || (lacks_details() && adds_up()) => true,
            Some(Label::Partial) if presenting || !(lacks_details() || details(row) == 1) => false,
            Some(Label::Partial) if options.keep_totals == Some(false) => true,
            Some(Label::Partial) => {
                doubtful.push(place());
                false
            }
            Some(Label::Exact) if details(row) > 1 && !lacks_details() => mostly_adds_up(),
            Some(Label::Exact) if adds_up() || presenting || options.keep_totals == Some(false) => true,
            Some(Label::Exact) if lacks_details() => {
                notes.push(format!("{} is not the sum of the rows above it; rows may be missing", place()));
                true
            }
            Some(Label::Exact) => {
                return Err(Error::new(
                    format!("{} looks like a total, but is not the sum of the rows above it", place()),
                    "Pass --totals drop to leave it out, or --totals keep if it is data",
                ));
            }
        };
        if is_total {
            section = Sums::default();
            rows[index].role = Role::Total;
        } else {
            section.add(row);
            overall.add(row);
        }
    }
    if !doubtful.is_empty() {
        let doubtful = listed(doubtful, 4);
        notes.push(format!("worded like a total but not a sum, so kept (--totals drop leaves it out): {doubtful}"));
    }
    let totals = rows.iter().filter(|row| row.role == Role::Total);
    let totals = listed(totals.map(|row| format!("{line} {} {}", row.line, row.excerpt())), 4);
    if !presenting && !totals.is_empty() {
        notes.push(format!("left out as a total (--totals keep keeps it): {totals}"));
    }
    Ok(())
}

fn label(row: &Row, is_last: bool) -> Option<Label> {
    if is_last && row.cell(0).is_empty() && row.filled().all(Value::looks_like_number) {
        return Some(Label::Absent);
    }
    let mut labels = row.filled().map_while(Value::text).take_while(|text| !text.starts_with(char::is_numeric)).take(2);
    let label = match (labels.next().and_then(wording), labels.next()) {
        (Some(label), _) => label,
        // "North, Subtotal, 120"
        (None, second) => second.and_then(wording).map(|_| Label::Partial)?,
    };
    row.filled().any(is_figure).then_some(label)
}

pub fn is_total_label(text: &str) -> bool {
    wording(text) == Some(Label::Exact)
}

fn wording(text: &str) -> Option<Label> {
    if text.len() > 60 {
        return None;
    }
    let text = text.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    let is_boundary = |letter: char| !letter.is_alphanumeric() || is_east_asian(letter);
    let is_at_an_end = |word: &&str| {
        text.strip_prefix(word).is_some_and(|rest| rest.starts_with(is_boundary))
            || text.strip_suffix(word).is_some_and(|rest| rest.ends_with(is_boundary))
    };
    if WORDS.contains(&text.as_str()) {
        Some(Label::Exact)
    } else {
        WORDS.iter().any(is_at_an_end).then_some(Label::Partial)
    }
}

/// The cells that describe a record, such as its date and customer. A total has fewer of them.
fn details(row: &Row) -> usize {
    row.filled().filter(|cell| !is_figure(cell)).count()
}

/// A script that writes a workbook often leaves its total as a formula with no result.
fn is_figure(cell: &Value) -> bool {
    cell.looks_like_number() || is_uncomputed_sum(cell)
}

fn is_uncomputed_sum(cell: &Value) -> bool {
    cell.text().is_some_and(|text| text.starts_with("=SUM(") || text.starts_with("=SUBTOTAL("))
}

/// Each column's sum under both decimal marks, since the file's own is not settled yet.
#[derive(Default)]
struct Sums {
    rows: usize,
    columns: Vec<[f64; 2]>,
}

impl Sums {
    fn add(&mut self, row: &Row) {
        self.rows += 1;
        self.columns.resize(self.columns.len().max(row.cells.len()), [0.0; 2]);
        for (sums, cell) in self.columns.iter_mut().zip(&row.cells) {
            for (sum, reading) in sums.iter_mut().zip(readings(cell)) {
                *sum += reading.unwrap_or(0.0);
            }
        }
    }

    /// The share of the row's numbers that equal their column's sum.
    fn agreement(&self, row: &Row, least_rows: usize) -> f64 {
        // Rows are often rounded to cents while their total is not.
        let is_close = |sum: f64, total: f64| (sum - total).abs() <= (0.005 * self.rows as f64).min(total.abs() * 1e-3);
        let (mut numbers, mut equal) = (0, 0);
        for (sums, cell) in self.columns.iter().zip(&row.cells) {
            let pairs = sums.iter().zip(readings(cell)).filter_map(|(&sum, total)| Some((sum, total?)));
            let mut pairs = pairs.filter(|&pair| pair != (0.0, 0.0)).peekable();
            numbers += u32::from(pairs.peek().is_some());
            equal += u32::from(pairs.any(|(sum, total)| is_close(sum, total)));
        }
        if self.rows < least_rows { 0.0 } else { f64::from(equal) / f64::from(numbers.max(1)) }
    }
}

fn readings(cell: &Value) -> [Option<f64>; 2] {
    match cell {
        Value::Number(number) => [Some(number.value); 2],
        _ => cell.text().and_then(number::read).unwrap_or_default().map(|reading| reading.map(|number| number.value)),
    }
}
