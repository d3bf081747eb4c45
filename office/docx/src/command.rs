//! The subcommands: their options and their files.

use deskhand_office_core::cli::{self, Context, Flags, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::{Format, extension};
use deskhand_office_core::markdown::Block;
use deskhand_office_core::table;
use deskhand_office_core::text::{count, quoted};
use deskhand_process::{Job, Output, System};

use crate::edit::{Operation, Session};
use crate::word::Word;
use crate::write::language::language_tag;
use crate::write::{Options, Paper, write};
use crate::{check, inspect};

const SEE_HELP: &str = "See `office help docx`";

/// Runs the subcommand that `job.args` starts with.
pub async fn run(job: &Job, system: &dyn System) -> Output {
    cli::run(job, system, async |context, name, words| match name {
        "convert" => convert(context, words).await,
        "edit" => edit(context, words).await,
        "inspect" => inspect(context, words).await,
        "check" => check(context, words).await,
        _ => Err(Error::new(format!("{} does not apply to a Word document", quoted(name)), SEE_HELP)),
    })
    .await
}

async fn document(context: &Context<'_>, path: &str) -> Result<Input> {
    let input = context.input(path).await?;
    if input.format != Format::Document {
        let cause = format!("it is {}, not a Word document", input.format.description());
        return Err(Error::new(cause, "Name a .docx or .dotx file").about(path));
    }
    Ok(input)
}

async fn convert(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("convert", words);
    let (mut options, mut text, mut template) = (Options::default(), table::Options::default(), None);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--paper" => options.paper = Some(flags.either([("a4", Paper::A4), ("letter", Paper::Letter)])?),
            "--lang" => options.language = Some(flags.parsed("a tag such as en-GB or zh-CN", language_tag)?),
            "--toc" => options.contents = true,
            "--header" => options.header = Some(flags.value()?),
            "--footer" => options.footer = Some(flags.value()?),
            "--template" => {
                let input = document(context, &flags.value()?).await?;
                context.about(&input, |_| Word::open_to_change(&input.bytes).map(drop))?;
                template = Some(input.bytes);
            }
            "--encoding" => flags.text_option(&mut text)?,
            _ => return Err(Error::new(format!("{option} does not apply when the output is .docx"), SEE_HELP)),
        }
    }
    let [input, output] = &flags.paths[..] else {
        return Err(Error::new("a .docx file is made from one input", SEE_HELP));
    };
    options.extension = extension(output);
    let (document, images) = context.markdown(input, text.encoding).await?;
    let (bytes, report) =
        write(&document, images, template.as_deref(), &options).map_err(|error| error.about(input))?;
    context.write(output, bytes).await?;
    let mut charts = 0;
    document.visit(|block| charts += usize::from(matches!(block, Block::Chart(_))));
    Ok(format!("Wrote {output}: {}, {}\n{report}", document.summary(), count(charts, "chart")).into_bytes())
}

async fn edit(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("edit", words);
    let (mut output, mut tracks, mut author) = (None, false, "Deskhand".to_owned());
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--out" => output = Some(flags.value()?),
            "--track" => tracks = true,
            "--author" => author = flags.value()?,
            _ => return Err(Error::new(format!("{option} does not apply to editing a document"), SEE_HELP)),
        }
    }
    let [path, source] = &flags.paths[..] else { return Err(Error::new("edit needs a file and operations", SEE_HELP)) };
    let output = output.as_ref().unwrap_or(path);
    let input = document(context, path).await?;
    let operations: Vec<Operation> = context.operations(source).await?;
    let mut session = Session::open(&input.bytes, author, tracks).map_err(|error| error.about(path))?;
    session.save_as(&extension(path), &extension(output)).map_err(|error| error.about(output))?;
    let mut report = format!("Wrote {output}: {}\n", count(operations.len(), "operation"));
    for (number, operation) in (1..).zip(operations) {
        let result = session.apply(operation, context).await;
        let done = result.map_err(|error| error.about(&format!("{path} was not changed: operation {number}")))?;
        report += &format!("{number}. {done}\n");
    }
    let (bytes, state) = session.finish().map_err(|error| error.about(path))?;
    context.write(output, bytes).await?;
    Ok((report + &state).into_bytes())
}

async fn inspect(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let (mut flags, mut wanted) = (Flags::new("inspect", words), 0..=usize::MAX);
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(first.parse().ok()?..=if last.is_empty() { usize::MAX } else { last.parse().ok()? })
    };
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--paragraphs" => wanted = flags.parsed("a range such as 40-80", range)?,
            _ => return Err(Error::new(format!("{option} does not apply to inspecting a document"), SEE_HELP)),
        }
    }
    let [path] = &flags.paths[..] else { return Err(Error::new("inspect takes one file", SEE_HELP)) };
    let input = document(context, path).await?;
    context.about(&input, |_| inspect::inspect(&input.bytes, wanted)).map(String::into_bytes)
}

async fn check(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("check", words);
    if flags.next_option()?.is_some() {
        return Err(flags.unknown());
    }
    let [path] = &flags.paths[..] else { return Err(Error::new("check takes one file", SEE_HELP)) };
    let input = document(context, path).await?;
    let faults = context.about(&input, |_| check::faults(&input.bytes))?;
    Ok(context.verdict(path, &faults))
}
