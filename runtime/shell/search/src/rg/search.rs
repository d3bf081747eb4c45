//! Searches one file after another, and keeps the totals.

use std::borrow::Cow;
use std::ops::Range;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES, Options, Process, Reader, Stream, text};
use deskhand_shell_patterns::Captures;
use memchr::{memchr, memchr_iter, memrchr};

use super::decode::Decoder;
use super::json::{self, Stats};
use super::printer::Printer;
use super::settings::{Mode, Settings};
use super::{Trouble, is_on, template, unrestricted};
use crate::select::{Line, Selection, Selector, nuls_as_newlines};

pub struct Search<'a> {
    process: &'a Process,
    settings: &'a Settings,
    decoder: Decoder<'a>,
    printer: Printer<'a>,
    template: Option<Cow<'a, [u8]>>,
    is_all_text: bool,
    searches_binary: bool,
    includes_zero: bool,
    has_matched: bool,
    started_ms: u64,
    total: Stats,
    /// Of the file in hand.
    stats: Stats,
    binary_offset: Option<u64>,
}

/// A match within a [`Line`].
pub struct Hit {
    pub range: Range<usize>,
    pub replacement: Option<Vec<u8>>,
}

impl<'a> Search<'a> {
    pub fn new(
        process: &'a Process,
        options: &'a Options,
        settings: &'a Settings,
        is_many: bool,
    ) -> Result<Self, Failure> {
        Ok(Self {
            process,
            settings,
            decoder: Decoder::new(process, options)?,
            printer: Printer::new(process, options, settings, is_many)?,
            template: options.value("r").map(text::encode),
            is_all_text: is_on(options, &["a"], "no-text") || settings.selection.end == 0,
            searches_binary: is_on(options, &["binary"], "no-binary") || unrestricted(options) > 2,
            includes_zero: options.has("include-zero"),
            has_matched: false,
            started_ms: process.machine.host.now_ms(),
            total: Stats::default(),
            stats: Stats::default(),
            binary_offset: None,
        })
    }

    /// Whether a NUL in a file's own bytes ends its search, unless the file is an operand.
    pub fn skips_binary(&self) -> bool {
        !self.is_all_text && !self.searches_binary && self.decoder.is_plain()
    }

    pub fn is_settled(&self) -> bool {
        self.has_matched && self.settings.is_quiet && !self.settings.has_stats
    }

    pub async fn list(&mut self, path: &str) -> Result<(), Failure> {
        self.has_matched = true;
        self.printer.start_file(path);
        if !self.settings.is_quiet {
            self.printer.path_line(&mut self.process.out.buffer());
        }
        self.process.out.send_if_full().await
    }

    pub async fn file(
        &mut self,
        path: &str,
        is_named: bool,
        stream: Stream,
        trouble: &Trouble<'_>,
    ) -> Result<(), Failure> {
        self.printer.start_file(if path == "-" { "<stdin>" } else { path });
        (self.stats, self.binary_offset) = (Stats { searches: 1, ..Stats::default() }, None);
        let searched = match self.decoder.open(path, stream).await {
            Ok(reader) => self.read(reader, is_named || self.searches_binary).await,
            Err(failure) => Err(failure),
        };
        match searched {
            Err(Failure::Said(why)) => trouble.report(&format!("{path}: {why}")).await,
            searched => searched?,
        }
        self.process.out.send_if_full().await
    }

    async fn read(&mut self, mut reader: Reader, takes_binary: bool) -> Result<(), Failure> {
        let Settings { regex, selection, spans_lines, mode, has_stats, .. } = self.settings;
        let clock = || if *has_stats { self.process.machine.host.now_ms() } else { 0 };
        let started_ms = clock();
        let mut selector = Selector::new(*selection);
        while !selector.is_done()
            && let Some(mut block) =
                if *spans_lines { reader.bytes(MAX_HELD_BYTES).await? } else { reader.lines(selection.end).await? }
        {
            if !self.is_all_text && self.binary_offset.is_none() {
                self.binary_offset = memchr(0, block).map(|at| selector.offset + at as u64);
                match self.binary_offset {
                    Some(_) if !takes_binary => break,
                    Some(_) if *mode == Mode::Lines => selector.stop_at_next(),
                    _ => {}
                }
            }
            let as_lines = self.binary_offset.filter(|_| !spans_lines).map(|_| nuls_as_newlines(block));
            block = as_lines.as_deref().unwrap_or(block);
            let in_file = if *spans_lines { self.hits(block)? } else { Vec::new() };
            let find = |at| {
                if *spans_lines {
                    Ok(find_lines(&in_file, block, at, selection))
                } else {
                    regex.find_line(block, at, selection.end)
                }
            };
            selector.feed(block, find, &mut |line| self.line(&line, &in_file))?;
            if *spans_lines && !reader.is_at_end().await? {
                return Err(Failure::too_large("a file to be searched with -U"));
            }
            self.process.out.send_if_full().await?;
            self.process.machine.breathe().await;
        }
        self.stats.bytes_searched = selector.offset;
        self.stats.ms = if *has_stats { self.process.machine.host.now_ms().saturating_sub(started_ms) } else { 0 };
        self.end_file(selector.selected, takes_binary);
        Ok(())
    }

    fn line(&mut self, line: &Line, in_file: &[Hit]) -> Result<(), Failure> {
        let Settings { mode, selection, has_stats, is_quiet, spans_lines, .. } = *self.settings;
        let needs_hits = match mode {
            Mode::Lines => self.printer.needs_hits() || self.template.is_some(),
            Mode::Count => spans_lines,
            _ => mode == Mode::CountMatches,
        };
        let has_hits = (needs_hits || has_stats) && line.is_selected != selection.inverts;
        let hits = if has_hits { self.hits_of(line, in_file)? } else { Vec::new() };
        if line.is_selected {
            self.stats.matches += hits.len() as u64;
            self.stats.matched_lines +=
                1 + memchr_iter(selection.end, &line.text[..line.text.len() - 1]).count() as u64;
        }
        let out = &mut *self.process.out.buffer();
        let before = out.len();
        match mode {
            _ if is_quiet => {}
            Mode::Lines if self.binary_offset.is_none() => self.printer.line(out, line, hits, has_hits),
            Mode::Json => {
                if self.stats.bytes_printed == 0 {
                    out.extend(json::begin(&self.printer.path).bytes());
                }
                out.extend(json::line(&self.printer.path, line, &hits, self.printer.shows_number).bytes());
            }
            _ => {}
        }
        self.stats.bytes_printed += (out.len() - before) as u64;
        if out.len() > MAX_HELD_BYTES { Err(Failure::too_large("the output for one block of lines")) } else { Ok(()) }
    }

    fn hits(&self, haystack: &[u8]) -> Result<Vec<Hit>, Failure> {
        let regex = &self.settings.regex;
        let (mut scan, mut groups, mut hits, mut held) = (regex.scan(haystack), Captures::default(), Vec::new(), 0);
        while let Some(range) = scan.advance(self.template.as_ref().map(|_| &mut groups))? {
            let replacement = self.template.as_ref().map(|template| {
                let mut replacement = Vec::new();
                template::expand(template, regex, haystack, &groups, &mut replacement);
                replacement
            });
            held += size_of::<Hit>() + replacement.as_ref().map_or(0, Vec::len);
            if held > MAX_HELD_BYTES {
                return Err(Failure::too_large("the list of matches"));
            }
            hits.push(Hit { range, replacement });
        }
        Ok(hits)
    }

    /// `in_file` has all the matches if they may span lines.
    fn hits_of(&self, line: &Line, in_file: &[Hit]) -> Result<Vec<Hit>, Failure> {
        let Settings { selection, spans_lines, knows_crlf, .. } = self.settings;
        let unended = line.text.strip_suffix(&[selection.end]);
        if !spans_lines {
            let text = unended.unwrap_or(line.text);
            return self.hits(text.strip_suffix(b"\r").filter(|_| *knows_crlf).unwrap_or(text));
        }
        let start = line.offset as usize;
        let end = start + line.text.len() + usize::from(unended.is_none());
        let within = |hit: &Hit| Hit {
            range: hit.range.start - start..hit.range.end - start,
            replacement: hit.replacement.clone(),
        };
        Ok(starting_from(in_file, start).iter().take_while(|hit| hit.range.start < end).map(within).collect())
    }

    fn end_file(&mut self, selected: u64, takes_binary: bool) {
        let Settings { mode, selection, is_quiet, spans_lines, .. } = *self.settings;
        let out = &mut *self.process.out.buffer();
        let counts_matches = mode == Mode::CountMatches || spans_lines && !selection.inverts;
        let count = if counts_matches { self.stats.matches } else { selected };
        let is_dropped = self.binary_offset.is_some() && !takes_binary && !matches!(mode, Mode::Lines | Mode::Json);
        self.stats.searches_with_match = u64::from(selected > 0);
        self.total.add(&self.stats);
        self.has_matched |= (selected > 0 && !is_dropped) != (mode == Mode::FilesWithout);
        match (mode, self.binary_offset) {
            _ if is_quiet || is_dropped => {}
            (Mode::Lines, Some(offset)) if selected > 0 => {
                let what = if takes_binary {
                    "binary file matches"
                } else {
                    "WARNING: stopped searching binary file after match"
                };
                self.printer.remark(out, &format!("{what} (found \"\\0\" byte around offset {offset})"));
            }
            (Mode::Json, offset) if self.stats.bytes_printed > 0 => {
                out.extend(json::end(&self.printer.path, offset, &self.stats).bytes());
            }
            (Mode::Count | Mode::CountMatches, _) if selected > 0 || self.includes_zero => {
                self.printer.count(out, count)
            }
            (Mode::FilesWith, _) if selected > 0 => self.printer.path_line(out),
            (Mode::FilesWithout, _) if selected == 0 => self.printer.path_line(out),
            _ => {}
        }
    }

    /// Tells whether anything matched.
    pub fn finish(self) -> bool {
        let total_ms = self.process.machine.host.now_ms().saturating_sub(self.started_ms);
        let totals = match self.settings.mode {
            Mode::Json => json::summary(&self.total, total_ms),
            mode if self.settings.has_stats && mode != Mode::Files => self.total.report(total_ms),
            _ => String::new(),
        };
        self.process.out.buffer().extend(totals.bytes());
        self.has_matched
    }
}

/// The lines of the first match from `at`, and of those that follow it with no line between, unless `-m` counts them.
fn find_lines(hits: &[Hit], block: &[u8], at: usize, selection: &Selection) -> Option<Range<usize>> {
    let (end, reach) = (selection.end, usize::from(selection.max_count == u64::MAX));
    let mut lines: Option<Range<usize>> = None;
    for Hit { range: found, .. } in starting_from(hits, at) {
        let last = found.end - usize::from(!found.is_empty());
        if lines.as_ref().is_some_and(|lines| last <= lines.end) {
            continue;
        }
        let start = memrchr(end, &block[at..found.start]).map_or(at, |before| at + before + 1);
        if start == block.len() || lines.as_ref().is_some_and(|lines| start > lines.end + reach) {
            break;
        }
        let start = lines.map_or(start, |lines| lines.start);
        lines = Some(start..memchr(end, &block[last..]).map_or(block.len(), |after| last + after));
    }
    lines
}

fn starting_from(hits: &[Hit], at: usize) -> &[Hit] {
    &hits[hits.partition_point(|hit| hit.range.start < at)..]
}
