//! The `FROM` clause: tables, subqueries, and hash joins between them.

use std::collections::HashMap;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::MAX_CELLS;
use deskhand_office_core::text::count;
use sqlparser::ast::{self, JoinConstraint, JoinOperator, TableFactor};

use crate::bind::Binder;
use crate::expr::Expr;
use crate::functions::call;
use crate::query::{Engine, aliased};
use crate::relation::{Column, Relation, Row, find, no_column};
use crate::unsupported;
use crate::value::Value;

/// Pairs of rows that one join may try. About ten seconds' worth.
const MOST_PAIRS: usize = 50_000_000;

/// Which sides keep their rows that have no match.
#[derive(Clone, Copy, Default)]
struct Keeps {
    left: bool,
    right: bool,
}

impl Engine<'_> {
    pub fn joined_tables(&mut self, from: &[ast::TableWithJoins]) -> Result<Relation> {
        let mut result = None;
        for ast::TableWithJoins { relation, joins } in from {
            let mut joined = self.factor(relation)?;
            if let Some(earlier) = result {
                joined = self.join(earlier, joined, Keeps::default(), &JoinConstraint::None)?;
            }
            for join in joins {
                let (keeps, constraint) = kind(join).ok_or_else(|| unsupported(join))?;
                let right = self.factor(&join.relation)?;
                joined = self.join(joined, right, keeps, constraint)?;
            }
            result = Some(joined);
        }
        Ok(result.unwrap_or_else(|| Relation { columns: Vec::new(), rows: vec![Row::default()] }))
    }

    fn factor(&mut self, factor: &TableFactor) -> Result<Relation> {
        let (relation, alias) = match factor {
            TableFactor::Table {
                name,
                alias,
                args: None,
                with_hints,
                version: None,
                with_ordinality: false,
                partitions,
                json_path: None,
                sample: None,
                index_directives,
                inheritance: None,
            } if with_hints.is_empty() && partitions.is_empty() && index_directives.is_empty() => {
                let parts = name.0.iter().map(|part| Some(part.as_ident()?.value.clone()));
                let parts: Vec<String> = parts.collect::<Option<_>>().ok_or_else(|| unsupported(name))?;
                let mut relation = self.table(&parts)?;
                relation.columns.iter_mut().for_each(|column| column.table.clone_from(&parts[parts.len() - 1]));
                (relation, alias)
            }
            TableFactor::Derived { lateral: false, subquery, alias, sample: None } => (self.query(subquery)?, alias),
            _ => return Err(unsupported(factor)),
        };
        match alias {
            Some(alias) => aliased(relation, alias),
            None => Ok(relation),
        }
    }

    fn join(&mut self, left: Relation, right: Relation, keeps: Keeps, constraint: &JoinConstraint) -> Result<Relation> {
        let mut columns = [&left.columns[..], &right.columns[..]].concat();
        let condition = match constraint {
            JoinConstraint::None => Expr::And(Vec::new()),
            JoinConstraint::On(sql) => Binder::new(self, &columns).bind_plain(sql, "ON")?,
            JoinConstraint::Using(names) if !(keeps.left && keeps.right) => {
                using(names, &mut columns, left.columns.len(), keeps)?
            }
            _ => return Err(Error::new("this form of join is not supported", "Write its condition with ON")),
        };
        let mut matcher = Matcher { left_width: left.columns.len(), width: columns.len(), ..Matcher::default() };
        matcher.split(condition);
        let Matches { rows, unmatched, repeated } = matcher.run(&left.rows, &right.rows, keeps)?;

        // Either changes a total, and neither shows in it.
        let about = format!("joining {}: of {} on the left", right.columns[0].table, count(left.rows.len(), "row"));
        if unmatched > 0 {
            let fate = if keeps.left { "got NULLs" } else { "dropped out (LEFT JOIN keeps them)" };
            self.tables.note(format!("{about}, {unmatched} had no match and {fate}"));
        }
        if repeated > 0 && !matcher.left_keys.is_empty() {
            self.tables.note(format!("{about}, {repeated} had several matches and now repeat"));
        }
        Ok(Relation { columns, rows })
    }
}

fn kind(join: &ast::Join) -> Option<(Keeps, &JoinConstraint)> {
    use JoinOperator::{CrossJoin, FullOuter, Inner, Join, Left, LeftOuter, Right, RightOuter};
    let (left, right, constraint) = match &join.join_operator {
        Join(constraint) | Inner(constraint) | CrossJoin(constraint) => (false, false, constraint),
        Left(constraint) | LeftOuter(constraint) => (true, false, constraint),
        Right(constraint) | RightOuter(constraint) => (false, true, constraint),
        FullOuter(constraint) => (true, true, constraint),
        _ => return None,
    };
    (!join.global).then_some((Keeps { left, right }, constraint))
}

/// The condition that `USING` stands for. Of each pair of columns, the one that is always filled stays in view.
fn using(names: &[ast::ObjectName], columns: &mut [Column], left_width: usize, keeps: Keeps) -> Result<Expr> {
    let equality = |name: &ast::ObjectName| {
        let [ast::ObjectNamePart::Identifier(name)] = &name.0[..] else { return Err(unsupported(name)) };
        let place = |side: &[Column]| find(side, None, &name.value)?.ok_or_else(|| no_column(side, &name.value));
        let (left, right) = (place(&columns[..left_width])?, left_width + place(&columns[left_width..])?);
        columns[if keeps.right { left } else { right }].hidden = true;
        call("=", vec![Expr::Column(left), Expr::Column(right)])
    };
    names.iter().map(equality).collect::<Result<_>>().map(Expr::And)
}

#[derive(Default)]
struct Matcher {
    left_width: usize,
    width: usize,
    /// The two sides of each equality between the tables.
    left_keys: Vec<Expr>,
    right_keys: Vec<Expr>,
    other_conditions: Vec<Expr>,
}

#[derive(Default)]
struct Matches {
    rows: Vec<Row>,
    /// Counts of left rows.
    unmatched: usize,
    repeated: usize,
}

impl Matcher {
    fn split(&mut self, condition: Expr) {
        let width = self.left_width;
        let sides = |expr: &Expr| (expr.uses(&|at| at < width), expr.uses(&|at| at >= width));
        match condition {
            Expr::And(parts) => parts.into_iter().for_each(|part| self.split(part)),
            Expr::Call(function, ref pair) if function.name == "=" => {
                let (left, right) = match (sides(&pair[0]), sides(&pair[1])) {
                    ((true, false), (false, true)) => (0, 1),
                    ((false, true), (true, false)) => (1, 0),
                    _ => return self.other_conditions.push(condition),
                };
                self.left_keys.push(pair[left].clone());
                self.right_keys.push(pair[right].clone());
            }
            other => self.other_conditions.push(other),
        }
    }

    fn run(&self, left: &[Row], right: &[Row], keeps: Keeps) -> Result<Matches> {
        let mut pair = vec![Value::Null; self.width];
        let mut index: HashMap<Vec<Value>, Vec<usize>> = HashMap::new();
        for (at, row) in right.iter().enumerate() {
            pair[self.left_width..].clone_from_slice(row);
            if let Some(key) = key(&self.right_keys, &pair)? {
                index.entry(key).or_default().push(at);
            }
        }
        let sample = index.iter().min_by_key(|(_, rows)| rows[0]).map_or(&[][..], |(key, _)| key);
        let (mut matches, mut is_matched, mut tried) = (Matches::default(), vec![false; right.len()], 0);
        let condition = Expr::And(self.other_conditions.clone());
        for row in left {
            let key = key(&self.left_keys, row)?;
            let candidates = key.as_ref().and_then(|key| index.get(key)).map_or(&[][..], Vec::as_slice);
            if candidates.is_empty() {
                // Text on one side and numbers on the other is a mistake, not a miss.
                key.iter().flatten().zip(sample).try_for_each(|(left, right)| left.compare(right).map(drop))?;
            }
            tried += candidates.len();
            if tried > MOST_PAIRS || matches.rows.len() * self.width > MAX_CELLS {
                let next_step = "Use JOIN … ON a.key = b.key, with a key that is unique on one side";
                return Err(Error::new("the join pairs too many rows", next_step));
            }
            let before = matches.rows.len();
            pair[..self.left_width].clone_from_slice(row);
            for &at in candidates {
                pair[self.left_width..].clone_from_slice(&right[at]);
                if condition.holds(&pair)? {
                    matches.rows.push(pair[..].into());
                    is_matched[at] = true;
                }
            }
            let found = matches.rows.len() - before;
            matches.unmatched += usize::from(found == 0);
            matches.repeated += usize::from(found > 1);
            if found == 0 && keeps.left {
                pair[self.left_width..].fill(Value::Null);
                matches.rows.push(pair[..].into());
            }
        }
        pair.fill(Value::Null);
        for (row, _) in right.iter().zip(is_matched).filter(|(_, is_matched)| keeps.right && !is_matched) {
            pair[self.left_width..].clone_from_slice(row);
            matches.rows.push(pair[..].into());
        }
        Ok(matches)
    }
}

/// `None` if any part is NULL, which equals nothing.
fn key(parts: &[Expr], row: &[Value]) -> Result<Option<Vec<Value>>> {
    parts.iter().map(|part| Ok(Some(part.eval(row)?.into_key()).filter(|value| !value.is_null()))).collect()
}
