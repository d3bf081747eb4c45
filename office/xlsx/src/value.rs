//! What a cell holds, and what a person's typing means.

use std::fmt;
use std::rc::Rc;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use deskhand_office_core::error::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Empty,
    Number(f64),
    Text(Rc<str>),
    Bool(bool),
    Error(Rc<str>),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Equal, but for the last digits, in which two engines may differ.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self.number(), other.number()) {
            // Excel gives 0 for a sum that cancels out but for rounding.
            (Some(0.0), Some(rest)) | (Some(rest), Some(0.0)) => rest.abs() < 1e-7,
            (Some(one), Some(other)) => (one - other).abs() <= 1e-9 * one.abs().max(other.abs()).max(1e-3),
            _ => self == other,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) if *number == 0.0 => formatter.write_str("0"),
            Self::Number(number) if (1e-7..1e21).contains(&number.abs()) => write!(formatter, "{number}"),
            Self::Number(number) => write!(formatter, "{number:E}"),
            Self::Text(text) | Self::Error(text) => formatter.write_str(text),
            Self::Bool(truth) => formatter.write_str(if *truth { "TRUE" } else { "FALSE" }),
        }
    }
}

/// What is to be put in a cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Value(Value),
    /// With the number format that the cell gets if it has none.
    Formatted(f64, Rc<str>),
    Moment(NaiveDateTime),
    /// Without its `=`.
    Formula(String),
}

impl Entry {
    /// From a command line, where everything is text.
    pub fn typed(text: &str) -> Self {
        let percentage = text.strip_suffix('%').filter(|digits| plain_number(digits).is_some());
        if let Some(number) = plain_number(text) {
            Self::Value(Value::Number(number))
        } else if let Some(fraction) = percentage.and_then(|digits| format!("{digits}e-2").parse().ok()) {
            let decimals = text.split_once('.').map_or(0, |(_, rest)| rest.len() - 1);
            Self::Formatted(
                fraction,
                format!("0{}{}%", if decimals > 0 { "." } else { "" }, "0".repeat(decimals)).into(),
            )
        } else if let Ok(truth) = text.to_ascii_lowercase().parse() {
            Self::Value(Value::Bool(truth))
        } else {
            Self::from_text(text)
        }
    }

    pub fn from_json(json: &serde_json::Value) -> Result<Self> {
        match json {
            serde_json::Value::Null => Ok(Self::Value(Value::Empty)),
            serde_json::Value::Bool(truth) => Ok(Self::Value(Value::Bool(*truth))),
            serde_json::Value::Number(number) => Ok(Self::Value(number.as_f64().map_or(Value::Empty, Value::Number))),
            serde_json::Value::String(text) => Ok(Self::from_text(text)),
            _ => Err(Error::new(
                "a cell cannot hold a list or an object",
                "Give a number, a string, true, false or null",
            )),
        }
    }

    fn from_text(text: &str) -> Self {
        match (text.strip_prefix('='), iso_moment(text)) {
            _ if text.is_empty() => Self::Value(Value::Empty),
            (Some(formula), _) if !formula.is_empty() => Self::Formula(formula.trim().into()),
            (_, Some(moment)) => Self::Moment(moment),
            _ => Self::Value(Value::Text(text.strip_prefix('\'').unwrap_or(text).into())),
        }
    }
}

/// Leading zeros, a plus sign and more digits than a cell keeps all mark an identifier.
fn plain_number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
    let is_identifier = text.starts_with('+') || whole > 15 || (whole > 1 && digits.starts_with('0'));
    text.parse().ok().filter(|number: &f64| number.is_finite() && !is_identifier)
}

pub fn iso_moment(text: &str) -> Option<NaiveDateTime> {
    if text.len() < 10 || text.as_bytes()[4] != b'-' {
        return None;
    }
    let (date, rest) = NaiveDate::parse_and_remainder(text, "%Y-%m-%d").ok()?;
    let time = |time| ["%H:%M:%S%.f", "%H:%M"].iter().find_map(|form| NaiveTime::parse_from_str(time, form).ok());
    Some(date.and_time(if rest.is_empty() { NaiveTime::MIN } else { time(rest.strip_prefix(['T', ' '])?)? }))
}

/// The day from which a workbook counts its dates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Epoch {
    From1900,
    From1904,
}

impl Epoch {
    /// `None` for a date that is too early for a spreadsheet.
    pub fn serial(self, moment: NaiveDateTime) -> Option<f64> {
        let from_1900 = moment.and_utc().timestamp_millis() as f64 / 86_400_000.0 + 25_569.0;
        (from_1900 >= self.offset().max(61.0)).then_some(from_1900 - self.offset())
    }

    /// What to add to a serial number to count from 1900.
    pub fn offset(self) -> f64 {
        if self == Self::From1904 { 1462.0 } else { 0.0 }
    }
}
