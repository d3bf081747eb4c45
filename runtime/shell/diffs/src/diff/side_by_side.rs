//! `diff -y`.

use deskhand_shell_kit::text;
use unicode_width::UnicodeWidthChar;

use super::printer::SIDE_COLOURS;
use super::settings::Settings;
use crate::edits::{Edit, Line, without_end};
use crate::put;

const GUTTER: usize = 3;

pub struct Columns<'a> {
    settings: &'a Settings,
    out: &'a mut Vec<u8>,
    expands_tabs: bool,
    half: usize,
    second_start: usize,
}

impl<'a> Columns<'a> {
    pub fn new(settings: &'a Settings, out: &'a mut Vec<u8>) -> Self {
        let expands_tabs = settings.options.has("t");
        let stop = if expands_tabs { 1 } else { settings.tab_size };
        let start = (settings.width + stop + GUTTER) / (2 * stop) * stop;
        let half = start.saturating_sub(GUTTER).min(settings.width.saturating_sub(start));
        Self { settings, out, expands_tabs, half, second_start: if half > 0 { start } else { settings.width } }
    }

    pub fn print(mut self, [old, new]: [&[Line]; 2], edits: &[Edit]) {
        let mut at = (0, 0);
        for edit in edits {
            self.common(&old[at.0..edit.old.start], &new[at.1..edit.new.start]);
            self.rows(&old[edit.old.clone()], &new[edit.new.clone()], *b"<|>");
            at = (edit.old.end, edit.new.end);
        }
        self.common(&old[at.0..], &new[at.1..]);
    }

    fn common(&mut self, old: &[Line], new: &[Line]) {
        if self.settings.options.has("suppress-common-lines") {
            return;
        }
        self.rows(old, if self.settings.options.has("left-column") { &[] } else { new }, *b"( )");
    }

    /// `marks` are for a line on the left alone, on both sides, and on the right alone.
    fn rows(&mut self, old: &[Line], new: &[Line], marks: [u8; 3]) {
        for at in 0..old.len().max(new.len()) {
            let (left, right) = (old.get(at).copied(), new.get(at).copied());
            let ends = [left, right].map(|line| line.map(|line| line.ends_with(b"\n")));
            let mark = match ends {
                [_, None] => marks[0],
                [None, _] => marks[2],
                [Some(true), Some(false)] if marks[1] == b'|' => b'/',
                [Some(false), Some(true)] if marks[1] == b'|' => b'\\',
                _ => marks[1],
            };
            let colour = b"<>".iter().position(|alone| *alone == mark).filter(|_| self.settings.is_coloured);
            if let Some(side) = colour {
                put!(self.out, "\x1b[{}m", SIDE_COLOURS[side]);
            }
            let mut column = left.map_or(0, |line| self.cell(line, 0));
            if mark != b' ' {
                column = self.pad(column, (self.half + self.second_start - 1) / 2) + 1;
                self.out.push(mark);
            }
            if let Some(line) = right.filter(|line| *line != b"\n") {
                let start = self.pad(column, self.second_start);
                self.cell(line, start);
            }
            if ends.contains(&Some(true)) {
                self.out.push(b'\n');
            }
            if colour.is_some() {
                self.out.extend(b"\x1b[0m");
            }
        }
    }

    fn pad(&mut self, mut from: usize, to: usize) -> usize {
        let size = self.settings.tab_size;
        while !self.expands_tabs && (from / size + 1) * size <= to {
            self.out.push(b'\t');
            from = (from / size + 1) * size;
        }
        self.out.extend(std::iter::repeat_n(b' ', to.saturating_sub(from)));
        to
    }

    /// Prints as much of a line as fits, and gives the width of that.
    fn cell(&mut self, line: Line, start: usize) -> usize {
        let (mut read, mut shown) = (0, 0);
        for c in text::decode(without_end(line)).chars() {
            match c {
                '\t' => {
                    let stop = (read / self.settings.tab_size + 1) * self.settings.tab_size;
                    if read == shown && self.expands_tabs {
                        shown = self.pad(shown, stop.min(self.half));
                    } else if read == shown && stop < self.half {
                        self.out.push(b'\t');
                        shown = stop;
                    }
                    read = stop;
                }
                '\r' => {
                    self.out.push(b'\r');
                    self.pad(0, start);
                    (read, shown) = (0, 0);
                }
                _ => {
                    let stray = text::stands_for(c);
                    read += c.width().filter(|_| stray.is_none()).unwrap_or(0);
                    if read <= self.half {
                        shown = read;
                        self.out.extend_from_slice(&text::encode(c.encode_utf8(&mut [0; 4])));
                    }
                }
            }
        }
        shown
    }
}
