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
        } else if !is_link && !is_reference {
            marks.push(Mark { span: at - usize::from(text[..at].ends_with('\\'))..at + length, numbers });
        }
    }
    marks
}

/// `containers[1]` is a citation. A short name, one with `_` or one that is assigned to is a program's.
fn is_index(before: &str, after: &str) -> bool {
    const NAMES: [&str; 8] = ["arr", "args", "argv", "array", "list", "items", "row", "xs"];
    let length = before.bytes().rev().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let name = &before[before.len() - length..];
    let is_short = length == 1 && !before[..before.len() - 1].ends_with(['.', ' ']) || length == 1 && name != "m";
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && (is_short || name.trim_matches('_').contains('_') || NAMES.contains(&name) || after.starts_with(" ="))
}

/// Spells anew each mark whose flags differ from what it shows. `is_unverified` has one entry for each number.
pub fn rewrite<'a>(text: &str, marks: impl Iterator<Item = &'a Mark>, is_unverified: &[bool]) -> String {
    let (mut rewritten, mut done, mut flags) = (String::new(), 0, is_unverified.iter().copied());
    for mark in marks {
        let flagged: Vec<_> = mark.numbers.iter().map(|number| (number, flags.next().unwrap_or(false))).collect();
        if flagged.iter().any(|(_, flag)| *flag) || text[mark.span.clone()].contains(UNVERIFIED) {
            rewritten += &text[done..mark.span.start];
            for (number, flag) in flagged {
                rewritten += &if flag { format!("[{number} {UNVERIFIED}]") } else { format!("[{number}]") };
            }
            done = mark.span.end;
        }
    }
    rewritten + &text[done..]
}
