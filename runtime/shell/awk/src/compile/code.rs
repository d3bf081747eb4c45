//! Bytecode for a stack machine. Globals are at the bottom of the stack, and a function's locals start at its base.

use std::collections::HashMap;
use std::rc::Rc;

use crate::builtins::Builtin;
use crate::data::pattern::Pattern;
use crate::data::text::Text;
use crate::syntax::tree::{Arithmetic, Comparison, Redirect};

macro_rules! specials {
    ($($name:ident)*) => {
        /// The first globals. Those up to `NF` take effect when they are assigned.
        #[allow(clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, PartialEq, PartialOrd)]
        pub enum Special { $($name),* }

        pub const SPECIALS: &[(Special, &str)] = &[$((Special::$name, stringify!($name))),*];
    };
}

specials!(FS RS OFS ORS SUBSEP CONVFMT OFMT IGNORECASE FIELDWIDTHS FPAT NF NR FNR RT FILENAME RSTART RLENGTH ERRNO ARGIND ARGC ARGV ENVIRON PROCINFO);

#[derive(Default)]
pub struct Program {
    pub code: Vec<Op>,
    /// For each op, where its statement is in the program's text.
    pub offsets: Vec<usize>,
    pub globals: HashMap<String, u32>,
    pub functions: Vec<Function>,
    /// The specials that it names.
    pub uses: Vec<Special>,
    /// Whether it writes files or runs commands.
    pub has_effects: bool,
    pub next_record: u32,
    pub begin_file: Option<u32>,
    pub end_file: Option<u32>,
    pub end: u32,
}

pub struct Function {
    pub name: String,
    pub parameters: Vec<String>,
    /// `None` if it is called but not defined.
    pub entry: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Variable {
    Global(u32),
    Local(u32),
}

/// What an op reads or writes. It takes any field number, subscript and subarray from the stack.
#[derive(Clone, Copy)]
pub enum Address {
    Variable(Variable),
    Setting(Special),
    Field,
    /// `None` is an array on the stack, below the subscript.
    Element(Option<Variable>),
}

/// What an assignment leaves on the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Nothing,
    Old,
    New,
}

pub enum Op {
    Number(f64),
    String(Text),
    Regex(Rc<Pattern>),
    Unassigned,
    Pop,
    Variable(Variable),
    FieldAt(u32),
    /// A field that only arithmetic will see.
    FieldNumberAt(u32),
    Load(Address),
    /// Loads a scalar or an array, and leaves it as it is.
    Peek(Address),
    /// Loads an argument, which the function may turn into an array if it is untyped.
    Share(Address),
    Array(Address),
    /// The value is below the address's operands, as gawk works it out first.
    Store(Address, Keep),
    Update(Address, Arithmetic, Keep),
    /// `++` or `--` of a variable, as a statement.
    Step(Variable, f64),
    /// `x = x …`, in place.
    Append(Address),
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Negate,
    Plus,
    Not,
    Concatenate(u32),
    /// Joins subscripts with `SUBSEP`.
    Subscripts(u32),
    In(Option<Variable>),
    Delete(Option<Variable>),
    Clear,
    Matches,
    MatchesConstant(Rc<Pattern>),
    RecordMatches(Rc<Pattern>),
    Jump(u32),
    /// Jumps if the value's truth is the one given.
    Branch(bool, u32),
    CompareAndBranch(Comparison, bool, u32),
    /// A jump backward.
    Repeat(u32),
    /// Lists the keys of an array for `for`.
    BeginWalk,
    /// Lists the keys or values of an array for `asort`.
    BeginSort {
        of_keys: bool,
    },
    /// Calls a program's comparison function, and runs again, until the list is sorted.
    Merge,
    NextKey(u32),
    EndWalk,
    EndSort {
        of_keys: bool,
    },
    Call {
        function: u32,
        count: u32,
    },
    CallIndirect(u32),
    Return,
    /// Ends the `BEGINFILE` or `ENDFILE` rules.
    Resume,
    Builtin(Builtin, u32),
    Substitute {
        target: Address,
        is_global: bool,
    },
    Print {
        count: u32,
        is_formatted: bool,
        to: Option<Redirect>,
    },
    Getline(Option<Address>, Option<Redirect>),
    NextRecord,
    Next,
    NextFile,
    Exit {
        has_status: bool,
    },
    EndInput,
    Halt,
}
