//! `office convert`: Markdown to PDF, and PDFs to one PDF.

use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::extension;
use deskhand_office_core::table;
use deskhand_office_core::text::count;

use crate::fonts::Library;
use crate::typeset::{A4, LETTER, Options, typeset};
use crate::write::{Picture, write};
use crate::{merge, open, usage};

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let mut flags = Flags::new("convert", words);
    let (mut options, mut text) = (Options { paper: A4, language: None, contents: false }, table::Options::default());
    let (mut pages, mut typesetting_option) = (None, None);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--pages" => {
                pages = Some(flags.value()?);
                continue;
            }
            "--paper" => options.paper = flags.either([("a4", A4), ("letter", LETTER)])?,
            "--lang" => options.language = Some(flags.parsed("a tag such as en-GB or zh-CN", language_tag)?),
            "--toc" => options.contents = true,
            "--encoding" => flags.text_option(&mut text)?,
            _ => return Err(usage(format!("{option} does not apply to a PDF"))),
        }
        typesetting_option = Some(option);
    }
    let Some((output, inputs @ [_, ..])) = flags.paths.split_last() else {
        return Err(usage("convert takes an input and an output"));
    };
    if extension(output) != "pdf" {
        let next_step = "Use `office read FILE.pdf > OUT.md` for its text, or `office render` for a picture";
        return Err(Error::new("a PDF can be converted only to another PDF", next_step));
    }
    let (bytes, summary) = match inputs {
        [input] if extension(input) != "pdf" => {
            if pages.is_some() {
                return Err(usage("--pages applies only when the inputs are PDFs"));
            }
            let (document, images) = context.markdown(input, text.encoding).await?;
            let pictures = document.images.iter().map(|path| Picture::decode(path, &images[path]));
            let pictures = pictures.collect::<Result<Vec<_>>>()?;
            let (mut library, notes) = (Library::default(), &mut context.notes);
            let layout =
                library.supply(context.system, notes, |fonts| typeset(&document, &pictures, &options, fonts)).await?;
            notes.extend_from_slice(&layout.warnings);
            let summary = format!("{}, {}", count(layout.pages.len(), "page"), document.summary());
            (write(&document, &layout, pictures, &library, notes)?, summary)
        }
        _ => {
            if let Some(option) = typesetting_option {
                return Err(usage(format!("{option} applies only when the input is one Markdown file")));
            }
            let mut sources = Vec::new();
            for input in inputs {
                sources.push(open::for_changing(&context.input(input).await?)?);
            }
            let (bytes, total) = merge::merge(sources, pages.as_deref(), &mut context.notes)?;
            (bytes, count(total, "page"))
        }
    };
    context.write(output, bytes).await?;
    Ok(format!("Wrote {output}: {summary}\n").into_bytes())
}

fn language_tag(text: &str) -> Option<String> {
    let is_subtag = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.split('-').all(is_subtag).then(|| text.to_owned())
}
