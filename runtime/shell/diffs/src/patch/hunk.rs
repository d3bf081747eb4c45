//! One hunk of a patch: where it fits in a file, and how it is written as a reject.

use crate::edits::{Line, is_space, unified_range};
use crate::put;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Default)]
pub struct Hunk<'a> {
    /// The lines before it in the old and the new file.
    pub starts: [usize; 2],
    pub lines: Vec<(Mark, Line<'a>)>,
    pub function: &'a [u8],
}

/// A file's lines, and how far the earlier hunks have got in them.
pub struct Target<'a> {
    pub lines: Vec<Line<'a>>,
    pub settled: usize,
    /// How far from its stated place the last hunk was found.
    pub offset: isize,
    pub ignores_blanks: bool,
}

impl<'a> Hunk<'a> {
    pub fn reversed(&self) -> Self {
        let swap = |&(mark, line): &(Mark, Line<'a>)| match mark {
            Mark::Kept => (mark, line),
            Mark::Removed => (Mark::Added, line),
            Mark::Added => (Mark::Removed, line),
        };
        let mut lines: Vec<_> = self.lines.iter().map(swap).collect();
        lines
            .split_mut(|(mark, _)| *mark == Mark::Kept)
            .for_each(|run| run.sort_by_key(|(mark, _)| *mark == Mark::Added));
        Self { starts: [self.starts[1], self.starts[0]], lines, function: self.function }
    }

    /// The lines of the old side, for 0, or of the new.
    pub fn side(&self, side: usize) -> impl Iterator<Item = &(Mark, Line<'a>)> {
        self.lines.iter().filter(move |(mark, _)| *mark != [Mark::Added, Mark::Removed][side])
    }

    /// How many unchanged lines it starts and ends with.
    pub fn context(&self) -> (usize, usize) {
        let is_kept = |(mark, _): &&(Mark, Line)| *mark == Mark::Kept;
        (self.lines.iter().take_while(is_kept).count(), self.lines.iter().rev().take_while(is_kept).count())
    }

    /// The nearest place where it fits, if `fuzz` lines of context at each end need not.
    pub fn locate(&self, target: &Target, fuzz: usize) -> Option<usize> {
        let old: Vec<Line> = self.side(0).map(|(_, line)| *line).collect();
        let guess = (self.starts[0] as isize).saturating_add(target.offset);
        if old.is_empty() {
            return Some(guess.max(0) as usize);
        }
        let (before, after) = self.context();
        let [head, tail] = [before, after].map(|own| (fuzz + own).checked_sub(before.max(after)));
        let fits = |at: &usize| {
            let compared = head.unwrap_or(0)..old.len().saturating_sub(tail.unwrap_or(0));
            compared
                .into_iter()
                .all(|line| target.lines.get(at + line).is_some_and(|found| target.is_same(found, old[line])))
        };
        // Less context at one end than at the other means that the file ended there.
        if head.is_none() && self.starts[0] == 0 {
            return Some(0).filter(|_| target.settled <= before).filter(fits);
        }
        let lowest = target.settled.saturating_sub(before.saturating_sub(head.unwrap_or(0)));
        let highest =
            (target.lines.len() + tail.unwrap_or(0)).checked_sub(old.len()).filter(|highest| *highest >= lowest)?;
        if tail.is_none() {
            return Some(highest).filter(fits);
        }
        let guess = (guess.max(0) as usize).clamp(lowest, highest);
        let nearest_first =
            (0..=highest - lowest).flat_map(|distance| [Some(guess + distance), guess.checked_sub(distance)]);
        nearest_first.flatten().filter(|at| (lowest..=highest).contains(at)).find(fits)
    }

    /// `shift` is how many lines the hunks that were applied have added.
    pub fn write_reject(&self, out: &mut Vec<u8>, shift: isize, is_unified: bool) {
        let ranges = [0, 1].map(|side| {
            let start = self.starts[side].saturating_add_signed(shift);
            start..start + self.side(side).count()
        });
        let write = |out: &mut Vec<u8>, mark: &str, line: Line| {
            out.extend(mark.bytes().chain(line.iter().copied()));
            if !line.ends_with(b"\n") {
                out.extend(b"\n\\ No newline at end of file\n");
            }
        };
        if is_unified {
            put!(out, "@@ -{} +{} @@", unified_range(&ranges[0]), unified_range(&ranges[1]));
            out.extend(self.function.iter().chain(b"\n"));
            return self.lines.iter().for_each(|(mark, line)| write(out, [" ", "-", "+"][*mark as usize], line));
        }
        out.extend(b"***************".iter().chain(self.function).chain(b"\n"));
        for (side, rule, own) in [(0, "***", Mark::Removed), (1, "---", Mark::Added)] {
            let range = &ranges[side];
            let numbers = match range.len() {
                0 => "0".into(),
                1 => range.end.to_string(),
                _ => format!("{},{}", range.start + 1, range.end),
            };
            put!(out, "{rule} {numbers} {rule}{}\n", &rule[..1]);
            for run in self.lines.chunk_by(|a, b| (a.0 == Mark::Kept) == (b.0 == Mark::Kept)) {
                let is_mixed = run.iter().any(|(mark, _)| *mark != run[0].0);
                for (mark, line) in run.iter().filter(|(mark, _)| *mark == own || *mark == Mark::Kept) {
                    write(out, if is_mixed { "! " } else { ["  ", "- ", "+ "][*mark as usize] }, line);
                }
            }
        }
    }
}

impl Target<'_> {
    fn is_same(&self, a: Line, b: Line) -> bool {
        let indented = |line: Line| line.first().is_some_and(|byte| is_space(*byte)) && !line.trim_ascii().is_empty();
        fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
            line.split(|byte| b" \t\n".contains(byte)).filter(|word| !word.is_empty())
        }
        a == b || (self.ignores_blanks && indented(a) == indented(b) && words(a).eq(words(b)))
    }
}
