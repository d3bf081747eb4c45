//! The subcommands: all that touches files.

use deskhand_office_core::cli::{Context, Flags, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::{Format, extension};
use deskhand_office_core::table;
use deskhand_office_core::text::{count, decode, quoted};
use deskhand_process::absolute;

use crate::compose::{Manuscript, compose};
use crate::deck::Deck;
use crate::edit::{Operation, apply};
use crate::outline::{self, Outline};
use crate::text::plain;
use crate::{check, inspect, theme};

pub async fn run(context: &mut Context<'_>, name: &str, words: &[String]) -> Result<Vec<u8>> {
    match name {
        "convert" => convert(context, words).await.map(String::into_bytes),
        "edit" => edit(context, words).await.map(String::into_bytes),
        "inspect" => {
            let input = only_deck(context, Flags::new("inspect", words)).await?;
            context.about(&input, |_| inspect::inspect(&input.bytes)).map(String::into_bytes)
        }
        "check" => {
            let input = only_deck(context, Flags::new("check", words)).await?;
            let faults = context.about(&input, |_| check::check(&input.bytes))?;
            Ok(context.verdict(&input.name, &faults))
        }
        _ => Err(Error::new(format!("{} does not apply to decks", quoted(name)), "See `office help pptx`")),
    }
}

async fn deck_input(context: &Context<'_>, path: &str) -> Result<Input> {
    let input = context.input(path).await?;
    if input.format != Format::Deck {
        let cause = format!("it is {}, not a deck", input.format.description());
        return Err(Error::new(cause, "Name a .pptx or .potx file").about(path));
    }
    Ok(input)
}

async fn only_deck(context: &Context<'_>, mut flags: Flags) -> Result<Input> {
    if flags.next_option()?.is_some() {
        return Err(flags.unknown());
    }
    let [path] = &flags.paths[..] else { return Err(flags.misuse("name one file")) };
    deck_input(context, path).await
}

/// Pictures are sought beside the file at `path`, then in the working directory.
async fn with_pictures(context: &Context<'_>, outline: Outline, path: &str) -> Result<Manuscript> {
    let mut images = Vec::new();
    for image in outline.pictures() {
        let beside = absolute(&context.resolve(&format!("{path}/..")), &image);
        let found = if context.exists(&beside).await { &beside } else { &image };
        let bytes = context.bytes(found).await.map_err(|error| error.about("image"))?;
        images.push((image, bytes));
    }
    Ok(Manuscript { outline, images })
}

fn language_tag(text: &str) -> Option<String> {
    let is_subtag = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.split('-').all(is_subtag).then(|| text.to_owned())
}

fn misfits(deck: &mut Deck, numbers: impl IntoIterator<Item = usize>) -> Result<Vec<String>> {
    let faults = numbers.into_iter().map(|number| check::in_slide(deck, number)).collect::<Result<Vec<_>>>()?;
    Ok(faults.into_iter().flatten().map(|fault| format!("warning: {fault}")).collect())
}

async fn convert(context: &mut Context<'_>, words: &[String]) -> Result<String> {
    let mut flags = Flags::new("convert", words);
    let (mut template, mut language, mut options) = (None, None, table::Options::default());
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--template" => template = Some(flags.value()?),
            "--lang" => language = Some(flags.parsed("a tag such as en-GB or zh-CN", language_tag)?),
            "--encoding" => flags.text_option(&mut options)?,
            _ => return Err(flags.misuse(format!("{option} does not apply when the output is a deck"))),
        }
    }
    let [path, output] = &flags.paths[..] else { return Err(flags.misuse("a deck is made from one input")) };
    if template.as_ref().is_some_and(|template| context.resolve(template) == context.resolve(output)) {
        return Err(Error::new(
            "the output would replace the template",
            "Give the deck another name, or add slides with `office edit`",
        ));
    }
    let input = context.input(path).await?;
    if input.format != Format::Text || ["csv", "tsv", "html", "htm"].contains(&extension(path).as_str()) {
        let next_step = "Write Markdown, as `office help pptx` shows";
        return Err(Error::new("only Markdown or JSON can be converted to a deck", next_step).about(&input.name));
    }
    let outline = context.about(&input, |notes| {
        let text = decode(&input.bytes, options.encoding, notes);
        let is_json = extension(path) == "json" || (path == "-" && text.trim_start().starts_with('{'));
        outline::parse(&if is_json { outline::to_markdown(&text)?.into() } else { text }, true, notes)
    })?;
    let manuscript = with_pictures(context, outline, path).await.map_err(|error| error.about(&input.name))?;
    let bytes = match &template {
        Some(template) => deck_input(context, template).await?.bytes,
        None => theme::template()?,
    };
    let about_template = |error: Error| error.about(template.as_deref().unwrap_or("the default template"));
    let mut deck = Deck::open_to_change(&bytes).map_err(about_template)?;
    deck.clear().map_err(about_template)?;
    let title = manuscript.outline.drafts.first().map(|first| plain(&first.title)).unwrap_or_default();
    deck.describe(&title, manuscript.outline.author.as_deref().unwrap_or_default())?;
    context.about(&input, |notes| compose(&mut deck, manuscript, 0, language.as_deref(), notes))?;
    let slides = deck.slides.len();
    context.notes.extend(misfits(&mut deck, 1..=slides)?);
    context.write(output, deck.save_as(&extension(output))?).await?;
    Ok(format!("Wrote {output}: {}\n", count(slides, "slide")))
}

async fn edit(context: &mut Context<'_>, words: &[String]) -> Result<String> {
    let (mut flags, mut output) = (Flags::new("edit", words), None);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--out" | "-o" => output = Some(flags.value()?),
            _ => return Err(flags.unknown()),
        }
    }
    let [path, source] = &flags.paths[..] else { return Err(flags.misuse("edit takes a file and its operations")) };
    let output = output.as_ref().unwrap_or(path);
    let (from, to) = (extension(path), extension(output));
    if from != to && (from.ends_with('m') || !["pptx", "potx", "ppsx"].contains(&to.as_str())) {
        return Err(flags.misuse(format!("a .{from} file cannot be saved as {output}")));
    }
    let (input, operations) = (deck_input(context, path).await?, context.operations::<Operation>(source).await?);
    let mut deck = Deck::open_to_change(&input.bytes).map_err(|error| error.about(path))?;
    let mut report = String::new();
    for (operation, number) in operations.iter().zip(1..) {
        let about = |error: Error| error.about(&format!("nothing was changed: operation {number}"));
        let mut manuscript = None;
        if let Operation::AddSlides { markdown, .. } = operation {
            let outline = outline::parse(markdown, false, &mut context.notes).map_err(about)?;
            manuscript = Some(with_pictures(context, outline, path).await.map_err(about)?);
        }
        report +=
            &format!("{number}. {}\n", apply(&mut deck, operation, manuscript, &mut context.notes).map_err(about)?);
    }
    let (mut original, mut changed) = (Deck::open(&input.bytes)?, Vec::new());
    for (part, number) in deck.slides.clone().iter().zip(1..) {
        changed.extend((original.editor.bytes(part).ok() != Some(deck.editor.bytes(part)?)).then_some(number));
    }
    context.notes.extend(misfits(&mut deck, changed)?);
    let slides = count(deck.slides.len(), "slide");
    context.write(output, if from == to { deck.editor.finish()? } else { deck.save_as(&to)? }).await?;
    Ok(format!("{report}Wrote {output}: {slides}\n"))
}
