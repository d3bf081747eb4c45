//! What a variable or an element holds.

use std::cmp::Ordering;
use std::rc::Rc;

use super::array::Array;
use super::number::{self, NumberFormat};
use super::pattern::Pattern;
use super::text::{Text, change_case};

#[derive(Clone, Default)]
pub enum Value {
    /// Never used, so it may still become an array.
    #[default]
    Untyped,
    /// Both "" and 0.
    Unassigned,
    Number(f64),
    String(Text),
    /// From outside the program. It counts as a number if it looks like one.
    Input(Text),
    Regex(Rc<Pattern>),
    Array(Rc<Array>),
}

impl Value {
    pub fn input(bytes: &[u8]) -> Self {
        Self::Input(Text::new(bytes))
    }

    #[inline(always)]
    pub fn number(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::String(text) | Self::Input(text) => number::scan(text).0,
            _ => 0.0,
        }
    }

    /// Its value, if it compares as a number.
    #[inline]
    pub fn numeric(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Input(text) => number::exactly(text),
            Self::String(_) | Self::Regex(_) => None,
            _ => Some(0.0),
        }
    }

    #[inline(always)]
    pub fn is_true(&self) -> bool {
        match self {
            Self::Number(number) => *number != 0.0,
            Self::String(text) => !text.is_empty(),
            Self::Input(text) => number::exactly(text).map_or(!text.is_empty(), |number| number != 0.0),
            Self::Regex(pattern) => !pattern.source.is_empty(),
            _ => false,
        }
    }

    #[inline]
    pub fn push_to(&self, out: &mut Vec<u8>, format: &NumberFormat) {
        match self {
            Self::String(text) | Self::Input(text) => out.extend_from_slice(text),
            Self::Number(number) => format.push(out, *number),
            Self::Regex(pattern) => out.extend_from_slice(&pattern.source),
            _ => {}
        }
    }

    #[inline]
    pub fn into_text(self, format: &NumberFormat) -> Text {
        match self {
            Self::String(text) | Self::Input(text) => text,
            other => other.text(format),
        }
    }

    pub fn text(&self, format: &NumberFormat) -> Text {
        if let Self::String(text) | Self::Input(text) = self {
            return text.clone();
        }
        let mut bytes = Vec::new();
        self.push_to(&mut bytes, format);
        bytes.into()
    }

    /// The length of its text, unless it is a number.
    pub fn size(&self) -> usize {
        if let Self::String(text) | Self::Input(text) = self { text.len() } else { 0 }
    }

    /// An array that is only a placeholder, made to pass an untyped variable, is none.
    #[inline]
    pub fn array(&self) -> Option<&Rc<Array>> {
        match self {
            Self::Array(array) if array.is_used() => Some(array),
            _ => None,
        }
    }

    /// `None` if either is NaN.
    pub fn compare(&self, other: &Self, format: &NumberFormat, ignores_case: bool) -> Option<Ordering> {
        if !matches!(other, Self::String(_))
            && let Some(left) = self.numeric()
            && let Some(right) = other.numeric()
        {
            return left.partial_cmp(&right);
        }
        Some(match (self, other) {
            (Self::String(left) | Self::Input(left), Self::String(right) | Self::Input(right)) => {
                compare_texts(left, right, ignores_case)
            }
            _ => compare_texts(&self.text(format), &other.text(format), ignores_case),
        })
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Array(array) if array.is_used() => "array",
            Self::Untyped | Self::Array(_) => "untyped",
            Self::Unassigned => "unassigned",
            Self::Number(_) => "number",
            Self::Input(_) if self.numeric().is_some() => "strnum",
            Self::String(_) | Self::Input(_) => "string",
            Self::Regex(_) => "regexp",
        }
    }
}

pub fn compare_texts(left: &[u8], right: &[u8], ignores_case: bool) -> Ordering {
    if ignores_case { change_case(left, false, false).cmp(&change_case(right, false, false)) } else { left.cmp(right) }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Number(truth.into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<&str> for Value {
    fn from(string: &str) -> Self {
        Self::String(string.into())
    }
}
