//! The charts that have axes: columns, bars, lines, areas and scatter plots.

use deskhand_office_core::chart::{Chart, Kind as ChartKind};
use hayro::kurbo::{BezPath, Circle, Shape};
use pulldown_cmark::Alignment;

use super::scale::{Scale, formatted};
use super::{Canvas, LABEL, LINE_HEIGHT, color};
use crate::marks::{Color, INK, Kind, MUTED, Mark, RULE, WHITE, moved};

/// With more points than this, values are shown only when asked for.
const FEW_POINTS: usize = 16;

/// Where one value starts and ends on the value axis.
type Reach = Option<(f64, f64)>;

struct Plot<'a> {
    chart: &'a Chart,
    values: Scale,
    /// The x axis of a scatter plot.
    across: Option<Scale>,
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

/// Returns the height.
pub fn draw(canvas: &mut Canvas, chart: &Chart, top: f32) -> f32 {
    let (reaches, is_bar) = (reaches(chart), chart.kind == ChartKind::Bar);
    let from_zero = !matches!(chart.kind, ChartKind::Line | ChartKind::Scatter);
    let ends = reaches.iter().flatten().flatten().map(|(_, end)| *end);
    let values = Scale::covering(ends.chain(from_zero.then_some(0.0)));
    let across =
        (chart.kind == ChartKind::Scatter).then(|| Scale::covering(chart.categories.iter().map(|x| number(x))));
    // As in Office, the x title belongs to the categories even where they run down the side.
    let (upper_title, lower_title) =
        if is_bar { (&chart.x_title, &chart.y_title) } else { (&chart.y_title, &chart.x_title) };
    let mut y = top;
    if let Some(title) = upper_title {
        y += canvas.wrapped(title, LABEL, (0.0, y), canvas.width, Alignment::Left) + 2.0;
    }
    let side_labels = match is_bar {
        true => chart.categories.clone(),
        false => values.ticks().map(|tick| formatted(tick, chart.format.as_deref())).collect(),
    };
    let left = side_labels.iter().map(|text| canvas.measure(text)).fold(0.0, f32::max).min(canvas.width * 0.35) + 6.0;
    let bars = chart.categories.len() * if chart.stacked { 1 } else { chart.series.len() };
    let height =
        if is_bar { (bars as f32 * 12.0 + chart.categories.len() as f32 * 9.0).clamp(80.0, 340.0) } else { 170.0 };
    let width = canvas.width - left - if is_bar { 30.0 } else { 6.0 };
    let plot = Plot { chart, values, across, left, top: y + LINE_HEIGHT, width, height };

    let is_plain = chart.kind != ChartKind::Scatter && (plot.has_bars() || chart.series.len() == 1);
    let has_labels = chart.labels.unwrap_or(is_plain && chart.categories.len() * chart.series.len() <= FEW_POINTS);
    // Gridlines would run through the labels, which make them needless. Those of stacked bars stand on the bars.
    plot.grid(canvas, !has_labels || (chart.stacked && plot.has_bars()));
    y = plot.top + height + 4.0 + plot.categories(canvas);
    let mut order: Vec<usize> = (0..reaches.len()).collect();
    if chart.kind == ChartKind::Area {
        // The largest goes at the back, so that it hides no other.
        let extent = |series: &usize| reaches[*series].iter().flatten().map(|(_, end)| end.abs()).sum::<f64>();
        order.sort_by(|a, b| extent(b).total_cmp(&extent(a)));
    }
    order.iter().for_each(|&series| plot.series(canvas, series, &reaches[series]));
    if has_labels {
        order.iter().for_each(|&series| plot.labels(canvas, series, &reaches[series]));
    }
    if let Some(title) = lower_title {
        y += canvas.wrapped(title, LABEL, (left, y + 3.0), width, Alignment::Center) + 3.0;
    }
    y - top
}

fn number(text: &str) -> f64 {
    text.parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(0.0)
}

/// Stacked values pile up on their own side of zero.
fn reaches(chart: &Chart) -> Vec<Vec<Reach>> {
    let mut piles = vec![[0.0; 2]; chart.categories.len()];
    let reach = |(value, pile): (&Option<f64>, &mut [f64; 2])| {
        let value = (*value)?;
        let pile = &mut pile[usize::from(value < 0.0)];
        let start = if chart.stacked { *pile } else { 0.0 };
        *pile += value;
        Some((start, start + value))
    };
    chart.series.iter().map(|series| series.values.iter().zip(&mut piles).map(reach).collect()).collect()
}

impl Plot<'_> {
    fn is_sideways(&self) -> bool {
        self.chart.kind == ChartKind::Bar
    }

    fn has_bars(&self) -> bool {
        matches!(self.chart.kind, ChartKind::Bar | ChartKind::Column)
    }

    /// `along` is a share of the category axis.
    fn point(&self, along: f32, value: f64) -> (f32, f32) {
        let up = self.values.share(value);
        let (x, y) = if self.is_sideways() { (up, along) } else { (along, 1.0 - up) };
        (self.left + x * self.width, self.top + y * self.height)
    }

    /// The middle of a point's place on the category axis, and the breadth of its bar.
    fn slot(&self, series: usize, index: usize) -> (f32, f32) {
        let band = 1.0 / self.chart.categories.len() as f32;
        let middle = band * (index as f32 + 0.5);
        match &self.across {
            Some(across) => (across.share(number(&self.chart.categories[index])), 0.0),
            None if self.has_bars() && !self.chart.stacked => {
                let breadth = band * 0.7 / self.chart.series.len() as f32;
                (middle - band * 0.35 + breadth * (series as f32 + 0.5), breadth * 0.94)
            }
            None => (middle, band * 0.62),
        }
    }

    fn grid(&self, canvas: &mut Canvas, has_lines: bool) {
        for tick in self.values.ticks() {
            let (start, end) = (self.point(0.0, tick), self.point(1.0, tick));
            if has_lines || tick == 0.0 || self.values.share(tick) == 0.0 {
                stroke(canvas, &[start, end], if tick == 0.0 { MUTED } else { RULE }, 0.5);
            }
            let (place, anchor) =
                if self.is_sideways() { ((end.0, end.1 + 9.0), 0.5) } else { ((start.0 - 5.0, start.1), 1.0) };
            canvas.label(&formatted(tick, self.chart.format.as_deref()), MUTED, place, anchor);
        }
    }

    /// Names as many categories as there is room for. Returns the height taken below the plot.
    fn categories(&self, canvas: &mut Canvas) -> f32 {
        let (names, below) = (&self.chart.categories, self.top + self.height + 4.0);
        if let Some(across) = &self.across {
            // These may be years, so thousands are not marked.
            for tick in across.ticks() {
                canvas.label(
                    &formatted(tick, None).replace(',', ""),
                    MUTED,
                    (self.left + across.share(tick) * self.width, below + 5.0),
                    0.5,
                );
            }
            return LINE_HEIGHT;
        }
        let band = if self.is_sideways() { self.height } else { self.width } / names.len() as f32;
        let word = |name: &String| canvas.shaper.plain(name, LABEL).widest_word().max(canvas.measure(name).min(30.0));
        let needed =
            if self.is_sideways() { LINE_HEIGHT } else { names.iter().map(word).fold(0.0, f32::max).min(70.0) + 4.0 };
        let every = ((needed / band).ceil() as usize).max(1);
        let (room, mut taken) = (band * every as f32, LINE_HEIGHT);
        for (index, name) in names.iter().enumerate().step_by(every) {
            let middle = band * (index as f32 + 0.5);
            if self.is_sideways() {
                let block = canvas.block(
                    name,
                    LABEL,
                    self.left - 6.0,
                    Alignment::Right,
                    ((room / LINE_HEIGHT) as usize).max(1),
                );
                canvas.marks.extend(moved(block.marks, 0.0, self.top + middle - block.height / 2.0));
            } else {
                let corner = (self.left + middle - room / 2.0 + 2.0, below);
                taken = taken.max(canvas.wrapped(name, LABEL, corner, room - 4.0, Alignment::Center));
            }
        }
        taken
    }

    fn series(&self, canvas: &mut Canvas, series: usize, reaches: &[Reach]) {
        let color = color(series);
        let places = reaches.iter().enumerate().map(|(index, reach)| Some((self.slot(series, index), (*reach)?)));
        for unbroken in places.collect::<Vec<_>>().split(Option::is_none) {
            let places = || unbroken.iter().flatten();
            let tops: Vec<_> = places().map(|((along, _), (_, end))| self.point(*along, *end)).collect();
            match self.chart.kind {
                ChartKind::Column | ChartKind::Bar => {
                    for ((along, breadth), (start, end)) in places() {
                        let (from, to) =
                            (self.point(along - breadth / 2.0, *start), self.point(along + breadth / 2.0, *end));
                        canvas.marks.push(Mark::rectangle(from.0, from.1, to.0 - from.0, to.1 - from.1, color));
                    }
                }
                ChartKind::Area if tops.len() > 1 => {
                    let bottoms = places().rev().map(|((along, _), (start, _))| self.point(*along, *start));
                    let outline = path(&tops.iter().copied().chain(bottoms).collect::<Vec<_>>());
                    canvas.marks.push(Mark { x: 0.0, y: 0.0, kind: Kind::Fill(outline, color) });
                }
                kind => {
                    if kind == ChartKind::Line && tops.len() > 1 {
                        stroke(canvas, &tops, color, 1.6);
                    }
                    if kind == ChartKind::Scatter || tops.len() == 1 || reaches.len() <= 30 {
                        let dot = Kind::Fill(Circle::new((0.0, 0.0), 2.3).to_path(0.05), color);
                        canvas.marks.extend(tops.iter().map(|&(x, y)| Mark { x, y, kind: dot.clone() }));
                    }
                }
            }
        }
    }

    fn labels(&self, canvas: &mut Canvas, series: usize, reaches: &[Reach]) {
        for (index, (reach, value)) in reaches.iter().zip(&self.chart.series[series].values).enumerate() {
            let (Some((start, end)), Some(value)) = (*reach, *value) else { continue };
            let text = formatted(value, self.chart.format.as_deref());
            let along = self.slot(series, index).0;
            let (base, (x, y)) = (self.point(along, start), self.point(along, end));
            if self.chart.stacked && self.has_bars() {
                if (x - base.0).abs() > canvas.measure(&text) + 2.0 || (y - base.1).abs() > LINE_HEIGHT {
                    canvas.label(&text, WHITE, ((x + base.0) / 2.0, (y + base.1) / 2.0), 0.5);
                }
            } else if self.is_sideways() {
                canvas.label(&text, INK, (x.max(base.0) + 3.0, y), 0.0);
            } else if self.has_bars() {
                canvas.label(&text, INK, (x, y.min(base.1) - 6.0), 0.5);
            } else {
                // The line would run through a label above a dip.
                let is_higher = |other: usize| reaches.get(other).copied().flatten().is_some_and(|(_, it)| it > end);
                let has_room = self.chart.kind == ChartKind::Line && y + 14.0 < self.top + self.height;
                let is_dip = has_room && index > 0 && is_higher(index - 1) && is_higher(index + 1);
                canvas.label(&text, INK, (x, y + if is_dip { 9.0 } else { -9.0 }), 0.5);
            }
        }
    }
}

fn path(points: &[(f32, f32)]) -> BezPath {
    let mut path = BezPath::new();
    for (index, &(x, y)) in points.iter().enumerate() {
        let point = (f64::from(x), f64::from(y));
        if index == 0 { path.move_to(point) } else { path.line_to(point) }
    }
    path
}

fn stroke(canvas: &mut Canvas, points: &[(f32, f32)], color: Color, thickness: f32) {
    canvas.marks.push(Mark { x: 0.0, y: 0.0, kind: Kind::Stroke(path(points), color, thickness) });
}
