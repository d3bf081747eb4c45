//! Commands that work by pattern: grep, rg, sed, find and their kin.

use deskhand_shell_kit::Command;

pub const COMMANDS: &[Command] = &[];
