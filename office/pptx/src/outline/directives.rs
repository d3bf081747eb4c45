//! Comments that steer a deck: `<!-- notes: … -->`, `<!-- layout: … -->`, `<!-- source: … -->` and `<!-- column -->`.
//!
//! The shared parser drops comments, so each is swapped for a code block that holds its number.

use pulldown_cmark::{Event, Options, Parser, Tag};

/// A noncharacter that no real text holds, and that the shared parser leaves alone.
const MARK: char = '\u{fdef}';

pub enum Directive {
    Notes(String),
    Layout(String),
    /// A line for the foot of the slide.
    Source(String),
    Column,
}

pub struct Marked {
    pub markdown: String,
    directives: Vec<Directive>,
}

impl Directive {
    fn parse(comment: &str) -> Option<Self> {
        let (name, value) = comment.split_once([':', '：']).unwrap_or((comment, ""));
        match name.trim().to_lowercase().as_str() {
            "notes" | "note" | "speaker notes" => Some(Self::Notes(value.trim().into())),
            "layout" => Some(Self::Layout(value.trim().trim_matches('"').into())),
            "source" => Some(Self::Source(value.trim().replace('\n', " "))),
            "column" => Some(Self::Column),
            _ => None,
        }
    }
}

impl Marked {
    pub fn new(source: &str) -> Self {
        let (mut markdown, mut directives, mut done) = (String::new(), Vec::new(), 0);
        for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            if !matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
                continue;
            }
            for (offset, opening) in source[range.clone()].match_indices("<!--") {
                let start = range.start + offset;
                let Some((comment, _)) = source[start + opening.len()..].split_once("-->") else { continue };
                if let Some(directive) = Directive::parse(comment).filter(|_| start >= done) {
                    markdown.extend([&source[done..start], &format!("\n\n```\n{MARK}{}\n```\n\n", directives.len())]);
                    done = start + "<!---->".len() + comment.len();
                    directives.push(directive);
                }
            }
        }
        Self { markdown: markdown + &source[done..], directives }
    }

    /// The directive that a code block stands for.
    pub fn directive(&self, code: &str) -> Option<&Directive> {
        self.directives.get(code.strip_prefix(MARK)?.parse::<usize>().ok()?)
    }

    /// As it was written. The shared parser moves headings up when it takes one as the title.
    pub fn last_heading_level(&self) -> Option<usize> {
        let (mut depth, mut last) = (0, None);
        for event in Parser::new_ext(&self.markdown, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES) {
            match event {
                Event::Start(tag) => {
                    if let (Tag::Heading { level, .. }, 0) = (tag, depth) {
                        last = Some(level as usize);
                    }
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        last
    }
}
