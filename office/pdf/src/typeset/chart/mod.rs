//! Draws a chart as shapes and real text.

mod axes;
mod scale;

use std::f64::consts::{FRAC_PI_2, TAU};

use deskhand_office_core::chart::{Chart, Kind as ChartKind};
use hayro::kurbo::{CircleSegment, Shape};
use pulldown_cmark::Alignment;

use super::pages::Slab;
use super::shape::{Look, Shaper};
use crate::marks::{Color, INK, Kind, MUTED, Mark, WHITE, moved};

const PALETTE: [Color; 10] =
    [0x2b5c9b, 0xe08a2e, 0x3a9a85, 0xc2504a, 0x7d63ad, 0x7f8b99, 0x62a8dc, 0xa3862a, 0xcf78a6, 0x5d7f3a];
const LABEL: Look = Look { leading: 1.2, ..Look::sized(8.0, MUTED) };
const LINE_HEIGHT: f32 = 10.0;
const MOST_IN_LEGEND: usize = 30;

pub fn draw(chart: &Chart, shaper: Shaper, width: f32) -> Slab {
    let mut canvas = Canvas { shaper, width, marks: Vec::new() };
    let mut y = 0.0;
    if let Some(title) = &chart.title {
        y += canvas.wrapped(title, Look::sized(10.5, INK).bold(), (0.0, 0.0), width, Alignment::None) + 8.0;
    }
    let is_round = matches!(chart.kind, ChartKind::Pie | ChartKind::Doughnut);
    y += if is_round { canvas.pie(chart, y) } else { axes::draw(&mut canvas, chart, y) };
    let names: Vec<&String> = if is_round {
        chart.categories.iter().collect()
    } else {
        chart.series.iter().map(|series| &series.name).collect()
    };
    if names.len() > 1 || (chart.title.is_none() && !names[0].is_empty()) {
        y += canvas.legend(&names[..names.len().min(MOST_IN_LEGEND)], y + 6.0) + 6.0;
    }
    Slab::of(y, canvas.marks)
}

fn color(index: usize) -> Color {
    PALETTE[index % PALETTE.len()]
}

struct Canvas<'a> {
    shaper: Shaper<'a>,
    width: f32,
    marks: Vec<Mark>,
}

impl Canvas<'_> {
    fn measure(&self, text: &str) -> f32 {
        self.shaper.plain(text, LABEL).width()
    }

    /// One line, centred on `y`. `anchor` is the share of its width that lies left of `x`.
    fn label(&mut self, text: &str, color: Color, (x, y): (f32, f32), anchor: f32) {
        let width = self.measure(text).min(self.width);
        let left = (x - width * anchor).clamp(0.0, self.width - width);
        self.wrapped(text, Look { color, ..LABEL }, (left, y - LINE_HEIGHT / 2.0), width, Alignment::Left);
    }

    /// At most three lines, hanging from a corner. Returns their height.
    fn wrapped(&mut self, text: &str, look: Look, (x, y): (f32, f32), width: f32, alignment: Alignment) -> f32 {
        let block = self.block(text, look, width, alignment, 3);
        self.marks.extend(moved(block.marks, x, y));
        block.height
    }

    /// Text that needs more lines is cut short, with an ellipsis.
    fn block(&self, text: &str, look: Look, width: f32, alignment: Alignment, most_lines: usize) -> Slab {
        let mut lines = self.shaper.plain(text, look).lines(width, alignment);
        let mut kept = text.chars().count();
        while lines.len() > most_lines && kept > 0 {
            kept = kept * 9 / 10;
            lines = self
                .shaper
                .plain(&text.chars().take(kept).chain(['…']).collect::<String>(), look)
                .lines(width, alignment);
        }
        Slab::stacked(lines)
    }

    fn legend(&mut self, names: &[&String], top: f32) -> f32 {
        const KEY: f32 = 11.0;
        const BETWEEN: f32 = 14.0;
        let longest = self.width / 3.0 - KEY - BETWEEN;
        let room = if names.len() > 6 { longest } else { self.width - KEY };
        let widths: Vec<f32> = names.iter().map(|name| self.measure(name).min(room)).collect();
        let total = widths.iter().map(|width| KEY + width + BETWEEN).sum::<f32>() - BETWEEN;
        let (mut x, mut y) = (((self.width - total) / 2.0).max(0.0), top);
        for (index, (name, width)) in names.iter().zip(widths).enumerate() {
            if x > 0.0 && x + KEY + width > self.width {
                (x, y) = (0.0, y + LINE_HEIGHT + 3.0);
            }
            self.marks.push(Mark::rectangle(x, y + 1.5, 7.0, 7.0, color(index)));
            self.marks.extend(moved(self.block(name, LABEL, width, Alignment::Left, 1).marks, x + KEY, y));
            x += KEY + width + BETWEEN;
        }
        y + LINE_HEIGHT - top
    }

    /// A doughnut has a ring for each series. Returns the height.
    fn pie(&mut self, chart: &Chart, top: f32) -> f32 {
        const RADIUS: f64 = 80.0;
        const AROUND: f64 = 16.0;
        let (x, y) = (self.width / 2.0, top + (RADIUS + AROUND) as f32);
        let hole = if chart.kind == ChartKind::Doughnut { RADIUS * 0.55 } else { 0.0 };
        let thickness = (RADIUS - hole) / chart.series.len() as f64;
        for (ring, series) in chart.series.iter().enumerate() {
            let total: f64 = series.values.iter().flatten().map(|value| value.abs()).sum();
            let (inner, mut angle) = (hole + thickness * ring as f64, -FRAC_PI_2);
            for (index, value) in series.values.iter().enumerate() {
                let Some(value) = value.filter(|value| value.abs() / total > 0.0) else { continue };
                let share = value.abs() / total;
                let slice = CircleSegment::new((0.0, 0.0), inner + thickness, inner, angle, share * TAU).to_path(0.05);
                self.marks.push(Mark { x, y, kind: Kind::Fill(slice.clone(), color(index)) });
                self.marks.push(Mark { x, y, kind: Kind::Stroke(slice, WHITE, 0.8) });
                if chart.labels != Some(false) && share >= 0.02 && ring + 1 == chart.series.len() {
                    let (sin, cos) = (angle + share * TAU / 2.0).sin_cos();
                    let place = (x + (cos * (RADIUS + 6.0)) as f32, y + (sin * (RADIUS + 9.0)) as f32);
                    let text = match &chart.format {
                        Some(format) => scale::formatted(value, Some(format)),
                        None => scale::formatted(share, Some("0%")),
                    };
                    self.label(&text, INK, place, (1.0 - cos as f32) / 2.0);
                }
                angle += share * TAU;
            }
        }
        2.0 * (RADIUS + AROUND) as f32
    }
}
