//! Tokens, gathered a line at a time.

use deskhand_shell_kit::Failure;
use memchr::{memchr, memmem};

const SYMBOLS: &str = "+= -= *= /= %= ^= == != <= >= ++ -- && || + - * / % ^ = < > ! ( ) [ ] { } , ; \n";
const KEYWORDS: &str = "define void auto if else while for break continue return print halt quit read length sqrt \
                        scale ibase obase last";
const MAX_STATEMENT_BYTES: usize = 16 << 20;

#[derive(Clone, PartialEq)]
pub enum Token {
    Number(String),
    Name(String),
    String(Vec<u8>),
    /// A symbol, a keyword or a newline.
    Word(&'static str),
    Illegal(u8),
}

#[derive(Default)]
pub struct Lexer {
    pub tokens: Vec<Token>,
    /// A string, a comment or a continued line that has yet to end.
    pending: Vec<u8>,
    open_braces: isize,
    bytes: usize,
}

impl Lexer {
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty() && self.pending.is_empty()
    }

    /// True if the tokens may now be whole statements.
    pub fn add(&mut self, line: &[u8]) -> Result<bool, Failure> {
        self.bytes += line.len();
        if self.bytes > MAX_STATEMENT_BYTES {
            return Err(format!(
                "one statement is over the limit of {} MB. Split it into lines",
                MAX_STATEMENT_BYTES >> 20
            )
            .into());
        }
        let is_still_open = match self.pending[..] {
            [b'"', ..] => !line.contains(&b'"'),
            [b'/', b'*', ..] => memmem::find(line, b"*/").is_none(),
            _ => false,
        };
        self.pending.extend_from_slice(line);
        self.pending.extend((!line.ends_with(b"\n")).then_some(b'\n'));
        if is_still_open || line.ends_with(b"\\\n") {
            return Ok(false);
        }
        let mut at = 0;
        while let Some((token, length)) = next(&self.pending[at..]) {
            self.open_braces +=
                isize::from(token == Some(Token::Word("{"))) - isize::from(token == Some(Token::Word("}")));
            self.tokens.extend(token);
            at += length;
        }
        self.pending.drain(..at);
        Ok(self.pending.is_empty() && self.open_braces <= 0)
    }
}

fn next(rest: &[u8]) -> Option<(Option<Token>, usize)> {
    Some(match rest {
        [] => return None,
        [b' ' | b'\t', ..] => (None, 1),
        [b'\\', b'\n', ..] => (None, 2),
        [b'#', ..] => (None, memchr(b'\n', rest)?),
        [b'/', b'*', comment @ ..] => (None, memmem::find(comment, b"*/")? + 4),
        [b'"', text @ ..] => memchr(b'"', text).map(|end| (Some(Token::String(text[..end].into())), end + 2))?,
        [b'0'..=b'9' | b'A'..=b'Z' | b'.', ..] => {
            let (digits, length) = number(rest);
            (Some(if digits == "." { Token::Word("last") } else { Token::Number(digits) }), length)
        }
        [b'a'..=b'z', ..] => {
            let length = rest.iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')).count();
            let name = String::from_utf8_lossy(&rest[..length]);
            (
                Some(
                    KEYWORDS
                        .split(' ')
                        .find(|keyword| *keyword == name)
                        .map_or_else(|| Token::Name(name.into()), Token::Word),
                ),
                length,
            )
        }
        [byte, ..] => match SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol.as_bytes())) {
            Some(symbol) => (Some(Token::Word(symbol)), symbol.len()),
            None => (Some(Token::Illegal(*byte)), 1),
        },
    })
}

/// It may be wrapped, as bc prints it.
fn number(bytes: &[u8]) -> (String, usize) {
    let (mut digits, mut at) = (String::new(), 0);
    loop {
        match bytes[at..] {
            [b'\\', b'\n', ..] => at += 1,
            [digit @ (b'0'..=b'9' | b'A'..=b'Z'), ..] => digits.push(digit.into()),
            [b'.', ..] if !digits.contains('.') => digits.push('.'),
            _ => return (digits, at),
        }
        at += 1;
    }
}
