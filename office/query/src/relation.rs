//! Rows with named columns, as one step of a query hands them to the next.

use std::collections::HashSet;
use std::rc::Rc;

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::{self, Table, name_key};
use deskhand_office_core::text::{listed, quoted};

use crate::value::Value;

pub type Row = Rc<[Value]>;

#[derive(Clone, Default)]
pub struct Relation {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Default)]
pub struct Column {
    pub table: String,
    pub name: String,
    /// The second copy of a `USING` column, which only its table's name reaches.
    pub hidden: bool,
}

impl Column {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn is_in(&self, table: Option<&str>) -> bool {
        table.map_or(!self.hidden, |table| name_key(table) == name_key(&self.table))
    }
}

/// Names match whatever their case, and `_` matches a space.
pub fn find(columns: &[Column], table: Option<&str>, name: &str) -> Result<Option<usize>> {
    let key = name_key(name);
    let mut found = (0..columns.len()).filter(|&at| columns[at].is_in(table) && name_key(&columns[at].name) == key);
    match (found.next(), found.next()) {
        (Some(first), Some(_)) => Err(Error::new(
            format!("more than one column is called {}", quoted(name)),
            format!("Put its table before it, as in {}.{}", columns[first].table, quoted(name)),
        )),
        (first, _) => Ok(first),
    }
}

pub fn no_column(columns: &[Column], name: &str) -> Error {
    let has_several_tables = columns.iter().any(|column| column.table != columns[0].table);
    let names = columns.iter().map(|column| match has_several_tables {
        true => format!("{}.{}", column.table, quoted(&column.name)),
        false => quoted(&column.name),
    });
    let names = listed(names, 60);
    Error::new(
        format!("there is no column {}", quoted(name)),
        format!("Text goes in 'single quotes'. Columns: {names}"),
    )
}

impl Relation {
    pub fn from_table(table: Table) -> Result<Self> {
        let names = table.columns;
        let value = |row: &table::Row, column: usize| {
            Value::from_cell(row.cell(column)).ok_or_else(|| {
                let (name, cell) = (quoted(&names[column]), row.cell(column));
                let cause = format!("column {name} holds {cell}, which is too large or too small to compute with");
                Error::new(cause, format!("Pass --text {name}"))
            })
        };
        let rows = table.rows.into_iter().map(|row| (0..names.len()).map(|column| value(&row, column)).collect());
        Ok(Self { rows: rows.collect::<Result<_>>()?, columns: names.into_iter().map(Column::named).collect() })
    }

    /// Gives each column a name of its own, without which JSON would lose one.
    pub fn into_table(self) -> Table {
        let mut taken = HashSet::new();
        let mut unique = |name: &String| {
            let mut numbered = (1..).map(|n| if n == 1 { name.clone() } else { format!("{name} {n}") });
            numbered.find(|name| taken.insert(name_key(name))).unwrap_or_default()
        };
        let row = |row: Row| table::Row { cells: row.iter().map(Value::to_cell).collect(), ..table::Row::default() };
        Table {
            columns: self.columns.iter().map(|column| unique(&column.name)).collect(),
            rows: self.rows.into_iter().map(row).collect(),
        }
    }

    pub fn keep_distinct(&mut self) {
        let mut seen = HashSet::new();
        self.rows.retain(|row| seen.insert(row.clone()));
    }
}
