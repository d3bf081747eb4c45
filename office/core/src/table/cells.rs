//! Collects the cells of a sheet, which may come in any order.

use std::collections::BTreeMap;

use super::{Grid, Row, Value, check_size};
use crate::error::Result;

#[derive(Default)]
pub struct Cells {
    rows: BTreeMap<u32, Vec<Value>>,
    /// The row being filled, which is kept out of the map to spare a search for each cell.
    current: (u32, Vec<Value>),
    count: usize,
    text_bytes: usize,
}

impl Cells {
    /// Positions count from 0.
    pub fn put(&mut self, (row, column): (u32, u32), value: Value) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        if row != self.current.0 {
            let is_known = self.rows.last_key_value().is_some_and(|(last, _)| row <= *last);
            let cells = is_known
                .then(|| self.rows.remove(&row))
                .flatten()
                .unwrap_or_else(|| Vec::with_capacity(self.current.1.len().min(64)));
            self.move_to((row, cells));
        }
        let (cells, column) = (&mut self.current.1, column as usize);
        let length = cells.len().max(column.saturating_add(1));
        self.count = self.count.saturating_add(length - cells.len());
        self.text_bytes += value.text().map_or(0, str::len);
        check_size(self.count, self.text_bytes)?;
        if column == cells.len() {
            cells.push(value);
        } else {
            cells.resize_with(length, Value::default);
            cells[column] = value;
        }
        Ok(())
    }

    pub fn row(&self, row: u32) -> &[Value] {
        if row == self.current.0 { &self.current.1 } else { self.rows.get(&row).map_or(&[], Vec::as_slice) }
    }

    fn move_to(&mut self, next: (u32, Vec<Value>)) {
        let (row, cells) = std::mem::replace(&mut self.current, next);
        if !cells.is_empty() {
            self.rows.insert(row, cells);
        }
    }

    pub fn into_grid(mut self) -> Grid {
        self.move_to(Default::default());
        let mut next = 0;
        let rows = self.rows.into_iter().map(|(index, cells)| {
            let follows_gap = index > next;
            next = index.saturating_add(1);
            Row { line: next, follows_gap, cells, ..Row::default() }
        });
        Grid { rows: rows.collect(), ..Grid::default() }
    }
}
