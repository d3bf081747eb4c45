//! The line and group formats of `diff`, and `-D`, which is made of them.

use std::ops::Range;

use deskhand_shell_formats::printf::Spec;
use deskhand_shell_kit::{Options, text};

use crate::edits::{Edit, Line, without_end};

const UNCHANGED: usize = 0;
const OLD: usize = 1;
const NEW: usize = 2;
const CHANGED: usize = 3;
const MAX_NESTING: usize = 64;

/// Each by the kinds above.
pub struct Formats {
    lines: [Vec<u8>; 3],
    groups: [Vec<u8>; 4],
}

struct Group<'a> {
    formats: &'a Formats,
    lines: [&'a [Line<'a>]; 2],
    span: &'a Edit,
}

impl Formats {
    pub fn new(options: &Options) -> Option<Self> {
        if !options.given.iter().any(|(name, _)| *name == "D" || name.ends_with("-format")) {
            return None;
        }
        let line = |name| options.value(name).or(options.value("line-format")).unwrap_or("%l\n");
        let lines = ["unchanged-line-format", "old-line-format", "new-line-format"].map(line);
        let [unchanged, old, new, changed] =
            ["unchanged-group-format", "old-group-format", "new-group-format", "changed-group-format"]
                .map(|name| options.value(name));
        let (old, new) = (old.or(changed).unwrap_or("%<"), new.or(changed).unwrap_or("%>"));
        let groups = match options.value("D").map(|name| name.replace('%', "%%")) {
            Some(name) => [
                "%=".into(),
                format!("#ifndef {name}\n%<#endif /* ! {name} */\n"),
                format!("#ifdef {name}\n%>#endif /* {name} */\n"),
                format!("#ifndef {name}\n%<#else /* {name} */\n%>#endif /* {name} */\n"),
            ],
            None => [unchanged.unwrap_or("%="), old, new, changed.unwrap_or(&format!("{old}{new}"))].map(String::from),
        };
        Some(Self {
            lines: lines.map(|format| text::encode(format).into()),
            groups: groups.map(|format| text::encode(&format).into()),
        })
    }

    pub fn print(&self, out: &mut Vec<u8>, lines: [&[Line]; 2], edits: &[Edit]) {
        let mut print = |kind: usize, span: &Edit| {
            if !span.old.is_empty() || !span.new.is_empty() {
                Group { formats: self, lines, span }.expand(out, &self.groups[kind], None, 0);
            }
        };
        let mut at = (0, 0);
        for edit in edits {
            print(UNCHANGED, &Edit { old: at.0..edit.old.start, new: at.1..edit.new.start });
            print(
                if edit.new.is_empty() {
                    OLD
                } else if edit.old.is_empty() {
                    NEW
                } else {
                    CHANGED
                },
                edit,
            );
            at = (edit.old.end, edit.new.end);
        }
        print(UNCHANGED, &Edit { old: at.0..lines[0].len(), new: at.1..lines[1].len() });
    }
}

impl Group<'_> {
    /// Prints `format` up to `end`, and gives what follows that.
    fn expand<'f>(&self, out: &mut Vec<u8>, mut format: &'f [u8], end: Option<u8>, depth: usize) -> &'f [u8] {
        loop {
            format = match format {
                [] => return format,
                [byte, rest @ ..] if Some(*byte) == end => return rest,
                [b'%', mark @ (b'<' | b'=' | b'>'), rest @ ..] => {
                    match mark {
                        b'<' => self.print_lines(out, OLD, 0, &self.span.old),
                        b'=' => self.print_lines(out, UNCHANGED, 0, &self.span.old),
                        _ => self.print_lines(out, NEW, 1, &self.span.new),
                    }
                    rest
                }
                [b'%', b'(', rest @ ..]
                    if depth < MAX_NESTING
                        && let Some((holds, rest)) = self.condition(rest) =>
                {
                    let mut unused = Vec::new();
                    let rest = self.expand(if holds { out } else { &mut unused }, rest, Some(b':'), depth + 1);
                    self.expand(if holds { &mut unused } else { out }, rest, Some(b')'), depth + 1)
                }
                _ => literal_or_number(out, format, |letter| self.value(letter)),
            };
        }
    }

    /// Reads `A=B?`.
    fn condition<'f>(&self, format: &'f [u8]) -> Option<(bool, &'f [u8])> {
        let end = format.iter().position(|byte| *byte == b'?')?;
        let (left, right) = str::from_utf8(&format[..end]).ok()?.split_once('=')?;
        let value = |term: &str| {
            if let [letter @ b'A'..=b'z'] = term.as_bytes() { self.value(*letter) } else { term.parse().ok() }
        };
        Some((value(left)? == value(right)?, &format[end + 1..]))
    }

    fn value(&self, letter: u8) -> Option<usize> {
        let range = if letter.is_ascii_uppercase() { &self.span.new } else { &self.span.old };
        let values = [range.start, range.start + 1, range.end, range.end + 1, range.len()];
        b"eflmn".iter().position(|known| *known == letter.to_ascii_lowercase()).map(|at| values[at])
    }

    fn print_lines(&self, out: &mut Vec<u8>, kind: usize, side: usize, range: &Range<usize>) {
        for at in range.clone() {
            let (line, mut format) = (self.lines[side][at], &self.formats.lines[kind][..]);
            while !format.is_empty() {
                format = match format {
                    [b'%', letter @ (b'l' | b'L'), rest @ ..] => {
                        out.extend_from_slice(if *letter == b'l' { without_end(line) } else { line });
                        rest
                    }
                    _ => literal_or_number(out, format, |letter| (letter == b'n').then_some(at + 1)),
                };
            }
        }
    }
}

/// Prints the start of a format that is not empty, and gives the rest.
fn literal_or_number<'f>(out: &mut Vec<u8>, format: &'f [u8], value: impl Fn(u8) -> Option<usize>) -> &'f [u8] {
    let (byte, rest) = match format {
        [b'%', b'%', rest @ ..] => (b'%', rest),
        [b'%', b'c', b'\'', byte, b'\'', rest @ ..] => (*byte, rest),
        [b'%', b'c', b'\'', b'\\', rest @ ..]
            if let Some(end) = rest.iter().position(|byte| *byte == b'\'')
                && let Ok(byte) = u8::from_str_radix(&text::decode(&rest[..end]), 8) =>
        {
            (byte, &rest[end + 1..])
        }
        [b'%', rest @ ..]
            if let Ok((spec, length)) = Spec::parse(rest)
                && b"doxX".contains(&rest[length - 1])
                && let Some(number) = rest.get(length).and_then(|letter| value(*letter)) =>
        {
            spec.unsigned(out, number as u64);
            return &rest[length + 1..];
        }
        _ => (format[0], &format[1..]),
    };
    out.push(byte);
    rest
}
