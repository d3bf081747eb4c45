//! A chart as a model describes it. Each format draws it in its own way.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::text::quoted;

pub const EXAMPLE: &str = r#"{"type": "column", "title": "Sales", "categories": ["Q1", "Q2"], "series": [{"name": "North", "values": [12, 15]}]}"#;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub title: Option<String>,
    /// For a scatter chart, the x values.
    #[serde(deserialize_with = "labels")]
    pub categories: Vec<String>,
    pub series: Vec<Series>,
    #[serde(default)]
    pub stacked: bool,
    /// Whether each point shows its value. By default it does when there are few.
    pub labels: Option<bool>,
    /// An Excel number format, such as `#,##0` or `0%`.
    pub format: Option<String>,
    pub x_title: Option<String>,
    pub y_title: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Column,
    Bar,
    Line,
    Area,
    Pie,
    Doughnut,
    Scatter,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Series {
    #[serde(default)]
    pub name: String,
    /// `null` is a gap.
    pub values: Vec<Option<f64>>,
}

impl Chart {
    pub fn parse(json: &str) -> Result<Self> {
        let chart: Self = serde_json::from_str(json).map_err(|error| invalid(&error.to_string()))?;
        chart.check().map(|()| chart)
    }

    pub fn check(&self) -> Result<()> {
        let points = self.categories.len();
        if points == 0 || self.series.is_empty() {
            Err(invalid("it has no data"))
        } else if let Some(series) = self.series.iter().find(|series| series.values.len() != points) {
            Err(invalid(&format!(
                "{} has {} values for {points} categories",
                quoted(&series.name),
                series.values.len()
            )))
        } else if self.kind == Kind::Pie && self.series.len() > 1 {
            Err(invalid("a pie shows one series"))
        } else if self.kind == Kind::Scatter && self.categories.iter().any(|x| x.parse::<f64>().is_err()) {
            Err(invalid("the categories of a scatter chart are its x values, and must be numbers"))
        } else {
            Ok(())
        }
    }
}

fn invalid(cause: &str) -> Error {
    Error::new(format!("a chart is not valid: {cause}"), format!("Write it like {EXAMPLE}"))
}

/// Years and x values arrive as numbers.
fn labels<'de, D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<String>, D::Error> {
    let label = |value: serde_json::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    Ok(Vec::deserialize(deserializer)?.into_iter().map(label).collect())
}
