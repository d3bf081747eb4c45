//! `office import`

use deskhand_office_core::cli::Context;
use deskhand_office_core::cli::{Flags, check_named_columns};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_office_core::table::{self, Grid, Options, Table, Value, export};
use deskhand_office_core::text::{count, listed, quoted};

pub const HELP: &str = r#"office import FILE... [--csv | --tsv | --json] [--source COLUMN] [--sheet NAME | --all-sheets]

Prints CSV files and sheets (- is stdin) as one clean table, stacked by column name: plain
numbers (12% is 0.12), dates as YYYY-MM-DD, identifiers as text. Titles, empty rows, repeated
headers and total rows are left out. Read stderr: it reports all that was changed.
  --csv             the default
  --tsv             never quoted, so best for awk -F'\t'
  --json            an array of row objects, for jq
  --source COLUMN   add a column that names each row's file

What is ambiguous is an error that names one of these:
  --dates dmy|mdy   --decimal point|comma   --totals keep|drop
  --text COLUMN, --number COLUMN   set a column's type (repeat for more)
  --header N        the line that names the columns, or 0 for none
  --lenient         keep rows and cells that do not fit
  --encoding NAME   --separator CHAR

office import exports/*.csv --json |
  jq -r '["Region","Total"], (group_by(.Region)[] | [.[0].Region, (map(.Amount) | add)]) | @csv'
"#;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Csv,
    Tsv,
    Json,
}

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("import", words);
    let (mut options, mut shapes, mut sheet, mut all_sheets) = (Options::default(), Vec::new(), None, false);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--csv" => shapes.push(Shape::Csv),
            "--tsv" => shapes.push(Shape::Tsv),
            "--json" => shapes.push(Shape::Json),
            "--source" => options.source = Some(flags.value()?),
            "--totals" => options.keep_totals = Some(flags.either([("keep", true), ("drop", false)])?),
            "--sheet" if sheet.is_some() => return Err(flags.misuse("--sheet takes one sheet; --all-sheets takes all")),
            "--sheet" => sheet = Some(flags.value()?),
            "--all-sheets" => all_sheets = true,
            _ => flags.table_option(&mut options)?,
        }
    }
    shapes.dedup();
    if shapes.len() > 1 {
        return Err(flags.misuse("only one of --csv, --tsv and --json can be given"));
    }
    if flags.paths.is_empty() {
        return Err(flags.misuse("import needs at least one file, or - for stdin"));
    }

    let (mut grids, mut cells) = (Vec::new(), 0);
    for (index, path) in flags.paths.iter().enumerate() {
        if flags.paths[..index].iter().any(|earlier| context.resolve(earlier) == context.resolve(path)) {
            return Err(Error::new("it is named twice, so its rows would count twice", "Name it once").about(path));
        }
        let read = read(context, path, &options, sheet.as_deref(), all_sheets).await?;
        cells += read.iter().flat_map(|grid| &grid.rows).map(|row| row.cells.len()).sum::<usize>();
        table::check_size(cells, 0).map_err(|error| error.about("the input"))?;
        grids.extend(read);
    }
    let table = table::stack(grids, &options, &mut context.notes)?;
    check_named_columns(&options, &table.columns.iter().collect::<Vec<_>>())?;
    let output = match shapes.first().unwrap_or(&Shape::Csv) {
        Shape::Csv => export::csv(&table, &mut context.notes),
        Shape::Tsv => export::tsv(&table, &mut context.notes),
        Shape::Json => export::json(&table),
    };
    context.notes.push(summary(&table, flags.paths.len()));
    Ok(output)
}

async fn read(
    context: &mut Context<'_>,
    path: &str,
    options: &Options,
    sheet: Option<&str>,
    all_sheets: bool,
) -> Result<Vec<Grid>> {
    let input = context.input(path).await?;
    let format = match input.format {
        Format::Text => return Ok(vec![context.text_grid(&input, options)?]),
        Format::Workbook(format) => format,
        other => {
            let cause = format!("it is {}, not a table", other.description());
            return Err(Error::new(cause, "See its tables with `office read`").about(path));
        }
    };
    let mut grids = context.sheet_grids(&input, format, sheet)?;
    // A cover or a read-me is no rival to the one sheet with a table.
    let has_columns = |grid: &Grid| grid.rows.iter().any(|row| row.filled().nth(1).is_some());
    if !all_sheets && grids.iter().filter(|grid| has_columns(grid)).count() == 1 {
        for sheet in grids.extract_if(.., |grid| !has_columns(grid)) {
            let (file, sheet) = (&input.name, quoted(&sheet.name));
            context.notes.push(format!("{file}: left out the one-column sheet {sheet}; --sheet reads it"));
        }
    }
    if grids.len() > 1 && !all_sheets {
        let cause = format!("it has several sheets: {}", listed(grids.iter().map(|grid| quoted(&grid.name)), 40));
        return Err(Error::new(cause, "Pass --sheet NAME, or --all-sheets to stack them").about(path));
    }
    for grid in &mut grids {
        grid.name = if all_sheets { format!("{} ({})", input.name, grid.name) } else { input.name.clone() };
    }
    Ok(grids)
}

fn summary(table: &Table, files: usize) -> String {
    let columns = table.columns.iter().enumerate().map(|(column, name)| {
        let mut cells = table.rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        let kind = match cells.clone().find(|cell| cell.text().is_none()).or(cells.next()) {
            None | Some(Value::Empty) => "empty",
            Some(Value::Text(_)) => "text",
            Some(Value::Number(_)) => "number",
            Some(Value::Bool(_)) => "boolean",
            Some(Value::Date(_) | Value::DateTime(_)) => "date",
        };
        format!("{name} ({kind})")
    });
    format!("Read {} from {}: {}", count(table.rows.len(), "row"), count(files, "file"), listed(columns, 60))
}
