//! Functions of many rows, and the grouping that feeds them.

use std::collections::{HashMap, HashSet};

use deskhand_office_core::error::Result;
use rust_decimal::Decimal;

use crate::expr::{Expr, eval_all};
use crate::relation::Row;
use crate::value::{Value, checked, float};

#[derive(Clone, PartialEq)]
pub enum Kind {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Median,
    /// Of a sample.
    Deviation,
    Join {
        separator: String,
    },
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "count" => Self::Count,
            "sum" => Self::Sum,
            "avg" => Self::Average,
            "min" => Self::Min,
            "max" => Self::Max,
            "median" => Self::Median,
            "stddev" | "stddev_samp" => Self::Deviation,
            "group_concat" | "string_agg" => Self::Join { separator: ",".into() },
            _ => return None,
        })
    }
}

#[derive(PartialEq)]
pub struct Aggregate {
    pub kind: Kind,
    /// NULL for a row that a `FILTER` leaves out.
    pub argument: Expr,
    pub distinct: bool,
}

/// Takes rows one by one, so that a running total does not start again at each.
pub struct Accumulator<'a> {
    aggregate: &'a Aggregate,
    seen: HashSet<Value>,
    count: usize,
    /// The sum or the extreme so far.
    running: Value,
    /// Kept only where the result needs them all.
    values: Vec<Value>,
}

impl<'a> Accumulator<'a> {
    pub fn new(aggregate: &'a Aggregate) -> Self {
        Self { aggregate, seen: HashSet::new(), count: 0, running: Value::Null, values: Vec::new() }
    }

    pub fn add(&mut self, row: &[Value]) -> Result<()> {
        let value = self.aggregate.argument.eval(row)?;
        if value.is_null() || (self.aggregate.distinct && !self.seen.insert(value.clone())) {
            return Ok(());
        }
        self.count += 1;
        match self.aggregate.kind {
            Kind::Count => {}
            Kind::Sum | Kind::Average if self.count == 1 => self.running = Value::Number(value.number()?),
            Kind::Sum | Kind::Average => self.running = checked(self.running.number()?.checked_add(value.number()?))?,
            Kind::Min if value.compare(&self.running)?.is_some_and(|order| order.is_ge()) => {}
            Kind::Max if value.compare(&self.running)?.is_some_and(|order| order.is_le()) => {}
            Kind::Min | Kind::Max => self.running = value,
            Kind::Median | Kind::Deviation | Kind::Join { .. } => self.values.push(value),
        }
        Ok(())
    }

    pub fn result(&self) -> Result<Value> {
        let numbers = || self.values.iter().map(Value::number).collect::<Result<Vec<_>>>();
        match &self.aggregate.kind {
            Kind::Count => Ok(Value::whole(self.count)),
            _ if self.count == 0 => Ok(Value::Null),
            Kind::Sum | Kind::Min | Kind::Max => Ok(self.running.clone()),
            Kind::Average => Ok(Value::Number((self.running.number()? / Decimal::from(self.count)).normalize())),
            Kind::Median => median(numbers()?),
            Kind::Deviation => Value::from_float(deviation(&numbers()?.into_iter().map(float).collect::<Vec<_>>())),
            Kind::Join { separator } => {
                Ok(Value::text(&self.values.iter().map(Value::to_string).collect::<Vec<_>>().join(separator)))
            }
        }
    }
}

fn median(mut numbers: Vec<Decimal>) -> Result<Value> {
    numbers.sort_unstable();
    let middles = numbers[(numbers.len() - 1) / 2].checked_add(numbers[numbers.len() / 2]);
    checked(middles.map(|sum| (sum / Decimal::TWO).normalize()))
}

fn deviation(numbers: &[f64]) -> f64 {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    (numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt()
}

/// The positions of the rows that share their keys, in the order of the keys.
pub fn groups(rows: &[Row], keys: &[Expr]) -> Result<Vec<Vec<usize>>> {
    let mut groups: HashMap<Vec<Value>, Vec<usize>> = HashMap::new();
    for (at, row) in rows.iter().enumerate() {
        groups.entry(eval_all(keys, row)?).or_default().push(at);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_unstable();
    Ok(groups.into_iter().map(|(_, members)| members).collect())
}
