//! OpenAI Chat Completions, as the compatible hosts and local servers speak it.

use serde_json::{Value, json};

use super::{Adapter, Ending, Prompt, Reader, append, count, data_url, list, text};
use crate::history::{AssistantStep, Step, UserStep, is_object};
use crate::prose::Prose;
use crate::{Stop, ToolCall, Usage, preset_for};

pub(super) const ADAPTER: Adapter = Adapter { path: "chat/completions", body, reader: || Box::<Stream>::default() };

/// Thinking goes back under the name that it came under.
const THINKING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];
/// OpenRouter's signed thinking.
const DETAILS: &str = "reasoning_details";
/// Gemini's signature, which sits on a call.
const CALL_EXTRA: &str = "extra_content";

fn body(prompt: &Prompt) -> Value {
    let name = prompt.model.name.trim();
    let preset = preset_for(&prompt.model.base_url);
    let mut messages = Vec::new();
    if !prompt.system.is_empty() {
        messages.push(json!({"role": "system", "content": prompt.system}));
    }
    for step in &prompt.steps {
        match step {
            Step::User(user) => push_user(&mut messages, user),
            Step::Assistant(assistant) => {
                let mut message = assistant_message(assistant);
                if preset.is_some_and(|preset| preset.needs_reasoning_content) {
                    append(&mut message, "reasoning_content", "");
                }
                messages.push(message);
            }
        }
    }
    let mut body = json!({"model": name, "stream": true, "stream_options": {"include_usage": true}});
    body["messages"] = messages.into();
    if !prompt.tools.is_empty() {
        let tools = prompt.tools.iter().map(|tool| {
            let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
            json!({"type": "function", "function": function})
        });
        body["tools"] = tools.collect();
    }
    if preset.and_then(|preset| preset.opt_in_cache_prefix).is_some_and(|prefix| name.starts_with(prefix)) {
        body["cache_control"] = json!({"type": "ephemeral"});
    }
    body
}

fn push_user(messages: &mut Vec<Value>, user: &UserStep) {
    // A tool message holds only text, so its images follow in the user's message.
    let mut parts = Vec::new();
    let image_part = |image| json!({"type": "image_url", "image_url": {"url": data_url(image)}});
    for result in &user.results {
        messages.push(json!({"role": "tool", "tool_call_id": result.id, "content": result.text}));
        for image in result.images {
            parts.push(json!({"type": "text", "text": format!("Image from the result of tool call {}:", result.id)}));
            parts.push(image_part(image));
        }
    }
    parts.extend(user.pictures.iter().map(|image| image_part(image)));
    // One message, because many chat templates refuse two from the user in a row.
    if !parts.is_empty() {
        parts.extend(user.texts.iter().map(|text| json!({"type": "text", "text": text})));
        messages.push(json!({"role": "user", "content": parts}));
    } else if !user.texts.is_empty() {
        messages.push(json!({"role": "user", "content": user.texts.join("\n\n")}));
    }
}

fn assistant_message(assistant: &AssistantStep) -> Value {
    let native = assistant.blocks.unwrap_or(&Value::Null);
    let mut message = json!({"role": "assistant", "content": assistant.text});
    for field in THINKING_FIELDS.into_iter().chain([DETAILS]).filter(|field| !native[field].is_null()) {
        message[field] = native[field].clone();
    }
    if !assistant.calls.is_empty() {
        let calls = assistant.calls.iter().enumerate().map(|(position, call)| {
            let function = json!({"name": call.name, "arguments": call.arguments});
            let mut call = json!({"id": call.id, "type": "function", "function": function});
            if !native[CALL_EXTRA][position].is_null() {
                call[CALL_EXTRA] = native[CALL_EXTRA][position].clone();
            }
            call
        });
        message["tool_calls"] = calls.collect();
    }
    message
}

#[derive(Default)]
struct Stream {
    calls: Vec<PartialCall>,
    /// The field that thinking came in, and its text.
    thinking: Option<(&'static str, String)>,
    details: Vec<Value>,
    finish_reason: String,
    refused: bool,
    usage: Usage,
}

struct PartialCall {
    index: Option<u64>,
    call: ToolCall,
    extra: Value,
}

impl Reader for Stream {
    fn read(&mut self, event: &Value, prose: &mut Prose) -> bool {
        let choice = &event["choices"][0];
        // A server that ignores `stream` sends the whole message.
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        if let Some(field) = THINKING_FIELDS.into_iter().find(|field| !text(&delta[field]).is_empty()) {
            self.thinking.get_or_insert((field, String::new())).1.push_str(text(&delta[field]));
            prose.push_thinking(text(&delta[field]));
        }
        list(&delta[DETAILS]).iter().for_each(|detail| self.merge_detail(detail));
        prose.push_text(text(&delta["content"]));
        // Mistral's thinking models send parts in place of a string.
        for part in list(&delta["content"]) {
            list(&part["thinking"]).iter().for_each(|thought| prose.push_thinking(text(&thought["text"])));
            prose.push_text(text(&part["text"]));
        }
        self.refused |= !text(&delta["refusal"]).is_empty();
        prose.push_text(text(&delta["refusal"]));
        list(&delta["tool_calls"]).iter().for_each(|piece| self.merge_call(piece));
        if !text(&choice["finish_reason"]).is_empty() {
            self.finish_reason = text(&choice["finish_reason"]).into();
        }
        let usages = [&event["usage"], &choice["usage"], &event["x_groq"]["usage"]];
        if let Some(usage) = usages.into_iter().find(|usage| usage.is_object()) {
            let cached = count(&usage["prompt_tokens_details"]["cached_tokens"]);
            self.usage = Usage {
                input: count(&usage["prompt_tokens"]),
                cached: cached.max(count(&usage["prompt_cache_hit_tokens"])),
                output: count(&usage["completion_tokens"]),
            };
        }
        false
    }

    fn finish(self: Box<Self>, saw_done: bool) -> Option<Ending> {
        let stop = match self.finish_reason.as_str() {
            "" if !saw_done => return None,
            "error" | "insufficient_system_resource" => return None,
            "length" | "model_length" => Stop::Length,
            "content_filter" => Stop::Refused,
            _ if self.refused => Stop::Refused,
            _ => Stop::Finished,
        };
        let mut blocks = json!({});
        if let Some((field, thinking)) = self.thinking {
            blocks[field] = thinking.into();
        }
        if !self.details.is_empty() && stop == Stop::Finished {
            blocks[DETAILS] = self.details.into();
        }
        if self.calls.iter().any(|partial| !partial.extra.is_null()) {
            blocks[CALL_EXTRA] = self.calls.iter().map(|partial| partial.extra.clone()).collect();
        }
        let calls = self.calls.into_iter().map(|partial| partial.call).collect();
        Some(Ending { calls, stop, usage: self.usage, blocks })
    }
}

impl Stream {
    fn merge_call(&mut self, piece: &Value) {
        let (index, id, name) = (piece["index"].as_u64(), text(&piece["id"]), text(&piece["function"]["name"]));
        let arguments = match &piece["function"]["arguments"] {
            object @ Value::Object(_) => object.to_string(),
            other => text(other).into(),
        };
        let position = self.continued_call(index, id, name, &arguments).unwrap_or_else(|| {
            let call = ToolCall { id: id.into(), name: String::new(), arguments: String::new() };
            self.calls.push(PartialCall { index, call, extra: Value::Null });
            self.calls.len() - 1
        });
        let partial = &mut self.calls[position];
        if partial.call.name.is_empty() {
            partial.call.name = name.into();
        }
        partial.call.arguments.push_str(&arguments);
        if !piece[CALL_EXTRA].is_null() {
            partial.extra = piece[CALL_EXTRA].clone();
        }
    }

    /// The call that a piece belongs to. `index` should say, but servers omit it, reuse it and skip ahead.
    fn continued_call(&self, index: Option<u64>, id: &str, name: &str, arguments: &str) -> Option<usize> {
        let same_index = self.calls.iter().rposition(|partial| partial.index == index);
        if name.is_empty() {
            let same_id = self.calls.iter().rposition(|partial| !id.is_empty() && partial.call.id == id);
            let last = self.calls.len().checked_sub(1).filter(|_| id.is_empty());
            return if index.is_some() { same_index.or(same_id) } else { same_id.or(same_index) }.or(last);
        }
        same_index.filter(|&position| {
            let call = &self.calls[position].call;
            let starts_again = arguments.starts_with('{') && is_object(&call.arguments);
            (id.is_empty() || id == call.id) && (call.name.is_empty() || call.name == name) && !starts_again
        })
    }

    /// Text and summaries come in pieces, with the signature on the last. Encrypted entries come whole.
    fn merge_detail(&mut self, detail: &Value) {
        let continues = |last: &&mut Value| {
            let is_same = last["type"] == detail["type"] && last["index"] == detail["index"];
            is_same && detail["data"].is_null() && text(&last["signature"]).is_empty()
        };
        let Some(last) = self.details.last_mut().filter(continues) else { return self.details.push(detail.clone()) };
        for field in ["text", "summary", "signature"].into_iter().filter(|field| detail[field].is_string()) {
            append(last, field, text(&detail[field]));
        }
    }
}
