//! Binds a function call: of single values, of a group, or over a window.

use deskhand_office_core::error::{Error, Result};
use sqlparser::ast::{self, Expr as Sql, FunctionArg, FunctionArgExpr, FunctionArguments, WindowFrameBound};

use crate::aggregate::{Aggregate, Kind};
use crate::bind::{Binder, Computed};
use crate::expr::Expr;
use crate::functions::{call, wrong_arguments};
use crate::unsupported;
use crate::value::Value;
use crate::window::{Frame, Function, Window};

const NULL: Expr = Expr::Literal(Value::Null);

struct Call<'a> {
    /// In lower case.
    name: String,
    /// Empty for `count(*)`.
    arguments: Vec<&'a Sql>,
    distinct: bool,
    filter: Option<&'a Sql>,
    over: Option<&'a ast::WindowSpec>,
}

impl<'a> Call<'a> {
    /// `None` if it has any other clause.
    fn of(function: &'a ast::Function) -> Option<Self> {
        let ast::Function {
            name,
            uses_odbc_syntax: false,
            parameters: FunctionArguments::None,
            args: FunctionArguments::List(ast::FunctionArgumentList { duplicate_treatment, args, clauses }),
            within_group,
            filter,
            null_treatment: None,
            over,
        } = function
        else {
            return None;
        };
        let name = name.to_string().to_lowercase();
        let distinct = *duplicate_treatment == Some(ast::DuplicateTreatment::Distinct);
        let plain = |argument: &'a FunctionArg| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Some(expr),
            _ => None,
        };
        let arguments = match &args[..] {
            [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)] if name == "count" && !distinct => Vec::new(),
            _ => args.iter().map(plain).collect::<Option<_>>()?,
        };
        let over = match over {
            Some(ast::WindowType::WindowSpec(window)) if window.window_name.is_none() => Some(window),
            Some(_) => return None,
            None => None,
        };
        (clauses.is_empty() && within_group.is_empty()).then_some(Self {
            name,
            arguments,
            distinct,
            filter: filter.as_deref(),
            over,
        })
    }

    fn aggregate_kind(&self) -> Option<Kind> {
        Kind::named(&self.name).filter(|kind| !(matches!(kind, Kind::Min | Kind::Max) && self.arguments.len() > 1))
    }
}

impl Binder<'_, '_> {
    pub fn function(&mut self, function: &ast::Function) -> Result<Expr> {
        let is_possible =
            |found: &Call| found.aggregate_kind().is_some() || !(found.distinct || found.filter.is_some());
        let found = Call::of(function).filter(is_possible).ok_or_else(|| unsupported(function))?;
        let computed = match (found.over, found.aggregate_kind()) {
            (Some(window), _) => Computed::Window(self.window(&found, window)?),
            (None, Some(kind)) => {
                let aggregate = self.aggregate(&found, kind)?;
                self.check_plain(&aggregate.argument, &format!("{}()", found.name))?;
                Computed::Aggregate(aggregate)
            }
            (None, None) => return self.scalar(&found),
        };
        let index = self.computed.iter().position(|known| *known == computed).unwrap_or_else(|| {
            self.computed.push(computed);
            self.computed.len() - 1
        });
        Ok(Expr::Column(self.columns.len() + index))
    }

    fn scalar(&mut self, found: &Call) -> Result<Expr> {
        let arguments = self.bind_all(found.arguments.iter().copied())?;
        match found.name.as_str() {
            "iif" | "if" if arguments.len() == 3 => Ok(Expr::Case(arguments)),
            name @ ("iif" | "if") => Err(wrong_arguments(name, arguments.len())),
            name @ ("row_number" | "rank" | "dense_rank" | "lag" | "lead") => {
                Err(Error::new(format!("{name}() needs a window"), "Add OVER (ORDER BY …)"))
            }
            name => call(name, arguments),
        }
    }

    fn aggregate(&mut self, found: &Call, kind: Kind) -> Result<Aggregate> {
        let (mut argument, kind) = match (&found.arguments[..], kind) {
            ([], Kind::Count) => (Expr::Literal(Value::Bool(true)), Kind::Count),
            ([only], kind) => (self.bind(only)?, kind),
            ([text, separator], Kind::Join { .. }) => {
                (self.bind(text)?, Kind::Join { separator: self.constant(separator)?.to_string() })
            }
            (arguments, _) => return Err(wrong_arguments(&found.name, arguments.len())),
        };
        if let Some(filter) = found.filter {
            argument = Expr::Case(vec![self.bind(filter)?, argument, NULL]);
        }
        Ok(Aggregate { kind, argument, distinct: found.distinct })
    }

    fn window(&mut self, found: &Call, window: &ast::WindowSpec) -> Result<Window> {
        let ast::WindowSpec { partition_by, order_by, window_frame, window_name: _ } = window;
        let function = match (found.name.as_str(), &found.arguments[..], found.aggregate_kind()) {
            (_, _, Some(kind)) => Function::Aggregate(self.aggregate(found, kind)?, self.frame(window_frame.as_ref())?),
            ("row_number", [], _) => Function::RowNumber,
            ("rank", [], _) => Function::Rank,
            ("dense_rank", [], _) => Function::DenseRank,
            (name @ ("lag" | "lead"), [value, rest @ ..], _) if rest.len() <= 2 => {
                let rows = rest.first().map_or(Ok(1), |rows| self.constant(rows)?.integer())?;
                let default = rest.get(1).map_or(Ok(NULL), |default| self.bind(default))?;
                Function::Shifted { value: self.bind(value)?, by: if name == "lag" { -rows } else { rows }, default }
            }
            (name, ..) => return Err(unsupported(format!("{name}(…) OVER"))),
        };
        let window =
            Window { function, partition: self.bind_all(partition_by)?, order: self.order(order_by, Self::bind)? };
        if window.inputs().any(|input| input.uses(&|at| self.is_window(at))) {
            return Err(Error::new("one window function stands inside another", "Compute the inner one in a WITH"));
        }
        Ok(window)
    }

    fn frame(&mut self, frame: Option<&ast::WindowFrame>) -> Result<Frame> {
        let Some(ast::WindowFrame { units, start_bound, end_bound }) = frame else { return Ok(Frame::ThroughTies) };
        let end_bound = end_bound.as_ref().unwrap_or(&WindowFrameBound::CurrentRow);
        let refusal = || unsupported(format!("{units} BETWEEN {start_bound} AND {end_bound}"));
        let mut rows = |count: &Sql| usize::try_from(self.constant(count)?.integer()?).map_err(|_| refusal());
        let before = match start_bound {
            WindowFrameBound::CurrentRow => Some(0),
            WindowFrameBound::Preceding(count) => count.as_deref().map(&mut rows).transpose()?,
            WindowFrameBound::Following(_) => return Err(refusal()),
        };
        let after = match end_bound {
            WindowFrameBound::CurrentRow => Some(0),
            WindowFrameBound::Following(count) => count.as_deref().map(&mut rows).transpose()?,
            WindowFrameBound::Preceding(_) => return Err(refusal()),
        };
        match (units, before, after) {
            (ast::WindowFrameUnits::Range, None, Some(0)) => Ok(Frame::ThroughTies),
            // A frame from each row to the end would be added up anew for every row.
            (_, None, None) | (ast::WindowFrameUnits::Rows, _, Some(_)) => Ok(Frame::Rows { before, after }),
            _ => Err(refusal()),
        }
    }
}
