//! Native charts: the DrawingML part that workbooks, documents and decks all use.

mod axes;
mod look;
mod plot;
mod workbook;

use deskhand_office_core::chart::{Chart, Kind};
use deskhand_office_core::editor::{CONTENT_TYPES, Editor, RELATIONSHIPS, sibling};
use deskhand_office_core::error::Result;
use deskhand_office_core::xml::DECLARATION;

pub use look::Look;

pub const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml";
const WORKBOOK_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// The cells that a chart is drawn from, as formulas such as `Sheet1!$A$2:$A$5`.
pub struct References {
    pub categories: String,
    /// Set if the categories are numbers or dates, which are then given as stored and shown in this format.
    pub category_format: Option<String>,
    /// For each series, the cell with its name and the cells with its values.
    pub series: Vec<(Option<String>, String)>,
}

/// A chart part for a workbook that has a theme. For one that may not, use [`Look::of`] and [`chart_xml_with`].
pub fn chart_xml(chart: &Chart, references: &References) -> String {
    chart_xml_with(chart, references, &Look::default())
}

pub fn chart_xml_with(chart: &Chart, references: &References, look: &Look) -> String {
    let card = format!("{}<a:ln w=\"9525\">{}</a:ln>", look.background(), look.faint());
    part(chart, references, look, &card, "")
}

/// Adds `FOLDER/charts/chartN.xml` and the workbook behind "Edit Data", and returns the chart part's name.
pub fn embed(editor: &mut Editor, folder: &str, chart: &Chart) -> Result<String> {
    embed_with(editor, folder, chart, &Look::of(editor))
}

pub fn embed_with(editor: &mut Editor, folder: &str, chart: &Chart, look: &Look) -> Result<String> {
    chart.check()?;
    let (bytes, references) = workbook::of(chart)?;
    // Office declares embedded workbooks by their extension.
    editor.change(CONTENT_TYPES, |types| {
        if !types.elements().any(|entry| entry.get("Extension").is_some_and(|it| it.eq_ignore_ascii_case("xlsx"))) {
            let entry = sibling(types, "Default").with("Extension", "xlsx").with("ContentType", WORKBOOK_TYPE);
            types.insert_in_order(entry, &["Default", "Override"]);
        }
    })?;
    let data = editor.add(&format!("{folder}/embeddings/Microsoft_Excel_Sheet#.xlsx"), WORKBOOK_TYPE, bytes)?;
    let name = editor.add(&format!("{folder}/charts/chart#.xml"), CONTENT_TYPE, Vec::new())?;
    let id = editor.relate(&name, "package", &data)?;
    let link = format!(r#"<c:externalData r:id="{id}"><c:autoUpdate val="0"/></c:externalData>"#);
    editor.put(&name, part(chart, &references, look, "<a:noFill/><a:ln><a:noFill/></a:ln>", &link).into_bytes());
    Ok(name)
}

fn part(chart: &Chart, references: &References, look: &Look, frame: &str, link: &str) -> String {
    let is_round = matches!(chart.kind, Kind::Pie | Kind::Doughnut);
    // With no legend, only the title can say what a lone series is.
    let lone_name = Some(&chart.series).filter(|all| all.len() == 1 && chart.y_title.is_none()).map(|all| &all[0].name);
    let title = chart.title.as_ref().or(lone_name).filter(|title| !title.is_empty());
    let legend = match (is_round, chart.series.len()) {
        (false, ..=1) => String::new(),
        _ => format!(
            r#"<c:legend><c:legendPos val="{}"/><c:overlay val="0"/></c:legend>"#,
            if is_round { "r" } else { "b" }
        ),
    };
    [
        DECLARATION,
        r#"<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" "#,
        &format!(r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{RELATIONSHIPS}">"#),
        r#"<c:date1904 val="0"/><c:roundedCorners val="0"/><c:chart>"#,
        &title.map(|title| look.title(title)).unwrap_or_default(),
        &format!(r#"<c:autoTitleDeleted val="{}"/><c:plotArea><c:layout/>"#, u8::from(title.is_none())),
        &plot::xml(chart, references, look),
        &if is_round { String::new() } else { axes::xml(chart, references.category_format.as_deref(), look) },
        "<c:spPr><a:noFill/></c:spPr></c:plotArea>",
        &legend,
        &format!(r#"<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart><c:spPr>{frame}</c:spPr>"#),
        &look.text(&look.ink(), ""),
        link,
        "</c:chartSpace>",
    ]
    .concat()
}
