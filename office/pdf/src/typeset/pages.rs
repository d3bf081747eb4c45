//! Deals a column of slabs out to pages, each with its footnotes.

use std::collections::VecDeque;
use std::mem::take;

use crate::marks::{Mark, RULE, moved};

const ABOVE_NOTES: f32 = 16.0;
/// The share of a page that footnotes may claim before they run on to the next.
const NOTES_SHARE: f32 = 0.35;

/// A strip that is never divided between pages: a line, a table row, a picture.
#[derive(Clone, Default)]
pub struct Slab {
    pub height: f32,
    /// Of its first text, for a list's marker to stand on.
    pub baseline: Option<f32>,
    pub marks: Vec<Mark>,
    pub role: Role,
    pub keep_with_next: bool,
    /// The footnotes that it calls.
    pub notes: Vec<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Content,
    /// Space, which is dropped at the top of a page.
    Gap,
    PageBreak,
    /// Repeated above a `Row` that starts a page.
    Header,
    Row,
}

impl Slab {
    pub fn of(height: f32, marks: Vec<Mark>) -> Self {
        Self { height, marks, ..Self::default() }
    }

    pub fn gap(height: f32) -> Self {
        Self { height, role: Role::Gap, keep_with_next: true, ..Self::default() }
    }

    pub fn stacked(slabs: impl IntoIterator<Item = Self>) -> Self {
        let mut stack = Self::default();
        for slab in slabs {
            stack.baseline = stack.baseline.or(slab.baseline.map(|baseline| baseline + stack.height));
            stack.marks.extend(moved(slab.marks, 0.0, stack.height));
            stack.notes.extend(slab.notes);
            stack.height += slab.height;
        }
        stack
    }

    pub fn indent(&mut self, by: f32) {
        self.marks.iter_mut().for_each(|mark| mark.x += by);
    }
}

pub fn height(slabs: &[Slab]) -> f32 {
    slabs.iter().map(|slab| slab.height).sum()
}

/// The marks of each page, measured from the corner of a text area of `page_height`.
pub fn paginate(body: Vec<Slab>, notes: Vec<Vec<Slab>>, page_height: f32) -> Vec<Vec<Mark>> {
    let mut pages = Pages { page_height, notes, ..Pages::default() };
    let mut group = Vec::new();
    for slab in body {
        let ends_group = !slab.keep_with_next;
        group.push(slab);
        if ends_group {
            pages.place_together(take(&mut group));
        }
    }
    pages.place_together(group);
    while pages.done.is_empty() || !pages.is_blank() || !pages.waiting.is_empty() {
        pages.turn();
    }
    pages.done
}

#[derive(Default)]
struct Pages {
    page_height: f32,
    /// Each is emptied when it is first called.
    notes: Vec<Vec<Slab>>,
    /// Lines of footnotes that have been called and not yet placed.
    waiting: VecDeque<Slab>,
    header: Option<Slab>,
    body: Vec<Slab>,
    foot: Vec<Slab>,
    done: Vec<Vec<Mark>>,
}

impl Pages {
    fn is_blank(&self) -> bool {
        self.body.is_empty() && self.foot.is_empty()
    }

    fn room(&self) -> f32 {
        let foot = if self.foot.is_empty() { 0.0 } else { ABOVE_NOTES + height(&self.foot) };
        self.page_height - height(&self.body) - foot
    }

    fn place_together(&mut self, group: Vec<Slab>) {
        let called: f32 = group.iter().flat_map(|slab| &slab.notes).map(|note| height(&self.notes[*note])).sum();
        let foot = if called > 0.0 { (called + ABOVE_NOTES).min(self.page_height * NOTES_SHARE) } else { 0.0 };
        let needed = height(&group) + foot;
        let has_content = group.iter().any(|slab| !matches!(slab.role, Role::Gap | Role::PageBreak));
        if has_content && needed > self.room() && needed <= self.page_height && !self.body.is_empty() {
            self.turn();
        }
        group.into_iter().for_each(|slab| self.place(slab));
    }

    fn place(&mut self, slab: Slab) {
        match slab.role {
            Role::PageBreak if self.body.is_empty() => return,
            Role::PageBreak => return self.turn(),
            Role::Gap if self.body.is_empty() || slab.height > self.room() => return,
            Role::Header => self.header = Some(slab.clone()),
            Role::Row => {}
            Role::Content | Role::Gap => self.header = None,
        }
        let repeated = self.header.as_ref().filter(|_| slab.role == Role::Row).map_or(0.0, |header| header.height);
        while !self.is_blank() && slab.height + if self.body.is_empty() { repeated } else { 0.0 } > self.room() {
            self.turn();
        }
        if self.body.is_empty() && slab.role == Role::Row {
            self.body.extend(self.header.clone());
        }
        self.call(&slab.notes);
        self.body.push(slab);
        self.place_notes(0.0);
    }

    fn call(&mut self, notes: &[usize]) {
        for note in notes {
            self.waiting.extend(take(&mut self.notes[*note]));
        }
    }

    fn place_notes(&mut self, reserved: f32) {
        while let Some(line) = self.waiting.pop_front() {
            let needed = line.height + if self.foot.is_empty() { ABOVE_NOTES } else { 0.0 };
            if needed > self.room() - reserved && !self.is_blank() {
                return self.waiting.push_front(line);
            }
            self.call(&line.notes);
            self.foot.push(line);
        }
    }

    fn turn(&mut self) {
        let mut marks = Slab::stacked(take(&mut self.body)).marks;
        if !self.foot.is_empty() {
            let foot = Slab::stacked(take(&mut self.foot));
            let top = self.page_height - foot.height;
            marks.push(Mark::rectangle(0.0, top - 5.0, 120.0, 0.6, RULE));
            marks.extend(moved(foot.marks, 0.0, top));
        }
        self.done.push(marks);
        self.place_notes(self.page_height * (1.0 - NOTES_SHARE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marks::Kind;

    #[test]
    fn every_slab_is_placed_once_and_none_overlaps_or_overflows() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut heights = Vec::new();
            let mut slab = |height: u16| {
                heights.push(f32::from(height));
                Slab::of(height.into(), vec![Mark { x: 0.0, y: 0.0, kind: Kind::Anchor(heights.len() - 1) }])
            };
            let (mut body, mut notes) = (Vec::new(), Vec::new());
            for _ in 0..random.usize(1..80) {
                let tallest = if random.u8(..10) == 0 { 400 } else { 30 };
                let mut next = Slab { keep_with_next: random.bool(), ..slab(random.u16(5..tallest)) };
                if random.u8(..6) == 0 {
                    next.notes.push(notes.len());
                    notes.push((0..random.usize(1..60)).map(|_| slab(12)).collect());
                }
                body.push(next);
                body.extend(random.bool().then(|| Slab::gap(9.0)));
            }
            let mut placed = Vec::new();
            for page in paginate(body, notes, 700.0) {
                let mut bottom = 0.0;
                for mark in page {
                    let Kind::Anchor(index) = mark.kind else { continue };
                    assert!(mark.y >= bottom, "seed {seed}: an overlap");
                    bottom = mark.y + heights[index];
                    placed.push(index);
                }
                assert!(bottom > 0.0 && bottom <= 700.0, "seed {seed}: a page ends at {bottom}");
            }
            placed.sort();
            assert!(placed.into_iter().eq(0..heights.len()), "seed {seed}");
        }
    }
}
