//! Regular expressions over bytes. Each syntax is translated to that of the `regex` crates.
//!
//! Errors are messages: GNU's for a bad pattern, and ours for a search that backtracks without end.

mod automaton;
mod backtracker;
mod bracket;
mod perl;
mod posix;
mod translation;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use deskhand_shell_kit::{Context, text};
use memchr::{memchr, memmem, memrchr};

use automaton::Automaton;
use backtracker::Backtracker;
use translation::Translation;

const MAX_REMEMBERED: usize = 256;

thread_local! {
    static REMEMBERED: RefCell<HashMap<String, Regex>> = RefCell::default();
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Syntax {
    #[default]
    Basic,
    /// As `regcomp` reads it, for sed and Bash.
    Extended,
    /// Extended, but a stray `{` is itself and a leading `*` is passed over.
    Egrep,
    /// Extended, with string escapes (in brackets too), `\y` for `\b`, and no back-references.
    Awk,
    /// That of `find -regex`: basic, but `+` and `?` are operators, and there are no intervals.
    Emacs,
    /// As in `grep -P`, where `\w`, `\d`, `\s` and `\b` know only ASCII.
    Perl,
    /// As in `rg -P`.
    UnicodePerl,
    /// That of ripgrep.
    Rust,
    Fixed,
}

/// What a match must cover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Extent {
    #[default]
    Any,
    Words,
    Whole,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dialect {
    pub syntax: Syntax,
    pub ignores_case: bool,
    /// `^` and `$` match at each newline, and `.` does not match one.
    pub is_multiline: bool,
    /// The haystack is lines, and no match has a newline. This makes [`Regex::find_line`] fast.
    pub is_by_line: bool,
    /// `$` also matches before a CRLF. Only [`Syntax::Rust`] has this.
    pub knows_crlf: bool,
    /// Each byte is a character, as in the C locale.
    pub is_bytes: bool,
    /// Refuses what `regcomp` lets pass but grep and sed do not, such as `[:space:]` outside brackets.
    pub is_strict: bool,
    pub extent: Extent,
}

impl From<Syntax> for Dialect {
    fn from(syntax: Syntax) -> Self {
        Self { syntax, ..Self::default() }
    }
}

impl Dialect {
    pub fn ignoring_case(self, ignores_case: bool) -> Self {
        Self { ignores_case, ..self }
    }

    /// Follows `LC_ALL`, `LC_CTYPE` and `LANG`.
    pub fn in_locale_of(self, context: &Context) -> Self {
        let set = |name| context.variable(name).filter(|value| !value.is_empty());
        Self {
            is_bytes: matches!(["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set), Some("C" | "POSIX")),
            ..self
        }
    }

    fn takes_longest(self) -> bool {
        !matches!(self.syntax, Syntax::Perl | Syntax::UnicodePerl | Syntax::Rust)
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Regex {
    engine: Rc<Engine>,
    dialect: Dialect,
}

enum Engine {
    Literal(Box<memmem::Finder<'static>>),
    Automaton(Box<Automaton>),
    Backtracker(Box<Backtracker>),
}

/// Where each group matched. Group 0 is the whole match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Captures(Vec<Option<Range<usize>>>);

impl Captures {
    pub fn get(&self, group: usize) -> Option<Range<usize>> {
        self.0.get(group)?.clone()
    }

    pub fn whole(&self) -> Range<usize> {
        self.get(0).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.0.iter().cloned()
    }
}

impl Regex {
    /// Recent patterns are remembered, so a loop may call this on each turn.
    pub fn new(pattern: &str, dialect: impl Into<Dialect>) -> Result<Self, String> {
        let dialect = dialect.into();
        let known = REMEMBERED.with_borrow(|remembered| remembered.get(pattern).cloned());
        if let Some(regex) = known.filter(|regex| regex.dialect == dialect) {
            return Ok(regex);
        }
        let regex = Self::any_of(&[pattern], dialect)?;
        REMEMBERED.with_borrow_mut(|remembered| {
            if remembered.len() >= MAX_REMEMBERED {
                remembered.clear();
            }
            remembered.insert(pattern.into(), regex.clone());
        });
        Ok(regex)
    }

    /// Matches what any of the patterns does, and so nothing if there are none.
    pub fn any_of(patterns: &[impl AsRef<str>], dialect: Dialect) -> Result<Self, String> {
        let engine = match patterns {
            [only] if is_literal(only.as_ref(), dialect) => {
                Engine::Literal(memmem::Finder::new(&text::encode(only.as_ref())).into_owned().into())
            }
            _ => match Translation::of(patterns, dialect)? {
                translation if translation.backtracks => Engine::Backtracker(Backtracker::new(&translation)?.into()),
                translation => Engine::Automaton(Automaton::new(&translation.source, dialect)?.into()),
            },
        };
        Ok(Self { engine: engine.into(), dialect })
    }

    /// A pattern of [`Syntax::Rust`] or Perl's that matches just `text`.
    pub fn escape(text: &str) -> String {
        regex_syntax::escape(text)
    }

    /// False if it can neither match a newline nor tell where one is.
    pub fn may_span_lines(&self) -> bool {
        match &*self.engine {
            Engine::Literal(_) => false,
            Engine::Automaton(automaton) => automaton.may_span_lines,
            Engine::Backtracker(_) => true,
        }
    }

    /// Not counting group 0.
    pub fn group_count(&self) -> usize {
        match &*self.engine {
            Engine::Literal(_) => 0,
            Engine::Automaton(automaton) => automaton.group_count(),
            Engine::Backtracker(backtracker) => backtracker.group_count(),
        }
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        match &*self.engine {
            Engine::Literal(_) => None,
            Engine::Automaton(automaton) => automaton.group_named(name),
            Engine::Backtracker(backtracker) => backtracker.group_named(name),
        }
    }

    pub fn is_match(&self, haystack: &[u8]) -> Result<bool, String> {
        match &*self.engine {
            Engine::Literal(finder) => Ok(finder.find(haystack).is_some()),
            Engine::Automaton(automaton) => Ok(automaton.earliest_end(haystack, 0).is_some()),
            Engine::Backtracker(backtracker) => backtracker.is_match(&backtracker.mended(haystack)),
        }
    }

    /// The first match that starts at `at` or later. What lies before `at` still counts for `^` and `\b`.
    pub fn find_at(&self, haystack: &[u8], at: usize) -> Result<Option<Range<usize>>, String> {
        self.find_in_mended(&self.mended(haystack), at)
    }

    fn mended<'a>(&self, haystack: &'a [u8]) -> Cow<'a, [u8]> {
        if let Engine::Backtracker(backtracker) = &*self.engine {
            backtracker.mended(haystack)
        } else {
            haystack.into()
        }
    }

    fn find_in_mended(&self, haystack: &[u8], at: usize) -> Result<Option<Range<usize>>, String> {
        match &*self.engine {
            _ if at > haystack.len() => Ok(None),
            Engine::Literal(finder) => {
                Ok(finder.find(&haystack[at..]).map(|start| at + start..at + start + finder.needle().len()))
            }
            Engine::Automaton(automaton) => automaton.find_at(haystack, at),
            Engine::Backtracker(backtracker) => backtracker.find_at(haystack, at),
        }
    }

    pub fn captures_at(&self, haystack: &[u8], at: usize) -> Result<Option<Captures>, String> {
        let mut captures = Captures::default();
        Ok(self.read_captures_at(haystack, at, &mut captures)?.map(|_| captures))
    }

    /// As [`Self::captures_at`], without allocating. Gives the whole match.
    pub fn read_captures_at(
        &self,
        haystack: &[u8],
        at: usize,
        captures: &mut Captures,
    ) -> Result<Option<Range<usize>>, String> {
        self.captures_in_mended(&self.mended(haystack), at, captures)
    }

    fn captures_in_mended(
        &self,
        haystack: &[u8],
        at: usize,
        captures: &mut Captures,
    ) -> Result<Option<Range<usize>>, String> {
        captures.0.clear();
        match &*self.engine {
            _ if at > haystack.len() => {}
            Engine::Literal(_) => captures.0.push(self.find_at(haystack, at)?),
            Engine::Automaton(automaton) => automaton.captures_at(haystack, at, captures)?,
            Engine::Backtracker(backtracker) => backtracker.captures_at(haystack, at, captures)?,
        }
        Ok(captures.get(0))
    }

    /// All matches, as `s///g` and `gsub` see them: an empty one straight after another does not count.
    pub fn scan<'a>(&'a self, haystack: &'a [u8]) -> Scan<'a> {
        Scan { regex: self, haystack: self.mended(haystack), at: 0, last_end: None }
    }

    /// The first line with a match, without its `end`. `at` is the start of a line.
    pub fn find_line(&self, lines: &[u8], mut at: usize, end: u8) -> Result<Option<Range<usize>>, String> {
        let skips = self.dialect.is_by_line && end == b'\n';
        while at < lines.len() {
            let (inside, is_sure) = match &*self.engine {
                Engine::Literal(finder) if skips => (finder.find(&lines[at..]).map(|start| at + start), true),
                Engine::Automaton(automaton) if skips => (automaton.earliest_end(lines, at), true),
                Engine::Backtracker(backtracker) if skips => (backtracker.candidate(lines, at), false),
                _ => (Some(at), false),
            };
            let Some(inside) = inside else { break };
            let start = memrchr(end, &lines[at..inside]).map_or(at, |before| at + before + 1);
            let line = start..memchr(end, &lines[inside..]).map_or(lines.len(), |after| inside + after);
            if start < lines.len() && (is_sure || self.is_match(&lines[line.clone()])?) {
                return Ok(Some(line));
            }
            at = line.end + 1;
        }
        Ok(None)
    }
}

pub struct Scan<'a> {
    regex: &'a Regex,
    haystack: Cow<'a, [u8]>,
    at: usize,
    last_end: Option<usize>,
}

impl Scan<'_> {
    /// The next match, with its groups if there is a place for them.
    pub fn advance(&mut self, mut captures: Option<&mut Captures>) -> Result<Option<Range<usize>>, String> {
        loop {
            let at = std::mem::replace(&mut self.at, usize::MAX);
            let found = match &mut captures {
                Some(captures) => self.regex.captures_in_mended(&self.haystack, at, captures)?,
                None => self.regex.find_in_mended(&self.haystack, at)?,
            };
            let Some(found) = found else { return Ok(None) };
            self.at = match found.is_empty() {
                true if self.regex.dialect.is_bytes => found.end + 1,
                true => found.end + char_length(&self.haystack[found.end..]),
                false => found.end,
            };
            if self.last_end.replace(found.end) != Some(found.end) {
                return Ok(Some(found));
            }
        }
    }
}

impl Iterator for Scan<'_> {
    type Item = Result<Range<usize>, String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance(None).transpose()
    }
}

/// The length of the first character, which is 1 for a stray byte or for nothing.
pub fn char_length(bytes: &[u8]) -> usize {
    if bytes.first().is_none_or(u8::is_ascii) {
        return 1;
    }
    let first = bytes[..bytes.len().min(4)].utf8_chunks().next();
    first.and_then(|chunk| chunk.valid().chars().next()).map_or(1, char::len_utf8)
}

fn is_literal(pattern: &str, dialect: Dialect) -> bool {
    let is_plain = dialect.syntax == Syntax::Fixed || !pattern.bytes().any(|byte| br"\.[]()*+?{}|^$".contains(&byte));
    is_plain && !dialect.ignores_case && dialect.extent == Extent::Any && !pattern.contains('\n')
}
