//! Numbered sources, and what code found when it checked the claims that cite them. They are stored in the event log.

use serde::{Deserialize, Serialize};

use crate::Message;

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
