//! `office read`

use deskhand_office_core::cli::Flags;
use deskhand_office_core::cli::{Context, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::{Format, extension};
use deskhand_office_core::markdown::print;
use deskhand_office_core::table::Options;
use deskhand_office_core::table::embedded::Kind;
use deskhand_office_core::workbook::{Workbook, WorkbookFormat};
use {deskhand_office_docx as docx, deskhand_office_pptx as pptx};

use crate::tables::sheets;

pub const HELP: &str = "\
office read FILE [--max-rows N] [--sheet NAME]

Prints all the text of a file as Markdown. FILE may be - for stdin.
  .xlsx .xlsm .xls .xlsb .ods   each sheet as a table; formulas as their stored results; comments in .xlsx
  .csv .tsv .json .html         the tables, with cells as they are written
  .docx                         body, text boxes, notes, comments, headers and footers
  .pptx                         each slide, with its tables, chart data and speaker notes
  .pdf                          page by page; `office help pdf` has its options

  --max-rows N                  at most N rows of each sheet; says how many are left out
  --sheet NAME                  only this sheet
  --encoding NAME, --separator CHAR   for a CSV file that is guessed wrongly

To compute on a table, use `office query`.
";

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("read", words);
    let (mut options, mut max_rows, mut sheet) = (Options::default(), usize::MAX, None);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--max-rows" => max_rows = flags.parsed("a whole number", |number| number.parse().ok())?,
            "--sheet" => sheet = Some(flags.value()?),
            _ => flags.text_option(&mut options)?,
        }
    }
    let [path] = &flags.paths[..] else { return Err(flags.misuse("read takes exactly one file")) };
    let input = context.input(path).await?;
    let markdown = match input.format {
        Format::Workbook(format) => {
            context.about(&input, |notes| workbook(&input, format, sheet.as_deref(), max_rows, notes))?
        }
        Format::Text if matches!(extension(path).as_str(), "md" | "markdown") => {
            return Err(Error::new("it is Markdown already", "Print it with cat").about(path));
        }
        Format::Text if Kind::of(&input.bytes).is_some() => {
            let mut markdown = String::new();
            for grid in sheets(context, &input, &options, sheet.as_deref())?.unwrap_or_default() {
                if !grid.name.is_empty() {
                    markdown += &format!("## {}\n\n", print::escape(&grid.name));
                }
                markdown += &(context.about(&input, |_| print::grid(&grid, max_rows))? + "\n\n");
            }
            markdown
        }
        format if sheet.is_some() => {
            let cause = format!("it is {} and has no sheets", format.description());
            return Err(Error::new(cause, "Leave out --sheet").about(&input.name));
        }
        Format::Text => {
            let grid = context.text_grid(&input, &options)?;
            context.about(&input, |_| print::grid(&grid, max_rows))?
        }
        Format::Document => context.about(&input, |_| docx::read(&input.bytes))?,
        Format::Deck => context.about(&input, |_| pptx::read(&input.bytes))?,
        Format::Pdf => {
            let next_step = "Copy it to a name that ends in .pdf and use the copy";
            return Err(Error::new("it is a PDF under another name", next_step).about(&input.name));
        }
    };
    Ok(format!("{}\n", markdown.trim_end()).into_bytes())
}

fn workbook(
    input: &Input,
    format: WorkbookFormat,
    wanted: Option<&str>,
    max_rows: usize,
    notes: &mut Vec<String>,
) -> Result<String> {
    let mut book = Workbook::open(&input.bytes, format)?;
    let mut markdown = String::new();
    for sheet in book.sheets(wanted)? {
        let table = print::grid(&book.grid(&sheet.name, notes)?, max_rows)?;
        let hidden = if sheet.hidden { " (hidden)" } else { "" };
        markdown.push_str(&format!("## {}{hidden}\n\n{table}\n\n", print::escape(&sheet.name)));
        for comment in book.comments(&sheet.name)? {
            markdown += &format!("{}\n\n", print::escape(&comment.to_string()));
        }
        deskhand_office_core::table::check_size(0, markdown.len())?;
    }
    Ok(markdown)
}
