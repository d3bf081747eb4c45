//! What the app and the extension say to each other, as JSON text over a `chrome.runtime` port.
//!
//! The two are updated apart, so names here are added to and never changed, and new fields have defaults.

pub mod engines;
pub mod stored;
mod verbs;

use serde::{Deserialize, Serialize};

pub use verbs::*;

/// The extension serves this version and every earlier one.
pub const VERSION: u32 = 1;

/// It follows from the `key` in the manifest.
pub const EXTENSION_ID: &str = "bfnocfnccnfkmcncmodelgkefjhbmjlp";

/// The files of one request or reply, before Base64. A port refuses a message over 64 MiB.
pub const MAX_FILE_BYTES: usize = 40 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub version: u32,
    /// Unique. After a lost connection the request is sent again with the same id, and is not carried out twice.
    pub id: String,
    pub call: Call,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Call {
    /// Gives [`Reply::Status`], and never raises a card.
    Hello,
    /// Raises the pairing card if need be, then gives [`Reply::Status`].
    Pair,
    /// Keeps the app's keys in session storage, or with `None` forgets them. Gives [`Reply::Done`].
    LendKeys(Option<String>),
    /// Gives [`Reply::Keys`].
    BorrowKeys,
    /// Opens the extension's settings. Gives [`Reply::Done`].
    ShowSettings,
    /// Keeps the app's tab from being discarded until `Finish`. Gives [`Reply::Done`].
    Begin,
    /// Gives [`Reply::Result`]. It raises the pairing card first if need be.
    Work { task: Task, verb: Verb },
    /// Drops that request and its card. Gives [`Reply::Done`].
    Cancel { request: String },
    /// The run has ended: lets go of its tabs and closes the temporary ones. Gives [`Reply::Done`].
    Finish { thread: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    /// The conversation. It keeps its tab and its refs from one task to the next.
    pub thread: String,
    /// The turn. What the user allows or refuses lasts as long as this stays the same.
    pub id: String,
    /// All that the user has written in the conversation, and nothing else.
    pub words: Vec<String>,
    /// For calls of the scripting API, whose addresses all count as composed.
    pub is_scripted: bool,
    /// Whether the app will get a second opinion if [`WorkResult::wants_opinion`] asks for one.
    pub can_consult: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FromExtension {
    Reply {
        id: String,
        reply: Reply,
    },
    /// The user pressed Stop on a worked tab.
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    Done,
    Status(Status),
    Keys(Option<String>),
    Result(Box<WorkResult>),
    /// The user declined to pair, or the call needs a pairing and does not raise the card.
    Unpaired,
    /// It is paired with another origin, which the user can undo in its settings.
    PairedElsewhere,
    /// The request is of a later version than the extension, or cannot be read.
    Outdated,
}

/// An unpaired origin learns only that it is unpaired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    pub is_paired: bool,
    pub version: String,
    /// Whether the user has switched on any kind of browser data.
    pub has_browser_data: bool,
}
