//! The marks that cite sources: `[1]`, `[1, 2]`, `[1-3]`, `【1】` and `[1 unverified]`.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

const LONGEST: usize = 120;
const WIDEST_RANGE: usize = 30;
const UNVERIFIED: [&str; 3] = ["unverified", "未核实", "未核實"];

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub span: Range<usize>,
    pub numbers: Vec<usize>,
}

/// The length and the numbers of the mark that `rest` starts with.
pub fn parse(rest: &str) -> Option<(usize, Vec<usize>)> {
    let inner = rest.strip_prefix(['[', '【'])?;
    let (end, close) = inner.char_indices().take(LONGEST).find(|(_, letter)| "[]【】".contains(*letter))?;
    let number = |text: &str| {
        let text = text.trim();
        text.parse::<usize>().ok().filter(|_| text.len() <= 3 && !text.starts_with(['0', '+']))
    };
    let mut numbers = Vec::new();
    for part in inner[..end].trim_end_matches('\\').split([',', '，', '、', ';']) {
        let part = UNVERIFIED.iter().find_map(|word| part.trim().strip_suffix(word)).unwrap_or(part);
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last) = (number(first)?, number(last)?);
        last.checked_sub(first).filter(|width| *width < WIDEST_RANGE)?;
        numbers.extend(first..=last);
    }
    "]】".contains(close).then(|| (rest.len() - inner.len() + end + close.len_utf8(), numbers))
}

/// The marks of a paragraph, but for those in code, links and indexes such as `a[1]`.
///
/// It must find every mark that `office convert` prints as a citation, or that one would pass for checked.
pub fn find(text: &str) -> Vec<Mark> {
    let (mut marks, mut code) = (Vec::<Mark>::new(), code_spans(text).into_iter().peekable());
    let mut index_end = usize::MAX;
    for (at, sign) in text.match_indices(['[', '【']) {
        while code.next_if(|span| span.end <= at).is_some() {}
        let in_code = code.peek().is_some_and(|span| span.start < at);
        let Some((length, numbers)) = parse(&text[at..]).filter(|_| !in_code) else { continue };
        let (before, after) = (&text[..at], &text[at + length..]);
        if index_end == at || is_index(before) {
            index_end = at + length;
        } else if !(before.ends_with('\\') || sign == "[" && text[..at + length].ends_with(']') && is_target(after)) {
            marks.push(Mark { span: at..at + length, numbers });
        }
    }
    marks
}

/// Whether `rest` starts with a link's address, in brackets.
fn is_target(rest: &str) -> bool {
    let Some(inner) = rest.strip_prefix('(') else { return false };
    let end = inner.find(|sign: char| sign.is_whitespace() || "()[<\\".contains(sign));
    end.is_some_and(|end| inner[end..].starts_with(')') && inner[..end].contains(['/', '#', '.']))
}

/// A run of backticks opens code only if a run of the same length follows in the same cell.
fn code_spans(text: &str) -> Vec<Range<usize>> {
    let (mut runs, mut cell) = (Vec::<(usize, Range<usize>)>::new(), 0);
    let is_row = crate::reading::rows::is_row(text);
    for (at, sign) in text.match_indices(['`', '|']) {
        match runs.last_mut() {
            _ if sign == "|" => cell += usize::from(is_row && !text[..at].ends_with('\\')),
            Some((_, run)) if run.end == at => run.end += 1,
            _ => runs.push((cell, at..at + 1)),
        }
    }
    let mut starts = HashMap::<_, VecDeque<_>>::new();
    runs.iter().for_each(|(cell, run)| starts.entry((*cell, run.len())).or_default().push_back(run.start));
    let mut spans = Vec::<Range<usize>>::new();
    for (cell, run) in runs {
        if spans.last().is_some_and(|last| run.start < last.end) {
            continue;
        }
        let length = run.len() - text[..run.start].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2;
        let Some(closers) = starts.get_mut(&(cell, length)) else { continue };
        let closer = std::iter::from_fn(|| closers.pop_front()).find(|start| *start >= run.end);
        spans.extend(closer.map(|start| run.start..start + length));
    }
    spans
}

/// `containers[1]` is a citation. A letter on its own, or a name with `_`, is a program's.
fn is_index(before: &str) -> bool {
    const NAMES: [&str; 8] = ["arr", "args", "argv", "array", "list", "items", "row", "xs"];
    let length = before.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let (rest, name) = before.split_at(before.len() - length);
    // The letter may end "Acme's" or "Zürichs", or be the unit of "5 m" or "km/h".
    let ends_phrase = rest.ends_with(|last: char| last.is_lowercase() || "'’/".contains(last))
        || rest.strip_suffix(' ').unwrap_or(rest).ends_with(|last: char| last.is_ascii_digit());
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && (length == 1 && !ends_phrase || name.trim_matches('_').contains('_') || NAMES.contains(&name))
}

/// Without the backslashes of `\[1\]`, which a reader of a converted file cannot tell from a citation.
pub fn unescape_marks(markdown: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    let mut code = code_spans(markdown).into_iter().peekable();
    for (at, _) in markdown.match_indices("\\[") {
        while code.next_if(|span| span.end <= at).is_some() {}
        let is_prose = code.peek().is_none_or(|span| span.start > at) && !is_index(&markdown[..at]);
        let Some((length, _)) = parse(&markdown[at + 1..]).filter(|_| is_prose) else { continue };
        kept += &markdown[std::mem::replace(&mut done, at + 1 + length)..at];
        kept += &markdown[at..done].replace('\\', "");
    }
    kept + &markdown[done..]
}

/// A mark keeps its spelling unless one of its numbers changes.
pub fn respell(mark: &str, numbers: &[usize], is_unverified: impl Fn(usize) -> Option<bool>) -> String {
    let was = UNVERIFIED.iter().any(|word| mark.contains(word));
    let flags: Vec<_> = numbers.iter().map(|number| is_unverified(*number).unwrap_or(was)).collect();
    let spelled = |(number, flag): (&usize, &bool)| match flag {
        true => format!("[{number} {}]", UNVERIFIED[0]),
        false => format!("[{number}]"),
    };
    if flags.iter().all(|flag| *flag == was) { mark.into() } else { numbers.iter().zip(&flags).map(spelled).collect() }
}
