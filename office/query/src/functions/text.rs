//! Functions of text. Positions count characters, from 1.

use deskhand_office_core::error::{Error, Result};

use super::{Function, MANY, strict, with_nulls};
use crate::value::Value;

/// Nested calls of `replace` could otherwise fill the memory.
const LONGEST_RESULT: usize = 1_000_000;

pub static FUNCTIONS: &[Function] = &[
    strict("||", 2..=2, joined),
    with_nulls("concat", 1..=MANY, joined),
    strict("cast to text", 1..=1, joined),
    strict("lower", 1..=1, |only| Ok(Value::text(&only[0].to_string().to_lowercase()))),
    strict("upper", 1..=1, |only| Ok(Value::text(&only[0].to_string().to_uppercase()))),
    strict("length", 1..=1, |only| Ok(Value::whole(letters(&only[0]).len()))),
    strict("trim", 1..=2, |arguments| Ok(trimmed(arguments, |text, what| text.trim_matches(what)))),
    strict("ltrim", 1..=2, |arguments| Ok(trimmed(arguments, |text, what| text.trim_start_matches(what)))),
    strict("rtrim", 1..=2, |arguments| Ok(trimmed(arguments, |text, what| text.trim_end_matches(what)))),
    strict("substr", 2..=3, substring),
    strict("replace", 3..=3, replaced),
    strict("instr", 2..=2, |pair| Ok(Value::whole(position(&pair[0].to_string(), &pair[1].to_string())))),
    strict("split_part", 3..=3, split_part),
    strict("like", 2..=3, like),
];

fn letters(value: &Value) -> Vec<char> {
    value.to_string().chars().collect()
}

fn check_length(bytes: usize) -> Result<()> {
    if bytes > LONGEST_RESULT {
        return Err(Error::new("a text grows past a million characters", "Shorten it with substr()"));
    }
    Ok(())
}

fn joined(values: &[Value]) -> Result<Value> {
    let text: String = values.iter().map(Value::to_string).collect();
    check_length(text.len())?;
    Ok(Value::text(&text))
}

fn trimmed(arguments: &[Value], trim: for<'a> fn(&'a str, &[char]) -> &'a str) -> Value {
    Value::text(trim(&arguments[0].to_string(), &arguments.get(1).map_or(vec![' '], letters)))
}

/// A negative start counts from the end, and a negative length goes backwards.
fn substring(arguments: &[Value]) -> Result<Value> {
    let letters = letters(&arguments[0]);
    let (all, start) = (letters.len() as i64, arguments[1].integer()?);
    let start = if start < 0 { all + start } else { start - 1 };
    let end = arguments.get(2).map_or(Ok(all.max(start)), |length| length.integer().map(|length| start + length))?;
    let [from, to] = [start.min(end), start.max(end)].map(|at| at.clamp(0, all) as usize);
    Ok(Value::text(&String::from_iter(&letters[from..to])))
}

fn replaced(arguments: &[Value]) -> Result<Value> {
    let [text, old, new] = [0, 1, 2].map(|at| arguments[at].to_string());
    if old.is_empty() {
        return Ok(Value::text(&text));
    }
    check_length(text.matches(&old).count().saturating_mul(new.len()))?;
    Ok(Value::text(&text.replace(&old, &new)))
}

fn position(text: &str, part: &str) -> usize {
    text.find(part).map_or(0, |at| text[..at].chars().count() + 1)
}

fn split_part(arguments: &[Value]) -> Result<Value> {
    let [text, separator] = [0, 1].map(|at| arguments[at].to_string());
    let parts: Vec<&str> = if separator.is_empty() { vec![&text] } else { text.split(&separator).collect() };
    let number = arguments[2].integer()?;
    let index = if number < 0 { parts.len() as i64 + number } else { number - 1 };
    Ok(Value::text(usize::try_from(index).ok().and_then(|index| parts.get(index)).unwrap_or(&"")))
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Anything,
    AnyLetter,
    Letter(char),
}

/// Ignores case, as SQLite does.
fn like(arguments: &[Value]) -> Result<Value> {
    let [text, pattern] = [0, 1].map(|at| arguments[at].to_string().to_lowercase());
    let escape = arguments.get(2).and_then(|escape| escape.to_string().to_lowercase().chars().next());
    let (mut pieces, mut pattern) = (Vec::new(), pattern.chars());
    while let Some(letter) = pattern.next() {
        pieces.push(match letter {
            _ if Some(letter) == escape => Piece::Letter(pattern.next().unwrap_or(letter)),
            '%' => Piece::Anything,
            '_' => Piece::AnyLetter,
            _ => Piece::Letter(letter),
        });
    }
    Ok(Value::Bool(matches(&text.chars().collect::<Vec<_>>(), &pieces)))
}

/// Only the latest `%` ever needs to take more, so there is no recursion.
fn matches(text: &[char], pattern: &[Piece]) -> bool {
    let (mut at, mut piece, mut retry) = (0, 0, None);
    while at < text.len() {
        (at, piece) = match (pattern.get(piece), retry) {
            (Some(Piece::Anything), _) => *retry.insert((at, piece + 1)),
            (Some(&next), _) if next == Piece::AnyLetter || next == Piece::Letter(text[at]) => (at + 1, piece + 1),
            (_, Some((from, resume))) => *retry.insert((from + 1, resume)),
            (_, None) => return false,
        };
    }
    pattern[piece..].iter().all(|&rest| rest == Piece::Anything)
}
