//! The cited cells of a text's own tables, which a figure anywhere in it may be computed from.

use std::collections::BTreeMap;

use crate::arithmetic::{Derivation, Goal, Operand};
use crate::reading::{Cue, Term, Unit};
use crate::support::Support;

/// These bound the work for one figure.
const CELLS: usize = 400;
const POOL: usize = 12;

#[derive(Clone, Copy)]
struct Cell<'a> {
    operand: Operand,
    about: &'a [Term],
}

/// The sum of a row's or a column's like cells for one year.
struct Total<'a> {
    table: usize,
    sum: Operand,
    cells: Vec<Cell<'a>>,
}

#[derive(Default)]
pub struct Tables<'a> {
    cells: Vec<Cell<'a>>,
    totals: Vec<Total<'a>>,
}

impl<'a> Tables<'a> {
    pub fn new(supports: &[Support<'a>]) -> Self {
        let (mut tables, mut lines) = (Self::default(), BTreeMap::<_, Vec<Cell>>::new());
        let runs = supports.chunk_by(|a, b| a.claim.is_row && b.claim.is_row).filter(|rows| rows[0].claim.is_row);
        for (table, rows) in runs.enumerate() {
            for (row, support) in rows.iter().enumerate() {
                for part in &support.parts {
                    let Some((fact, operand)) = part.fact.zip(part.operand).filter(|_| tables.cells.len() < CELLS)
                    else {
                        continue;
                    };
                    let cell = Cell { operand, about: &fact.about };
                    let column = support.claim.text[..part.span.start].matches('|').count();
                    tables.cells.push(cell);
                    for line in [(true, row), (false, column)] {
                        lines.entry((table, line, operand.year)).or_default().push(cell);
                    }
                }
            }
        }
        tables.totals =
            lines.into_iter().filter_map(|((table, ..), cells)| Total::new(table, cells)).take(POOL).collect();
        tables
    }

    pub fn derive(&self, goal: &Goal, cited: &[usize]) -> Option<Derivation> {
        let amount = goal.fact.amount().filter(|amount| amount.has_digits(2))?;
        let year = goal.fact.year();
        let is_named = |cell: &&Cell| {
            cell.about.iter().any(|term| term.is_name() && term.is_in(&goal.fact.about) && !self.is_common(term))
        };
        let is_cited = |cell: &Cell| cited.contains(&cell.operand.origin.0);
        let is_in_time = |total: &&Total| year.is_none() || total.sum.year.is_none() || total.sum.year == year;
        let is_percent = amount.is(Unit::PERCENT);
        let of_total = |total: &Total| {
            let parts: Vec<_> = total.cells.iter().map(|cell| cell.operand).collect();
            let with_parts = |derivation: Derivation| Derivation { operands: parts.clone(), ..derivation };
            let are_cited = total.cells.iter().all(is_cited);
            if !is_percent {
                return goal.derive(&parts).filter(|_| are_cited);
            }
            if goal.fact.tone.is_rising.is_none() && goal.cues.contains(&Cue::Share) {
                let mut named = total.cells.iter().filter(is_named);
                return named.find_map(|cell| goal.derive(&[cell.operand, total.sum])).map(with_parts);
            }
            let is_earlier = |other: &&Total| {
                other.table == total.table
                    && other.cells.len() == parts.len()
                    && other.sum.year < total.sum.year
                    && goal.fact.periods.iter().all(|date| !date.is_base || Some(date.year) == other.sum.year)
            };
            let mut earlier = self.totals.iter().filter(|_| are_cited).filter(is_earlier);
            earlier.find_map(|other| goal.derive(&[total.sum, other.sum])).map(with_parts)
        };
        self.totals.iter().filter(is_in_time).find_map(of_total).or_else(|| {
            let own = self.cells.iter().filter(|cell| is_cited(cell)).filter(is_named);
            let is_announced = !is_percent || goal.fact.tone.is_rising.is_some() || goal.cues.contains(&Cue::Gap);
            let pool: Vec<_> = own.map(|cell| cell.operand).take(POOL).collect();
            Goal { is_row: false, ..*goal }.derive(&pool).filter(|_| is_announced)
        })
    }

    /// A word that every cell of a total has, such as its row's label, picks none of them out.
    fn is_common(&self, term: &Term) -> bool {
        term.class != crate::reading::Class::Place
            && self.totals.iter().any(|total| total.cells.iter().all(|cell| term.is_in(cell.about)))
    }
}

impl<'a> Total<'a> {
    fn new(table: usize, cells: Vec<Cell<'a>>) -> Option<Self> {
        let mut sum = cells.first()?.operand;
        let adds = |cell: &Cell| cell.operand.amount.is_same_kind(&sum.amount);
        if !(2..=POOL).contains(&cells.len())
            || !cells.iter().all(adds)
            || sum.amount.unit.is_some_and(Unit::is_relative)
        {
            return None;
        }
        sum.amount.number.value = cells.iter().map(|cell| cell.operand.value()).sum::<f64>() / sum.amount.factor();
        Some(Self { table, sum, cells })
    }
}
