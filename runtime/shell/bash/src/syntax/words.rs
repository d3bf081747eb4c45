//! Words: their quotes and substitutions.

use std::cell::OnceCell;
use std::rc::Rc;

use deskhand_shell_formats::escapes::{self, Dialect};
use deskhand_shell_kit::text;

use super::parser::{Parsed, Parser, ends_word};
use super::{Expression, List, Part, Word, name_length};

/// Where the text stands, which decides what quotes and what ends it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Word,
    /// The value of an assignment.
    Assigned,
    /// The right side of `=~`.
    Regex,
    /// All of the text, as if it were one word.
    Whole,
    Subscript,
    /// Inside `${…}`, up to one of these.
    Operand(&'static [u8]),
    /// The word of `"${name:-word}"`.
    QuotedOperand,
    DoubleQuotes,
    Document,
    /// Up to one of these, outside brackets.
    Arithmetic(&'static [u8]),
}

impl Mode {
    fn is_quoted(self) -> bool {
        matches!(self, Self::QuotedOperand | Self::DoubleQuotes | Self::Document | Self::Arithmetic(_))
    }

    fn ends_at(self, byte: u8) -> bool {
        match self {
            Self::Word | Self::Assigned => ends_word(byte),
            Self::Regex => ends_word(byte) && !matches!(byte, b'(' | b'|'),
            Self::Whole | Self::Document => false,
            Self::Subscript => byte == b']',
            Self::Operand(ends) | Self::Arithmetic(ends) => ends.contains(&byte),
            Self::QuotedOperand => byte == b'}',
            Self::DoubleQuotes => byte == b'"',
        }
    }

    /// Whether a backslash before `c` is removed.
    fn escapes(self, c: char) -> bool {
        match c {
            '$' | '`' | '\\' => true,
            '"' => self != Self::Document,
            '}' if self == Self::QuotedOperand => true,
            _ => !self.is_quoted(),
        }
    }

    /// How `byte` changes the count of open brackets, inside which nothing ends the text.
    fn opens(self, byte: u8, open: u32) -> i32 {
        match (self, byte) {
            (Self::Regex | Self::Arithmetic(_), b'(') | (Self::Subscript | Self::Arithmetic(_), b'[') => 1,
            (Self::Arithmetic(b":}"), b'?') => 1,
            _ if open == 0 => 0,
            (Self::Word | Self::Assigned, b'(') => 1,
            (Self::Word | Self::Assigned | Self::Regex | Self::Arithmetic(_), b')') => -1,
            (Self::Subscript | Self::Arithmetic(_), b']') | (Self::Arithmetic(b":}"), b':') => -1,
            _ => 0,
        }
    }
}

impl Parser {
    /// `text` as one word, in which blanks and operators are ordinary.
    pub fn whole_word(text: &str) -> Parsed<Vec<Part>> {
        Self::new(text, 1).parts(Mode::Whole)
    }

    /// `text` as the body of a here-document.
    pub fn document(text: &str) -> Parsed<Vec<Part>> {
        Self::new(text, 1).parts(Mode::Document)
    }

    pub(super) fn inner(&mut self, text: &str) -> Self {
        let mut inner = Self::new(text, self.line());
        (inner.nesting, inner.extglob, inner.aliases) = (self.nesting, self.extglob, self.aliases.clone());
        inner
    }

    pub(super) fn word(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        if !self.is_at_word() {
            return Err(self.missing_word());
        }
        let (start, mut word) = (self.at, Word::default());
        self.add_parts(Mode::Word, &mut word.parts, &mut word.braces)?;
        word.raw = self.read_since(start).into();
        if !word.braces.iter().any(|at| word.raw.as_bytes()[*at] == b'}') {
            word.braces = Vec::new();
        }
        Ok(word)
    }

    pub(super) fn parts(&mut self, mode: Mode) -> Parsed<Vec<Part>> {
        let mut parts = Vec::new();
        self.add_parts(mode, &mut parts, &mut Vec::new()).map(|()| parts)
    }

    pub(super) fn expression(&mut self, mode: Mode) -> Parsed<Expression> {
        let start = self.at;
        Ok(Expression { parts: self.parts(mode)?, raw: self.read_since(start).into(), code: OnceCell::new() })
    }

    /// What follows a `[`.
    pub(super) fn subscript(&mut self) -> Parsed<Expression> {
        let start = self.at;
        let expression = self.expression(Mode::Subscript)?;
        if self.eat("]") { Ok(expression) } else { Err(self.unmatched(']', start)) }
    }

    fn add_parts(&mut self, mode: Mode, parts: &mut Vec<Part>, braces: &mut Vec<usize>) -> Parsed<()> {
        let (start, is_quoted, mut open) = (self.at, mode.is_quoted(), 0u32);
        let is_bare = matches!(mode, Mode::Word | Mode::Assigned);
        while let Some(byte) = self.peek() {
            let is_before_group = is_bare && self.peek_at(1) == Some(b'(');
            match byte {
                b'<' | b'>' if is_before_group && open == 0 => {
                    self.at += 2;
                    parts.push(Part::Process { list: self.substitution()?, is_written: byte == b'>' });
                }
                b'?' | b'*' | b'+' | b'@' | b'!' if is_before_group && self.extglob => {
                    push_text(parts, &self.rest()[..2], false);
                    self.at += 2;
                    open += 1;
                }
                _ if open == 0 && mode.ends_at(byte) => break,
                b'\\' => self.backslash(mode, parts),
                b'\'' if !is_quoted => self.single_quotes(parts)?,
                b'"' if mode != Mode::Document => self.double_quotes(parts)?,
                b'`' => self.backquotes(mode, parts)?,
                b'$' => self.dollar(mode, parts)?,
                b'~' if self.may_expand_tilde(mode, start) && self.tilde(mode, parts) => {}
                _ => {
                    if mode == Mode::Word && (byte == b'{' || (!braces.is_empty() && matches!(byte, b',' | b'}'))) {
                        braces.push(self.at - start);
                    }
                    open = open.saturating_add_signed(mode.opens(byte, open));
                    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
                    let length = 1 + self.rest().as_bytes()[1..].iter().take_while(|byte| is_plain(byte)).count();
                    push_text(parts, &self.rest()[..length], is_quoted);
                    self.at += length;
                }
            }
        }
        if is_bare && open > 0 { Err(self.unmatched(')', start)) } else { Ok(()) }
    }

    fn backslash(&mut self, mode: Mode, parts: &mut Vec<Part>) {
        self.at += 1;
        let Some(c) = self.rest().chars().next() else { return push_text(parts, "\\", true) };
        let start = if mode.escapes(c) { self.at } else { self.at - 1 };
        self.at += c.len_utf8();
        if c != '\n' {
            push_text(parts, self.read_since(start), true);
        }
    }

    fn single_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let Some(length) = self.rest()[1..].find('\'') else { return Err(self.unmatched('\'', self.at)) };
        push_text(parts, &self.rest()[1..=length], true);
        self.at += length + 2;
        Ok(())
    }

    fn double_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let start = self.at;
        self.at += 1;
        if self.peek() == Some(b'"') {
            push_text(parts, "", true);
        }
        self.add_parts(Mode::DoubleQuotes, parts, &mut Vec::new())?;
        if self.eat("\"") { Ok(()) } else { Err(self.unmatched('"', start)) }
    }

    fn ansi_c_quotes(&mut self, parts: &mut Vec<Part>) -> Parsed<()> {
        let Some(length) = quote_length(self.rest().as_bytes()) else { return Err(self.unmatched('\'', self.at)) };
        let mut bytes = Vec::new();
        escapes::unescape(&text::encode(&self.rest()[1..length]), Dialect::AnsiC, &mut bytes);
        push_text(parts, &text::decode(bytes.split(|byte| *byte == 0).next().unwrap_or_default()), true);
        self.at += length + 1;
        Ok(())
    }

    fn backquotes(&mut self, mode: Mode, parts: &mut Vec<Part>) -> Parsed<()> {
        let Some(length) = quote_length(self.rest().as_bytes()) else { return Err(self.unmatched('`', self.at)) };
        let (mut script, mut characters) = (String::new(), self.rest()[1..length].chars().peekable());
        let is_escaped = |c: &char| matches!(c, '$' | '`' | '\\') || (*c == '"' && mode == Mode::DoubleQuotes);
        while let Some(c) = characters.next() {
            script.push(if c == '\\' { characters.next_if(is_escaped).unwrap_or(c) } else { c });
        }
        self.at += length + 1;
        parts.push(Part::Backquoted { script, is_quoted: mode.is_quoted() });
        Ok(())
    }

    fn dollar(&mut self, mode: Mode, parts: &mut Vec<Part>) -> Parsed<()> {
        let (start, is_quoted) = (self.at, mode.is_quoted());
        let takes_quotes = !is_quoted || mode == Mode::QuotedOperand;
        self.at += 1;
        let part = match self.peek() {
            Some(b'\'') if takes_quotes => return self.ansi_c_quotes(parts),
            Some(b'"') if takes_quotes => return self.double_quotes(parts),
            Some(b'(') if self.is_at_arithmetic() => {
                Part::Arithmetic { expression: Box::new(self.nested(Self::arithmetic)?), is_quoted }
            }
            _ if self.eat("(") => Part::Command { list: self.substitution()?, is_quoted },
            _ if self.eat("[") => {
                let expression = Box::new(self.nested(|parser| parser.expression(Mode::Arithmetic(b"]")))?);
                if !self.eat("]") {
                    return Err(self.unmatched(']', start));
                }
                Part::Arithmetic { expression, is_quoted }
            }
            _ if self.eat("{") => self.nested(|parser| parser.braced_parameter(is_quoted))?,
            _ => match self.bare_parameter() {
                Some(parameter) => Part::Parameter { parameter, is_quoted },
                None => {
                    push_text(parts, "$", is_quoted);
                    return Ok(());
                }
            },
        };
        parts.push(part);
        Ok(())
    }

    /// What follows `$(`. Here-documents that were opened before it start after it.
    fn substitution(&mut self) -> Parsed<Rc<List>> {
        let mut awaited = std::mem::take(&mut self.awaited);
        self.substitutions += 1;
        let list = self.nested(|parser| parser.nested(Self::list))?;
        self.expect(")")?;
        self.substitutions -= 1;
        awaited.append(&mut self.awaited);
        self.awaited = awaited;
        Ok(Rc::new(list))
    }

    fn may_expand_tilde(&self, mode: Mode, start: usize) -> bool {
        let before = self.read_since(start);
        match mode {
            Mode::Assigned => before.is_empty() || before.ends_with(':'),
            Mode::Word if !before.is_empty() => {
                let (name, rest) = before.split_at(name_length(before));
                !name.is_empty() && rest.starts_with('=') && (rest == "=" || rest.ends_with(':'))
            }
            Mode::Word | Mode::Whole | Mode::Operand(_) => before.is_empty(),
            _ => false,
        }
    }

    fn tilde(&mut self, mode: Mode, parts: &mut Vec<Part>) -> bool {
        let rest = &self.rest()[1..];
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-_.".contains(byte)).count();
        let is_whole =
            rest.as_bytes().get(length).is_none_or(|next| matches!(next, b'/' | b':') || mode.ends_at(*next));
        if is_whole {
            parts.push(Part::Tilde(rest[..length].into()));
            self.at += 1 + length;
        }
        is_whole
    }
}

fn push_text(parts: &mut Vec<Part>, text: &str, is_quoted: bool) {
    match (parts.last_mut(), is_quoted) {
        (Some(Part::Quoted(last)), true) | (Some(Part::Literal(last)), false) => last.push_str(text),
        (_, true) => parts.push(Part::Quoted(text.into())),
        (_, false) => parts.push(Part::Literal(text.into())),
    }
}

/// Where the quote that `bytes` start with closes, if backslashes escape it.
fn quote_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at)
}

/// Where the `(`, `[` or `{` that `text` starts with closes, by a quick look that only minds quotes.
pub fn closing(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let opener = *bytes.first()?;
    let closer = if opener == b'(' { b')' } else { opener + 2 };
    let (mut at, mut open) = (0, 0);
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 1,
            b'"' | b'`' => at += quote_length(&bytes[at..])?,
            b'\'' if bytes[at - 1] == b'$' => at += quote_length(&bytes[at..])?,
            b'\'' => at += 1 + memchr::memchr(b'\'', &bytes[at + 1..])?,
            byte if byte == opener => open += 1,
            byte if byte == closer && open == 1 => return Some(at),
            byte if byte == closer => open -= 1,
            _ => {}
        }
        at += 1;
    }
}
