//! Arithmetic. It is exact wherever the result has an exact decimal form.

use deskhand_office_core::error::{Error, Result};
use rust_decimal::{Decimal, RoundingStrategy};

use super::{Function, strict};
use crate::value::{Value, checked, float, parse_number};

pub static FUNCTIONS: &[Function] = &[
    strict("+", 2..=2, |pair| checked(pair[0].number()?.checked_add(pair[1].number()?))),
    strict("-", 2..=2, |pair| checked(pair[0].number()?.checked_sub(pair[1].number()?))),
    strict("*", 2..=2, |pair| checked(pair[0].number()?.checked_mul(pair[1].number()?))),
    strict("/", 2..=2, |pair| divided(pair, Decimal::checked_div)),
    strict("%", 2..=2, |pair| divided(pair, Decimal::checked_rem)),
    strict("abs", 1..=1, |only| Ok(Value::Number(only[0].number()?.abs()))),
    strict("floor", 1..=1, |only| Ok(Value::Number(only[0].number()?.floor()))),
    strict("ceil", 1..=1, |only| Ok(Value::Number(only[0].number()?.ceil()))),
    strict("trunc", 1..=1, |only| Ok(Value::Number(only[0].number()?.trunc()))),
    strict("round", 1..=2, round),
    strict("sqrt", 1..=1, |only| Value::from_float(float(only[0].number()?).sqrt())),
    strict("ln", 1..=1, |only| Value::from_float(float(only[0].number()?).ln())),
    strict("exp", 1..=1, |only| Value::from_float(float(only[0].number()?).exp())),
    strict("power", 2..=2, |pair| Value::from_float(float(pair[0].number()?).powf(float(pair[1].number()?)))),
    strict("cast to number", 1..=1, |only| cast(&only[0]).ok_or_else(|| not_a_number(&only[0]))),
    strict("try cast to number", 1..=1, |only| Ok(cast(&only[0]).unwrap_or_default())),
];

fn divided(pair: &[Value], divide: fn(Decimal, Decimal) -> Option<Decimal>) -> Result<Value> {
    let (dividend, divisor) = (pair[0].number()?, pair[1].number()?);
    if divisor.is_zero() {
        Ok(Value::Null)
    } else {
        checked(divide(dividend, divisor).map(|result| result.normalize()))
    }
}

/// Halves go away from zero, as in a spreadsheet. The result keeps its trailing zeros for a Markdown table to show.
fn round(arguments: &[Value]) -> Result<Value> {
    let decimals = arguments.get(1).map_or(Ok(0), Value::integer)?.clamp(-18, 15);
    let unit = Decimal::from(10_i64.pow(decimals.min(0).unsigned_abs() as u32));
    let scale = decimals.max(0) as u32;
    let mut units =
        (arguments[0].number()? / unit).round_dp_with_strategy(scale, RoundingStrategy::MidpointAwayFromZero);
    units.rescale(scale);
    checked(if decimals < 0 { units.checked_mul(unit) } else { Some(units) })
}

fn cast(value: &Value) -> Option<Value> {
    match value {
        Value::Text(text) if text.contains('_') => None,
        Value::Text(text) => parse_number(text.trim()).map(Value::Number),
        other => other.number().ok().map(Value::Number),
    }
}

fn not_a_number(value: &Value) -> Error {
    Error::new(format!("{} is not a number", value.described()), "TRY_CAST gives NULL for such values")
}
