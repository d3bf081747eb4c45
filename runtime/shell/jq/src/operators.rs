//! Arithmetic and comparison.

use std::cmp::Ordering;
use std::rc::Rc;

use deskhand_shell_kit::MAX_HELD_BYTES;

use crate::value::{Answer, MAX_ITEMS, Value, too_large};

pub type Operator = fn(Value, Value) -> Answer;

pub fn named(symbol: &str) -> Option<Operator> {
    Some(match symbol {
        "+" => add,
        "-" => subtract,
        "*" => multiply,
        "/" => divide,
        "%" => remainder,
        "==" => |left, right| Ok((left == right && !is_nan(&left)).into()),
        "!=" => |left, right| Ok((left != right || is_nan(&left)).into()),
        "<" => |left, right| Ok(compare(&left, &right).is_lt().into()),
        "<=" => |left, right| Ok(compare(&left, &right).is_le().into()),
        ">" => |left, right| Ok(compare(&left, &right).is_gt().into()),
        ">=" => |left, right| Ok(compare(&left, &right).is_ge().into()),
        _ => return None,
    })
}

fn is_nan(value: &Value) -> bool {
    matches!(value, Value::Number(number) if number.is_nan())
}

/// NaN is less even than itself.
fn compare(left: &Value, right: &Value) -> Ordering {
    left.cmp(right).then(if is_nan(left) { Ordering::Less } else { Ordering::Equal })
}

fn numbers(left: &Value, right: &Value, verb: &str) -> Answer<(f64, f64)> {
    left.number().zip(right.number()).ok_or_else(|| left.refused_with(right, &format!("cannot be {verb}")))
}

pub fn add(mut left: Value, right: Value) -> Answer {
    match (&mut left, &right) {
        (Value::Null, _) => return Ok(right),
        (_, Value::Null) => {}
        (Value::String(text), Value::String(more)) if text.len() + more.len() > MAX_HELD_BYTES => {
            return Err(too_large("A string"));
        }
        (Value::String(text), Value::String(more)) => Rc::make_mut(&mut text.0).push_str(more),
        (Value::Array(items), Value::Array(more)) if items.len() + more.len() > MAX_ITEMS => {
            return Err(too_large("An array"));
        }
        (Value::Array(items), Value::Array(more)) => {
            Rc::make_mut(items).items.extend_from_slice(more);
            items.deepen(right.depth() - 1);
        }
        (Value::Object(map), Value::Object(more)) => {
            Rc::make_mut(map).items.extend(more.iter().map(|(key, value)| (key.clone(), value.clone())));
            map.deepen(right.depth() - 1);
        }
        _ => return numbers(&left, &right, "added").map(|(left, right)| (left + right).into()),
    }
    Ok(left)
}

fn subtract(left: Value, right: Value) -> Answer {
    if let (Some(items), Some(unwanted)) = (left.array(), right.array()) {
        let mut unwanted: Vec<_> = unwanted.iter().collect();
        unwanted.sort_unstable();
        return Ok(items.iter().filter(|item| unwanted.binary_search(item).is_err()).cloned().collect());
    }
    numbers(&left, &right, "subtracted").map(|(left, right)| (left - right).into())
}

fn multiply(left: Value, right: Value) -> Answer {
    match (&left, &right) {
        (Value::String(text), Value::Number(times)) | (Value::Number(times), Value::String(text)) => match *times {
            times if times * text.len() as f64 > MAX_HELD_BYTES as f64 => Err("Repeat string result too long".into()),
            times if times > 0.0 => Ok(text.repeat((times as usize).max(1)).into()),
            _ => Ok(Value::Null),
        },
        (Value::Object(_), Value::Object(_)) => Ok(merge(left, &right)),
        _ => numbers(&left, &right, "multiplied").map(|(left, right)| (left * right).into()),
    }
}

fn merge(left: Value, right: &Value) -> Value {
    let (Value::Object(mut map), Value::Object(more)) = (left, right) else { return right.clone() };
    for (key, value) in more.iter() {
        let place = Rc::make_mut(&mut map).items.entry(key.clone()).or_default();
        *place = merge(std::mem::take(place), value);
    }
    map.deepen(right.depth() - 1);
    Value::Object(map)
}

pub fn split(text: &str, separator: &str) -> Value {
    if text.is_empty() || separator.is_empty() {
        text.chars().map(String::from).collect()
    } else {
        text.split(separator).collect()
    }
}

fn divide(left: Value, right: Value) -> Answer {
    if let (Some(text), Some(separator)) = (left.text(), right.text()) {
        return Ok(split(text, separator));
    }
    match numbers(&left, &right, "divided")? {
        (_, 0.0) => Err(left.refused_with(&right, "cannot be divided because the divisor is zero")),
        (dividend, divisor) => Ok((dividend / divisor).into()),
    }
}

fn remainder(left: Value, right: Value) -> Answer {
    let (dividend, divisor) = numbers(&left, &right, "divided (remainder)")?;
    match divisor as i64 {
        0 => Err(left.refused_with(&right, "cannot be divided (remainder) because the divisor is zero")),
        divisor => Ok(((dividend as i64).wrapping_rem(divisor) as f64).into()),
    }
}
