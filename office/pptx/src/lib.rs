//! PowerPoint decks.

mod read;

use deskhand_office_core::cli::{self, Context, Flags};
use deskhand_office_core::error::Result;
use deskhand_office_core::faults;
use deskhand_process::{Job, Output, System};

pub use read::read;

pub const HELP: &str = "office check FILE.pptx\n";

pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, _, words| check(context, words).await).await
}

async fn check(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("check", words);
    if flags.next_option()?.is_some() {
        return Err(flags.unknown());
    }
    let [path] = &flags.paths[..] else { return Err(flags.misuse("check takes one file")) };
    let input = context.input(path).await?;
    let faults = context.about(&input, |_| faults::in_package(&input.bytes))?;
    Ok(context.verdict(path, &faults))
}
