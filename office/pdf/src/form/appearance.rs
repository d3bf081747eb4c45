//! Draws a field's text, so that it shows and prints the same in every viewer.

use hayro::kurbo::{Rect, Shape};
use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};
use pulldown_cmark::Alignment;

use super::field::Field;
use crate::fonts::{Family, Fonts};
use crate::marks::{Color, Kind, Mark, moved};
use crate::objects::{self, inherited};
use crate::typeset::{Look, Shaper, Slab};
use crate::write::numbers;

const PADDING: f32 = 2.0;
const SMALLEST_SIZE: f32 = 4.5;

pub struct Appearance {
    pub widget: ObjectId,
    /// Of the form XObject, but for its resources.
    pub description: Dictionary,
    pub height: f32,
    pub marks: Vec<Mark>,
    pub fits: bool,
}

pub fn draw(pdf: &Document, field: &Field, id: ObjectId, text: &str, fonts: &Fonts) -> Option<Appearance> {
    let widget = pdf.get_dictionary(id).ok()?;
    let place = objects::rectangle(pdf, widget)?;
    let style = objects::dictionary(pdf, widget, "MK");
    let angle = style.and_then(|style| objects::get(pdf, style, "R")?.as_i64().ok()).unwrap_or(0);
    let (width, height) = (place.width() as f32, place.height() as f32);
    let (width, height) = if angle % 180 == 0 { (width, height) } else { (height, width) };

    let paint = |key| color(&objects::floats(pdf, style?, key));
    let mut marks = Vec::from_iter(paint("BG").map(|color| Mark::rectangle(0.0, 0.0, width, height, color)));
    let border = Rect::new(0.0, 0.0, width.into(), height.into()).inset(-0.5).to_path(0.1);
    marks.extend(paint("BC").map(|color| Mark { x: 0.0, y: 0.0, kind: Kind::Stroke(border, color, 1.0) }));

    let alignment = match inherited(pdf, widget, "Q").and_then(|side| side.as_i64().ok()) {
        Some(1) => Alignment::Center,
        Some(2) => Alignment::Right,
        _ => Alignment::None,
    };
    let (shaper, room) = (Shaper { fonts, han: Family::Simplified }, width - 2.0 * PADDING);
    let mut size = font_size(pdf, widget).unwrap_or(11.0).min(height * 0.85).clamp(SMALLEST_SIZE, 72.0);
    let fits = loop {
        let look = Look { leading: 1.2, ..Look::sized(size, 0) };
        if let Some(boxes) = field.comb() {
            let step = width / boxes as f32;
            for (index, letter) in text.chars().enumerate() {
                let line = Slab::stacked(shaper.plain(&letter.to_string(), look).lines(step, Alignment::Center));
                marks.extend(moved(line.marks, step * index as f32, (height - line.height) / 2.0));
            }
            break true;
        }
        let lines = shaper.plain(text, look).lines(room, alignment);
        let is_one_line = lines.len() <= 1;
        let block = Slab::stacked(lines);
        let fits = is_one_line || (field.is_multiline() && block.height + PADDING <= height);
        if fits || size <= SMALLEST_SIZE {
            let spare = (height - block.height) / 2.0;
            marks.extend(moved(block.marks, PADDING, if field.is_multiline() { spare.min(PADDING) } else { spare }));
            break fits;
        }
        size -= 0.5;
    };
    let (sin, cos) = (angle as f32).to_radians().sin_cos();
    let description = dictionary! {
        "Type" => "XObject", "Subtype" => "Form", "BBox" => numbers([0.0, 0.0, width, height]),
        "Matrix" => numbers([cos, sin, -sin, cos, 0.0, 0.0]),
    };
    Some(Appearance { widget: id, description, height, marks, fits })
}

/// `None` where the form leaves it to the viewer.
fn font_size(pdf: &Document, widget: &Dictionary) -> Option<f32> {
    let form = || objects::dictionary(pdf, pdf.catalog().ok()?, "AcroForm");
    let operators: &Object = inherited(pdf, widget, "DA").or_else(|| objects::get(pdf, form()?, "DA"))?;
    objects::text(operators)?.split_once("Tf")?.0.split_whitespace().last()?.parse().ok().filter(|size| *size > 0.0)
}

fn color(components: &[f64]) -> Option<Color> {
    let levels = match *components {
        [grey] => [grey; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black)),
        _ => return None,
    };
    Some(levels.iter().fold(0, |color, level| color << 8 | Color::from((level * 255.0) as u8)))
}
