//! What is drawn on a page, in points, with y growing downwards.

use hayro::kurbo::{BezPath, Rect, Shape};

use crate::fonts::Font;

/// 0xRRGGBB.
pub type Color = u32;

pub const INK: Color = 0x1f2328;
pub const MUTED: Color = 0x59636e;
pub const ACCENT: Color = 0x1f3a5f;
pub const LINK: Color = 0x0b5cad;
pub const RULE: Color = 0xd1d9e0;
pub const TINT: Color = 0xf3f5f8;
pub const WHITE: Color = 0xffffff;

#[derive(Clone)]
pub struct Mark {
    pub x: f32,
    pub y: f32,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// The mark's place is the left end of the baseline.
    Text(Run),
    Fill(BezPath, Color),
    Stroke(BezPath, Color, f32),
    Image {
        index: usize,
        width: f32,
        height: f32,
    },
    Link {
        target: Target,
        width: f32,
        height: f32,
    },
    /// Where the heading with this index starts.
    Anchor(usize),
    /// Stands for the page number of that heading until pages are made. Its place is the top right corner.
    PageOf(usize),
}

#[derive(Clone)]
pub enum Target {
    /// As the Markdown gives it.
    Address(String),
    Heading(usize),
}

#[derive(Clone)]
pub struct Run {
    pub font: Font,
    pub size: f32,
    pub color: Color,
    pub glyphs: Vec<Glyph>,
}

#[derive(Clone)]
pub struct Glyph {
    pub id: u16,
    /// What copying it gives. Where several glyphs stand for the same letters, one has them all.
    pub text: String,
    pub advance: f32,
    /// To the right and upwards.
    pub offset: (f32, f32),
}

impl Mark {
    pub fn rectangle(x: f32, y: f32, width: f32, height: f32, color: Color) -> Self {
        let outline = Rect::new(0.0, 0.0, width.into(), height.into()).to_path(0.1);
        Self { x, y, kind: Kind::Fill(outline, color) }
    }
}

pub fn moved(marks: Vec<Mark>, right: f32, down: f32) -> impl Iterator<Item = Mark> {
    marks.into_iter().map(move |mark| Mark { x: mark.x + right, y: mark.y + down, ..mark })
}
