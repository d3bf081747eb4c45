//! The calculators.

use deskhand_shell_kit::Command;

pub const COMMANDS: &[Command] = &[];
