//! A pattern in the syntax of the `regex` crates, as it is being written.

use std::fmt::Write;

use deskhand_shell_kit::text;

use super::{Dialect, Extent, Syntax, perl, posix};

pub const NEVER: &str = r"[a&&b]";

pub struct Translation {
    pub source: String,
    /// It has something that no automaton can match, such as a back-reference.
    pub backtracks: bool,
    pub groups: usize,
    pub dialect: Dialect,
}

impl Translation {
    pub fn of(patterns: &[impl AsRef<str>], dialect: Dialect) -> Result<Self, String> {
        let mut out = Self { source: String::new(), backtracks: false, groups: 0, dialect };
        let (before, after) = match dialect.extent {
            Extent::Any => ("", ""),
            Extent::Words => (r"\b{start-half}(?:", r")\b{end-half}"),
            Extent::Whole => ("^(?:", ")$"),
        };
        out.push(before);
        if patterns.is_empty() {
            out.push(NEVER);
        }
        for (index, pattern) in patterns.iter().map(AsRef::as_ref).enumerate() {
            out.push(if index == 0 { "(?:" } else { "|(?:" });
            let chars: Vec<char> = match dialect.is_bytes {
                true => text::encode(pattern).iter().map(|byte| char::from(*byte)).collect(),
                false => pattern.chars().collect(),
            };
            match dialect.syntax {
                Syntax::Fixed => chars.iter().for_each(|c| out.literal(*c)),
                Syntax::Rust => out.push(pattern),
                Syntax::Perl | Syntax::UnicodePerl => perl::translate(&chars, &mut out)?,
                _ => posix::translate(&chars, &mut out)?,
            }
            out.push(")");
        }
        out.push(after);
        Ok(out)
    }

    pub fn push(&mut self, source: &str) {
        self.source.push_str(source);
    }

    pub fn literal(&mut self, c: char) {
        match text::stands_for(c) {
            Some(byte) => self.push(&format!(r"(?-u:\x{byte:02X})")),

            None => escape(c, &mut self.source),
        }
    }

    /// The character that an escape such as `\351` stands for.
    pub fn char_of_byte(&self, byte: u8) -> char {
        if self.dialect.is_bytes { byte.into() } else { text::decode(&[byte]).chars().next().unwrap_or_default() }
    }
}

/// Writes `c` so that it is itself, in or out of a class.
pub fn escape(c: char, source: &mut String) {
    match u8::try_from(c) {
        Ok(byte) if !byte.is_ascii_alphanumeric() => drop(write!(source, r"\x{byte:02X}")),
        _ => source.push(c),
    }
}
