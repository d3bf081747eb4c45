//! jq, as version 1.6 behaves, with the later additions that people use.
//!
//! `syntax` turns a program into the small language of `program`, and `eval` runs that on a machine that can pause
//! for input and output and keeps its recursion on the heap.

mod builtins;
mod cli;
mod eval;
mod json;
mod operators;
mod paths;
mod program;
mod syntax;
mod value;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[command!("jq", cli::run, 2)];
