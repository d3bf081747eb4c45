//! PowerPoint decks: read, made from Markdown or JSON, edited in place and checked.

mod check;
mod command;
mod compose;
mod deck;
mod edit;
mod geometry;
mod inspect;
mod outline;
mod read;
mod text;
mod theme;

use deskhand_office_core::cli;
use deskhand_process::{Job, Output, System};

pub use read::read;

pub const HELP: &str = include_str!("help.txt");

pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, name, words| command::run(context, name, words).await).await
}
