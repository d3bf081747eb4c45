//! `--word-diff`.

use std::ops::Range;

use deskhand_shell_diffs::edits::{Comparison, Ignoring, Line, Style, without_end};
use deskhand_shell_kit::text::decode;

use super::Differ;
use super::settings::Words;
use crate::color::{GREEN, PLAIN, RED};

struct Passage {
    text: String,
    words: Vec<Range<usize>>,
}

impl Passage {
    fn of(lines: &[Line]) -> Self {
        let text: String = lines.iter().map(|line| decode(without_end(line)).into_owned() + "\n").collect();
        let (mut words, mut start) = (Vec::new(), 0);
        for (end, _) in text.match_indices(|c: char| c.is_ascii_whitespace()) {
            words.extend((start < end).then_some(start..end));
            start = end + 1;
        }
        Self { text, words }
    }

    fn each_word(&self) -> Vec<&[u8]> {
        self.words.iter().map(|word| self.text[word.clone()].as_bytes()).collect()
    }

    /// No words stand at the end of the word before.
    fn span(&self, words: Range<usize>) -> Range<usize> {
        let end = words.end.checked_sub(1).map_or(0, |last| self.words[last].end);
        if words.is_empty() { end..end } else { self.words[words.start].start..end }
    }
}

impl Differ<'_> {
    pub fn changed_words(&self, style: Words, old: &[Line], new: &[Line]) -> String {
        let (old, new) = (Passage::of(old), Passage::of(new));
        if new.text.is_empty() {
            return self.marked(style, RED, &old.text);
        }
        let comparison =
            Comparison { style: Style::Git { by_indent: false }, ignoring: Ignoring::default(), is_minimal: false };
        let (mut out, mut at) = (String::new(), 0);
        for edit in comparison.edits(&old.each_word(), &new.each_word()) {
            let added = new.span(edit.new);
            out += &self.marked(style, PLAIN, &new.text[at..added.start]);
            out += &self.marked(style, RED, &old.text[old.span(edit.old)]);
            at = added.end;
            out += &self.marked(style, GREEN, &new.text[added]);
        }
        out + &self.marked(style, PLAIN, &new.text[at..])
    }

    fn marked(&self, style: Words, color: &str, text: &str) -> String {
        let (open, close) = match (style, color) {
            (Words::Plain, RED) => ("[-", "-]"),
            (Words::Plain, GREEN) => ("{+", "+}"),
            (Words::Porcelain, RED) => ("-", "\n"),
            (Words::Porcelain, GREEN) => ("+", "\n"),
            (Words::Porcelain, _) => (" ", "\n"),
            _ => ("", ""),
        };
        let mark = |piece: &str| match color {
            _ if piece.is_empty() => String::new(),
            PLAIN => format!("{open}{piece}{close}"),
            _ => self.palette.paint(color, &format!("{open}{piece}{close}")),
        };
        text.split('\n').map(mark).collect::<Vec<_>>().join(if style == Words::Porcelain { "~\n" } else { "\n" })
    }
}
