//! The parts of git that read.

use deskhand_shell_kit::Command;

pub const COMMANDS: &[Command] = &[];
