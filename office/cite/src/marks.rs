//! Finds the `[n]` marks in the prose of a Markdown text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::wording;

/// A larger number in brackets is a year or an amount.
const HIGHEST_NUMBER: usize = 999;
const WIDEST_RANGE: usize = 30;
const LONGEST_MARK: usize = 120;
const VARIABLES: [&str; 8] = ["arr", "args", "argv", "array", "items", "list", "row", "xs"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cited {
    pub number: usize,
    pub is_unverified: bool,
}

/// Marks that stand side by side.
pub struct Group {
    pub range: Range<usize>,
    pub cited: Vec<Cited>,
    pub place: Place,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub is_bold: bool,
    pub is_in_footnote: bool,
    pub is_in_table: bool,
    /// Such as a slide's notes.
    pub is_in_comment: bool,
}

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH)
}

pub fn find(markdown: &str) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (stretch, place) in prose(markdown) {
        let mut index_end = None;
        for (offset, _) in markdown[stretch.clone()].match_indices(['[', '【']) {
            let start = stretch.start + offset;
            let Some((length, cited)) = leading(&markdown[start..stretch.end]) else { continue };
            let (before, end) = (&markdown[..start], start + length);
            if index_end == Some(start) || before.ends_with('\\') || ends_with_variable(before) {
                index_end = Some(end);
                continue;
            }
            match groups.last_mut() {
                Some(last) if ["", " ", ",", ", ", "、"].contains(&&markdown[last.range.end..start]) => {
                    last.range.end = end;
                    last.cited.extend(cited);
                }
                _ => groups.push(Group { range: start..end, cited, place }),
            }
        }
    }
    groups
}

/// The stretches of text outside code, links and pictures.
fn prose(markdown: &str) -> Vec<(Range<usize>, Place)> {
    let mut stretches: Vec<(Range<usize>, Place)> = Vec::new();
    let (mut hidden, mut bold, mut is_in_footnote) = (0, 0, false);
    let mut is_in_table = false;
    let body = front_matter_length(markdown);
    for (event, range) in parser(markdown).into_offset_iter() {
        let mut place = Place { is_bold: bold > 0, is_in_footnote, is_in_table, is_in_comment: false };
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. }) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Link | TagEnd::Image) => hidden -= 1,
            Event::Start(Tag::Table(_)) => is_in_table = true,
            Event::End(TagEnd::Table) => is_in_table = false,
            Event::Start(Tag::Strong) => bold += 1,
            Event::End(TagEnd::Strong) => bold -= 1,
            Event::Start(Tag::FootnoteDefinition(_)) => is_in_footnote = true,
            Event::End(TagEnd::FootnoteDefinition) => is_in_footnote = false,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if markdown[range.clone()].starts_with("<!--") => {
                place.is_in_comment = true;
                stretches.push((range, place));
            }
            Event::Text(_) if hidden == 0 && range.start >= body => match stretches.last_mut() {
                Some((last, known)) if last.end == range.start && *known == place => last.end = range.end,
                _ => stretches.push((range, place)),
            },
            _ => {}
        }
    }
    stretches
}

pub fn front_matter_length(markdown: &str) -> usize {
    let Some((matter, body)) = markdown.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")) else {
        return 0;
    };
    let is_field = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.contains([' ', '*', '#']));
    if matter.lines().all(is_field) { markdown.len() - body.len() } else { 0 }
}

/// Tells `a[1]` and `row_ids[1]` from "growth[1]".
fn ends_with_variable(text: &str) -> bool {
    let name = &text[text.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_').len()..];
    let before = &text[..text.len() - name.len()];
    // Not the end of "Acme's", "5 m" or "Zürichs".
    let is_alone = !before.ends_with(|it: char| it.is_lowercase() || "'’/".contains(it))
        && !before.strip_suffix(' ').unwrap_or(before).ends_with(|it: char| it.is_ascii_digit());
    let is_letter = name.len() == 1 && name.starts_with(|it: char| it.is_ascii_lowercase()) && is_alone;
    is_letter || name.trim_matches('_').contains('_') || VARIABLES.contains(&name)
}

/// The mark that `text` starts with: its length, and what it cites.
pub fn leading(text: &str) -> Option<(usize, Vec<Cited>)> {
    let rest = text.strip_prefix(['[', '【'])?;
    let (end, closer) = rest.char_indices().take(LONGEST_MARK).find(|(_, it)| "]】".contains(*it))?;
    let mut cited = Vec::new();
    for part in rest[..end].split([',', '，', '、', ';']).map(str::trim) {
        let flagged = wording::ALL.iter().find_map(|words| part.strip_suffix(words.unverified));
        let numbers = flagged.unwrap_or(part);
        let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
        let (first, last) = (number(first)?, number(last)?);
        if !(first..first + WIDEST_RANGE).contains(&last) {
            return None;
        }
        cited.extend((first..=last).map(|number| Cited { number, is_unverified: flagged.is_some() }));
    }
    Some((text.len() - rest.len() + end + closer.len_utf8(), cited))
}

fn number(text: &str) -> Option<usize> {
    let text = text.trim();
    text.parse().ok().filter(|number| *number <= HIGHEST_NUMBER && !text.starts_with(['0', '+']))
}
