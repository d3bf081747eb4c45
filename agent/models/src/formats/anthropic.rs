//! Anthropic Messages.

use serde_json::{Value, json};

use super::{Adapter, Ending, Prompt, Reader, append, text};
use crate::history::{AssistantStep, CallResult, Step};
use crate::prose::Prose;
use crate::{Image, Stop, ToolCall, Usage};

pub(super) const ADAPTER: Adapter = Adapter { path: "messages", body, reader: || Box::<Stream>::default() };

fn body(prompt: &Prompt) -> Value {
    let messages = prompt.steps.iter().map(|step| match step {
        Step::User(user) => {
            let pictures = user.pictures.iter().copied().map(image_block);
            let blocks = user
                .results
                .iter()
                .map(tool_result)
                .chain(pictures)
                .chain(user.texts.iter().map(|text| text_block(text)));
            json!({"role": "user", "content": blocks.collect::<Value>()})
        }
        Step::Assistant(assistant) => json!({"role": "assistant", "content": assistant_blocks(assistant)}),
    });
    // The mark at the top follows the end of the conversation. The one on the system prompt serves new conversations.
    let cache = json!({"type": "ephemeral"});
    let name = prompt.model.name.trim();
    let mut body = json!({"model": name, "stream": true, "max_tokens": prompt.output_limit, "cache_control": cache});
    body["messages"] = messages.collect();
    if !prompt.system.trim().is_empty() {
        body["system"] = json!([{"type": "text", "text": prompt.system, "cache_control": cache}]);
    }
    if !prompt.tools.is_empty() {
        let tools = prompt.tools.iter();
        body["tools"] = tools
            .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}))
            .collect();
    }
    body
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn image_block(image: &Image) -> Value {
    json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}})
}

fn tool_result(result: &CallResult) -> Value {
    let mut block = json!({"type": "tool_result", "tool_use_id": result.id, "content": result.text});
    // An error result may hold no image. Its text says that it failed, so the image is what to keep.
    if !result.images.is_empty() {
        block["content"] =
            [text_block(&result.text)].into_iter().chain(result.images.iter().map(image_block)).collect();
    } else if result.is_error {
        block["is_error"] = true.into();
    }
    block
}

fn assistant_blocks(assistant: &AssistantStep) -> Value {
    if let Some(blocks) = assistant.blocks {
        return blocks.clone();
    }
    let calls = assistant.calls.iter().map(|call| {
        let input: Value = serde_json::from_str(&call.arguments).unwrap_or_default();
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    });
    (!assistant.text.is_empty()).then(|| text_block(assistant.text)).into_iter().chain(calls).collect()
}

#[derive(Default)]
struct Stream {
    blocks: Vec<Block>,
    stop: Stop,
    /// Input that was not cached, read from the cache and written to it, then output.
    tokens: [u64; 4],
    has_stopped: bool,
}

struct Block {
    index: Option<u64>,
    value: Value,
    input_json: String,
}

impl Reader for Stream {
    fn read(&mut self, event: &Value, prose: &mut Prose) -> bool {
        let index = event["index"].as_u64();
        match text(&event["type"]) {
            "message_start" => self.read_usage(&event["message"]["usage"]),
            "content_block_start" if event["content_block"].is_object() => {
                let value = event["content_block"].clone();
                prose.push_thinking(text(&value["thinking"]));
                prose.push_text(text(&value["text"]));
                self.blocks.push(Block { index, value, input_json: String::new() });
            }
            "content_block_delta" => {
                if let Some(block) = self.blocks.iter_mut().rfind(|block| block.index == index) {
                    block.extend(&event["delta"], prose);
                }
            }
            "message_delta" => {
                self.read_usage(&event["usage"]);
                match text(&event["delta"]["stop_reason"]) {
                    "max_tokens" | "model_context_window_exceeded" => self.stop = Stop::Length,
                    "refusal" | "schema_enforcement_failed" => self.stop = Stop::Refused,
                    _ => {}
                }
            }
            "message_stop" => self.has_stopped = true,
            _ => {}
        }
        self.has_stopped
    }

    fn finish(self: Box<Self>, _: bool) -> Option<Ending> {
        if !self.has_stopped {
            return None;
        }
        let mut calls = Vec::new();
        let mut blocks = Vec::new();
        for Block { mut value, mut input_json, .. } in self.blocks {
            match text(&value["type"]) {
                "tool_use" => {
                    if input_json.trim().is_empty() {
                        input_json = value.get("input").map_or("{}".into(), Value::to_string);
                    }
                    value["input"] = serde_json::from_str(&input_json).unwrap_or(json!({}));
                    let (id, name) = (text(&value["id"]).into(), text(&value["name"]).into());
                    calls.push(ToolCall { id, name, arguments: input_json });
                }
                // The server sends blank text and, at the token limit, unsigned thinking, but takes neither back.
                "text" if text(&value["text"]).trim().is_empty() => continue,
                "thinking" if self.stop != Stop::Finished && text(&value["signature"]).is_empty() => continue,
                _ => {}
            }
            blocks.push(value);
        }
        let [fresh, cached, written, output] = self.tokens;
        let usage = Usage { input: fresh.saturating_add(cached).saturating_add(written), cached, output };
        Some(Ending { calls, stop: self.stop, usage, blocks: blocks.into() })
    }
}

impl Stream {
    /// Counts are totals so far, and each report may leave some out.
    fn read_usage(&mut self, usage: &Value) {
        let fields = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];
        for (tokens, field) in self.tokens.iter_mut().zip(fields) {
            *tokens = usage[field].as_u64().unwrap_or(*tokens);
        }
    }
}

impl Block {
    fn extend(&mut self, delta: &Value, prose: &mut Prose) {
        for field in ["text", "thinking", "signature"].into_iter().filter(|field| delta[field].is_string()) {
            append(&mut self.value, field, text(&delta[field]));
        }
        self.input_json.push_str(text(&delta["partial_json"]));
        prose.push_thinking(text(&delta["thinking"]));
        prose.push_text(text(&delta["text"]));
    }
}
