//! Repairs a conversation into a shape that every server accepts: the user and the assistant take turns, the user
//! speaks first and last, and every call has exactly one result.
//!
//! A step depends only on the turns up to its end, so a longer conversation repeats the earlier request. Prompt
//! caches and signed thinking both rely on that.

use deskhand_protocol::ModelSettings;
use serde_json::Value;

use crate::{Image, Native, Omitted, Reply, ToolCall, Turn};

const CONTINUE: &str = "Continue.";
const NO_RESULT: &str = "This call was interrupted and has no result.";
const NO_OUTPUT: &str = "(no output)";
const NO_IMAGES: &str = "[The image was left out because the model server refused it. You have not seen it.]";

pub(crate) enum Step<'a> {
    User(UserStep<'a>),
    Assistant(AssistantStep<'a>),
}

#[derive(Default)]
pub(crate) struct UserStep<'a> {
    pub results: Vec<CallResult<'a>>,
    pub pictures: Vec<&'a Image>,
    pub texts: Vec<&'a str>,
}

pub(crate) struct CallResult<'a> {
    pub id: String,
    /// Never blank.
    pub text: String,
    pub images: &'a [Image],
    pub is_error: bool,
}

pub(crate) struct AssistantStep<'a> {
    /// Empty rather than blank.
    pub text: &'a str,
    /// Their names are portable, and their arguments are JSON objects.
    pub calls: Vec<ToolCall>,
    /// Present only for the model that wrote them.
    pub blocks: Option<&'a Value>,
}

/// `omitted` applies to all of `turns`, on top of what earlier replies record.
pub(crate) fn repair<'a>(turns: &'a [Turn], model: &ModelSettings, omitted: Omitted) -> Vec<Step<'a>> {
    let omitted_until = |is_omitted: fn(Omitted) -> bool| {
        let records = |turn: &Turn| match turn {
            Turn::Assistant(reply) => own_native(reply, model).is_some_and(|native| is_omitted(native.omitted)),
            _ => false,
        };
        if is_omitted(omitted) { turns.len() } else { turns.iter().rposition(records).unwrap_or(0) }
    };
    let images_from = omitted_until(|omitted| omitted.images);
    let thinking_from = omitted_until(|omitted| omitted.thinking);

    let mut steps = Vec::new();
    let mut user = UserStep::default();
    // The logged id of each call in `user.results`, until its result has come.
    let mut awaited: Vec<Option<&str>> = Vec::new();
    let mut call_count = 0;
    for (position, turn) in turns.iter().enumerate() {
        match turn {
            Turn::User(text) if text.trim().is_empty() => {}
            Turn::User(text) => user.texts.push(text),
            Turn::Picture(image) => user.pictures.push(image),
            Turn::ToolResult { call_id, text, images, is_error } => {
                let Some(index) = awaited.iter().position(|id| *id == Some(call_id)) else { continue };
                awaited[index] = None;
                user.results[index].fill(text, images, *is_error, position >= images_from);
            }
            Turn::Assistant(reply) if reply.text.trim().is_empty() && reply.calls.is_empty() => {}
            Turn::Assistant(reply) => {
                let assistant = assistant_step(reply, model, call_count, position >= thinking_from);
                call_count += reply.calls.len();
                awaited = reply.calls.iter().map(|call| Some(call.id.as_str())).collect();
                let results = assistant.calls.iter().map(CallResult::missing).collect();
                steps.push(std::mem::replace(&mut user, UserStep { results, ..UserStep::default() }).into_step());
                steps.push(Step::Assistant(assistant));
            }
        }
    }
    steps.push(user.into_step());
    steps
}

fn own_native<'a>(reply: &'a Reply, model: &ModelSettings) -> Option<&'a Native> {
    reply.native.as_ref().filter(|native| native.format == model.format && native.model == model.name.trim())
}

fn assistant_step<'a>(
    reply: &'a Reply,
    model: &ModelSettings,
    earlier_calls: usize,
    keep_thinking: bool,
) -> AssistantStep<'a> {
    let native = own_native(reply, model);
    let calls = reply.calls.iter().zip(earlier_calls..).map(|(call, number)| ToolCall {
        // Nine letters and digits is the one form that every provider takes.
        id: if native.is_some() { call.id.clone() } else { format!("x{number:08}") },
        name: portable_name(&call.name),
        arguments: if is_object(&call.arguments) { call.arguments.clone() } else { "{}".into() },
    });
    let calls: Vec<_> = calls.collect();
    // A list of blocks holds the calls too, with whatever had to be repaired in them.
    let is_replayable = |blocks: &&Value| blocks.is_object() || (blocks.is_array() && calls == reply.calls);
    let blocks = native.filter(|_| keep_thinking).map(|native| &native.blocks).filter(is_replayable);
    AssistantStep { text: if reply.text.trim().is_empty() { "" } else { &reply.text }, calls, blocks }
}

pub(crate) fn is_object(json: &str) -> bool {
    serde_json::from_str(json).is_ok_and(|value: Value| value.is_object())
}

/// A model can invent any name, but servers check the names in the history.
fn portable_name(name: &str) -> String {
    let lead = if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') { "" } else { "_" };
    let allowed = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    lead.chars().chain(allowed).take(64).collect()
}

impl<'a> UserStep<'a> {
    fn into_step(mut self) -> Step<'a> {
        if self.results.is_empty() && self.texts.is_empty() {
            self.texts.push(CONTINUE);
        }
        Step::User(self)
    }
}

impl<'a> CallResult<'a> {
    fn missing(call: &ToolCall) -> Self {
        Self { id: call.id.clone(), text: NO_RESULT.into(), images: &[], is_error: true }
    }

    fn fill(&mut self, text: &str, images: &'a [Image], is_error: bool, keep_images: bool) {
        self.text = if text.trim().is_empty() { NO_OUTPUT } else { text }.into();
        self.is_error = is_error;
        if keep_images {
            self.images = images;
        } else if !images.is_empty() {
            self.text = format!("{}\n{NO_IMAGES}", self.text);
        }
    }
}

impl Step<'_> {
    pub fn has_images(&self) -> bool {
        matches!(self, Self::User(user) if user.results.iter().any(|result| !result.images.is_empty()))
    }

    pub fn has_blocks(&self) -> bool {
        matches!(self, Self::Assistant(assistant) if assistant.blocks.is_some())
    }
}
