//! Numbers for lines, equal where the lines count as equal.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::Line;

/// The differences in white space that do not count.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Spaces {
    #[default]
    None,
    CarriageReturn,
    Trailing,
    Amount,
    All,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ignoring {
    pub case: bool,
    pub spaces: Spaces,
    /// Tabs count as the spaces that reach the next multiple of this.
    pub tab_size: Option<usize>,
}

pub fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

impl Ignoring {
    /// The numbers of each text's lines, and how many different ones there are.
    pub(super) fn number<'a>(&self, texts: [&[Line<'a>]; 2]) -> ([Vec<u32>; 2], usize) {
        let mut numbers = HashMap::with_capacity(texts[0].len());
        let keys = texts.map(|lines| {
            let number = |line: &Line<'a>| {
                let next = numbers.len() as u32;
                *numbers.entry(self.key(line)).or_insert(next)
            };
            lines.iter().map(number).collect()
        });
        (keys, numbers.len())
    }

    pub fn key<'a>(&self, line: Line<'a>) -> Cow<'a, [u8]> {
        let trimmed = || &line[..line.iter().rposition(|byte| !is_space(*byte)).map_or(0, |last| last + 1)];
        let mut key: Cow<[u8]> = match self.spaces {
            Spaces::None => line.into(),
            Spaces::CarriageReturn => line.strip_suffix(b"\r\n").unwrap_or(super::without_end(line)).into(),
            Spaces::Trailing => trimmed().into(),
            Spaces::Amount => {
                let mut key: Vec<u8> =
                    trimmed().iter().map(|byte| if is_space(*byte) { b' ' } else { *byte }).collect();
                key.dedup_by(|a, b| *a == b' ' && *b == b' ');
                key.into()
            }
            Spaces::All => line.iter().copied().filter(|byte| !is_space(*byte)).collect(),
        };
        if let Some(size) = self.tab_size.filter(|_| key.contains(&b'\t')) {
            let mut expanded = Vec::new();
            for &byte in key.iter() {
                match byte {
                    b'\t' => expanded.resize((expanded.len() / size + 1) * size, b' '),
                    _ => expanded.push(byte),
                }
            }
            key = expanded.into();
        }
        if self.case {
            key.to_mut().make_ascii_lowercase();
        }
        key
    }
}
