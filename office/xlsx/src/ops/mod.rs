//! The operations of `office edit`, one family to a file.

mod append;
mod cells;
mod chart;
mod chart_changes;
mod layout;
mod rows;
mod rules;
mod sheets;
mod shift;
mod sort;
mod tables;

use deskhand_office_core::cli::Context;
use deskhand_office_core::error::Result;
use serde::Deserialize;

pub use cells::fill;
pub use chart_changes::title as chart_title;
pub use layout::restyle;

use crate::book::{Book, split_sheet};
use crate::pivot;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Operation {
    Set(cells::Set),
    Append(append::Append),
    Clear { range: String },
    Insert { range: String },
    Delete { range: String },
    Sort { range: String, by: Vec<String> },
    Style(layout::Style),
    Width { range: String, width: Option<f64> },
    Merge { range: String },
    Unmerge { range: String },
    Freeze { at: String },
    Name { name: String, range: String },
    Table(tables::NewTable),
    Conditional(rules::Conditional),
    Validate(rules::Validate),
    Chart(chart::NewChart),
    Pivot(pivot::NewPivot),
    ChangeChart(chart_changes::Change),
    DeleteChart { chart: chart_changes::Which },
    DeletePivot { at: String },
    DeleteConditional { range: String },
    DeleteValidation { range: String },
    AddSheet { name: String },
    RenameSheet { name: String, to: String },
    MoveSheet { name: String, position: usize },
    DeleteSheet { name: String },
    Recalculate {},
}

impl Operation {
    /// Reads the CSV file that it names, if any.
    pub async fn load(&mut self, context: &mut Context<'_>) -> Result<()> {
        match self {
            Self::Set(cells::Set { csv: Some(csv), .. }) | Self::Append(append::Append { csv: Some(csv), .. }) => {
                csv.load(context).await
            }
            _ => Ok(()),
        }
    }

    /// Where it puts something, if that can be the first thing on a sheet.
    fn destination(&self) -> Option<&str> {
        match self {
            Self::Set(set) => Some(&set.range),
            Self::Chart(chart) => Some(&chart.at),
            Self::Pivot(pivot) => Some(&pivot.at),
            _ => None,
        }
    }

    fn apply(self, book: &mut Book) -> Result<()> {
        match self {
            Self::Set(set) => set.apply(book),
            Self::Append(append) => append.apply(book),
            Self::Clear { range } => cells::clear(book, &range),
            Self::Insert { range } => shift::whole(book, &range, false),
            Self::Delete { range } => shift::whole(book, &range, true),
            Self::Sort { range, by } => sort::apply(book, &range, &by),
            Self::Style(style) => style.apply(book),
            Self::Width { range, width } => layout::width(book, &range, width),
            Self::Merge { range } => layout::merge(book, &range),
            Self::Unmerge { range } => layout::unmerge(book, &range),
            Self::Freeze { at } => layout::freeze(book, &at),
            Self::Name { name, range } => tables::define_name(book, &name, &range),
            Self::Table(table) => table.apply(book),
            Self::Conditional(rule) => rule.apply(book),
            Self::Validate(rule) => rule.apply(book),
            Self::Chart(chart) => chart.apply(book),
            Self::Pivot(pivot) => pivot.apply(book),
            Self::ChangeChart(change) => change.apply(book),
            Self::DeleteChart { chart } => chart_changes::delete(book, &chart),
            Self::DeletePivot { at } => pivot::delete(book, &at),
            Self::DeleteConditional { range } => rules::delete(book, &range, rules::CONDITIONAL),
            Self::DeleteValidation { range } => rules::delete(book, &range, rules::VALIDATION),
            Self::AddSheet { name } => sheets::add(book, &name),
            Self::RenameSheet { name, to } => sheets::rename(book, &name, &to),
            Self::MoveSheet { name, position } => sheets::move_to(book, &name, position),
            Self::DeleteSheet { name } => sheets::delete(book, &name),
            Self::Recalculate {} => {
                book.doubts_results = true;
                Ok(())
            }
        }
    }
}

/// In a workbook that `is_new`, a sheet comes into being when something is put on it.
pub fn apply(book: &mut Book, operations: Vec<Operation>, is_new: bool) -> Result<()> {
    if is_new {
        sheets::start(&mut book.sheets[0]);
    }
    for (index, operation) in operations.into_iter().enumerate() {
        let about = |error: deskhand_office_core::error::Error| error.about(&format!("operation {}", index + 1));
        let named = operation
            .destination()
            .and_then(|range| split_sheet(range).0)
            .filter(|name| is_new && book.sheet_named(name).is_err());
        match (&operation, named) {
            (Operation::AddSheet { name }, _) if is_new && index == 0 => sheets::rename(book, "Sheet1", name),
            (_, Some(name)) if index == 0 => sheets::rename(book, "Sheet1", &name).and_then(|()| operation.apply(book)),
            (_, Some(name)) => sheets::add(book, &name).and_then(|()| operation.apply(book)),
            (_, None) => operation.apply(book),
        }
        .map_err(about)?;
    }
    Ok(())
}
