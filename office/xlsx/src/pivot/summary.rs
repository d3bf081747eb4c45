//! The ways to sum up a column, in a pivot table or in a table's row of totals.

use serde::Deserialize;

use crate::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Summary {
    #[default]
    Sum,
    Count,
    Average,
    Min,
    Max,
}

impl Summary {
    pub fn named(name: &str) -> Self {
        [Self::Count, Self::Average, Self::Min, Self::Max]
            .into_iter()
            .find(|known| known.name() == name)
            .unwrap_or_default()
    }

    /// As a file spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn caption(self, field: &str) -> String {
        format!("{self:?} of {field}")
    }

    pub fn subtotal_code(self) -> u8 {
        match self {
            Self::Sum => 109,
            Self::Count => 103,
            Self::Average => 101,
            Self::Min => 105,
            Self::Max => 104,
        }
    }

    pub fn of<'a>(self, values: impl Iterator<Item = &'a Value>) -> Value {
        let values: Vec<_> = values.filter(|value| **value != Value::Empty).collect();
        let numbers = || values.iter().filter_map(|value| value.number());
        let sum = numbers().reduce(|sum, number| sum + number);
        let result = match (self, values.iter().find(|value| matches!(value, Value::Error(_)))) {
            (Self::Count, _) => (!values.is_empty()).then_some(values.len() as f64),
            (_, Some(error)) => return (*error).clone(),
            (Self::Sum, _) => sum,
            (Self::Average, _) => sum.map(|sum| sum / numbers().count() as f64),
            (Self::Min, _) => numbers().reduce(f64::min),
            (Self::Max, _) => numbers().reduce(f64::max),
        };
        result.map_or(Value::Empty, Value::Number)
    }
}
