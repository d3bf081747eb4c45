//! Variables whose values are worked out when they are read.

use std::rc::Rc;

use super::{Array, Key, Value};
use crate::interpreter::{Frame, Interpreter, Ran};
use crate::options::Family;
use crate::syntax::print;

pub const DYNAMIC: [&str; 18] = [
    "BASHOPTS",
    "BASHPID",
    "BASH_ALIASES",
    "BASH_ARGV0",
    "BASH_COMMAND",
    "BASH_LINENO",
    "BASH_SOURCE",
    "BASH_SUBSHELL",
    "DIRSTACK",
    "EPOCHREALTIME",
    "EPOCHSECONDS",
    "FUNCNAME",
    "LINENO",
    "PIPESTATUS",
    "RANDOM",
    "SECONDS",
    "SHELLOPTS",
    "SRANDOM",
];

/// The generator that Bash uses, so that a seeded script gives the same numbers.
#[derive(Clone, Copy)]
pub struct Random {
    seed: u32,
    last: u32,
}

impl Random {
    fn next(mut self) -> Self {
        loop {
            let seed = if self.seed == 0 { 123_459_876 } else { self.seed };
            self.seed = (u64::from(seed) * 16_807 % 0x7fff_ffff) as u32;
            let last = (self.seed >> 16 ^ self.seed) & 0x7fff;
            if last != self.last {
                return Self { last, ..self };
            }
        }
    }
}

impl Interpreter {
    /// Also gives the positional parameters, and those named by a sign.
    pub fn special(&self, name: &str) -> Value {
        let now_ms = || self.context.machine.host.now_ms() as i64;
        let file = self.inherited.script_file.as_deref();
        let frames = |each: fn(&Frame) -> String, main: &str| {
            Array::of(self.frames.iter().rev().map(|frame| each(frame)).chain(file.map(|_| main.into()))).into()
        };
        match name {
            "?" => Value::Number(self.status.into()),
            "#" => Value::Number(self.arguments.len() as i64),
            "$" => Value::Number(self.inherited.shell_pid.into()),
            "!" => self.inherited.last_job.map_or(Value::Unset, |pid| Value::Number(pid.into())),
            "-" => self.options.letters().into(),
            "_" => self.last_argument.clone().into(),
            "BASHOPTS" => self.options.names(Family::Shopt).into(),
            "BASHPID" => Value::Number(self.process.pid.into()),
            "BASH_ALIASES" => {
                let mut array = Array::new(true);
                for (name, text) in self.aliases.iter() {
                    array.set(Key::Name(name.clone()), Rc::new(text.clone()), false);
                }
                array.into()
            }
            "BASH_ARGV0" => (*self.inherited.name).into(),
            "BASH_COMMAND" => self.command.as_deref().map(print::command).unwrap_or_default().into(),
            "BASH_LINENO" => frames(|frame| frame.called_at.to_string(), "0"),
            "BASH_SOURCE" => frames(|frame| frame.source.to_string(), file.unwrap_or_default()),
            "BASH_SUBSHELL" => Value::Number(self.subshells.into()),
            "DIRSTACK" => Array::of(self.directory_stack()).into(),
            "EPOCHREALTIME" => {
                let ms = now_ms();
                format!("{}.{:03}000", ms / 1000, ms % 1000).into()
            }
            "EPOCHSECONDS" => Value::Number(now_ms() / 1000),
            "FUNCNAME" if self.variables.function_scope > 0 => {
                frames(|frame| frame.function.as_deref().unwrap_or("source").into(), "main")
            }
            "LINENO" => Value::Number(self.line.into()),
            "PIPESTATUS" => Array::of(self.pipe_statuses.iter().map(i32::to_string)).into(),
            "RANDOM" => {
                let fresh = || Random { seed: self.context.machine.random().u32(..), last: 0 };
                let random = self.random.get().unwrap_or_else(fresh).next();
                self.random.set(Some(random));
                Value::Number(random.last.into())
            }
            "SECONDS" => Value::Number(now_ms().saturating_sub(self.inherited.started_ms) / 1000),
            "SHELLOPTS" => self.options.names(Family::Set).into(),
            "SRANDOM" => Value::Number(self.context.machine.random().u32(..).into()),
            _ => match name.parse::<usize>() {
                Ok(0) => (*self.inherited.name).into(),
                Ok(number) => self.arguments.get(number - 1).map_or(Value::Unset, |argument| argument.clone().into()),
                Err(_) => Value::Unset,
            },
        }
    }

    /// Acts on an assignment that means something to the shell. True if nothing is to be stored.
    pub(super) fn assign_special(&mut self, name: &str, value: &Value) -> Ran<bool> {
        let text = || value.text().unwrap_or_default();
        match name {
            "OPTIND" => self.inherited.option_place = (0, 0),
            "PATH" => self.inherited.hashed = Rc::default(),
            _ if self.variables.get(name).is_some() => return Ok(false),
            "RANDOM" => {
                let seed = self.evaluate(&text())? as u32;
                self.random.set(Some(Random { seed, last: 0 }));
            }
            "SECONDS" => {
                let elapsed_ms = self.evaluate(&text())?.saturating_mul(1000);
                self.inherited.started_ms = (self.context.machine.host.now_ms() as i64).saturating_sub(elapsed_ms);
            }
            "BASH_ARGV0" => self.inherited.name = text().into(),
            "SHELLOPTS" | "BASHOPTS" => return self.fail(format_args!("{name}: readonly variable")),
            _ => {}
        }
        Ok(name == "_" || DYNAMIC.contains(&name))
    }
}
