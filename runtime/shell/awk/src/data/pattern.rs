//! A regular expression, which `IGNORECASE` may apply to at any time.

use std::cell::OnceCell;
use std::rc::Rc;

use deskhand_shell_patterns::{Dialect, Regex, Syntax};

use super::text::Text;

pub struct Pattern {
    pub source: Text,
    /// `source`, in the syntax of `dialect`.
    written: String,
    dialect: Dialect,
    exact: Regex,
    caseless: OnceCell<Regex>,
}

impl Pattern {
    pub fn new(source: Text, is_bytes: bool) -> Result<Rc<Self>, String> {
        let explain = |error: String| format!("{error}: /{source}/");
        let (written, syntax) = translate(source.to_string()).map_err(explain)?;
        let dialect = Dialect { is_bytes, ..syntax.into() };
        let exact = Regex::new(&written, dialect).map_err(explain)?;
        Ok(Rc::new(Self { source, written, dialect, exact, caseless: OnceCell::new() }))
    }

    pub fn regex(&self, ignores_case: bool) -> Result<&Regex, String> {
        match self.caseless.get() {
            _ if !ignores_case => Ok(&self.exact),
            Some(regex) => Ok(regex),
            None => {
                let regex = Regex::new(&self.written, self.dialect.ignoring_case(true))?;
                Ok(self.caseless.get_or_init(|| regex))
            }
        }
    }
}

/// A pattern with a lazy repeat, as `.*?` is, goes to the Perl engine.
fn translate(source: String) -> Result<(String, Syntax), String> {
    let (mut previous, mut is_lazy, mut perl) = ("(", false, String::from("(?s)"));
    for piece in pieces(&source) {
        match (previous, piece) {
            // Alone, it can only mean itself, as it does in older awks.
            ("(" | "|", "*" | "+" | "?") if source.len() > 1 => {
                return Err("? * + or {interval} not preceded by valid subpattern".into());
            }
            ("*" | "+" | "?", "?") => is_lazy = true,
            _ => {}
        }
        previous = piece;
        perl += match piece {
            r"\y" => r"\b",
            r"\<" => r"\b(?=\w)",
            r"\>" => r"\b(?<=\w)",
            r"\b" => r"\x08",
            r"\`" => r"\A",
            "$" | r"\'" => r"\z",
            _ if is_unknown_escape(piece) => &piece[1..],
            _ => piece,
        };
    }
    Ok(if is_lazy { (perl, Syntax::UnicodePerl) } else { (source, Syntax::Awk) })
}

/// The first escape that other dialects know, as `\d`, and that is only its letter here.
pub fn unknown_escape(source: &str) -> Option<&str> {
    let escapes = source.match_indices('\\').scan(0, |next, (at, _)| {
        let is_escape = at >= *next;
        *next = if is_escape { at + 2 } else { *next };
        Some(source.get(at..at + 2).filter(|_| is_escape))
    });
    escapes.flatten().find(|escape| is_unknown_escape(escape))
}

fn is_unknown_escape(piece: &str) -> bool {
    matches!(piece.as_bytes(), [b'\\', letter] if letter.is_ascii_alphabetic() && !b"abfnrtvxuyBsSwW".contains(letter))
}

/// Each is a character, an escape, or a set in brackets.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match rest.as_bytes() {
            [] => return None,
            [b'\\', ..] => 2,
            [b'[', ..] => set_length(rest.as_bytes()),
            _ => 1,
        };
        let piece;
        (piece, rest) = rest.split_at(rest.ceil_char_boundary(length));
        Some(piece)
    })
}

/// It runs to the end if it is not closed.
fn set_length(bytes: &[u8]) -> usize {
    let mut at = [&b"[]"[..], b"[^]"].iter().find(|start| bytes.starts_with(start)).map_or(1, |start| start.len());
    loop {
        at += match &bytes[at..] {
            [] => return at,
            [b']', ..] => return at + 1,
            [b'\\', _, ..] => 2,
            [b'[', b':', name @ ..] => {
                match name.split_at(name.iter().take_while(|byte| byte.is_ascii_lowercase()).count()) {
                    (name, [b':', b']', ..]) => name.len() + 4,
                    _ => 1,
                }
            }
            _ => 1,
        };
    }
}
