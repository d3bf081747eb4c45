//! Links, which show where they really lead. An image is only ever a link to itself.

use ammonia::clean_text as escape;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, TagEnd};
use url::{ParseError, Url};

/// Holds the closing markup of each link that is open.
#[derive(Default)]
pub struct Links(Vec<String>);

impl Links {
    /// `following` starts with the link's label.
    pub fn open(&mut self, kind: LinkType, destination: &str, following: &[Event]) -> String {
        let label = match following {
            [Event::End(_), ..] => Some(""),
            [Event::Text(label), Event::End(TagEnd::Link | TagEnd::Image), ..] => Some(&**label),
            _ => None,
        };
        let (mut open, close) = match kind {
            // An image inside a link is just that link's label.
            _ if !self.0.is_empty() => Default::default(),
            LinkType::Email => markup(&format!("mailto:{destination}"), label),
            _ => markup(destination, label),
        };
        if label == Some("") {
            open += &escape(destination);
        }
        self.0.push(close);
        open
    }

    pub fn close(&mut self) -> String {
        self.0.pop().unwrap_or_default()
    }

    /// Escapes `text`, and makes links of the web addresses in it.
    pub fn text(&self, mut text: &str) -> String {
        let mut html = String::new();
        while let Some((before, address)) = first_address(text).filter(|_| self.0.is_empty()) {
            let (open, close) = markup(address, Some(address));
            html.extend([escape(before), open, escape(address), close]);
            text = &text[before.len() + address.len()..];
        }
        html + &escape(text)
    }
}

fn first_address(text: &str) -> Option<(&str, &str)> {
    let is_address = |at: &usize| text[*at..].starts_with("https://") || text[*at..].starts_with("http://");
    let (before, rest) = text.split_at(text.match_indices("http").map(|(at, _)| at).find(is_address)?);
    let word = rest.split(|character: char| !character.is_ascii_graphic()).next()?;
    let ends_sentence = |last: char| ".,;:!?'\"".contains(last) || (last == ')' && !word.contains('('));
    Some((before, word.trim_end_matches(ends_sentence)))
}

/// The markup that goes before and after a link's label.
fn markup(destination: &str, label: Option<&str>) -> (String, String) {
    match Url::parse(destination) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "mailto") => {
            let domain = url.host_str().unwrap_or(url.path());
            let open = format!(r#"<a href="{0}" title="{0}">"#, escape(url.as_str()));
            let is_evident = label.is_some_and(|label| {
                label == domain || (label == destination && label.starts_with(&format!("{}://{domain}/", url.scheme())))
            });
            (open, if is_evident { "</a>".into() } else { format!("</a>{}", domain_note(domain)) })
        }
        Err(ParseError::RelativeUrlWithoutBase) if !destination.starts_with("//") => {
            let path = destination.split('#').next().unwrap_or("");
            if path.is_empty() {
                return Default::default();
            }
            let path = escape(&percent_decode_str(path).decode_utf8_lossy());
            (
                format!(r#"<button type="button" class="file-link" title="{path}" data-file="{path}">"#),
                "</button>".into(),
            )
        }
        _ => Default::default(),
    }
}

fn domain_note(domain: &str) -> String {
    format!(r#"<span class="domain">{}</span>"#, escape(domain))
}
