//! The parser's place in the text: blanks, operators, keywords, aliases and errors.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::List;
use super::redirects::AwaitedDocument;

pub const KEYWORDS: [&str; 22] = [
    "if", "then", "else", "elif", "fi", "case", "esac", "for", "select", "while", "until", "do", "done", "in",
    "function", "time", "{", "}", "!", "[[", "]]", "coproc",
];
const OPERATORS: [&str; 23] = [
    ";;&", "&>>", "<<<", "<<-", ";;", ";&", "&&", "||", "|&", "&>", "<<", ">>", "<&", ">&", "<>", ">|", ";", "&", "|",
    "(", ")", "<", ">",
];
/// The tree is parsed, printed and dropped by recursion, on a small stack.
const MAX_NESTING: u32 = 64;
const MAX_ALIAS_EXPANSIONS: u32 = 10_000;

pub type Aliases = Rc<BTreeMap<String, String>>;
pub(super) type Parsed<T> = Result<T, Box<SyntaxError>>;

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    pub line: u32,
    /// The line itself, where Bash shows it.
    pub text: Option<String>,
}

pub struct Parser {
    pub(super) text: String,
    pub(super) at: usize,
    pub aliases: Option<Aliases>,
    pub extglob: bool,
    pub warnings: Vec<(u32, String)>,
    pub(super) awaited: Vec<AwaitedDocument>,
    pub(super) nesting: u32,
    pub(super) substitutions: u32,
    /// A place, and the number of its line.
    counted: (usize, u32),
    /// Each alias that is being read, and where its text ends.
    expanding: Vec<(String, usize)>,
    pub(super) alias_expansions: u32,
    /// Where an alias that ends in a blank ends. The word after it may be an alias too.
    pub(super) alias_follows: Option<usize>,
}

impl Parser {
    pub fn new(text: &str, line: u32) -> Self {
        Self {
            text: text.into(),
            at: 0,
            aliases: None,
            extglob: true,
            warnings: Vec::new(),
            awaited: Vec::new(),
            nesting: 0,
            substitutions: 0,
            counted: (0, line),
            expanding: Vec::new(),
            alias_expansions: 0,
            alias_follows: None,
        }
    }

    /// The commands up to the end of a line, which must run before the next is parsed.
    pub fn next_line(&mut self) -> Parsed<Option<List>> {
        self.alias_expansions = 0;
        self.skip_lines()?;
        if self.peek().is_none() {
            return Ok(None);
        }
        let mut list = Vec::new();
        loop {
            let (item, is_separated) = self.item()?;
            list.push(item);
            self.skip_blanks();
            match self.peek() {
                None | Some(b'\n') => return self.end_line().map(|()| Some(list)),
                _ if is_separated => {}
                _ => return Err(self.unexpected()),
            }
        }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn read_since(&self, start: usize) -> &str {
        &self.text[start..self.at]
    }

    pub(super) fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    pub(super) fn peek_at(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    pub(super) fn line(&mut self) -> u32 {
        let (from, line) = self.counted;
        let between = &self.text.as_bytes()[from.min(self.at)..from.max(self.at)];
        let count = memchr::memchr_iter(b'\n', between).count() as u32;
        self.counted = (self.at, if from <= self.at { line + count } else { line.saturating_sub(count) });
        self.counted.1
    }

    /// Also skips a comment.
    pub(super) fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\\') if self.peek_at(1) == Some(b'\n') => self.at += 2,
                Some(b'#') => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.peek() == Some(b'\n') {
            self.end_line()?;
            self.skip_blanks();
        }
        Ok(())
    }

    fn end_line(&mut self) -> Parsed<()> {
        self.eat("\n");
        self.read_documents()
    }

    pub(super) fn operator(&self) -> Option<&'static str> {
        let rest = self.rest();
        if !self.peek().is_some_and(ends_word) || rest.starts_with("<(") || rest.starts_with(">(") {
            return None;
        }
        OPERATORS.into_iter().find(|operator| rest.starts_with(operator))
    }

    pub(super) fn eat_operator(&mut self, operator: &str) -> bool {
        self.skip_blanks();
        self.operator() == Some(operator) && self.eat(operator)
    }

    pub(super) fn is_at_word(&self) -> bool {
        self.peek().is_some_and(|byte| byte != b'\n') && self.operator().is_none()
    }

    /// The text up to the next blank or operator.
    pub(super) fn token(&self) -> &str {
        let rest = self.rest();
        let token = &rest[..rest.bytes().position(ends_word).unwrap_or(rest.len())];
        if rest[token.len()..].starts_with('\n') { token.strip_suffix('\\').unwrap_or(token) } else { token }
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.token() == keyword && self.eat(keyword)
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) || self.eat_operator(keyword) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub(super) fn expand_aliases(&mut self) -> Parsed<()> {
        let Some(aliases) = self.aliases.clone() else { return Ok(()) };
        loop {
            self.skip_blanks();
            let at = self.at;
            self.expanding.retain(|(_, end)| at < *end);
            let Some((name, value)) = aliases.get_key_value(self.token()) else { return Ok(()) };
            if self.expanding.iter().any(|(open, _)| open == name) {
                return Ok(());
            }
            self.alias_expansions += 1;
            if self.alias_expansions > MAX_ALIAS_EXPANSIONS {
                return Err(self.error(format!("aliases expand over {MAX_ALIAS_EXPANSIONS} times in one command")));
            }
            self.line();
            self.text.replace_range(at..at + name.len(), value);
            self.expanding.iter_mut().for_each(|(_, end)| *end = (*end + value.len()).saturating_sub(name.len()));
            self.expanding.push((name.clone(), at + value.len()));
            let outer =
                self.alias_follows.filter(|end| at < *end).map(|end| (end + value.len()).saturating_sub(name.len()));
            self.alias_follows = value.ends_with([' ', '\t']).then_some(at + value.len()).or(outer);
        }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= MAX_NESTING {
            return Err(self.error(format!("syntax error: nested over {MAX_NESTING} deep. Split it into functions")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    pub(super) fn error(&mut self, message: String) -> Box<SyntaxError> {
        Box::new(SyntaxError { message, line: self.line(), text: None })
    }

    pub(super) fn unmatched(&mut self, closer: char, opened_at: usize) -> Box<SyntaxError> {
        self.at = opened_at;
        self.error(format!("unexpected EOF while looking for matching `{closer}'"))
    }

    pub(super) fn unexpected(&mut self) -> Box<SyntaxError> {
        self.skip_blanks();
        let token = match self.peek() {
            None => {
                let mut error = match self.substitutions {
                    0 => self.error("syntax error: unexpected end of file".into()),
                    _ => self.unmatched(')', self.at),
                };
                error.line += u32::from(!self.text.ends_with('\n'));
                return error;
            }
            Some(b'\n') => "newline",
            _ => self.operator().unwrap_or_else(|| self.token()),
        };
        self.error_in_line(format!("syntax error near unexpected token `{token}'"))
    }

    /// As [`Self::unexpected`], where the end of the text counts as the end of a line.
    pub(super) fn missing_word(&mut self) -> Box<SyntaxError> {
        match self.peek() {
            None => self.error_in_line("syntax error near unexpected token `newline'".into()),
            _ => self.unexpected(),
        }
    }

    fn error_in_line(&mut self, message: String) -> Box<SyntaxError> {
        let start = self.text[..self.at].rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[start..].split('\n').next().map(String::from);
        Box::new(SyntaxError { message, line: self.line(), text })
    }
}

pub(super) fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}
