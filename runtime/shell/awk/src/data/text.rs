//! Strings of bytes. Most fields are short enough to need no allocation.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::rc::Rc;

use deskhand_shell_kit::text;

use super::memory;

const SHORT: usize = 22;
const OVERHEAD: usize = 32;

#[derive(Clone)]
pub enum Text {
    Short(u8, [u8; SHORT]),
    Long(Rc<Long>),
}

pub struct Long {
    bytes: Vec<u8>,
    /// 0 until it is counted. With `cursor`, it keeps a loop over the characters from taking quadratic time.
    characters: Cell<u32>,
    /// The index of a character, and its offset.
    cursor: Cell<(u32, u32)>,
}

impl Drop for Long {
    fn drop(&mut self) {
        memory::release(self.bytes.len() + OVERHEAD);
    }
}

impl Text {
    pub const EMPTY: Self = Self::Short(0, [0; SHORT]);

    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        if bytes.len() > SHORT {
            return Self::long(bytes.to_vec());
        }
        let mut short = [0; SHORT];
        short[..bytes.len()].copy_from_slice(bytes);
        Self::Short(bytes.len() as u8, short)
    }

    fn long(bytes: Vec<u8>) -> Self {
        memory::hold(bytes.len() + OVERHEAD);
        Self::Long(Rc::new(Long { bytes, characters: Cell::new(0), cursor: Cell::new((0, 0)) }))
    }

    /// Grows in place if nothing else holds it.
    pub fn append(&mut self, more: &[u8]) {
        if let Self::Long(long) = self
            && let Some(long) = Rc::get_mut(long)
        {
            memory::hold(more.len());
            long.bytes.extend_from_slice(more);
            let counted = long.characters.get();
            long.characters.set(if counted > 0 && more.is_ascii() { counted + more.len() as u32 } else { 0 });
            long.cursor.take();
        } else {
            *self = [self, more].concat().into();
        }
    }

    pub fn character_count(&self) -> usize {
        let Self::Long(long) = self else { return character_count(self) };
        if long.characters.get() == 0 {
            long.characters.set(character_count(self) as u32);
        }
        long.characters.get() as usize
    }

    /// The bytes of some characters, which must exist.
    pub fn offsets(&self, characters: Range<usize>) -> Range<usize> {
        if self.character_count() == self.len() {
            return characters;
        }
        let forward = |from: usize, count: usize| (0..count).fold(from, |at, _| at + character_length(&self[at..]));
        let start = match self {
            Self::Short(..) => forward(0, characters.start),
            Self::Long(long) => {
                let (index, offset) = long.cursor.get();
                let start = match characters.start.checked_sub(index as usize) {
                    Some(count) => forward(offset as usize, count),
                    None => (characters.start..index as usize).fold(offset as usize, |at, _| previous(self, at)),
                };
                long.cursor.set((characters.start as u32, start as u32));
                start
            }
        };
        start..forward(start, characters.len())
    }
}

/// The length of the first character. A stray byte is one.
pub fn character_length(bytes: &[u8]) -> usize {
    let length = bytes.first().map_or(1, |lead| lead.leading_ones() as usize);
    if length > 1 && bytes.get(..length).is_some_and(|bytes| str::from_utf8(bytes).is_ok()) { length } else { 1 }
}

fn previous(bytes: &[u8], at: usize) -> usize {
    at - (2..=at.min(4)).find(|length| character_length(&bytes[at - length..]) == *length).unwrap_or(1)
}

pub fn character_count(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        return bytes.len();
    }
    bytes.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum()
}

/// Changes each character that has a single counterpart, as `towupper` does.
pub fn change_case(bytes: &[u8], to_upper: bool, is_bytes: bool) -> Text {
    if is_bytes || bytes.is_ascii() {
        return if to_upper { bytes.to_ascii_uppercase() } else { bytes.to_ascii_lowercase() }.into();
    }
    let mut changed = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let other = match to_upper {
                true if c.to_uppercase().len() > 1 => None,
                true => c.to_uppercase().next(),
                false => c.to_lowercase().next(),
            };
            changed.extend_from_slice(other.unwrap_or(c).encode_utf8(&mut [0; 4]).as_bytes());
        }
        changed.extend_from_slice(chunk.invalid());
    }
    changed.into()
}

impl Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Short(length, bytes) => &bytes[..usize::from(*length).min(SHORT)],
            Self::Long(long) => &long.bytes,
        }
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        if bytes.len() > SHORT { Self::long(bytes) } else { Self::new(&bytes) }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        Self::new(&text::encode(string))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&text::decode(self))
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self);
    }
}

#[cfg(test)]
mod tests {
    use super::{Text, character_count};

    #[test]
    fn characters_are_found_in_any_order() {
        let pieces: [&[u8]; 5] = [b"a", b"\xff", "é".as_bytes(), "€".as_bytes(), "😀".as_bytes()];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let characters: Vec<_> = (0..random.usize(1..40)).map(|_| pieces[random.usize(..5)]).collect();
            let text = Text::from(characters.concat());
            assert_eq!(character_count(&text), characters.len());
            for _ in 0..20 {
                let start = random.usize(..characters.len());
                let end = random.usize(start..=characters.len());
                assert_eq!(text[text.offsets(start..end)], characters[start..end].concat());
            }
        }
    }
}
