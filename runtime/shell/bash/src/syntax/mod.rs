//! The tree of a script, its parser and its printer.

mod commands;
mod compounds;
mod conditions;
mod parameters;
mod parser;
pub mod print;
mod redirects;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

pub use conditions::{is_binary_test, is_unary_test};
pub use parser::{Aliases, KEYWORDS, Parser, SyntaxError};
pub use words::closing;

use crate::arithmetic::Code;

pub type List = Vec<Item>;

pub struct Item {
    pub chain: Rc<Chain>,
    pub is_background: bool,
}

/// Pipelines joined by `&&` (true) and `||` (false).
pub struct Chain {
    pub first: Pipeline,
    pub rest: Vec<(bool, Pipeline)>,
}

pub struct Pipeline {
    pub is_negated: bool,
    pub timing: Option<Timing>,
    pub commands: Vec<Rc<Command>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Usual,
    Posix,
}

pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
    pub line: u32,
}

pub enum Kind {
    Simple(Simple),
    Group(List),
    Subshell(Rc<List>),
    If { branches: Vec<(List, List)>, otherwise: Option<List> },
    While { is_until: bool, condition: List, body: List },
    For(Box<For>),
    Select(Box<For>),
    Count(Box<Count>),
    Case(Box<Word>, Vec<Arm>),
    Arithmetic(Box<Expression>),
    Test(Box<Condition>),
    Function(Rc<str>, Rc<Command>),
    Coprocess(String, Rc<Command>),
}

#[derive(Default)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
}

pub struct For {
    pub name: String,
    pub words: Option<Vec<Word>>,
    pub body: List,
}

/// `for ((start; test; step))`.
pub struct Count {
    pub start: Expression,
    pub test: Expression,
    pub step: Expression,
    pub body: List,
}

pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
    /// `;;`, `;&` or `;;&`.
    pub end: &'static str,
}

pub enum Condition {
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    Grouped(Box<Condition>),
    Unary(String, Word),
    Binary(Word, String, Word),
}

pub struct Assignment {
    pub raw: String,
    pub name: String,
    pub subscript: Option<Expression>,
    pub appends: bool,
    pub value: Assigned,
}

pub enum Assigned {
    Scalar(Vec<Part>),
    Array(Vec<Element>),
}

pub enum Element {
    Plain(Word),
    Keyed { key: Expression, appends: bool, value: Vec<Part> },
}

pub struct Redirect {
    pub descriptor: Descriptor,
    pub operator: &'static str,
    pub target: Word,
    /// A here-document, which is read when its line ends.
    pub document: Option<Rc<OnceCell<Word>>>,
}

pub enum Descriptor {
    Usual,
    Number(u32),
    Variable(String),
}

#[derive(Default)]
pub struct Word {
    pub raw: String,
    pub parts: Vec<Part>,
    /// Where `raw` has an unquoted `{`, `,` or `}`, if braces could expand.
    pub braces: Vec<usize>,
    /// For an argument of `declare` and its kin.
    pub assignment: Option<Box<Assignment>>,
}

pub enum Part {
    Literal(String),
    Quoted(String),
    Tilde(String),
    Parameter {
        parameter: Box<Parameter>,
        is_quoted: bool,
    },
    Command {
        list: Rc<List>,
        is_quoted: bool,
    },
    /// Parsed only when it is run, as in Bash.
    Backquoted {
        script: String,
        is_quoted: bool,
    },
    Arithmetic {
        expression: Box<Expression>,
        is_quoted: bool,
    },
    Process {
        list: Rc<List>,
        is_written: bool,
    },
    BadSubstitution(String),
}

/// Arithmetic, or a subscript, which is arithmetic unless its array turns out to be associative.
pub struct Expression {
    pub raw: String,
    pub parts: Vec<Part>,
    /// Filled at the first use, if there is nothing to expand.
    pub code: OnceCell<Code>,
}

pub struct Parameter {
    pub name: String,
    pub subscript: Option<Subscript>,
    pub is_indirect: bool,
    pub operation: Operation,
}

pub enum Subscript {
    /// `@`, or `*` (true).
    All(bool),
    One(Expression),
}

pub enum Operation {
    Value,
    Length,
    Keys,
    /// `${!prefix@}`, or `${!prefix*}` (true).
    Names(bool),
    /// The operator is one of `-=?+`.
    Fallback {
        operator: u8,
        or_empty: bool,
        word: Vec<Part>,
    },
    Trim {
        from_end: bool,
        is_longest: bool,
        pattern: Vec<Part>,
    },
    Replace {
        place: Place,
        pattern: Vec<Part>,
        replacement: Vec<Part>,
    },
    Slice {
        offset: Expression,
        length: Option<Expression>,
    },
    /// The operator is one of `^,~`.
    Case {
        operator: u8,
        is_all: bool,
        pattern: Vec<Part>,
    },
    Transform(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    First,
    Everywhere,
    Start,
    End,
}

pub fn name_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'0'..=b'9', ..] => 0,
        bytes => bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count(),
    }
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// Splits `name` or `name[subscript]`.
pub fn split_reference(text: &str) -> Option<(&str, Option<&str>)> {
    match text.split_at(name_length(text)) {
        ("", _) => None,
        (name, "") => Some((name, None)),
        (name, rest) => Some((name, Some(rest.strip_prefix('[')?.strip_suffix(']').filter(|key| !key.is_empty())?))),
    }
}

impl Chain {
    pub fn only_command(&self) -> Option<&Rc<Command>> {
        match &self.first.commands[..] {
            [command] if self.rest.is_empty() && !self.first.is_negated && self.first.timing.is_none() => Some(command),
            _ => None,
        }
    }
}

impl Expression {
    pub fn is_constant(&self) -> bool {
        matches!(self.parts[..], [] | [Part::Quoted(_)])
    }
}
