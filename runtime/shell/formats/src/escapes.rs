//! Backslash escapes as `echo -e`, `printf` and `$'…'` read them, and quoting that a shell reads back.

use std::borrow::Cow;
use std::fmt::Write;

use deskhand_shell_kit::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// `echo -e`: octal needs a leading 0, and `\c` ends the output.
    Echo,
    /// An argument of `%b`: as `Echo`, but the 0 may be left out.
    Argument,
    /// The format of `printf`.
    Format,
    /// `$'…'`: as `Format`, and `\cA` is a control character.
    AnsiC,
}

/// Appends `input` with its escapes read. False if `\c` ended the output.
pub fn unescape(mut input: &[u8], dialect: Dialect, out: &mut Vec<u8>) -> bool {
    while let Some(at) = input.iter().position(|byte| *byte == b'\\') {
        out.extend_from_slice(&input[..at]);
        let Some(length) = unescape_one(&input[at + 1..], dialect, out) else { return false };
        input = &input[at + 1 + length..];
    }
    out.extend_from_slice(input);
    true
}

/// Appends the escape that follows a backslash, and gives its length. `None` if it is a `\c` that ends the output.
pub fn unescape_one(after: &[u8], dialect: Dialect, out: &mut Vec<u8>) -> Option<usize> {
    let is_c_like = matches!(dialect, Dialect::Format | Dialect::AnsiC);
    let (byte, length) = match after {
        [b'a', ..] => (7, 1),
        [b'b', ..] => (8, 1),
        [b'e' | b'E', ..] => (27, 1),
        [b'f', ..] => (12, 1),
        [b'n', ..] => (b'\n', 1),
        [b'r', ..] => (b'\r', 1),
        [b't', ..] => (b'\t', 1),
        [b'v', ..] => (11, 1),
        [b'\\', ..] => (b'\\', 1),
        [quote @ (b'\'' | b'"' | b'?'), ..] if is_c_like => (*quote, 1),
        [b'c', ..] if !is_c_like => return None,
        [b'c', b'?', ..] if dialect == Dialect::AnsiC => (127, 2),
        [b'c', b'\\', b'\\', ..] if dialect == Dialect::AnsiC => (28, 3),
        [b'c', letter, ..] if dialect == Dialect::AnsiC => (letter & 31, 2),
        [b'0', digits @ ..] if !is_c_like => {
            let (value, length) = number(digits, 8, 3);
            (value as u8, length + 1)
        }
        [b'0'..=b'7', ..] if dialect != Dialect::Echo => {
            let (value, length) = number(after, 8, 3);
            (value as u8, length)
        }
        [b'x', first, ..] if first.is_ascii_hexdigit() => {
            let (value, length) = number(&after[1..], 16, 2);
            (value as u8, length + 1)
        }
        [kind @ (b'u' | b'U'), first, ..] if first.is_ascii_hexdigit() => {
            let (value, length) = number(&after[1..], 16, if *kind == b'u' { 4 } else { 8 });
            let character = char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER);
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(length + 1);
        }
        _ => (b'\\', 0),
    };
    out.push(byte);
    Some(length)
}

fn number(digits: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = digits.iter().take(most).map_while(|digit| char::from(*digit).to_digit(radix));
    digits.fold((0, 0), |(value, length), digit| (value * radix + digit, length + 1))
}

/// `word` itself if a shell would read it unchanged, and otherwise quoted as `set -x` shows it.
pub fn quoted_if_needed(word: &str) -> Cow<'_, str> {
    if word.is_empty() || word.char_indices().any(|(at, c)| is_special(word, at, c)) {
        single_quoted(word).into()
    } else if has_unprintable(word) {
        ansi_c_quoted(word).into()
    } else {
        word.into()
    }
}

/// As `${word@Q}`: always in quotes.
pub fn quoted(word: &str) -> String {
    if has_unprintable(word) { ansi_c_quoted(word) } else { single_quoted(word) }
}

pub fn single_quoted(word: &str) -> String {
    if word == "'" { r"\'".into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// As `declare -p`.
pub fn double_quoted(word: &str) -> String {
    if has_unprintable(word) {
        return ansi_c_quoted(word);
    }
    let mut out = String::from('"');
    for c in word.chars() {
        if matches!(c, '"' | '\\' | '$' | '`') {
            out.push('\\');
        }
        out.push(c);
    }
    out + "\""
}

/// As `printf %q`.
pub fn backslashed(word: &str) -> String {
    if word.is_empty() || has_unprintable(word) {
        return quoted(word);
    }
    let mut out = String::new();
    for (at, c) in word.char_indices() {
        if c == ',' || is_special(word, at, c) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

pub fn ansi_c_quoted(word: &str) -> String {
    let mut out = String::from("$'");
    for c in word.chars() {
        if let Some(at) = "\x07\x08\x1b\x0c\n\r\t\x0b\\'".find(c) {
            out.extend(['\\', char::from(b"abEfnrtv\\'"[at])]);
        } else if is_unprintable(c) {
            for byte in text::encode(c.encode_utf8(&mut [0; 4])).iter() {
                let _ = write!(out, "\\{byte:03o}");
            }
        } else {
            out.push(c);
        }
    }
    out + "'"
}

pub fn has_unprintable(word: &str) -> bool {
    word.chars().any(is_unprintable)
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || text::stands_for(c).is_some()
}

fn is_special(word: &str, at: usize, c: char) -> bool {
    match c {
        '#' => at == 0,
        '~' => at == 0 || word[..at].ends_with(['=', ':']),
        _ => " \t\n'\"\\|&;()<>!{}*[?]^$`".contains(c),
    }
}
