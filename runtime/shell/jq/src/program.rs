//! The small language that programs are compiled to.
//!
//! A filter is *direct* if it gives at most one value and never pauses. Such filters are evaluated by plain recursion,
//! which is much faster than the machine. Operands must be direct: others are first bound to a variable.

use crate::builtins::Native;
use crate::operators::Operator;
use crate::value::Value;

/// How deep direct evaluation may recurse.
const MAX_DIRECT_HEIGHT: u32 = 48;

#[derive(Clone, Copy)]
pub struct Filter(usize);

/// A variable, a parameter or a label. Each in a program has its own number.
#[derive(Clone, Copy, PartialEq)]
pub struct Name(u32);

pub enum Node {
    Identity,
    Empty,
    Literal(Value),
    Variable(Name),
    Operate(Operator, Filter, Filter),
    Native(Native, Vec<Filter>),
    List(Vec<Filter>),
    Object(Vec<(Filter, Filter)>),
    /// Only `key` is an operand.
    Index {
        target: Filter,
        key: Filter,
        is_optional: bool,
    },
    GetPath(Filter),
    Pipe(Filter, Filter),
    If(Filter, Filter, Filter),
    Alternative(Filter, Filter),
    Try(Filter, Filter),
    Bind {
        source: Filter,
        name: Name,
        body: Filter,
    },
    // None of the rest is ever direct.
    Comma(Vec<Filter>),
    Iterate {
        is_optional: bool,
    },
    Range([Filter; 3]),
    Limit {
        count: Filter,
        values: Filter,
    },
    Collect(Filter),
    Path(Filter),
    Update {
        paths: Filter,
        change: Filter,
    },
    Fold(Fold),
    Label(Name, Filter),
    Break(Name),
    Call(usize, Vec<Filter>),
    Parameter(Name),
    /// The next input, if there is one.
    Input,
    /// Writes a string to stderr.
    Log(Filter),
    Halt {
        status: Filter,
    },
}

/// `reduce`, or with `extract`, `foreach`.
pub struct Fold {
    pub source: Filter,
    pub name: Name,
    pub start: Filter,
    pub update: Filter,
    pub extract: Option<Filter>,
}

pub struct Function {
    /// The last name in scope where it was defined.
    pub scope: Option<Name>,
    /// Each with whether it takes a value, which is then an operand of the call.
    pub parameters: Vec<(Name, bool)>,
    pub body: Filter,
}

#[derive(Default)]
pub struct Program {
    /// Each with its height, if it is direct.
    nodes: Vec<(Node, Option<u32>)>,
    pub functions: Vec<Function>,
    names: u32,
}

impl Program {
    pub fn node(&self, filter: Filter) -> &Node {
        &self.nodes[filter.0].0
    }

    pub fn is_direct(&self, filter: Filter) -> bool {
        self.nodes[filter.0].1.is_some()
    }

    pub fn new_name(&mut self) -> Name {
        self.names += 1;
        Name(self.names)
    }

    pub fn add(&mut self, node: Node) -> Filter {
        let above =
            |parts: &[Filter]| parts.iter().try_fold(0, |height, part| Some(height.max(self.nodes[part.0].1? + 1)));
        let height = match &node {
            Node::Identity | Node::Empty | Node::Literal(_) | Node::Variable(_) => Some(0),
            Node::Native(_, parts) | Node::List(parts) => above(parts),
            Node::Object(entries) => above(&entries.iter().flat_map(|(key, value)| [*key, *value]).collect::<Vec<_>>()),
            Node::GetPath(path) => above(&[*path]),
            Node::Operate(_, first, second)
            | Node::Index { target: first, key: second, .. }
            | Node::Pipe(first, second)
            | Node::Alternative(first, second)
            | Node::Try(first, second)
            | Node::Bind { source: first, body: second, .. } => above(&[*first, *second]),
            Node::If(condition, then, otherwise) => above(&[*condition, *then, *otherwise]),
            _ => None,
        };
        self.nodes.push((node, height.filter(|height| *height <= MAX_DIRECT_HEIGHT)));
        Filter(self.nodes.len() - 1)
    }

    pub fn literal(&mut self, value: impl Into<Value>) -> Filter {
        self.add(Node::Literal(value.into()))
    }

    pub fn pipe(&mut self, first: Filter, second: Filter) -> Filter {
        match (self.node(first), self.node(second)) {
            (Node::Identity, _) => second,
            (_, Node::Identity) => first,
            _ => self.add(Node::Pipe(first, second)),
        }
    }

    pub fn collect(&mut self, items: Filter) -> Filter {
        match self.node(items) {
            Node::Comma(parts) if parts.iter().all(|part| self.is_direct(*part)) => self.add(Node::List(parts.clone())),
            _ if self.is_direct(items) => self.add(Node::List(vec![items])),
            _ => self.add(Node::Collect(items)),
        }
    }

    /// Makes a node from operands that stand for `filters`. The values of the first of them vary slowest.
    pub fn with_operands(&mut self, mut filters: Vec<Filter>, make: impl FnOnce(Vec<Filter>) -> Node) -> Filter {
        let mut bindings = Vec::new();
        for filter in &mut filters {
            if !self.is_direct(*filter) {
                let name = self.new_name();
                bindings.push((name, std::mem::replace(filter, self.add(Node::Variable(name)))));
            }
        }
        let body = self.add(make(filters));
        self.bind_all(&bindings, body)
    }

    pub fn bind_all(&mut self, bindings: &[(Name, Filter)], body: Filter) -> Filter {
        bindings.iter().rfold(body, |body, &(name, source)| self.add(Node::Bind { source, name, body }))
    }

    pub fn operate(&mut self, operator: Operator, left: Filter, right: Filter) -> Filter {
        self.with_operands(vec![right, left], |operands| Node::Operate(operator, operands[1], operands[0]))
    }

    pub fn native(&mut self, native: Native, mut arguments: Vec<Filter>) -> Filter {
        arguments.reverse();
        self.with_operands(arguments, |operands| Node::Native(native, operands.into_iter().rev().collect()))
    }

    pub fn call(&mut self, function: usize, mut arguments: Vec<Filter>) -> Filter {
        let places: Vec<_> =
            (0..arguments.len()).filter(|place| self.functions[function].parameters[*place].1).collect();
        self.with_operands(places.iter().map(|place| arguments[*place]).collect(), |values| {
            places.into_iter().zip(values).for_each(|(place, value)| arguments[place] = value);
            Node::Call(function, arguments)
        })
    }

    pub fn index(&mut self, target: Filter, key: Filter, is_optional: bool) -> Filter {
        self.with_operands(vec![key], |operands| Node::Index { target, key: operands[0], is_optional })
    }

    pub fn object(&mut self, keys_and_values: Vec<Filter>) -> Filter {
        self.with_operands(keys_and_values, |operands| {
            Node::Object(operands.chunks(2).map(|pair| (pair[0], pair[1])).collect())
        })
    }
}
