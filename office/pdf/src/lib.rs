//! PDF files: typeset from Markdown, read, drawn, checked, merged and filled in.

mod check;
mod convert;
mod fonts;
mod form;
mod inspect;
mod marks;
mod merge;
mod objects;
mod open;
mod read;
mod render;
mod typeset;
mod write;

use deskhand_office_core::error::Error;
use deskhand_office_core::{cli, page_range};
use deskhand_process::{Job, Output, System};

const HELP: &str = include_str!("help.txt");

pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, name, words| match name {
        "help" => Ok(HELP.into()),
        "check" => check::run(context, words).await,
        "convert" => convert::run(context, words).await,
        "edit" => form::edit(context, words).await,
        "inspect" => inspect::run(context, words).await,
        "read" => read::run(context, words).await,
        "render" => render::run(context, words).await,
        _ => Err(usage(format!("{name} does not take a PDF"))),
    })
    .await
}

fn usage(cause: impl Into<String>) -> Error {
    Error::new(cause, "See `office help pdf`")
}
