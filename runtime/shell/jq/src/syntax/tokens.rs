//! Reading a program's text one token at a time.

use super::{Compiler, Mistake, Parsed};

const SYMBOLS: [&str; 13] = ["?//", "//=", "|=", "+=", "-=", "*=", "/=", "%=", "==", "!=", "<=", ">=", "//"];
const KEYWORDS: [&str; 17] = [
    "def", "as", "if", "then", "elif", "else", "end", "and", "or", "reduce", "foreach", "try", "catch", "label",
    "import", "include", "break",
];

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

pub fn is_keyword(token: &str) -> bool {
    KEYWORDS.contains(&token)
}

pub fn is_number(token: &str) -> bool {
    token.strip_prefix('.').unwrap_or(token).starts_with(|c: char| c.is_ascii_digit())
}

fn token_length(text: &str) -> usize {
    let run =
        |from: usize, has: fn(&u8) -> bool| from + text.as_bytes()[from..].iter().take_while(|byte| has(byte)).count();
    let name = |from| run(from, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    if is_name(text) {
        let length = name(0);
        return if text[length..].strip_prefix("::").is_some_and(is_name) { name(length + 2) } else { length };
    }
    if is_number(text) {
        let length = run(0, |byte| byte.is_ascii_digit() || *byte == b'.');
        return match text.as_bytes()[length..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] => {
                run(length + 2, u8::is_ascii_digit)
            }
            _ => length,
        };
    }
    if text.strip_prefix(['.', '@']).is_some_and(is_name) {
        return name(1);
    }
    let symbol = SYMBOLS.iter().chain(&[".."]).find(|symbol| text.starts_with(**symbol));
    symbol.map_or(text.chars().next().map_or(0, char::len_utf8), |symbol| symbol.len())
}

impl<'a> Compiler<'a> {
    /// Empty at the end. A string is just its opening quote.
    pub fn peek(&mut self) -> &'a str {
        loop {
            let rest = self.text[self.at..].trim_ascii_start();
            self.at = self.text.len() - rest.len();
            if !rest.starts_with('#') {
                return &rest[..token_length(rest)];
            }
            self.at += rest.find('\n').unwrap_or(rest.len());
        }
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.at += token.len();
        token
    }

    pub fn accept(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.accept(token) { Ok(()) } else { Err(self.unexpected(&format!(", expecting '{token}'"))) }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        if is_name(self.peek()) { Ok(self.take()) } else { Err(self.unexpected(", expecting IDENT")) }
    }

    pub fn unexpected(&mut self, expectation: &str) -> Mistake {
        let token = match self.peek() {
            "" => "$end".into(),
            "\"" => "QQSTRING_START".into(),
            token if token.len() == 1 && "[](){}|,:;+-*/%<>=?$.".contains(token) => format!("'{token}'"),
            token if is_keyword(token) || SYMBOLS.contains(&token) => token.into(),
            token if is_name(token) => "IDENT".into(),
            token if is_number(token) => "LITERAL".into(),
            token if token.starts_with('.') => "FIELD".into(),
            _ => "INVALID_CHARACTER".into(),
        };
        self.mistake(self.at, &format!("syntax error, unexpected {token}{expectation} (Unix shell quoting issues?)"))
    }

    pub fn line_number(&self, at: usize) -> usize {
        self.text[..at].matches('\n').count() + 1
    }

    pub fn mistake(&self, at: usize, message: &str) -> Mistake {
        let at = at.min(self.text.trim_end().char_indices().last().map_or(0, |(last, _)| last));
        let start = self.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let (file, number) = (self.file, self.line_number(at));
        Mistake::Said(format!("{message} at {file}, line {number}:\n{line}{}", " ".repeat(at - start)))
    }
}
