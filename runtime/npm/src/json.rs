//! JSON whose objects keep their order. serde_json's switch for that would change every other crate in the build.

use std::cmp::Ordering;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Number;
use serde_json::ser::{PrettyFormatter, Serializer};

pub type Object = IndexMap<String, Json>;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Json>),
    Object(Object),
}

impl Json {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map_err(|error| error.to_string())
    }

    pub fn object() -> Self {
        Self::Object(Object::new())
    }

    /// `Null` for what is not there.
    pub fn get(&self, key: &str) -> &Self {
        match self {
            Self::Object(object) => object.get(key),
            Self::List(list) => key.parse().ok().and_then(|index: usize| list.get(index)),
            _ => None,
        }
        .unwrap_or(&Self::Null)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_null(&self) -> bool {
        *self == Self::Null
    }

    pub fn is_true(&self) -> bool {
        *self == Self::Bool(true)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null | Self::Bool(false) => true,
            Self::Text(text) => text.is_empty(),
            Self::List(list) => list.is_empty(),
            Self::Object(object) => object.is_empty(),
            _ => false,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let object = if let Self::Object(object) = self { Some(object) } else { None };
        object.into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    pub fn text_entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries().filter_map(|(key, value)| Some((key, value.text()?)))
    }

    /// The strings of a list, or the one string that stands for a list.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        if let Self::List(list) = self { list } else { std::slice::from_ref(self) }.iter().filter_map(Self::text)
    }

    /// Makes this an object if it is none.
    pub fn members(&mut self) -> &mut Object {
        match self {
            Self::Object(object) => object,
            other => {
                *other = Self::object();
                other.members()
            }
        }
    }

    pub fn member(&mut self, key: &str) -> &mut Self {
        self.members().entry(key.into()).or_default()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Self>) {
        *self.member(key) = value.into();
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        if let Self::Object(object) = self { object.shift_remove(key) } else { None }
    }

    pub fn compact(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Indented by two spaces, with a last line end.
    pub fn pretty(&self) -> String {
        Style::default().print(self)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl<K: Into<String>, V: Into<Json>> FromIterator<(K, V)> for Json {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self::Object(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Number::from_f64(value).map_or(Json::Null, Json::Number))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}

/// How a file is laid out, so that an edit changes only the lines that it must.
#[derive(Clone, Debug)]
pub struct Style {
    indent: String,
    line_end: &'static str,
    has_last_line_end: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { indent: "  ".into(), line_end: "\n", has_last_line_end: true }
    }
}

impl Style {
    pub fn of(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let Some(line) = text.lines().skip(1).find(|line| line.trim_start().starts_with('"')) else {
            return Self::default();
        };
        Self {
            indent: line[..line.len() - line.trim_start().len()].into(),
            line_end: if text.contains("\r\n") { "\r\n" } else { "\n" },
            has_last_line_end: text.ends_with('\n'),
        }
    }

    pub fn with_last_line_end(&self) -> Self {
        Self { has_last_line_end: true, ..self.clone() }
    }

    pub fn print(&self, json: &Json) -> String {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent.as_bytes());
        // Writing to memory cannot fail, and every key is a string.
        let _ = json.serialize(&mut Serializer::with_formatter(&mut bytes, formatter));
        bytes.extend(self.has_last_line_end.then_some(b'\n'));
        String::from_utf8_lossy(&bytes).replace('\n', self.line_end)
    }
}

/// English dictionary order, in which npm keeps names. Any other would reshuffle the files that it wrote.
pub fn collate(left: &str, right: &str) -> Ordering {
    const PUNCTUATION: &[u8] = b" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let rank = |byte: u8| {
        match byte.is_ascii_alphanumeric() {
            true => None,
            false => PUNCTUATION.iter().position(|mark| *mark == byte),
        }
        .unwrap_or(usize::from(byte.to_ascii_lowercase()))
    };
    left.bytes().map(rank).cmp(right.bytes().map(rank)).then_with(|| right.cmp(left))
}
