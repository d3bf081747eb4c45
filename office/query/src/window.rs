//! Functions with `OVER (…)`, which give each row a value from the rows around it.

use deskhand_office_core::error::Result;

use crate::aggregate::{Accumulator, Aggregate, groups};
use crate::expr::{Expr, Order};
use crate::relation::Row;
use crate::value::Value;

#[derive(PartialEq)]
pub struct Window {
    pub function: Function,
    pub partition: Vec<Expr>,
    pub order: Order,
}

#[derive(PartialEq)]
pub enum Function {
    RowNumber,
    Rank,
    DenseRank,
    /// `lag` and `lead`.
    Shifted {
        value: Expr,
        by: i64,
        default: Expr,
    },
    Aggregate(Aggregate, Frame),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    /// From the first row to the last that ties with this one. Without an order, all rows tie.
    ThroughTies,
    /// `None` is unbounded.
    Rows { before: Option<usize>, after: Option<usize> },
}

impl Window {
    /// The expressions that it evaluates.
    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        let own = match &self.function {
            Function::Shifted { value, default, .. } => vec![value, default],
            Function::Aggregate(aggregate, _) => vec![&aggregate.argument],
            _ => Vec::new(),
        };
        own.into_iter().chain(&self.partition).chain(&self.order.keys)
    }

    /// A value for each of `rows`.
    pub fn values(&self, rows: &[Row]) -> Result<Vec<Value>> {
        let mut values = vec![Value::Null; rows.len()];
        for members in groups(rows, &self.partition)? {
            let sorted = self.order.sorted(members.into_iter().map(|at| (at, &*rows[at])))?;
            let partition: Vec<&[Value]> = sorted.iter().map(|(at, _)| &*rows[*at]).collect();
            let mut places = Vec::with_capacity(sorted.len());
            for (earlier_ranks, ties) in sorted.chunk_by(|left, right| left.1 == right.1).enumerate() {
                let place = Place { earlier_ranks, first_tie: places.len(), past_ties: places.len() + ties.len() };
                places.resize(place.past_ties, place);
            }
            for ((at, _), value) in sorted.iter().zip(self.function.over(&partition, &places)?) {
                values[*at] = value;
            }
        }
        Ok(values)
    }
}

#[derive(Clone, Copy)]
struct Place {
    earlier_ranks: usize,
    first_tie: usize,
    past_ties: usize,
}

impl Function {
    fn over(&self, rows: &[&[Value]], places: &[Place]) -> Result<Vec<Value>> {
        match self {
            Self::RowNumber => Ok((1..=rows.len()).map(Value::whole).collect()),
            Self::Rank => Ok(places.iter().map(|place| Value::whole(place.first_tie + 1)).collect()),
            Self::DenseRank => Ok(places.iter().map(|place| Value::whole(place.earlier_ranks + 1)).collect()),
            Self::Shifted { value, by, default } => {
                let other = |at: usize| rows.get(usize::try_from(at as i64 + by).ok()?);
                (0..rows.len())
                    .map(|at| other(at).map_or_else(|| default.eval(rows[at]), |row| value.eval(row)))
                    .collect()
            }
            Self::Aggregate(aggregate, frame) => framed(aggregate, *frame, rows, places),
        }
    }
}

fn framed(aggregate: &Aggregate, frame: Frame, rows: &[&[Value]], places: &[Place]) -> Result<Vec<Value>> {
    let (mut accumulator, mut taken, mut result) = (Accumulator::new(aggregate), 0..0, Value::Null);
    let mut values = Vec::with_capacity(rows.len());
    for (at, place) in places.iter().enumerate() {
        let wanted = match frame {
            Frame::ThroughTies => 0..place.past_ties,
            Frame::Rows { before, after } => {
                let end = after.map_or(rows.len(), |after| rows.len().min(at + after + 1));
                before.map_or(0, |before| at.saturating_sub(before))..end
            }
        };
        if wanted.start != taken.start {
            (accumulator, taken) = (Accumulator::new(aggregate), wanted.start..wanted.start);
        }
        if wanted != taken {
            rows[taken.end..wanted.end].iter().try_for_each(|row| accumulator.add(row))?;
            (result, taken) = (accumulator.result()?, wanted);
        }
        values.push(result.clone());
    }
    Ok(values)
}
