//! Changing and deleting the charts that a workbook has. All that a change does not name stays as it was.

use deskhand_office_core::dom::{Element, Node};
use deskhand_office_core::editor::sibling;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::text::{count, quoted};
use deskhand_office_core::xml::escape;
use serde::Deserialize;

use super::chart::Source;
use crate::address::{Area, same_name};
use crate::book::{Book, Markup};
use crate::{chart_caches, misuse};

#[rustfmt::skip]
const CHART_ORDER: &[&str] = &[
    "title", "autoTitleDeleted", "pivotFmts", "view3D", "floor", "sideWall", "backWall", "plotArea", "legend",
    "plotVisOnly", "dispBlanksAs", "showDLblsOverMax", "extLst",
];
#[rustfmt::skip]
const SERIES_ORDER: &[&str] = &[
    "idx", "order", "tx", "spPr", "invertIfNegative", "pictureOptions", "marker", "explosion", "dPt", "dLbls",
    "trendline", "errBars", "cat", "xVal", "val", "yVal", "smooth", "shape", "bubbleSize", "bubble3D", "extLst",
];

#[derive(Deserialize)]
#[serde(untagged, expecting = "chart must be its number or its title, as `office inspect` shows them")]
pub enum Which {
    Number(usize),
    Title(String),
}

pub fn title(root: &Element) -> Option<String> {
    let pieces = root.child("chart")?.child("title")?.descendants().filter(|it| matches!(it.local_name(), "t" | "v"));
    Some(pieces.map(Element::text).collect::<String>().trim().into())
}

impl Which {
    /// Its sheet and its part.
    fn find(&self, book: &mut Book) -> Result<(usize, String)> {
        let (mut found, mut number) = (Vec::new(), 0);
        for sheet in 0..book.sheets.len() {
            for part in book.charts(sheet)? {
                number += 1;
                let is_meant = match self {
                    Self::Number(wanted) => *wanted == number,
                    Self::Title(wanted) => title(&book.editor.xml(&part)?).is_some_and(|it| same_name(&it, wanted)),
                };
                found.extend(is_meant.then_some((sheet, part)));
            }
        }
        let cause = match (self, found.len()) {
            (_, 1) => return Ok(found.remove(0)),
            (Self::Number(wanted), _) => format!("there is no chart {wanted}, of {}", count(number, "chart")),
            (Self::Title(wanted), matches) => format!("{} have the title {}", count(matches, "chart"), quoted(wanted)),
        };
        Err(Error::new(cause, "Give the number that `office inspect` shows"))
    }
}

pub fn delete(book: &mut Book, which: &Which) -> Result<()> {
    let (sheet, part) = which.find(book)?;
    if !book.sheets[sheet].has_cells() {
        return Err(Error::new("the chart is a sheet of its own", "Use delete_sheet"));
    }
    for drawing in book.related(&book.sheets[sheet].part.clone(), "drawing")? {
        for link in book.editor.relationships(&drawing)?.into_iter().filter(|link| link.target == part) {
            let is_link = |it: &Element| it.local_name() == "chart" && it.get("id") == Some(&link.id);
            let shows = |shape: &Element| shape.descendants().any(is_link);
            // A group keeps its other shapes.
            book.editor.change(&drawing, |root| {
                root.visit_mut(&mut |group| {
                    if group.local_name() == "grpSp" {
                        group.remove(|shape| shape.local_name() != "grpSp" && shows(shape));
                    }
                });
                root.remove(shows);
            })?;
            book.editor.unrelate(&drawing, &link.id)?;
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    chart: Which,
    title: Option<String>,
    data: Option<String>,
    categories: Option<String>,
    #[serde(default)]
    series_in_rows: bool,
}

impl Change {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        if self.data.is_none() && (self.title.is_none() || self.categories.is_some()) {
            return Err(misuse("change_chart takes a title, or data with or without categories"));
        }
        let (_, part) = self.chart.find(book)?;
        let mut root = book.editor.xml(&part)?;
        let is_bound = |it: &Element| matches!(it.local_name(), "pivotSource" | "bubbleChart");
        if root.child("chartData").is_some() || (self.data.is_some() && root.descendants().any(is_bound)) {
            return Err(Error::new(
                "that cannot be changed in this kind of chart",
                "Use delete_chart and make another",
            ));
        }
        let chart = root.child_mut("chart").ok_or_else(|| Error::damaged("a chart is empty"))?;
        if let Some(title) = &self.title {
            retitle(chart, title)?;
        }
        if let Some(data) = &self.data {
            let source = Source::of(book, data, self.categories.as_deref(), self.series_in_rows)?;
            let had_one_series = chart.descendants().filter(|it| it.local_name() == "ser").count() == 1;
            redirect(book, chart.child_mut("plotArea").ok_or_else(|| Error::damaged("a chart is empty"))?, &source)?;
            if had_one_series && source.lines.len() > 1 && chart.child("legend").is_none() {
                let parts = [sibling(chart, "legendPos").with("val", "b"), sibling(chart, "overlay").with("val", 0)];
                chart.insert_in_order(sibling(chart, "legend").holding(parts), CHART_ORDER);
            }
        }
        book.editor.put(&part, root.to_part());
        Ok(())
    }
}

/// The new title has the look of the old one's first letter. An empty one removes it.
fn retitle(chart: &mut Element, text: &str) -> Result<()> {
    let mut title = chart
        .child("title")
        .cloned()
        .unwrap_or_else(|| sibling(chart, "title").holding([sibling(chart, "overlay").with("val", 0)]));
    chart.remove(|child| matches!(child.local_name(), "title" | "autoTitleDeleted"));
    if !text.is_empty() {
        let mut is_set = false;
        title.visit_mut(&mut |parent| {
            parent.children.retain_mut(|node| match node {
                Node::Element(it) if is_set && matches!(it.local_name(), "p" | "r" | "br" | "fld") => false,
                Node::Element(run) if run.local_name() == "r" => {
                    run.child_mut("t").into_iter().for_each(|old| old.set_text(text));
                    is_set = true;
                    true
                }
                _ => true,
            });
        });
        if !is_set {
            let paragraph = format!("<a:p><a:r><a:t>{}</a:t></a:r></a:p>", escape(text));
            let rich = sibling(chart, "rich").with("xmlns:a", "http://schemas.openxmlformats.org/drawingml/2006/main");
            let rich = rich.holding([Element::new("a:bodyPr"), Element::parse(&paragraph)?]);
            title.remove(|child| child.local_name() == "tx");
            title.children.insert(0, Node::Element(sibling(chart, "tx").holding([rich])));
        }
        chart.insert_in_order(title, CHART_ORDER);
    }
    let deleted = sibling(chart, "autoTitleDeleted").with("val", u8::from(text.is_empty()));
    chart.insert_in_order(deleted, CHART_ORDER);
    Ok(())
}

/// Points the series at other cells in turn. Those left over go, and new ones are made like the last.
fn redirect(book: &Book, plot_area: &mut Element, source: &Source) -> Result<()> {
    let is_series = |it: &Element| it.local_name() == "ser";
    let numbers = plot_area.descendants().filter(|it| matches!(it.local_name(), "idx" | "order"));
    let mut free = numbers.filter_map(|it| it.parsed::<u32>("val")).max().unwrap_or(0);
    let mut plots: Vec<_> = plot_area.elements_mut().filter(|plot| plot.child("ser").is_some()).collect();
    let (mut lines, last) = (source.lines.iter(), plots.len().checked_sub(1));
    let too_few = || Error::new("the data has too few series for this chart", "Use delete_chart and make another");
    last.ok_or_else(too_few)?;
    for (index, plot) in plots.iter_mut().enumerate() {
        let place = plot.children.iter().position(|it| matches!(it, Node::Element(it) if is_series(it))).unwrap_or(0);
        let mut all: Vec<_> = plot.elements().filter(|it| is_series(it)).cloned().collect();
        while Some(index) == last && all.len() < lines.len() {
            let mut copy = all[all.len() - 1].clone();
            // Without a paint of its own, it gets the theme's next colour.
            copy.remove(|it| matches!(it.local_name(), "spPr" | "dPt" | "trendline" | "errBars" | "extLst"));
            copy.child_mut("marker").into_iter().for_each(|marker| marker.remove(|it| it.local_name() == "spPr"));
            free = free.saturating_add(1);
            copy.elements_mut()
                .filter(|it| matches!(it.local_name(), "idx" | "order"))
                .for_each(|it| it.set("val", free));
            all.push(copy);
        }
        all.truncate(lines.len());
        all.first().ok_or_else(too_few)?;
        for (series, (name, values)) in all.iter_mut().zip(lines.by_ref()) {
            let [x, y] = if plot.local_name() == "scatterChart" { ["xVal", "yVal"] } else { ["cat", "val"] };
            let (sheet, labels) = source.labels;
            let is_numeric = labels.positions().all(|at| book.sheets[sheet].value(at).number().is_some());
            point(book, series, "tx", (source.sheet, name.area()), false);
            point(book, series, x, source.labels, is_numeric);
            point(book, series, y, (source.sheet, *values), true);
        }
        plot.remove(is_series);
        plot.children.splice(place..place, all.into_iter().map(Node::Element));
    }
    Ok(())
}

fn point(book: &Book, series: &mut Element, name: &str, (sheet, area): (usize, Area), is_numeric: bool) {
    let (sheet, kind) = (&book.sheets[sheet], if is_numeric { "num" } else { "str" });
    let mut cache = sibling(series, &format!("{kind}Cache"));
    if is_numeric {
        let format = book.styles.format(sheet.style(area.start())).unwrap_or_else(|| "General".into());
        cache.push(sibling(series, "formatCode").with_text(&format));
    }
    chart_caches::fill(book, sheet, area, &mut cache);
    let formula = sibling(series, "f").with_text(&area.fixed_on(&sheet.name));
    let child = sibling(series, name).holding([sibling(series, &format!("{kind}Ref")).holding([formula, cache])]);
    series.remove(|old| old.local_name() == name);
    series.insert_in_order(child, SERIES_ORDER);
}
