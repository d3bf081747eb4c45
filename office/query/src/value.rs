//! One SQL value. Dates are text in ISO order, as in SQLite, so they sort and compare rightly.

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::{self, Number};
use deskhand_office_core::text::quoted;
use rust_decimal::Decimal;

/// The derived order is that of `ORDER BY`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Decimal),
    Text(Rc<str>),
}

impl Value {
    /// `None` for a number that a decimal cannot hold.
    pub fn from_cell(cell: &table::Value) -> Option<Self> {
        Some(match cell {
            table::Value::Empty => Self::Null,
            table::Value::Bool(truth) => Self::Bool(*truth),
            table::Value::Number(number) => Self::Number(decimal(*number)?),
            table::Value::Text(text) => Self::text(text),
            moment => Self::text(&moment.to_string()),
        })
    }

    pub fn to_cell(&self) -> table::Value {
        match self {
            Self::Null => table::Value::Empty,
            Self::Bool(truth) => table::Value::Bool(*truth),
            Self::Text(text) => table::Value::Text((**text).into()),
            Self::Number(number) => {
                table::Value::Number(Number { decimals: number.scale() as u8, ..Number::plain(float(*number)) })
            }
        }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn whole(number: impl Into<Decimal>) -> Self {
        Self::Number(number.into())
    }

    pub fn from_float(number: f64) -> Result<Self> {
        if number.is_nan() {
            return Ok(Self::Null);
        }
        checked(decimal(Number::plain(number)))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// True counts as 1, so that `sum(a > b)` counts. Text never counts as 0, as it would in SQLite.
    pub fn number(&self) -> Result<Decimal> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Bool(truth) => Ok(u8::from(*truth).into()),
            _ => Err(Error::new(
                format!("{} is used as a number", self.described()),
                "Pass --number COLUMN or use CAST(x AS REAL); for days between dates, subtract their julianday()",
            )),
        }
    }

    pub fn integer(&self) -> Result<i64> {
        i32::try_from(self.number()?.trunc()).map(i64::from).map_err(|_| out_of_range())
    }

    /// `None` for NULL.
    pub fn truth(&self) -> Result<Option<bool>> {
        match self {
            Self::Null => Ok(None),
            Self::Bool(truth) => Ok(Some(*truth)),
            Self::Number(number) => Ok(Some(!number.is_zero())),
            Self::Text(_) => Err(Error::new(format!("{} is used as a condition", self.described()), "Compare it")),
        }
    }

    /// `None` if either is NULL. Text beside a number is an error, since it would match nothing in silence.
    pub fn compare(&self, other: &Self) -> Result<Option<Ordering>> {
        Ok(match (self, other) {
            (Self::Null, _) | (_, Self::Null) => None,
            (Self::Text(left), Self::Text(right)) => Some(left.cmp(right)),
            (Self::Text(_), _) | (_, Self::Text(_)) => {
                return Err(Error::new(
                    format!("{} is compared with {}", self.described(), other.described()),
                    "Write text and dates in 'quotes' and numbers without; or pass --text COLUMN or --number COLUMN",
                ));
            }
            _ => Some(self.number()?.cmp(&other.number()?)),
        })
    }

    /// The form under which values that compare as equal also hash alike.
    pub fn into_key(self) -> Self {
        match self {
            Self::Bool(truth) => Self::whole(u8::from(truth)),
            other => other,
        }
    }

    pub fn described(&self) -> String {
        match self {
            Self::Text(text) => format!("the text {}", quoted(text)),
            Self::Number(_) => format!("the number {self}"),
            Self::Bool(_) => self.to_string(),
            Self::Null => "NULL".into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            other => other.to_cell().fmt(formatter),
        }
    }
}

pub fn parse_number(text: &str) -> Option<Decimal> {
    if text.contains(['e', 'E']) { Decimal::from_scientific(text).ok() } else { text.parse().ok() }
}

/// The decimal that the number was written as.
fn decimal(number: Number) -> Option<Decimal> {
    let written = u32::from(number.decimals).min(15);
    let short = (written..=written.max(6)).find_map(|scale| {
        let factor = 10_u64.pow(scale) as f64;
        let digits = (number.value * factor).round();
        (digits.abs() < 1e15 && digits / factor == number.value).then(|| Decimal::new(digits as i64, scale))
    });
    match number.value.abs() {
        _ if short.is_some() => short,
        1e-13..1e28 => parse_number(&number.to_string()),
        // What a spreadsheet's subtraction leaves behind, such as 5.55e-17, loses only its last digits.
        1e-28..1e-13 => parse_number(&format!("{:.28}", number.value)),
        _ => None,
    }
}

pub fn float(number: Decimal) -> f64 {
    // Going by the digits gives the nearest float, which dividing by a power of ten does not.
    number.to_string().parse().unwrap_or_default()
}

pub fn checked(number: Option<Decimal>) -> Result<Value> {
    number.map(Value::Number).ok_or_else(out_of_range)
}

fn out_of_range() -> Error {
    Error::new("a number is too large or too small to compute with", "Keep numbers between 1e-28 and 1e28")
}
