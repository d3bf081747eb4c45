//! What a program is compiled to.

use std::collections::HashMap;
use std::rc::Rc;

use super::notation::Constant;

/// A name has one number, under which there may be a variable, an array and a function.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    pub fn number(&mut self, name: &str) -> usize {
        let count = self.0.len();
        *self.0.entry(name.into()).or_insert(count)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    Variable(usize),
    /// Its index is on the stack.
    Element(usize),
    Scale,
    InputBase,
    OutputBase,
    Last,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Array,
    /// `*name[]`
    SharedArray,
}

pub struct Function {
    pub name: String,
    /// The parameters, then the `auto` variables.
    pub locals: Vec<(usize, Kind)>,
    pub parameter_count: usize,
    pub is_void: bool,
    /// Its constants are decimal, whatever `ibase` is.
    pub is_library: bool,
    pub code: Rc<[Op]>,
}

pub struct Call {
    pub name: String,
    pub function: usize,
    /// The array that each argument names. The others are on the stack.
    pub arguments: Vec<Option<usize>>,
    /// Its result is printed, and so it may have none.
    pub is_statement: bool,
}

pub enum Op {
    Constant(Constant),
    Load(Place),
    /// Leaves the value on the stack.
    Store(Place),
    Duplicate,
    Pop,
    /// `++` or `--`
    Step {
        place: Place,
        by: i8,
        gives_old: bool,
    },
    Binary(&'static str),
    /// `-`, `!` or a built-in function.
    Unary(&'static str),
    Jump(usize),
    /// Jumps if the value's truth is the one given.
    Branch(bool, usize),
    Call(Call),
    Return,
    Read,
    Print {
        ends_line: bool,
    },
    Text(Vec<u8>),
    Halt,
}
