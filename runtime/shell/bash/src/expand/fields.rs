//! What words expand into: text that remembers its quoting, split into fields as it arrives.

use std::ops::Range;
use std::rc::Rc;

use crate::limits::{MAX_LIST_BYTES, WORD_OVERHEAD};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    /// One string, whose quoting no longer matters.
    #[default]
    Text,
    Pattern,
    Words,
}

#[derive(Default)]
pub struct Fields {
    pub purpose: Purpose,
    pub text: String,
    pub words: Vec<String>,
    /// Words that are to be matched against files: where each is in `words`, and its pattern.
    pub globs: Vec<(usize, String)>,
    words_bytes: usize,
    quoted: Vec<Range<usize>>,
    /// Quotes make a field even if it is empty.
    exists: bool,
    may_be_glob: bool,
    /// The last field ended at a blank, which a following separator belongs to.
    is_after_blank: bool,
}

/// `IFS`.
pub struct Separators(pub Option<Rc<String>>);

impl Separators {
    pub fn all(&self) -> &str {
        self.0.as_ref().map_or(" \t\n", |text| text)
    }

    pub fn first(&self) -> &str {
        let all = self.all();
        &all[..all.chars().next().map_or(0, char::len_utf8)]
    }

    pub fn has(&self, c: char) -> bool {
        if c.is_ascii() { self.all().bytes().any(|byte| byte == c as u8) } else { self.all().contains(c) }
    }

    pub fn is_blank(&self, c: char) -> bool {
        matches!(c, ' ' | '\t'..='\r') && self.has(c)
    }
}

impl Fields {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }

    pub fn is_too_long(&self) -> bool {
        self.words_bytes > MAX_LIST_BYTES
    }

    pub fn push_quoted(&mut self, text: &str) {
        if self.purpose != Purpose::Text {
            self.quoted.push(self.text.len()..self.text.len() + text.len());
        }
        self.text.push_str(text);
        self.exists = true;
    }

    pub fn push_unquoted(&mut self, text: &str) {
        self.text.push_str(text);
        self.exists |= !text.is_empty();
        if self.purpose == Purpose::Words {
            self.may_be_glob |= text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'('));
        }
    }

    /// Stops early if the list gets too long.
    pub fn push_split(&mut self, mut text: &str, separators: &Separators) {
        while let Some((at, separator)) = text.char_indices().find(|(_, c)| separators.has(*c)) {
            self.push_unquoted(&text[..at]);
            text = &text[at + separator.len_utf8()..];
            let is_blank = separators.is_blank(separator);
            if self.exists || !(is_blank || std::mem::take(&mut self.is_after_blank)) {
                self.exists = true;
                self.end_word();
                self.is_after_blank = is_blank;
            }
            if self.is_too_long() {
                return;
            }
        }
        self.push_unquoted(text);
    }

    pub fn push_word(&mut self, word: String) {
        self.words_bytes += word.len() + WORD_OVERHEAD;
        self.words.push(word);
    }

    pub fn end_word(&mut self) {
        if std::mem::take(&mut self.may_be_glob) && self.text != "[" {
            self.globs.push((self.words.len(), self.pattern()));
        }
        if std::mem::take(&mut self.exists) {
            let word = std::mem::take(&mut self.text);
            self.push_word(word);
        }
        self.quoted.clear();
        self.is_after_blank = false;
    }

    pub fn pattern(&self) -> String {
        self.escaped(|c| c.is_ascii_punctuation() && c != '/')
    }

    /// The text, with a backslash before each quoted character that would be special.
    pub fn escaped(&self, is_special: fn(char) -> bool) -> String {
        let (mut escaped, mut at) = (String::with_capacity(self.text.len()), 0);
        for range in &self.quoted {
            escaped.push_str(&self.text[at..range.start]);
            for c in self.text[range.clone()].chars() {
                escaped.extend(is_special(c).then_some('\\').into_iter().chain([c]));
            }
            at = range.end;
        }
        escaped + &self.text[at..]
    }

    /// As [`Self::escaped`] for a regular expression, where a backslash inside brackets would be a member.
    pub fn regex(&self) -> String {
        let (mut regex, mut is_escaped, mut bracket_at) = (String::new(), false, None);
        let mut quoted = self.quoted.iter().peekable();
        for (at, c) in self.text.char_indices() {
            while quoted.next_if(|range| range.end <= at).is_some() {}
            let is_quoted = quoted.peek().is_some_and(|range| range.start <= at);
            match bracket_at {
                Some(start) if c == ']' && !is_quoted => {
                    let members: &str = &self.text[start..at];
                    let is_in_class = members.matches("[:").count() > members.matches(":]").count();
                    bracket_at = bracket_at.filter(|_| matches!(members, "" | "^") || is_in_class);
                }
                None if is_quoted && r".[\()*+?{|^$".contains(c) => regex.push('\\'),
                None if c == '[' && !is_escaped => bracket_at = Some(at + 1),
                _ => {}
            }
            is_escaped = c == '\\' && !is_quoted && !is_escaped;
            regex.push(c);
        }
        regex
    }
}
