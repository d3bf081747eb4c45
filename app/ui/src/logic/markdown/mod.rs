//! Markdown from a model or a file, as HTML that can load nothing and run nothing.

mod links;
mod marks;
mod tables;
#[cfg(test)]
mod tests;

use std::{collections::HashSet, mem};

use ammonia::{Builder, UrlRelative, clean_text as escape};
pub use marks::{Mark, cited_blocks};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream, html};

use super::{
    catalogue::t,
    highlight::{Token, highlight},
};

/// A top-level block. Streaming changes only the last ones, so the rest compare equal and are left alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    events: Vec<Event<'static>>,
    /// The markup for each of its marks.
    controls: Vec<String>,
}

thread_local! {
    static SANITISER: Builder<'static> = sanitiser();
}

pub fn blocks(source: &str) -> Vec<Block> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let (mut blocks, mut events, mut depth) = (Vec::new(), Vec::new(), 0);
    for event in TextMergeStream::new(Parser::new_ext(source, options)) {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        events.push(event.into_static());
        if depth == 0 {
            blocks.push(Block { events: mem::take(&mut events), controls: Vec::new() });
        }
    }
    blocks
}

impl Block {
    pub fn html(&self) -> String {
        let mut unchecked = String::new();
        html::push_html(&mut unchecked, rewrite(self).into_iter());
        SANITISER.with(|sanitiser| sanitiser.clean(&unchecked).to_string())
    }
}

fn markup(html: String) -> Event<'static> {
    Event::InlineHtml(html.into())
}

/// Replaces whatever the stock writer would turn into raw HTML, a remote load or an inline style.
fn rewrite(Block { events, controls }: &Block) -> Vec<Event<'static>> {
    let mut controls = controls.iter().cloned();
    let mut output = Vec::new();
    let mut links = links::Links::default();
    let mut table = tables::Table::default();
    let mut code_label = None;
    for (index, event) in events.iter().enumerate() {
        output.push(match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let label = match kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',']).next().unwrap_or(""),
                    CodeBlockKind::Indented => "",
                };
                code_label = Some(label);
                markup(code_opening(label))
            }
            Event::End(TagEnd::CodeBlock) => {
                code_label = None;
                markup("</code></pre></div>".into())
            }
            Event::Text(text) => markup(match code_label {
                Some(label) => code_html(label, text),
                None => links.text(text),
            }),
            Event::Start(Tag::HtmlBlock) => markup(r#"<p class="literal">"#.into()),
            Event::End(TagEnd::HtmlBlock) => markup("</p>".into()),
            // The only way to break a line in a table's cell, and how `office read` breaks one anywhere.
            Event::InlineHtml(tag) if ["<br>", "<br/>", "<br />"].contains(&&**tag) => Event::HardBreak,
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text.clone()),
            Event::FootnoteReference(_) => markup(controls.next().unwrap_or_default()),
            Event::TaskListMarker(true) => markup(r#"<span class="task">☑</span>"#.into()),
            Event::TaskListMarker(false) => markup(r#"<span class="task">☐</span>"#.into()),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                markup(links.open(*link_type, dest_url, &events[index + 1..]))
            }
            Event::End(TagEnd::Link | TagEnd::Image) => markup(links.close()),
            _ => table.tag(&events[index..]).map_or_else(|| event.clone(), markup),
        });
    }
    output
}

fn code_opening(label: &str) -> String {
    let copy = format!(r#"<button type="button" data-copy="">{}</button>"#, escape(&t("copy")));
    format!(r#"<div class="code"><div class="code-head"><span>{}</span>{copy}</div><pre><code>"#, escape(label))
}

/// `code`, escaped and coloured.
fn code_html(label: &str, code: &str) -> String {
    let piece = |(token, text): (Token, &str)| match token.class() {
        Some(class) => format!(r#"<span class="{class}">{}</span>"#, escape(text)),
        None => escape(text),
    };
    highlight(label, code).into_iter().map(piece).collect()
}

/// The second line of defence: `rewrite` should already have left nothing for it to remove.
fn sanitiser() -> Builder<'static> {
    let tags = "a blockquote br button code del div em h1 h2 h3 h4 h5 h6 hr li ol p pre span strong table tbody td th \
                thead tr ul";
    let mut builder = Builder::empty();
    builder
        .add_tags(tags.split(' '))
        .generic_attributes(HashSet::from(["class", "data-mark", "aria-label"]))
        .add_tag_attributes("a", ["href", "title"])
        .add_tag_attributes("button", ["type", "title", "data-copy", "data-file"])
        .add_tag_attributes("ol", ["start"])
        .url_schemes(HashSet::from(["http", "https", "mailto"]))
        .url_relative(UrlRelative::Deny)
        .link_rel(Some("noopener noreferrer"))
        .set_tag_attribute_value("a", "target", "_blank");
    builder
}
