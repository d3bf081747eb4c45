//! The faults of a deck that a reader would see, or that PowerPoint would offer to repair.

use deskhand_office_core::dom::Element;
use deskhand_office_core::error::Result;
use deskhand_office_core::faults::{in_package, repeated};
use deskhand_office_core::text::quoted;

use crate::deck::{Deck, Design, Shape, paragraphs, shapes_of, text_of};
use crate::geometry::{Rect, number, points};
use crate::text::Doubt;

/// How far content may pass the slide's edge unseen, as a share of the slide's height.
const EDGE_TOLERANCE: f64 = 0.02;

pub fn check(bytes: &[u8]) -> Result<Vec<String>> {
    let mut faults = in_package(bytes)?;
    // A broken package is reported as such, and not by whatever then fails to open.
    match in_deck(bytes) {
        Ok(found) => faults.extend(found),
        Err(error) if faults.is_empty() => return Err(error),
        Err(_) => {}
    }
    Ok(faults)
}

fn in_deck(bytes: &[u8]) -> Result<Vec<String>> {
    let mut deck = Deck::open(bytes)?;
    let presentation = deck.editor.xml(&deck.main)?;
    let ids =
        presentation.child("sldIdLst").into_iter().flat_map(Element::elements).filter_map(|entry| entry.get("id"));
    let mut faults: Vec<_> = repeated(ids).map(|id| format!("two slides have the id {id}")).collect();
    faults.extend(repeated(deck.slides.iter()).map(|part| format!("{part} is listed twice")));
    for number in 1..=deck.slides.len() {
        faults.extend(in_slide(&mut deck, number)?);
    }
    Ok(faults)
}

pub fn in_slide(deck: &mut Deck, number: usize) -> Result<Vec<String>> {
    let part = deck.slide(number)?;
    let (root, design) = (deck.editor.xml(&part)?, deck.design_of(&part)?);
    let shapes = shapes_of(&root, &design);
    let mut faults: Vec<_> = repeated(shapes.iter().map(Shape::id))
        .map(|id| format!("slide {number}: two shapes have the id {id}"))
        .collect();
    for shape in shapes.iter().filter(|shape| !shape.is_hidden()) {
        if let Some(fault) = shape.rect.and_then(|rect| misfit(shape, rect, &design, deck.page)) {
            faults.push(format!("slide {number}: shape {} {} {fault}", shape.id(), quoted(shape.name())));
        }
    }
    Ok(faults)
}

fn misfit(shape: &Shape, mut rect: Rect, design: &Design, page: Rect) -> Option<String> {
    let mut matters = shape.element.local_name() == "graphicFrame";
    if let Some(table) = shape.table() {
        rect.height = table_height(table, design);
    }
    if let Some(body) = shape.element.child("txBody").filter(|body| !text_of(body).is_empty()) {
        let frame = design.frame(shape.element, Doubt::Small);
        let needed = frame.height(paragraphs(body), rect.width);
        let line = frame.height(paragraphs(body).take(1), f64::INFINITY);
        // One line that is taller than its box is a label, and still reads well.
        let is_over = frame.is_measurable && needed - frame.padding() > rect.height + line / 4.0 && needed > line * 1.2;
        if is_over && !frame.grows {
            let text = quoted(&text_of(body));
            return Some(format!(
                "overflows: its text needs {needed:.0} pt of height and has {:.0} ({text})",
                rect.height
            ));
        }
        rect.height = if is_over { needed } else { rect.height };
        matters = true;
    }
    // Pictures and decoration often bleed off the edge on purpose.
    let slack = page.height * EDGE_TOLERANCE;
    let is_outside = rect.right() < 0.0 || rect.bottom() < 0.0 || rect.x > page.width || rect.y > page.height;
    let is_cut =
        rect.x.min(rect.y) < -slack || rect.right() > page.width + slack || rect.bottom() > page.height + slack;
    match (is_outside, is_cut && matters && !shape.is_turned) {
        (true, _) => Some("is off the slide".into()),
        (false, true) => Some("runs past the edge of the slide".into()),
        (false, false) => None,
    }
}

/// A row grows with its text, whatever height is stored.
fn table_height(table: &Element, design: &Design) -> f64 {
    let columns = table.child("tblGrid").into_iter().flat_map(Element::elements);
    let widths: Vec<f64> = columns.map(|column| points(column, "w").unwrap_or_default()).collect();
    let cell_height = |(index, cell): (usize, &Element)| {
        let is_merged = ["rowSpan", "hMerge", "vMerge"].iter().any(|name| cell.get(name).is_some());
        let body = cell.child("txBody").filter(|_| !is_merged)?;
        let mut frame = design.frame(&Element::default(), Doubt::Small);
        for (inset, name) in frame.insets.iter_mut().zip(["marL", "marT", "marR", "marB"]) {
            *inset = cell.child("tcPr").and_then(|own| points(own, name)).unwrap_or(*inset);
        }
        let span = number(cell, "gridSpan").map_or(1, |span| span as usize);
        Some(frame.height(paragraphs(body), widths.iter().skip(index).take(span).sum()))
    };
    let row_height = |row: &Element| {
        row.elements().enumerate().filter_map(cell_height).fold(points(row, "h").unwrap_or_default(), f64::max)
    };
    table.elements().filter(|row| row.local_name() == "tr").map(row_height).sum()
}
