//! The size and margins of a section's pages, in twips.

use deskhand_office_core::dom::Element;

use crate::markup::{Markup, unwrapped};

#[derive(Clone, Copy)]
pub struct Page {
    pub width: f64,
    pub left_margin: f64,
    pub columns: f64,
    /// Of one column.
    pub text_width: f64,
    pub text_height: f64,
    /// East Asian documents round the height of each line up to a multiple of this.
    pub line_pitch: Option<f64>,
}

impl Page {
    pub fn of(section: Option<&Element>) -> Self {
        let length = |kind, attribute, usual: f64| {
            section.and_then(|section| section.child(kind)?.number(attribute)).map_or(usual, f64::abs)
        };
        let margin = |side| length("pgMar", side, 1440.0);
        let (width, columns) = (length("pgSz", "w", 12240.0), length("cols", "num", 1.0).max(1.0));
        let left_margin = margin("left") + length("pgMar", "gutter", 0.0);
        let gaps = (columns - 1.0) * length("cols", "space", 720.0);
        let grid = section.and_then(|section| section.child("docGrid"));
        let grid = grid.filter(|grid| !matches!(grid.get("type"), None | Some("default")));
        Self {
            width,
            left_margin,
            columns,
            text_width: ((width - left_margin - margin("right") - gaps) / columns).clamp(720.0, 32000.0),
            text_height: (length("pgSz", "h", 15840.0) - margin("top") - margin("bottom")).clamp(720.0, 32000.0),
            line_pitch: grid.and_then(|grid| grid.number("linePitch")).filter(|pitch| *pitch > 0.0),
        }
    }
}

/// Each section's properties, with its paragraphs and tables.
pub fn sections(body: &Element) -> Vec<(Option<&Element>, Vec<&Element>)> {
    let blocks = unwrapped(body, &["p", "tbl"]);
    let sections = blocks.split_inclusive(|block| block.at(&["pPr", "sectPr"]).is_some()).map(|blocks| {
        (blocks.last().and_then(|last| last.at(&["pPr", "sectPr"])).or(body.child("sectPr")), blocks.to_vec())
    });
    sections.collect()
}
