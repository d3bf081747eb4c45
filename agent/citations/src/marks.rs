//! The marks that cite sources: `[1]`, `[1, 2]`, `[1-3]`, `【1】` and `[1 unverified]`.

use std::ops::Range;

const LONGEST: usize = 120;
const WIDEST_RANGE: usize = 30;
const UNVERIFIED: &str = "unverified";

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
        let part = part.trim().trim_end_matches(UNVERIFIED);
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last) = (number(first)?, number(last)?);
        last.checked_sub(first).filter(|width| *width < WIDEST_RANGE)?;
        numbers.extend(first..=last);
    }
    "]】".contains(close).then(|| (rest.len() - inner.len() + end + close.len_utf8(), numbers))
}

/// The marks of a paragraph, but for those in code, links and indexes such as `a[1]`.
pub fn find(text: &str) -> Vec<Mark> {
    let (mut marks, mut in_code) = (Vec::<Mark>::new(), false);
    let last_tick = text.rfind('`');
    let mut index_end = usize::MAX;
    for (at, sign) in text.match_indices(['[', '【', '`']) {
        if sign == "`" {
            in_code ^= !text[..at].ends_with('`') && (in_code || Some(at) != last_tick);
            continue;
        }
        let Some((length, numbers)) = parse(&text[at..]).filter(|_| !in_code) else { continue };
        let after = &text[at + length..];
        let is_link = after.strip_prefix('(').is_some_and(|target| {
            target.chars().take(LONGEST).take_while(|letter| !" )".contains(*letter)).any(|sign| "/#.".contains(sign))
        });
        let is_reference = text[..at].ends_with(']') && marks.last().is_none_or(|last| last.span.end != at);
        if sign == "[" && (index_end == at || is_index(&text[..at], after)) {
            index_end = at + length;
        } else if !is_link && !is_reference && !text[..at].ends_with('\\') {
            marks.push(Mark { span: at..at + length, numbers });
        }
    }
    marks
}

/// `containers[1]` is a citation. A short name, one with `_` or one that is assigned to is a program's.
fn is_index(before: &str, after: &str) -> bool {
    const NAMES: [&str; 8] = ["arr", "args", "argv", "array", "list", "items", "row", "xs"];
    let length = before.bytes().rev().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let name = &before[before.len() - length..];
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && (length == 1 || name.trim_matches('_').contains('_') || NAMES.contains(&name) || after.starts_with(" ="))
}

/// A mark keeps its spelling unless one of its numbers changes.
pub fn respell(mark: &str, numbers: &[usize], is_unverified: impl Fn(usize) -> Option<bool>) -> String {
    let was = mark.contains(UNVERIFIED);
    let flags: Vec<_> = numbers.iter().map(|number| is_unverified(*number).unwrap_or(was)).collect();
    let spelled = |(number, flag): (&usize, &bool)| match flag {
        true => format!("[{number} {UNVERIFIED}]"),
        false => format!("[{number}]"),
    };
    if flags.iter().all(|flag| *flag == was) { mark.into() } else { numbers.iter().zip(&flags).map(spelled).collect() }
}
