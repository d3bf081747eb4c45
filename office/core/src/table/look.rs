//! Chooses how a column looks: its number formats, alignment and width.

use std::mem::discriminant;

use chrono::Timelike;
use unicode_width::UnicodeWidthStr;

use super::{Number, Role, Table, Unit, Value};

/// In characters. Longer text wraps.
const WIDEST: usize = 60;
const NARROWEST: usize = 10;
/// Room for the indent, and for the filter's button at the right end of a header.
const MARGINS: usize = 5;

/// Everything that tells one cell's format from another's.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text {
        wraps: bool,
    },
    Number {
        unit: Unit,
        decimals: u8,
        grouped: bool,
    },
    /// Too small or too large for fixed decimals.
    General,
    Date,
    DateTime {
        seconds: bool,
    },
}

impl Style {
    pub fn number_format(self) -> Option<String> {
        let (unit, decimals, grouped) = match self {
            Self::Text { .. } | Self::General => return None,
            Self::Date => return Some("yyyy-mm-dd".into()),
            Self::DateTime { seconds } => return Some(format!("yyyy-mm-dd hh:mm{}", if seconds { ":ss" } else { "" })),
            Self::Number { unit, decimals, grouped } => (unit, decimals, grouped),
        };
        let whole = if grouped { "#,##0" } else { "0" };
        let digits = format!("{whole}{}{}", if decimals > 0 { "." } else { "" }, "0".repeat(decimals.into()));
        Some(match (unit, unit.currency()) {
            (Unit::Money { written_after: true, .. }, Some(sign)) => format!("{digits}\" {sign}\""),
            (_, Some(sign)) if sign.ends_with(char::is_alphabetic) => format!("\"{sign} \"{digits}"),
            (_, Some(sign)) => format!("\"{sign}\"{digits}"),
            (Unit::Percent, _) => format!("{digits}%"),
            _ => digits,
        })
    }
}

pub struct ColumnLook {
    pub width: usize,
    /// Numbers stand on the right, and so should their header.
    pub holds_figures: bool,
    /// The decimals for each unit, so that like figures line up.
    decimals: Vec<(Unit, u8)>,
    grouped: bool,
    seconds: bool,
}

/// What a column's cells have shown so far.
struct Seen<'a> {
    look: ColumnLook,
    filled: usize,
    numbers: usize,
    all_whole: bool,
    all_years: bool,
    widest_text: usize,
    samples: Vec<&'a Value>,
}

impl<'a> Seen<'a> {
    fn new() -> Self {
        let look =
            ColumnLook { width: WIDEST, holds_figures: false, decimals: Vec::new(), grouped: true, seconds: false };
        Self { look, filled: 0, numbers: 0, all_whole: true, all_years: true, widest_text: 0, samples: Vec::new() }
    }

    fn add(&mut self, cell: &'a Value) {
        let look = &mut self.look;
        match cell {
            Value::Empty => return,
            Value::Number(number) => {
                self.numbers += 1;
                self.all_whole &= number.decimals == 0 && number.value.fract() == 0.0;
                self.all_years &= (1900.0..=2100.0).contains(&number.value);
                match look.decimals.iter_mut().find(|(unit, _)| *unit == number.unit) {
                    Some((_, most)) => *most = decimals_to_show(number).max(*most),
                    None => look.decimals.push((number.unit, decimals_to_show(number))),
                }
            }
            Value::DateTime(moment) => look.seconds |= moment.second() > 0,
            // No text is wider than it has bytes.
            Value::Text(text) if text.len() > self.widest_text => {
                self.widest_text = self.widest_text.max(look.width_of(cell));
            }
            _ => {}
        }
        self.filled += 1;
        keep_if_widest(&mut self.samples, cell);
    }

    fn into_look(self, name: &str) -> ColumnLook {
        let mut look = self.look;
        look.holds_figures = self.numbers * 2 > self.filled;
        look.grouped = !(self.all_whole && (self.all_years || names_a_label(name)));
        let widest = self.samples.into_iter().map(|cell| look.width_of(cell)).fold(self.widest_text, usize::max);
        let header = name.width().min(WIDEST / 2);
        // Bold totals and capitals are wider than the digit that widths are counted in.
        look.width = (widest.max(header) * 11 / 10 + MARGINS).clamp(NARROWEST, WIDEST);
        look
    }
}

impl ColumnLook {
    /// In one pass, because each walks over all of a large table's memory.
    pub fn of_columns(table: &Table) -> Vec<Self> {
        let mut columns: Vec<Seen> = table.columns.iter().map(|_| Seen::new()).collect();
        // A remark under the table runs on over the empty cells beside it.
        for row in table.rows.iter().filter(|row| row.role != Role::Remark) {
            columns.iter_mut().zip(&row.cells).for_each(|(seen, cell)| seen.add(cell));
        }
        columns.into_iter().zip(&table.columns).map(|(seen, name)| seen.into_look(name)).collect()
    }

    pub fn style(&self, cell: &Value) -> Style {
        match cell {
            Value::Number(number) if is_extreme(number) => Style::General,
            Value::Number(Number { unit, .. }) => {
                let decimals = self.decimals.iter().find(|(known, _)| known == unit).map_or(2, |&(_, most)| most);
                Style::Number { unit: *unit, decimals, grouped: self.grouped || *unit != Unit::Plain }
            }
            Value::Date(_) => Style::Date,
            Value::DateTime(_) => Style::DateTime { seconds: self.seconds },
            Value::Text(text) => Style::Text { wraps: self.lines(text) > 1 },
            Value::Empty | Value::Bool(_) => Style::Text { wraps: false },
        }
    }

    /// About how many lines `text` takes in this column.
    pub fn lines(&self, text: &str) -> usize {
        let room = self.width - MARGINS;
        if text.len() <= room && !text.contains('\n') {
            return 1;
        }
        text.lines().map(|line| line.width().div_ceil(room).max(1)).sum()
    }

    fn width_of(&self, cell: &Value) -> usize {
        if let Some(text) = cell.text() {
            return text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
        }
        match (cell, self.style(cell)) {
            (Value::Number(Number { value, .. }), Style::Number { unit, decimals, .. }) => {
                let shown = value.abs() * if unit == Unit::Percent { 100.0 } else { 1.0 };
                let digits = (shown as u64).max(1).ilog10() as usize + 1;
                let sign = usize::from(*value < 0.0) + unit.currency().map_or(0, |sign| sign.width() + 1);
                digits + digits / 3 + usize::from(decimals) + 1 + sign
            }
            (_, Style::DateTime { seconds }) => 16 + 3 * usize::from(seconds),
            (Value::Empty, _) => 0,
            _ => 10,
        }
    }
}

/// Keeps one cell of each kind, and of numbers with the same unit and sign the largest, which is also the widest.
fn keep_if_widest<'a>(kept: &mut Vec<&'a Value>, cell: &'a Value) {
    let kind = |number: &Number| (number.unit, number.value < 0.0, is_extreme(number));
    let rival = kept.iter_mut().find(|known| match (known, cell) {
        (Value::Number(known), Value::Number(number)) => kind(known) == kind(number),
        (known, cell) => discriminant(**known) == discriminant(cell),
    });
    match (rival, cell) {
        (None, _) => kept.push(cell),
        (Some(rival), Value::Number(number)) if matches!(rival, Value::Number(known) if known.value.abs() < number.value.abs()) => {
            *rival = cell
        }
        _ => {}
    }
}

fn is_extreme(number: &Number) -> bool {
    number.value != 0.0 && !(1e-5..1e15).contains(&number.value.abs())
}

fn decimals_to_show(number: &Number) -> u8 {
    // A number from a sheet or from JSON does not say how it was written.
    let shown = Number::plain(number.value * if number.unit == Unit::Percent { 100.0 } else { 1.0 });
    let needed = || shown.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len() as u8);
    match if number.decimals == 0 && shown.value.fract() != 0.0 { needed() } else { number.decimals } {
        _ if is_extreme(number) => 0,
        1 if number.unit.currency().is_some() => 2,
        decimals @ 0..=6 => decimals,
        // So many decimals are what a division left behind, not what anyone wants to read.
        _ if number.unit != Unit::Plain || number.value.abs() >= 1.0 => 2,
        _ if number.value.abs() >= 0.01 => 4,
        _ => 6,
    }
}

/// Order 10432 is not "10,432".
fn names_a_label(name: &str) -> bool {
    const WORDS: [&str; 20] = [
        "id", "no", "nr", "number", "code", "zip", "postcode", "plz", "year", "sku", "ref", "invoice", "order",
        "account", "phone", "key", "date", "编号", "番号", "年份",
    ];
    let lower = name.to_lowercase();
    let last = lower.split(|letter: char| !letter.is_alphanumeric()).rfind(|word| !word.is_empty()).unwrap_or("");
    name.contains('#')
        || name.ends_with("ID")
        || name.ends_with("Id")
        || WORDS.iter().any(|word| last == *word || (!word.is_ascii() && last.ends_with(word)))
}
