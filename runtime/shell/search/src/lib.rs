//! Commands that work by pattern: grep, rg, sed, find and their kin.

mod find;
mod grep;
mod rg;
mod sed;
mod select;
mod xargs;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("egrep", grep::run, 2),
    command!("fgrep", grep::run, 2),
    command!("find", find::run),
    command!("grep", grep::run, 2),
    command!("rg", rg::run, 2),
    command!("sed", sed::run),
    command!("xargs", xargs::run),
];
