//! Commands that filter text and bytes.

use deskhand_shell_kit::Command;

pub const COMMANDS: &[Command] = &[];
