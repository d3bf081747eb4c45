//! Parses formulas for the engine, and tells which of them work on whole arrays.

use std::cell::RefCell;
use std::collections::HashMap;

use ironcalc_base::expressions::parser::static_analysis::add_implicit_intersection;
use ironcalc_base::expressions::parser::{Node, Parser, new_parser_english};
use ironcalc_base::expressions::types::CellReferenceRC;

use super::functions::{MAKES_ARRAYS, called, parameter, parameters, with_prefix};
use crate::address::Position;
use crate::formula::{Expanded, Kind, tokens};

/// Their arguments are computed as arrays even in a formula that is not an array formula.
const TAKES_ARRAYS: &[&str] = &["SUMPRODUCT", "LOOKUP", "_xlfn.AGGREGATE", "AGGREGATE", "MMULT"];
/// The engine recurses once for each operator in a chain, and a stack overflow would end the worker.
const MOST_OPERATORS: usize = 400;
const DEEPEST: usize = 70;

/// The name of a function as a file spells it, or `None` if it is not known here.
pub fn stored_function_name(name: &str) -> Option<String> {
    with_prefix(name).or_else(|| engine_function_name(name))
}

fn engine_function_name(name: &str) -> Option<String> {
    thread_local! {
        static KNOWN: RefCell<HashMap<String, Option<String>>> = RefCell::default();
    }
    let look_up = || match Syntax::new(&["S".into()]).node(&format!("{name}(1)"), "S", Position::FIRST) {
        _ if ["LAMBDA", "SINGLE", "ANCHORARRAY"].contains(&name) => Some(format!("_xlfn.{name}")),
        Node::FunctionKind { kind, .. } => Some(kind.to_xlsx_string()),
        _ => None,
    };
    KNOWN.with_borrow_mut(|known| known.entry(name.into()).or_insert_with(look_up).clone())
}

pub struct Syntax(Parser<'static>);

pub enum Unreadable {
    /// No spreadsheet would take it.
    Malformed(String),
    Unsupported(String),
}

impl Syntax {
    pub fn new(sheets: &[String]) -> Self {
        Self(new_parser_english(sheets.to_vec(), Vec::new(), HashMap::new()))
    }

    fn node(&mut self, text: &str, sheet: &str, at: Position) -> Node {
        self.0.parse(text, &CellReferenceRC { sheet: sheet.into(), row: at.row as i32, column: at.column as i32 })
    }

    pub fn parse(&mut self, formula: &Expanded, sheet: &str, at: Position) -> Result<Node, Unreadable> {
        if let Some(obstacle) =
            formula.obstacle.clone().or_else(|| is_too_deep(&formula.text).then(|| "it is too long".into()))
        {
            return Err(Unreadable::Unsupported(obstacle));
        }
        // Without the brackets, the parser would stop in silence at the first thing that it does not expect.
        let node = self.node(&format!("({})", formula.text), sheet, at);
        match (&node, formula.functions.iter().find(|name| engine_function_name(name).is_none())) {
            (Node::ParseErrorKind { message, .. }, _) => Err(Unreadable::Malformed(message.clone())),
            (_, Some(unknown)) => Err(Unreadable::Unsupported(format!("the function {unknown} is not known here"))),
            _ => Ok(node),
        }
    }
}

fn looks_up_block(node: &mut Node) -> bool {
    let is_block = |node: &Node| matches!(node, Node::RangeKind { row1, row2, column1, column2, .. } if row1 != row2 && column1 != column2);
    matches!(&*node, Node::FunctionKind { kind, args } if kind.to_xlsx_string() == "_xlfn.XLOOKUP" && args.get(2).is_some_and(is_block))
        || children(node).into_iter().any(looks_up_block)
}

fn is_too_deep(text: &str) -> bool {
    let (mut depth, mut operators) = (0_usize, 0);
    text.len() > DEEPEST
        && tokens(text).filter(|token| token.kind == Kind::Plain).any(|token| {
            match token.source {
                "(" => depth += 1,
                ")" => depth = depth.saturating_sub(1),
                "+" | "-" | "*" | "/" | "^" | "&" | "%" | "=" | "<" | ">" | ":" => operators += 1,
                _ => {}
            }
            depth > DEEPEST || operators > MOST_OPERATORS
        })
}

/// Gives a formula that is not an array formula its meaning: where one value is wanted, a range gives one cell.
pub fn intersect_implicitly(node: &mut Node) {
    fn undo_in_arrays(node: &mut Node, in_array: bool) {
        if in_array && let Node::ImplicitIntersection { automatic: true, child } = node {
            *node = std::mem::replace(child, Node::EmptyArgKind);
        }
        let in_array = takes_arrays(node, in_array);
        // The engine leaves out some places that take one value, such as a criterion.
        if let Some(parameters) = called(node).as_deref().and_then(parameters).filter(|_| !in_array) {
            for (index, child) in children(node).into_iter().enumerate() {
                if parameter(parameters, index) != b'r' && matches!(child, Node::RangeKind { .. }) {
                    *child = Node::ImplicitIntersection { automatic: true, child: Box::new(child.clone()) };
                }
            }
        }
        children(node).into_iter().for_each(|child| undo_in_arrays(child, in_array));
    }
    add_implicit_intersection(node, true);
    undo_in_arrays(node, false);
}

/// Whether a formula, typed into today's Excel, would need to be stored as an array formula.
pub fn works_on_arrays(mut node: Node, formula: &Expanded) -> bool {
    fn search(node: &mut Node, in_array: bool) -> bool {
        let is_range = |node: &Node| matches!(node, Node::RangeKind { .. });
        let found = match &*node {
            Node::ImplicitIntersection { automatic, child } => *automatic && is_range(child),
            Node::FunctionKind { .. } | Node::OpRangeKind { .. } => false,
            _ => !in_array && children(node).into_iter().any(|operand| is_range(operand)),
        };
        let in_array = takes_arrays(node, in_array);
        found || children(node).into_iter().any(|child| search(child, in_array))
    }
    intersect_implicitly(&mut node);
    formula.functions.iter().any(|name| MAKES_ARRAYS.has(name))
        || formula.calls(&["LAMBDA", "LET"])
        || matches!(node, Node::ArrayKind(_))
        || looks_up_block(&mut node)
        || search(&mut node, false)
}

/// Whether the arguments of `node` are computed as arrays, given whether it is itself.
fn takes_arrays(node: &Node, in_array: bool) -> bool {
    let Node::FunctionKind { kind, .. } = node else { return in_array };
    let name = kind.to_xlsx_string();
    TAKES_ARRAYS.contains(&name.as_str()) || (in_array && name != "IF")
}

pub fn children(node: &mut Node) -> Vec<&mut Node> {
    match node {
        Node::OpRangeKind { left, right }
        | Node::OpConcatenateKind { left, right }
        | Node::OpSumKind { left, right, .. }
        | Node::OpProductKind { left, right, .. }
        | Node::OpPowerKind { left, right }
        | Node::CompareKind { left, right, .. } => vec![left, right],
        Node::UnaryKind { right: child, .. } | Node::ImplicitIntersection { child, .. } => vec![child],
        Node::FunctionKind { args, .. } | Node::NamedFunctionKind { args, .. } => args.iter_mut().collect(),
        Node::LambdaDefKind { body, .. } => vec![body],
        Node::LambdaCallKind { lambda, args } => [&mut **lambda].into_iter().chain(args).collect(),
        _ => Vec::new(),
    }
}
