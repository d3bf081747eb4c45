//! Writes blocks as Markdown. It is for a model to read, so it escapes only what would be misread.

use std::collections::HashSet;

use super::blocks::{Block, Content};
use super::spans::{Image, Span, plain};
use super::survey::length;
use crate::{Id, Page, tidy};

/// A page with more links than this within its sentences, as an encyclopedia has, gives none of their addresses.
const MAX_LINKS_IN_PROSE: usize = 25;
/// Longer addresses are mostly for tracking.
const MAX_ADDRESS_BYTES: usize = 300;

struct Writer<'a> {
    page: &'a Page,
    is_link_dense: bool,
    /// An address is given once.
    given: HashSet<String>,
}

pub fn write(page: &Page, blocks: &[Block]) -> String {
    let links_in_prose = blocks.iter().map(|block| match &block.content {
        Content::Paragraph(spans) if is_prose(spans) => spans
            .chunk_by(|one, next| one.style.link == next.style.link)
            .filter(|run| run[0].style.link.is_some_and(|link| !is_in_page(page, link)))
            .count(),
        _ => 0,
    });
    let is_link_dense = links_in_prose.sum::<usize>() > MAX_LINKS_IN_PROSE;
    let mut writer = Writer { page, is_link_dense, given: HashSet::new() };
    let (mut text, mut last) = (String::new(), None::<&Block>);
    for (index, block) in blocks.iter().enumerate() {
        if is_repeated_picture(block, &blocks[index + 1..]) {
            continue;
        }
        let body = writer.block(&block.content);
        if body.is_empty() {
            continue;
        }
        if let Some(last) = last {
            let is_table = |block: &Block| matches!(block.content, Content::Table { .. });
            let is_tight = block.continues || (block.list.is_some() && block.list == last.list);
            if !is_tight || is_table(block) || is_table(last) {
                let shared = last.indent.bytes().zip(block.prefix.bytes()).take_while(|(a, b)| a == b).count();
                text = text + "\n" + last.indent[..shared].trim_end();
            }
            text.push('\n');
        }
        text = text + &block.prefix + &body.replace('\n', &format!("\n{}", block.indent));
        last = Some(block);
    }
    text
}

/// A card's picture is mostly described by the title that follows it.
fn is_repeated_picture(block: &Block, following: &[Block]) -> bool {
    let Content::Paragraph(spans) = &block.content else { return false };
    let says_the_same = |next: &Block| match &next.content {
        Content::Paragraph(other) | Content::Heading(_, other) => {
            plain(other.iter().filter(|span| span.image.is_none())) == plain(spans)
        }
        _ => false,
    };
    spans.iter().any(|span| span.image.is_some())
        && spans.iter().all(|span| span.image.is_some() || span.is_blank())
        && block.prefix == block.indent
        && following.iter().take(3).any(says_the_same)
}

impl Writer<'_> {
    fn block(&mut self, content: &Content) -> String {
        match content {
            Content::Paragraph(spans) => {
                let line = self.line(spans, !(self.is_link_dense && is_prose(spans)));
                let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
                let is_mark = is_heading || line.starts_with('>') || line.starts_with("```");
                if is_mark { format!("\\{line}") } else { line }
            }
            Content::Heading(level, spans) => match self.line(spans, true) {
                line if line.is_empty() => line,
                line => format!("{} {line}", "#".repeat(*level)),
            },
            Content::Code { language, spans } => code(language, spans),
            Content::Table { has_header, rows } => self.table(*has_header, rows),
        }
    }

    fn table(&mut self, has_header: bool, rows: &[Vec<Vec<Span>>]) -> String {
        let write_row = |cells: &[String]| format!("| {} |", cells.join(" | "));
        let mut lines = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let is_header = has_header && index == 0;
            let has_addresses = !self.is_link_dense && !is_header;
            let cells: Vec<_> = row.iter().map(|cell| self.line(cell, has_addresses).replace('|', "\\|")).collect();
            if cells.iter().all(String::is_empty) {
                continue;
            }
            if lines.is_empty() {
                lines.push(if is_header { write_row(&cells) } else { "|".repeat(cells.len() + 1) });
                lines.push(write_row(&vec!["---".into(); cells.len()]));
            }
            if !is_header {
                lines.push(write_row(&cells));
            }
        }
        lines.join("\n")
    }

    fn line(&mut self, spans: &[Span], has_addresses: bool) -> String {
        let words = plain(spans.iter().filter(|span| span.image.is_none()));
        let informs = |span: &Span| span.image.is_none() || words.len() > 500 || !words.contains(span.text.trim());
        let spans: Vec<_> = spans.iter().filter(|span| span.is_seen() && informs(span)).collect();
        let mut line = String::new();
        for run in spans.chunk_by(|one, next| one.style.link == next.style.link) {
            let text = styled(run);
            // An address beside a picture would be withheld from the title that follows it.
            let has_words = run.iter().any(|span| span.image != Some(Image::Picture) && !span.is_blank());
            let link = run[0].style.link.filter(|_| has_addresses && has_words && !tidy(&text).is_empty());
            match link.and_then(|link| self.address(link, text.trim())) {
                Some(address) => line += &wrap(&text, "[", &format!("]({address})")),
                None => line += &text,
            }
        }
        tidy(&line)
    }

    fn address(&mut self, link: Id, text: &str) -> Option<String> {
        if self.page.nodes[link].attribute("href")?.len() > MAX_ADDRESS_BYTES || is_in_page(self.page, link) {
            return None;
        }
        let address = self.page.address(link, "href")?;
        let (scheme, rest) = address.split_once(':')?;
        let is_spelled_out = text.trim_end_matches('/').ends_with(rest.trim_matches('/'));
        let is_worth_giving = matches!(scheme, "http" | "https" | "mailto") && !is_spelled_out;
        (is_worth_giving && self.given.insert(address.clone())).then(|| address.replace('(', "%28").replace(')', "%29"))
    }
}

/// Whether a link leads to a place in the same document. `#/orders` and `#!orders` are an app's routes.
pub fn is_in_page(page: &Page, link: Id) -> bool {
    let href = page.nodes[link].attribute("href").unwrap_or_default().trim();
    let Some((path, fragment)) = href.split_once('#') else { return href.is_empty() };
    let here = page.frame_of(link).url.split('#').next();
    !fragment.starts_with(['/', '!'])
        && (path.is_empty() || page.address(link, "href").is_some_and(|address| address.split('#').next() == here))
}

fn is_prose(spans: &[Span]) -> bool {
    let sum = |is_linked| {
        spans.iter().filter(|it| it.style.link.is_some() == is_linked).map(|it| length(&it.text)).sum::<u32>()
    };
    sum(false) >= 30 && sum(false) * 2 >= sum(true)
}

fn styled(spans: &[&Span]) -> String {
    let look = |span: &Span| (span.style.is_code, span.style.is_struck, span.image == Some(Image::Picture));
    let mut text = String::new();
    for run in spans.chunk_by(|one, next| look(one) == look(next)) {
        let inner: String = run.iter().map(|span| span.text.as_str()).collect();
        text += &match look(run[0]) {
            (_, _, true) => wrap(&inner, "![", "]"),
            (_, true, _) => wrap(&inner, "~~", "~~"),
            (true, ..) if inner.contains('`') => wrap(&inner, "`` ", " ``"),
            (true, ..) => wrap(&inner, "`", "`"),
            _ => inner,
        };
    }
    text
}

/// Leaves the white space at the ends of `text` outside the marks.
fn wrap(text: &str, opening: &str, closing: &str) -> String {
    if text.trim().is_empty() {
        return text.into();
    }
    let space = |is_there| if is_there { " " } else { "" };
    let (before, after) = (space(text.starts_with(char::is_whitespace)), space(text.ends_with(char::is_whitespace)));
    format!("{before}{opening}{}{closing}{after}", text.trim())
}

fn code(language: &str, spans: &[Span]) -> String {
    let source: String = spans.iter().filter(|span| span.is_seen()).map(|span| span.text.as_str()).collect();
    let is_shown = |letter: &char| letter.is_whitespace() || !tidy(letter.encode_utf8(&mut [0; 4])).is_empty();
    let source: String = source.chars().filter(|letter| letter.is_ascii_graphic() || is_shown(letter)).collect();
    let source = source.trim_end().trim_start_matches('\n');
    if source.is_empty() {
        return String::new();
    }
    let longest_run = source.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{source}\n{fence}")
}
