//! `fmt`. It chooses the breaks of a whole paragraph by the same costs as GNU's, so the lines come out alike.

use deskhand_shell_kit::{Outcome, Process, text};

use crate::input::{Inputs, lines};
use crate::words::{cannot_open, number, pad};

const SPEC: &str = "c|crown-margin p|prefix= s|split-only t|tagged-paragraph u|uniform-spacing w|width= g|goal= #";
const MAX_WIDTH: usize = 2_500;
const TAB: usize = 8;

#[derive(Default)]
struct Formatter {
    width: usize,
    goal: usize,
    /// Without the spaces around it, which are counted in the next two.
    prefix: Vec<u8>,
    prefix_indent: usize,
    prefix_end: usize,
    has_crown: bool,
    is_tagged: bool,
    only_splits: bool,
    is_uniform: bool,
    writes_tabs: bool,
    later_indent: usize,
}

struct Line<'a> {
    whole: &'a [u8],
    /// The column of the prefix, and of the text after it. `None` for a line that is not to be filled.
    margins: Option<(usize, usize)>,
    text: &'a [u8],
}

struct Word<'a> {
    text: &'a [u8],
    space_after: usize,
    has_period: bool,
    ends_sentence: bool,
}

/// The best way to set the words from one of them on.
#[derive(Clone, Copy, Default)]
struct Plan {
    cost: i64,
    next_line: usize,
    length: usize,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[-WIDTH] [OPTION]... [FILE]...", SPEC).await?;
    let goal: Option<usize> = number(&options, "g", "width")?;
    let width = number(&options, options.last_of(&["w", "#"]).unwrap_or("w"), "width")?;
    let width = width.or(goal.map(|goal| goal.saturating_add(10))).unwrap_or(75);
    if let Some(large) = Some(width).filter(|width| *width > MAX_WIDTH).or(goal.filter(|goal| *goal > width)) {
        return Err(format!("invalid width: ‘{large}’: Numerical result out of range").into());
    }
    let prefix = text::encode(options.value("p").unwrap_or_default());
    let mut formatter = Formatter {
        width,
        goal: goal.unwrap_or(width * 187 / 200),
        prefix: prefix.trim_ascii().into(),
        prefix_indent: prefix.len() - prefix.trim_ascii_start().len(),
        prefix_end: prefix.trim_ascii_start().len(),
        has_crown: options.has("c"),
        is_tagged: options.has("t"),
        only_splits: options.has("s"),
        is_uniform: options.has("u"),
        ..Formatter::default()
    };
    let mut inputs = Inputs::new(process, &options.operands);
    while let Some((_, reader)) = inputs.next_or(cannot_open).await {
        let bytes = reader.all().await?;
        (formatter.writes_tabs, formatter.later_indent) = (false, 0);
        let lines: Vec<_> = lines(&bytes, b'\n').map(|line| formatter.read_line(line)).collect();
        let mut rest = &lines[..];
        while !rest.is_empty() {
            rest = &rest[formatter.write_paragraph(rest, &mut process.out.buffer())..];
            process.out.send_if_full().await?;
        }
    }
    Ok(inputs.status)
}

fn skip_blanks(text: &[u8], column: usize) -> (&[u8], usize) {
    let (blanks, rest) = text.split_at(text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count());
    (
        rest,
        blanks.iter().fold(column, |column, blank| if *blank == b'\t' { (column / TAB + 1) * TAB } else { column + 1 }),
    )
}

impl Formatter {
    fn read_line<'a>(&self, whole: &'a [u8]) -> Line<'a> {
        let (rest, indent) = skip_blanks(whole, 0);
        let Some(after) = rest.strip_prefix(&self.prefix[..]) else { return Line { whole, margins: None, text: rest } };
        let (text, column) = skip_blanks(after, indent + self.prefix.len());
        let indent = if self.prefix.is_empty() { indent.min(self.prefix_indent) } else { indent };
        let is_filled = !text.is_empty() && indent >= self.prefix_indent && column >= indent + self.prefix_end;
        Line { whole, margins: is_filled.then_some((indent, column)), text }
    }

    /// Gives how many lines the paragraph took.
    fn write_paragraph(&mut self, lines: &[Line], out: &mut Vec<u8>) -> usize {
        let Some((prefix_indent, first_indent)) = lines[0].margins else {
            self.note_tabs(&lines[..1]);
            let (text, indent) = skip_blanks(lines[0].whole, 0);
            if !text.is_empty() {
                self.write_space(0, indent, out);
            }
            out.extend_from_slice(if lines[0].text.is_empty() { text.trim_ascii_end() } else { text });
            out.push(b'\n');
            return 1;
        };
        let indent_of =
            |line: &Line| line.margins.filter(|margins| margins.0 == prefix_indent).map(|margins| margins.1);
        let second_indent = lines.get(1).and_then(indent_of);
        let mut stands_alone = self.only_splits;
        self.later_indent = match second_indent {
            _ if self.only_splits || !(self.has_crown || self.is_tagged) => first_indent,
            _ if self.has_crown => second_indent.unwrap_or(first_indent),
            Some(second) if second != first_indent => second,
            _ => {
                stands_alone = true;
                if self.later_indent != first_indent {
                    self.later_indent
                } else if first_indent == 0 {
                    3
                } else {
                    0
                }
            }
        };
        let count = 1 + lines[1..]
            .iter()
            .take_while(|line| !stands_alone && indent_of(line) == Some(self.later_indent))
            .count();
        self.note_tabs(&lines[..count]);
        self.writes_tabs |=
            lines.get(count).is_some_and(|next| next.whole[..next.whole.len() - next.text.len()].contains(&b'\t'));
        let mut words = Vec::new();
        lines[..count].iter().for_each(|line| self.read_words(line, &mut words));
        if let Some(last) = words.last_mut() {
            (last.has_period, last.ends_sentence) = (true, true);
        }
        let (plans, mut start) = (self.plan(&words, first_indent), 0);
        while start < words.len() {
            let mut column = if start == 0 { first_indent } else { self.later_indent };
            self.write_space(0, prefix_indent, out);
            out.extend_from_slice(&self.prefix);
            self.write_space(prefix_indent + self.prefix.len(), column, out);
            let mut space = 0;
            for word in &words[start..plans[start].next_line] {
                self.write_space(column, column + space, out);
                out.extend_from_slice(word.text);
                (column, space) = (column + space + word.text.len(), word.space_after);
            }
            out.push(b'\n');
            start = plans[start].next_line;
        }
        count
    }

    fn note_tabs(&mut self, lines: &[Line]) {
        self.writes_tabs |= lines.iter().any(|line| line.whole.contains(&b'\t'));
    }

    fn read_words<'a>(&self, line: &Line<'a>, words: &mut Vec<Word<'a>>) {
        let (mut rest, mut column) = (line.text, line.margins.map_or(0, |margins| margins.1));
        while !rest.is_empty() {
            let (text, after) =
                rest.split_at(1 + rest[1..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
            let word_end = column + text.len();
            (rest, column) = skip_blanks(after, word_end);
            let has_period =
                text.iter().rfind(|byte| !b")]'\"".contains(byte)).is_some_and(|last| b".?!".contains(last));
            let ends_sentence = has_period && (rest.is_empty() || column - word_end > 1);
            let space_after =
                if rest.is_empty() || self.is_uniform { 1 + usize::from(ends_sentence) } else { column - word_end };
            words.push(Word { text, space_after, has_period, ends_sentence });
        }
    }

    fn plan(&self, words: &[Word], first_indent: usize) -> Vec<Plan> {
        let squared_gap = |left: usize, right: usize| (10 * left.abs_diff(right) as i64).pow(2);
        let mut plans = vec![Plan::default(); words.len() + 1];
        for start in (0..words.len()).rev() {
            let mut length = words[start].text.len() + if start == 0 { first_indent } else { self.later_indent };
            let mut best = Plan { cost: i64::MAX, ..Plan::default() };
            for (next_line, next) in plans.iter().enumerate().skip(start + 1) {
                let shortness = if next_line < words.len() { squared_gap(self.goal, length) } else { 0 };
                let is_ragged = next_line < words.len() && next.next_line < words.len();
                let cost = next.cost + shortness + if is_ragged { squared_gap(length, next.length) / 2 } else { 0 };
                if cost < best.cost {
                    best = Plan { cost, next_line, length };
                }
                length += words[next_line - 1].space_after + words.get(next_line).map_or(0, |word| word.text.len());
                if length >= self.width {
                    break;
                }
            }
            plans[start] = Plan { cost: best.cost + break_cost(&words[..start], &words[start]), ..best };
        }
        plans
    }

    fn write_space(&self, mut from: usize, to: usize, out: &mut Vec<u8>) {
        if self.writes_tabs && from + 1 < to / TAB * TAB {
            out.resize(out.len() + to / TAB - from / TAB, b'\t');
            from = to / TAB * TAB;
        }
        pad(out, to.saturating_sub(from));
    }
}

/// What it costs to start a line with `word`: less after punctuation, and more for stranding a word of a sentence.
fn break_cost(before: &[Word], word: &Word) -> i64 {
    let stranding = |word: &Word, cost: i64| cost / (word.text.len() as i64 + 2);
    let for_line_end = match before {
        [.., last] if last.ends_sentence => -2_500,
        [.., last] if last.has_period => 360_000,
        [.., last] if last.text.last().is_some_and(u8::is_ascii_punctuation) => -1_600,
        [.., earlier, last] if earlier.ends_sentence => stranding(last, 40_000),
        _ => 0,
    };
    let for_line_start = match word.text {
        [b'(' | b'[' | b'\'' | b'`' | b'"', ..] => -1_600,
        _ if word.ends_sentence => stranding(word, 22_500),
        _ => 0,
    };
    4_900 + for_line_end + for_line_start
}
