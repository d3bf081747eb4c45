//! `office inspect`: a PDF's pages, bookmarks and form fields.

use deskhand_office_core::cli::Context;
use deskhand_office_core::error::Result;
use deskhand_office_core::text::{count, listed, quoted};
use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::Pdf;
use hayro::kurbo::Rect;
use lopdf::Document;

use crate::form::{Field, Kind, fields};
use crate::objects::{Destinations, rectangle};
use crate::open;
use crate::read::{Content, Reader};

const MOST_BOOKMARKS: usize = 100;

pub async fn run(context: &mut Context<'_>, words: &[String]) -> Result<Vec<u8>> {
    let input = open::only_input(context, "inspect", words).await?;
    let pdf = open::pages(&input)?;
    let mut lines = vec![format!("{}: {}", input.name, count(pdf.pages().len(), "page"))];
    lines.extend(sizes(&pdf));
    match open::objects(&input) {
        Ok(objects) => {
            lines.extend(bookmarks(&objects));
            let fields = fields(&objects);
            lines.push(count(fields.len(), "form field"));
            let reader = Reader::new(&pdf).without_annotations();
            for on_page in fields.chunk_by(|a, b| a.page == b.page) {
                let page = pdf.pages().get(on_page[0].page);
                let content = page.map(|page| reader.content(page)).unwrap_or_default();
                let place = |field: &Field| {
                    let widget = objects.get_dictionary(field.widgets[0]).ok()?;
                    Some(page?.initial_transform(true).to_kurbo().transform_rect_bbox(rectangle(&objects, widget)?))
                };
                lines.extend(on_page.iter().map(|field| describe(field, place(field), &content)));
            }
        }
        Err(error) => context.notes.push(format!("bookmarks and form fields could not be read: {error}")),
    }
    Ok((lines.join("\n") + "\n").into_bytes())
}

fn millimetres(points: f32) -> f32 {
    (points * 25.4 / 72.0).round()
}

fn sizes(pdf: &Pdf) -> Vec<String> {
    let sizes = pdf.pages().iter().map(|page| page.render_dimensions());
    let sizes: Vec<_> = sizes.map(|(width, height)| (millimetres(width), millimetres(height))).zip(1..).collect();
    let describe = |alike: &[((f32, f32), usize)]| match *alike {
        [((width, height), first), .., (_, last)] => format!("  pages {first}-{last}: {width} x {height} mm"),
        _ => format!("  page {}: {} x {} mm", alike[0].1, alike[0].0.0, alike[0].0.1),
    };
    sizes.chunk_by(|a, b| a.0 == b.0).map(describe).collect()
}

fn bookmarks(pdf: &Document) -> Vec<String> {
    let (all, pages) = (Destinations::of(pdf).bookmarks(pdf), pdf.page_iter().collect::<Vec<_>>());
    let lines = all.iter().take(MOST_BOOKMARKS).filter_map(|(page, bookmark)| {
        let number = pages.iter().position(|id| id == page)? + 1;
        Some(format!("{}{} (page {number})", "  ".repeat(bookmark.level), bookmark.title))
    });
    [count(all.len(), "bookmark")].into_iter().chain(lines).collect()
}

fn describe(field: &Field, place: Option<Rect>, content: &Content) -> String {
    let kind = match field.kind {
        Kind::Text if field.is_multiline() => "text of several lines",
        Kind::Text => "text",
        Kind::Choice => "choice",
        Kind::Checkbox => "checkbox",
        Kind::Radio => "radio buttons",
        Kind::Signature => "signature",
    };
    let is_button = matches!(field.kind, Kind::Checkbox | Kind::Radio);
    // Many forms name their fields by number, so the printed words are the only clue to their meaning.
    let label = field.label.as_ref().map(|label| format!("label {}", quoted(label)));
    let details = [
        Some(format!("{kind}, page {}", field.page + 1)),
        place.map(|place| format!("at {}, {} mm", millimetres(place.x0 as f32), millimetres(place.y0 as f32))),
        label.or_else(|| Some(format!("near {}", quoted(&content.text_near(place?, is_button)?)))),
        field.most_letters.map(|most| format!("at most {}", count(most, "character"))),
        (!field.options.is_empty())
            .then(|| format!("options {}", listed(field.options.iter().map(|(_, shown)| quoted(shown)), 30))),
        field.is_read_only().then(|| "read-only".into()),
        (!field.value.is_empty()).then(|| format!("now {}", quoted(field.shown(&field.value)))),
    ];
    format!("  {}: {}", field.name, details.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
