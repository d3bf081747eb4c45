//! Learns what a column holds before any of it is converted.

use super::{Number, Purpose, Role, Row, Unit, Value, date, number};

/// A spreadsheet keeps 15 digits of a number and turns the rest into zeros.
pub const MOST_EXACT_DIGITS: usize = 15;
/// Bar codes and account numbers start about here, and unlike amounts they all have the same length.
const LEAST_CODE_DIGITS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Text,
    /// Digits that name something, and so stay text.
    Identifier,
    Number,
    Date,
    Bool,
}

/// The two ways to read a cell: by `DecimalMark` for a number, by `DateOrder` for a date.
pub type Readings = [Option<Value>; 2];

pub fn classify(text: &str) -> (Kind, Readings) {
    if is_identifier(text) {
        (Kind::Identifier, Readings::default())
    } else if let Some(readings) = number::read(text) {
        (Kind::Number, readings.map(|reading| reading.map(Value::Number)))
    } else if let Some(readings) = date::read(text) {
        (Kind::Date, readings)
    } else if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
        let truth = text.eq_ignore_ascii_case("true");
        (Kind::Bool, [Some(Value::Bool(truth)), Some(Value::Bool(truth))])
    } else {
        (Kind::Text, Readings::default())
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_identifier(text: &str) -> bool {
    match text.strip_prefix('+') {
        Some(phone) => phone.len() >= 9 && is_digits(phone),
        None => is_digits(text) && (text.len() > MOST_EXACT_DIGITS || (text.len() > 1 && text.starts_with('0'))),
    }
}

/// Which rows show how a column's numbers or dates are spelled.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// For each of the two readings, the first row that allows no other.
    pub proof: [Option<usize>; 2],
    /// The first row that means two different things.
    pub doubt: Option<usize>,
}

impl Evidence {
    fn add(&mut self, row: usize, readings: &Readings) {
        let slot = match readings {
            [Some(_), None] => &mut self.proof[0],
            [None, Some(_)] => &mut self.proof[1],
            [first, second] if first != second => &mut self.doubt,
            _ => return,
        };
        slot.get_or_insert(row);
    }
}

/// Counts of what the cells are. They add up across files.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    numbers: usize,
    /// Numbers that are only digits, as an identifier would be.
    bare_numbers: usize,
    /// Digits that a sheet holds as text although it could have held a number.
    numbers_stored_as_text: usize,
    /// One bit for each count of digits seen among the bare numbers.
    lengths: u32,
    dates: usize,
    /// Numbers such as 20260403.
    compact_dates: usize,
    booleans: usize,
    identifiers: usize,
    /// Texts like "A12" or "7-B".
    codes: usize,
    texts: usize,
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.numbers += other.numbers;
        self.bare_numbers += other.bare_numbers;
        self.numbers_stored_as_text += other.numbers_stored_as_text;
        self.lengths |= other.lengths;
        self.dates += other.dates;
        self.compact_dates += other.compact_dates;
        self.booleans += other.booleans;
        self.identifiers += other.identifiers;
        self.codes += other.codes;
        self.texts += other.texts;
    }

    pub fn kind(&self, purpose: Purpose) -> Kind {
        if self.dates > 0 && self.numbers > 0 && self.compact_dates == self.numbers {
            let dates = self.dates + self.numbers;
            return Self { dates, numbers: 0, bare_numbers: 0, compact_dates: 0, ..*self }.kind(purpose);
        }
        let all_bare = self.bare_numbers == self.numbers;
        let long_and_alike =
            self.numbers > 1 && self.lengths.is_power_of_two() && self.lengths >= 1 << LEAST_CODE_DIGITS;
        let names_things = self.identifiers > 0
            || (self.numbers > 0 && (self.codes > 0 || long_and_alike || self.numbers_stored_as_text == self.numbers));
        let others = self.dates + self.booleans + self.texts - self.codes;
        if all_bare && names_things && others <= self.numbers + self.identifiers {
            return Kind::Identifier;
        }
        let typed = [(self.booleans, Kind::Bool), (self.dates, Kind::Date), (self.numbers, Kind::Number)];
        let (most, kind) = typed.into_iter().max_by_key(|&(count, _)| count).unwrap_or((0, Kind::Text));
        let all = self.numbers + self.dates + self.booleans + self.identifiers + self.texts;
        let is_typed = match purpose {
            // A summary lists names and figures in one column, and its figures should still be numbers.
            Purpose::Present => most * 4 >= all,
            Purpose::Compute if kind == Kind::Bool => most == all,
            Purpose::Compute if kind == Kind::Number && all_bare => most * 2 > all,
            Purpose::Compute => most * 2 >= all,
        };
        if most > 0 && is_typed { kind } else { Kind::Text }
    }

    fn add_number(&mut self, digits: Option<usize>) {
        self.numbers += 1;
        if let Some(digits) = digits {
            self.bare_numbers += 1;
            self.lengths |= 1 << digits.min(31);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Survey {
    pub tally: Tally,
    pub decimal_mark: Evidence,
    pub date_order: Evidence,
}

impl Survey {
    pub fn of_columns(rows: &[Row], width: usize, has_types: bool) -> Vec<Self> {
        let mut surveys = vec![Self::default(); width];
        for (index, row) in rows.iter().enumerate() {
            for (survey, cell) in surveys.iter_mut().zip(&row.cells) {
                let tally = survey.tally;
                survey.add(index, cell, has_types);
                // A total shows how numbers are spelled, but its label says nothing about the column.
                if row.role != Role::Data {
                    survey.tally = tally;
                }
            }
        }
        surveys
    }

    fn add(&mut self, row: usize, cell: &Value, has_types: bool) {
        let tally = &mut self.tally;
        tally.compact_dates += usize::from(date::compact(cell).is_some());
        match cell {
            Value::Empty => {}
            Value::Bool(_) => tally.booleans += 1,
            Value::Date(_) | Value::DateTime(_) => tally.dates += 1,
            // The sheet's author made it a number, so its length is no sign of an identifier.
            Value::Number(Number { value, unit, .. }) => {
                tally.add_number((*unit == Unit::Plain && *value >= 0.0 && value.fract() == 0.0).then_some(0));
            }
            Value::Text(text) => match classify(text) {
                (Kind::Number, readings) => {
                    tally.add_number(is_digits(text).then_some(text.len()));
                    tally.numbers_stored_as_text += usize::from(has_types);
                    self.decimal_mark.add(row, &readings);
                }
                (Kind::Date, readings) => {
                    tally.dates += 1;
                    self.date_order.add(row, &readings);
                }
                (Kind::Bool, _) => tally.booleans += 1,
                (Kind::Identifier, _) => tally.identifiers += 1,
                (Kind::Text, _) if cell.is_placeholder() => {}
                (Kind::Text, _) => {
                    tally.texts += 1;
                    tally.codes += usize::from(is_code(text));
                }
            },
        }
    }
}

fn is_code(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_/".contains(&byte))
}
