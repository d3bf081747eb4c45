//! Workbooks: edited in place, recalculated, inspected and checked.

mod address;
mod book;
mod calc;
mod chart_caches;
mod check;
mod edit;
mod fit;
mod formula;
mod inspect;
mod ops;
mod pivot;
mod printing;
mod value;

use deskhand_office_core::cli::{self, Context, Flags, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_office_core::workbook::WorkbookFormat;
use deskhand_process::{Job, Output, System};

pub use address::Area;

pub const HELP: &str = include_str!("help.txt");

pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, name, words| match name {
        "set" => edit::set(context, words).await,
        "edit" => edit::edit(context, words).await,
        "inspect" => inspect::run(context, words).await,
        "check" => check::run(context, words).await,
        _ => Err(misuse(format!("{name} does not apply to a workbook"))),
    })
    .await
}

fn misuse(cause: impl Into<String>) -> Error {
    Error::new(cause, "See `office help xlsx`")
}

/// The words of a subcommand that has no options.
fn operands(subcommand: &'static str, words: &[String]) -> Result<Vec<String>> {
    let mut flags = Flags::new(subcommand, words);
    if flags.next_option()?.is_some() { Err(flags.unknown()) } else { Ok(flags.paths) }
}

async fn workbook(context: &Context<'_>, path: &str) -> Result<Input> {
    let input = context.input(path).await?;
    if input.format != Format::Workbook(WorkbookFormat::Xlsx) {
        return Err(Error::new("it is not an XLSX workbook", "Make one from it with `office convert`").about(path));
    }
    Ok(input)
}
