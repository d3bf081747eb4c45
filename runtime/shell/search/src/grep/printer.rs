//! grep's output.

use deskhand_shell_formats::printf::push_integer;
use deskhand_shell_kit::{Failure, Options, Process, Reader, Writer, text};

use super::settings::{Binary, Report, Settings};
use crate::select::Line;

/// How wide `-T` makes numbers when the size of the input is not known.
const WIDEST_NUMBER: usize = 19;

pub struct Printer<'a> {
    out: &'a Writer,
    settings: &'a Settings,
    colors: Colors<'a>,
    group_separator: Option<&'a str>,
    shows_name: bool,
    shows_number: bool,
    shows_offset: bool,
    only_matching: bool,
    ends_name_with_nul: bool,
    aligns: bool,
    has_printed: bool,
    name: Vec<u8>,
    number_width: usize,
    /// A line of this file was left out because it is not UTF-8.
    pub has_withheld: bool,
}

#[derive(Default)]
struct Colors<'a> {
    selected_match: &'a str,
    context_match: &'a str,
    name: &'a str,
    number: &'a str,
    offset: &'a str,
    separator: &'a str,
}

impl<'a> Colors<'a> {
    fn read(process: &'a Process) -> Self {
        let list = process.variable("GREP_COLORS").unwrap_or_default();
        let set = |names: &[&str], default| {
            let mut pairs = list.rsplit(':').filter_map(|item| item.split_once('='));
            pairs.find(|(name, _)| names.contains(name)).map_or(default, |(_, color)| color)
        };
        let of_match = process.variable("GREP_COLOR").unwrap_or("01;31");
        Self {
            selected_match: set(&["mt", "ms"], of_match),
            context_match: set(&["mt", "mc"], of_match),
            name: set(&["fn"], "35"),
            number: set(&["ln"], "32"),
            offset: set(&["bn"], "32"),
            separator: set(&["se"], "36"),
        }
    }
}

fn paint(out: &mut Vec<u8>, color: &str, text: &[u8]) {
    if color.is_empty() {
        out.extend_from_slice(text);
    } else {
        out.extend([b"\x1b[", color.as_bytes(), b"m\x1b[K", text, b"\x1b[m\x1b[K"].concat());
    }
}

impl<'a> Printer<'a> {
    pub fn new(process: &'a Process, options: &'a Options, settings: &'a Settings, is_many: bool) -> Self {
        let separates = options.last_of(&["group-separator", "no-group-separator"]) != Some("no-group-separator");
        Self {
            out: &process.out,
            settings,
            colors: if settings.has_colors { Colors::read(process) } else { Colors::default() },
            group_separator: (settings.has_context && separates)
                .then(|| options.value("group-separator").unwrap_or("--")),
            shows_name: options.last_of(&["H", "h"]).map_or(is_many, |last| last == "H"),
            shows_number: options.has("n"),
            shows_offset: options.has("b"),
            only_matching: options.has("o"),
            ends_name_with_nul: options.has("Z"),
            aligns: options.has("T"),
            has_printed: false,
            name: Vec::new(),
            number_width: 0,
            has_withheld: false,
        }
    }

    pub async fn start_file(&mut self, name: &str, reader: &mut Reader) -> Result<(), Failure> {
        self.name = text::encode(name).into();
        self.has_withheld = false;
        if self.aligns {
            reader.fill().await?;
            let largest = reader.buffered().len() + usize::from(self.shows_number);
            self.number_width = if name == "(standard input)" { WIDEST_NUMBER } else { largest.to_string().len() };
        }
        Ok(())
    }

    pub fn end_file(&mut self, selected: u64) {
        let out = &mut *self.out.buffer();
        self.has_printed |= selected > 0;
        match (self.settings.report, selected) {
            (Report::Count, _) => {
                self.name(out, b':');
                push_integer(out, selected as i64);
                out.push(b'\n');
            }
            (Report::FilesWith, 1..) | (Report::FilesWithout, 0) => {
                paint(out, self.colors.name, &self.name);
                out.push(if self.ends_name_with_nul { 0 } else { b'\n' });
            }
            _ => {}
        }
    }

    pub fn line(&mut self, line: &Line) -> Result<(), Failure> {
        let out = &mut *self.out.buffer();
        let selection = self.settings.selection;
        if let Some(separator) = self.group_separator.filter(|_| line.follows_gap && self.has_printed) {
            paint(out, self.colors.separator, &text::encode(separator));
            out.push(b'\n');
        }
        self.has_printed = true;
        let text = line.text.strip_suffix(&[selection.end]).unwrap_or(line.text);
        if !self.only_matching && !self.head(out, line, text, 0) {
            return Ok(());
        }
        let color = if line.is_selected { self.colors.selected_match } else { self.colors.context_match };
        let needs_matches = line.is_selected != selection.inverts && (self.only_matching || !color.is_empty());
        let mut printed = 0;
        for found in self.settings.regex().filter(|_| needs_matches).into_iter().flat_map(|regex| regex.scan(text)) {
            let found = found?;
            if found.is_empty() {
            } else if !self.only_matching {
                out.extend_from_slice(&text[printed..found.start]);
                printed = found.end;
                paint(out, color, &text[found]);
            } else if self.head(out, line, &text[found.clone()], found.start) {
                paint(out, color, &text[found]);
                out.push(selection.end);
            }
        }
        if !self.only_matching {
            out.extend_from_slice(&text[printed..]);
            out.push(selection.end);
        }
        Ok(())
    }

    /// Prints what goes before `text`, unless that is not fit to be shown.
    fn head(&mut self, out: &mut Vec<u8>, line: &Line, text: &[u8], start: usize) -> bool {
        if self.settings.binary != Binary::Text && !self.settings.is_bytes && str::from_utf8(text).is_err() {
            self.has_withheld = true;
            return false;
        }
        let mark = if line.is_selected { b':' } else { b'-' };
        self.name(out, mark);
        if self.shows_number {
            self.number(out, self.colors.number, line.number, mark);
        }
        if self.shows_offset {
            self.number(out, self.colors.offset, line.offset + start as u64, mark);
        }
        if self.aligns && (self.shows_name || self.shows_number || self.shows_offset) && !text.is_empty() {
            out.push(b'\t');
        }
        true
    }

    fn name(&self, out: &mut Vec<u8>, mark: u8) {
        if self.shows_name {
            paint(out, self.colors.name, &self.name);
            if self.ends_name_with_nul { out.push(0) } else { paint(out, self.colors.separator, &[mark]) }
        }
    }

    fn number(&self, out: &mut Vec<u8>, color: &str, number: u64, mark: u8) {
        if color.is_empty() && !self.aligns {
            push_integer(out, number as i64);
        } else {
            paint(out, color, format!("{number:0$}", self.number_width).as_bytes());
        }
        paint(out, self.colors.separator, &[mark]);
    }
}
