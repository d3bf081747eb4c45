//! Turns the values of one column into columns.

use std::collections::{BTreeSet, HashMap};

use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::table::check_size;
use deskhand_office_core::text::{listed, quoted};

use crate::relation::{Column, Relation, find, no_column};
use crate::value::Value;

const MOST_COLUMNS: usize = 1000;

/// The last of the other columns fills the cells, and the rest label the rows, which keep their order.
pub fn spread(long: &Relation, name: &str) -> Result<Relation> {
    let across = find(&long.columns, None, name)?.ok_or_else(|| no_column(&long.columns, name))?;
    let mut labels: Vec<usize> = (0..long.columns.len()).filter(|&at| at != across).collect();
    let Some(figure) = labels.pop() else {
        return Err(Error::new("--pivot needs a column to fill the cells", "Select one last, such as sum(Amount)"));
    };
    let heads = Vec::from_iter(long.rows.iter().map(|row| &row[across]).collect::<BTreeSet<_>>());
    if heads.len() > MOST_COLUMNS {
        let cause = format!("{} has over {MOST_COLUMNS} values, each of which would be a column", quoted(name));
        return Err(Error::new(cause, "Group it more coarsely, or pivot on another column"));
    }

    let (mut places, mut rows) = (HashMap::new(), Vec::new());
    for row in &long.rows {
        let label: Vec<&Value> = labels.iter().map(|&at| &row[at]).collect();
        let place = *places.entry(label.clone()).or_insert_with(|| {
            rows.push(label.iter().copied().map(Some).chain(heads.iter().map(|_| None)).collect::<Vec<_>>());
            rows.len() - 1
        });
        check_size(rows.len() * heads.len(), 0)?;
        let column = labels.len() + heads.partition_point(|&head| *head < row[across]);
        if rows[place][column].replace(&row[figure]).is_some() {
            let cell = listed(label.into_iter().chain([&row[across]]).map(|value| quoted(&value.to_string())), 8);
            let next_step = "GROUP BY all columns but the last, and make that one a sum() or count()";
            return Err(Error::new(format!("--pivot has several values for {cell}"), next_step));
        }
    }
    let heads =
        heads.iter().map(|head| Column::named(if head.is_null() { "(empty)".into() } else { head.to_string() }));
    // The figures were one column, so they should still show the same decimals.
    let scales = long.rows.iter().filter_map(|row| row[figure].number().ok()).map(|number| number.scale());
    let scale = scales.max().unwrap_or(0);
    let filled = |row: Vec<Option<&Value>>| {
        let mut row: Vec<Value> = row.into_iter().map(|cell| cell.cloned().unwrap_or_default()).collect();
        for cell in &mut row[labels.len()..] {
            if let Value::Number(number) = cell {
                number.rescale(scale);
            }
        }
        row.into()
    };
    Ok(Relation {
        columns: labels.iter().map(|&at| long.columns[at].clone()).chain(heads).collect(),
        rows: rows.into_iter().map(filled).collect(),
    })
}
