//! The texts of a workbook.

use std::borrow::Cow;

use super::stream::Stream;
use crate::error::{Error, Result};
use crate::table::{Value, check_size};

/// Those that cells refer to by number, end to end in one allocation.
#[derive(Default)]
pub struct SharedStrings {
    text: String,
    ends: Vec<usize>,
}

impl SharedStrings {
    pub fn read(mut stream: Stream) -> Result<Self> {
        let (mut strings, mut text) = (Self::default(), String::new());
        loop {
            text.clear();
            if stream.short_cut(|rest| plain_item(rest).map(|plain| text.push_str(plain))).is_none() {
                if !stream.child_named("si")? {
                    return stream.finish().map(|()| strings);
                }
                rich_text(&mut stream, &mut text)?;
            }
            strings.push(&decode_text(&text))?;
        }
    }

    pub fn push(&mut self, text: &str) -> Result<()> {
        check_size(self.ends.len(), self.text.len() + text.len())?;
        self.text.push_str(text);
        self.ends.push(self.text.len());
        Ok(())
    }

    pub fn value(&self, index: usize) -> Result<Value> {
        let end = *self.ends.get(index).ok_or_else(|| Error::damaged("a cell refers to a text that is missing"))?;
        Ok(Value::from_text(&self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..end]))
    }
}

fn plain_item<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
    let inside = rest.strip_prefix(b"<si><t>")?;
    let (text, after) = inside.split_at(inside.iter().position(|byte| matches!(byte, b'<' | b'&'))?);
    *rest = after.strip_prefix(b"</t></si>")?;
    str::from_utf8(text).ok()
}

/// The text of an `si`, an `is` or a comment, without the readings that Japanese text carries.
pub fn rich_text(stream: &mut Stream, text: &mut String) -> Result<()> {
    while stream.child()? {
        match stream.name() {
            "t" => stream.text(text)?,
            "r" => {
                while stream.child_named("t")? {
                    stream.text(text)?;
                }
            }
            _ => stream.skip()?,
        }
    }
    Ok(())
}

/// Undoes `_x000D_`, the way in which a workbook holds characters that XML cannot.
pub fn decode_text(text: &str) -> Cow<'_, str> {
    if !text.contains('_') {
        return text.into();
    }
    let (mut decoded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find("_x") {
        let letter = escaped_letter(&rest[at..]);
        decoded.push_str(&rest[..at]);
        decoded.push(letter.unwrap_or('_'));
        rest = &rest[at + if letter.is_some() { 7 } else { 1 }..];
    }
    (decoded + rest).into()
}

/// The character that `text` starts by spelling out.
pub fn escaped_letter(text: &str) -> Option<char> {
    let digits = text.get(..7)?.strip_prefix("_x")?.strip_suffix('_')?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}
