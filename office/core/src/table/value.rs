//! One cell.

use std::fmt;

use chrono::{NaiveDate, NaiveDateTime};
use compact_str::CompactString;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Number, date, number};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Empty,
    /// A short text needs no allocation, and every number of a CSV file starts as one.
    Text(CompactString),
    Number(Number),
    Bool(bool),
    Date(NaiveDate),
    DateTime(NaiveDateTime),
}

impl Value {
    /// Takes out what would make two values that look the same differ: padding, line ends, composed accents.
    pub fn from_text(text: &str) -> Self {
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte);
        if !text.is_empty() && text.bytes().all(is_plain) && !text.starts_with(' ') && !text.ends_with(' ') {
            return Self::Text(text.into());
        }
        let text = text.trim_matches(|letter: char| {
            letter.is_whitespace() || matches!(letter, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
        });
        if text.is_empty() {
            return Self::Empty;
        }
        if text.bytes().all(|byte| byte.is_ascii() && byte != b'\r') {
            return Self::Text(text.into());
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ");
        // Composing would also swap the compatibility ideographs that Japanese and Korean names rely on.
        let keep = is_nfc(&text) || text.contains(|letter| matches!(letter, '\u{f900}'..='\u{faff}'));
        Self::Text(if keep { text } else { text.nfc().collect() }.into())
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn looks_like_number(&self) -> bool {
        matches!(self, Self::Number(_)) || self.text().is_some_and(number::is_number)
    }

    pub(super) fn looks_like_date(&self) -> bool {
        matches!(self, Self::Date(_) | Self::DateTime(_)) || self.text().is_some_and(|text| date::read(text).is_some())
    }

    /// A number or a date, typed or still spelled out.
    pub(super) fn is_figure(&self) -> bool {
        self.looks_like_number() || self.looks_like_date()
    }

    /// A way of writing "no value", or a spreadsheet's error.
    pub(super) fn is_placeholder(&self) -> bool {
        const PLACEHOLDERS: [&str; 20] = [
            "-", "--", "–", "—", "?", "n/a", "na", "n.a.", "k.a.", "nan", "null", "none", r"\N", "#N/A", "#DIV/0!",
            "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!",
        ];
        // The accounting format shows nothing as "$ -".
        let text = self.text().map(|text| text.trim_matches(['$', '€', '£', '¥', ' ']));
        text.is_some_and(|text| PLACEHOLDERS.iter().any(|known| known.eq_ignore_ascii_case(text)))
    }
}

/// The plain spelling that programs and spreadsheets both read.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => formatter.write_str(text),
            Self::Number(number) => number.fmt(formatter),
            Self::Bool(truth) => truth.fmt(formatter),
            Self::Date(date) => date.fmt(formatter),
            Self::DateTime(moment) => moment.fmt(formatter),
        }
    }
}
