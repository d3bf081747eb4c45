//! The commands that calculate and format numbers.

mod bc;
mod decimal;
mod expr;
mod factor;
mod numfmt;
mod seq;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] = &[
    command!("bc", bc::run),
    command!("expr", expr::run, 2),
    command!("factor", factor::run),
    command!("numfmt", numfmt::run),
    command!("seq", seq::run),
];
