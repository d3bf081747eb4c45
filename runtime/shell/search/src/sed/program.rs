//! A sed script, ready to run.

use deskhand_shell_patterns::Regex;

use super::replacement::Replacement;

#[derive(Default)]
pub struct Program {
    pub commands: Vec<Command>,
    /// The files of `w` and `W`, which are made before any input is read.
    pub written: Vec<String>,
    pub is_bytes: bool,
}

pub struct Command {
    pub first: Option<Address>,
    pub last: Option<Address>,
    pub is_negated: bool,
    pub action: Action,
}

pub enum Address {
    Line(u64),
    /// `FIRST~STEP`.
    Every(u64, u64),
    Last,
    /// An empty pattern is the one that was used last.
    Matching(Option<Regex>),
    /// `,+N`.
    Following(u64),
    /// `,~N`.
    MultipleOf(u64),
}

pub enum Action {
    /// `b`, and `{` with its addresses negated. Each jump holds the index of a command.
    Jump(usize),
    JumpIf {
        replaced: bool,
        target: usize,
    },
    Append(Vec<u8>),
    Insert(Vec<u8>),
    Change(Vec<u8>),
    Substitute(Box<Substitution>),
    Transliterate(Vec<(Vec<u8>, Vec<u8>)>),
    Quit {
        status: i32,
        prints: bool,
    },
    List(Option<usize>),
    ReadFile(String),
    /// `0r`.
    PrependFile(String),
    ReadLine(String),
    Write {
        file: usize,
        only_first_line: bool,
    },
    Execute(Vec<u8>),
    /// One of `dDgGhHnNpPxzF=`, which take no argument.
    Plain(u8),
}

pub struct Substitution {
    pub regex: Option<Regex>,
    pub replacement: Replacement,
    /// The first match to replace, counted from 1.
    pub nth: u64,
    pub is_global: bool,
    pub prints: bool,
    pub executes: bool,
    pub file: Option<usize>,
}
