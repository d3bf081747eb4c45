//! Operators and functions of single values.

mod dates;
mod numbers;
mod text;

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{count, quoted};

use crate::expr::Expr;
use crate::value::Value;

type Apply = fn(&[Value]) -> Result<Value>;

pub struct Function {
    pub name: &'static str,
    arguments: RangeInclusive<usize>,
    /// Otherwise any NULL among the arguments gives NULL.
    sees_nulls: bool,
    apply: Apply,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Function {
    pub fn call(&self, arguments: &[Value]) -> Result<Value> {
        if !self.sees_nulls && arguments.iter().any(Value::is_null) { Ok(Value::Null) } else { (self.apply)(arguments) }
    }
}

const MANY: usize = usize::MAX;

const fn strict(name: &'static str, arguments: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, arguments, sees_nulls: false, apply }
}

const fn with_nulls(name: &'static str, arguments: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, arguments, sees_nulls: true, apply }
}

static LOGIC: &[Function] = &[
    strict("=", 2..=2, |pair| compared(pair, Ordering::is_eq)),
    strict("<>", 2..=2, |pair| compared(pair, Ordering::is_ne)),
    strict("<", 2..=2, |pair| compared(pair, Ordering::is_lt)),
    strict("<=", 2..=2, |pair| compared(pair, Ordering::is_le)),
    strict(">", 2..=2, |pair| compared(pair, Ordering::is_gt)),
    strict(">=", 2..=2, |pair| compared(pair, Ordering::is_ge)),
    strict("not", 1..=1, |only| Ok(Value::Bool(only[0].truth()? == Some(false)))),
    strict("least", 1..=MANY, |values| extreme(values, Ordering::Less)),
    strict("greatest", 1..=MANY, |values| extreme(values, Ordering::Greater)),
    with_nulls("is", 2..=2, |pair| Ok(Value::Bool(is_same(pair)?))),
    with_nulls("is true", 1..=1, |only| Ok(Value::Bool(only[0].truth()? == Some(true)))),
    with_nulls("is false", 1..=1, |only| Ok(Value::Bool(only[0].truth()? == Some(false)))),
    with_nulls("in", 1..=MANY, is_among),
    with_nulls("between", 3..=3, is_between),
    with_nulls("nullif", 2..=2, |pair| Ok(if is_same(pair)? { Value::Null } else { pair[0].clone() })),
    with_nulls("coalesce", 1..=MANY, |values| {
        Ok(values.iter().find(|value| !value.is_null()).cloned().unwrap_or_default())
    }),
    with_nulls("typeof", 1..=1, |only| Ok(Value::text(type_name(&only[0])))),
];

/// A call of the operator or function `name`, which is in lower case.
pub fn call(name: &str, arguments: Vec<Expr>) -> Result<Expr> {
    let usual = match name {
        "ifnull" => "coalesce",
        "min" => "least",
        "max" => "greatest",
        "ceiling" => "ceil",
        "pow" => "power",
        "mod" => "%",
        "strpos" => "instr",
        name => name,
    };
    let all = [LOGIC, numbers::FUNCTIONS, text::FUNCTIONS, dates::FUNCTIONS];
    let Some(function) = all.into_iter().flatten().find(|function| function.name == usual) else {
        let next_step = "`office query --help` lists those that there are";
        return Err(Error::new(format!("there is no function {}", quoted(name)), next_step));
    };
    if !function.arguments.contains(&arguments.len()) {
        return Err(wrong_arguments(name, arguments.len()));
    }
    Ok(Expr::Call(function, arguments))
}

pub fn wrong_arguments(name: &str, given: usize) -> Error {
    Error::new(format!("{name} cannot take {}", count(given, "argument")), "See `office query --help`")
}

fn compared(pair: &[Value], is_wanted: fn(Ordering) -> bool) -> Result<Value> {
    Ok(Value::Bool(pair[0].compare(&pair[1])?.is_some_and(is_wanted)))
}

fn is_same(pair: &[Value]) -> Result<bool> {
    Ok(pair[0].compare(&pair[1])?.map_or(pair[0] == pair[1], Ordering::is_eq))
}

fn extreme(values: &[Value], wanted: Ordering) -> Result<Value> {
    let better = |best, next| Ok(if Value::compare(next, best)? == Some(wanted) { next } else { best });
    values.iter().try_fold(&values[0], better).cloned()
}

fn is_among(values: &[Value]) -> Result<Value> {
    let mut result = Value::Bool(false);
    for candidate in &values[1..] {
        match values[0].compare(candidate)? {
            Some(Ordering::Equal) => return Ok(Value::Bool(true)),
            Some(_) => {}
            None => result = Value::Null,
        }
    }
    Ok(result)
}

fn is_between(values: &[Value]) -> Result<Value> {
    Ok(match (values[0].compare(&values[1])?, values[0].compare(&values[2])?) {
        (Some(Ordering::Less), _) | (_, Some(Ordering::Greater)) => Value::Bool(false),
        (Some(_), Some(_)) => Value::Bool(true),
        _ => Value::Null,
    })
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::Text(_) => "text",
    }
}
