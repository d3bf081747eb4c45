//! The small pieces of a sed script: numbers, names, delimited patterns, text and escapes.

use super::ScriptError;

pub struct Lexer<'a> {
    script: &'a [u8],
    at: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Regex,
    Replacement,
    Text,
}

impl<'a> Lexer<'a> {
    pub fn new(script: &'a [u8]) -> Self {
        Self { script, at: 0 }
    }

    pub fn error(&self, message: impl Into<String>) -> ScriptError {
        ScriptError { message: message.into(), read: Some(self.at) }
    }

    pub fn peek(&self) -> Option<u8> {
        self.script.get(self.at).copied()
    }

    pub fn take(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.take().is_some()
    }

    pub fn take_while(&mut self, fits: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.at;
        self.at += self.script[start..].iter().take_while(|byte| fits(**byte)).count();
        &self.script[start..self.at]
    }

    pub fn skip_blanks(&mut self) -> &mut Self {
        self.take_while(|byte| byte == b' ' || byte == b'\t');
        self
    }

    pub fn number(&mut self) -> Option<u64> {
        let digits = self.take_while(|byte| byte.is_ascii_digit()).iter().map(|digit| u64::from(digit - b'0'));
        digits.reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
    }

    pub fn label(&mut self) -> &'a [u8] {
        self.skip_blanks().take_while(|byte| !byte.is_ascii_whitespace() && !b";}#".contains(&byte))
    }

    pub fn rest_of_line(&mut self) -> &'a [u8] {
        self.skip_blanks().take_while(|byte| byte != b'\n')
    }

    pub fn end_of_command(&mut self) -> Result<(), ScriptError> {
        match self.skip_blanks().peek() {
            None | Some(b'}' | b'#' | b'\n' | b';') => Ok(()),
            Some(_) => {
                self.take();
                Err(self.error("extra characters after command"))
            }
        }
    }

    pub fn delimiter(&mut self) -> Result<Option<u8>, ScriptError> {
        match self.take() {
            Some(0x80..) => Err(self.error("delimiter character is not a single-byte character")),
            delimiter => Ok(delimiter),
        }
    }

    /// What comes before the next `delimiter`, if the line has one.
    pub fn delimited(&mut self, delimiter: u8, kind: Kind) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            match self.take_in_line()? {
                byte if byte == delimiter => return Some(text),
                b'\\' => match self.take()? {
                    b'&' if kind == Kind::Replacement => text.extend(br"\&"),
                    byte if byte == delimiter || byte == b'\n' => text.push(byte),
                    byte => text.extend([b'\\', byte]),
                },
                b'[' if kind == Kind::Regex => {
                    let start = self.at - 1;
                    self.skip_bracket()?;
                    text.extend(&self.script[start..self.at]);
                }
                byte => text.push(byte),
            }
        }
    }

    fn take_in_line(&mut self) -> Option<u8> {
        self.peek().filter(|byte| *byte != b'\n').and_then(|_| self.take())
    }

    fn skip_bracket(&mut self) -> Option<()> {
        self.eat(b'^');
        self.eat(b']');
        loop {
            match (self.take_in_line()?, self.peek()) {
                (b']', _) => return Some(()),
                (b'[', Some(kind @ (b':' | b'.' | b'='))) => {
                    self.take();
                    while self.take_in_line()? != kind || !self.eat(b']') {}
                }
                _ => {}
            }
        }
    }

    /// The text of `a`, `i`, `c` or `e`, with its last newline.
    pub fn text(&mut self) -> Result<Vec<u8>, ScriptError> {
        if self.skip_blanks().peek().is_none() {
            return Err(self.error("expected \\ after `a', `c' or `i'"));
        }
        let mut text = Vec::new();
        if self.eat(b'\\') {
            match self.take() {
                None => return Ok(text),
                Some(b'\n') => {}
                Some(byte) => text.push(byte),
            }
        }
        while let Some(byte) = self.take_in_line() {
            match byte {
                b'\\' => text.extend(self.take().into_iter().flat_map(|next| [byte, next])),
                _ => text.push(byte),
            }
        }
        text.push(b'\n');
        Ok(unescape(&text, Kind::Text))
    }
}

/// Turns escapes such as `\t` and `\x41` into what they stand for. Others are kept, but for those in text.
pub fn unescape(mut rest: &[u8], kind: Kind) -> Vec<u8> {
    let mut out = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        let Some(&letter) = (byte == b'\\').then(|| rest.split_off_first()).flatten() else {
            out.push(byte);
            continue;
        };
        let mut number = |radix: u32, most: usize| {
            let digits: Vec<u32> = rest.iter().take(most).map_while(|byte| char::from(*byte).to_digit(radix)).collect();
            rest = &rest[digits.len()..];
            digits.into_iter().reduce(|sum, digit| sum * radix + digit).map_or(letter, |code| code as u8)
        };
        let meant = match letter {
            b'a' => 7,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 11,
            b'd' => number(10, 3),
            b'o' => number(8, 3),
            b'x' => number(16, 2),
            b'c' if let Some(control) = rest.split_off_first() => control.to_ascii_uppercase() ^ 0x40,
            _ => {
                out.extend((kind != Kind::Text).then_some(b'\\'));
                out.push(letter);
                continue;
            }
        };
        if kind == Kind::Replacement && matches!(meant, b'&' | b'\\') {
            out.push(b'\\');
        }
        out.push(meant);
    }
    out
}
