//! Commands that show bytes as numbers.

pub mod hexdump;
pub mod od;
pub mod xxd;

use deskhand_shell_kit::{Failure, Process, Reader};

use crate::input::Inputs;
use crate::words::amount;

/// A stretch of several files read as one.
struct Source<'a> {
    inputs: Inputs<'a>,
    reader: Option<Reader>,
    /// How many bytes have gone by.
    offset: u64,
    end: u64,
}

impl<'a> Source<'a> {
    async fn new(process: &'a Process, paths: &[String], skip: u64, length: Option<u64>) -> Result<Self, Failure> {
        let mut source = Self { inputs: Inputs::in_parts(process, paths), reader: None, offset: 0, end: skip };
        let mut skipped = Vec::new();
        while source.read(1 << 16, &mut skipped).await? {}
        source.end = length.map_or(u64::MAX, |length| source.offset.saturating_add(length));
        Ok(source)
    }

    /// Replaces `block` with the next `length` bytes, or all that are left. False if there are none.
    async fn read(&mut self, length: usize, block: &mut Vec<u8>) -> Result<bool, Failure> {
        block.clear();
        let length = (self.end - self.offset).min(length as u64) as usize;
        while block.len() < length {
            if let Some(reader) = &mut self.reader
                && let Some(bytes) = reader.bytes(length - block.len()).await?
            {
                block.extend_from_slice(bytes);
            } else if let Some((_, reader)) = self.inputs.next().await {
                self.reader = Some(reader);
            } else {
                break;
            }
        }
        self.offset += block.len() as u64;
        Ok(!block.is_empty())
    }
}

/// Shows rows that repeat the one before as a single `*`.
#[derive(Default)]
struct Repeats {
    previous: Vec<u8>,
    is_marked: bool,
}

impl Repeats {
    fn hides(&mut self, row: &[u8], out: &mut Vec<u8>) -> bool {
        let is_repeat = self.previous == row;
        if is_repeat && !self.is_marked {
            out.extend_from_slice(b"*\n");
        }
        self.is_marked = is_repeat;
        row.clone_into(&mut self.previous);
        is_repeat
    }
}

/// A count that may also be in hexadecimal or octal, as C writes them.
fn c_amount(text: &str, what: &str) -> Result<u64, Failure> {
    let parsed = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.strip_prefix('0').and_then(|digits| u64::from_str_radix(digits, 8).ok()),
    };
    parsed.map_or_else(|| amount(text, what), Ok)
}

/// Up to `size` bytes as a little-endian number, unsigned and signed.
fn integer(bytes: &[u8], size: usize) -> (u64, i64) {
    let value = bytes.iter().take(size).rev().fold(0, |value, byte| value << 8 | u64::from(*byte));
    let unused = 64 - 8 * size.clamp(1, 8);
    (value, (value << unused) as i64 >> unused)
}

/// A byte as C would write it in a string, but with octal bare.
fn c_character(byte: u8) -> String {
    match byte {
        0 => "\\0".into(),
        7..=13 => format!("\\{}", char::from(b"abtnvfr"[usize::from(byte) - 7])),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("{byte:03o}"),
    }
}

fn control_name(byte: u8) -> Option<&'static str> {
    let names = "nul soh stx etx eot enq ack bel bs ht nl vt ff cr so si dle dc1 dc2 dc3 dc4 nak syn etb can em sub esc fs gs rs us";
    if byte == 0x7f { Some("del") } else { names.split(' ').nth(byte.into()) }
}

fn printable(byte: &u8) -> u8 {
    if matches!(byte, b' '..=b'~') { *byte } else { b'.' }
}
