//! Applies one file's hunks to its text.

use deskhand_shell_kit::Options;

use super::hunk::{Hunk, Mark, Target};
use super::parse::{Format, Patch};
use crate::edits::{self, Line};

/// What became of a patch, and what there is to say of it.
#[derive(Default)]
pub struct Attempt {
    pub text: Vec<u8>,
    pub rejects: Vec<u8>,
    pub report: String,
    pub failed: usize,
    pub is_reversed: bool,
    pub is_skipped: bool,
    pub is_inexact: bool,
    /// How many lines the hunks so far have added.
    shift: isize,
}

impl Attempt {
    pub fn new(options: &Options) -> Self {
        Self { is_reversed: options.has("R"), ..Self::default() }
    }

    /// Settles what to do about a patch that seems to be the wrong way round. Nobody can be asked, so each question
    /// gets its default answer.
    pub fn doubt(&mut self, options: &Options, doubt: &str) {
        let verb = if self.is_reversed { ["Ignoring", "Ignore"] } else { ["Assuming", "Assume"] };
        let answer = if options.has("N") {
            self.is_skipped = true;
            "Skipping patch.".into()
        } else if options.has("f") {
            "Applying it anyway.".into()
        } else if options.has("t") {
            self.is_reversed = !self.is_reversed;
            format!("{} -R.", verb[0])
        } else {
            self.is_skipped = true;
            format!(
                "{} -R? [n] \nApply anyway? [n] {}",
                verb[1],
                if options.has("s") { "" } else { "\nSkipping patch." }
            )
        };
        self.report += &format!("{doubt}  {answer}\n");
    }

    pub fn apply(&mut self, options: &Options, max_fuzz: usize, patch: &Patch, old: &[u8]) {
        let mut target = Target { lines: edits::lines(old), settled: 0, offset: 0, ignores_blanks: options.has("l") };
        let is_unified =
            options.value("reject-format").map_or(patch.format == Format::Unified, |format| format == "unified");
        for (index, written) in patch.hunks.iter().enumerate() {
            let mut hunk = if self.is_reversed { written.reversed() } else { written.clone() };
            let (before, after) = hunk.context();
            let mut found = None;
            for fuzz in 0..=max_fuzz.min(before.max(after)) {
                if self.is_skipped || found.is_some() {
                    break;
                }
                found = hunk.locate(&target, fuzz).map(|at| (at, fuzz));
                self.is_inexact |= found.is_none();
                let may_doubt =
                    found.is_none() && index == 0 && !options.has("f") && self.is_reversed == options.has("R");
                if let Some(at) = may_doubt.then(|| hunk.reversed().locate(&target, fuzz)).flatten() {
                    let kind = if self.is_reversed { "Unreversed" } else { "Reversed (or previously applied)" };
                    self.doubt(options, &format!("{kind} patch detected!"));
                    if !self.is_skipped {
                        (hunk, found) = (hunk.reversed(), Some((at, fuzz)));
                    }
                }
            }
            let would_create = patch.sides[usize::from(self.is_reversed)].is_absent && !old.is_empty();
            let verdict = match found.filter(|(at, _)| !would_create && at + before >= target.settled) {
                Some((at, fuzz)) => self.place(&hunk, &mut target, at, fuzz, options.has("verbose")),
                None => {
                    self.failed += 1;
                    hunk.write_reject(&mut self.rejects, self.shift, is_unified);
                    let has_return = |line: Option<&Line>| line.map(|line| line.ends_with(b"\r\n"));
                    let ends = [
                        hunk.side(0).next().map(|(_, line)| line),
                        target.lines.get(hunk.starts[0]).or(target.lines.last()),
                    ]
                    .map(has_return);
                    let why =
                        if matches!(ends, [Some(a), Some(b)] if a != b) { " (different line endings)" } else { "" };
                    (!self.is_skipped).then(|| format!("FAILED at {}{why}", hunk.starts[0] as isize + 1 + self.shift))
                }
            };
            if let Some(verdict) = verdict.filter(|_| !options.has("s")) {
                self.report += &format!("Hunk #{} {verdict}.\n", index + 1);
            }
        }
        self.copy_up_to(usize::MAX, &mut target);
    }

    fn place(
        &mut self,
        hunk: &Hunk,
        target: &mut Target,
        start: usize,
        fuzz: usize,
        is_verbose: bool,
    ) -> Option<String> {
        target.offset = start as isize - hunk.starts[0] as isize;
        let mut verdict = format!("succeeded at {}", start as isize + 1 + self.shift);
        if fuzz > 0 {
            verdict += &format!(" with fuzz {fuzz}");
        }
        if target.offset != 0 {
            verdict += &format!(" (offset {} line{})", target.offset, if target.offset == 1 { "" } else { "s" });
        }
        let mut at = start;
        for (mark, line) in &hunk.lines {
            if *mark != Mark::Kept {
                self.copy_up_to(at, target);
            }
            match mark {
                Mark::Kept => at += 1,
                Mark::Removed => (at, target.settled, self.shift) = (at + 1, at + 1, self.shift - 1),
                Mark::Added => {
                    self.push(line);
                    self.shift += 1;
                }
            }
        }
        let is_inexact = fuzz > 0 || target.offset != 0;
        self.is_inexact |= is_inexact;
        (is_inexact || is_verbose).then_some(verdict)
    }

    fn copy_up_to(&mut self, end: usize, target: &mut Target) {
        while target.settled < end.min(target.lines.len()) {
            self.push(target.lines[target.settled]);
            target.settled += 1;
        }
    }

    fn push(&mut self, line: Line) {
        if self.text.last().is_some_and(|last| *last != b'\n') {
            self.text.push(b'\n');
        }
        self.text.extend_from_slice(line);
    }
}
