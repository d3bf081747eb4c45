//! Hunks that hold whole functions, for `-W`.

use deskhand_shell_diffs::edits::{Edit, Hunk, Line};

use super::report::Texts;

/// Whether git takes a line for the start of a function.
pub fn is_landmark(line: &[u8]) -> bool {
    line.first().is_some_and(|first| first.is_ascii_alphabetic() || b"_$".contains(first))
}

fn is_blank(line: Line) -> bool {
    line.trim_ascii().is_empty()
}

/// In the old text, with the comment that stands on it. `None` if the edit appends a function of its own.
fn start(Texts { old, new, .. }: &Texts, edit: &Edit) -> Option<usize> {
    if edit.old.start == old.len() && new[edit.new.start..].iter().any(|line| is_landmark(line)) {
        return None;
    }
    let head = old[..old.len().min(edit.old.start + 1)].iter().rposition(|line| is_landmark(line)).unwrap_or(0);
    Some(old[..head].iter().rposition(|line| is_blank(line) || is_landmark(line)).map_or(0, |at| at + 1))
}

fn end(old: &[Line], edit: &Edit) -> usize {
    match (edit.old.end..old.len()).find(|at| is_landmark(old[*at])) {
        Some(next) => old[..next].iter().rposition(|line| !is_blank(line)).map_or(0, |at| at + 1),
        None => old.len(),
    }
}

pub fn whole<'a>(texts: &'a Texts, context: usize) -> Vec<Hunk<'a>> {
    let (old, mut rest, mut hunks) = (&texts.old, &texts.edits[..], Vec::new());
    while !rest.is_empty() {
        let mut count = 1;
        let stop = loop {
            let last = &rest[count - 1];
            let stop = end(old, last).max(old.len().min(last.old.end + context));
            let Some(next) = rest.get(count) else { break stop };
            let line = next.old.start.min(old.len().saturating_sub(1));
            let is_apart = next.old.start - last.old.end > 2 * context && line > stop + context;
            if is_apart && old[stop + 1..=line].iter().any(|line| is_landmark(line)) {
                break stop;
            }
            count += 1;
        };
        let mut hunk = Hunk::around(&rest[..count], context, (old.len(), texts.new.len()));
        let above = start(texts, &rest[0]).map_or(0, |start| hunk.old.start.saturating_sub(start));
        let below = stop.saturating_sub(hunk.old.end);
        hunk.old = hunk.old.start - above..hunk.old.end + below;
        hunk.new = hunk.new.start.saturating_sub(above)..texts.new.len().min(hunk.new.end + below);
        hunks.push(hunk);
        rest = &rest[count..];
    }
    hunks
}
