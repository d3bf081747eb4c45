//! Rows to be written, from JSON or from a CSV file.

use std::rc::Rc;

use chrono::NaiveTime;
use deskhand_office_core::cli::Context;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_office_core::table::{self, Number, Options, Table, Unit};
use serde::Deserialize;

use crate::value::{Entry, Value};

pub type Rows = Vec<Vec<Entry>>;

pub fn from_json(rows: &[Vec<serde_json::Value>]) -> Result<Rows> {
    rows.iter().map(|row| row.iter().map(Entry::from_json).collect()).collect()
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Csv {
    path: String,
    pub header: Vec<String>,
    pub rows: Rows,
}

impl From<String> for Csv {
    fn from(path: String) -> Self {
        Self { path, header: Vec::new(), rows: Vec::new() }
    }
}

impl Csv {
    pub async fn load(&mut self, context: &mut Context<'_>) -> Result<()> {
        let input = context.input(&self.path).await?;
        if input.format != Format::Text {
            return Err(Error::new("it is not a CSV file", "Make one with `office import FILE > /tmp/rows.csv`")
                .about(&self.path));
        }
        let options = Options::default();
        let grid = context.text_grid(&input, &options)?;
        let table = table::stack(vec![grid], &options, &mut context.notes)?;
        let formats: Vec<_> = (0..table.columns.len()).map(|column| number_format(&table, column)).collect();
        let row = |row: table::Row| {
            formats.iter().enumerate().map(|(column, format)| entry(row.cell(column), format)).collect()
        };
        (self.header, self.rows) = (table.columns, table.rows.into_iter().map(row).collect());
        Ok(())
    }
}

/// Text is never taken for a formula here, since the file may come from anyone.
fn entry(value: &table::Value, format: &Option<Rc<str>>) -> Entry {
    match (value, format) {
        (table::Value::Empty, _) => Entry::Value(Value::Empty),
        (table::Value::Text(text), _) => Entry::Value(Value::Text((**text).into())),
        (table::Value::Bool(truth), _) => Entry::Value(Value::Bool(*truth)),
        (table::Value::Number(number), Some(format)) => Entry::Formatted(number.value, format.clone()),
        (table::Value::Number(number), None) => Entry::Value(Value::Number(number.value)),
        (table::Value::Date(date), _) => Entry::Moment(date.and_time(NaiveTime::MIN)),
        (table::Value::DateTime(moment), _) => Entry::Moment(*moment),
    }
}

/// `None` for plain whole numbers, which may be years or order numbers.
fn number_format(table: &Table, column: usize) -> Option<Rc<str>> {
    let numbers = table
        .rows
        .iter()
        .filter_map(|row| if let table::Value::Number(number) = row.cell(column) { Some(number) } else { None });
    let Number { unit, decimals, .. } = numbers.max_by_key(|number| number.decimals)?;
    let places = if *decimals == 1 && *unit != Unit::Percent { 2 } else { usize::from(*decimals).min(4) };
    let digits = format!("#,##0{}{}", if places > 0 { "." } else { "" }, "0".repeat(places));
    match (unit, unit.currency()) {
        (Unit::Money { written_after: true, .. }, Some(sign)) => Some(format!("{digits}\" {sign}\"")),
        (_, Some(sign)) => Some(format!("\"{sign}\"{digits}")),
        (Unit::Percent, _) => Some(format!("{digits}%")),
        _ => (places > 0).then_some(digits),
    }
    .map(Rc::from)
}
