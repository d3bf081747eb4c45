//! The command: it compiles the program, runs it on each input, and prints what it gives.

mod inputs;
mod settings;

use std::collections::HashMap;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES, Outcome, Process};

use crate::builtins::Surroundings;
use crate::eval::{Event, Machine};
use crate::program::{Filter, Program};
use crate::syntax::{self, Mistake};
use crate::value::{Stop, Value};
use inputs::{Inputs, Problem};
use settings::Settings;

const FALSE_OUTPUT: i32 = 1;
const BAD_INPUT: i32 = 2;
const BAD_PROGRAM: i32 = 3;
const NO_OUTPUT: i32 = 4;
const NOT_JSON: i32 = 4;
const PROGRAM_ERROR: i32 = 5;

struct Run<'a> {
    process: &'a Process,
    settings: &'a Settings,
    surroundings: &'a Surroundings,
    inputs: Inputs<'a>,
    machine: Machine<'a>,
    is_raw: bool,
    before_output: &'static [u8],
    after_output: &'static [u8],
}

pub async fn run(process: &Process) -> Outcome {
    let settings = &Settings::parse(process).await?;
    let (program, main) = compile(process, settings).await?;
    let surroundings =
        &Surroundings { context: process.context.clone(), file_name: Default::default(), line_number: 0.into() };
    let mut run = Run {
        process,
        settings,
        surroundings,
        inputs: Inputs::new(process, settings, surroundings),
        machine: Machine::new(&program, surroundings),
        is_raw: ["raw-output", "join-output", "raw-output0"].iter().any(|flag| settings.has(flag)),
        before_output: if settings.has("seq") { b"\x1e" } else { b"" },
        after_output: if settings.has("raw-output0") {
            b"\0"
        } else if settings.has("join-output") {
            b""
        } else {
            b"\n"
        },
    };
    let mut status = 0;
    if settings.has("null-input") {
        status = run.on(main, Value::Null).await?;
    } else {
        while let Some(input) = run.inputs.next().await.transpose() {
            status = match input {
                Ok(input) => run.on(main, input).await?,
                Err(Problem::Failed(failure)) => return Err(failure),
                Err(Problem::NotJson(message)) => {
                    process.print_error(&format!("parse error: {message}\n")).await;
                    return Ok(NOT_JSON);
                }
            };
        }
    }
    Ok(match status {
        _ if run.inputs.has_missing_file => BAD_INPUT,
        FALSE_OUTPUT | NO_OUTPUT if !settings.has("exit-status") => 0,
        status => status,
    })
}

async fn compile(process: &Process, settings: &Settings) -> Result<(Program, Filter), Failure> {
    let mut modules = HashMap::new();
    let message = loop {
        match syntax::compile(&settings.program, &settings.globals, &modules) {
            Ok(compiled) => return Ok(compiled),
            Err(Mistake::Said(message)) => break message,
            Err(Mistake::NeedsModule(file)) => match read_module(process, settings, &file).await {
                Some(text) => drop(modules.insert(file, text)),
                None => {
                    break format!("module not found: {}\n", file.rsplit_once('.').map_or(&file[..], |(name, _)| name));
                }
            },
        }
    };
    process.warn(&format!("error: {message}\njq: 1 compile error")).await;
    Err(Failure::Status(BAD_PROGRAM))
}

async fn read_module(process: &Process, settings: &Settings, file: &str) -> Option<String> {
    for directory in settings.libraries.iter().map(String::as_str).chain(["."]) {
        if let Ok(bytes) = process.read(&format!("{directory}/{file}")).await {
            return Some(String::from_utf8_lossy(&bytes).into());
        }
    }
    None
}

impl Run<'_> {
    /// Gives the status that `-e` would, were this the last input.
    async fn on(&mut self, main: Filter, input: Value) -> Outcome {
        let (process, mut status) = (self.process, NO_OUTPUT);
        self.machine.begin(main, input);
        loop {
            process.machine.breathe().await;
            match self.machine.resume() {
                Event::Output(value) => {
                    status = if value.is_true() { 0 } else { FALSE_OUTPUT };
                    self.write(&value)?;
                    process.out.send_if_full().await?;
                }
                Event::NeedsInput => self.machine.supply(match self.inputs.next().await {
                    Ok(input) => input.ok_or(Stop::Empty),
                    Err(Problem::NotJson(message)) => Err(message.into()),
                    Err(Problem::Failed(failure)) => return Err(failure),
                }),
                Event::Log(text) => process.print_error(text.text().unwrap_or_default()).await,
                Event::Halt { status, message } => {
                    match &message {
                        Value::Null => {}
                        Value::String(text) => process.print_error(text).await,
                        _ => process.print_error(&(message.to_json() + "\n")).await,
                    }
                    return Err(Failure::Status(status & 0xff));
                }
                Event::Error(error) => {
                    process.warn(&self.describe(&error)).await;
                    return Ok(PROGRAM_ERROR);
                }
                Event::Pause => {}
                Event::Done => return Ok(status),
            }
        }
    }

    fn write(&self, value: &Value) -> Result<(), Failure> {
        let (out, style) = (&mut *self.process.out.buffer(), &self.settings.style);
        let start = out.len();
        match value.text().filter(|_| self.is_raw && !style.is_ascii) {
            Some(text) if self.after_output == b"\0" && text.contains('\0') => {
                return Err("Cannot dump a string containing NUL with --raw-output0 option".into());
            }
            Some(text) => out.extend_from_slice(text.as_bytes()),
            None => {
                out.extend_from_slice(self.before_output);
                if !style.write(value, out, MAX_HELD_BYTES) {
                    out.truncate(start);
                    return Err(Failure::too_large("one output"));
                }
            }
        }
        out.extend_from_slice(self.after_output);
        Ok(())
    }

    fn describe(&self, error: &Value) -> String {
        let line = self.surroundings.line_number.get();
        let place =
            self.surroundings.file_name.borrow().text().map_or("<unknown>".into(), |file| format!("{file}:{line}"));
        match error.text() {
            Some(message) => format!("error (at {place}): {message}"),
            None => format!("error (at {place}) (not a string): {}", error.to_json()),
        }
    }
}
