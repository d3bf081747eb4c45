//! Gathers the events inside a paragraph into styled spans.

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::emphasis::unpad;
use super::{Content, Span, Style};
use crate::text::{is_east_asian, quoted};

/// What a whole document's spans refer to or could not keep.
#[derive(Default)]
pub struct Findings {
    pub images: Vec<String>,
    pub footnotes: std::collections::HashSet<String>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct Spans {
    spans: Vec<Span>,
    style: Style,
    /// The styles to go back to as emphasis ends.
    outer: Vec<Style>,
    link: Option<String>,
    /// The address and description of the image being read.
    image: Option<(String, String)>,
    line_ended: bool,
}

impl Spans {
    pub fn accepts(event: &Event) -> bool {
        match event {
            Event::Start(tag) => Self::accepts(&Event::End(tag.to_end())),
            Event::End(tag) => {
                matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
            }
            Event::Rule => false,
            _ => true,
        }
    }

    pub fn add(&mut self, event: Event, findings: &mut Findings) {
        match event {
            Event::Start(Tag::Strong) => self.enter(Style { bold: true, ..self.style }),
            Event::Start(Tag::Emphasis) => self.enter(Style { italic: true, ..self.style }),
            Event::Start(Tag::Strikethrough) => self.enter(Style { struck: true, ..self.style }),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.link = Some(format!("mailto:{dest_url}"));
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.link = safe_link(&unpad(&dest_url), findings),
            Event::Start(Tag::Image { dest_url, .. }) => self.image = Some((unpad(&dest_url), String::new())),
            Event::End(TagEnd::Link) => self.link = None,
            Event::End(TagEnd::Image) => self.end_image(findings),
            Event::End(_) => self.style = self.outer.pop().unwrap_or_default(),
            Event::Text(text) => self.text(&unpad(&text)),
            Event::Code(text) => {
                self.style.code = true;
                self.text(&unpad(&text));
                self.style.code = false;
            }
            Event::InlineHtml(tag) => self.html(&unpad(&tag), findings),
            Event::SoftBreak => self.line_ended = true,
            Event::HardBreak => self.push(Content::LineBreak),
            Event::TaskListMarker(done) => self.text(if done { "☒ " } else { "☐ " }),
            Event::FootnoteReference(label) => {
                findings.footnotes.insert(label.to_lowercase());
                self.push(Content::Footnote(label.to_lowercase()));
            }
            _ => {}
        }
    }

    pub fn finish(self) -> Vec<Span> {
        self.spans.into_iter().flat_map(link_addresses).collect()
    }

    fn enter(&mut self, style: Style) {
        self.outer.push(std::mem::replace(&mut self.style, style));
    }

    fn push(&mut self, content: Content) {
        self.spans.push(Span { content, style: self.style, link: self.link.clone() });
    }

    fn text(&mut self, text: &str) {
        if let Some((_, description)) = &mut self.image {
            return description.push_str(text);
        }
        if std::mem::take(&mut self.line_ended) {
            self.join_lines(text);
        }
        match self.spans.last_mut() {
            Some(Span { content: Content::Text(last), style, link }) if *style == self.style && *link == self.link => {
                last.push_str(text);
            }
            _ if text.is_empty() => {}
            _ => self.push(Content::Text(text.into())),
        }
    }

    fn join_lines(&mut self, next: &str) {
        // "**To:** …" over "**From:** …" is meant as two lines, though Markdown would run them together.
        let starts_bold = self.spans.first().is_some_and(|first| first.style.bold);
        match self.spans.last_mut() {
            Some(last) if starts_bold && self.style.bold && !last.style.bold => self.push(Content::LineBreak),
            Some(Span { content: Content::Text(last), .. })
                if last.ends_with(is_unspaced) && next.starts_with(is_unspaced) => {}
            Some(Span { content: Content::Text(last), link: None, style }) if !style.code => last.push(' '),
            Some(Span { content: Content::LineBreak, .. }) | None => {}
            Some(_) => self.spans.push(Span::plain(" ")),
        }
    }

    fn end_image(&mut self, findings: &mut Findings) {
        let Some((address, description)) = self.image.take() else { return };
        if scheme(&address).is_some() {
            findings
                .notes
                .push(format!("the image {} is not a file in the folder, so it is left out", quoted(&address)));
            let text = if description.is_empty() { address.chars().take(100).collect() } else { description };
            return self.spans.push(Span { link: safe_link(&address, findings), ..Span::plain(text) });
        }
        let path = percent_encoding::percent_decode_str(&address).decode_utf8_lossy().into_owned();
        if !findings.images.contains(&path) {
            findings.images.push(path.clone());
        }
        self.push(Content::Image { path, description });
    }

    fn html(&mut self, tag: &str, findings: &mut Findings) {
        let opens = !tag.starts_with("</");
        match tag.trim_matches(['<', '>', '/', ' ']).to_lowercase().as_str() {
            "br" => self.push(Content::LineBreak),
            "b" | "strong" => self.style.bold = opens,
            "i" | "em" => self.style.italic = opens,
            "u" => self.style.underlined = opens,
            "sup" => self.style.superscript = opens,
            "sub" => self.style.subscript = opens,
            comment if comment.starts_with("!--") => {}
            _ => {
                findings.notes.push(format!("HTML is not understood, so {} is shown as text", quoted(tag)));
                self.text(tag);
            }
        }
    }
}

/// Chinese and Japanese put no space between lines. Korean does.
fn is_unspaced(letter: char) -> bool {
    is_east_asian(letter) && !('\u{ac00}'..='\u{d7af}').contains(&letter)
}

fn scheme(address: &str) -> Option<String> {
    let (scheme, _) = address.split_once(':')?;
    scheme.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter)).then(|| scheme.to_lowercase())
}

/// The reader will click it, so it must not start a program or reach a network share.
fn safe_link(address: &str, findings: &mut Findings) -> Option<String> {
    let is_safe = match scheme(address) {
        Some(scheme) => ["http", "https", "mailto", "tel"].contains(&scheme.as_str()),
        None => !address.starts_with("//") && !address.contains(['\\', ':']),
    };
    if !is_safe {
        findings
            .notes
            .push(format!("the link to {} is not a web or mail address, so only its text is kept", quoted(address)));
    }
    (is_safe && !address.is_empty()).then(|| address.to_owned())
}

/// Makes links of the web addresses that stand bare in a text.
fn link_addresses(span: Span) -> Vec<Span> {
    let Span { content: Content::Text(text), style, link: None } = &span else { return vec![span] };
    if style.code || !text.contains("://") {
        return vec![span];
    }
    let piece = |text: &str, link| Span { content: Content::Text(text.into()), style: *style, link };
    let (mut spans, mut done) = (Vec::new(), 0);
    for (start, _) in text.match_indices("http") {
        let rest = &text[start..];
        if start < done || !(rest.starts_with("https://") || rest.starts_with("http://")) {
            continue;
        }
        let is_end = |letter: char| letter.is_whitespace() || is_east_asian(letter) || "<>\"”".contains(letter);
        let address = rest.split(is_end).next().unwrap_or(rest);
        let keeps_bracket = address.contains('(');
        let address =
            address.trim_end_matches(|letter| ".,;:!?'".contains(letter) || (letter == ')' && !keeps_bracket));
        spans.extend((start > done).then(|| piece(&text[done..start], None)));
        spans.push(piece(address, Some(address.to_owned())));
        done = start + address.len();
    }
    spans.extend((done < text.len()).then(|| piece(&text[done..], None)));
    spans
}
