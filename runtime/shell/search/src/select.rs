//! Picks out matching lines and their context, a block at a time, for grep and rg.

use std::collections::VecDeque;
use std::ops::Range;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES};
use memchr::{memchr, memchr_iter, memrchr_iter};

#[derive(Clone, Copy)]
pub struct Selection {
    pub end: u8,
    pub inverts: bool,
    pub before: usize,
    pub after: usize,
    /// Every line that is not selected is context.
    pub passes_all: bool,
    pub max_count: u64,
    /// A match in the context after the last one is still shown as a match.
    pub marks_late_matches: bool,
}

pub struct Line<'a> {
    /// With its end, if it has one. A match across lines comes as one.
    pub text: &'a [u8],
    pub number: u64,
    pub offset: u64,
    pub is_selected: bool,
    /// It does not come straight after the last one given.
    pub follows_gap: bool,
}

type Emit<'a> = dyn FnMut(Line) -> Result<(), Failure> + 'a;

pub struct Selector {
    selection: Selection,
    pub selected: u64,
    /// Of the next line.
    pub offset: u64,
    number: u64,
    /// The last lines passed over, which may yet be context.
    held: VecDeque<u8>,
    held_lengths: VecDeque<usize>,
    after_left: usize,
    given_until: Option<u64>,
}

impl Selector {
    pub fn new(selection: Selection) -> Self {
        Self {
            selection,
            selected: 0,
            offset: 0,
            number: 1,
            held: VecDeque::new(),
            held_lengths: VecDeque::new(),
            after_left: if selection.passes_all { usize::MAX } else { 0 },
            given_until: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.selected >= self.selection.max_count && self.after_left == 0
    }

    /// For a binary file, of which it is only to be told that it matches.
    pub fn stop_at_next(&mut self) {
        self.selection.max_count = self.selection.max_count.min(self.selected + 1);
        (self.selection.after, self.after_left) = (0, 0);
    }

    /// `block` is whole lines. `find` gives the first matching line from a place in it, without its end.
    pub fn feed(
        &mut self,
        block: &[u8],
        mut find: impl FnMut(usize) -> Result<Option<Range<usize>>, String>,
        emit: &mut Emit,
    ) -> Result<(), Failure> {
        let mut at = 0;
        while at < block.len() && !self.is_done() {
            let found = find(at)?.map_or(block.len()..block.len(), |line| line.start..block.len().min(line.end + 1));
            let (mut others, matching) = (&block[at..found.start], &block[found.clone()]);
            at = found.end;
            if self.selection.inverts {
                while !others.is_empty() {
                    self.select(self.take_line(&mut others), emit)?;
                }
                self.pass(matching, emit)?;
            } else {
                self.pass(others, emit)?;
                self.select(matching, emit)?;
            }
        }
        Ok(())
    }

    fn take_line<'a>(&self, lines: &mut &'a [u8]) -> &'a [u8] {
        let (line, rest) = lines.split_at(memchr(self.selection.end, lines).map_or(lines.len(), |end| end + 1));
        *lines = rest;
        line
    }

    fn select(&mut self, text: &[u8], emit: &mut Emit) -> Result<(), Failure> {
        if text.is_empty() || self.is_done() {
            return Ok(());
        }
        if self.selected >= self.selection.max_count {
            self.after_left -= 1;
            return self.give(text, self.selection.marks_late_matches, emit);
        }
        if !self.held.is_empty() {
            self.number -= self.held_lengths.len() as u64;
            self.offset -= self.held.len() as u64;
            let mut held = std::mem::take(&mut self.held);
            let mut lines = &*held.make_contiguous();
            while let Some(length) = self.held_lengths.pop_front() {
                self.give(lines.split_off(..length).unwrap_or_default(), false, emit)?;
            }
        }
        self.selected += 1;
        self.after_left = self.after_left.max(self.selection.after);
        self.give(text, true, emit)
    }

    fn pass(&mut self, mut lines: &[u8], emit: &mut Emit) -> Result<(), Failure> {
        while self.after_left > 0 && !lines.is_empty() {
            self.after_left -= 1;
            self.give(self.take_line(&mut lines), false, emit)?;
        }
        if lines.is_empty() || self.is_done() {
            return Ok(());
        }
        self.advance(lines);
        let Selection { before, end, .. } = self.selection;
        if before > 0 {
            lines = &lines[memrchr_iter(end, lines).nth(before).map_or(0, |at| at + 1)..];
            self.held.extend(lines);
            self.held_lengths.extend(lines.split_inclusive(|byte| *byte == end).map(<[u8]>::len));
            let stale: usize = self.held_lengths.drain(..self.held_lengths.len().saturating_sub(before)).sum();
            self.held.drain(..stale);
        }
        if self.held.len() > MAX_HELD_BYTES { Err(Failure::too_large("the context")) } else { Ok(()) }
    }

    fn give(&mut self, text: &[u8], is_selected: bool, emit: &mut Emit) -> Result<(), Failure> {
        let (number, offset) = (self.number, self.offset);
        self.advance(text);
        let follows_gap = self.given_until.replace(self.offset) != Some(offset);
        emit(Line { text, number, offset, is_selected, follows_gap })
    }

    fn advance(&mut self, lines: &[u8]) {
        self.number += memchr_iter(self.selection.end, lines).count() as u64;
        self.offset += lines.len() as u64;
    }
}

/// Both commands take the NULs of a binary file for ends of lines.
pub fn nuls_as_newlines(block: &[u8]) -> Vec<u8> {
    block.iter().map(|byte| if *byte == 0 { b'\n' } else { *byte }).collect()
}
