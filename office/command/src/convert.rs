//! `office convert`

use deskhand_office_core::cli::{Context, Flags, Input, check_named_columns};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::{Format, extension};
use deskhand_office_core::table::{self, Grid, Options, Purpose, Value, export};
use deskhand_office_core::text::{count, listed, quoted};
use deskhand_office_core::workbook;

use crate::tables::{self, named, sheets, stem};

pub const HELP: &str = "\
office convert IN... OUT     The extension of OUT decides. IN may be - for stdin. OUT is replaced.

CSV or TSV to .xlsx:   office convert Summary=totals.csv Data=all.csv report.xlsx
  One sheet for each input, named after the file or by NAME=FILE. The first row is the header.
  Numbers, 12.5%, $1200.50, dates and true/false become typed, formatted cells; a Total row is
  bold; identifiers (007) stay text. So does =...: add formulas with `office set`.
  JSON, HTML, XLS, XLSB and ODS inputs give a sheet for each of their tables, with values only.
  --text COLUMN, --number COLUMN, --dates dmy|mdy, --decimal point|comma, --header N,
  --lenient, --encoding NAME, --separator CHAR     as in `office import --help`

Workbook to .csv or .tsv:   office convert book.xlsx out.csv [--sheet NAME]

Markdown to .docx, .pptx or .pdf:   office convert report.md report.docx
  See `office help docx`, `office help pptx` or `office help pdf`.

Citations: once sources have been read, [1], [1][2], [1, 2] and [1-3] in the Markdown become
  citations. A .docx or .pdf gets footnotes, or a bibliography if marks stand in a table or in more
  than 15 places. A .pptx or .md gets a bibliography. Write no list of sources yourself.
  [2 unverified] is shown as unverified.
  --cite footnotes|bibliography|none     --style apa|mla|chicago|gb-t-7714|plain
  --sources FILE    CSL-JSON whose ids are the numbers; the default is /tmp/sources/sources.json
";

#[derive(Default)]
struct Request {
    inputs: Vec<String>,
    output: String,
    table: Options,
    sheet: Option<String>,
}

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let request = parse(words)?;
    let (bytes, summary) = match extension(&request.output).as_str() {
        "xlsx" => to_workbook(context, &request).await?,
        "tsv" => to_text(context, &request, b'\t').await?,
        _ => to_text(context, &request, b',').await?,
    };
    context.write(&request.output, bytes).await?;
    Ok(format!("Wrote {}: {summary}\n", request.output).into_bytes())
}

fn parse(words: &[String]) -> Result<Request> {
    let mut flags = Flags::new("convert", words);
    let mut request =
        Request { table: Options { purpose: Purpose::Present, ..Options::default() }, ..Request::default() };
    // Each option that was given, with the outputs that it applies to.
    let mut given: Vec<(String, &[&str])> = Vec::new();
    while let Some(option) = flags.next_option()? {
        let outputs: &[&str] = match option.as_str() {
            "--sheet" => {
                request.sheet = Some(flags.value()?);
                &["csv", "tsv", "xlsx"]
            }
            _ => flags.table_option(&mut request.table).and(Ok(&["xlsx"]))?,
        };
        given.push((option, outputs));
    }
    let Some((output, inputs @ [_, ..])) = flags.paths.split_last() else {
        return Err(flags.misuse("convert needs an input and an output"));
    };
    let kind = extension(output);
    if !["xlsx", "csv", "tsv"].contains(&kind.as_str()) {
        let next_step =
            "End its name in .xlsx, .csv, .tsv, .docx, .pptx or .pdf. To print, use `office read` or `office import`";
        return Err(Error::new("office cannot write this kind of file", next_step).about(output));
    }
    if let Some((option, _)) = given.iter().find(|(_, outputs)| !outputs.contains(&kind.as_str())) {
        return Err(flags.misuse(format!("{option} does not apply when the output is .{kind}")));
    }
    if inputs.len() > 1 && kind != "xlsx" {
        let next_step = "End with OUT.xlsx for a sheet each, or join them first with `office import` or cat";
        return Err(Error::new(format!("a .{kind} file is made from one input, not {}", inputs.len()), next_step));
    }
    Ok(Request { inputs: inputs.to_vec(), output: output.clone(), ..request })
}

fn wrong_input(input: &Input, output: &str, next_step: &str) -> Error {
    let cause = format!("it is {}, which cannot be converted to {output}", input.format.description());
    Error::new(cause, next_step).about(&input.name)
}

async fn to_workbook(context: &mut Context<'_>, request: &Request) -> Result<(Vec<u8>, String)> {
    let (mut names, mut tables, mut cells) = (Vec::new(), Vec::new(), 0);
    for word in &request.inputs {
        let (chosen, path) = named(context, word).await;
        let grids = grids_of(context, request, path).await?;
        let several = grids.len() > 1;
        if several && chosen.is_some() {
            let cause = format!("it has several sheets, which cannot share one name: {}", tables::names(&grids));
            return Err(Error::new(cause, "Pass --sheet NAME, or leave out the NAME=").about(path));
        }
        for grid in grids {
            let name = match chosen {
                Some(name) => workbook::check_sheet_name(name, &names).map(|()| name.to_owned())?,
                None => workbook::sheet_name_for(if several { &grid.name } else { stem(path) }, &names),
            };
            let file = if path == "-" { "stdin" } else { path };
            let subject = if several { format!("{file} ({})", grid.name) } else { file.to_owned() };
            let table = table::stack(vec![Grid { name: subject.clone(), ..grid }], &request.table, &mut context.notes)?;
            cells += table.rows.len() * table.columns.len();
            table::check_size(cells, 0).map_err(|error| error.about(&request.output))?;
            let texts = table.rows.iter().flat_map(|row| &row.cells).filter_map(Value::text);
            if let formulas @ 1.. = texts.filter(|text| text.starts_with('=') && text.len() > 1).count() {
                let cells = count(formulas, "cell");
                context.notes.push(format!("{subject}: kept {cells} starting with = as text, not as a formula"));
            }
            names.push(name);
            tables.push(table);
        }
    }
    check_named_columns(&request.table, &tables.iter().flat_map(|table| &table.columns).collect::<Vec<_>>())?;
    let sizes = names.iter().zip(&tables).map(|(name, table)| {
        format!("{} ({}, {})", quoted(name), count(table.rows.len(), "row"), count(table.columns.len(), "column"))
    });
    let summary = format!("{}, {}", count(names.len(), "sheet"), listed(sizes, 40));
    Ok((workbook::write(names.into_iter().zip(tables).collect())?, summary))
}

async fn grids_of(context: &mut Context<'_>, request: &Request, path: &str) -> Result<Vec<Grid>> {
    let input = context.input(path).await?;
    match input.format {
        Format::Text if extension(path) == "md" => {
            return Err(wrong_input(&input, ".xlsx", "Give CSV, JSON or a sheet"));
        }
        Format::Workbook(_) if context.resolve(path) == context.resolve(&request.output) => {
            let cause = "it would be replaced by a copy of its values";
            return Err(Error::new(cause, "Write to another name, or change it with `office edit`").about(path));
        }
        Format::Workbook(_) => {
            context.notes.push(format!("{}: took only its values, without formulas, formats or charts", input.name));
        }
        _ => {}
    }
    match sheets(context, &input, &request.table, request.sheet.as_deref())? {
        Some(grids) => Ok(grids),
        None => Ok(vec![context.text_grid(&input, &request.table)?]),
    }
}

async fn to_text(context: &mut Context<'_>, request: &Request, separator: u8) -> Result<(Vec<u8>, String)> {
    let input = context.input(&request.inputs[0]).await?;
    let Some(grids) = sheets(context, &input, &request.table, request.sheet.as_deref())? else {
        return Err(wrong_input(&input, "CSV", "To clean a CSV file, use `office import IN > OUT`"));
    };
    let (grid, others) = (&grids[0], &grids[1..]);
    let bytes = context.about(&input, |notes| {
        if !others.is_empty() {
            notes.push(format!("took the first sheet; --sheet takes another: {}", tables::names(others)));
        }
        export::for_spreadsheets(grid, separator, notes)
    })?;
    let (rows, columns) = (count(grid.rows.len() - 1, "row"), count(grid.width(), "column"));
    let sheet = if grid.name.is_empty() { "one table".into() } else { format!("sheet {}", quoted(&grid.name)) };
    Ok((bytes, format!("{sheet} (header and {rows}, {columns})")))
}
