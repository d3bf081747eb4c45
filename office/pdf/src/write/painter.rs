//! Writes marks as the operators of a content stream.

use std::collections::BTreeMap;

use deskhand_office_core::error::Result;
use hayro::kurbo::{Affine, BezPath, PathEl, PathSeg, Point};
use lopdf::{Dictionary, Document};
use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};

use super::font::Subset;
use crate::fonts::{Font, Library};
use crate::marks::{Color, Kind, Mark, Run};

pub struct Painter<'a> {
    library: &'a Library,
    subsets: BTreeMap<Font, Subset<'a>>,
}

impl<'a> Painter<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library, subsets: BTreeMap::new() }
    }

    /// The picture with index N is called `PictureN` in the resources.
    pub fn paint(&mut self, marks: &[Mark], page_height: f32) -> Vec<u8> {
        let mut content = String::from("1 j\n");
        for mark in marks {
            let (x, y) = (mark.x, page_height - mark.y);
            let upright = Affine::new([1.0, 0.0, 0.0, -1.0, x.into(), y.into()]);
            content += &match &mark.kind {
                Kind::Text(run) => self.text(run, x, y),
                Kind::Fill(path, color) => format!("{} rg {}f\n", rgb(*color), operators(upright * path)),
                Kind::Stroke(path, color, width) => {
                    format!("{} RG {width} w {}S\n", rgb(*color), operators(upright * path))
                }
                Kind::Image { index, width, height } => {
                    format!("q {width:.2} 0 0 {height:.2} {x:.2} {:.2} cm /Picture{index} Do Q\n", y - height)
                }
                Kind::Link { .. } | Kind::Anchor(_) | Kind::PageOf(_) => continue,
            };
        }
        content.into_bytes()
    }

    fn text(&mut self, run: &Run, x: f32, y: f32) -> String {
        let subset = self.subsets.entry(run.font).or_insert_with(|| Subset::new(self.library.bytes(run.font)));
        let mut text = format!("{} rg BT /{} {:.2} Tf {x:.2} {y:.2} Td [<", rgb(run.color), run.font.name(), run.size);
        let mut shapes = String::new();
        // `pen` is where the layout has got to, and `cursor` where a viewer has.
        let (mut pen, mut cursor, mut rise) = (0.0, 0.0, 0.0);
        for glyph in &run.glyphs {
            let place = pen + glyph.offset.0;
            pen += glyph.advance;
            if glyph.text.is_empty() {
                // Viewers make up a letter for a glyph that has none, so it is drawn as a shape.
                let mut outline = Outline(BezPath::new());
                subset.face.outline_glyph(GlyphId(glyph.id), &mut outline);
                let scale = f64::from(run.size / f32::from(subset.face.units_per_em()));
                let placed = Affine::new([scale, 0.0, 0.0, scale, (x + place).into(), (y + glyph.offset.1).into()]);
                shapes += &operators(placed * outline.0);
                continue;
            }
            if glyph.offset.1 != rise {
                rise = glyph.offset.1;
                text += &format!(">] TJ {rise:.2} Ts [<");
            }
            let back = ((cursor - place) * 1000.0 / run.size).round();
            if back != 0.0 {
                text += &format!(">{back}<");
            }
            cursor -= back * run.size / 1000.0;
            for (code, width) in subset.codes(glyph) {
                text += &format!("{code:04X}");
                cursor += f32::from(width) * run.size / 1000.0;
            }
        }
        text += if rise == 0.0 { ">] TJ ET\n" } else { ">] TJ 0 Ts ET\n" };
        if shapes.is_empty() { text } else { text + &shapes + "f\n" }
    }

    /// The `Font` resources of all that was painted.
    pub fn embed_fonts(self, pdf: &mut Document) -> Result<Dictionary> {
        let mut fonts = Dictionary::new();
        for (font, subset) in &self.subsets {
            fonts.set(font.name(), subset.embed(pdf)?);
        }
        Ok(fonts)
    }
}

fn rgb(color: Color) -> String {
    let [_, red, green, blue] = color.to_be_bytes().map(|level| f32::from(level) / 255.0);
    format!("{red:.3} {green:.3} {blue:.3}")
}

fn operators(path: BezPath) -> String {
    let at = |point: Point| format!("{:.2} {:.2}", point.x, point.y);
    let operator = |(index, element): (usize, PathEl)| match (element, path.get_seg(index)) {
        (PathEl::MoveTo(point), _) => format!("{} m ", at(point)),
        (PathEl::LineTo(point), _) => format!("{} l ", at(point)),
        (PathEl::QuadTo(..) | PathEl::CurveTo(..), Some(segment)) => {
            let curve = PathSeg::to_cubic(&segment);
            format!("{} {} {} c ", at(curve.p1), at(curve.p2), at(curve.p3))
        }
        _ => "h ".into(),
    };
    path.iter().enumerate().map(operator).collect()
}

struct Outline(BezPath);

fn point(x: f32, y: f32) -> Point {
    Point::new(x.into(), y.into())
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(point(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(point(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(point(x1, y1), point(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to(point(x1, y1), point(x2, y2), point(x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
