//! `office compare OLD NEW`: what changed, as JSON. The changes panel runs it; it is not in the model's help.

use deskhand_office_compare::{self as compare, Version};
use deskhand_office_core::cli::{Context, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_process::Job;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let misuse = || Error::new("compare takes two files of one format", "Give the old version, then the new one");
    let [old, new] = words else { return Err(misuse()) };
    let (old, new) = (context.input(old).await?, context.input(new).await?);
    let comparison = match (old.format, new.format) {
        (Format::Workbook(before), Format::Workbook(after)) => {
            compare::workbooks((&old.bytes, before), (&new.bytes, after))?
        }
        (before, after) if before != after => return Err(misuse()),
        (Format::Deck, _) => compare::decks(&version(context, &old).await?, &version(context, &new).await?)?,
        _ => compare::documents(&version(context, &old).await?, &version(context, &new).await?)?,
    };
    serde_json::to_vec(&comparison).map_err(Error::damaged)
}

async fn version<'a>(context: &Context<'_>, input: &'a Input) -> Result<Version<'a>> {
    let markdown = match input.format {
        Format::Document => deskhand_office_docx::read(&input.bytes)?,
        Format::Deck => deskhand_office_pptx::read(&input.bytes)?,
        _ => {
            let job = Job { args: vec!["read".into(), context.resolve(&input.name)], ..Job::default() };
            let output = Box::pin(crate::run(&job, context.system)).await;
            if output.exit_code != 0 {
                return Err(Error::new("its text cannot be read", "`office read` says why").about(&input.name));
            }
            String::from_utf8_lossy(&output.stdout).into()
        }
    };
    Ok(Version { bytes: &input.bytes, markdown })
}
