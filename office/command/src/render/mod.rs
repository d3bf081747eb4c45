//! `office render` for workbooks, documents and decks. This decides what to draw, and a [`Painter`] draws it.

pub(crate) mod abridge;
mod painter;
mod sheet;

use deskhand_office_core::cli::Context;
use deskhand_office_core::cli::render::{LONGER_SIDE, Request};
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::format::Format;
use deskhand_office_core::package::Package;
use deskhand_office_core::workbook::WorkbookFormat;
use serde::Deserialize;
use serde_json::json;

use painter::Drawing;
pub use painter::{Answer, Failure, Painter};

pub const HELP: &str = "\
office render FILE OUT.png [--page N | --pages 1-3,7 | --all]
office render FILE.xlsx OUT.png [--sheet NAME] [--range A1:H40]

Draws a .pdf, .docx, .pptx or .xlsx file as PNG pictures. Look at them with the read tool.

  --page N         one page, slide or sheet; the first, unless you choose
  --pages, --all   several, at most 100, written as OUT-1.png, OUT-2.png and so on
  --sheet NAME     one sheet
  --range A1:H40   these cells; without it, the used cells and the charts

A sheet that is too large to read in one picture is cut, and the output says what is left out.
Fonts that this computer lacks are replaced, so lines may break a little differently in Office.
";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    /// Of a sheet.
    name: String,
    hidden: bool,
    width: f32,
    height: f32,
    /// Of a sheet that is too large to be drawn whole.
    #[serde(skip)]
    last_row: Option<u32>,
}

struct Picture {
    index: usize,
    /// What it shows, as in "slide 2 of 9".
    subject: String,
    png: Vec<u8>,
}

pub async fn run(context: &mut Context<'_>, words: &[String], painter: Option<&dyn Painter>) -> Result<Vec<u8>> {
    let request = Request::parse(words)?;
    let input = context.input(&request.path).await?;
    let about = |error: Error| error.about(&input.name);
    let format = match input.format {
        Format::Workbook(WorkbookFormat::Xlsx) => "xlsx",
        Format::Document => request.refuse_sheets().map(|()| "docx")?,
        Format::Deck => request.refuse_sheets().map(|()| "pptx")?,
        other => return Err(about(not_drawn(other))),
    };
    Package::open(&input.bytes).and_then(|mut package| package.verify(|_| true)).map_err(about)?;
    let painter = painter.ok_or_else(|| Error::new("drawing needs a browser", "Run this in Deskhand"))?;
    let copy = if format == "xlsx" { abridge::abridge(&input.bytes).map_err(about)? } else { None };
    let drawing =
        Drawing::open(painter, format, copy.as_ref().map_or(&input.bytes, |copy| &copy.bytes)).await.map_err(about)?;
    let mut pages: Vec<Page> = drawing.ask("pages", json!({})).await.map_err(about)?;
    for (index, page) in pages.iter_mut().enumerate() {
        page.last_row = copy.as_ref().and_then(|copy| copy.last_rows.get(&index).copied());
    }
    let pictures = match format {
        "xlsx" => sheet::draw_chosen(context, &drawing, &request, &pages).await?,
        _ => draw_pages(context, &drawing, &request, &pages, if format == "pptx" { "slide" } else { "page" }).await?,
    };
    // The library draws a notice in place of a part that it cannot read, which must not pass for the page.
    if let Some(fault) = drawing.ask::<Vec<String>>("faults", json!({})).await.map_err(about)?.first() {
        return Err(about(Error::damaged(fault)));
    }
    let mut report = String::new();
    for Picture { index, subject, png } in pictures {
        let (output, size) = (request.output(index), imagesize::blob_size(&png).map_err(Error::damaged)?);
        context.write(&output, png).await?;
        report += &format!("Wrote {output}: {subject}, {} x {} pixels\n", size.width, size.height);
    }
    Ok(report.into_bytes())
}

fn not_drawn(format: Format) -> Error {
    let next_step = match format {
        Format::Pdf => "Copy it to a name that ends in .pdf and use the copy",
        Format::Text => "Make one of those with `office convert`, and draw that",
        _ => "Make a workbook of its values with `office convert FILE NEW.xlsx`, and draw that",
    };
    Error::new("render takes only a file that ends in .xlsx, .docx, .pptx or .pdf", next_step)
}

async fn draw_pages(
    context: &Context<'_>,
    drawing: &Drawing<'_>,
    request: &Request,
    pages: &[Page],
    noun: &str,
) -> Result<Vec<Picture>> {
    let (chosen, mut pictures) = (request.chosen(pages.len())?, Vec::new());
    for &index in &chosen {
        request.report_progress(context, pictures.len(), chosen.len());
        let Page { width, height, hidden, .. } = pages[index];
        let width = (LONGER_SIDE * width / width.max(height)).floor().max(1.0);
        let png = drawing.png("page", json!({ "index": index, "width": width })).await;
        let subject = format!("{noun} {} of {}{}", index + 1, pages.len(), if hidden { " (hidden)" } else { "" });
        pictures.push(Picture { index, subject, png: png.map_err(|error| error.about(&request.path))? });
    }
    Ok(pictures)
}
