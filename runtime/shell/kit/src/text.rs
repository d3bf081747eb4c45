//! Arguments and variables are strings, yet any bytes must survive them.
//!
//! A byte that is not UTF-8 stands as one of the last 128 private-use characters. Those characters, in turn, stand
//! as their four bytes, so that `encode(decode(bytes))` is always `bytes`.

use std::borrow::Cow;

const STAND_INS: u32 = 0x10_FF00;
const STAND_IN_LEAD: u8 = 0xF4;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && memchr::memchr(STAND_IN_LEAD, bytes).is_none()
    {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match stands_for(c) {
                Some(_) => text.extend(c.encode_utf8(&mut [0; 4]).bytes().map(stand_in)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text.into()
}

pub fn encode(text: &str) -> Cow<'_, [u8]> {
    if memchr::memchr(STAND_IN_LEAD, text.as_bytes()).is_none() {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match stands_for(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

/// The byte that `c` stands for, if it is a stand-in.
pub fn stands_for(c: char) -> Option<u8> {
    u32::from(c).checked_sub(STAND_INS).filter(|byte| *byte >= 0x80).map(|byte| byte as u8)
}

fn stand_in(byte: u8) -> char {
    char::from_u32(STAND_INS + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn any_bytes_survive() {
        let pieces: [&[u8]; 7] = [b"a", b"\0", b"\xff", b"\xf4", b"\xe9", "é".as_bytes(), "\u{10FFE9}".as_bytes()];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let bytes: Vec<u8> = (0..random.usize(..8)).flat_map(|_| pieces[random.usize(..7)]).copied().collect();
            assert_eq!(encode(&decode(&bytes)), bytes);
        }
    }

    #[test]
    fn a_stray_byte_is_one_character() {
        assert_eq!(decode(b"caf\xe9 \xc3\xa9").chars().count(), 6);
    }
}
