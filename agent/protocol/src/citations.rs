//! Numbered sources, and what code found when it checked the claims that cite them. They are stored in the event log.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Message, names};

/// The shell sees the running conversation's sources here, as `N.md` and as CSL-JSON in [`SOURCES_FILE`].
pub const SOURCES_DIR: &str = "/tmp/sources";
/// An array of CSL items. Each `id` is its source's number, as a string.
pub const SOURCES_FILE: &str = "/tmp/sources/sources.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    /// From 1 in a conversation. An address keeps its number.
    pub number: usize,
    /// An HTTP or HTTPS address, or the path of a file in the project.
    pub address: String,
    pub title: String,
    pub authors: Vec<String>,
    /// The name of the site or the publisher.
    pub publisher: Option<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, only if the source states it.
    pub date: Option<String>,
    /// `YYYY-MM-DD`.
    pub accessed: String,
    pub state: SourceState,
}

impl Source {
    pub fn is_on_web(&self) -> bool {
        self.address.starts_with("http://") || self.address.starts_with("https://")
    }

    /// A CSL-JSON item.
    pub fn csl(&self) -> Value {
        let date = |date: &str| {
            let parts: Vec<u32> = date.split('-').take(3).map_while(|part| part.parse().ok()).collect();
            (!parts.is_empty()).then(|| json!({ "date-parts": [parts] }))
        };
        let (kind, place, publisher) = match self.is_on_web() {
            true => ("webpage", "URL", "container-title"),
            false => ("document", "archive_location", "publisher"),
        };
        let authors: Vec<_> = self.authors.iter().map(|name| names::csl(name, self)).collect();
        let fields = [
            ("id", Some(json!(self.number.to_string()))),
            ("type", Some(json!(kind))),
            ("title", Some(json!(if self.title.is_empty() { &self.address } else { &self.title }))),
            (place, Some(json!(self.address))),
            ("author", (!authors.is_empty()).then(|| json!(authors))),
            (publisher, self.publisher.as_ref().map(|name| json!(name))),
            ("issued", self.date.as_deref().and_then(date)),
            ("accessed", date(&self.accessed)),
        ];
        Value::Object(fields.into_iter().filter_map(|(name, value)| Some((name.to_string(), value?))).collect())
    }
}

/// A source with all of its text, which is empty unless it was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceText {
    pub source: Source,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceState {
    /// Only a search result's snippet has been seen, which supports nothing.
    #[default]
    Listed,
    Read,
    Failed,
}

/// One `[n]` in an answer or a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Citation {
    pub number: usize,
    /// The sentence or table row that it stands in, as plain text.
    pub claim: String,
    /// The report that holds it, or `None` for the answer. Citations are listed in the order of their text.
    pub file: Option<String>,
    /// Word for word from the source. For an unverified one it is the nearest passage, if any is near.
    pub passage: Option<String>,
    pub check: Check,
    /// Why it is unverified, or how a derived figure follows.
    pub remark: Option<Message>,
}

/// The strongest check that a citation passed. None of them proves that the claim is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// Its quotation is in the passage, as are its figures and dates.
    Quotation,
    /// Its figures and dates are in the passage.
    Figures,
    /// Its figures and dates are in the passage, but code could not compare what they are about.
    Numbers,
    /// It says when its source was published, or that the source has no date, as the source's details do.
    Dating,
    /// A figure follows by arithmetic from cited ones.
    Derived,
    /// It has no figure or quotation, and the passage uses much the same words.
    Wording,
    /// A second model found that the passage supports it.
    Judged,
    /// The user has said that it holds.
    Confirmed,
    Unverified,
}
