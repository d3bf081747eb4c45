//! The differences between two texts, in the layouts that give hunks.

use std::ops::Range;

use super::settings::{Layout, Settings};
use super::side_by_side::Columns;
use crate::edits::{Edit, Hunk, Line, Spaces, is_space, unified_range, without_end};
use crate::put;

pub const SIDE_COLOURS: [&str; 2] = ["31", "32"];
const TITLE_COLOUR: &str = "1";
const RANGE_COLOUR: &str = "36";
const FUNCTION_BYTES: usize = 40;

pub struct Printer<'a> {
    pub out: Vec<u8>,
    settings: &'a Settings,
    lines: [&'a [Line<'a>]; 2],
    edits: Vec<Edit>,
    expands_tabs: bool,
    starts_with_tab: bool,
    trims_blanks: bool,
    /// How far the search for a function's line has got, and the last that it found.
    function: (usize, Option<Line<'a>>),
}

impl<'a> Printer<'a> {
    pub fn new(settings: &'a Settings, lines: [&'a [Line<'a>]; 2]) -> Self {
        let [expands_tabs, starts_with_tab, trims_blanks] =
            ["t", "T", "suppress-blank-empty"].map(|name| settings.options.has(name));
        let edits = settings.comparison.edits(lines[0], lines[1]);
        Self {
            out: Vec::new(),
            settings,
            lines,
            edits,
            expands_tabs,
            starts_with_tab,
            trims_blanks,
            function: (0, None),
        }
    }

    pub fn differs(&self) -> bool {
        self.edits.iter().any(|edit| self.matters(edit))
    }

    fn matters(&self, edit: &Edit) -> bool {
        let settings = self.settings;
        let ignores_blanks = settings.options.has("B");
        let is_blank = |line: &[u8]| {
            line.is_empty()
                || (settings.comparison.ignoring.spaces >= Spaces::Trailing && line.iter().all(|byte| is_space(*byte)))
        };
        let mut lines = self.lines[0][edit.old.clone()]
            .iter()
            .chain(&self.lines[1][edit.new.clone()])
            .map(|line| without_end(line));
        lines.any(|line| {
            !((ignores_blanks && is_blank(line))
                || settings.ignored_lines.iter().any(|regex| regex.is_match(line) == Ok(true)))
        })
    }

    pub fn header(&mut self, titles: [String; 2]) {
        let marks = if matches!(self.settings.layout, Layout::Unified) { ["---", "+++"] } else { ["***", "---"] };
        for (mark, title) in marks.into_iter().zip(titles) {
            self.coloured(TITLE_COLOUR, &format!("{mark} {title}"));
            self.out.push(b'\n');
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        let edits = std::mem::take(&mut self.edits);
        let significant: Vec<Edit> = edits.iter().filter(|edit| self.matters(edit)).cloned().collect();
        match &self.settings.layout {
            Layout::Normal => significant.iter().for_each(|edit| self.normal(edit)),
            Layout::Ed => significant.iter().rev().for_each(|edit| self.ed(edit)),
            Layout::Rcs => significant.iter().for_each(|edit| self.rcs(edit)),
            Layout::Unified => self.hunks(&edits).iter().for_each(|hunk| self.unified(hunk)),
            Layout::Context => self.hunks(&edits).iter().for_each(|hunk| self.context(hunk)),
            Layout::SideBySide => Columns::new(self.settings, &mut self.out).print(self.lines, &significant),
            Layout::Formatted(formats) => formats.print(&mut self.out, self.lines, &significant),
        }
        self.out
    }

    fn hunks<'e>(&self, edits: &'e [Edit]) -> Vec<Hunk<'e>> {
        let context = self.settings.context;
        let is_near =
            |a: &Edit, b: &Edit| b.old.start - a.old.end < if self.matters(b) { 2 * context + 1 } else { context };
        let groups = edits.chunk_by(is_near).filter(|group| group.iter().any(|edit| self.matters(edit)));
        groups.map(|group| Hunk::around(group, context, (self.lines[0].len(), self.lines[1].len()))).collect()
    }

    fn coloured(&mut self, colour: &str, text: &str) {
        if self.settings.is_coloured { put!(self.out, "\x1b[{colour}m{text}\x1b[0m") } else { put!(self.out, "{text}") }
    }

    fn print_lines(&mut self, mark: &str, side: usize, range: Range<usize>, is_coloured: bool) {
        let is_coloured = is_coloured && self.settings.is_coloured;
        for line in &self.lines[side][range] {
            if is_coloured {
                put!(self.out, "\x1b[{}m", SIDE_COLOURS[side]);
            }
            if self.trims_blanks && *line == b"\n" {
                self.out.extend(mark.trim_end().bytes());
            } else if self.starts_with_tab && !mark.is_empty() {
                let shown = if mark == " " { "" } else { &mark[..1] };
                self.out.extend(shown.bytes().chain([b'\t']));
            } else {
                self.out.extend(mark.bytes());
            }
            self.text(without_end(line));
            if is_coloured {
                self.out.extend(b"\x1b[0m");
            }
            if line.ends_with(b"\n") {
                self.out.push(b'\n');
            } else if !mark.is_empty() {
                self.out.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }

    fn text(&mut self, text: &[u8]) {
        if !self.expands_tabs {
            return self.out.extend_from_slice(text);
        }
        let mut column = 0;
        for &byte in text {
            let width = if byte == b'\t' { self.settings.tab_size - column % self.settings.tab_size } else { 1 };
            self.out.extend(std::iter::repeat_n(if byte == b'\t' { b' ' } else { byte }, width));
            column += if byte == b'\t' || (b' '..=b'~').contains(&byte) { width } else { 0 };
        }
    }

    fn normal(&mut self, edit: &Edit) {
        self.coloured(RANGE_COLOUR, &format!("{}{}{}", numbers(&edit.old), letter(edit), numbers(&edit.new)));
        self.out.push(b'\n');
        self.print_lines("< ", 0, edit.old.clone(), true);
        if letter(edit) == 'c' {
            self.out.extend(b"---\n");
        }
        self.print_lines("> ", 1, edit.new.clone(), true);
    }

    fn ed(&mut self, edit: &Edit) {
        put!(self.out, "{}{}\n", numbers(&edit.old), letter(edit));
        for at in edit.new.clone() {
            let is_last = at + 1 == edit.new.end;
            // A lone dot would end the text, so it is doubled and then mended.
            if self.lines[1][at] == b".\n" {
                put!(self.out, "..\n.\ns/.//\n{}", if is_last { "" } else { "a\n" });
            } else {
                self.print_lines("", 1, at..at + 1, false);
                self.out.extend(if is_last { ".\n" } else { "" }.bytes());
            }
        }
    }

    fn rcs(&mut self, edit: &Edit) {
        if !edit.old.is_empty() {
            put!(self.out, "d{} {}\n", edit.old.start + 1, edit.old.len());
        }
        if !edit.new.is_empty() {
            put!(self.out, "a{} {}\n", edit.old.end, edit.new.len());
            self.print_lines("", 1, edit.new.clone(), false);
        }
    }

    /// Ends a hunk's first line with the function that it is in.
    fn function_before(&mut self, start: usize) {
        let regexes = &self.settings.function_lines;
        let unsearched = &self.lines[0][self.function.0.min(start)..start];
        let found =
            unsearched.iter().rfind(|line| regexes.iter().any(|regex| regex.is_match(without_end(line)) == Ok(true)));
        self.function = (start, found.copied().or(self.function.1));
        if let Some(line) = self.function.1.map(<[u8]>::trim_ascii_start) {
            self.out.push(b' ');
            self.out.extend(line[..line.len().min(FUNCTION_BYTES)].trim_ascii_end());
        }
        self.out.push(b'\n');
    }

    fn unified(&mut self, hunk: &Hunk) {
        self.coloured(RANGE_COLOUR, &format!("@@ -{} +{} @@", unified_range(&hunk.old), unified_range(&hunk.new)));
        self.function_before(hunk.old.start);
        let mut at = hunk.old.start;
        for edit in hunk.edits {
            self.print_lines(" ", 0, at..edit.old.start, false);
            self.print_lines("-", 0, edit.old.clone(), true);
            self.print_lines("+", 1, edit.new.clone(), true);
            at = edit.old.end;
        }
        self.print_lines(" ", 0, at..hunk.old.end, false);
    }

    fn context(&mut self, hunk: &Hunk) {
        self.out.extend(b"***************");
        self.function_before(hunk.old.start);
        for (side, span, rule, mark) in [(0, &hunk.old, "***", "- "), (1, &hunk.new, "---", "+ ")] {
            self.coloured(RANGE_COLOUR, &format!("{rule} {} {rule}{}", numbers(span), &rule[..1]));
            self.out.push(b'\n');
            let range = |edit: &Edit| if side == 0 { edit.old.clone() } else { edit.new.clone() };
            if hunk.edits.iter().all(|edit| range(edit).is_empty()) {
                continue;
            }
            let mut at = span.start;
            for edit in hunk.edits {
                self.print_lines("  ", side, at..range(edit).start, true);
                self.print_lines(if letter(edit) == 'c' { "! " } else { mark }, side, range(edit), true);
                at = range(edit).end;
            }
            self.print_lines("  ", side, at..span.end, true);
        }
    }
}

fn numbers(range: &Range<usize>) -> String {
    if range.len() > 1 { format!("{},{}", range.start + 1, range.end) } else { range.end.to_string() }
}

fn letter(edit: &Edit) -> char {
    match (edit.old.is_empty(), edit.new.is_empty()) {
        (true, _) => 'a',
        (_, true) => 'd',
        _ => 'c',
    }
}
