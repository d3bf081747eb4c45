//! Writes the Markdown that stands in the place of each group of marks.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_office_core::markdown::print::paragraph;

use crate::item::Item;
use crate::marks::{Cited, Group};
use crate::report::Output;
use crate::style::{Reference, Styler};
use crate::wording::Wording;

pub struct Writer<'a> {
    sources: BTreeMap<usize, &'a Item>,
    words: &'static Wording,
    styler: Styler,
    output: Output,
    /// The sources whose full reference has been written.
    given: BTreeSet<usize>,
    is_explained: bool,
}

impl<'a> Writer<'a> {
    pub fn new(sources: BTreeMap<usize, &'a Item>, words: &'static Wording, styler: Styler, output: Output) -> Self {
        Self { sources, words, styler, output, given: BTreeSet::new(), is_explained: false }
    }

    /// In full the first time.
    pub fn reference(&mut self, number: usize) -> String {
        match self.sources.get(&number) {
            Some(item) if self.given.insert(number) => self.styler.reference(item).markdown(),
            Some(item) => Reference::short(item).markdown(),
            None => self.words.no_source.into(),
        }
    }

    fn flag(&self, text: &str, group: &Group) -> String {
        let may_be_bold = self.output != Output::Markdown && !group.place.is_bold && !group.place.is_in_comment;
        if may_be_bold { format!("<b>[{text}]</b>") } else { format!("[{text}]") }
    }

    pub fn with_numbers(&self, text: &str, groups: &[Group]) -> String {
        let (mut markdown, mut done) = (String::new(), 0);
        for group in groups.iter().filter(|group| group.cited.iter().any(|cited| cited.is_unverified)) {
            markdown += &text[done..group.range.start];
            markdown.extend(group.cited.iter().map(|Cited { number, is_unverified }| match is_unverified {
                true => self.flag(&format!("{number} {}", self.words.unverified), group),
                false => format!("[{number}]"),
            }));
            done = group.range.end;
            markdown += guard(&text[done..], &['(']);
        }
        markdown + &text[done..]
    }

    /// Each group gets one footnote, so that raised numbers never run together.
    pub fn with_footnotes(&mut self, text: &str, groups: &[Group]) -> String {
        let (mut markdown, mut notes, mut done) = (String::new(), String::new(), 0);
        let prefix = unused_label(text);
        for (group, index) in groups.iter().zip(1..) {
            let before = &text[done..group.range.start];
            done = group.range.end;
            if group.place.is_in_footnote {
                markdown += &format!("{before}({})", self.note(group, " "));
                continue;
            }
            let words = before.trim_end_matches(' ');
            let starts_block =
                words.is_empty() || words.ends_with(['\n', '-', '*', '+', '#', '>']) || ends_in_number(words);
            markdown += if starts_block && !words.ends_with("**") { before } else { words };
            let is_unverified = group.cited.iter().any(|cited| cited.is_unverified);
            // A raised number follows Latin punctuation. A flag there would seem to be about the next words.
            let after_stop = text[done..].strip_prefix(['.', ',', ';']).filter(|_| !is_unverified);
            if after_stop.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace)) {
                markdown += &text[done..=done];
                done += 1;
            }
            let label = format!("[^{prefix}{index}]");
            // Text copied from a PDF is not raised, so a bare number would join the figure before it.
            let (open, close) =
                if self.output == Output::Pdf { (r"<sup>\[</sup>", r"<sup>\]</sup>") } else { ("", "") };
            markdown.extend([open, &label, close]);
            if is_unverified {
                markdown += &format!(" {}", self.flag(self.words.unverified, group));
            } else if text[done..].starts_with("[^") {
                markdown += "<sup>,</sup>";
            }
            markdown += guard(&text[done..], &['(', ':']);
            notes += &format!("\n\n{label}: {}", self.note(group, "<br>"));
        }
        markdown + &text[done..] + &notes + "\n"
    }

    fn note(&mut self, group: &Group, separator: &str) -> String {
        let mut lines = Vec::new();
        for cited in &group.cited {
            let reference = paragraph(&self.reference(cited.number));
            let flag =
                if cited.is_unverified { format!("**\\[{}\\]** ", self.words.unverified) } else { String::new() };
            lines.push(flag + &reference);
        }
        if group.cited.iter().any(|cited| cited.is_unverified) && !std::mem::replace(&mut self.is_explained, true) {
            lines.push(self.words.explanation.into());
        }
        lines.join(separator)
    }
}

/// Keeps what follows a mark from making it a link or a definition.
fn guard(rest: &str, hazards: &[char]) -> &'static str {
    if rest.starts_with(hazards) { "\\" } else { "" }
}

/// Whether the last line is only the "1." of a list.
fn ends_in_number(text: &str) -> bool {
    let Some(rest) = text.strip_suffix(['.', ')']) else { return false };
    rest.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ').ends_with('\n')
}

/// A start for footnote labels that none of the author's has.
fn unused_label(text: &str) -> String {
    let taken = text.to_lowercase();
    let taken = taken.split("[^cite").skip(1).map(|rest| rest.len() - rest.trim_start_matches('-').len());
    format!("cite{}", "-".repeat(taken.max().map_or(1, |dashes| dashes + 1)))
}
