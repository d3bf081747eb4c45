//! Runs a page's drawing instructions, and keeps its letters and where they stand.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::{Arc, mpsc};

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, InterpreterWarning, RenderContent, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Point, Rect, Vec2};

use super::rows;
use super::unmapped::Unmapped;
use crate::fonts::is_right_to_left;

/// Glyphs are drawn on a grid of this many units to the em.
const EM: f64 = 1000.0;

/// Measured along and across its own direction of writing.
#[derive(Clone)]
pub struct Letter {
    pub text: String,
    /// In degrees, clockwise from rightwards.
    pub direction: i32,
    pub start: f64,
    pub end: f64,
    pub baseline: f64,
    pub size: f64,
}

#[derive(Default)]
pub struct Content {
    /// In the order of drawing.
    pub letters: Vec<Letter>,
    /// The share of the page that pictures cover.
    pub pictured: f64,
    pub has_shapes: bool,
    /// Glyphs whose font does not say what they stand for.
    pub unreadable: usize,
    /// Characters that their font lacks.
    pub boxes: usize,
    pub runs_off_page: bool,
    pub has_bad_font: bool,
    pub is_damaged: bool,
}

impl Content {
    /// The words before or above a field. Those of a checkbox tend to follow it.
    pub fn text_near(&self, field: Rect, may_follow: bool) -> Option<String> {
        let upright = self.letters.iter().filter(|letter| letter.direction == 0);
        let distance = |phrase: &rows::Phrase| {
            let across = (field.x0 - phrase.end).max(phrase.start - field.x1).max(0.0);
            let (above, below) = (field.y0 - phrase.baseline, phrase.baseline - phrase.size / 2.0 - field.y1);
            match above.max(below) {
                ..=0.0 if phrase.start > field.x1 - 1.0 && !may_follow => 300.0 + across,
                ..=0.0 => across / 8.0 + if may_follow { 0.0 } else { 6.0 },
                _ if above > 0.0 => 2.0 + across + above,
                _ => 40.0 + across + below * 4.0,
            }
        };
        let phrases = rows::phrases(upright).into_iter();
        let worded = phrases.filter(|phrase| phrase.text().chars().filter(|letter| letter.is_alphabetic()).count() > 1);
        worded.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|phrase| phrase.text())
    }
}

pub struct Reader<'a> {
    pdf: &'a Pdf,
    cache: InterpreterCache<'a>,
    unmapped: OnceCell<Unmapped>,
    layers: RenderContent,
}

impl<'a> Reader<'a> {
    pub fn new(pdf: &'a Pdf) -> Self {
        Self { pdf, cache: InterpreterCache::new(), unmapped: OnceCell::new(), layers: RenderContent::all() }
    }

    /// Leaves out what is written in form fields and comments.
    pub fn without_annotations(self) -> Self {
        Self { layers: RenderContent::PAGE, ..self }
    }

    pub fn content(&self, page: &Page<'a>) -> Content {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let (sender, warnings) = mpsc::channel();
        let warning_sink = Arc::new(move |warning| sender.send(warning).unwrap_or(()));
        let settings =
            InterpreterSettings { warning_sink, render_content: self.layers, ..InterpreterSettings::default() };
        let mut context =
            Context::new(page.initial_transform(true).to_kurbo(), bounds, &self.cache, page.xref(), settings);
        let mut collector =
            Collector { reader: self, bounds, content: Content::default(), seen: HashSet::new(), spans: Vec::new() };
        interpret_page(page, &mut context, &mut collector);
        let is_blank = !page.raw().contains_key(b"Contents")
            || page.raw().get::<Array>(b"Contents").is_some_and(|parts| parts.raw_iter().next().is_none());
        Content {
            has_bad_font: warnings.try_iter().any(|warning| matches!(warning, InterpreterWarning::UnsupportedFont)),
            is_damaged: !is_blank && page.page_stream().is_none(),
            ..collector.content
        }
    }
}

struct Collector<'r, 'a> {
    reader: &'r Reader<'a>,
    bounds: Rect,
    content: Content,
    /// Each letter with its size, and its square on a grid that grows with that size.
    seen: HashSet<(char, u64, i64, i64)>,
    /// For each open span of marked content, the text that stands for its glyphs. The first glyph takes it.
    spans: Vec<Option<String>>,
}

impl Collector<'_, '_> {
    fn text(&mut self, glyph: &Glyph) -> Option<String> {
        if let Some(replacement) = self.spans.iter_mut().flatten().next() {
            return Some(left_to_right(std::mem::take(replacement)));
        }
        let inferred = || match glyph {
            Glyph::Outline(glyph) => self.reader.unmapped.get_or_init(|| Unmapped::of(self.reader.pdf)).text(glyph),
            // Old TeX files name their bitmap glyphs by number.
            Glyph::Type3(glyph) => char::from_u32(glyph.char_code()).filter(char::is_ascii_graphic).map(BfString::Char),
        };
        match glyph.as_unicode().or_else(inferred)? {
            BfString::Char(letter) => Some(letter.into()),
            BfString::String(text) => Some(left_to_right(text)),
        }
    }

    /// Bold and shadows are faked by drawing a letter twice.
    fn is_repeat(&mut self, text: &str, place: Point, size: f64) -> bool {
        let Some(letter) = text.chars().next() else { return false };
        let size = (size * 4.0).ceil() / 4.0;
        let [x, y] = [place.x, place.y].map(|length| i64::from((length / (size * 0.06)) as i32));
        let is_seen =
            (x - 1..=x + 1).any(|x| (y - 1..=y + 1).any(|y| self.seen.contains(&(letter, size.to_bits(), x, y))));
        self.seen.insert((letter, size.to_bits(), x, y));
        is_seen
    }

    fn add(&mut self, glyph: &Glyph, place: Affine, is_vertical: bool) {
        let Some(text) = self.text(glyph) else { return self.content.unreadable += 1 };
        let width = match glyph {
            Glyph::Outline(glyph) => glyph.advance_width(),
            Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let (origin, forwards, advance) = match is_vertical {
            true => (Point::new(EM / 2.0, EM * 0.88), Vec2::new(0.0, -EM), 1.0),
            false => (Point::ZERO, Vec2::new(EM, 0.0), width.map_or(0.5, |width| f64::from(width) / EM)),
        };
        let start = place * origin;
        let em = place * (origin + forwards) - start;
        let end = start + em * advance;
        let mut size = place.determinant().abs() * EM * EM / em.hypot();
        if matches!(glyph, Glyph::Type3(_)) && !(0.2..=1.5).contains(&advance) {
            // Such a font may use any scale, so its size is judged by the width of its letters.
            size = size.min(start.distance(end) * 3.0).max(start.distance(end));
        }
        let is_inside = [start, end].map(|point| self.bounds.inflate(1.0, 1.0).contains(point));
        if is_inside == [false; 2] || !size.is_normal() || self.is_repeat(&text, start, size) {
            return;
        }
        self.content.runs_off_page |= is_inside != [true; 2] && !text.trim().is_empty();
        self.content.boxes += usize::from(text == "\u{fffd}" && matches!(glyph, Glyph::Outline(_)));
        let direction = ((em.atan2().to_degrees() / 15.0).round() as i32 * 15).rem_euclid(360);
        let turn = Affine::rotate(-f64::from(direction).to_radians());
        let (start, end) = (turn * start, turn * end);
        self.content.letters.push(Letter { text, direction, start: start.x, end: end.x, baseline: start.y, size });
    }
}

impl<'a> Device<'a> for Collector<'_, 'a> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            self.add(glyph, props.transform * glyph.transform(), run.writing_mode() == WritingMode::Vertical);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.content.pictured +=
            props.transform.transform_rect_bbox(pixels).intersect(self.bounds).area() / self.bounds.area();
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        // A plain background is no content.
        self.content.has_shapes |= path.elements().len() > 6;
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let replacement = properties.and_then(|properties| properties.get::<object::String>(b"ActualText"));
        self.spans.push(replacement.as_ref().and_then(decoded));
    }

    fn end_marked_content(&mut self) {
        self.spans.pop();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}

fn left_to_right(text: String) -> String {
    if text.contains(is_right_to_left) { text.chars().rev().collect() } else { text }
}

pub fn decoded(text: &object::String) -> Option<String> {
    crate::objects::text(&lopdf::Object::string_literal(text.as_bytes()))
}
