//! Word documents: read as Markdown, and written from it.

mod read;
mod write;

use deskhand_office_core::cli::{self, Context, Flags};
use deskhand_office_core::error::Result;
use deskhand_office_core::table;
use deskhand_process::{Job, Output, System};

pub use read::read;
use write::{Options, Paper, language_tag, write};

pub const HELP: &str = "office convert IN.md OUT.docx [--paper a4|letter] [--lang de-DE]\n";

pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, _, words| convert(context, words).await).await
}

async fn convert(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("convert", words);
    let (mut options, mut text) = (Options::default(), table::Options::default());
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--paper" => options.paper = flags.either([("a4", Paper::A4), ("letter", Paper::Letter)])?,
            "--lang" => options.language = Some(flags.parsed("a tag such as en-GB or zh-CN", language_tag)?),
            "--encoding" => flags.text_option(&mut text)?,
            _ => return Err(flags.misuse(format!("{option} does not apply when the output is .docx"))),
        }
    }
    let [input, output] = &flags.paths[..] else { return Err(flags.misuse("a .docx file is made from one input")) };
    let (document, images) = context.markdown(input, text.encoding).await?;
    context.write(output, write(&document, images, &options).map_err(|error| error.about(input))?).await?;
    Ok(format!("Wrote {output}: {}\n", document.summary()).into_bytes())
}
