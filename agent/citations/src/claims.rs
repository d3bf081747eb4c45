//! The sentences and table rows of a Markdown text that cite something.

use std::ops::Range;

use crate::blocks::{Block, blocks, sentences};
use crate::marks::{self, Mark};
use crate::reading::atoms::skipped;
use crate::reading::{Fact, Reading, add_terms, read, rows};

const LIST_TITLES: &str = "sources|source list|references|bibliography|works cited|notes|footnotes|citations|来源|资料来源|信息来源|参考来源|参考文献|参考资料|引用来源";
const CREDITS: &str = "source|sources|data|data source|来源|资料来源|数据来源";

pub struct Claim<'a> {
    /// As it is written, with its marks.
    pub text: &'a str,
    /// Where `text` starts in the whole.
    pub start: usize,
    /// With spans in `text`.
    pub marks: Vec<Mark>,
    pub reading: Reading,
    pub is_row: bool,
    /// The cells of a row that come after its last mark are not cited.
    pub cited_end: usize,
}

impl Claim<'_> {
    /// Each run of marks answers for the text since the run before it, and the last also for what follows.
    pub fn stretches(&self) -> Vec<(&[Mark], Range<usize>)> {
        let is_joined = |gap: &str| gap.chars().all(|letter| " ,，、".contains(letter));
        let (mut stretches, mut start) = (Vec::new(), 0);
        let mut runs = self.marks.chunk_by(|a, b| is_joined(&self.text[a.span.end..b.span.start])).peekable();
        while let Some(run) = runs.next() {
            let end = if runs.peek().is_none() { self.cited_end } else { run[run.len() - 1].span.end };
            stretches.push((run, std::mem::replace(&mut start, end)..end));
        }
        stretches
    }

    /// In "The 8-tonne plant [1] opens in May [2]" the date is a claim of its own, and not when the figure holds.
    fn free_later_dates(&mut self) {
        const MOST: usize = 64;
        if self.is_row {
            return;
        }
        let stretches: Vec<_> = self.stretches().into_iter().take(MOST).map(|(_, stretch)| stretch).collect();
        for stretch in stretches {
            let facts = &mut self.reading.facts;
            let within = || facts.iter().take(MOST).filter(|fact| stretch.contains(&fact.span.start));
            if within().any(|fact| fact.amount().is_some()) {
                continue;
            }
            let dates: Vec<_> = within().filter_map(Fact::date).collect();
            for fact in facts.iter_mut().take(MOST).filter(|fact| fact.span.start < stretch.start) {
                fact.periods.retain(|date| !dates.contains(date));
            }
        }
    }
}

pub fn claims(markdown: &str) -> Vec<Claim<'_>> {
    let mut claims = Vec::new();
    let (mut heads, mut uncited_rows) = (Vec::new(), Vec::new());
    for (block, span) in body(markdown) {
        let text = &markdown[span.clone()];
        if block == Block::Row && marks::find(text).is_empty() {
            uncited_rows.push(span);
            continue;
        }
        let above = std::mem::take(&mut uncited_rows);
        if let Some(table) = credited(markdown, &above, &heads, &span).filter(|_| block == Block::Paragraph) {
            claims.push(table);
            continue;
        }
        let mut found = marks::find(text).into_iter().peekable();
        let mut add = |part: Range<usize>, reading: &dyn Fn(&str) -> Reading| {
            let within = std::iter::from_fn(|| found.next_if(|mark| mark.span.end <= part.end));
            let moved = |mark: Mark| Mark {
                span: mark.span.start.saturating_sub(part.start)..mark.span.end - part.start,
                ..mark
            };
            let (marks, text): (Vec<_>, _) = (within.map(moved).collect(), &text[part.clone()]);
            let Some(last) = marks.last() else { return };
            let is_row = block == Block::Row;
            let cells = if is_row { rows::cells(text) } else { Vec::new() };
            let last_cell = cells.iter().skip(1).find(|cell| cell.contains(&last.span.start));
            let cited_end = last_cell.filter(|cell| !plain(&text[(*cell).clone()]).is_empty()).map(|cell| cell.end);
            let (start, cited_end) = (span.start + part.start, cited_end.unwrap_or(text.len()));
            let mut claim = Claim { text, start, marks, reading: reading(text), is_row, cited_end };
            claim.free_later_dates();
            claims.push(claim);
        };
        match block {
            Block::Code => {}
            Block::Row => add(0..text.len(), &|row| rows::read_row(row, &heads, &Reading::default())),
            Block::Heads => {
                add(0..text.len(), &read);
                heads = rows::heads(text);
            }
            Block::Heading | Block::Paragraph => sentences(text).into_iter().for_each(|part| add(part, &read)),
        }
    }
    claims
}

/// The rows above a line such as "Source: [1]", as one claim.
fn credited<'a>(
    markdown: &'a str,
    above: &[Range<usize>],
    heads: &[Reading],
    line: &Range<usize>,
) -> Option<Claim<'a>> {
    let (start, credit) = (above.first()?.start, &markdown[line.clone()]);
    let label = credit.split([':', '：', '[', '【']).next()?.trim_matches(|letter: char| !letter.is_alphabetic());
    CREDITS.split('|').find(|known| known.eq_ignore_ascii_case(label))?;
    let moved = |span: &Range<usize>, from: usize| span.start + from - start..span.end + from - start;
    let mut reading = Reading::default();
    for span in above {
        let row = rows::read_row(&markdown[span.clone()], heads, &Reading::default());
        reading.facts.extend(row.facts.into_iter().map(|fact| Fact { span: moved(&fact.span, span.start), ..fact }));
        add_terms(&mut reading.terms, &row.terms);
    }
    let placed = |mark: Mark| Mark { span: moved(&mark.span, line.start), ..mark };
    let marks: Vec<_> = marks::find(credit).into_iter().map(placed).collect();
    let text = &markdown[start..line.end];
    (!marks.is_empty()).then_some(Claim { text, start, marks, reading, is_row: true, cited_end: text.len() })
}

/// The span and the numbers of each mark that [`claims`] has. It reads no claim, so the page can afford it.
pub fn cited_marks(markdown: &str) -> Vec<(Range<usize>, Vec<usize>)> {
    let of_block = |(_, span): (Block, Range<usize>)| {
        let placed = move |mark: Mark| (span.start + mark.span.start..span.start + mark.span.end, mark.numbers);
        marks::find(&markdown[span.clone()]).into_iter().map(placed)
    };
    body(markdown).into_iter().filter(|(block, _)| *block != Block::Code).flat_map(of_block).collect()
}

/// The blocks that are not a list of sources.
fn body(markdown: &str) -> Vec<(Block, Range<usize>)> {
    let mut in_list = false;
    let mut blocks = blocks(markdown);
    blocks.retain(|(block, span)| {
        let text = &markdown[span.clone()];
        let title = text.lines().next().unwrap_or_default().trim_matches(|letter: char| !letter.is_alphabetic());
        let is_title = title.len() < 40 && LIST_TITLES.split('|').any(|known| known.eq_ignore_ascii_case(title));
        let is_title =
            is_title && *block != Block::Code && marks::find(text.lines().next().unwrap_or_default()).is_empty();
        let entry = text.trim_start_matches(['*', '\\']);
        let opening_mark = marks::parse(entry).map(|(length, _)| &entry[length..]);
        let is_entry =
            text.starts_with("[^") || opening_mark.is_some_and(|rest| rest.starts_with(':') || rest.contains("://"));
        in_list = is_title || in_list && *block != Block::Heading;
        // What cites from within a sentence is a claim, whatever it starts with or stands under.
        let follows_words = |mark: &Mark| text[..mark.span.start].chars().rev().take(40).any(char::is_alphanumeric);
        let is_listed = in_list && text.contains("://") && !text.ends_with(['.', '。']);
        let cites = !is_listed && (opening_mark.is_none() || !in_list) && marks::find(text).iter().any(follows_words);
        cites || !is_entry && !in_list
    });
    blocks
}

/// The text without its marks, footnotes and list of sources, whose numbers are no figures.
pub fn without_references(markdown: &str) -> String {
    let mut kept = String::new();
    for (_, span) in body(markdown).into_iter().filter(|(block, _)| *block != Block::Code) {
        let (text, mut done) = (&markdown[span], 0);
        for mark in marks::find(text) {
            kept += &text[std::mem::replace(&mut done, mark.span.end)..mark.span.start];
            kept.push(' ');
        }
        kept += &text[done..];
        kept.push('\n');
    }
    kept
}

/// Without marks, addresses and Markdown, on one line.
pub fn plain(text: &str) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    while let Some(letter) = text[at..].chars().next() {
        let length = skipped(&text[at..]);
        if length.is_some() && letter != ']' {
            kept.truncate(kept.trim_end().len());
        } else if letter.is_whitespace() {
            kept.extend((!kept.ends_with(' ')).then_some(' '));
        } else if !"*`\\[]".contains(letter) {
            kept.push(letter);
        }
        at += length.unwrap_or(letter.len_utf8());
    }
    kept.trim_matches([' ', '|']).into()
}
