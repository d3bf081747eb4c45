//! `office check` for the tables that no format's crate edits: CSV, XLS, XLSB and ODS.

use deskhand_office_core::cli::{Context, Flags, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::{Format, extension};
use deskhand_office_core::table::{Grid, Options, title_rows};
use deskhand_office_core::text::{count, quoted};
use deskhand_office_core::workbook::{Workbook, WorkbookFormat};

use crate::tables::sheets;

const ERROR_VALUES: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("check", words);
    let mut options = Options::default();
    while flags.next_option()?.is_some() {
        flags.text_option(&mut options)?;
    }
    let [path] = &flags.paths[..] else { return Err(flags.misuse("check takes exactly one file")) };
    let input = context.input(path).await?;
    let faults = match input.format {
        Format::Workbook(format) => context.about(&input, |notes| in_sheets(&input, format, notes))?,
        Format::Text if ["csv", "tsv", "xls", ""].contains(&extension(path).as_str()) => {
            match sheets(context, &input, &options, None)? {
                Some(grids) => grids.iter().flat_map(|grid| in_sheet(grid, &grid.name)).collect(),
                None => {
                    let grid = context.text_grid(&input, &options)?;
                    uneven_rows(&grid).into_iter().chain(error_cells(&grid, "line")).collect()
                }
            }
        }
        other => {
            let cause = format!("it is {} under a name that check does not know", other.description());
            let next_step = "Give a file that ends in .xlsx, .docx, .pptx, .pdf, .csv, .tsv, .xls, .xlsb or .ods";
            return Err(Error::new(cause, next_step).about(&input.name));
        }
    };
    Ok(context.verdict(&input.name, &faults))
}

fn in_sheets(input: &Input, format: WorkbookFormat, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let mut book = Workbook::open(&input.bytes, format)?;
    let mut faults = Vec::new();
    for sheet in book.sheets(None)? {
        faults.extend(in_sheet(&book.grid(&sheet.name, notes)?, &sheet.name));
    }
    notes.push("only stored results were checked; formulas in this format are not recalculated".into());
    Ok(faults)
}

fn in_sheet(grid: &Grid, name: &str) -> Vec<String> {
    error_cells(grid, &format!("sheet {}, row", quoted(name)))
}

fn error_cells(grid: &Grid, place: &str) -> Vec<String> {
    let errors = grid.rows.iter().flat_map(|row| {
        let texts = (1..).zip(&row.cells).filter_map(|(column, cell)| Some((column, cell.text()?)));
        texts
            .filter(|(_, text)| ERROR_VALUES.contains(text))
            .map(|(column, error)| format!("{place} {}, column {column} holds the error {error}", row.line))
    });
    errors.collect()
}

fn uneven_rows(grid: &Grid) -> Vec<String> {
    let Some((header, body)) = grid.rows[title_rows(&grid.rows)..].split_first() else {
        return vec!["it is empty".into()];
    };
    let width = header.cells.len();
    let uneven = body
        .iter()
        .filter(|row| row.cells.len() != width)
        .map(|row| format!("line {} has {} where the header has {width}", row.line, count(row.cells.len(), "field")));
    let unclosed = grid.unclosed_quote.map(|line| format!("line {line} opens a quote that is never closed"));
    unclosed.into_iter().chain(uneven).collect()
}
