//! Shell patterns, as `fnmatch` and Bash read them.

mod matcher;
mod parser;

use std::cell::OnceCell;
use std::ops::Range;

use matcher::Matcher;
use parser::Node;

#[derive(Clone, Copy, Debug, Default)]
pub struct WildcardOptions {
    /// `?(…)`, `*(…)`, `+(…)`, `@(…)` and `!(…)`.
    pub extglob: bool,
    pub ignores_case: bool,
    /// Only a `/` matches a `/`.
    pub is_path: bool,
    /// In [`Wildcard::is_match`], only a `.` matches one at the start of the text.
    pub hides_dot: bool,
}

/// Any string is a pattern: what is not well formed stands for itself. A backslash quotes the next character.
#[derive(Clone, Debug)]
pub struct Wildcard {
    nodes: Vec<Node>,
    reversed: OnceCell<Vec<Node>>,
    options: WildcardOptions,
}

impl Wildcard {
    pub fn new(pattern: &str) -> Self {
        Self::with(pattern, WildcardOptions::default())
    }

    pub fn with(pattern: &str, options: WildcardOptions) -> Self {
        Self { nodes: parser::parse(pattern, options.extglob), reversed: OnceCell::new(), options }
    }

    /// A pattern that matches just `text`.
    pub fn escape(text: &str) -> String {
        text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
    }

    /// The text that it spells, if it has no wildcard.
    pub fn literal(&self) -> Option<String> {
        self.nodes.iter().map(|node| if let Node::Char(c) = node { Some(*c) } else { None }).collect()
    }

    pub fn is_match(&self, text: &str) -> bool {
        let is_hidden = self.options.hides_dot && text.starts_with('.') && !parser::starts_with_dot(&self.nodes);
        !is_hidden && Matcher::new(text, false, self.options).is_match(&self.nodes)
    }

    /// The length of the shortest or longest start of `text` that matches, as for `${v#…}` and `${v##…}`.
    pub fn prefix(&self, text: &str, longest: bool) -> Option<usize> {
        Matcher::new(text, false, self.options).end(&self.nodes, 0, longest)
    }

    /// Where the shortest or longest end of `text` that matches starts, as for `${v%…}` and `${v%%…}`.
    pub fn suffix(&self, text: &str, longest: bool) -> Option<usize> {
        let reversed = self.reversed.get_or_init(|| parser::reverse(&self.nodes));
        Matcher::new(text, true, self.options).end(reversed, 0, longest).map(|length| text.len() - length)
    }

    /// The longest match at the first place from `at` that has one. It may be empty.
    pub fn find_at(&self, text: &str, at: usize) -> Option<Range<usize>> {
        Matcher::new(text, false, self.options).find(&self.nodes, at)
    }
}
