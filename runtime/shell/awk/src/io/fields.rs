//! Splitting text into fields.

use std::ops::Range;

use deskhand_shell_patterns::Regex;

use crate::data::memory;
use crate::data::text::character_length;
use crate::data::value::Value;
use crate::vm::Flow;

#[derive(Clone)]
pub enum Splitter {
    Blanks,
    Byte(u8),
    ByteOrNewline(u8),
    Characters,
    Regex(Regex),
    /// `FPAT`
    Content(Regex),
    /// For each field, the characters to skip and to take.
    Widths(Vec<(usize, usize)>),
    Csv,
}

impl Splitter {
    pub fn of_widths(widths: &str) -> Flow<Self> {
        let parse = |item: &str| {
            let (skip, width) = item.split_once(':').unwrap_or(("0", item));
            Some((skip.parse().ok()?, if width == "*" { usize::MAX } else { width.parse().ok()? }))
        };
        let invalid = |at: usize, item| format!("invalid FIELDWIDTHS value, for field {}, near `{item}'", at + 1);
        let items =
            widths.split_whitespace().enumerate().map(|(at, item)| parse(item).ok_or_else(|| invalid(at, item)));
        Ok(Self::Widths(items.collect::<Result<_, _>>()?))
    }

    /// Adds to the fields found so far until there are `wanted`. True if there are no more.
    pub fn split(&self, line: &[u8], fields: &mut Vec<Range<usize>>, wanted: usize, is_bytes: bool) -> Flow<bool> {
        if line.is_empty() {
            return Ok(true);
        }
        let step = |at: usize| at + if is_bytes { 1 } else { character_length(&line[at..]) };
        let mut at = fields.last().map_or(0, |last| last.end + 1);
        let find = |from: usize, is_end: &dyn Fn(u8) -> bool| {
            line[from..].iter().position(|byte| is_end(*byte)).map_or(line.len(), |length| from + length)
        };
        match self {
            Self::Blanks => {
                let is_blank = |byte| matches!(byte, b' ' | b'\t' | b'\n');
                while fields.len() < wanted {
                    let start = find(at.min(line.len()), &|byte| !is_blank(byte));
                    if start == line.len() {
                        return Ok(true);
                    }
                    at = find(start, &is_blank);
                    add(fields, start..at)?;
                }
                return Ok(false);
            }
            Self::Byte(_) | Self::ByteOrNewline(_) | Self::Csv => {
                while fields.len() < wanted && at <= line.len() {
                    let end = match *self {
                        Self::Byte(separator) => find(at, &|byte| byte == separator),
                        Self::ByteOrNewline(separator) => find(at, &|byte| byte == separator || byte == b'\n'),
                        _ => at + csv_length(&line[at..]),
                    };
                    add(fields, at..end)?;
                    at = end + 1;
                }
                return Ok(at > line.len());
            }
            Self::Characters => {
                while at < line.len() {
                    add(fields, at..step(at))?;
                    at = step(at);
                }
            }
            Self::Regex(regex) => {
                for found in regex.scan(line) {
                    let found = found?;
                    if !found.is_empty() {
                        add(fields, at..found.start)?;
                        at = found.end;
                    }
                }
                add(fields, at..line.len())?;
            }
            Self::Content(regex) => regex.scan(line).try_for_each(|found| add(fields, found?))?,
            Self::Widths(widths) => {
                let forward = |from, count| (0..count).try_fold(from, |at, _| (at < line.len()).then(|| step(at)));
                for (skip, width) in widths {
                    let Some(start) = forward(at, *skip).filter(|_| at < line.len()) else { break };
                    at = forward(start, *width).unwrap_or(line.len());
                    add(fields, start..at)?;
                }
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn value(&self, field: &[u8]) -> Value {
        let (Self::Csv, [b'"', rest @ ..]) = (self, field) else { return Value::input(field) };
        let (mut rest, mut plain) = (rest, Vec::new());
        loop {
            rest = match rest {
                [] | [b'"'] => return Value::Input(plain.into()),
                [byte @ b'"', b'"', after @ ..] | [byte, after @ ..] => {
                    plain.push(*byte);
                    after
                }
            };
        }
    }
}

#[inline(always)]
fn add(fields: &mut Vec<Range<usize>>, field: Range<usize>) -> Flow {
    if fields.len() == fields.capacity() {
        memory::check(fields.len() * size_of::<Value>())?;
    }
    fields.push(field);
    Ok(())
}

fn csv_length(bytes: &[u8]) -> usize {
    if bytes.first() != Some(&b'"') {
        return memchr::memchr(b',', bytes).unwrap_or(bytes.len());
    }
    let mut at = 1;
    loop {
        at += match bytes[at..] {
            [] => return at,
            [b'"', b',', ..] => return at + 1,
            [b'"', b'"', ..] => 2,
            _ => 1,
        };
    }
}
