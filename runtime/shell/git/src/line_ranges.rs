//! The lines that `-L` names, in `blame` and `log`.

use std::ops::Range;

use deskhand_shell_diffs::edits::{Line, without_end};
use deskhand_shell_patterns::{Regex, Syntax};

use crate::Result;
use crate::diff::is_landmark;

/// From 0, in order and apart. A search starts where the range before it ended.
pub fn parse<'a>(specs: impl Iterator<Item = &'a str>, lines: &[Line], path: &str) -> Result<Vec<Range<usize>>> {
    let mut ranges = Vec::<Range<usize>>::new();
    for spec in specs {
        let (spec, anchor) = match spec.strip_prefix('^') {
            Some(rest) => (rest, 0),
            None => (spec, ranges.last().map_or(0, |range| range.end)),
        };
        ranges.push(match spec.strip_prefix(':') {
            Some(name) => function(name, lines, anchor)?,
            None => between(spec, lines, anchor, path)?,
        });
    }
    Ok(joined(ranges))
}

/// Sorts, drops the empty, and makes one of those that meet.
pub fn joined(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let meets = next.start <= kept.end;
        kept.end = if meets { kept.end.max(next.end) } else { kept.end };
        meets
    });
    ranges
}

fn find(pattern: &str, lines: &[Line], from: usize, is_candidate: fn(&[u8]) -> bool) -> Result<usize> {
    let regex = Regex::new(pattern, Syntax::Basic)?;
    let matches = |at: &usize| is_candidate(lines[*at]) && regex.is_match(without_end(lines[*at])) == Ok(true);
    let found = (from..lines.len()).find(matches);
    Ok(found.ok_or(format!("-L parameter '{pattern}' starting at line {}: No match", from + 1))?)
}

fn function(name: &str, lines: &[Line], anchor: usize) -> Result<Range<usize>> {
    let start = find(name, lines, anchor, is_landmark)?;
    Ok(start..(start + 1..lines.len()).find(|at| is_landmark(lines[*at])).unwrap_or(lines.len()))
}

fn between(spec: &str, lines: &[Line], anchor: usize, path: &str) -> Result<Range<usize>> {
    let usage =
        || format!("-L takes FIRST,LAST, FIRST,+COUNT, /REGEX/ or :FUNCTION, and {path} has {} lines", lines.len());
    let number = |text: &str, from: usize| -> Result<usize> {
        match text.strip_prefix('/').and_then(|text| text.strip_suffix('/')) {
            Some(pattern) => Ok(find(pattern, lines, from, |_| true)? + 1),
            None => Ok(text.parse().ok().filter(|number| *number > 0).ok_or_else(usage)?),
        }
    };
    let comma = if spec.starts_with('/') { spec.find("/,").map(|at| at + 1) } else { spec.find(',') };
    let (first, last) = comma.map_or((spec, ""), |at| (&spec[..at], &spec[at + 1..]));
    let first = if first.is_empty() { 1 } else { number(first, anchor)? };
    let last = match last.split_at_checked(1) {
        None if last.is_empty() => usize::MAX,
        Some(("+", count)) => number(count, first)?.saturating_add(first - 1),
        Some(("-", count)) => first.saturating_sub(number(count, first)? - 1).max(1),
        _ => number(last, first)?,
    };
    if first.min(last) > lines.len() {
        return Err(usage().into());
    }
    Ok(first.min(last) - 1..first.max(last).min(lines.len()))
}
