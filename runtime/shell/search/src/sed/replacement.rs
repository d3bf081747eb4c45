//! The right-hand side of `s`.

use std::ops::Range;

use deskhand_shell_kit::{Failure, text};
use deskhand_shell_patterns::Captures;

use super::check_size;

pub struct Replacement {
    parts: Vec<Part>,
    /// The highest group that it names.
    pub last_group: usize,
}

enum Part {
    Text(Vec<u8>),
    Group(usize),
    /// `\U`, `\L` or `\E`.
    Rest(Option<Case>),
    /// `\u` or `\l`.
    Next(Case),
}

#[derive(Clone, Copy)]
enum Case {
    Upper,
    Lower,
}

impl Case {
    fn apply(self, c: char) -> char {
        let (mut upper, mut lower) = (c.to_uppercase(), c.to_lowercase());
        match self {
            Self::Upper if upper.len() == 1 => upper.next(),
            Self::Upper => None,
            Self::Lower => lower.next(),
        }
        .unwrap_or(c)
    }
}

impl Replacement {
    pub fn parse(mut rest: &[u8]) -> Self {
        let (mut parts, mut last_group) = (Vec::new(), 0);
        while let Some(&byte) = rest.split_off_first() {
            let escaped = if byte == b'\\' { rest.split_off_first().copied() } else { None };
            let part = match (escaped, parts.last_mut()) {
                (None, _) if byte == b'&' => Part::Group(0),
                (Some(digit @ b'0'..=b'9'), _) => {
                    last_group = last_group.max(usize::from(digit - b'0'));
                    Part::Group(usize::from(digit - b'0'))
                }
                (Some(b'U'), _) => Part::Rest(Some(Case::Upper)),
                (Some(b'L'), _) => Part::Rest(Some(Case::Lower)),
                (Some(b'E'), _) => Part::Rest(None),
                (Some(b'u'), _) => Part::Next(Case::Upper),
                (Some(b'l'), _) => Part::Next(Case::Lower),
                (_, Some(Part::Text(text))) => {
                    text.push(escaped.unwrap_or(byte));
                    continue;
                }
                _ => Part::Text(vec![escaped.unwrap_or(byte)]),
            };
            parts.push(part);
        }
        Self { parts, last_group }
    }

    /// `groups` is read only if [`Self::last_group`] is not 0.
    pub fn expand(
        &self,
        line: &[u8],
        whole: Range<usize>,
        groups: &Captures,
        out: &mut Vec<u8>,
    ) -> Result<(), Failure> {
        let (mut rest, mut next) = (None, None);
        for part in &self.parts {
            let piece = match part {
                Part::Text(text) => text,
                Part::Group(0) => &line[whole.clone()],
                Part::Group(group) => &line[groups.get(*group).unwrap_or_default()],
                Part::Rest(case) => {
                    (rest, next) = (*case, None);
                    continue;
                }
                Part::Next(case) => {
                    next = Some(*case);
                    continue;
                }
            };
            if rest.is_none() && next.is_none() {
                out.extend_from_slice(piece);
            } else {
                let convert = |c| next.take().or(rest).map_or(c, |case: Case| case.apply(c));
                out.extend_from_slice(&text::encode(&text::decode(piece).chars().map(convert).collect::<String>()));
            }
            check_size(out)?;
        }
        Ok(())
    }
}
