//! The JSON of `office edit`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{Deserializer, Error};
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Operation {
    Replace {
        #[serde(alias = "old")]
        find: String,
        #[serde(alias = "new", alias = "replace")]
        with: Text,
        #[serde(default)]
        all: bool,
        paragraph: Option<Address>,
    },
    Set {
        paragraph: Address,
        text: Text,
    },
    Insert {
        markdown: String,
        after: Option<Address>,
        before: Option<Address>,
        like: Option<Address>,
    },
    Delete {
        paragraph: Option<Address>,
        through: Option<Address>,
        table: Option<usize>,
        row: Option<usize>,
    },
    SetCell {
        table: usize,
        row: usize,
        column: usize,
        text: Text,
    },
    AddRows {
        table: usize,
        rows: Vec<Vec<Text>>,
        after: Option<usize>,
    },
    Fill {
        values: BTreeMap<String, Text>,
    },
    Comment {
        text: String,
        find: Option<String>,
        paragraph: Option<Address>,
    },
    DeleteComments {
        ids: Option<Vec<Text>>,
    },
    Accept {
        ids: Option<Vec<Text>>,
        author: Option<String>,
    },
    Reject {
        ids: Option<Vec<Text>>,
        author: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = r#"expected a paragraph's number, text that is in it, or {"table": N}"#)]
pub enum Address {
    Number(usize),
    Containing(String),
    Table { table: usize },
}

/// Text that may be written as a JSON number, or as `null` for none.
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text.replace("\r\n", "\n"))),
            Value::Null => Ok(Self(String::new())),
            Value::Array(_) | Value::Object(_) => Err(D::Error::custom("expected text or a number")),
            other => Ok(Self(other.to_string())),
        }
    }
}
