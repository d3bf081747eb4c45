//! A whole query: `WITH`, `UNION` and its kin, and `LIMIT`.

use std::collections::{HashMap, HashSet};

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::{check_size, name_key};
use sqlparser::ast::{self, LimitClause, OrderByKind, SetExpr, SetOperator, SetQuantifier};

use crate::bind::Binder;
use crate::expr::Expr;
use crate::relation::{Column, Relation, Row};
use crate::select::ordinal;
use crate::{Tables, refuse, unsupported};

pub struct Engine<'a> {
    pub tables: &'a mut dyn Tables,
    loaded: HashMap<Vec<String>, Relation>,
    /// What `WITH` has named so far, the innermost last.
    named: Vec<(String, Relation)>,
}

impl<'a> Engine<'a> {
    pub fn new(tables: &'a mut dyn Tables) -> Self {
        Self { tables, loaded: HashMap::new(), named: Vec::new() }
    }

    pub fn table(&mut self, name: &[String]) -> Result<Relation> {
        let key: Vec<String> = name.iter().map(|part| name_key(part)).collect();
        let named = self.named.iter().rev().find(|(known, _)| key == [known.as_str()]).map(|(_, relation)| relation);
        if let Some(relation) = named.or(self.loaded.get(&key)) {
            return Ok(relation.clone());
        }
        let relation = Relation::from_table(self.tables.load(name)?)?;
        self.loaded.insert(key, relation.clone());
        Ok(relation)
    }

    pub fn query(&mut self, query: &ast::Query) -> Result<Relation> {
        let ast::Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        refuse(&[
            ("FETCH", fetch.is_some()),
            ("FOR", !locks.is_empty() || for_clause.is_some()),
            ("SETTINGS", settings.is_some()),
            ("FORMAT", format_clause.is_some()),
            ("|>", !pipe_operators.is_empty()),
            ("WITH RECURSIVE", with.as_ref().is_some_and(|with| with.recursive)),
        ])?;
        let order = match order_by {
            None => &[][..],
            Some(ast::OrderBy { kind: OrderByKind::Expressions(terms), interpolate: None }) => terms,
            Some(other) => return Err(unsupported(other)),
        };
        let outer_names = self.named.len();
        for table in with.iter().flat_map(|with| &with.cte_tables) {
            refuse(&[("WITH … FROM", table.from.is_some())])?;
            let relation = aliased(self.query(&table.query)?, &table.alias)?;
            self.named.push((name_key(&table.alias.name.value), relation));
        }
        let mut result = self.body(body, order)?;
        if let Some(clause) = limit_clause {
            self.limit(&mut result.rows, clause)?;
        }
        self.named.truncate(outer_names);
        Ok(result)
    }

    fn body(&mut self, body: &SetExpr, order: &[ast::OrderByExpr]) -> Result<Relation> {
        let mut result = match body {
            SetExpr::Select(select) => return self.select(select, order),
            SetExpr::Query(query) => self.query(query)?,
            SetExpr::Values(values) => self.values(values)?,
            SetExpr::SetOperation { left, op, set_quantifier, right } => {
                combined(self.body(left, &[])?, *op, *set_quantifier, self.body(right, &[])?)?
            }
            other => return Err(unsupported(other)),
        };
        let outputs: Vec<Expr> = (0..result.columns.len()).map(Expr::Column).collect();
        let order = Binder::new(self, &result.columns).order(order, |binder, key| match ordinal(key, &outputs)? {
            Some(output) => Ok(output),
            None => binder.bind_plain(key, "the ORDER BY of a UNION"),
        })?;
        let sorted = order.sorted(result.rows.iter().map(|row| (row.clone(), &**row)))?;
        result.rows = sorted.into_iter().map(|(row, _)| row).collect();
        Ok(result)
    }

    fn values(&mut self, values: &ast::Values) -> Result<Relation> {
        let mut binder = Binder::new(self, &[]);
        let rows = values.rows.iter().map(|row| row.iter().map(|value| binder.constant(value)).collect());
        let rows: Vec<Row> = rows.collect::<Result<_>>()?;
        let width = rows.first().map_or(0, |row| row.len());
        if width == 0 || rows.iter().any(|row| row.len() != width) {
            return Err(Error::new("the rows of VALUES are empty or differ in length", "Give each the same columns"));
        }
        Ok(Relation { columns: (1..=width).map(|number| Column::named(format!("column{number}"))).collect(), rows })
    }

    fn limit(&mut self, rows: &mut Vec<Row>, clause: &LimitClause) -> Result<()> {
        let (limit, offset) = match clause {
            LimitClause::LimitOffset { limit, offset, limit_by } if limit_by.is_empty() => {
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            LimitClause::OffsetCommaLimit { offset, limit } => (Some(limit), Some(offset)),
            other => return Err(unsupported(other)),
        };
        let mut count = |sql: Option<&ast::Expr>| {
            let count = sql.map(|sql| Binder::new(self, &[]).constant(sql)?.integer()).transpose()?;
            Ok(count.and_then(|count| usize::try_from(count).ok()))
        };
        rows.drain(..count(offset)?.unwrap_or(0).min(rows.len()));
        rows.truncate(count(limit)?.unwrap_or(usize::MAX));
        Ok(())
    }
}

pub fn aliased(mut relation: Relation, alias: &ast::TableAlias) -> Result<Relation> {
    let ast::TableAlias { name, columns, at, explicit: _ } = alias;
    refuse(&[("AT", at.is_some()), ("a type in an alias", columns.iter().any(|column| column.data_type.is_some()))])?;
    if columns.len() > relation.columns.len() {
        return Err(Error::new(format!("{name} is given more names than it has columns"), "Give one for each"));
    }
    for (column, new) in relation.columns.iter_mut().zip(columns) {
        column.name.clone_from(&new.name.value);
    }
    relation.columns.iter_mut().for_each(|column| column.table.clone_from(&name.value));
    Ok(relation)
}

fn combined(mut left: Relation, operator: SetOperator, quantifier: SetQuantifier, right: Relation) -> Result<Relation> {
    let widths = [&left, &right].map(|side| side.columns.len());
    if widths[0] != widths[1] {
        let cause = format!("the sides of {operator} have {} and {} columns", widths[0], widths[1]);
        return Err(Error::new(cause, "Select the same columns in both"));
    }
    match (operator, quantifier) {
        (SetOperator::Union, SetQuantifier::All | SetQuantifier::Distinct | SetQuantifier::None) => {
            check_size((left.rows.len() + right.rows.len()).saturating_mul(widths[0]), 0)?;
            left.rows.extend(right.rows);
        }
        (_, SetQuantifier::Distinct | SetQuantifier::None) => {
            let others: HashSet<Row> = right.rows.into_iter().collect();
            left.rows.retain(|row| others.contains(row) == (operator == SetOperator::Intersect));
        }
        _ => return Err(unsupported(format!("{operator} {quantifier}"))),
    }
    if quantifier != SetQuantifier::All {
        left.keep_distinct();
    }
    Ok(left)
}
