//! The machine that runs bytecode.

mod control;
mod places;
mod run;
mod settings;
mod walk;

use std::collections::HashMap;
use std::rc::Rc;

use deskhand_shell_kit::{Failure, Process, Writer};
pub use places::Target;
pub use settings::Settings;

use crate::builtins::Random;
use crate::compile::code::{Program, Special};
use crate::data::array::{Array, Key};
use crate::data::pattern::Pattern;
use crate::data::text::Text;
use crate::data::value::Value;
use crate::io::{MainInput, Record, Redirections};
use crate::syntax::tree::Redirect;

const MAX_REMEMBERED_PATTERNS: usize = 2_000;

/// Why the machine stops running: what it must wait for, or the end.
pub enum Pause {
    Breathe,
    Warn(String),
    Send(Writer),
    /// Reads more of the main input, or of a redirected one.
    Fill(Option<Text>),
    OpenNextFile,
    OpenOutput(Text, Redirect),
    OpenInput(Text, Redirect),
    Close {
        name: Text,
        output: bool,
        input: bool,
    },
    Flush(Option<Text>),
    System(Text),
    EndInput,
    Halt,
    Failed(Failure),
}

impl<T: Into<Failure>> From<T> for Pause {
    fn from(failure: T) -> Self {
        Self::Failed(failure.into())
    }
}

/// A pause is boxed to keep results small in the hot loop.
pub type Flow<T = ()> = Result<T, Stop>;

pub struct Stop(pub Box<Pause>);

impl<T: Into<Pause>> From<T> for Stop {
    #[cold]
    fn from(pause: T) -> Self {
        Self(Box::new(pause.into()))
    }
}

struct Frame {
    function: Option<u32>,
    return_to: usize,
    /// The caller's.
    base: usize,
    walks: usize,
}

pub struct Vm<'a> {
    pub process: &'a Process,
    pub program: &'a Program,
    pub pc: usize,
    pub stack: Vec<Value>,
    base: usize,
    frames: Vec<Frame>,
    walks: Vec<walk::Walk>,
    patterns: HashMap<Text, Rc<Pattern>, foldhash::fast::FixedState>,
    is_in_end: bool,
    pub status: i32,
    pub settings: Settings,
    pub record: Record,
    pub input: MainInput<'a>,
    pub redirections: Redirections,
    pub random: Random,
    /// Kept between ops for its capacity.
    pub scratch: Vec<u8>,
}

impl<'a> Vm<'a> {
    pub fn new(process: &'a Process, program: &'a Program, settings: Settings, operands: &[String]) -> Self {
        let mut vm = Self {
            process,
            program,
            pc: 0,
            stack: vec![Value::Untyped; program.globals.len()],
            base: 0,
            frames: Vec::new(),
            walks: Vec::new(),
            patterns: HashMap::default(),
            is_in_end: false,
            status: 0,
            settings,
            record: Record::default(),
            input: MainInput::new(process, program, operands),
            redirections: Redirections::new(process),
            random: Random::default(),
            scratch: Vec::new(),
        };
        vm.set_defaults(operands);
        vm
    }

    fn set_defaults(&mut self, operands: &[String]) {
        use Special::*;
        let texts =
            [(FS, " "), (RS, "\n"), (OFS, " "), (ORS, "\n"), (SUBSEP, "\x1C"), (CONVFMT, "%.6g"), (OFMT, "%.6g")];
        let more = [(FPAT, "[^[:space:]]+"), (FIELDWIDTHS, ""), (RT, ""), (FILENAME, ""), (ERRNO, "")];
        texts.into_iter().chain(more).for_each(|(special, text)| self.set(special, text.into()));
        [IGNORECASE, NR, FNR, RSTART, RLENGTH, ARGIND].into_iter().for_each(|special| self.set(special, 0.into()));

        let input = |text: &str| Value::Input(text.into());
        let arguments = [self.process.name].into_iter().chain(operands.iter().map(String::as_str));
        self.set(ARGC, (operands.len() + 1).into());
        self.set(ARGV, Value::Array(Array::of(arguments.enumerate().map(|(at, text)| (at.into(), input(text))))));
        if self.program.uses.contains(&ENVIRON) {
            let variables = self.process.env.iter().map(|(name, value)| (name.as_str().into(), input(value)));
            self.set(ENVIRON, Value::Array(Array::of(variables)));
        }
        let facts = [
            ("version", "5.4.1"),
            ("FS", "FS"),
            ("strftime", "%a %b %e %H:%M:%S %Z %Y"),
            ("platform", "posix"),
            ("pid", "1"),
        ];
        let csv = self.settings.is_csv.then_some(("CSV", "1"));
        self.set(
            PROCINFO,
            Value::Array(Array::of(facts.into_iter().chain(csv).map(|(name, fact)| (name.into(), input(fact))))),
        );
    }

    pub fn get(&self, special: Special) -> &Value {
        &self.stack[special as usize]
    }

    pub fn set(&mut self, special: Special, value: Value) {
        self.stack[special as usize] = value;
    }

    /// An element of `PROCINFO` or `ARGV`.
    pub fn element_of(&self, special: Special, key: impl Into<Key>) -> Option<Text> {
        Some(self.text(self.get(special).array()?.get(&key.into())?))
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        self.stack.push(value);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or_default()
    }

    #[inline]
    pub fn text(&self, value: Value) -> Text {
        value.into_text(&self.settings.convert)
    }

    #[inline]
    pub fn pop_text(&mut self) -> Text {
        let value = self.pop();
        self.text(value)
    }

    pub fn pattern(&mut self, value: Value) -> Flow<Rc<Pattern>> {
        if let Value::Regex(pattern) = value {
            return Ok(pattern);
        }
        let source = self.text(value);
        if let Some(pattern) = self.patterns.get(&source) {
            return Ok(pattern.clone());
        } else if self.patterns.len() >= MAX_REMEMBERED_PATTERNS {
            self.patterns.clear();
        }
        let pattern =
            Pattern::new(source.clone(), self.settings.is_bytes).map_err(|error| format!("invalid regexp: {error}"))?;
        Ok(self.patterns.entry(source).or_insert(pattern).clone())
    }

    /// Pauses, and then runs the present op again.
    pub fn retry<T>(&mut self, pause: Pause) -> Flow<T> {
        self.pc -= 1;
        Err(pause.into())
    }
}
