//! curl and wget. They only describe a request: the engine decides whether it may be made.

mod curl;
mod transfer;
mod wget;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[command!("curl", curl::run, 2), command!("wget", wget::run, 2)];
