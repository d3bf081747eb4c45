//! Commands that list, copy and remove files.

use deskhand_shell_kit::Command;

pub const COMMANDS: &[Command] = &[];
