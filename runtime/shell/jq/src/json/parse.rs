//! Reading JSON as it arrives, with jq's messages for mistakes.

use crate::value::{MAX_DEPTH, Map, Text, Value};

const REMEMBERED_STRINGS: usize = 512;
const MAX_REMEMBERED_BYTES: usize = 24;
const MAX_EXACT_INTEGER: f64 = 9_007_199_254_740_992.0;
const RECORD_SEPARATOR: u8 = 0x1e;

#[derive(Default)]
pub struct Parser {
    open: Vec<Open>,
    /// The items and the keys of all that is open, so that each array and object is allocated once, at its size.
    items: Vec<Value>,
    keys: Vec<Text>,
    finished: Option<Value>,
    /// Keys and short values recur, and sharing them saves most allocations.
    strings: Vec<Option<Text>>,
    pub newlines: usize,
    column: usize,
}

#[derive(Clone, Copy)]
enum Open {
    Array { start: usize },
    Object { start: usize, has_key: bool },
}

/// A message, and how many bytes had been read.
type Mistake = (&'static str, usize);

pub fn parse_all(mut bytes: &[u8]) -> Result<Vec<Value>, String> {
    let (mut parser, mut values) = (Parser::default(), Vec::new());
    while let (Some(value), used) = parser.next(bytes, true)? {
        values.push(value);
        bytes = &bytes[used..];
    }
    Ok(values)
}

pub fn parse_one(text: &str) -> Result<Value, String> {
    let one = |mut values: Vec<Value>| match (values.pop(), values.is_empty()) {
        (Some(value), true) => Ok(value),
        (Some(_), false) => Err("Unexpected extra JSON values".into()),
        (None, _) => Err("Expected JSON value".into()),
    };
    parse_all(text.as_bytes()).and_then(one).map_err(|message| format!("{message} (while parsing '{text}')"))
}

impl Parser {
    /// The next value if it ends in `bytes`, and how many of them are used up.
    pub fn next(&mut self, bytes: &[u8], is_last: bool) -> Result<(Option<Value>, usize), String> {
        let scanned = self.scan(bytes, is_last);
        let (Ok((_, used)) | Err((_, used))) = scanned;
        let read = &bytes[..used.min(bytes.len())];
        self.newlines += memchr::memchr_iter(b'\n', read).count();
        self.column = memchr::memrchr(b'\n', read).map_or(self.column + read.len(), |last| read.len() - last - 1);
        scanned.map_err(|(message, _)| {
            let place = if used > bytes.len() { " at EOF" } else { "" };
            format!("{message}{place} at line {}, column {}", self.newlines + 1, self.column)
        })
    }

    fn scan(&mut self, bytes: &[u8], is_last: bool) -> Result<(Option<Value>, usize), Mistake> {
        let is_start = self.newlines + self.column == 0;
        let mut at = if is_start && bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b' ' | b'\n' | b'\t' | b'\r' | RECORD_SEPARATOR => {
                    at += 1;
                    continue;
                }
                b'[' | b']' | b'{' | b'}' | b',' | b':' => {
                    at += 1;
                    self.punctuate(byte).map_err(|message| (message, at))?;
                }
                b'"' => {
                    let Some((length, is_plain)) = string_length(&bytes[at + 1..]) else {
                        return if is_last { Err(("Unfinished string", usize::MAX)) } else { Ok((None, at)) };
                    };
                    let raw = &bytes[at + 1..][..length];
                    at += length + 2;
                    let text = if is_plain { Ok(self.remembered(raw)) } else { unescape(raw, false).map(Text::from) };
                    text.and_then(|text| self.finish(Value::String(text))).map_err(|message| (message, at))?;
                }
                _ => {
                    let is_end = |byte: &u8| {
                        matches!(
                            *byte,
                            b' ' | b'\n'
                                | b'\t'
                                | b'\r'
                                | b'['
                                | b']'
                                | b'{'
                                | b'}'
                                | b','
                                | b':'
                                | b'"'
                                | RECORD_SEPARATOR
                        )
                    };
                    let Some(length) = bytes[at..].iter().position(is_end).or(is_last.then_some(bytes.len() - at))
                    else {
                        return Ok((None, at));
                    };
                    at += length;
                    literal(&bytes[at - length..at])
                        .and_then(|value| self.finish(value))
                        .map_err(|message| (message, at + 1))?;
                }
            }
            if self.open.is_empty() {
                return Ok((self.finished.take(), at));
            }
        }
        if is_last && !self.open.is_empty() { Err(("Unfinished JSON term", usize::MAX)) } else { Ok((None, at)) }
    }

    fn finish(&mut self, value: Value) -> Result<(), &'static str> {
        self.finished.replace(value).map_or(Ok(()), |_| Err("Expected separator between values"))
    }

    fn punctuate(&mut self, mark: u8) -> Result<(), &'static str> {
        let (depth, count) = (self.open.len(), self.items.len());
        match (mark, self.open.last_mut(), self.finished.take()) {
            (b'[' | b'{', _, Some(_)) => return Err("Expected separator between values"),
            (b'[' | b'{', ..) if depth >= MAX_DEPTH => return Err("Exceeds depth limit for parsing"),
            (b'[', ..) => self.open.push(Open::Array { start: count }),
            (b'{', ..) => self.open.push(Open::Object { start: count, has_key: false }),
            (b':', Some(Open::Object { has_key: has_key @ false, .. }), Some(key)) => {
                let Value::String(key) = key else { return Err("Object keys must be strings") };
                self.keys.push(key);
                *has_key = true;
            }
            (b':', _, None) => return Err("Expected string key before ':'"),
            (b':', ..) => return Err("':' not as part of an object"),
            (b',', _, None) => return Err("Expected value before ','"),
            (b',', Some(Open::Array { .. }), Some(item)) => self.items.push(item),
            (b',', Some(Open::Object { has_key: has_key @ true, .. }), Some(item)) => {
                self.items.push(item);
                *has_key = false;
            }
            (b']', Some(Open::Array { start }), None) if *start < count => {
                return Err("Expected another array element");
            }
            (b']', Some(&mut Open::Array { start }), last) => {
                self.items.extend(last);
                self.open.pop();
                self.finished = Some(self.items.drain(start..).collect());
            }
            (b']', ..) => return Err("Unmatched ']'"),
            (b'}', Some(Open::Object { start, has_key: false }), None) if *start < count => {
                return Err("Expected another key-value pair");
            }
            (b'}', Some(&mut Open::Object { start, has_key }), last) if has_key == last.is_some() => {
                self.items.extend(last);
                self.open.pop();
                let keys = self.keys.drain(self.keys.len() - (self.items.len() - start)..);
                self.finished = Some(keys.zip(self.items.drain(start..)).collect::<Map>().into());
            }
            (b'}', _, None) => return Err("Unmatched '}'"),
            _ => return Err("Objects must consist of key:value pairs"),
        }
        Ok(())
    }

    fn remembered(&mut self, raw: &[u8]) -> Text {
        let fresh = || Text::from(String::from_utf8_lossy(raw).into_owned());
        // A short input is not worth the table.
        if raw.len() > MAX_REMEMBERED_BYTES || self.newlines + self.items.len() < 8 {
            return fresh();
        }
        self.strings.resize(REMEMBERED_STRINGS, None);
        let hash = raw.iter().fold(raw.len(), |hash, byte| hash.wrapping_mul(31).wrapping_add(usize::from(*byte)));
        match &mut self.strings[hash % REMEMBERED_STRINGS] {
            Some(known) if known.as_bytes() == raw => known.clone(),
            slot => slot.insert(fresh()).clone(),
        }
    }
}

/// The bytes before the closing quote, and whether they are free of escapes and control characters.
fn string_length(bytes: &[u8]) -> Option<(usize, bool)> {
    let (mut at, mut is_plain) = (0, true);
    loop {
        at += bytes.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
        if bytes[at] == b'"' {
            return Some((at, is_plain));
        }
        (at, is_plain) = (at + 1 + usize::from(bytes[at] == b'\\'), false);
    }
}

pub fn unescape(mut raw: &[u8], allows_controls: bool) -> Result<String, &'static str> {
    let unit = |digits: &[u8]| {
        let digits = digits.get(..4).ok_or("Invalid \\uXXXX escape")?;
        digits
            .iter()
            .try_fold(0, |unit, digit| Some(unit * 16 + char::from(*digit).to_digit(16)?))
            .ok_or("Invalid characters in \\uXXXX escape")
    };
    let mut bytes = Vec::with_capacity(raw.len());
    loop {
        raw = match raw {
            [] => {
                return Ok(
                    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
                );
            }
            [b'\\', b'u', digits @ ..] => {
                let (mut code, mut rest) = (unit(digits)?, &digits[4..]);
                if let 0xd800..0xdc00 = code {
                    let Some(Ok(low @ 0xdc00..0xe000)) = rest.strip_prefix(b"\\u").map(unit) else {
                        return Err("Invalid \\uXXXX\\uXXXX surrogate pair escape");
                    };
                    (code, rest) = (0x10000 + ((code & 0x3ff) << 10 | low & 0x3ff), &rest[6..]);
                }
                bytes.extend(
                    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).bytes(),
                );
                rest
            }
            [b'\\', letter, rest @ ..] => {
                let index = b"\"\\/bfnrt".iter().position(|known| known == letter).ok_or("Invalid escape")?;
                bytes.push(b"\"\\/\x08\x0c\n\r\t"[index]);
                rest
            }
            [..b' ', ..] if !allows_controls => {
                return Err("Invalid string: control characters from U+0000 through U+001F must be escaped");
            }
            [byte, rest @ ..] => {
                bytes.push(*byte);
                rest
            }
        }
    }
}

fn literal(token: &[u8]) -> Result<Value, &'static str> {
    match token {
        b"true" => Ok(true.into()),
        b"false" => Ok(false.into()),
        b"null" => Ok(Value::Null),
        b"nan" => Ok(f64::NAN.into()),
        [b't' | b'f' | b'n', ..] => Err("Invalid literal"),
        _ => number(token).ok_or("Invalid numeric literal"),
    }
}

pub fn number(token: &[u8]) -> Option<Value> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let is_integer = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    if is_integer && digits.len() < 16 {
        let size = digits.iter().fold(0, |size, digit| size * 10 + i64::from(digit - b'0')) as f64;
        return Some(Value::Number(if digits.len() < token.len() { -size } else { size }));
    }
    let text = str::from_utf8(token).ok()?;
    let number: f64 = text.parse().ok()?;
    let is_big = is_integer && digits[0] != b'0' && number.is_finite() && number.abs() >= MAX_EXACT_INTEGER;
    Some(if is_big { Value::Big(text.into()) } else { Value::Number(number) })
}
