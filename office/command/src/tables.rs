//! What `import`, `query` and `convert` share: getting grids out of files, and printing a table.

use deskhand_office_core::cli::{Context, Flags, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_office_core::table::embedded::Kind;
use deskhand_office_core::table::{self, Grid, Options, Table, Value, export};
use deskhand_office_core::text::{count, listed, quoted};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Csv,
    Tsv,
    Json,
    Markdown,
}

/// How to read files as one table, and how to print it.
#[derive(Default)]
pub struct Request {
    pub options: Options,
    pub sheet: Option<String>,
    all_sheets: bool,
    shape: Option<Shape>,
}

impl Request {
    pub fn take_option(&mut self, option: &str, flags: &mut Flags) -> Result<()> {
        let mut choose = |shape| match self.shape.replace(shape) {
            Some(earlier) if earlier != shape => {
                Err(flags.misuse("only one of --csv, --tsv, --json and --md can be given"))
            }
            _ => Ok(()),
        };
        match option {
            "--csv" => choose(Shape::Csv)?,
            "--tsv" => choose(Shape::Tsv)?,
            "--json" => choose(Shape::Json)?,
            "--md" | "--markdown" => choose(Shape::Markdown)?,
            "--source" => self.options.source = Some(flags.value()?),
            "--totals" => self.options.keep_totals = Some(flags.either([("keep", true), ("drop", false)])?),
            "--sheet" if self.sheet.is_some() => {
                return Err(flags.misuse("--sheet takes one sheet; --all-sheets takes all"));
            }
            "--sheet" => self.sheet = Some(flags.value()?),
            "--all-sheets" => self.all_sheets = true,
            _ => flags.table_option(&mut self.options)?,
        }
        Ok(())
    }

    pub fn print(&self, table: &Table, notes: &mut Vec<String>) -> Vec<u8> {
        match self.shape.unwrap_or_default() {
            Shape::Csv => export::csv(table, notes),
            Shape::Tsv => export::tsv(table, notes),
            Shape::Json => export::json(table),
            Shape::Markdown => export::markdown(table),
        }
    }

    /// The tables of `inputs`, cleaned and stacked.
    pub fn stack(&self, context: &mut Context, inputs: &[&Input], sheet: Option<&str>) -> Result<Table> {
        let (mut grids, mut cells) = (Vec::new(), 0);
        for (index, input) in inputs.iter().enumerate() {
            if inputs[..index].iter().any(|earlier| context.resolve(&earlier.name) == context.resolve(&input.name)) {
                return Err(
                    Error::new("it is named twice, so its rows would count twice", "Name it once").about(&input.name)
                );
            }
            let read = self.grids(context, input, sheet)?;
            cells += read.iter().flat_map(|grid| &grid.rows).map(|row| row.cells.len()).sum::<usize>();
            table::check_size(cells, 0).map_err(|error| error.about("the input"))?;
            grids.extend(read);
        }
        table::stack(grids, &self.options, &mut context.notes)
    }

    fn grids(&self, context: &mut Context, input: &Input, sheet: Option<&str>) -> Result<Vec<Grid>> {
        let Some(mut grids) = sheets(context, input, &self.options, sheet)? else {
            return Ok(vec![context.text_grid(input, &self.options)?]);
        };
        // A cover or a read-me is no rival to the one sheet with a table.
        let has_columns = |grid: &Grid| grid.rows.iter().any(|row| row.filled().nth(1).is_some());
        if !self.all_sheets && grids.iter().filter(|grid| has_columns(grid)).count() == 1 {
            for sheet in grids.extract_if(.., |grid| !has_columns(grid)) {
                let (file, sheet) = (&input.name, quoted(&sheet.name));
                context.notes.push(format!("{file}: left out the one-column sheet {sheet}; --sheet reads it"));
            }
        }
        if grids.len() > 1 && !self.all_sheets {
            let cause = format!("it has several sheets: {}", names(&grids));
            return Err(Error::new(cause, "Pass --sheet NAME, or --all-sheets to stack them").about(&input.name));
        }
        for grid in &mut grids {
            let is_one_of_many = self.all_sheets && !grid.name.is_empty();
            grid.name = if is_one_of_many { format!("{} ({})", input.name, grid.name) } else { input.name.clone() };
        }
        Ok(grids)
    }
}

/// The sheets of a workbook, or the tables in JSON, HTML or XML: all, or the one that is `wanted`. `None` for CSV.
pub fn sheets(
    context: &mut Context,
    input: &Input,
    options: &Options,
    wanted: Option<&str>,
) -> Result<Option<Vec<Grid>>> {
    let kind = match input.format {
        Format::Text => Kind::of(&input.bytes),
        Format::Workbook(format) => return context.sheet_grids(input, format, wanted).map(Some),
        other => {
            let cause = format!("it is {}, not a table", other.description());
            return Err(Error::new(cause, "See its tables with `office read`").about(&input.name));
        }
    };
    let Some(kind) = kind else { return Ok(None) };
    context.about(input, |notes| {
        let mut grids = kind.read(&input.bytes, options.encoding, notes)?;
        // Like a CSV file, a bare list of records has no name to choose it by.
        let Some(wanted) = wanted.filter(|_| !grids[0].name.is_empty()) else { return Ok(Some(grids)) };
        match grids.iter().position(|grid| grid.name.trim().to_lowercase() == wanted.trim().to_lowercase()) {
            Some(index) => Ok(Some(vec![grids.swap_remove(index)])),
            None => Err(Error::new(
                format!("there is no sheet {}", quoted(wanted)),
                format!("Give --sheet one of {}", names(&grids)),
            )),
        }
    })
}

pub fn names(grids: &[Grid]) -> String {
    listed(grids.iter().map(|grid| quoted(&grid.name)), 40)
}

/// "3 rows from 1 file: Shop (text), Cost (number)".
pub fn summary(table: &Table, files: usize) -> String {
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
    format!("{} from {}: {}", count(table.rows.len(), "row"), count(files, "file"), listed(columns, 60))
}

/// The file's name without its folder and its extension. Empty for stdin.
pub fn stem(path: &str) -> &str {
    let name = if path == "-" { "" } else { path.rsplit('/').next().unwrap_or(path) };
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Splits `NAME=FILE`, unless the whole word is a file.
pub async fn named<'a>(context: &Context<'_>, word: &'a str) -> (Option<&'a str>, &'a str) {
    match word.split_once('=') {
        Some((name, path)) if !context.exists(word).await => (Some(name), path),
        _ => (None, word),
    }
}
