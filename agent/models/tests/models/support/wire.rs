//! Streams as each format's servers send them.

use deskhand_protocol::Format;
use serde_json::{Value, json};

pub fn sse(events: &[Value]) -> String {
    let frame = |event: &Value| match (event["type"].as_str(), event.as_str()) {
        (Some(name), _) => format!("event: {name}\ndata: {event}\n\n"),
        (None, Some(marker)) => format!("data: {marker}\n\n"),
        (None, None) => format!("data: {event}\n\n"),
    };
    events.iter().map(frame).collect()
}

pub fn chat_delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub fn chat(deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> String {
    let end = [json!({"choices": [{"delta": {}, "finish_reason": finish_reason}]}), json!("[DONE]")];
    sse(&deltas.into_iter().map(chat_delta).chain(end).collect::<Vec<_>>())
}

/// Each block is its start and its deltas.
pub fn anthropic(blocks: &[(Value, Vec<Value>)], stop_reason: &str) -> Vec<Value> {
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 10});
    let mut events = vec![json!({"type": "message_start", "message": {"usage": usage}}), json!({"type": "ping"})];
    for (index, (block, deltas)) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events
            .extend(deltas.iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let usage = json!({"input_tokens": null, "output_tokens": 20});
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}

pub fn anthropic_text(text: &str) -> (Value, Vec<Value>) {
    (json!({"type": "text", "text": ""}), vec![json!({"type": "text_delta", "text": text})])
}

pub fn anthropic_call(id: &str, name: &str, pieces: &[&str]) -> (Value, Vec<Value>) {
    let deltas = pieces.iter().map(|piece| json!({"type": "input_json_delta", "partial_json": piece}));
    (json!({"type": "tool_use", "id": id, "name": name, "input": {}}), deltas.collect())
}

pub fn responses(items: &[Value], end: Value) -> Vec<Value> {
    let mut events = vec![json!({"type": "response.created", "response": {"error": null}})];
    for (index, item) in items.iter().enumerate() {
        let added = json!({"type": item["type"], "id": item["id"], "call_id": item["call_id"], "name": item["name"]});
        let (kind, delta) = match item["type"].as_str().unwrap() {
            "reasoning" => ("response.reasoning_summary_text.delta", &item["summary"][0]["text"]),
            "message" => ("response.output_text.delta", &item["content"][0]["text"]),
            _ => ("response.function_call_arguments.delta", &item["arguments"]),
        };
        events.push(json!({"type": "response.output_item.added", "output_index": index, "item": added}));
        events.push(json!({"type": kind, "output_index": index, "delta": delta}));
        events.push(json!({"type": "response.output_item.done", "output_index": index, "item": item}));
    }
    events.push(end);
    events
}

pub fn responses_completed() -> Value {
    let usage = json!({"input_tokens": 100, "input_tokens_details": {"cached_tokens": 80}, "output_tokens": 20});
    json!({"type": "response.completed", "response": {"output": [], "usage": usage}})
}

pub fn responses_message(text: &str) -> Value {
    let content = json!([{"type": "output_text", "text": text}]);
    json!({"type": "message", "id": "msg_1", "role": "assistant", "phase": "commentary", "content": content})
}

pub fn responses_call(id: &str, name: &str, arguments: &str) -> Value {
    json!({"type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": name, "arguments": arguments})
}

pub fn says(format: Format, text: &str) -> String {
    match format {
        Format::OpenaiChat => chat([json!({"content": text})], "stop"),
        Format::OpenaiResponses => sse(&responses(&[responses_message(text)], responses_completed())),
        Format::Anthropic => sse(&anthropic(&[anthropic_text(text)], "end_turn")),
    }
}

pub const THOUGHT: &str = "Two files, 两个.";
pub const WORDS: &str = "Reading naïve.csv 📄";
pub const ARGUMENTS: &str = r#"{"path":"naïve.csv"}"#;
pub const SIGNATURE: &str = "c2lnbmVk";

/// Signed thinking, text, a call of `read` with id `a`, and a call of `write` with id `b` and no arguments.
pub fn working_reply(format: Format) -> Vec<Value> {
    let (head, tail) = ARGUMENTS.split_at(5);
    match format {
        Format::OpenaiChat => {
            let detail = |field: &str, text: &str| json!([{"type": "reasoning.text", "index": 0, field: text}]);
            let piece = |piece: Value| chat_delta(json!({"tool_calls": [piece]}));
            let usage =
                json!({"prompt_tokens": 100, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 80}});
            vec![
                chat_delta(
                    json!({"role": "assistant", "reasoning": THOUGHT, "reasoning_details": detail("text", THOUGHT)}),
                ),
                chat_delta(json!({"content": null, "reasoning_details": detail("signature", SIGNATURE)})),
                chat_delta(json!({"content": WORDS})),
                piece(json!({"index": 0, "id": "a", "function": {"name": "read", "arguments": head}})),
                piece(json!({"index": 1, "id": "b", "function": {"name": "write", "arguments": ""}})),
                piece(json!({"index": 0, "function": {"arguments": tail}})),
                json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}),
                json!({"choices": [], "usage": usage}),
                json!("[DONE]"),
            ]
        }
        Format::OpenaiResponses => {
            let summary = json!([{"type": "summary_text", "text": THOUGHT}]);
            let reasoning =
                json!({"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": SIGNATURE});
            let calls = [responses_call("a", "read", ARGUMENTS), responses_call("b", "write", "{}")];
            responses(&[[reasoning, responses_message(WORDS)], calls].concat(), responses_completed())
        }
        Format::Anthropic => {
            let thinking = vec![
                json!({"type": "thinking_delta", "thinking": THOUGHT}),
                json!({"type": "signature_delta", "signature": SIGNATURE}),
            ];
            let blocks = [
                (json!({"type": "thinking", "thinking": ""}), thinking),
                (json!({"type": "redacted_thinking", "data": "opaque"}), Vec::new()),
                anthropic_text(WORDS),
                anthropic_call("a", "read", &[head, tail]),
                anthropic_call("b", "write", &[""]),
            ];
            anthropic(&blocks, "tool_use")
        }
    }
}

/// A call of `write`, with id `a`, that the token limit cut short.
pub fn cut_reply(format: Format) -> String {
    let arguments = r#"{"path":"a.txt","content":"half"#;
    match format {
        Format::OpenaiChat => {
            let call = json!({"index": 0, "id": "a", "function": {"name": "write", "arguments": arguments}});
            chat([json!({"tool_calls": [call]})], "length")
        }
        Format::OpenaiResponses => {
            let end = json!({"type": "response.incomplete", "response": {"incomplete_details": {"reason": "max_output_tokens"}}});
            sse(&responses(&[responses_call("a", "write", arguments)], end))
        }
        Format::Anthropic => sse(&anthropic(&[anthropic_call("a", "write", &[arguments])], "max_tokens")),
    }
}
