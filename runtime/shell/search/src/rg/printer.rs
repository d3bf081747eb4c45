//! The usual output of rg.

use std::ops::Range;

use deskhand_shell_formats::escapes::{Dialect, unescape};
use deskhand_shell_formats::printf::push_integer;
use deskhand_shell_kit::{Options, Process, text};
use deskhand_shell_patterns::char_length;

use super::palette::{Palette, Part};
use super::search::Hit;
use super::settings::{Mode, Settings};
use super::{is_on, number};
use crate::select::Line;

pub struct Printer<'a> {
    settings: &'a Settings,
    palette: Palette,
    layout: Layout,
    shows_path: bool,
    has_headings: bool,
    pub shows_number: bool,
    shows_column: bool,
    shows_offset: bool,
    ends_path_with_nul: bool,
    trims: bool,
    max_columns: usize,
    previews: bool,
    group_separator: Option<Vec<u8>>,
    /// Between the fields of context, and of a match.
    separators: [Vec<u8>; 2],
    path_separator: &'a str,
    pub path: Vec<u8>,
    has_printed: bool,
    has_printed_for_file: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Lines,
    OnlyMatches,
    LinePerMatch,
}

/// What is to be printed on one line of output.
struct Row<'a> {
    text: &'a [u8],
    hits: Vec<Range<usize>>,
    number: u64,
    column: Option<usize>,
    offset: u64,
}

impl<'a> Printer<'a> {
    pub fn new(process: &Process, options: &'a Options, settings: &'a Settings, is_many: bool) -> Result<Self, String> {
        let is_terminal = process.out.stream().device().is_terminal();
        let reads_stdin = options.operands.iter().all(|path| path == "-") && !is_many;
        let is_vim = options.has("vimgrep");
        let shows_column = options.last_of(&["column", "no-column"]).map_or(is_vim, |last| last == "column");
        let numbers_by_default = settings.mode == Mode::Json || is_terminal && !reads_stdin || shows_column || is_vim;
        let separator = |name, default| {
            let mut bytes = Vec::new();
            unescape(&text::encode(options.value(name).unwrap_or(default)), Dialect::Format, &mut bytes);
            bytes
        };
        let headings = options.last_of(&["heading", "p", "no-heading"]);
        Ok(Self {
            settings,
            palette: Palette::read(options, is_terminal && !is_vim)?,
            layout: match (options.has("o"), is_vim) {
                (true, _) => Layout::OnlyMatches,
                (_, true) => Layout::LinePerMatch,
                _ => Layout::Lines,
            },
            shows_path: options.last_of(&["H", "I"]).map_or(is_many || is_vim, |last| last == "H"),
            has_headings: !is_vim && headings.map_or(is_terminal, |last| last != "no-heading"),
            shows_number: options.last_of(&["n", "p", "N"]).map_or(numbers_by_default, |last| last != "N"),
            shows_column,
            shows_offset: options.has("b"),
            ends_path_with_nul: options.has("0"),
            trims: options.has("trim"),
            max_columns: number(options, "M")?.filter(|columns| *columns > 0).unwrap_or(usize::MAX),
            previews: options.has("max-columns-preview"),
            group_separator: (settings.has_context && !is_on(options, &["no-context-separator"], "context-separator"))
                .then(|| separator("context-separator", "--")),
            separators: [separator("field-context-separator", "-"), separator("field-match-separator", ":")],
            path_separator: options.value("path-separator").filter(|given| !given.is_empty()).unwrap_or("/"),
            path: Vec::new(),
            has_printed: false,
            has_printed_for_file: false,
        })
    }

    pub fn needs_hits(&self) -> bool {
        self.layout != Layout::Lines || self.shows_column || self.palette.marks_matches()
    }

    pub fn start_file(&mut self, path: &str) {
        self.path = text::encode(&path.replace('/', self.path_separator)).into();
        self.has_printed_for_file = false;
    }

    pub fn path_line(&self, out: &mut Vec<u8>) {
        self.path_then(out, self.line_end());
    }

    pub fn count(&self, out: &mut Vec<u8>, count: u64) {
        if self.shows_path {
            self.path_then(out, b":");
        }
        push_integer(out, count as i64);
        out.extend(self.line_end());
    }

    pub fn remark(&mut self, out: &mut Vec<u8>, remark: &str) {
        self.has_printed = true;
        if self.shows_path {
            self.palette.paint(out, Part::Path, |out| out.extend(&self.path));
            out.extend(b": ");
        }
        out.extend(remark.bytes().chain([b'\n']));
    }

    /// `has_hits` tells a line that was looked into from one that was not.
    pub fn line(&mut self, out: &mut Vec<u8>, line: &Line, hits: Vec<Hit>, has_hits: bool) {
        self.separate(out, line.follows_gap);
        let is_replaced = hits.iter().any(|hit| hit.replacement.is_some());
        let (replaced, hits) = replace(line.text, hits);
        let text = if is_replaced { &replaced } else { line.text };
        let end = self.settings.selection.end;
        if !has_hits && !self.settings.spans_lines {
            let row = Row { text, hits, number: line.number, column: None, offset: line.offset };
            return self.row(out, row, line.is_selected);
        }
        let (mut start, mut later) = (0, &hits[..]);
        let is_split = self.settings.spans_lines;
        let pieces =
            text.split_inclusive(|byte| is_split && *byte == end).chain((text.is_empty() && !is_split).then_some(text));
        for (number, piece) in (line.number..).zip(pieces) {
            let after = start + piece.len();
            later = &later[later.iter().take_while(|hit| hit.start < start && hit.end <= start).count()..];
            let here = &later[..later.iter().take_while(|hit| hit.start < after || !is_split).count()];
            let content = piece.strip_suffix(&[end]).filter(|_| is_split).unwrap_or(piece).len();
            let within =
                |hit: &Range<usize>| hit.start.saturating_sub(start).min(content)..(hit.end - start).min(content);
            let row = |text, hits, column: Option<usize>, offset: usize| Row {
                text,
                hits,
                number,
                column,
                offset: line.offset + offset as u64,
            };
            if self.layout == Layout::Lines || hits.is_empty() {
                let column = hits.first().map(|hit| hit.start);
                self.row(out, row(piece, here.iter().map(within).collect(), column, start), line.is_selected);
            }
            for hit in here {
                let (part, column) = (within(hit), Some(hit.start));
                let row = match self.layout {
                    Layout::OnlyMatches if !is_split || !part.is_empty() => {
                        row(&piece[part.clone()], Vec::from_iter(Some(0..part.len())), column, hit.start)
                    }
                    Layout::LinePerMatch if hit.start >= start => {
                        row(piece, vec![part.clone()], Some(part.start), if is_split { start } else { hit.start })
                    }
                    _ => continue,
                };
                self.row(out, row, line.is_selected);
            }
            start = after;
        }
    }

    fn line_end(&self) -> &'static [u8] {
        match self.settings {
            Settings { selection, .. } if selection.end == 0 => b"\0",
            Settings { knows_crlf: true, .. } => b"\r\n",
            _ => b"\n",
        }
    }

    fn path_then(&self, out: &mut Vec<u8>, end: &[u8]) {
        self.palette.paint(out, Part::Path, |out| out.extend_from_slice(&self.path));
        out.extend_from_slice(if self.ends_path_with_nul { b"\0" } else { end });
    }

    fn separate(&mut self, out: &mut Vec<u8>, follows_gap: bool) {
        let has_heading = !std::mem::replace(&mut self.has_printed_for_file, true) && self.has_headings;
        let separator = if has_heading { Some(&[][..]) } else { self.group_separator.as_deref() };
        if let Some(separator) = separator.filter(|_| self.has_printed && follows_gap) {
            out.extend(separator.iter().chain(self.line_end()));
        }
        if has_heading && self.shows_path {
            self.path_line(out);
        }
        self.has_printed = true;
    }

    fn row(&self, out: &mut Vec<u8>, row: Row, is_selected: bool) {
        let separator = &self.separators[usize::from(is_selected)];
        if self.shows_path && !self.has_headings {
            self.path_then(out, separator);
        }
        let fields = [
            (Part::Line, self.shows_number.then_some(row.number)),
            (Part::Column, row.column.filter(|_| self.shows_column).map(|column| column as u64 + 1)),
            (Part::Column, self.shows_offset.then_some(row.offset)),
        ];
        for (part, number) in fields.into_iter().filter_map(|(part, number)| Some((part, number?))) {
            self.palette.paint(out, part, |out| push_integer(out, number as i64));
            out.extend_from_slice(separator);
        }
        let is_blank = |byte: &&u8| self.trims && matches!(byte, b' ' | b'\t' | b'\r' | 11 | 12);
        let start = row.text.iter().take_while(is_blank).count();
        let unended = row.text.strip_suffix(&[self.settings.selection.end]);
        let length = unended.unwrap_or(row.text).len();
        if row.text.len() - start <= self.max_columns {
            self.text(out, &row, start..length);
            return out.extend_from_slice(if unended.is_some() { &row.text[length..] } else { self.line_end() });
        }
        let note = if self.previews {
            let shown = (0..self.max_columns).fold(start, |at, _| length.min(at + char_length(&row.text[at..])));
            self.text(out, &row, start..shown);
            match row.hits.iter().filter(|hit| hit.start >= shown).count() {
                _ if row.hits.is_empty() => " [... omitted end of long line]".into(),
                1 => " [... 1 more match]".into(),
                more => format!(" [... {more} more matches]"),
            }
        } else if row.hits.is_empty() || self.layout == Layout::OnlyMatches {
            format!("[Omitted long {} line]", if is_selected { "matching" } else { "context" })
        } else {
            format!("[Omitted long line with {} matches]", row.hits.len())
        };
        out.extend(note.as_bytes().iter().chain(self.line_end()));
    }

    fn text(&self, out: &mut Vec<u8>, row: &Row, mut rest: Range<usize>) {
        let mut hits = row.hits.iter().filter(|_| self.palette.marks_matches()).peekable();
        while let Some(mut hit) = hits.next().cloned() {
            while let Some(touching) = hits.next_if(|next| next.start == hit.end) {
                hit.end = touching.end;
            }
            let hit = hit.start.max(rest.start)..hit.end.min(rest.end);
            if !hit.is_empty() {
                out.extend_from_slice(&row.text[rest.start..hit.start]);
                rest.start = hit.end;
                self.palette.paint(out, Part::Match, |out| out.extend_from_slice(&row.text[hit]));
            }
        }
        out.extend_from_slice(&row.text[rest]);
    }
}

/// The text with its replacements, if there are any, and where the hits then lie.
fn replace(text: &[u8], hits: Vec<Hit>) -> (Vec<u8>, Vec<Range<usize>>) {
    let (mut replaced, mut copied) = (Vec::new(), None);
    let place = |Hit { range, replacement }| {
        let Some(replacement) = replacement else { return range };
        replaced.extend_from_slice(&text[copied.replace(range.end).unwrap_or(0)..range.start]);
        replaced.extend_from_slice(&replacement);
        replaced.len() - replacement.len()..replaced.len()
    };
    let ranges = hits.into_iter().map(place).collect();
    replaced.extend_from_slice(&text[copied.unwrap_or(text.len())..]);
    (replaced, ranges)
}
