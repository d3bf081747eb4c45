//! What goes to a model and comes back, in no provider's shape. `Reply` and `Image` are stored in the event log.

use deskhand_protocol::Format;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub system: String,
    pub turns: Vec<Turn>,
    pub tools: Vec<ToolSpec>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Turn {
    User(String),
    /// From the user. Unlike an image in a result, it is never left out to get a reply.
    Picture(Image),
    Assistant(Reply),
    ToolResult {
        call_id: String,
        text: String,
        images: Vec<Image>,
        is_error: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub text: String,
    pub thinking: String,
    pub calls: Vec<ToolCall>,
    pub stop: Stop,
    pub usage: Usage,
    pub native: Option<Native>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Never empty, and unique in its reply.
    pub id: String,
    pub name: String,
    /// JSON as the model wrote it, which may be malformed.
    pub arguments: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    #[default]
    Finished,
    /// The token limit cut the reply short, so its calls must not run.
    Length,
    Refused,
}

/// `input` includes `cached`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

/// A reply's blocks as its provider sent them, signatures included. They go back unchanged, to that model only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Native {
    pub format: Format,
    pub model: String,
    /// Null if the reply has to be rebuilt from its text and calls.
    pub blocks: Value,
    /// What the server would not take from the turns before this reply. Later requests leave out the same.
    #[serde(default)]
    pub omitted: Omitted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Omitted {
    pub images: bool,
    pub thinking: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Text(String),
    Thinking(String),
    /// The attempt failed, and what it streamed is void. The message says why and how long the wait is.
    Retrying(deskhand_protocol::Message),
}
