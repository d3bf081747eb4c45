//! `office read`: the text of each page, in the order of reading.

mod columns;
mod content;
mod print;
mod rows;
mod unmapped;

use deskhand_office_core::cli::{Context, Flags};
use deskhand_office_core::error::Result;
use deskhand_office_core::markdown::print::escape;
use deskhand_office_core::text::count;
use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;

pub use self::content::{Content, Reader};
use crate::form::fields;
use crate::{open, page_range, usage};

/// A scan may carry a stamp or a page number as real text.
const MOST_LETTERS_ON_A_SCAN: usize = 60;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let (mut flags, mut ranges, mut limit) = (Flags::new("read", words), None, usize::MAX);
    while let Some(option) = flags.next_option()? {
        match option.as_str() {
            "--pages" | "--page" => ranges = Some(flags.value()?),
            "--max-rows" => limit = flags.parsed("a number of pages", |number| number.parse().ok())?,
            _ => return Err(flags.unknown()),
        }
    }
    let [path] = &flags.paths[..] else { return Err(usage("read takes one PDF")) };
    let input = context.input(path).await?;
    let pdf = open::pages(&input)?;
    if open::is_cut_short(&input.bytes) {
        context.notes.push(format!("{}: the file is cut short, so text or pages may be missing", input.name));
    }
    let chosen = page_range::select(ranges.as_deref(), pdf.pages().len()).map_err(|error| error.about(&input.name))?;
    let (shown, left_out) = chosen.split_at(limit.min(chosen.len()));
    let has_form = shown.iter().flat_map(|&index| annotations(&pdf.pages()[index])).any(|(kind, _)| kind == "Widget");
    let fields = has_form.then(|| open::objects(&input).ok()).flatten().map(|pdf| fields(&pdf)).unwrap_or_default();

    let (reader, mut parts) = (Reader::new(&pdf), Vec::new());
    for &index in shown {
        let page = &pdf.pages()[index];
        let content = reader.content(page);
        parts.push(format!("## Page {}", index + 1));
        parts.extend(warning(&content).map(|warning| format!("*{warning}*")));
        parts.extend(print::page(&content.letters));
        let filled = fields.iter().filter(|field| field.page == index && !field.value.trim().is_empty());
        let values =
            filled.map(|field| (field.label.as_ref().unwrap_or(&field.name).clone(), field.shown(&field.value).into()));
        parts.extend(list("Form fields", values));
        parts.extend(list("Comments", comments(page)));
    }
    if let Some(next) = left_out.first() {
        parts.push(format!("*{} not shown, from page {}.*", count(left_out.len(), "more page"), next + 1));
    }
    Ok((parts.join("\n\n") + "\n").into_bytes())
}

fn warning(content: &Content) -> Option<&'static str> {
    let letters = content.letters.len();
    if content.is_damaged {
        Some("This page is damaged, and its text cannot be read.")
    } else if content.unreadable * 5 > letters {
        Some(
            "Some text is missing here, since its font does not say what the letters are. `office render` draws the page.",
        )
    } else if content.pictured > 0.5 && letters <= MOST_LETTERS_ON_A_SCAN {
        Some("This page is a scan or a picture, whose words cannot be read as text. `office render` draws it.")
    } else if letters > 0 {
        None
    } else if content.pictured > 0.0 || content.has_shapes {
        Some("This page has only pictures or drawings, and no text. `office render` draws it.")
    } else {
        Some("This page is blank.")
    }
}

/// Each with its kind.
fn annotations<'a>(page: &Page<'a>) -> Vec<(String, Dict<'a>)> {
    let all = page.raw().get::<Array>(b"Annots").unwrap_or_default();
    all.iter::<Dict>().filter_map(|item| Some((item.get::<Name>(b"Subtype")?.as_str().to_owned(), item))).collect()
}

/// Each author, and what they wrote.
fn comments(page: &Page) -> impl Iterator<Item = (String, String)> {
    let is_comment = |(kind, _): &(String, Dict)| !matches!(kind.as_str(), "Link" | "Widget" | "Popup");
    annotations(page).into_iter().filter(is_comment).filter_map(|(kind, comment)| {
        let text =
            |key: &[u8]| content::decoded(&comment.get::<object::String>(key)?).filter(|text| !text.trim().is_empty());
        Some((text(b"T").unwrap_or(kind), text(b"Contents")?))
    })
}

fn list(title: &str, items: impl Iterator<Item = (String, String)>) -> Option<String> {
    let lines: String = items.map(|(name, text)| format!("\n- {}: {}", escape(&name), escape(&text))).collect();
    (!lines.is_empty()).then(|| format!("**{title}**\n{lines}"))
}
