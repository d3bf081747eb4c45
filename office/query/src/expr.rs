//! An expression whose names have been resolved to positions in a row.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::rc::Rc;

use deskhand_office_core::error::Result;

use crate::functions::Function;
use crate::value::Value;

#[derive(Clone, PartialEq)]
pub enum Expr {
    /// Positions past the input's columns hold the results of aggregates and windows.
    Column(usize),
    Literal(Value),
    Call(&'static Function, Vec<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Conditions and results in turn, and last the result for when none holds.
    Case(Vec<Expr>),
    InSet(Box<Expr>, Rc<HashSet<Value>>),
}

impl Expr {
    pub fn eval(&self, row: &[Value]) -> Result<Value> {
        match self {
            Self::Column(at) => Ok(row[*at].clone()),
            Self::Literal(value) => Ok(value.clone()),
            Self::Call(function, arguments) => match &arguments[..] {
                [only] => function.call(&[only.eval(row)?]),
                [left, right] => function.call(&[left.eval(row)?, right.eval(row)?]),
                _ => function.call(&eval_all(arguments, row)?),
            },
            Self::And(parts) => decided_by(false, parts, row),
            Self::Or(parts) => decided_by(true, parts, row),
            Self::Case(parts) => {
                for pair in parts.chunks_exact(2) {
                    if pair[0].holds(row)? {
                        return pair[1].eval(row);
                    }
                }
                parts[parts.len() - 1].eval(row)
            }
            Self::InSet(needle, set) => is_in(needle.eval(row)?.into_key(), set),
        }
    }

    pub fn holds(&self, row: &[Value]) -> Result<bool> {
        Ok(self.eval(row)?.truth()? == Some(true))
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Column(_) | Self::Literal(_) => &[],
            Self::Call(_, parts) | Self::And(parts) | Self::Or(parts) | Self::Case(parts) => parts,
            Self::InSet(needle, _) => std::slice::from_ref(needle),
        }
    }

    pub fn uses(&self, is_wanted: &dyn Fn(usize) -> bool) -> bool {
        matches!(self, Self::Column(at) if is_wanted(*at)) || self.parts().iter().any(|part| part.uses(is_wanted))
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }
}

pub fn eval_all(exprs: &[Expr], row: &[Value]) -> Result<Vec<Value>> {
    exprs.iter().map(|expr| expr.eval(row)).collect()
}

/// AND stops at the first false and OR at the first true. Short of that, a NULL makes the result unknown.
fn decided_by(decisive: bool, parts: &[Expr], row: &[Value]) -> Result<Value> {
    let mut result = Value::Bool(!decisive);
    for part in parts {
        match part.eval(row)?.truth()? {
            Some(truth) if truth == decisive => return Ok(Value::Bool(decisive)),
            Some(_) => {}
            None => result = Value::Null,
        }
    }
    Ok(result)
}

fn is_in(needle: Value, set: &HashSet<Value>) -> Result<Value> {
    if !needle.is_null() && set.contains(&needle) {
        return Ok(Value::Bool(true));
    }
    if let Some(member) = set.iter().find(|member| !member.is_null()) {
        needle.compare(member)?;
    }
    let is_unknown = !set.is_empty() && (needle.is_null() || set.contains(&Value::Null));
    Ok(if is_unknown { Value::Null } else { Value::Bool(false) })
}

/// The terms of an `ORDER BY`.
#[derive(Default, PartialEq)]
pub struct Order {
    pub keys: Vec<Expr>,
    pub directions: Vec<Direction>,
}

#[derive(PartialEq)]
pub struct Direction {
    pub descending: bool,
    pub nulls_first: bool,
}

impl Order {
    /// Each of `items` with its keys, in order. Ties keep the order that they had.
    pub fn sorted<'a, T>(&self, items: impl Iterator<Item = (T, &'a [Value])>) -> Result<Vec<(T, Vec<Value>)>> {
        let mut keyed = items.map(|(item, row)| Ok((item, eval_all(&self.keys, row)?))).collect::<Result<Vec<_>>>()?;
        keyed.sort_by(|left, right| {
            let mut orders = self.directions.iter().zip(&left.1).zip(&right.1).map(|((direction, left), right)| {
                let reversed =
                    if left.is_null() || right.is_null() { !direction.nulls_first } else { direction.descending };
                if reversed { right.cmp(left) } else { left.cmp(right) }
            });
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        Ok(keyed)
    }
}
