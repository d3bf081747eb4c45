//! `diff`, `cmp` and `patch`, and the comparison of lines that `git` shares.

mod cmp;
mod diff;
pub mod edits;
mod patch;
pub mod quoting;

use deskhand_shell_kit::{Command, command};

pub const COMMANDS: &[Command] =
    &[command!("cmp", cmp::run, 2), command!("diff", diff::run, 2), command!("patch", patch::run, 2)];

/// Appends formatted text to a `Vec<u8>`. Stand-ins for stray bytes become those bytes again.
#[macro_export]
macro_rules! put {
    ($out:expr, $($format:tt)*) => {
        $out.extend_from_slice(&deskhand_shell_kit::text::encode(&format!($($format)*)))
    };
}
