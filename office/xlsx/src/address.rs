//! Places on a sheet, and how inserting or deleting moves them. Rows and columns count from 1.

use std::fmt;

use crate::formula::Reference;

pub const LAST_ROW: u32 = 1_048_576;
pub const LAST_COLUMN: u32 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Area {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl Position {
    pub const FIRST: Self = Self { row: 1, column: 1 };

    pub fn area(self) -> Area {
        self.extended(1, 1)
    }

    /// The area that starts here. It can reach past the edge of the sheet: see [`Area::fits`].
    pub fn extended(self, height: usize, width: usize) -> Area {
        let last = |first: u32, size: usize| first.saturating_add(size.max(1) as u32 - 1);
        Area { top: self.row, left: self.column, bottom: last(self.row, height), right: last(self.column, width) }
    }
}

impl Area {
    pub const WHOLE: Self = Self { top: 1, left: 1, bottom: LAST_ROW, right: LAST_COLUMN };

    pub fn parse(text: &str) -> Option<Self> {
        Reference::at_start(text).filter(|(_, length)| *length == text.len()).map(|(reference, _)| reference.area())
    }

    pub fn start(self) -> Position {
        Position { row: self.top, column: self.left }
    }

    pub fn height(self) -> usize {
        (self.bottom + 1 - self.top) as usize
    }

    pub fn width(self) -> usize {
        (self.right + 1 - self.left) as usize
    }

    pub fn size(self) -> u64 {
        self.height() as u64 * self.width() as u64
    }

    pub fn fits(self) -> bool {
        self.bottom <= LAST_ROW && self.right <= LAST_COLUMN
    }

    pub fn row(self, row: u32) -> Self {
        Self { top: row, bottom: row, ..self }
    }

    pub fn column(self, column: u32) -> Self {
        Self { left: column, right: column, ..self }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (top, left) = (self.top.max(other.top), self.left.max(other.left));
        let (bottom, right) = (self.bottom.min(other.bottom), self.right.min(other.right));
        (top <= bottom && left <= right).then_some(Self { top, left, bottom, right })
    }

    pub fn meets(self, other: Self) -> bool {
        self.overlap(other).is_some()
    }

    pub fn holds(self, other: Self) -> bool {
        self.overlap(other) == Some(other)
    }

    pub fn joined(self, other: Self) -> Self {
        let (top, left) = (self.top.min(other.top), self.left.min(other.left));
        Self { top, left, bottom: self.bottom.max(other.bottom), right: self.right.max(other.right) }
    }

    pub fn positions(self) -> impl Iterator<Item = Position> {
        (self.top..=self.bottom)
            .flat_map(move |row| (self.left..=self.right).map(move |column| Position { row, column }))
    }

    /// As a formula on any sheet would name it: `'My sheet'!$A$1:$B$2`.
    pub fn fixed_on(self, sheet: &str) -> String {
        format!("{}!{}", quote_sheet(sheet), Reference::fixed(self))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", column_name(self.column), self.row)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size() {
            1 => self.start().fmt(formatter),
            _ => write!(formatter, "{}:{}", self.start(), Position { row: self.bottom, column: self.right }),
        }
    }
}

pub fn column_name(column: u32) -> String {
    let mut name = if column > 26 { column_name((column - 1) / 26) } else { String::new() };
    name.push(char::from(b'A' + ((column - 1) % 26) as u8));
    name
}

/// Whether a word can stand in a formula without being taken for a cell or a value.
pub fn is_plain_name(name: &str) -> bool {
    let is_r1c1 = name.starts_with(['R', 'C', 'r', 'c'])
        && matches!(name.replace(|letter: char| letter.is_ascii_digit(), "").to_uppercase().as_str(), "R" | "C" | "RC");
    name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_' || letter == '.')
        && Area::parse(name).is_none()
        && !is_r1c1
        && !["TRUE", "FALSE"].iter().any(|word| word.eq_ignore_ascii_case(name))
}

pub fn quote_sheet(name: &str) -> String {
    if is_plain_name(name) { name.into() } else { format!("'{}'", name.replace('\'', "''")) }
}

/// Names of sheets, tables and columns ignore case.
pub fn same_name(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    pub fn last(self) -> u32 {
        if self == Self::Rows { LAST_ROW } else { LAST_COLUMN }
    }

    pub fn span(self, area: Area) -> (u32, u32) {
        if self == Self::Rows { (area.top, area.bottom) } else { (area.left, area.right) }
    }

    pub fn with_span(self, area: Area, (first, last): (u32, u32)) -> Area {
        match self {
            Self::Rows => Area { top: first, bottom: last, ..area },
            Self::Columns => Area { left: first, right: last, ..area },
        }
    }
}

/// The insertion or deletion of `count` rows or columns, of which `at` is the first.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub axis: Axis,
    pub at: u32,
    pub count: u32,
    pub deletes: bool,
}

impl Shift {
    /// `None` if nothing is left of it. A span that runs to the edge of the sheet still does.
    pub fn span(self, (first, last): (u32, u32)) -> Option<(u32, u32)> {
        let moved = |index: u32, if_deleted: u32| match self.deletes {
            _ if index < self.at => index,
            false => index + self.count,
            true if index < self.at + self.count => if_deleted,
            true => index - self.count,
        };
        let edge = self.axis.last();
        let new_last = if last == edge && first < last { edge } else { moved(last, self.at - 1).min(edge) };
        Some((moved(first, self.at), new_last)).filter(|(first, last)| first <= last)
    }

    pub fn index(self, index: u32) -> Option<u32> {
        self.span((index, index)).map(|(moved, _)| moved)
    }

    pub fn area(self, area: Area) -> Option<Area> {
        self.span(self.axis.span(area)).map(|span| self.axis.with_span(area, span))
    }

    /// Whether the area would neither move nor go as a whole.
    pub fn cuts(self, area: Area) -> bool {
        self.area(area).is_some_and(|moved| moved.size() != area.size())
    }
}
