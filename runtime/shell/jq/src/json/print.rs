//! Writing JSON.

use deskhand_shell_formats::printf::push_integer;
use deskhand_shell_kit::MAX_HELD_BYTES;

use crate::value::{Answer, Value, sorted_entries, too_large};

const KEY_COLOUR: &str = "34;1";
const RESET: &str = "0";

/// The colours of null, false, true, numbers, strings, arrays and objects.
pub struct Palette(Vec<String>);

impl Palette {
    /// `custom` is as in `JQ_COLORS`.
    pub fn new(custom: &str) -> Self {
        let is_valid = custom.bytes().all(|byte| byte.is_ascii_digit() || b";:".contains(&byte));
        let mut custom = custom.split_terminator(':').filter(|_| is_valid);
        let defaults = ["1;30", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39"];
        Self(defaults.map(|default| custom.next().unwrap_or(default).into()).into())
    }
}

#[derive(Default)]
pub struct Style {
    /// Empty for one line.
    pub indent: String,
    pub sorts_keys: bool,
    pub is_ascii: bool,
    pub palette: Option<Palette>,
}

impl Value {
    pub fn to_json(&self) -> String {
        self.json_within(MAX_HELD_BYTES).0
    }

    /// A string's own text, and any other value's JSON.
    pub fn into_text(self) -> Answer {
        if self.text().is_some() { Ok(self) } else { self.json() }
    }

    pub fn json(&self) -> Answer {
        let (json, is_whole) = self.json_within(MAX_HELD_BYTES);
        if is_whole { Ok(json.into()) } else { Err(too_large("The JSON text")) }
    }

    pub fn abridged(&self, length: usize) -> String {
        let (json, _) = self.json_within(length);
        if json.len() <= length { json } else { format!("{}...", &json[..json.floor_char_boundary(length - 3)]) }
    }

    fn json_within(&self, limit: usize) -> (String, bool) {
        let mut out = Vec::new();
        let is_whole = Style::default().write(self, &mut out, limit);
        (String::from_utf8(out).unwrap_or_default(), is_whole)
    }
}

impl Style {
    /// Gives up, with false, once `out` is longer than `limit`. Shared parts can make a small value's text vast.
    pub fn write(&self, value: &Value, out: &mut Vec<u8>, limit: usize) -> bool {
        self.write_at(value, 0, out, limit)
    }

    fn write_at(&self, value: &Value, depth: usize, out: &mut Vec<u8>, limit: usize) -> bool {
        let colour = self.palette.as_ref().map_or("", |palette| {
            &palette.0[match value {
                Value::Null => 0,
                Value::Bool(truth) => 1 + usize::from(*truth),
                Value::Number(_) | Value::Big(_) => 3,
                Value::String(_) => 4,
                Value::Array(_) => 5,
                Value::Object(_) => 6,
            }]
        });
        self.paint(colour, out);
        let mut write_entry = |position: usize, key: Option<&str>, item: &Value| {
            out.push(if position > 0 {
                b','
            } else if key.is_some() {
                b'{'
            } else {
                b'['
            });
            self.break_line(depth + 1, out);
            if let Some(key) = key {
                self.write_key(key, colour, out);
            }
            let is_whole = out.len() <= limit && self.write_at(item, depth + 1, out, limit);
            self.paint(colour, out);
            is_whole
        };
        let is_whole = match value {
            Value::Array(items) => items.iter().enumerate().all(|(position, item)| write_entry(position, None, item)),
            Value::Object(map) if self.sorts_keys => sorted_entries(map)
                .into_iter()
                .enumerate()
                .all(|(position, (key, item))| write_entry(position, Some(key), item)),
            Value::Object(map) => {
                map.iter().enumerate().all(|(position, (key, item))| write_entry(position, Some(key), item))
            }
            _ => true,
        };
        match value {
            Value::Null => out.extend_from_slice(b"null"),
            Value::Bool(truth) => out.extend_from_slice(if *truth { b"true" } else { b"false" }),
            Value::Number(number) => write_number(*number, out),
            Value::Big(digits) => out.extend_from_slice(digits.as_bytes()),
            Value::String(text) => self.write_string(text, out),
            Value::Array(items) if items.is_empty() => out.extend_from_slice(b"[]"),
            Value::Object(map) if map.is_empty() => out.extend_from_slice(b"{}"),
            Value::Array(_) | Value::Object(_) => {
                self.break_line(depth, out);
                self.paint(colour, out);
                out.push(if value.array().is_some() { b']' } else { b'}' });
            }
        }
        self.paint(RESET, out);
        is_whole
    }

    fn write_key(&self, key: &str, colour: &str, out: &mut Vec<u8>) {
        [RESET, KEY_COLOUR].iter().for_each(|colour| self.paint(colour, out));
        self.write_string(key, out);
        [RESET, colour].iter().for_each(|colour| self.paint(colour, out));
        out.extend_from_slice(if self.indent.is_empty() { b":" } else { b": " });
        self.paint(RESET, out);
    }

    fn paint(&self, colour: &str, out: &mut Vec<u8>) {
        if self.palette.is_some() {
            out.extend(b"\x1b[".iter().chain(colour.as_bytes()).chain(b"m"));
        }
    }

    fn break_line(&self, depth: usize, out: &mut Vec<u8>) {
        if let Some(blank) = self.indent.bytes().next() {
            out.push(b'\n');
            out.resize(out.len() + depth * self.indent.len(), blank);
        }
    }

    fn write_string(&self, mut text: &str, out: &mut Vec<u8>) {
        let is_escaped = |byte: u8| matches!(byte, b'"' | b'\\' | ..b' ' | 0x7f) || self.is_ascii && !byte.is_ascii();
        out.push(b'"');
        loop {
            let (plain, rest) = text.split_at(text.bytes().position(is_escaped).unwrap_or(text.len()));
            out.extend_from_slice(plain.as_bytes());
            let Some(c) = rest.chars().next() else { return out.push(b'"') };
            match "\"\\\x08\x0c\n\r\t".find(c) {
                Some(index) => out.extend([b'\\', b"\"\\bfnrt"[index]]),
                None => {
                    c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| out.extend(format!("\\u{unit:04x}").bytes()))
                }
            }
            text = &rest[c.len_utf8()..];
        }
    }
}

/// The fewest digits that read back the same, with an exponent only where zeros would run on.
fn write_number(number: f64, out: &mut Vec<u8>) {
    if number.is_nan() {
        return out.extend_from_slice(b"null");
    }
    if number == number as i64 as f64 && number.abs() < 1e15 && number.to_bits() != (-0.0f64).to_bits() {
        return push_integer(out, number as i64);
    }
    let number = number.clamp(f64::MIN, f64::MAX);
    if !(1e-4..1e15).contains(&number.abs())
        && let Some((digits, exponent)) = format!("{number:e}").split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
        && (exponent < -4 || exponent >= digits.bytes().filter(u8::is_ascii_digit).count() as i32 + 15)
    {
        return out.extend(format!("{digits}e{exponent:+03}").bytes());
    }
    out.extend(number.to_string().bytes());
}
