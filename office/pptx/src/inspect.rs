//! Lists what `office edit` and `<!-- layout -->` can name.

use deskhand_office_core::error::Result;
use deskhand_office_core::text::{count, quoted};

use crate::compose::Layouts;
use crate::deck::{Deck, Placeholder, Shape, at, notes_body, shapes_of, text_of};
use crate::geometry::Rect;

pub fn inspect(bytes: &[u8]) -> Result<String> {
    let mut deck = Deck::open(bytes)?;
    let (slides, Rect { width, height, .. }) = (count(deck.slides.len(), "slide"), deck.page);
    let mut lines = vec![format!("{slides} of {width:.0}x{height:.0} points. Places are left,top widthxheight.")];
    for (part, number) in deck.slides.clone().iter().zip(1..) {
        let (root, design) = (deck.editor.xml(part)?, deck.design_of(part)?);
        lines.push(format!("\nSlide {number}, layout {}", quoted(design.name())));
        lines.extend(shapes_of(&root, &design).iter().map(describe));
        if let Some(notes) = deck.editor.related(part, "notesSlide")? {
            let text = notes_body(&deck.editor.xml(&notes)?).map(text_of).filter(|text| !text.is_empty());
            lines.extend(text.map(|text| format!("  notes: {}", quoted(&text))));
        }
    }
    lines.push("\nLayouts, with their placeholders in the order that columns fill them".into());
    for (layout, number) in Layouts::of(&mut deck)?.all.iter().zip(1..) {
        let slots = layout.title.iter().chain(&layout.slots);
        let slots: Vec<_> = slots.map(|slot| format!("{}{}", kind_name(&slot.kind), place(slot.rect))).collect();
        let slots = if slots.is_empty() { "none".into() } else { slots.join("; ") };
        lines.push(format!("  {number} {}: {slots}", quoted(layout.design.name())));
    }
    Ok(lines.join("\n") + "\n")
}

fn place(rect: Rect) -> String {
    format!(" at {:.0},{:.0} {:.0}x{:.0}", rect.x, rect.y, rect.width, rect.height)
}

fn kind_name(kind: &str) -> &str {
    match kind {
        "ctrTitle" => "title",
        "subTitle" => "subtitle",
        "obj" => "content",
        "body" | "sp" => "text",
        "pic" | "clipArt" => "picture",
        "tbl" => "table",
        "dgm" => "diagram",
        "sldNum" => "slide number",
        "ftr" => "footer",
        "dt" => "date",
        "cxnSp" => "line",
        other => other,
    }
}

fn describe(shape: &Shape) -> String {
    let element = shape.element;
    let graphic = at(element, &["graphic", "graphicData"]).and_then(|data| data.get("uri")?.rsplit('/').next());
    let kind = match (shape.table(), graphic, Placeholder::of(element)) {
        (Some(table), ..) => {
            let all = |name| table.descendants().filter(|found| found.local_name() == name).count();
            format!("table of {} by {}", count(all("tr"), "row"), count(all("gridCol"), "column"))
        }
        (_, Some(graphic), _) => graphic.into(),
        (.., Some(placeholder)) if element.local_name() == "sp" => kind_name(&placeholder.kind).into(),
        _ => kind_name(element.local_name()).into(),
    };
    let text = Some(text_of(element)).filter(|text| !text.is_empty()).map(|text| format!(": {}", quoted(&text)));
    let place = shape.rect.map(place).unwrap_or_default();
    format!("  shape {} {}, {kind}{place}{}", shape.id(), quoted(shape.name()), text.unwrap_or_default())
}
