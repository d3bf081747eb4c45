//! The part of a table reference between its outer brackets, as in `Sales[[#Totals],[Amount]]`.

use std::fmt;

use super::TableShape;
use super::tokens::bracketed;
use crate::address::{Area, same_name};

const THIS_ROW: &str = "#This Row";

#[derive(Debug, Default)]
pub struct Selector {
    /// Such as `#Headers`. With none, the data rows are meant.
    parts: Vec<String>,
    /// None, one, or the first and the last.
    pub columns: Vec<String>,
}

impl Selector {
    pub fn of_column(name: &str) -> Self {
        Self { parts: Vec::new(), columns: vec![name.into()] }
    }

    pub fn parse(text: &str) -> Self {
        let mut selector = Self::default();
        let mut rest = text.strip_prefix('@').inspect(|_| selector.parts.push(THIS_ROW.into())).unwrap_or(text);
        if !rest.trim_start().starts_with('[') {
            selector.add(rest);
            return selector;
        }
        while let Some((start, length)) = rest.find('[').and_then(|start| Some((start, bracketed(&rest[start..])?))) {
            selector.add(&rest[start + 1..start + length - 1]);
            rest = &rest[start + length..];
        }
        selector
    }

    fn add(&mut self, item: &str) {
        if item.starts_with('#') {
            self.parts.push(item.into());
        } else if !item.is_empty() {
            let mut letters = item.chars();
            let unescaped =
                std::iter::from_fn(|| letters.next().and_then(|l| if l == '\'' { letters.next() } else { Some(l) }));
            self.columns.push(unescaped.collect());
        }
    }

    /// The cells that it means in a formula on `row`. `None` if the table lacks them.
    pub fn area(&self, table: &TableShape, row: u32) -> Option<Area> {
        let (whole, data) = (table.area, table.data);
        let part = |name: &String| match name.to_lowercase().as_str() {
            "#all" => Some(whole),
            "#data" => Some(data),
            "#headers" => (whole.top < data.top).then(|| whole.row(whole.top)),
            "#totals" => (whole.bottom > data.bottom).then(|| whole.row(whole.bottom)),
            "#this row" => whole.overlap(whole.row(row)),
            _ => None,
        };
        let rows =
            if self.parts.is_empty() { data } else { self.parts.iter().filter_map(part).reduce(Area::joined)? };
        let column = |name: &String| {
            let index = table.columns.iter().position(|known| same_name(known, name))?;
            Some(rows.column(whole.left + index as u32))
        };
        let columns: Option<Vec<_>> = self.columns.iter().map(column).collect();
        Some(columns?.into_iter().reduce(Area::joined).unwrap_or(rows))
    }
}

/// With its outer brackets, as a file spells it.
impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |name: &String| {
            ["'", "[", "]", "#", "@"].iter().fold(name.clone(), |name, sign| name.replace(sign, &format!("'{sign}")))
        };
        let columns: Vec<_> = self.columns.iter().map(|name| format!("[{}]", escaped(name))).collect();
        let mut items: Vec<_> = self.parts.iter().map(|part| format!("[{part}]")).collect();
        items.extend((!columns.is_empty()).then(|| columns.join(":")));
        match self.parts.len() + self.columns.len() {
            1 => formatter.write_str(&items[0]),
            _ => write!(formatter, "[{}]", items.join(",")),
        }
    }
}
