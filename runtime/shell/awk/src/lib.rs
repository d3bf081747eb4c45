//! awk, as GNU has it. A program is parsed, compiled to bytecode, and run by a loop that pauses for input and output.

mod builtins;
mod command;
mod compile;
mod data;
mod io;
mod sources;
mod syntax;
mod vm;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[command!("awk", command::run, 2), command!("gawk", command::run, 2)];
