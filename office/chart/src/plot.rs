//! The series of a chart, with the values that they were last drawn from.

use deskhand_office_core::chart::{Chart, Kind, Series};
use deskhand_office_core::xml::escape;

use crate::{Look, References, axes};

const MOST_LABELLED_POINTS: usize = 16;
const MOST_MARKED_POINTS: usize = 24;

pub fn xml(chart: &Chart, references: &References, look: &Look) -> String {
    let series: String = (chart.series.iter().zip(&references.series).enumerate())
        .map(|(index, (series, (name, values)))| {
            let parts = [
                format!(r#"<c:idx val="{index}"/><c:order val="{index}"/>"#),
                series_name(series, name.as_deref()),
                paint(chart, index, look),
                labels(chart, look),
                data(chart, series, references, values),
            ];
            format!("<c:ser>{}</c:ser>", parts.concat())
        })
        .collect();
    let grouping = |usual| format!(r#"<c:grouping val="{}"/>"#, if chart.stacked { "stacked" } else { usual });
    let (element, before, after) = match chart.kind {
        Kind::Column | Kind::Bar => {
            let direction = if chart.kind == Kind::Bar { "bar" } else { "col" };
            let overlap = if chart.stacked { 100 } else { -5 };
            (
                "barChart",
                format!(r#"<c:barDir val="{direction}"/>{}"#, grouping("clustered")),
                format!(r#"<c:gapWidth val="60"/><c:overlap val="{overlap}"/>{}"#, axes::IDS),
            )
        }
        Kind::Line => ("lineChart", grouping("standard"), format!(r#"<c:marker val="1"/>{}"#, axes::IDS)),
        Kind::Area => ("areaChart", grouping("standard"), axes::IDS.into()),
        Kind::Scatter => ("scatterChart", r#"<c:scatterStyle val="lineMarker"/>"#.into(), axes::IDS.into()),
        Kind::Pie => ("pieChart", String::new(), r#"<c:firstSliceAng val="0"/>"#.into()),
        Kind::Doughnut => {
            ("doughnutChart", String::new(), r#"<c:firstSliceAng val="0"/><c:holeSize val="55"/>"#.into())
        }
    };
    let varies = u8::from(matches!(chart.kind, Kind::Pie | Kind::Doughnut));
    format!(r#"<c:{element}>{before}<c:varyColors val="{varies}"/>{series}{after}</c:{element}>"#)
}

pub fn shows_labels(chart: &Chart) -> bool {
    let is_few = chart.categories.len() * chart.series.len() <= MOST_LABELLED_POINTS;
    chart.labels.unwrap_or(match chart.kind {
        Kind::Area | Kind::Scatter => false,
        // The labels of lines that cross would collide.
        Kind::Line => is_few && chart.series.len() == 1,
        _ => is_few,
    })
}

/// Long figures around a circle run into each other and into the legend.
fn shows_shares(chart: &Chart) -> bool {
    matches!(chart.kind, Kind::Pie | Kind::Doughnut) && chart.format.is_none() && is_large(chart)
}

fn is_large(chart: &Chart) -> bool {
    chart.series.iter().flat_map(|series| series.values.iter().flatten()).any(|it| it.abs() >= 1000.0)
}

pub fn number_format(chart: &Chart) -> String {
    let is_long = |value: &f64| value.to_string().split_once('.').is_some_and(|(_, decimals)| decimals.len() > 4);
    let is_ragged = chart.series.iter().flat_map(|series| series.values.iter().flatten()).any(is_long);
    let usual = match (is_large(chart), is_ragged) {
        (true, _) => "#,##0",
        (false, true) => "0.0##",
        (false, false) => "General",
    };
    format!(r#"<c:numFmt formatCode="{}" sourceLinked="0"/>"#, escape(chart.format.as_deref().unwrap_or(usual)))
}

fn series_name(series: &Series, cell: Option<&str>) -> String {
    match cell {
        Some(cell) => format!("<c:tx>{}</c:tx>", cached(None, cell, [Some(series.name.clone())].into_iter())),
        None if series.name.is_empty() => String::new(),
        None => format!("<c:tx><c:v>{}</c:v></c:tx>", escape(&series.name)),
    }
}

fn paint(chart: &Chart, index: usize, look: &Look) -> String {
    let fill = look.accent(index);
    let marker = |size: u8| {
        format!(
            "<c:marker><c:symbol val=\"circle\"/><c:size val=\"{size}\"/>\
             <c:spPr>{fill}<a:ln>{fill}</a:ln></c:spPr></c:marker>"
        )
    };
    match chart.kind {
        Kind::Column | Kind::Bar => format!(r#"<c:spPr>{fill}</c:spPr><c:invertIfNegative val="0"/>"#),
        // Areas that are not stacked would hide each other.
        Kind::Area if !chart.stacked && chart.series.len() > 1 => format!("<c:spPr>{}</c:spPr>", look.veil(index)),
        Kind::Area => format!("<c:spPr>{fill}</c:spPr>"),
        Kind::Line => {
            let is_marked = chart.categories.len() <= MOST_MARKED_POINTS;
            let marker = if is_marked { marker(6) } else { r#"<c:marker><c:symbol val="none"/></c:marker>"#.into() };
            format!(r#"<c:spPr><a:ln w="28575" cap="rnd">{fill}<a:round/></a:ln></c:spPr>{marker}"#)
        }
        Kind::Scatter => format!(r#"<c:spPr><a:ln w="19050"><a:noFill/></a:ln></c:spPr>{}"#, marker(8)),
        Kind::Pie | Kind::Doughnut => (0..chart.categories.len())
            .map(|point| {
                let shape = format!(r#"{}<a:ln w="19050">{}</a:ln>"#, look.accent(point), look.background());
                format!(r#"<c:dPt><c:idx val="{point}"/><c:bubble3D val="0"/><c:spPr>{shape}</c:spPr></c:dPt>"#)
            })
            .collect(),
    }
}

fn labels(chart: &Chart, look: &Look) -> String {
    if !shows_labels(chart) {
        return String::new();
    }
    // Office refuses a position that the kind of chart does not offer.
    let (position, ink) = match chart.kind {
        Kind::Column | Kind::Bar if chart.stacked => (Some("ctr"), look.background()),
        Kind::Column | Kind::Bar | Kind::Pie => (Some("outEnd"), look.ink()),
        Kind::Line | Kind::Scatter => (Some("t"), look.ink()),
        Kind::Doughnut | Kind::Area => (None, look.background()),
    };
    let (format, value, share) = if shows_shares(chart) {
        (r#"<c:numFmt formatCode="0%" sourceLinked="0"/>"#.into(), 0, 1)
    } else {
        (number_format(chart), 1, 0)
    };
    format!(
        "<c:dLbls>{format}<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>{}{}<c:showLegendKey val=\"0\"/>\
         <c:showVal val=\"{value}\"/><c:showCatName val=\"0\"/><c:showSerName val=\"0\"/>\
         <c:showPercent val=\"{share}\"/><c:showBubbleSize val=\"0\"/></c:dLbls>",
        look.text(&ink, r#" wrap="none""#),
        position.map(|position| format!(r#"<c:dLblPos val="{position}"/>"#)).unwrap_or_default(),
    )
}

fn data(chart: &Chart, series: &Series, references: &References, values: &str) -> String {
    let categories = &references.categories;
    let names = chart.categories.iter().cloned().map(Some);
    let numbers = series.values.iter().map(|value| value.filter(|it| it.is_finite()).map(|it| it.to_string()));
    let numbers = cached(Some("General"), values, numbers);
    let straight = if matches!(chart.kind, Kind::Line | Kind::Scatter) { r#"<c:smooth val="0"/>"# } else { "" };
    match chart.kind {
        Kind::Scatter => {
            format!(
                "<c:xVal>{}</c:xVal><c:yVal>{numbers}</c:yVal>{straight}",
                cached(Some("General"), categories, names)
            )
        }
        _ => format!(
            "<c:cat>{}</c:cat><c:val>{numbers}</c:val>{straight}",
            cached(references.category_format.as_deref(), categories, names)
        ),
    }
}

/// With a number format the cells hold numbers, and without one text.
fn cached(format: Option<&str>, formula: &str, values: impl ExactSizeIterator<Item = Option<String>>) -> String {
    let count = values.len();
    let point = |(index, value): (usize, Option<String>)| {
        Some(format!(r#"<c:pt idx="{index}"><c:v>{}</c:v></c:pt>"#, escape(&value?)))
    };
    let points: String = values.enumerate().filter_map(point).collect();
    let kind = if format.is_some() { "num" } else { "str" };
    let format = format.map(|code| format!("<c:formatCode>{}</c:formatCode>", escape(code))).unwrap_or_default();
    let cache = format!(r#"<c:{kind}Cache>{format}<c:ptCount val="{count}"/>{points}</c:{kind}Cache>"#);
    format!("<c:{kind}Ref><c:f>{}</c:f>{cache}</c:{kind}Ref>", escape(formula))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pie_of_long_figures_shows_shares_unless_it_has_a_format() {
        let cases =
            [("pie", 5000, "null", 1), ("pie", 50, "null", 0), ("pie", 5000, "\"0\"", 0), ("bar", 5000, "null", 0)];
        for (kind, value, format, share) in cases {
            let json = format!(
                r#"{{"type":"{kind}","format":{format},"categories":["A"],"series":[{{"values":[{value}]}}]}}"#
            );
            let xml = labels(&Chart::parse(&json).unwrap(), &Look::default());
            assert!(xml.contains(&format!(r#"<c:showPercent val="{share}"/>"#)), "{json}");
            assert!(xml.contains(&format!(r#"<c:showVal val="{}"/>"#, 1 - share)), "{json}");
        }
    }
}
