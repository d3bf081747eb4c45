//! The two axes of every chart that is not round.

use deskhand_office_core::chart::{Chart, Kind};
use deskhand_office_core::xml::escape;

use crate::Look;
use crate::plot::{number_format, shows_labels};

pub const IDS: &str = r#"<c:axId val="1"/><c:axId val="2"/>"#;

pub fn xml(chart: &Chart, category_format: Option<&str>, look: &Look) -> String {
    let is_bar = chart.kind == Kind::Bar;
    let title = |text: &Option<String>, is_upright| {
        text.as_ref().map(|text| look.axis_title(text, is_upright)).unwrap_or_default()
    };
    let ticks = |labels: &str| {
        format!(r#"<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="{labels}"/>"#)
    };
    let line = format!(r#"<c:spPr><a:ln w="9525">{}</a:ln></c:spPr>"#, look.faint());
    // Bars that carry their values need no scale as well.
    let is_bare = matches!(chart.kind, Kind::Column | Kind::Bar) && shows_labels(chart) && !chart.stacked;
    let (element, ending) = match chart.kind {
        Kind::Scatter => ("valAx", r#"<c:crossBetween val="midCat"/>"#),
        _ => ("catAx", r#"<c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/><c:noMultiLvlLbl val="0"/>"#),
    };
    // Bars are listed from the top, as in the data.
    let (order, category_side, value_side) = if is_bar { ("maxMin", "l", "b") } else { ("minMax", "b", "l") };
    // A bar's length is its value only if the scale starts at zero.
    let is_positive = chart.series.iter().flat_map(|series| series.values.iter().flatten()).all(|value| *value >= 0.0);
    let starts_at_zero = is_positive && matches!(chart.kind, Kind::Column | Kind::Bar | Kind::Area);
    [
        format!(r#"<c:{element}><c:axId val="1"/><c:scaling><c:orientation val="{order}"/></c:scaling>"#).as_str(),
        &format!(r#"<c:delete val="0"/><c:axPos val="{category_side}"/>"#),
        &title(&chart.x_title, is_bar),
        // LibreOffice goes by this code, whatever the link to the cells says.
        &format!(r#"<c:numFmt formatCode="{}" sourceLinked="1"/>"#, escape(category_format.unwrap_or("General"))),
        &ticks("low"),
        &line,
        &format!(r#"<c:crossAx val="2"/><c:crosses val="autoZero"/>{ending}</c:{element}>"#),
        r#"<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/>"#,
        if starts_at_zero { r#"<c:min val="0"/>"# } else { "" },
        &format!(r#"</c:scaling><c:delete val="0"/><c:axPos val="{value_side}"/>"#),
        &if is_bare { String::new() } else { format!("<c:majorGridlines>{line}</c:majorGridlines>") },
        &title(&chart.y_title, !is_bar),
        &number_format(chart),
        &ticks(if is_bare { "none" } else { "nextTo" }),
        r#"<c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:crossAx val="1"/>"#,
        &format!(r#"<c:crosses val="{}"/>"#, if is_bar { "max" } else { "autoZero" }),
        &format!(
            r#"<c:crossBetween val="{}"/></c:valAx>"#,
            if matches!(chart.kind, Kind::Area | Kind::Scatter) { "midCat" } else { "between" }
        ),
    ]
    .concat()
}
