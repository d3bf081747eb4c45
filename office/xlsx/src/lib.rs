//! Editing and recalculating workbooks.

use deskhand_office_core::cli::{self, Context, Flags};
use deskhand_office_core::error::Result;
use deskhand_office_core::faults;
use deskhand_process::{Job, Output, System};

pub const HELP: &str = "office check FILE.xlsx     Lists the faults of a workbook's package.\n";

pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, name, words| match name {
        "check" => check(context, words).await,
        _ => Err(Flags::new("help", words).misuse(format!("{name} does not apply to a workbook"))),
    })
    .await
}

async fn check(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let [path] = words else { return Err(Flags::new("check", words).misuse("check takes one file")) };
    let input = context.input(path).await?;
    let faults = context.about(&input, |_| faults::in_package(&input.bytes))?;
    Ok(context.verdict(path, &faults))
}
