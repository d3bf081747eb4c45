//! The headings, paragraphs and table rows of a text, and the sentences of a paragraph.

use std::ops::Range;

use crate::marks;
use crate::reading::rows::{is_row, is_rule};

/// A longer sentence is cut, which bounds the work on each.
const SENTENCE_BYTES: usize = 1_500;
const ABBREVIATIONS: &str =
    "Mr Mrs Ms Dr Prof St Inc Ltd Co Corp No vs approx est Fig al Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec";

#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Heading,
    Paragraph,
    Heads,
    Row,
    Code,
}

/// The spans leave out the markers of headings and list items.
pub fn blocks(text: &str) -> Vec<(Block, Range<usize>)> {
    let mut blocks = Vec::<(Block, Range<usize>)>::new();
    let (mut end, mut fence, mut open) = (0, None, None);
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(whole) = lines.next() {
        let start = end;
        end += whole.len();
        let line = whole.trim_end();
        let body = without_marker(line);
        let span = start + line.len() - body.len()..start + line.len();
        let tick = fence_of(body);
        let in_table = matches!(open, Some(Block::Heads | Block::Row));
        let block = if fence.is_some() || tick.is_some() {
            let closes = |open: &&str| tick == Some(body) && body.starts_with(open);
            fence = if fence.is_none() { tick } else { fence.filter(|open| !closes(open)) };
            Block::Code
        } else if body.is_empty() || is_rule(line) {
            open = open.filter(|_| !body.is_empty());
            continue;
        } else if in_table && (is_row(line) || line.contains('|')) {
            Block::Row
        } else if let Some(next) = lines.peek().filter(|next| is_rule(next) || is_row(line) && is_row(next)) {
            if is_rule(next) || marks::find(line).is_empty() { Block::Heads } else { Block::Row }
        } else if line.trim_start().starts_with('#') && body.len() < line.trim_start().len() {
            Block::Heading
        } else {
            Block::Paragraph
        };
        let is_item = body.len() < line.trim_start_matches([' ', '>']).len()
            || marks::parse(body).is_some() && after_marks(body, 0) < body.len();
        match blocks.last_mut() {
            Some((_, last)) if block == Block::Paragraph && open == Some(block) && !is_item => last.end = span.end,
            _ if matches!(block, Block::Heads | Block::Row) => blocks.push((block, start..span.end)),
            _ => blocks.push((block, span)),
        }
        open = Some(block);
    }
    blocks
}

/// The run of backticks or tildes that starts a fence. Code that ends on its own line is no fence.
fn fence_of(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|first| "`~".contains(*first))?;
    let rest = line.trim_start_matches(sign);
    Some(&line[..line.len() - rest.len()]).filter(|run| run.len() >= 3 && (sign == '~' || !rest.contains('`')))
}

fn without_marker(line: &str) -> &str {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let unheaded = line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line);
    let rest = unheaded.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let markers: &[&str] = match unheaded.len() - rest.len() {
        0 => &["- ", "* ", "+ ", "• "],
        1..=3 => &[". ", ") ", "、"],
        _ => &[],
    };
    markers.iter().find_map(|marker| rest.strip_prefix(marker)).unwrap_or(unheaded)
}

/// A sentence keeps the marks that follow its full stop, and does not end inside a quotation.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let (mut sentences, mut start, mut at, mut in_quote) = (Vec::new(), 0, 0, false);
    while let Some(letter) = text[at..].chars().next() {
        let before = &text[start..at];
        at += marks::parse(&text[at..]).map_or(letter.len_utf8(), |(length, _)| length);
        match letter {
            '“' | '「' => in_quote = true,
            '”' | '」' => in_quote = false,
            '"' => in_quote = !in_quote && !before.ends_with(|last: char| last.is_ascii_digit()),
            _ => {}
        }
        let is_stop = matches!(letter, '.' | '!' | '?' | '。' | '！' | '？');
        if is_stop && (!in_quote || text[at..].starts_with(['"', '”', '」'])) {
            let end = after_marks(text, at);
            let word = before.rsplit(|letter: char| !letter.is_ascii_alphanumeric()).next().unwrap_or_default();
            let is_initial = word.len() == 1 && word.starts_with(|first: char| first.is_ascii_alphabetic());
            let is_short = letter == '.' && (is_initial || ABBREVIATIONS.split(' ').any(|short| short == word));
            let next = text[end..].trim_start();
            let is_spaced = next.len() < text.len() - end && !next.starts_with(char::is_lowercase);
            if !letter.is_ascii()
                || text[at..end].ends_with([']', '】'])
                || is_spaced && !is_short && !before.ends_with('.')
            {
                sentences.push(start..end);
                (start, at, in_quote) = (text.len() - next.len(), text.len() - next.len(), false);
            }
        }
        if at - start > SENTENCE_BYTES && (letter.is_whitespace() || letter == '，' || at - start > 2 * SENTENCE_BYTES)
        {
            sentences.push(start..at);
            (start, in_quote) = (at, false);
        }
    }
    sentences.extend((start < text.len()).then_some(start..text.len()));
    sentences
}

fn after_marks(text: &str, at: usize) -> usize {
    let mut rest = text[at..].trim_start_matches(['"', '”', '」', '’', ')', '）', '*', '_']);
    while let Some((length, _)) = marks::parse(rest.trim_start_matches([' ', '\n', '\r'])) {
        rest = &rest.trim_start_matches([' ', '\n', '\r'])[length..];
    }
    text.len() - rest.len()
}
