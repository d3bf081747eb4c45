//! One `SELECT`: filter, group, compute windows, sort, and pick the columns.

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::check_size;
use deskhand_office_core::text::quoted;
use sqlparser::ast::{self, Expr as Sql, GroupByExpr, SelectItem, SelectItemQualifiedWildcardKind};

use crate::aggregate::{Accumulator, groups};
use crate::bind::{Binder, Computed};
use crate::expr::{Expr, Order};
use crate::query::Engine;
use crate::relation::{Column, Relation, Row};
use crate::value::Value;
use crate::{refuse, unsupported};

struct Plan {
    columns: Vec<Column>,
    outputs: Vec<Expr>,
    filter: Option<Expr>,
    /// `None` if rows are not grouped. With no keys, all rows make one group.
    keys: Option<Vec<Expr>>,
    having: Option<Expr>,
    order: Order,
    computed: Vec<Computed>,
}

impl Engine<'_> {
    pub fn select(&mut self, select: &ast::Select, order: &[ast::OrderByExpr]) -> Result<Relation> {
        refuse_other_clauses(select)?;
        let input = self.joined_tables(&select.from)?;
        let plan = Plan::new(Binder::new(self, &input.columns), select, order)?;
        let mut result = plan.run(input)?;
        if select.distinct == Some(ast::Distinct::Distinct) {
            result.keep_distinct();
        }
        Ok(result)
    }
}

fn refuse_other_clauses(select: &ast::Select) -> Result<()> {
    let ast::Select {
        select_token: _,
        optimizer_hints: _,
        projection,
        from: _,
        selection: _,
        group_by: _,
        having: _,
        top_before_distinct: _,
        window_before_qualify: _,
        flavor: _,
        distinct,
        select_modifiers,
        top,
        exclude,
        into,
        lateral_views,
        prewhere,
        connect_by,
        cluster_by,
        distribute_by,
        sort_by,
        named_window,
        qualify,
        value_table_mode,
    } = select;
    refuse(&[
        ("SELECT without columns", projection.is_empty()),
        ("DISTINCT ON", matches!(distinct, Some(ast::Distinct::On(_)))),
        ("a modifier of SELECT", select_modifiers.is_some() || value_table_mode.is_some()),
        ("TOP", top.is_some()),
        ("EXCLUDE", exclude.is_some()),
        ("INTO", into.is_some()),
        ("LATERAL VIEW", !lateral_views.is_empty()),
        ("PREWHERE", prewhere.is_some()),
        ("CONNECT BY", !connect_by.is_empty()),
        ("CLUSTER BY", !cluster_by.is_empty()),
        ("DISTRIBUTE BY", !distribute_by.is_empty()),
        ("SORT BY", !sort_by.is_empty()),
        ("WINDOW", !named_window.is_empty()),
        ("QUALIFY", qualify.is_some()),
    ])
}

/// The output that `GROUP BY 2` or `ORDER BY 2` means.
pub fn ordinal(sql: &Sql, outputs: &[Expr]) -> Result<Option<Expr>> {
    let Sql::Value(ast::ValueWithSpan { value: ast::Value::Number(digits, _), .. }) = sql else { return Ok(None) };
    match digits.parse::<usize>().ok().and_then(|number| outputs.get(number.checked_sub(1)?)) {
        Some(output) => Ok(Some(output.clone())),
        None => Err(Error::new(format!("the result has no column {digits}"), format!("Use 1 to {}", outputs.len()))),
    }
}

impl Plan {
    fn new(mut binder: Binder, select: &ast::Select, order: &[ast::OrderByExpr]) -> Result<Self> {
        let (mut columns, mut outputs) = (Vec::new(), Vec::new());
        for item in &select.projection {
            for (name, output) in outputs_of(&mut binder, item)? {
                columns.push(Column::named(name));
                outputs.push(output);
            }
        }
        let filter = select.selection.as_ref().map(|sql| binder.bind_plain(sql, "WHERE")).transpose()?;
        let keys = group_keys(&mut binder, &select.group_by, &outputs)?;
        let having = select.having.as_ref().map(|sql| binder.bind(sql)).transpose()?;
        if having.as_ref().is_some_and(|having| having.uses(&|at| binder.is_window(at))) {
            return Err(Error::new("HAVING cannot hold a window function", "Compute it first in a WITH"));
        }
        let order = binder.order(order, |binder, sql| {
            // Here a name from AS comes before an input column of the same name.
            let alias = if let Sql::Identifier(name) = sql { binder.alias(&name.value) } else { None };
            alias.or(ordinal(sql, &outputs)?).map_or_else(|| binder.bind(sql), Ok)
        })?;
        let has_aggregates = binder.computed.iter().any(|computed| matches!(computed, Computed::Aggregate(_)));
        let keys = (has_aggregates || having.is_some() || !keys.is_empty()).then_some(keys);
        let plan = Self { columns, outputs, filter, keys, having, order, computed: binder.computed };
        plan.check_grouping(binder.columns)?;
        Ok(plan)
    }

    /// SQLite would give such a column the value of any one row.
    fn check_grouping(&self, input: &[Column]) -> Result<()> {
        fn ungrouped(expr: &Expr, keys: &[Expr], width: usize) -> Option<usize> {
            match expr {
                _ if keys.contains(expr) => None,
                Expr::Column(at) => Some(*at).filter(|&at| at < width),
                _ => expr.parts().iter().find_map(|part| ungrouped(part, keys, width)),
            }
        }
        let Some(keys) = &self.keys else { return Ok(()) };
        let windows = self.computed.iter().filter_map(|computed| match computed {
            Computed::Window(window) => Some(window.inputs()),
            Computed::Aggregate(_) => None,
        });
        let mut all = self.outputs.iter().chain(&self.having).chain(&self.order.keys).chain(windows.flatten());
        match all.find_map(|expr| ungrouped(expr, keys, input.len())) {
            Some(at) => Err(Error::new(
                format!("column {} can have several values in a group", quoted(&input[at].name)),
                "Add it to GROUP BY, or put it in sum(), min() or max()",
            )),
            None => Ok(()),
        }
    }

    fn run(self, input: Relation) -> Result<Relation> {
        let width = input.columns.len();
        let mut rows = filtered(input.rows, self.filter.as_ref())?;
        if let Some(keys) = &self.keys {
            rows = filtered(self.grouped(&rows, keys, width)?, self.having.as_ref())?;
        }
        check_size(rows.len().saturating_mul(self.outputs.len()), 0)?;
        for (slot, computed) in (width..).zip(&self.computed) {
            let Computed::Window(window) = computed else { continue };
            let values = window.values(&rows)?;
            for (row, value) in rows.iter_mut().zip(values) {
                let mut wider = row.to_vec();
                wider.resize(width + self.computed.len(), Value::Null);
                wider[slot] = value;
                *row = wider.into();
            }
        }
        let sorted = self.order.sorted(rows.iter().map(|row| (row, &**row)))?;
        let rows = sorted.into_iter().map(|(row, _)| self.outputs.iter().map(|output| output.eval(row)).collect());
        Ok(Relation { rows: rows.collect::<Result<_>>()?, columns: self.columns })
    }

    /// For each group, its first row and then its aggregates.
    fn grouped(&self, rows: &[Row], keys: &[Expr], width: usize) -> Result<Vec<Row>> {
        let groups = if keys.is_empty() { vec![(0..rows.len()).collect()] } else { groups(rows, keys)? };
        let summary = |members: Vec<usize>| {
            let mut row = members.first().map_or_else(|| vec![Value::Null; width], |&first| rows[first].to_vec());
            for computed in &self.computed {
                let Computed::Aggregate(aggregate) = computed else {
                    row.push(Value::Null);
                    continue;
                };
                let mut accumulator = Accumulator::new(aggregate);
                members.iter().try_for_each(|&member| accumulator.add(&rows[member]))?;
                row.push(accumulator.result()?);
            }
            Ok(row.into())
        };
        groups.into_iter().map(summary).collect()
    }
}

fn filtered(rows: Vec<Row>, condition: Option<&Expr>) -> Result<Vec<Row>> {
    let Some(condition) = condition else { return Ok(rows) };
    rows.into_iter().filter_map(|row| condition.holds(&row).map(|holds| holds.then_some(row)).transpose()).collect()
}

fn outputs_of(binder: &mut Binder, item: &SelectItem) -> Result<Vec<(String, Expr)>> {
    let table = match item {
        SelectItem::UnnamedExpr(sql) => {
            let output = binder.bind(sql)?;
            let name = match output {
                Expr::Column(at) if at < binder.columns.len() => binder.columns[at].name.clone(),
                _ => sql.to_string(),
            };
            return Ok(vec![(name, output)]);
        }
        SelectItem::ExprWithAlias { expr, alias } => {
            let named = (alias.value.clone(), binder.bind(expr)?);
            binder.aliases.push(named.clone());
            return Ok(vec![named]);
        }
        // Options such as EXCEPT print as themselves, and none print as nothing.
        SelectItem::Wildcard(options) if options.to_string().is_empty() => None,
        SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), options)
            if options.to_string().is_empty() && name.0.len() == 1 =>
        {
            Some(name.0[0].as_ident().ok_or_else(|| unsupported(item))?.value.as_str())
        }
        _ => return Err(unsupported(item)),
    };
    let columns = binder.columns.iter().enumerate().filter(|(_, column)| column.is_in(table));
    let outputs: Vec<_> = columns.map(|(at, column)| (column.name.clone(), Expr::Column(at))).collect();
    if outputs.is_empty() {
        return Err(Error::new(format!("{item} matches no column"), "Name the table in FROM"));
    }
    Ok(outputs)
}

fn group_keys(binder: &mut Binder, group_by: &GroupByExpr, outputs: &[Expr]) -> Result<Vec<Expr>> {
    match group_by {
        GroupByExpr::All(modifiers) if modifiers.is_empty() => {
            let width = binder.columns.len();
            let is_key = |output: &&Expr| output.uses(&|_| true) && !output.uses(&|at| at >= width);
            Ok(outputs.iter().filter(is_key).cloned().collect())
        }
        GroupByExpr::Expressions(keys, modifiers) if modifiers.is_empty() => {
            let key = |sql| {
                let key = ordinal(sql, outputs)?.map_or_else(|| binder.bind(sql), Ok)?;
                binder.check_plain(&key, "GROUP BY").map(|()| key)
            };
            keys.iter().map(key).collect()
        }
        _ => Err(unsupported(group_by)),
    }
}
