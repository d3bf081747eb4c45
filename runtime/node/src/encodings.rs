//! Between strings and bytes, with the leniency of Node's `Buffer`.

use base64::Engine as _;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use rquickjs::{Error, Result, Value};

use crate::Failure;
use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::quickjs::{new_bytes, new_utf16, with_utf16};

const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";

pub fn encode<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let text: rquickjs::String = args.get(0)?;
    let bytes = match args.text(1)?.as_str() {
        "utf8" => utf8(text)?,
        "utf16le" => with_utf16(&text, |units| units.iter().flat_map(|unit| unit.to_le_bytes()).collect())?,
        "latin1" | "ascii" => with_utf16(&text, |units| units.iter().map(|&unit| unit as u8).collect())?,
        "hex" => with_utf16(&text, from_hex)?,
        "base64" | "base64url" => with_utf16(&text, from_base64)?,
        other => return Err(unknown(engine, other)),
    };
    new_bytes(&engine.ctx, &bytes)
}

pub fn decode<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let encoding = args.text(1)?;
    let of_units = |units: Vec<u16>| new_utf16(&engine.ctx, &units);
    let text = args.with_bytes(0, |bytes| {
        Some(match encoding.as_str() {
            "utf8" => engine.value(&*String::from_utf8_lossy(bytes)),
            "utf16le" => of_units(bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()),
            "latin1" => engine.value(bytes.iter().map(|&byte| char::from(byte)).collect::<String>()),
            "ascii" => engine.value(bytes.iter().map(|&byte| char::from(byte & 0x7f)).collect::<String>()),
            "hex" => engine.value(to_hex(bytes)),
            "base64" => engine.value(BASE64_STANDARD.encode(bytes)),
            "base64url" => engine.value(BASE64_URL_SAFE_NO_PAD.encode(bytes)),
            _ => return None,
        })
    })?;
    text.unwrap_or_else(|| Err(unknown(engine, &encoding)))
}

/// QuickJS writes a lone surrogate as three bytes, which is also the length of the U+FFFD that replaces it.
pub fn utf8(text: rquickjs::String) -> Result<Vec<u8>> {
    let mut bytes = text.to_cstring()?.as_bytes().to_vec();
    let mut checked = 0;
    while let Err(error) = str::from_utf8(&bytes[checked..]) {
        let start = checked + error.valid_up_to();
        checked = start + 3;
        bytes.get_mut(start..checked).ok_or(error)?.copy_from_slice("\u{fffd}".as_bytes());
    }
    Ok(bytes)
}

fn unknown(engine: &Engine, encoding: &str) -> Error {
    engine.throw(&Failure::new("ERR_UNKNOWN_ENCODING", format!("Unknown encoding: {encoding}")))
}

fn to_hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|digit| char::from(HEX_DIGITS[usize::from(digit)]))
        .collect()
}

/// Stops at the first pair that is not hexadecimal.
fn from_hex(units: &[u16]) -> Vec<u8> {
    let digit = |unit: u16| char::from(unit as u8).to_digit(16);
    units.as_chunks().0.iter().map_while(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// Takes both alphabets, skips what is in neither, and stops at padding.
fn from_base64(units: &[u16]) -> Vec<u8> {
    let (mut bytes, mut bits, mut count) = (Vec::with_capacity(units.len() / 4 * 3 + 2), 0u32, 0);
    for &unit in units {
        let digit = match unit as u8 {
            letter @ b'A'..=b'Z' => letter - b'A',
            letter @ b'a'..=b'z' => letter - b'a' + 26,
            figure @ b'0'..=b'9' => figure - b'0' + 52,
            b'+' | b'-' => 62,
            b'/' | b'_' => 63,
            b'=' => break,
            _ => continue,
        };
        (bits, count) = (bits << 6 | u32::from(digit), count + 6);
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    bytes
}
