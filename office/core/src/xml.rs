//! Reading and writing the XML of Office files.
//!
//! Names are matched without their namespace, which makes Strict and Transitional files read alike.

use roxmltree::{Document, Node};

use crate::error::{Error, Result};

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

/// The parser and our readers recurse, and a stack overflow would end the worker.
pub(crate) const MAX_DEPTH: usize = 200;

pub fn parse(text: &str) -> Result<Document<'_>> {
    let mut depth = 0_usize;
    for pair in text.as_bytes().windows(2) {
        match pair {
            b"</" | b"/>" => depth = depth.saturating_sub(1),
            b"<?" | b"<!" => {}
            [b'<', _] if depth == MAX_DEPTH => return Err(Error::damaged("its XML is nested too deeply")),
            [b'<', _] => depth += 1,
            _ => {}
        }
    }
    Document::parse(text).map_err(Error::damaged)
}

pub trait Element<'a>: Sized {
    fn name(self) -> &'a str;
    fn all(self, name: &'static str) -> impl Iterator<Item = Self>;
    fn all_within(self, name: &'static str) -> impl Iterator<Item = Self>;
    fn get(self, attribute: &str) -> Option<&'a str>;
    /// The value of `r:id`, which may stand beside a plain `id`.
    fn relationship(self) -> Option<&'a str>;

    /// Follows the first child of each name in turn.
    fn at(self, path: &[&'static str]) -> Option<Self> {
        path.iter().try_fold(self, |node, name| node.all(name).next())
    }

    /// The `val` attribute of the element at `path`.
    fn value_at(self, path: &[&'static str]) -> Option<&'a str> {
        self.at(path)?.get("val")
    }
}

impl<'a, 'input: 'a> Element<'a> for Node<'a, 'input> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |node| node.name() == name)
    }

    fn all_within(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |node| node.name() == name)
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|found| found.name() == attribute).map(|found| found.value())
    }

    fn relationship(self) -> Option<&'a str> {
        self.attributes().find(|found| found.name() == "id" && found.namespace().is_some()).map(|found| found.value())
    }
}

/// Escapes text or an attribute's value, leaving out the characters that XML cannot hold.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\t' | '\n' => escaped.push(letter),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => {}
            _ => escaped.push(letter),
        }
    }
    escaped
}
