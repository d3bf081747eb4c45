//! Which lines of one text must change to give another.
//!
//! Two texts have many shortest edit scripts. GNU diff and git find theirs with the same search, but set different
//! lines aside before it and slide the result differently after it, so each has a [`Style`].

mod keys;
mod myers;
mod pruning;
mod sliding;

use std::ops::Range;

pub use keys::{Ignoring, Spaces, is_space};

/// With its line feed, if it has one.
pub type Line<'a> = &'a [u8];

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

#[derive(Clone, Copy)]
pub enum Style {
    /// An edit may slide `horizon` lines into the common start and end.
    Gnu { horizon: usize },
    /// With `by_indent`, an edit slides to where the indentation suggests that a block starts.
    Git { by_indent: bool },
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub style: Style,
    pub ignoring: Ignoring,
    /// Finds a shortest script however long that takes.
    pub is_minimal: bool,
}

/// Edits that are close enough to share their context, and the lines that they span with it.
pub struct Hunk<'a> {
    pub edits: &'a [Edit],
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let mut start = 0;
    let mut lines: Vec<Line> =
        memchr::memchr_iter(b'\n', text).map(|end| &text[std::mem::replace(&mut start, end + 1)..=end]).collect();
    lines.extend((start < text.len()).then(|| &text[start..]));
    lines
}

pub fn without_end(line: Line<'_>) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

impl Comparison {
    pub fn edits(&self, old: &[Line], new: &[Line]) -> Vec<Edit> {
        let (start, end) = match self.style {
            Style::Gnu { horizon } => common_ends(old, new, horizon),
            Style::Git { .. } => (0, 0),
        };
        let texts = [&old[start..old.len() - end], &new[start..new.len() - end]];
        let (keys, distinct) = self.ignoring.number(texts);
        let kept = match self.style {
            Style::Gnu { .. } if self.is_minimal => keys.each_ref().map(|keys| (0..keys.len()).collect()),
            Style::Gnu { .. } => pruning::as_gnu(&keys, distinct),
            Style::Git { .. } => pruning::as_git(&keys, distinct),
        };
        let mut changed = self.search(&keys, &kept);
        let by_indent = matches!(self.style, Style::Git { by_indent: true });
        let [removed, added] = &mut changed;
        sliding::slide(&keys[0], removed, added, by_indent.then_some(texts[0]));
        sliding::slide(&keys[1], added, removed, by_indent.then_some(texts[1]));

        let run_end = |changed: &[bool], at: usize| at + changed[at..].iter().take_while(|is| **is).count();
        let (mut edits, mut x, mut y) = (Vec::new(), 0, 0);
        while x <= removed.len() && y <= added.len() {
            let (x_end, y_end) = (run_end(removed, x), run_end(added, y));
            if x_end > x || y_end > y {
                edits.push(Edit { old: start + x..start + x_end, new: start + y..start + y_end });
            }
            (x, y) = (x_end + 1, y_end + 1);
        }
        edits
    }

    /// Marks the lines that change. Those that are not `kept` are sure to.
    fn search(&self, keys: &[Vec<u32>; 2], kept: &[Vec<usize>; 2]) -> [Vec<bool>; 2] {
        let [old, new] = [0, 1].map(|side| kept[side].iter().map(|at| keys[side][*at]).collect::<Vec<_>>());
        let found = myers::changed(&old, &new, self);
        [0, 1].map(|side| {
            let mut changed = vec![true; keys[side].len()];
            kept[side].iter().zip(&found[side]).for_each(|(at, is)| changed[*at] = *is);
            changed
        })
    }
}

/// How many items two lists share at their start and at their end, less a `margin` of each.
fn common_ends<T: PartialEq>(old: &[T], new: &[T], margin: usize) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count().saturating_sub(margin);
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start, end.saturating_sub(margin))
}

/// The power of two just above the square root.
fn rough_root(number: usize) -> usize {
    1 << (usize::BITS - number.leading_zeros()).div_ceil(2)
}

impl<'a> Hunk<'a> {
    /// `edits` must not be empty. `lengths` are those of the two texts.
    pub fn around(edits: &'a [Edit], context: usize, lengths: (usize, usize)) -> Self {
        let (first, last) = (&edits[0], &edits[edits.len() - 1]);
        let before = context.min(first.old.start).min(first.new.start);
        let after = context.min(lengths.0 - last.old.end).min(lengths.1 - last.new.end);
        Self {
            edits,
            old: first.old.start - before..last.old.end + after,
            new: first.new.start - before..last.new.end + after,
        }
    }
}

/// The lines of one side as a unified header gives them.
pub fn unified_range(range: &Range<usize>) -> String {
    match range.len() {
        0 => format!("{},0", range.start),
        1 => range.end.to_string(),
        length => format!("{},{length}", range.start + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::{Comparison, Ignoring, Line, Style};

    fn longest_common(old: &[Line], new: &[Line]) -> usize {
        let mut row = vec![0; new.len() + 1];
        for a in old {
            let above = row.clone();
            for (at, b) in new.iter().enumerate() {
                row[at + 1] = if a == b { above[at] + 1 } else { row[at].max(above[at + 1]) };
            }
        }
        row[new.len()]
    }

    #[test]
    fn edits_turn_the_old_text_into_the_new_and_minimal_ones_are_shortest() {
        let pool: [Line; 6] = [b"a\n", b"  b\n", b"\n", b"}\n", b"\tc\n", b"d\n"];
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..1_500 {
            let limit = if round < 6 { 2_000 } else { 25 };
            let [old, new] =
                [(); 2].map(|()| (0..random.usize(..limit)).map(|_| pool[random.usize(..6)]).collect::<Vec<_>>());
            let style = if round % 2 == 0 { Style::Gnu { horizon: round % 4 } } else { Style::Git { by_indent: true } };
            let is_minimal = round % 6 == 0;
            let edits = Comparison { style, ignoring: Ignoring::default(), is_minimal }.edits(&old, &new);
            let mut result = old.clone();
            for edit in edits.iter().rev() {
                result.splice(edit.old.clone(), new[edit.new.clone()].iter().copied());
            }
            assert_eq!(result, new);
            if is_minimal {
                let removed: usize = edits.iter().map(|edit| edit.old.len()).sum();
                assert_eq!(old.len() - removed, longest_common(&old, &new));
            }
        }
    }
}
