//! Tokens.

use super::SyntaxError;
use crate::builtins::Builtin;
use crate::data::number::scan_literal;
use crate::data::pattern::unknown_escape;
use crate::data::text::Text;

/// A symbol comes before those that it starts with.
const SYMBOLS: &str =
    "**= += -= *= /= %= ^= ** == <= >= != !~ ++ -- && || |& >> { } ( ) [ ] ; , + - * / % ^ ! > < | ? : ~ $ = @";
const KEYWORDS: &str = "BEGIN END BEGINFILE ENDFILE function func if else while for do break continue next nextfile exit \
                        return delete in getline print printf switch case default";

/// How far back a `/` looks for the start of a condition.
const MAX_CONDITION_TOKENS: usize = 500;

#[derive(Clone, PartialEq)]
pub enum Token {
    Number(f64),
    String(Text),
    Regex(Text),
    Name(String),
    /// A name with `(` straight after it.
    Called(String),
    Builtin(Builtin),
    /// A symbol, a keyword or a newline.
    Word(&'static str),
    End,
}

#[derive(Default)]
pub struct Tokens {
    /// Each with its offset.
    pub list: Vec<(usize, Token)>,
    pub warnings: Vec<(usize, String)>,
}

pub fn tokens(source: &[u8]) -> Result<Tokens, SyntaxError> {
    let mut tokens = Tokens::default();
    let mut at = 0;
    while let Some(&byte) = source.get(at) {
        let rest = &source[at..];
        let fail = |message: String| SyntaxError { at, message };
        let previous = tokens.list.last().map(|(_, token)| token);
        let (token, length) = match rest {
            [b' ' | b'\t' | b'\r', ..] => (None, 1),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'\\', ..] => return Err(fail("backslash not last character on line".into())),
            [b'#', ..] => (None, memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
            [b'\n', ..] if matches!(previous, Some(Token::Word("&&" | "||" | "," | "?" | ":"))) => (None, 1),
            [b'\n', ..] => (Some(Token::Word("\n")), 1),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                let (number, length) = scan_literal(rest);
                (Some(Token::Number(number)), length)
            }
            [b'"', ..] => {
                let end = closing(rest).ok_or_else(|| fail("unterminated string".into()))?;
                let text = unescape(&rest[1..end], &mut |warning| tokens.warnings.push((at, warning)));
                (Some(Token::String(text)), end + 1)
            }
            [b'/', ..] if !ends_operand(previous) || ends_condition(&tokens.list) => {
                let end =
                    closing(rest).ok_or_else(|| SyntaxError { at: at + 1, message: "unterminated regexp".into() })?;
                let regex = Text::new(&rest[1..end]).to_string().replace("\\\n", "");
                let warn = |escape| (at, format!("regexp escape sequence `{escape}' is not a known regexp operator"));
                tokens.warnings.extend(unknown_escape(&regex).map(warn));
                (Some(Token::Regex(regex.as_str().into())), end + 1)
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let length = name_length(rest);
                (Some(word(&String::from_utf8_lossy(&rest[..length]), rest.get(length) == Some(&b'('))), length)
            }
            _ => {
                let invalid = || fail(format!("invalid char '{}' in expression", Text::new(&[byte])));
                let symbol =
                    SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol.as_bytes())).ok_or_else(invalid)?;
                (Some(Token::Word(symbol)), symbol.len())
            }
        };
        tokens.list.extend(token.map(|token| (at, token)));
        at += length;
    }
    tokens.list.push((source.len().saturating_sub(1), Token::End));
    Ok(tokens)
}

/// Then a `/` divides.
fn ends_operand(previous: Option<&Token>) -> bool {
    match previous {
        Some(Token::Word(word)) => matches!(*word, ")" | "]" | "++" | "--"),
        other => other.is_some(),
    }
}

/// Whether the last token closes the parentheses after `if`, `while` or `for`, so that a statement follows.
fn ends_condition(tokens: &[(usize, Token)]) -> bool {
    let mut depth = 0;
    let opening = tokens.iter().rev().take(MAX_CONDITION_TOKENS).position(|(_, token)| {
        depth += i32::from(*token == Token::Word(")")) - i32::from(*token == Token::Word("("));
        depth == 0
    });
    let before = opening.filter(|length| *length > 0).and_then(|length| tokens.iter().nth_back(length + 1));
    matches!(before, Some((_, Token::Word("if" | "while" | "for"))))
}

/// 0 if `bytes` does not start with a name.
pub fn name_length(bytes: &[u8]) -> usize {
    let simple = |bytes: &[u8]| match bytes {
        [b'0'..=b'9', ..] => 0,
        _ => bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count(),
    };
    let first = simple(bytes);
    match bytes[first..].strip_prefix(b"::").map(simple) {
        Some(second @ 1..) if first > 0 => first + 2 + second,
        _ => first,
    }
}

fn word(name: &str, is_called: bool) -> Token {
    match (KEYWORDS.split(' ').find(|keyword| *keyword == name), Builtin::named(name)) {
        (Some(keyword), _) => Token::Word(keyword),
        (_, Some(builtin)) => Token::Builtin(builtin),
        _ if is_called => Token::Called(name.into()),
        _ => Token::Name(name.into()),
    }
}

/// Where the string or regex that starts `bytes` ends. A `/` in brackets does not end a regex.
fn closing(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (1, 0);
    loop {
        at += match &bytes.get(at..)? {
            [] | [b'\n', ..] => return None,
            [b'\\', ..] => 2,
            [byte, ..] if *byte == bytes[0] && depth == 0 => return Some(at),
            [b'[', rest @ ..] if bytes[0] == b'/' && (depth == 0 || rest.starts_with(b":")) => {
                depth += 1;
                1 + [&b"]"[..], b"^]"].iter().find(|start| rest.starts_with(start)).map_or(0, |start| start.len())
            }
            [b']', ..] if depth > 0 => {
                depth -= 1;
                1
            }
            _ => 1,
        };
    }
}

/// The escapes of a string, which `-v` and `-F` have too.
pub fn unescape(mut rest: &[u8], warn: &mut dyn FnMut(String)) -> Text {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest).filter(|at| at + 1 < rest.len()) {
        bytes.extend_from_slice(&rest[..at]);
        let escape = &rest[at + 1..];
        let number = |from: usize, radix: u32, most: usize| {
            let digits = escape[from..].iter().take(most).map_while(|byte| char::from(*byte).to_digit(radix));
            digits.fold((0, from), |(number, end), digit| (number * radix + digit, end + 1))
        };
        let mut length = 1;
        match escape {
            [b'\n', ..] => {}
            [byte @ (b'"' | b'\\'), ..] => bytes.push(*byte),
            [b'0'..=b'7', ..] | [b'x', b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] => {
                let (byte, end) = if escape[0] == b'x' { number(1, 16, 2) } else { number(0, 8, 3) };
                bytes.push(byte as u8);
                length = end;
            }
            [b'u', digit, ..] if digit.is_ascii_hexdigit() => {
                let (code, end) = number(1, 16, 8);
                bytes.extend(char::from_u32(code).unwrap_or('?').encode_utf8(&mut [0; 4]).bytes());
                length = end;
            }
            _ => bytes.push(match memchr::memchr(escape[0], b"abtnvfr") {
                Some(control) => 7 + control as u8,
                None => {
                    let plain = Text::new(&escape[..1]);
                    warn(format!("escape sequence `\\{plain}' treated as plain `{plain}'"));
                    escape[0]
                }
            }),
        }
        rest = &escape[length..];
    }
    bytes.extend_from_slice(rest);
    bytes.into()
}
