//! Names and numbers in arguments and messages.

use deskhand_shell_kit::{Failure, FileError, FileErrorKind, Options};
use deskhand_shell_patterns::{Regex, Syntax};

/// The widest column, tab stop or number that a command will pad to.
pub const MAX_WIDTH: usize = 1 << 20;

/// Formats into a `Vec<u8>`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::io::Write as _;
        let _ = write!($out, $($format)*);
    }};
}
pub(crate) use put;

pub fn quoted(text: &str) -> String {
    format!("‘{text}’")
}

/// A file's name, in quotes if a shell would need them.
pub fn file_name(path: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "%+,-./@_]{}~#".contains(c);
    if !path.is_empty() && path.chars().all(is_plain) { path.into() } else { format!("'{path}'") }
}

pub fn about(path: &str, error: &FileError) -> String {
    format!("{}: {error}", file_name(path))
}

pub fn cannot_open(path: &str, error: &FileError) -> String {
    match error.kind {
        FileErrorKind::IsDir => format!("error reading '{path}': {error}"),
        _ => format!("cannot open '{path}' for reading: {error}"),
    }
}

/// A count that may have a unit, like `10K` or `1MB`.
pub fn amount(text: &str, what: &str) -> Result<u64, Failure> {
    deskhand_shell_formats::size::parse(text).ok_or_else(|| format!("invalid {what}: {}", quoted(text)).into())
}

pub fn number<T: std::str::FromStr>(options: &Options, name: &str, what: &str) -> Result<Option<T>, Failure> {
    let parse = |text: &str| text.trim_start().parse().map_err(|_| format!("invalid {what}: {}", quoted(text)).into());
    options.value(name).map(parse).transpose()
}

/// A width from 1 to [`MAX_WIDTH`].
pub fn width(options: &Options, name: &str, what: &str) -> Result<Option<usize>, Failure> {
    match number(options, name, what)? {
        Some(width) if !(1..=MAX_WIDTH).contains(&width) => {
            Err(format!("invalid {what}: ‘{width}’: Numerical result out of range").into())
        }
        width => Ok(width),
    }
}

/// The one of `choices` that `text` is, or begins.
pub fn choice(text: &str, option: &str, choices: &[&'static str]) -> Result<&'static str, Failure> {
    let found = choices.iter().find(|choice| !text.is_empty() && choice.starts_with(text));
    found.copied().ok_or_else(|| {
        format!("invalid argument {} for ‘--{option}’\nValid arguments are: {}", quoted(text), choices.join(", "))
            .into()
    })
}

pub fn basic_regex(pattern: &str) -> Result<Regex, Failure> {
    Ok(Regex::new(pattern, Syntax::Basic)?)
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

pub fn pad(out: &mut Vec<u8>, spaces: usize) {
    out.resize(out.len() + spaces, b' ');
}

/// Writes `number` at the right of `width` columns. It is several times faster than `write!`.
pub fn put_number(out: &mut Vec<u8>, mut number: u64, width: usize) {
    let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
    pad(out, width.max(digits));
    for place in out.iter_mut().rev().take(digits) {
        *place = b'0' + (number % 10) as u8;
        number /= 10;
    }
}

pub fn hex_pair(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}
