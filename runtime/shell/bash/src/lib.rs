//! The Bash language and its builtins.

use deskhand_shell_kit::Command;

pub const COMMANDS: &[Command] = &[];
