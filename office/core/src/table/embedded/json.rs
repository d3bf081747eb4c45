//! JSON as a table: an array of objects or of arrays, JSON Lines, or such arrays inside an object.

use std::collections::HashMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};
use crate::table::cells::Cells;
use crate::table::{Grid, Number, Origin, Value};
use crate::text::{listed, quoted};

/// Unlike `serde_json::Value`, this keeps the order of keys, which is that of the columns.
enum Json {
    Scalar(Value),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

pub fn read(text: &str, notes: &mut Vec<String>) -> Result<Vec<Grid>> {
    let values =
        serde_json::Deserializer::from_str(unwrapped(text)).into_iter().collect::<serde_json::Result<Vec<Json>>>();
    let mut values = values.map_err(|error| {
        Error::new(format!("its JSON is broken ({error})"), "Correct it in a copy, or ask for a fresh export")
    })?;
    let mut tables = Vec::new();
    match &mut values[..] {
        [Json::Array(items)] => tables.push((String::new(), std::mem::take(items))),
        [Json::Object(members)] => {
            let mut others = Vec::new();
            find_tables(members, "", &mut tables, &mut others);
            if !tables.is_empty() && !others.is_empty() {
                notes.push(format!("left out what stands outside its lists of records: {}", listed(others, 8)));
            }
        }
        _ => {}
    }
    if tables.is_empty() {
        tables.push((String::new(), values));
    }
    tables.into_iter().map(|(name, items)| Ok(Grid { name, ..grid(items, notes)? })).collect()
}

/// Without a Markdown fence around it or comment lines above it, with which it would pass for CSV.
pub fn unwrapped(text: &str) -> &str {
    let mut rest = text;
    while ["```", "//", "#"].iter().any(|mark| rest.trim_start().starts_with(mark)) {
        rest = rest.trim_start().split_once('\n').map_or("", |(_, rest)| rest);
    }
    rest.trim_end().trim_end_matches("```")
}

fn path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.into() } else { format!("{parent}.{key}") }
}

/// Takes the lists of records out of a reply such as `{"page": 1, "data": […]}`.
fn find_tables(
    members: &mut [(String, Json)],
    parent: &str,
    tables: &mut Vec<(String, Vec<Json>)>,
    others: &mut Vec<String>,
) {
    for (key, value) in members {
        match value {
            Json::Array(items) if matches!(items.first(), Some(Json::Object(_) | Json::Array(_))) => {
                tables.push((path(parent, key), std::mem::take(items)));
            }
            Json::Object(inner) => find_tables(inner, &path(parent, key), tables, others),
            _ => others.push(quoted(&path(parent, key))),
        }
    }
}

fn grid(items: Vec<Json>, notes: &mut Vec<String>) -> Result<Grid> {
    let has_keys = matches!(items.first(), Some(Json::Object(_)));
    let mut records = Records::default();
    for (number, item) in (1..).zip(items) {
        match item {
            Json::Object(members) if has_keys => records.add(number, "", members)?,
            Json::Array(values) if !has_keys => {
                (0..)
                    .zip(values)
                    .try_for_each(|(column, value)| records.cells.put((number - 1, column), value.into_cell()))?;
            }
            _ => {
                let cause =
                    format!("item {number} is not {} like the first", if has_keys { "an object" } else { "an array" });
                return Err(Error::new(cause, "Select the records with jq, and pipe them to `office import -`"));
            }
        }
    }
    if !records.lists.is_empty() {
        let names = listed(records.lists.iter().map(|name| quoted(name)), 8);
        notes.push(format!("column {names} holds lists, kept as JSON text; jq can make rows of them"));
    }
    let mut grid = records.cells.into_grid();
    if has_keys {
        grid.origin = Origin::Records;
        grid.rows.iter_mut().for_each(|row| row.line -= 1);
    }
    Ok(grid)
}

/// Row 0 has the keys.
#[derive(Default)]
struct Records {
    cells: Cells,
    columns: HashMap<String, u32>,
    lists: Vec<String>,
}

impl Records {
    fn add(&mut self, row: u32, parent: &str, members: Vec<(String, Json)>) -> Result<()> {
        for (key, value) in members {
            let name = path(parent, &key);
            if let Json::Object(inner) = value {
                self.add(row, &name, inner)?;
                continue;
            }
            if matches!(value, Json::Array(_)) && !self.lists.contains(&name) {
                self.lists.push(name.clone());
            }
            let next = self.columns.len() as u32;
            if !self.columns.contains_key(&name) {
                self.cells.put((0, next), Value::Text(name.as_str().into()))?;
            }
            self.cells.put((row, *self.columns.entry(name).or_insert(next)), value.into_cell())?;
        }
        Ok(())
    }
}

impl Json {
    fn into_cell(self) -> Value {
        match self {
            Self::Scalar(Value::Text(text)) => Value::from_text(&text),
            Self::Scalar(value) => value,
            nested => Value::Text(nested.text().into()),
        }
    }

    fn text(&self) -> String {
        let string = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Scalar(Value::Empty) => "null".into(),
            Self::Scalar(Value::Text(text)) => string(text),
            Self::Scalar(value) => value.to_string(),
            Self::Array(items) => format!("[{}]", items.iter().map(Self::text).collect::<Vec<_>>().join(",")),
            Self::Object(members) => {
                let members = members.iter().map(|(key, value)| format!("{}:{}", string(key), value.text()));
                format!("{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }

    /// A number would lose the last digits of a long id.
    fn whole(number: i128) -> Self {
        Self::Scalar(match number.abs() {
            ..1_000_000_000_000_000 => Value::Number(Number::plain(number as f64)),
            _ => Value::Text(number.to_string().into()),
        })
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Json, E> {
        Ok(Json::Scalar(Value::Empty))
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> std::result::Result<Json, E> {
        Ok(Json::Scalar(Value::Bool(truth)))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> std::result::Result<Json, E> {
        Ok(Json::whole(number.into()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> std::result::Result<Json, E> {
        Ok(Json::whole(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> std::result::Result<Json, E> {
        Ok(Json::Scalar(Value::Number(Number::plain(number))))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Json, E> {
        Ok(Json::Scalar(Value::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<std::result::Result<_, _>>().map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<Json, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect::<std::result::Result<_, _>>().map(Json::Object)
    }
}
