//! A parsed program. Each `at` is an offset in its text.

use crate::builtins::Builtin;
use crate::data::text::Text;

#[derive(Default)]
pub struct Tree {
    pub begin: Vec<Statement>,
    pub begin_file: Vec<Statement>,
    /// A rule is an `if` statement.
    pub rules: Vec<Statement>,
    pub end_file: Vec<Statement>,
    pub end: Vec<Statement>,
    pub functions: Vec<Function>,
}

pub struct Function {
    pub at: usize,
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Statement,
}

pub struct Statement {
    pub at: usize,
    pub action: Action,
}

pub enum Action {
    Block(Vec<Statement>),
    Evaluate(Expression),
    Print {
        is_formatted: bool,
        arguments: Vec<Expression>,
        to: Option<(Redirect, Expression)>,
    },
    /// Each `if` and `else if` with its offset, then the `else`.
    If(Vec<(usize, Expression, Statement)>, Option<Box<Statement>>),
    Loop {
        tests_first: bool,
        condition: Option<Expression>,
        step: Option<Box<Statement>>,
        body: Box<Statement>,
    },
    ForIn {
        variable: Place,
        array: Place,
        body: Box<Statement>,
    },
    /// The case without a value is `default`.
    Switch(Expression, Vec<(Option<Expression>, Vec<Statement>)>),
    Delete(Place),
    Break,
    Continue,
    Next,
    NextFile,
    Exit(Option<Expression>),
    Return(Option<Expression>),
}

#[derive(PartialEq)]
pub enum Place {
    Variable(String),
    Field(Box<Expression>),
    Element(Box<Place>, Vec<Expression>),
}

#[derive(PartialEq)]
pub enum Expression {
    Number(f64),
    String(Text),
    Regex(Text),
    /// `@/…/`
    TypedRegex(Text),
    Place(Place),
    /// `(a, b)`, which only `print` and `in` take.
    List(Vec<Expression>),
    Assign(Place, Option<Arithmetic>, Box<Expression>),
    /// `place++` or `place--`
    PostAdd(Place, f64),
    Conditional(Box<[Expression; 3]>),
    Binary(Binary, Box<[Expression; 2]>),
    Concatenate(Vec<Expression>),
    In(Vec<Expression>, Place),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Plus(Box<Expression>),
    Call(String, Vec<Expression>),
    /// `@name(…)`
    CallIndirect(String, Vec<Expression>),
    Builtin(Builtin, Vec<Expression>),
    Getline(Option<Place>, Option<(Redirect, Box<Expression>)>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Or,
    And,
    /// The pattern `first, last`.
    Range,
    Matches,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Redirect {
    File,
    Append,
    Pipe,
    Coprocess,
}
