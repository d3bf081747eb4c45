//! The "XML Spreadsheet" format of Excel 2003, also called SpreadsheetML.

use chrono::{NaiveDateTime, NaiveTime};
use roxmltree::Node;

use crate::error::Result;
use crate::table::cells::Cells;
use crate::table::{Grid, Number, Value, check_size};
use crate::xml::{self, Element};

pub fn read(text: &str) -> Result<Vec<Grid>> {
    let document = xml::parse(text.trim_start())?;
    let (mut grids, mut cells) = (Vec::new(), 0);
    for (number, sheet) in (1..).zip(document.root_element().all("Worksheet")) {
        let name = sheet.get("Name").map_or_else(|| format!("Sheet{number}"), String::from);
        let grid = Grid { name, ..grid(sheet)? };
        cells += grid.rows.iter().map(|row| row.cells.len()).sum::<usize>();
        check_size(cells, 0)?;
        grids.push(grid);
    }
    Ok(grids)
}

fn grid(sheet: Node) -> Result<Grid> {
    let number = |node: Node, name| node.get(name).and_then(|number| number.parse::<u32>().ok());
    // Rows and cells follow on from the one before, unless they give their place.
    let place = |node, next: u32| number(node, "Index").map_or(next, |index| index.saturating_sub(1));
    let after = |node, place: u32, span| place.saturating_add(1).saturating_add(number(node, span).unwrap_or(0));
    let (mut cells, mut next_row) = (Cells::default(), 0);
    for row in sheet.all("Table").flat_map(|table| table.all("Row")) {
        let (index, mut next_column) = (place(row, next_row), 0);
        for cell in row.all("Cell") {
            let column = place(cell, next_column);
            cells.put((index, column), value(cell))?;
            next_column = after(cell, column, "MergeAcross");
        }
        next_row = after(row, index, "Span");
    }
    Ok(cells.into_grid())
}

fn value(cell: Node) -> Value {
    let Some(data) = cell.at(&["Data"]) else {
        // A formula with no result must not pass for an empty cell.
        return Value::from_text(cell.get("Formula").unwrap_or_default());
    };
    let text: String = data.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect();
    let typed = match data.get("Type") {
        Some("Number") => text
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(|number| Value::Number(Number::plain(number))),
        Some("Boolean") => Some(Value::Bool(matches!(text.trim(), "1" | "true"))),
        Some("DateTime") => text.trim().parse().ok().map(|moment: NaiveDateTime| match moment.time() {
            time if text.starts_with("1899-12-31") => Value::from_text(&time.to_string()),
            NaiveTime::MIN => Value::Date(moment.date()),
            _ => Value::DateTime(moment),
        }),
        _ => None,
    };
    typed.unwrap_or_else(|| Value::from_text(&text))
}
