//! Brace expansion, which works on a word's source before anything else does.

use std::ops::Range;

use super::Fields;
use crate::interpreter::{Interpreter, Ran};
use crate::limits::{MAX_BRACE_WORDS, MAX_TEXT_BYTES};
use crate::syntax::{Parser, Word};

const MAX_NESTING: u32 = 64;

struct TooLarge;

impl Interpreter {
    pub(super) async fn expand_braces(&mut self, word: &Word, fields: &mut Fields) -> Ran<()> {
        let Ok(sources) = expand(&word.raw, 0..word.raw.len(), &word.braces, 0) else {
            let limit = format!("{MAX_BRACE_WORDS} words or {} MB", MAX_TEXT_BYTES >> 20);
            return Err(self.stop(format!("a brace expansion is over the limit of {limit}. Use `for ((…))' or seq")));
        };
        for source in sources {
            if source == word.raw {
                self.expand(&word.parts, fields).await?;
            } else if source.contains(['$', '\\', '"', '\'', '`', '~']) {
                let parts = Parser::whole_word(&source).or_else(|error| self.fail(error.message))?;
                self.expand(&parts, fields).await?;
            } else {
                fields.push_unquoted(&source);
            }
            fields.end_word();
            self.check_words(fields)?;
        }
        Ok(())
    }
}

/// `marks` are the places of the unquoted braces and commas within `range`.
fn expand(raw: &str, range: Range<usize>, marks: &[usize], nesting: u32) -> Result<Vec<String>, TooLarge> {
    if nesting > MAX_NESTING {
        return Err(TooLarge);
    }
    let (mut words, mut at) = (vec![String::new()], range.start);
    for bounds in groups(raw, marks) {
        let (open, close) = (marks[bounds[0]], marks[bounds[bounds.len() - 1]]);
        if open < at {
            continue;
        }
        let mut choices = Vec::new();
        if bounds.len() == 2 {
            let Some(sequence) = sequence(&raw[open + 1..close]) else { continue };
            choices = sequence?;
        } else {
            for pair in bounds.windows(2) {
                let inner = &marks[pair[0] + 1..pair[1]];
                choices.append(&mut expand(raw, marks[pair[0]] + 1..marks[pair[1]], inner, nesting + 1)?);
                check(choices.len(), 0)?;
            }
        }
        words = product(&words, &raw[at..open], &choices)?;
        at = close + 1;
    }
    if at == range.end { Ok(words) } else { product(&words, &raw[at..range.end], &[String::new()]) }
}

/// For each pair of braces, in the order that they open: the indices in `marks` of it and of its own commas.
fn groups(raw: &str, marks: &[usize]) -> Vec<Vec<usize>> {
    let (mut open, mut groups) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (index, at) in marks.iter().enumerate() {
        match (raw.as_bytes()[*at], open.last_mut()) {
            (b'{', _) => open.push(vec![index]),
            (mark, Some(group)) => {
                group.push(index);
                groups.extend(open.pop_if(|_| mark == b'}'));
            }
            _ => {}
        }
    }
    groups.sort_unstable_by_key(|group| group[0]);
    groups
}

fn check(count: usize, longest: usize) -> Result<(), TooLarge> {
    if count > MAX_BRACE_WORDS || count.saturating_mul(longest) > MAX_TEXT_BYTES { Err(TooLarge) } else { Ok(()) }
}

fn product(starts: &[String], middle: &str, ends: &[String]) -> Result<Vec<String>, TooLarge> {
    let longest = |words: &[String]| words.iter().map(String::len).max().unwrap_or(0);
    check(starts.len().saturating_mul(ends.len()), longest(starts) + middle.len() + longest(ends))?;
    Ok(starts.iter().flat_map(|start| ends.iter().map(move |end| [start, middle, end].concat())).collect())
}

fn sequence(text: &str) -> Option<Result<Vec<String>, TooLarge>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = i128::from(step.parse::<i64>().ok()?).abs().max(1);
    let (from, to, is_letters) = match (first.as_bytes(), last.as_bytes()) {
        ([from], [to]) if from.is_ascii_alphabetic() && to.is_ascii_alphabetic() => {
            ((*from).into(), (*to).into(), true)
        }
        _ => (i128::from(first.parse::<i64>().ok()?), i128::from(last.parse::<i64>().ok()?), false),
    };
    let is_padded = |text: &str| matches!(text.trim_start_matches('-').as_bytes(), [b'0', _, ..]);
    let width = if is_padded(first) || is_padded(last) { first.len().max(last.len()).min(u16::MAX.into()) } else { 0 };
    let count = (to - from).abs() / step + 1;
    let show = |index: i128| match (from + index * step * (to - from).signum()) as i64 {
        number if !is_letters => format!("{number:0width$}"),
        0x5c => "''".into(),
        0x60 => "\\`".into(),
        letter => char::from(letter as u8).into(),
    };
    Some(check(count.try_into().unwrap_or(usize::MAX), width).map(|()| (0..count).map(show).collect()))
}
