//! A run of changed lines can often move up or down and mean the same. This picks the place that reads best.

use super::{Line, is_space};

const MAX_SLIDE_BY_INDENT: usize = 100;
const MAX_BLANKS: usize = 20;

/// The changed lines between two unchanged ones. It may be empty. The two texts have the same number of runs.
struct Run {
    start: usize,
    end: usize,
}

impl Run {
    fn from(start: usize, changed: &[bool]) -> Self {
        Self { start, end: start + changed[start..].iter().take_while(|is| **is).count() }
    }

    fn up_to(end: usize, changed: &[bool]) -> Self {
        Self { start: end - changed[..end].iter().rev().take_while(|is| **is).count(), end }
    }

    fn len(&self) -> usize {
        self.end - self.start
    }
}

struct Slider<'a> {
    keys: &'a [u32],
    changed: &'a mut [bool],
    run: Run,
    other: &'a [bool],
    opposite: Run,
}

impl Slider<'_> {
    fn up(&mut self) -> bool {
        let Run { start, end } = self.run;
        let can = start > 0 && self.keys[start - 1] == self.keys[end - 1];
        if can {
            self.changed.swap(start - 1, end - 1);
            self.run = Run { start: Run::up_to(start - 1, self.changed).start, end: end - 1 };
            self.opposite = Run::up_to(self.opposite.start - 1, self.other);
        }
        can
    }

    fn down(&mut self) -> bool {
        let Run { start, end } = self.run;
        let can = end < self.keys.len() && self.keys[start] == self.keys[end];
        if can {
            self.changed.swap(start, end);
            self.run = Run { start: start + 1, end: Run::from(end + 1, self.changed).end };
            self.opposite = Run::from(self.opposite.end + 1, self.other);
        }
        can
    }

    /// Joins what runs it can, then rests opposite a change in the other text, or by indent, or as low as it goes.
    fn settle(&mut self, indented: Option<&[Line]>) {
        let (highest_end, has_opposite) = loop {
            let length = self.run.len();
            while self.up() {}
            let (highest_end, mut has_opposite) = (self.run.end, self.opposite.len() > 0);
            while self.down() {
                has_opposite |= self.opposite.len() > 0;
            }
            if self.run.len() == length {
                break (highest_end, has_opposite);
            }
        };
        if has_opposite {
            while self.opposite.len() == 0 && self.up() {}
        } else if let Some(lines) = indented.filter(|_| highest_end < self.run.end) {
            let length = self.run.len();
            let highest_end = highest_end.max(self.run.end.saturating_sub(MAX_SLIDE_BY_INDENT.min(length + 1)));
            let scored = (highest_end..=self.run.end).map(|end| {
                let (top, bottom) = (badness(lines, end - length), badness(lines, end));
                (end, top.0 + bottom.0, top.1 + bottom.1)
            });
            let best = scored
                .reduce(|best, next| if 60 * (next.1 - best.1).signum() + next.2 <= best.2 { next } else { best });
            while best.is_some_and(|(end, ..)| self.run.end > end) && self.up() {}
        }
    }
}

pub fn slide(keys: &[u32], changed: &mut [bool], other: &[bool], indented: Option<&[Line]>) {
    let mut slider = Slider { keys, run: Run::from(0, changed), changed, other, opposite: Run::from(0, other) };
    loop {
        if slider.run.len() > 0 {
            slider.settle(indented);
        }
        if slider.run.end == keys.len() {
            return;
        }
        slider.run = Run::from(slider.run.end + 1, slider.changed);
        slider.opposite = Run::from(slider.opposite.end + 1, other);
    }
}

/// `None` for a blank line.
fn indent(line: Line) -> Option<i32> {
    let mut width = 0;
    for &byte in line {
        match byte {
            b' ' => width += 1,
            b'\t' => width += 8 - width % 8,
            _ if is_space(byte) => {}
            _ => return Some(width),
        }
        if width >= 200 {
            return Some(200);
        }
    }
    None
}

/// How many blank lines come first, and the indent of the line after them.
fn past_blanks<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> (i32, Option<i32>) {
    let mut blanks = 0;
    for line in lines.take(MAX_BLANKS) {
        match indent(line) {
            None => blanks += 1,
            found => return (blanks, found),
        }
    }
    (blanks, (blanks == MAX_BLANKS as i32).then_some(0))
}

/// The indent at a cut above line `at`, and a penalty for cutting there. The weights must be git's to give its hunks.
fn badness(lines: &[Line], at: usize) -> (i32, i32) {
    let own = lines.get(at).and_then(|line| indent(line));
    let (blanks_above, above) = past_blanks(lines[..at].iter().rev());
    let (further_blanks, below) = past_blanks(lines.iter().skip(at + 1));
    let blanks_below = if own.is_none() { 1 + further_blanks } else { 0 };
    let blanks = blanks_above + blanks_below;
    let (with_blanks, without) = match (own.or(below), above) {
        (Some(here), Some(above)) if here > above => (10, -4),
        (Some(here), Some(above)) if here < above => (17, if below > Some(here) { 24 } else { 23 }),
        _ => (0, 0),
    };
    let at_ends = i32::from(at == 0) + 21 * i32::from(at >= lines.len());
    let penalty = at_ends - 30 * blanks + 6 * blanks_below + if blanks > 0 { with_blanks } else { without };
    (own.or(below).unwrap_or(-1), penalty)
}
