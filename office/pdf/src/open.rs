//! Opens a PDF, or says why it cannot be.

use deskhand_office_core::cli::{Context, Flags, Input};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use lopdf::{Document, LoadOptions};

use crate::usage;

const MOST_UNPACKED_BYTES: usize = 200_000_000;

/// The file of a subcommand that has no options.
pub async fn only_input(context: &Context<'_>, subcommand: &'static str, words: &[String]) -> Result<Input> {
    let mut flags = Flags::new(subcommand, words);
    if flags.next_option()?.is_some() {
        return Err(flags.unknown());
    }
    let [path] = &flags.paths[..] else { return Err(usage(format!("{subcommand} takes one PDF"))) };
    context.input(path).await
}

/// For reading and drawing, which forgive most damage.
pub fn pages(input: &Input) -> Result<Pdf> {
    let opened = match Pdf::new(input.bytes.clone()) {
        _ if input.format != Format::Pdf => Err(usage(format!("it is {}, not a PDF", input.format.description()))),
        Ok(pdf) if pdf.pages().is_empty() => Err(Error::damaged("it has no pages")),
        Ok(pdf) => Ok(pdf),
        Err(LoadPdfError::Decryption(_)) => Err(Error::encrypted()),
        Err(LoadPdfError::Invalid) => Err(Error::damaged("its pages cannot be found")),
    };
    opened.map_err(|error| error.about(&input.name))
}

pub fn objects(input: &Input) -> Result<Document> {
    let options = LoadOptions { max_decompressed_size: Some(MOST_UNPACKED_BYTES), ..LoadOptions::default() };
    Document::load_mem_with_options(&input.bytes, options).map_err(|error| Error::damaged(error).about(&input.name))
}

/// Saving would drop a file's protection, or pages that only the more forgiving reader finds.
pub fn for_changing(input: &Input) -> Result<Document> {
    let count = pages(input)?.pages().len();
    let pdf = objects(input)?;
    if pdf.is_encrypted() || pdf.was_encrypted() {
        Err(Error::encrypted().about(&input.name))
    } else if pdf.page_iter().count() != count {
        Err(Error::damaged("its list of pages is broken").about(&input.name))
    } else {
        Ok(pdf)
    }
}

pub fn is_cut_short(bytes: &[u8]) -> bool {
    let end = bytes.iter().rposition(|byte| *byte > b' ').map_or(0, |last| last + 1);
    !bytes[end.saturating_sub(4096)..end].windows(5).any(|window| window == b"%%EOF")
}
