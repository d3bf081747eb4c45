//! The `office` command. It carries out the subcommands for tables, and hands the rest to the crate of each format.

mod convert;
mod import;
mod read;

use deskhand_process::{Job, Output, System};

use deskhand_office_core::cli;
use deskhand_office_core::error::Error;
use deskhand_office_core::format::extension;
use deskhand_office_core::text::quoted;

const HELP: &str = "\
office: workbooks, tables and documents

  office read FILE                       print a workbook, CSV, .docx or .pptx as Markdown
  office import FILE... [--json|--tsv]   clean and stack CSV files or sheets, for awk and jq
  office convert IN.csv... OUT.xlsx      a formatted workbook, one sheet for each input
  office convert IN.xlsx OUT.csv         one sheet as CSV
  office convert IN.md OUT.docx          a formatted Word document

Exports are rarely clean: run `office import` before you compute on them, and read what it
reports on stderr. `office SUBCOMMAND --help` lists the options.
";

/// Runs `office` with the words after it in `job.args`.
pub async fn run(job: &Job, system: &dyn System) -> Output {
    let Some((name, words)) = job.args.split_first() else { return Output::success(HELP) };
    let asks_for_help = |word: &String| word == "--help" || word == "-h";
    if name == "help" || asks_for_help(name) {
        return Output::success(words.first().and_then(|name| help(name)).unwrap_or(HELP));
    }
    if let Some(help) = help(name).filter(|_| words.iter().take_while(|word| *word != "--").any(asks_for_help)) {
        return Output::success(help);
    }
    if name == "convert"
        && words
            .iter()
            .rev()
            .map(|word| extension(word))
            .find(|kind| ["docx", "xlsx", "csv", "tsv"].contains(&kind.as_str()))
            .as_deref()
            == Some("docx")
    {
        return deskhand_office_docx::run(job, system).await;
    }
    cli::run(job, system, async |context, name, words| match name {
        "convert" => convert::run(context, words).await,
        "import" => import::run(context, words).await,
        "read" => read::run(context, words).await,
        _ => Err(Error::new(
            format!("there is no subcommand {}", quoted(name)),
            "Use read, import or convert; `office --help` shows how",
        )),
    })
    .await
}

fn help(subcommand: &str) -> Option<&'static str> {
    match subcommand {
        "convert" => Some(convert::HELP),
        "import" => Some(import::HELP),
        "read" => Some(read::HELP),
        _ => None,
    }
}
