//! Builds a [`Document`] from Markdown.

use std::collections::HashMap;
use std::iter::Peekable;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::emphasis::{pad, unpad};
use super::inline::{Findings, Spans};
use super::{Block, Document, Span, Table};
use crate::error::{Error, Result};
use crate::text::quoted;

const MAX_MEGABYTES: usize = 10;
const MAX_DEPTH: usize = 40;

pub fn parse(markdown: &str, notes: &mut Vec<String>) -> Result<Document> {
    let mut document = parse_passage(markdown, notes)?;
    settle_headings(&mut document);
    Ok(document)
}

/// For Markdown that goes into an existing document: no heading becomes the title, and all keep their levels.
pub fn parse_passage(markdown: &str, notes: &mut Vec<String>) -> Result<Document> {
    if markdown.len() > MAX_MEGABYTES * 1_000_000 {
        return Err(Error::too_large(format!("{MAX_MEGABYTES} MB of Markdown")));
    }
    let mut document = Document::default();
    let padded = pad(take_front_matter(&markdown.replace("\r\n", "\n"), &mut document, notes));
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut builder = Builder {
        source: &padded,
        events: Parser::new_ext(&padded, options).into_offset_iter().peekable(),
        findings: Findings::default(),
        footnotes: HashMap::new(),
    };
    document.blocks = builder.blocks(0)?;
    if document.blocks.is_empty() && document.title.is_empty() {
        return Err(Error::new("it is empty", "Write the Markdown first"));
    }
    let Builder { mut findings, footnotes, .. } = builder;
    let mut unused: Vec<&String> = footnotes.keys().filter(|label| !findings.footnotes.contains(*label)).collect();
    unused.sort();
    notes.extend(unused.iter().map(|label| format!("left out the footnote [^{label}], which nothing refers to")));
    findings.notes.dedup();
    notes.extend(findings.notes.into_iter().take(10));
    (document.footnotes, document.images) = (footnotes, findings.images);
    Ok(document)
}

/// Only flat `key: value` lines count, so that prose between two rules is not lost.
fn take_front_matter<'a>(markdown: &'a str, document: &mut Document, notes: &mut Vec<String>) -> &'a str {
    let Some((matter, body)) = markdown.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")) else {
        return markdown;
    };
    let field = |line: &'a str| line.split_once(':').filter(|(key, _)| !key.contains([' ', '*', '#']));
    let Some(fields) = matter.lines().map(field).collect::<Option<Vec<_>>>() else { return markdown };
    for (key, value) in fields {
        let value = value.trim().trim_matches(['"', '\'']).to_owned();
        match key.to_lowercase().as_str() {
            "title" => document.title = vec![Span::plain(value)],
            "subtitle" => document.subtitle = Some(value),
            "author" => document.author = Some(value),
            "date" => document.date = Some(value),
            _ => notes.push(format!("left out {} in the front matter", quoted(key))),
        }
    }
    body
}

/// Takes a lone first-level heading at the top as the title, and moves the others up to start at level 1.
fn settle_headings(document: &mut Document) {
    let is_first_level = |block: &&Block| matches!(block, Block::Heading(1, _));
    let is_lone = document.blocks.iter().filter(is_first_level).count() == 1;
    if let Some(Block::Heading(1, spans)) = document.blocks.first().filter(|_| is_lone)
        && (document.title.is_empty() || super::plain_text(&document.title) == super::plain_text(spans))
    {
        document.title = spans.clone();
        document.blocks.remove(0);
    }
    let mut levels: Vec<&mut usize> = (document.blocks.iter_mut())
        .filter_map(|block| match block {
            Block::Heading(level, _) => Some(level),
            _ => None,
        })
        .collect();
    if !document.title.is_empty() && levels.iter().all(|level| **level > 1) {
        levels.iter_mut().for_each(|level| **level -= 1);
    }
}

struct Builder<'a> {
    source: &'a str,
    events: Peekable<pulldown_cmark::OffsetIter<'a>>,
    findings: Findings,
    footnotes: HashMap<String, Vec<Block>>,
}

impl Builder<'_> {
    fn next(&mut self) -> Option<Event<'_>> {
        self.events.next().map(|(event, _)| event)
    }

    /// Reads up to and including the end of the enclosing element.
    fn blocks(&mut self, depth: usize) -> Result<Vec<Block>> {
        if depth > MAX_DEPTH {
            return Err(Error::new(format!("lists or quotes are nested over {MAX_DEPTH} deep"), "Flatten them"));
        }
        let mut blocks = Vec::new();
        loop {
            // The items of a tight list hold their text with no paragraph around it.
            if self.events.peek().is_some_and(|(event, _)| Spans::accepts(event)) {
                blocks.push(Block::Paragraph(self.spans()));
            }
            match self.events.next().map(|(event, _)| event) {
                Some(Event::Start(tag)) => self.block(tag, depth, &mut blocks)?,
                Some(Event::Rule) => blocks.push(Block::Rule),
                _ => return Ok(blocks),
            }
        }
    }

    fn block(&mut self, tag: Tag, depth: usize, blocks: &mut Vec<Block>) -> Result<()> {
        match tag {
            Tag::Paragraph => blocks.push(match self.spans_to_end() {
                spans if ["\\newpage", "\\pagebreak"].contains(&super::plain_text(&spans).as_str()) => Block::PageBreak,
                spans => Block::Paragraph(spans),
            }),
            Tag::Heading { level, .. } => blocks.push(Block::Heading(level as usize, self.spans_to_end())),
            Tag::BlockQuote(_) => blocks.push(Block::Quote(self.blocks(depth + 1)?)),
            Tag::CodeBlock(CodeBlockKind::Fenced(kind)) if kind.trim() == "chart" => {
                blocks.push(Block::Chart(Box::new(crate::chart::Chart::parse(&self.literal())?)));
            }
            Tag::CodeBlock(_) => blocks.push(Block::Code(self.literal())),
            Tag::HtmlBlock => blocks.extend(self.html()),
            Tag::List(first) => {
                let mut items = Vec::new();
                while let Some(Event::Start(_)) = self.next() {
                    items.push(self.blocks(depth + 1)?);
                }
                blocks.push(Block::List(first, items));
            }
            Tag::Table(alignments) => {
                blocks.push(Block::Table(Table { rows: self.rows(alignments.len())?, alignments }))
            }
            Tag::FootnoteDefinition(label) => {
                let note = self.blocks(depth + 1)?;
                self.footnotes.insert(label.to_lowercase(), note);
            }
            _ => blocks.extend(self.blocks(depth + 1)?),
        }
        Ok(())
    }

    fn rows(&mut self, width: usize) -> Result<Vec<Vec<Vec<Span>>>> {
        if width > 63 {
            return Err(Error::new(format!("a table has {width} columns, and Word allows 63"), "Put it in a workbook"));
        }
        let mut rows = Vec::new();
        while let Some((Event::Start(_), range)) = self.events.next() {
            // Markdown drops the cells that the header has no column for.
            let line = self.source[range].trim();
            if line.replace("\\|", "").trim_matches(['|', ' ']).split('|').count() > width {
                let line = quoted(&unpad(line));
                let cause = format!("the table row {line} has more cells than its header");
                return Err(Error::new(cause, r"Add the column, or write a | inside a cell as \|"));
            }
            let mut cells = Vec::new();
            while let Some(Event::Start(_)) = self.next() {
                cells.push(self.spans_to_end());
            }
            cells.resize(width, Vec::new());
            rows.push(cells);
        }
        Ok(rows)
    }

    fn spans(&mut self) -> Vec<Span> {
        let mut spans = Spans::default();
        while let Some((event, _)) = self.events.next_if(|(event, _)| Spans::accepts(event)) {
            spans.add(event, &mut self.findings);
        }
        spans.finish()
    }

    fn spans_to_end(&mut self) -> Vec<Span> {
        let spans = self.spans();
        self.next();
        spans
    }

    fn literal(&mut self) -> String {
        let mut text = String::new();
        while let Some(Event::Text(part) | Event::Html(part)) = self.next() {
            text.push_str(&part);
        }
        unpad(text.trim_end_matches('\n'))
    }

    fn html(&mut self) -> Option<Block> {
        let html = self.literal();
        let compact = html.to_lowercase().replace([' ', '-'], "");
        let is_comment =
            html.starts_with("<!--") && html.find("-->").is_some_and(|end| html[end + 3..].trim().is_empty());
        if compact == "<!pagebreak>" || (compact.starts_with("<divstyle=\"pagebreak") && compact.ends_with("\"></div>"))
        {
            return Some(Block::PageBreak);
        }
        if is_comment || ["<br>", "<br/>"].contains(&compact.as_str()) {
            return None;
        }
        self.findings.notes.push(format!("HTML is not understood, so {} is shown as text", quoted(&html)));
        Some(Block::Paragraph(vec![Span::plain(html.replace('\n', " "))]))
    }
}
