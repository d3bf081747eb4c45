//! The text of the pictures, charts and diagrams that documents and decks share.

use std::collections::{BTreeMap, HashMap};

use roxmltree::Node;

use crate::error::Result;
use crate::markdown::print::{self, escape};
use crate::package::{Package, Relationship};
use crate::table::Number;
use crate::xml::{self, Element};

pub fn picture(description: Option<&str>) -> String {
    match description.map(str::trim).filter(|description| !description.is_empty()) {
        Some(description) => format!(r"\[Image: {}\]", escape(description)),
        None => r"\[Image\]".into(),
    }
}

/// The Markdown of each chart and diagram among `related`, by the id of its relationship.
pub fn graphics(package: &mut Package, related: &[Relationship]) -> Result<HashMap<String, String>> {
    let mut graphics = HashMap::new();
    for part in related {
        let read = match part.kind.as_str() {
            "chart" if package.has(&part.target) => chart,
            "diagramData" if package.has(&part.target) => diagram,
            _ => continue,
        };
        graphics.insert(part.id.clone(), read(xml::parse(&package.text(&part.target)?)?.root_element()));
    }
    Ok(graphics)
}

/// The entry of `graphics` that a `chart` or `relIds` element refers to.
pub fn graphic_of(node: Node, graphics: &HashMap<String, String>) -> Option<String> {
    graphics.get(node.relationship().or(node.get("dm"))?).cloned()
}

fn text(node: Node) -> String {
    escape(node.all_within("t").chain(node.all_within("v")).filter_map(|text| text.text()).collect::<String>().trim())
}

fn diagram(root: Node) -> String {
    let texts = root
        .all_within("p")
        .map(|paragraph| escape(paragraph.all_within("t").filter_map(|text| text.text()).collect::<String>().trim()));
    texts.filter(|text| !text.is_empty()).map(|text| format!("- {text}")).collect::<Vec<_>>().join("\n")
}

/// The titles, then the numbers that the chart was last drawn from.
fn chart(root: Node) -> String {
    let titles: Vec<String> = root.all_within("title").map(text).filter(|title| !title.is_empty()).collect();
    let mut header = vec![String::new()];
    let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for series in root.all_within("ser").take(255) {
        header.push(series.at(&["tx"]).map(text).unwrap_or_default());
        for (names, column) in [(["cat", "xVal"], 0), (["val", "yVal"], header.len() - 1)] {
            for point in names.into_iter().filter_map(|name| series.at(&[name])).flat_map(|list| list.all_within("pt"))
            {
                let row = rows.entry(point.get("idx").and_then(|index| index.parse().ok()).unwrap_or(0)).or_default();
                row.resize(header.len(), String::new());
                let value = text(point);
                row[column] = match value.parse() {
                    Ok(number) if column > 0 => Number::plain(number).to_string(),
                    _ => value,
                };
            }
        }
    }
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(rows.into_values()).collect();
    format!("*Chart:* {}", titles.join(", ")).trim_end().to_owned() + "\n\n" + &print::table(&rows)
}
