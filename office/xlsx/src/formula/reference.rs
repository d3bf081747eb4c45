//! `A1`, `$A$1:B2`, `A:C` and `1:3`.

use std::fmt;

use crate::address::{Area, Axis, LAST_COLUMN, LAST_ROW, Shift, column_name};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Coordinate {
    index: u32,
    is_fixed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference {
    /// `None` for whole columns.
    rows: Option<[Coordinate; 2]>,
    columns: Option<[Coordinate; 2]>,
    pub is_range: bool,
}

impl Reference {
    /// The reference that `text` starts with, and its length.
    pub fn at_start(text: &str) -> Option<(Self, usize)> {
        let (column, row, rest) = corner(text);
        if let Some((last_column, last_row, after)) = rest.strip_prefix(':').map(corner)
            && (column.is_some(), row.is_some()) == (last_column.is_some(), last_row.is_some())
            && column.or(row).is_some()
            && ends_word(after)
        {
            let pair = |one: Option<Coordinate>, other: Option<Coordinate>| {
                one.zip(other).map(|(one, other)| if one.index <= other.index { [one, other] } else { [other, one] })
            };
            let range = Self { rows: pair(row, last_row), columns: pair(column, last_column), is_range: true };
            return Some((range, text.len() - after.len()));
        }
        let cell = Self { rows: Some([row?; 2]), columns: Some([column?; 2]), is_range: false };
        ends_word(rest).then_some((cell, text.len() - rest.len()))
    }

    pub fn fixed(area: Area) -> Self {
        let pair = |first, last| Some([first, last].map(|index| Coordinate { index, is_fixed: true }));
        Self { rows: pair(area.top, area.bottom), columns: pair(area.left, area.right), is_range: area.size() > 1 }
    }

    pub fn area(self) -> Area {
        let span = |pair: Option<[Coordinate; 2]>, last| {
            pair.map_or((1, last), |[one, other]| (one.index.min(other.index), one.index.max(other.index)))
        };
        let ((top, bottom), (left, right)) = (span(self.rows, LAST_ROW), span(self.columns, LAST_COLUMN));
        Area { top, left, bottom, right }
    }

    pub fn has_fixed_rows(self) -> bool {
        self.rows.iter().flatten().all(|row| row.is_fixed)
    }

    /// As if copied by so many rows and columns. Past an edge it comes round, as in a file's shared formulas and names.
    pub fn copied(self, rows: i64, columns: i64) -> Self {
        let moved = |pair: Option<[Coordinate; 2]>, by: i64, last: u32| {
            let index = |from: u32| (i64::from(from) - 1 + by).rem_euclid(last.into()) as u32 + 1;
            pair.map(|pair| {
                pair.map(|one| if one.is_fixed { one } else { Coordinate { index: index(one.index), ..one } })
            })
        };
        Self { rows: moved(self.rows, rows, LAST_ROW), columns: moved(self.columns, columns, LAST_COLUMN), ..self }
    }

    /// `None` if its cells are gone.
    pub fn shifted(self, shift: Shift) -> Option<Self> {
        let is_whole = if shift.axis == Axis::Rows { self.rows } else { self.columns }.is_none();
        if is_whole {
            return Some(self);
        }
        Some(self.with_span(shift.axis, shift.span(shift.axis.span(self.area()))?))
    }

    pub fn with_span(mut self, axis: Axis, span: (u32, u32)) -> Self {
        if let Some([first, last]) = if axis == Axis::Rows { &mut self.rows } else { &mut self.columns } {
            (first.index, last.index) = span;
        }
        self
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |coordinate: Coordinate| if coordinate.is_fixed { "$" } else { "" };
        for (end, separator) in ["", ":"].iter().enumerate().take(1 + usize::from(self.is_range)) {
            formatter.write_str(separator)?;
            if let Some(columns) = self.columns {
                write!(formatter, "{}{}", sign(columns[end]), column_name(columns[end].index))?;
            }
            if let Some(rows) = self.rows {
                write!(formatter, "{}{}", sign(rows[end]), rows[end].index)?;
            }
        }
        Ok(())
    }
}

/// A column, a row, or both, and the text after them.
fn corner(text: &str) -> (Option<Coordinate>, Option<Coordinate>, &str) {
    let letter = |byte: u8| byte.is_ascii_alphabetic().then(|| u32::from(byte.to_ascii_uppercase() - b'A') + 1);
    let (column, rest) = coordinate(text, 26, LAST_COLUMN, letter);
    let (row, rest) = coordinate(rest, 10, LAST_ROW, |byte| char::from(byte).to_digit(10));
    (column, row, rest)
}

fn coordinate(text: &str, base: u32, last: u32, digit: impl Fn(u8) -> Option<u32>) -> (Option<Coordinate>, &str) {
    let digits = text.strip_prefix('$').unwrap_or(text);
    let add = |(index, length): (u32, usize), digit| (index.saturating_mul(base).saturating_add(digit), length + 1);
    match digits.bytes().map_while(digit).fold((0, 0), add) {
        (index @ 1.., length) if index <= last => {
            (Some(Coordinate { index, is_fixed: digits.len() < text.len() }), &digits[length..])
        }
        _ => (None, text),
    }
}

fn ends_word(rest: &str) -> bool {
    !rest.starts_with(|letter| super::tokens::is_in_word(letter) || matches!(letter, '(' | '[' | '!'))
}
