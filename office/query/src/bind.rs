//! Turns the parser's expressions into ours, for one set of input columns.

use std::rc::Rc;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::name_key;
use sqlparser::ast::{
    self, BinaryOperator, CastKind, CeilFloorKind, DateTimeField, Expr as Sql, InTarget, UnaryOperator,
};

use crate::aggregate::Aggregate;
use crate::expr::{Direction, Expr, Order};
use crate::functions::call;
use crate::query::Engine;
use crate::relation::{Column, find, no_column};
use crate::value::{Value, checked, parse_number};
use crate::window::Window;
use crate::{refuse, unsupported};

const DEEPEST: usize = 100;
/// Aliases that build on each other double an expression at each step.
const LARGEST: usize = 20_000;

/// A value that takes more than its own row to compute.
#[derive(PartialEq)]
pub enum Computed {
    Aggregate(Aggregate),
    Window(Window),
}

pub struct Binder<'a, 'tables> {
    engine: &'a mut Engine<'tables>,
    pub columns: &'a [Column],
    /// The names given with `AS`, which stand in where no input column has the name.
    pub aliases: Vec<(String, Expr)>,
    /// Each has the position in a row that follows the columns and the earlier ones.
    pub computed: Vec<Computed>,
    depth: usize,
}

impl<'a, 'tables> Binder<'a, 'tables> {
    pub fn new(engine: &'a mut Engine<'tables>, columns: &'a [Column]) -> Self {
        Self { engine, columns, aliases: Vec::new(), computed: Vec::new(), depth: 0 }
    }

    pub fn bind(&mut self, sql: &Sql) -> Result<Expr> {
        let too_complex = || Error::new("an expression is too long or too deep", "Split it up, using WITH");
        if self.depth == DEEPEST {
            return Err(too_complex());
        }
        self.depth += 1;
        let expr = self.bind_node(sql);
        self.depth -= 1;
        expr.and_then(|expr| if expr.size() > LARGEST { Err(too_complex()) } else { Ok(expr) })
    }

    pub fn bind_all<'sql>(&mut self, parts: impl IntoIterator<Item = &'sql Sql>) -> Result<Vec<Expr>> {
        parts.into_iter().map(|part| self.bind(part)).collect()
    }

    /// An expression of one row, for `clause`.
    pub fn bind_plain(&mut self, sql: &Sql, clause: &str) -> Result<Expr> {
        let expr = self.bind(sql)?;
        self.check_plain(&expr, clause)?;
        Ok(expr)
    }

    pub fn check_plain(&self, expr: &Expr, clause: &str) -> Result<()> {
        if expr.uses(&|at| at >= self.columns.len()) {
            let next_step = "Filter on totals with HAVING, or compute them first in a WITH";
            return Err(Error::new(format!("{clause} cannot hold an aggregate or a window function"), next_step));
        }
        Ok(())
    }

    pub fn is_window(&self, at: usize) -> bool {
        at >= self.columns.len() && matches!(self.computed[at - self.columns.len()], Computed::Window(_))
    }

    /// A value that is the same for all rows.
    pub fn constant(&mut self, sql: &Sql) -> Result<Value> {
        let expr = self.bind(sql)?;
        if expr.uses(&|_| true) {
            return Err(Error::new(format!("{sql} differs from row to row"), "Give a fixed value there"));
        }
        expr.eval(&[])
    }

    pub fn order(
        &mut self,
        terms: &[ast::OrderByExpr],
        key: impl Fn(&mut Self, &Sql) -> Result<Expr>,
    ) -> Result<Order> {
        let mut order = Order::default();
        for ast::OrderByExpr { expr, options: ast::OrderByOptions { sort, nulls_first }, with_fill } in terms {
            refuse(&[("WITH FILL", with_fill.is_some()), ("USING", matches!(sort, Some(ast::OrderBySort::Using(_))))])?;
            let descending = matches!(sort, Some(ast::OrderBySort::Desc));
            order.keys.push(key(self, expr)?);
            order.directions.push(Direction { descending, nulls_first: nulls_first.unwrap_or(!descending) });
        }
        Ok(order)
    }

    pub fn alias(&self, name: &str) -> Option<Expr> {
        self.aliases.iter().find(|(alias, _)| name_key(alias) == name_key(name)).map(|(_, expr)| expr.clone())
    }

    pub fn column(&self, table: Option<&str>, name: &str) -> Result<Expr> {
        match (find(self.columns, table, name)?, table) {
            (Some(at), _) => Ok(Expr::Column(at)),
            (None, None) => self.alias(name).ok_or_else(|| no_column(self.columns, name)),
            (None, Some(table)) if self.columns.iter().any(|column| column.is_in(Some(table))) => {
                Err(no_column(self.columns, &format!("{table}.{name}")))
            }
            (None, Some(table)) => Err(Error::new(
                format!("{table}.{name} names a table that is not in this FROM"),
                "Use the table's alias if it has one. A subquery cannot see the rows outside it, so use a JOIN",
            )),
        }
    }

    fn apply<'sql>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'sql Sql>) -> Result<Expr> {
        call(name, self.bind_all(arguments)?)
    }

    fn bind_node(&mut self, sql: &Sql) -> Result<Expr> {
        const NO_UNIT: CeilFloorKind = CeilFloorKind::DateTimeField(DateTimeField::NoDateTime);
        match sql {
            Sql::Identifier(name) => self.column(None, &name.value),
            Sql::CompoundIdentifier(parts) if parts.len() == 2 => self.column(Some(&parts[0].value), &parts[1].value),
            Sql::Value(value) => literal(&value.value),
            Sql::TypedString(typed) => cast(literal(&typed.value.value)?, &typed.data_type, false),
            Sql::Nested(inner) => self.bind(inner),
            Sql::Function(function) => self.function(function),
            Sql::BinaryOp { left, op, right } => self.binary(left, op, right),
            Sql::UnaryOp { op: UnaryOperator::Not, expr } => self.apply("not", [&**expr]),
            Sql::UnaryOp { op: op @ (UnaryOperator::Minus | UnaryOperator::Plus), expr } => {
                call(&op.to_string(), vec![Expr::Literal(Value::whole(0)), self.bind(expr)?])
            }
            Sql::Case { operand, conditions, else_result, case_token: _, end_token: _ } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref())
            }
            Sql::Cast { kind, expr, data_type, format: None } => {
                cast(self.bind(expr)?, data_type, matches!(kind, CastKind::TryCast | CastKind::SafeCast))
            }
            Sql::Extract { field, expr, syntax: _ } => self.apply(&field.to_string().to_lowercase(), [&**expr]),
            Sql::Ceil { expr, field } if *field == NO_UNIT => self.apply("ceil", [&**expr]),
            Sql::Floor { expr, field } if *field == NO_UNIT => self.apply("floor", [&**expr]),
            Sql::Position { expr, r#in } => self.apply("instr", [&**r#in, expr]),
            Sql::Substring { expr, substring_from: Some(from), substring_for, special: _, shorthand: _ } => {
                self.apply("substr", [&**expr, from].into_iter().chain(substring_for.as_deref()))
            }
            Sql::Trim { expr, trim_where, trim_what, trim_characters } => {
                let name = match trim_where {
                    Some(ast::TrimWhereField::Leading) => "ltrim",
                    Some(ast::TrimWhereField::Trailing) => "rtrim",
                    _ => "trim",
                };
                self.apply(
                    name,
                    [&**expr].into_iter().chain(trim_what.as_deref()).chain(trim_characters.iter().flatten()),
                )
            }
            Sql::Subquery(query) => match &self.one_column(query)?[..] {
                [] => Ok(Expr::Literal(Value::Null)),
                [only] => Ok(Expr::Literal(only.clone())),
                _ => {
                    Err(Error::new("a subquery gives several rows where one value is needed", "Add LIMIT 1, or use IN"))
                }
            },
            _ => self.predicate(sql),
        }
    }

    /// The tests that have a form with NOT.
    fn predicate(&mut self, sql: &Sql) -> Result<Expr> {
        let (test, negated) = match sql {
            Sql::IsNull(expr) | Sql::IsNotNull(expr) => {
                (call("is", vec![self.bind(expr)?, Expr::Literal(Value::Null)])?, matches!(sql, Sql::IsNotNull(_)))
            }
            Sql::IsTrue(expr) | Sql::IsNotTrue(expr) => {
                (self.apply("is true", [&**expr])?, matches!(sql, Sql::IsNotTrue(_)))
            }
            Sql::IsFalse(expr) | Sql::IsNotFalse(expr) => {
                (self.apply("is false", [&**expr])?, matches!(sql, Sql::IsNotFalse(_)))
            }
            Sql::IsDistinctFrom(left, right) => (self.apply("is", [&**left, right])?, true),
            Sql::IsNotDistinctFrom(left, right) => (self.apply("is", [&**left, right])?, false),
            Sql::Between { expr, negated, low, high } => (self.apply("between", [&**expr, low, high])?, *negated),
            Sql::Like { negated, any: false, expr, pattern, escape_char }
            | Sql::ILike { negated, any: false, expr, pattern, escape_char } => {
                (self.apply("like", [&**expr, pattern].into_iter().chain(escape_char.as_deref()))?, *negated)
            }
            Sql::In { expr, target: InTarget::List(list), negated, global: false } => {
                (self.apply("in", [&**expr].into_iter().chain(list))?, *negated)
            }
            Sql::In { expr, target: InTarget::Subquery(query), negated, global: false } => {
                let set = self.one_column(query)?.into_iter().map(Value::into_key).collect();
                (Expr::InSet(Box::new(self.bind(expr)?), Rc::new(set)), *negated)
            }
            Sql::Exists { subquery, negated } => {
                (Expr::Literal(Value::Bool(!self.engine.query(subquery)?.rows.is_empty())), *negated)
            }
            _ => return Err(unsupported(sql)),
        };
        if negated { call("not", vec![test]) } else { Ok(test) }
    }

    fn binary(&mut self, left: &Sql, operator: &BinaryOperator, right: &Sql) -> Result<Expr> {
        use BinaryOperator::{
            And, Divide, Eq, Gt, GtEq, Lt, LtEq, Minus, Modulo, Multiply, NotEq, Or, Plus, StringConcat,
        };
        match operator {
            And => Ok(Expr::And(self.bind_all([left, right])?)),
            Or => Ok(Expr::Or(self.bind_all([left, right])?)),
            Plus | Minus | Multiply | Divide | Modulo | StringConcat | Eq | NotEq | Lt | LtEq | Gt | GtEq => {
                self.apply(&operator.to_string(), [left, right])
            }
            _ => Err(unsupported(operator)),
        }
    }

    fn case(&mut self, operand: Option<&Sql>, branches: &[ast::CaseWhen], otherwise: Option<&Sql>) -> Result<Expr> {
        let operand = operand.map(|operand| self.bind(operand)).transpose()?;
        let mut parts = Vec::new();
        for ast::CaseWhen { condition, result } in branches {
            parts.push(match &operand {
                Some(operand) => call("=", vec![operand.clone(), self.bind(condition)?])?,
                None => self.bind(condition)?,
            });
            parts.push(self.bind(result)?);
        }
        parts.push(otherwise.map_or(Ok(Expr::Literal(Value::Null)), |otherwise| self.bind(otherwise))?);
        Ok(Expr::Case(parts))
    }

    /// A subquery sees nothing outside itself, so it runs once, here.
    fn one_column(&mut self, query: &ast::Query) -> Result<Vec<Value>> {
        let result = self.engine.query(query)?;
        if result.columns.len() != 1 {
            return Err(Error::new("a subquery gives several columns where one is needed", "Select only one"));
        }
        Ok(result.rows.iter().map(|row| row[0].clone()).collect())
    }
}

fn literal(value: &ast::Value) -> Result<Expr> {
    Ok(Expr::Literal(match value {
        ast::Value::Null => Value::Null,
        ast::Value::Boolean(truth) => Value::Bool(*truth),
        ast::Value::Number(digits, _) => checked(parse_number(digits))?,
        ast::Value::SingleQuotedString(text) => Value::text(text),
        _ => return Err(unsupported(value)),
    }))
}

fn cast(expr: Expr, to: &ast::DataType, forgiving: bool) -> Result<Expr> {
    let number = |expr| call(if forgiving { "try cast to number" } else { "cast to number" }, vec![expr]);
    let name = to.to_string();
    let (kind, size) = name.split_once('(').unwrap_or((&name, ""));
    match (kind, size.split_once(',').and_then(|(_, scale)| parse_number(scale.trim_end_matches(')')))) {
        ("TEXT" | "VARCHAR" | "STRING", _) => call("cast to text", vec![expr]),
        ("INT" | "INTEGER" | "BIGINT", _) => call("trunc", vec![number(expr)?]),
        ("DECIMAL" | "NUMERIC", Some(scale)) => call("round", vec![number(expr)?, Expr::Literal(Value::Number(scale))]),
        ("DECIMAL" | "NUMERIC" | "REAL" | "FLOAT" | "DOUBLE" | "DOUBLE PRECISION", _) => number(expr),
        ("DATE", _) if !forgiving => call("date", vec![expr]),
        _ => Err(unsupported(format!("a cast to {name}"))),
    }
}
