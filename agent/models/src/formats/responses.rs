//! OpenAI Responses, with nothing stored on the server.

use serde_json::{Value, json};

use super::{Adapter, Ending, Prompt, Reader, append, count, data_url, list, text};
use crate::history::{AssistantStep, CallResult, Step};
use crate::prose::Prose;
use crate::{Image, Stop, ToolCall, Usage};

pub(super) const ADAPTER: Adapter = Adapter { path: "responses", body, reader: || Box::<Stream>::default() };

fn body(prompt: &Prompt) -> Value {
    let mut input = Vec::new();
    for step in &prompt.steps {
        match step {
            Step::User(user) => {
                input.extend(user.results.iter().map(call_output));
                input.extend(user.pictures.iter().map(|image| json!({"role": "user", "content": [image_part(image)]})));
                input.extend(user.texts.iter().map(|text| json!({"role": "user", "content": text})));
            }
            Step::Assistant(assistant) => push_assistant(&mut input, assistant),
        }
    }
    let name = prompt.model.name.trim();
    let mut body = json!({"model": name, "stream": true, "store": false, "include": ["reasoning.encrypted_content"]});
    body["input"] = input.into();
    if !prompt.system.is_empty() {
        body["instructions"] = prompt.system.into();
    }
    if !prompt.tools.is_empty() {
        // Left out, `strict` is on, and the model fills in every optional argument.
        let tools = prompt.tools.iter().map(|tool| {
            json!({
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.parameters,
                "strict": false,
            })
        });
        body["tools"] = tools.collect();
    }
    body
}

fn image_part(image: &Image) -> Value {
    json!({"type": "input_image", "image_url": data_url(image), "detail": "auto"})
}

fn call_output(result: &CallResult) -> Value {
    let mut item = json!({"type": "function_call_output", "call_id": result.id, "output": result.text});
    if !result.images.is_empty() {
        let words = json!({"type": "input_text", "text": result.text});
        item["output"] = [words].into_iter().chain(result.images.iter().map(image_part)).collect();
    }
    item
}

fn push_assistant(input: &mut Vec<Value>, assistant: &AssistantStep) {
    if let Some(items) = assistant.blocks {
        return input.extend_from_slice(list(items));
    }
    if !assistant.text.is_empty() {
        input.push(json!({"type": "message", "role": "assistant", "content": assistant.text}));
    }
    // No item ids: with one, the server looks for the reasoning that led to the call.
    input.extend(assistant.calls.iter().map(
        |call| json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}),
    ));
}

#[derive(Default)]
struct Stream {
    items: Vec<Item>,
    has_streamed_text: bool,
    refused: bool,
    end: Option<(Stop, Usage)>,
}

struct Item {
    index: Option<u64>,
    value: Value,
    is_done: bool,
}

impl Reader for Stream {
    fn read(&mut self, event: &Value, prose: &mut Prose) -> bool {
        let delta = text(&event["delta"]);
        match text(&event["type"]) {
            kind @ ("response.output_text.delta" | "response.refusal.delta") => {
                self.has_streamed_text = true;
                self.refused |= kind == "response.refusal.delta";
                prose.push_text(delta);
            }
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => prose.push_thinking(delta),
            "response.reasoning_summary_part.added" if count(&event["summary_index"]) > 0 => {
                prose.push_thinking("\n\n");
            }
            "response.output_item.added" => {
                let is_message = |item: &Value| item["type"] == "message";
                if is_message(&event["item"]) && self.items.iter().any(|item| is_message(&item.value)) {
                    prose.push_text("\n\n");
                }
                self.store(event, false);
            }
            "response.output_item.done" => self.store(event, true),
            "response.function_call_arguments.delta" => {
                if let Some(item) = self.find(event) {
                    append(&mut item.value, "arguments", delta);
                }
            }
            kind @ ("response.completed" | "response.incomplete") => {
                self.end(&event["response"], kind == "response.incomplete", prose);
            }
            _ => {}
        }
        self.end.is_some()
    }

    fn finish(self: Box<Self>, _: bool) -> Option<Ending> {
        let (stop, usage) = self.end?;
        let values = || self.items.iter().map(|item| &item.value);
        let calls = values().filter(|item| item["type"] == "function_call").map(|item| ToolCall {
            id: text(&item["call_id"]).into(),
            name: text(&item["name"]).into(),
            arguments: text(&item["arguments"]).into(),
        });
        // The server has stored nothing, so it refuses reasoning that is only an id, or that leads to no item.
        let is_reasoning = |item: &Value| item["type"] == "reasoning";
        let is_empty = |item: &Value| text(&item["encrypted_content"]).is_empty() && list(&item["content"]).is_empty();
        let is_replayable = stop == Stop::Finished
            && self.items.iter().all(|item| item.is_done)
            && values().next_back().is_some_and(|last| !is_reasoning(last))
            && !values().any(|item| is_reasoning(item) && is_empty(item));
        let blocks = if is_replayable { values().cloned().collect() } else { Value::Null };
        Some(Ending { calls: calls.collect(), stop, usage, blocks })
    }
}

impl Stream {
    /// The item that an event is about. llama.cpp sends no `output_index`, only ids.
    fn find(&mut self, event: &Value) -> Option<&mut Item> {
        let index = event["output_index"].as_u64();
        let ids = [&event["item_id"], &event["item"]["id"], &event["item"]["call_id"]];
        self.items.iter_mut().rfind(|item| match index {
            Some(_) => item.index == index,
            None => ids.iter().any(|id| id.is_string() && [&item.value["id"], &item.value["call_id"]].contains(id)),
        })
    }

    fn store(&mut self, event: &Value, is_done: bool) {
        let item = Item { index: event["output_index"].as_u64(), value: event["item"].clone(), is_done };
        match self.find(event) {
            Some(earlier) => *earlier = item,
            None => self.items.push(item),
        }
    }

    fn end(&mut self, response: &Value, is_incomplete: bool, prose: &mut Prose) {
        // The closing summary fills gaps: items that never streamed, and on Azure the encrypted reasoning.
        for (position, value) in list(&response["output"]).iter().enumerate() {
            let is_same = |item: &Item, id: &str| value[id].is_string() && item.value[id] == value[id];
            let has_streamed = self.items.iter().any(|item| is_same(item, "id") || is_same(item, "call_id"));
            match self.items.get_mut(position) {
                None if has_streamed => {}
                None => self.items.push(Item { index: None, value: value.clone(), is_done: true }),
                Some(item) if item.value["id"] != value["id"] => {}
                Some(item) if !item.is_done => (item.value, item.is_done) = (value.clone(), true),
                Some(item) => {
                    if let (None, Some(secret)) =
                        (item.value["encrypted_content"].as_str(), value["encrypted_content"].as_str())
                    {
                        append(&mut item.value, "encrypted_content", secret);
                    }
                }
            }
        }
        if !self.has_streamed_text {
            let messages = self.items.iter().filter(|item| item.value["type"] == "message");
            let parts = messages.flat_map(|message| list(&message.value["content"]));
            parts.for_each(|part| prose.push_text(text(&part["text"])));
        }
        let stop = if self.refused || response["incomplete_details"]["reason"] == "content_filter" {
            Stop::Refused
        } else if is_incomplete || response["status"] == "incomplete" {
            Stop::Length
        } else {
            Stop::Finished
        };
        let usage = &response["usage"];
        let cached = count(&usage["input_tokens_details"]["cached_tokens"]);
        self.end = Some((
            stop,
            Usage { input: count(&usage["input_tokens"]), cached, output: count(&usage["output_tokens"]) },
        ));
    }
}
