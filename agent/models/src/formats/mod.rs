//! The wire formats. They work on loose JSON, because an unknown field, event or stop reason must not fail a turn.

mod anthropic;
mod chat;
mod responses;

use deskhand_protocol::{Format, ModelSettings};
use serde_json::Value;

use crate::history::Step;
use crate::prose::Prose;
use crate::{Image, Stop, ToolCall, ToolSpec, Usage};

pub(crate) struct Prompt<'a> {
    pub model: &'a ModelSettings,
    pub system: &'a str,
    pub steps: Vec<Step<'a>>,
    pub tools: &'a [ToolSpec],
    /// Sent only where the format demands a limit.
    pub output_limit: u64,
}

/// Room for a long file, and within the limit of every Claude model since the fourth generation.
pub(crate) const DEFAULT_OUTPUT_LIMIT: u64 = 32_000;

pub(crate) struct Adapter {
    pub path: &'static str,
    pub body: fn(&Prompt) -> Value,
    pub reader: fn() -> Box<dyn Reader>,
}

pub(crate) fn adapter(format: Format) -> Adapter {
    match format {
        Format::OpenaiChat => chat::ADAPTER,
        Format::OpenaiResponses => responses::ADAPTER,
        Format::Anthropic => anthropic::ADAPTER,
    }
}

/// Gathers one streamed reply. Events that report an error never reach it.
pub(crate) trait Reader {
    /// Returns whether this was the stream's last event.
    fn read(&mut self, event: &Value, prose: &mut Prose) -> bool;

    /// `None` if the stream broke off. `saw_done` is whether it ended in `[DONE]`.
    fn finish(self: Box<Self>, saw_done: bool) -> Option<Ending>;
}

/// All of a reply but its words.
pub(crate) struct Ending {
    pub calls: Vec<ToolCall>,
    pub stop: Stop,
    pub usage: Usage,
    /// A list is the whole reply. An object holds fields to send beside its text and calls.
    pub blocks: Value,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// Adds to a string field. A server may have sent any shape, so this never indexes.
fn append(object: &mut Value, field: &str, piece: &str) {
    match object.as_object_mut().map(|fields| fields.entry(field).or_insert(Value::Null)) {
        Some(Value::String(text)) => text.push_str(piece),
        Some(other) => *other = piece.into(),
        None => {}
    }
}

fn data_url(image: &Image) -> String {
    format!("data:{};base64,{}", image.media_type, image.base64)
}
