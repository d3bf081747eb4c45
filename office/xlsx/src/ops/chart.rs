//! A native chart of cells.

use deskhand_office_chart::{CONTENT_TYPE, Look, References, chart_xml_with};
use deskhand_office_core::chart::{Chart, Kind, Series};
use deskhand_office_core::dom::Element;
use deskhand_office_core::error::{Error, Result};
use deskhand_office_core::xml::escape;
use serde::Deserialize;

use crate::address::{Area, Position};
use crate::book::{Book, Markup};
use crate::fit;

const MOST_POINTS: u64 = 100_000;
/// In EMU: 16 by 9 centimetres, which is about 17 rows.
const SIZE: (u32, u32) = (5_760_000, 3_240_000);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewChart {
    #[serde(rename = "type")]
    kind: Kind,
    data: String,
    categories: Option<String>,
    pub at: String,
    title: Option<String>,
    #[serde(default)]
    series_in_rows: bool,
    #[serde(default)]
    stacked: bool,
    labels: Option<bool>,
    format: Option<String>,
    x_title: Option<String>,
    y_title: Option<String>,
}

/// The cells that a chart shows.
pub struct Source {
    pub sheet: usize,
    /// For each series, the cell with its name and the cells with its values.
    pub lines: Vec<(Position, Area)>,
    pub labels: (usize, Area),
}

impl Source {
    pub fn of(book: &Book, range: &str, categories: Option<&str>, series_in_rows: bool) -> Result<Self> {
        if range.matches(':').count() > 1 && range.contains(',') {
            let next_step =
                r#"Give the values with their header as "data", and the labels without theirs as "categories""#;
            return Err(Error::new("a chart's data is one block of cells", next_step));
        }
        let (index, data) = book.locate(range)?;
        let skipped = u32::from(categories.is_none());
        let (least_height, least_width) = if series_in_rows { (skipped + 1, 2) } else { (2, skipped + 1) };
        if data.height() < least_height as usize || data.width() < least_width as usize || data.size() > MOST_POINTS {
            let next_step = "Give a range such as Summary!A3:C9: names in its first row, categories in its first column, 100,000 cells at most";
            return Err(Error::new(format!("{data} cannot be charted"), next_step));
        }
        let mut lines: Vec<(Position, Area)> = match series_in_rows {
            true => (data.top..=data.bottom)
                .map(|row| (data.row(row).start(), Area { left: data.left + 1, ..data.row(row) }))
                .collect(),
            false => (data.left..=data.right)
                .map(|column| (data.column(column).start(), Area { top: data.top + 1, ..data.column(column) }))
                .collect(),
        };
        let (label_sheet, labels) = match categories {
            Some(range) => book.locate(range)?,
            None => (index, lines.remove(0).1),
        };
        if labels.size() != lines[0].1.size() {
            return Err(Error::new(
                format!("{labels} is not as long as the values in {}", lines[0].1),
                "Give the categories without their header",
            ));
        }
        Ok(Self { sheet: index, lines, labels: (label_sheet, labels) })
    }
}

impl NewChart {
    pub fn apply(self, book: &mut Book) -> Result<()> {
        let Source { sheet: index, lines, labels: (label_sheet, labels) } =
            Source::of(book, &self.data, self.categories.as_deref(), self.series_in_rows)?;
        let sheet = &book.sheets[index];
        // LibreOffice shows dates that are referred to as text by their serial numbers.
        let source = &book.sheets[label_sheet];
        let is_numeric = labels.positions().all(|at| source.value(at).number().is_some());
        let category_format = book.styles.format(source.style(labels.start())).filter(|_| is_numeric);
        let label = |at| match (self.kind, &book.sheets[label_sheet]) {
            (Kind::Scatter, sheet) => sheet.value(at).number().unwrap_or(0.0).to_string(),
            (_, sheet) if category_format.is_some() => sheet.value(at).to_string(),
            (_, sheet) => fit::shown(book, sheet.value(at), sheet.style(at)),
        };
        let series = |(name, values): &(Position, Area)| Series {
            name: sheet.value(*name).to_string(),
            // A formula of this edit has no result yet. The cache is filled in once it has.
            values: values.positions().map(|at| sheet.value(at).number()).collect(),
        };
        let chart = Chart {
            kind: self.kind,
            title: self.title,
            categories: labels.positions().map(label).collect(),
            series: lines.iter().map(series).collect(),
            stacked: self.stacked,
            labels: self.labels,
            format: self.format.or_else(|| book.styles.format(sheet.style(lines[0].1.start()))),
            x_title: self.x_title,
            y_title: self.y_title,
        };
        chart.check()?;
        let references = References {
            categories: labels.fixed_on(&book.sheets[label_sheet].name),
            category_format,
            series: lines
                .iter()
                .map(|(name, values)| (Some(name.area().fixed_on(&sheet.name)), values.fixed_on(&sheet.name)))
                .collect(),
        };
        let xml = chart_xml_with(&chart, &references, &Look::of(&book.editor));
        let part = book.editor.add("xl/charts/chart#.xml", CONTENT_TYPE, xml.into_bytes())?;
        let (home, place) = book.locate(&self.at)?;
        anchor(book, home, place, &part, chart.title.as_deref().unwrap_or("Chart"))
    }
}

/// The chart fills `place`, or has the usual size if that is one cell.
fn anchor(book: &mut Book, sheet: usize, place: Area, chart: &str, description: &str) -> Result<()> {
    const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
    let sheet = &mut book.sheets[sheet];
    let drawing = match book.editor.related(&sheet.part, "drawing")? {
        Some(drawing) => drawing,
        None => {
            let empty = Element::new("xdr:wsDr").with("xmlns:xdr", format!("{DRAWING}/spreadsheetDrawing")).to_part();
            let drawing = book.editor.add(
                "xl/drawings/drawing#.xml",
                "application/vnd.openxmlformats-officedocument.drawing+xml",
                empty,
            )?;
            *sheet.section("drawing") =
                Element::new("drawing").linked(&book.editor.relate(&sheet.part, "drawing", &drawing)?);
            drawing
        }
    };
    let link = book.editor.relate(&drawing, "chart", chart)?;
    let corner = |name: &str, column: u32, row: u32| {
        format!(
            "<xdr:{name}><xdr:col>{column}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>{row}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:{name}>"
        )
    };
    let (kind, extent) = match place.size() {
        1 => ("oneCellAnchor", format!(r#"<xdr:ext cx="{}" cy="{}"/>"#, SIZE.0, SIZE.1)),
        _ => ("twoCellAnchor", corner("to", place.right, place.bottom)),
    };
    let id =
        book.editor.xml(&drawing)?.descendants().filter_map(|shape| shape.parsed::<u64>("id")).max().unwrap_or(1) + 1;
    let anchor = Element::parse(&format!(
        r#"<xdr:{kind} xmlns:xdr="{DRAWING}/spreadsheetDrawing" xmlns:a="{DRAWING}/main">{from}{extent}<xdr:graphicFrame macro="">
        <xdr:nvGraphicFramePr><xdr:cNvPr id="{id}" name="Chart {id}" descr="{description}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>
        <xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm><a:graphic><a:graphicData uri="{DRAWING}/chart">
        <c:chart xmlns:c="{DRAWING}/chart" xmlns:r="{relationships}" r:id="{link}"/>
        </a:graphicData></a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:{kind}>"#,
        from = corner("from", place.left - 1, place.top - 1),
        description = escape(description),
        relationships = deskhand_office_core::editor::RELATIONSHIPS,
    ))?;
    book.editor.change(&drawing, |root| root.push(anchor))
}
