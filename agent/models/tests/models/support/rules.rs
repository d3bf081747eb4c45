//! What providers answer 400 to. Every request of every test is held to it.

use deskhand_models::HttpRequest;
use serde_json::Value;

pub fn enforce(request: &HttpRequest) {
    let Some(body) = &request.body else { return };
    let body: Value = serde_json::from_str(body).unwrap();
    assert_eq!(body["stream"], true);
    assert!(body.get("tools").is_none_or(|tools| !items(tools).is_empty()), "an empty list of tools");
    match request.url.split('?').next().unwrap().rsplit('/').next().unwrap() {
        "completions" => chat(&body),
        "responses" => responses(&body),
        "messages" => anthropic(&body),
        other => panic!("no format posts to {other}"),
    }
}

fn chat(body: &Value) {
    has_only(body, &["model", "messages", "stream", "stream_options", "tools", "cache_control"]);
    let mut calls = Calls::default();
    let mut previous = "system";
    for message in items(&body["messages"]).iter().skip_while(|message| message["role"] == "system") {
        let role = message["role"].as_str().unwrap();
        match (previous, role) {
            ("assistant" | "tool", "tool") => {
                assert!(is_words(&message["content"]));
                calls.answer(&message["tool_call_id"]);
            }
            ("system" | "assistant" | "tool", "user") => calls.assert_answered(),
            ("user" | "tool", "assistant") => {
                calls.assert_answered();
                assert!(message["content"].is_string());
                assert!(is_words(&message["content"]) || !items(&message["tool_calls"]).is_empty());
                for call in items(&message["tool_calls"]) {
                    calls.open(&call["id"], &call["function"]["name"], &parsed(&call["function"]["arguments"]));
                }
            }
            _ => panic!("{role} follows {previous} in {body}"),
        }
        previous = role;
    }
    assert!(matches!(previous, "user" | "tool"));
    calls.assert_answered();
}

fn responses(body: &Value) {
    has_only(body, &["model", "instructions", "input", "stream", "store", "include", "tools"]);
    assert_eq!(body["store"], false);
    assert!(items(&body["tools"]).iter().all(|tool| tool["strict"] == false && tool["name"].is_string()));
    let input = items(&body["input"]);
    let mut calls = Calls::default();
    for (position, item) in input.iter().enumerate() {
        match item["type"].as_str() {
            Some("function_call") => calls.open(&item["call_id"], &item["name"], &parsed(&item["arguments"])),
            Some("function_call_output") => calls.answer(&item["call_id"]),
            Some("reasoning") => {
                assert!(is_words(&item["encrypted_content"]), "reasoning that the server has not stored");
                assert_ne!(input[position + 1]["role"], "user", "reasoning that leads to nothing");
            }
            _ if item["role"] == "user" => calls.assert_answered(),
            _ => assert_eq!(item["role"], "assistant"),
        }
    }
    assert!(input.last().is_some_and(|last| last["role"] == "user" || last["type"] == "function_call_output"));
    calls.assert_answered();
}

fn anthropic(body: &Value) {
    has_only(body, &["model", "system", "messages", "stream", "max_tokens", "tools", "cache_control"]);
    assert!(body["max_tokens"].is_u64());
    assert!(items(&body["system"]).iter().all(|block| is_words(&block["text"])));
    let messages = items(&body["messages"]);
    assert_eq!(messages.len() % 2, 1, "the user must speak last");
    let mut calls = Calls::default();
    for (message, role) in messages.iter().zip(["user", "assistant"].into_iter().cycle()) {
        assert_eq!(message["role"], role);
        assert!(!items(&message["content"]).is_empty(), "an empty message in {body}");
        for block in items(&message["content"]) {
            match block["type"].as_str().unwrap() {
                "tool_use" => calls.open(&block["id"], &block["name"], &block["input"]),
                "tool_result" => {
                    assert!(is_words(&block["content"]) || block["is_error"] != true, "an image in an error");
                    calls.answer(&block["tool_use_id"]);
                }
                "thinking" => assert!(is_words(&block["signature"])),
                "text" if role == "user" => {
                    assert!(is_words(&block["text"]));
                    calls.assert_answered();
                }
                "text" => assert!(is_words(&block["text"])),
                other => assert_eq!(other, "redacted_thinking"),
            }
        }
        if role == "user" {
            calls.assert_answered();
        }
    }
}

#[derive(Default)]
struct Calls {
    seen: Vec<Value>,
    open: Vec<Value>,
}

impl Calls {
    fn open(&mut self, id: &Value, name: &Value, arguments: &Value) {
        assert!(is_portable(id, 40) && !self.seen.contains(id), "the call id {id}");
        assert!(is_portable(name, 64), "the tool name {name}");
        assert!(arguments.is_object(), "the arguments {arguments}");
        self.seen.push(id.clone());
        self.open.push(id.clone());
    }

    fn answer(&mut self, id: &Value) {
        let position = self.open.iter().position(|open| open == id);
        self.open.remove(position.unwrap_or_else(|| panic!("a result for {id}, which awaits none")));
    }

    fn assert_answered(&self) {
        assert!(self.open.is_empty(), "no result for {:?}", self.open);
    }
}

/// Any optional parameter is refused by some model.
fn has_only(body: &Value, fields: &[&str]) {
    for field in body.as_object().unwrap().keys() {
        assert!(fields.contains(&field.as_str()), "the parameter {field}");
    }
}

fn is_portable(value: &Value, limit: usize) -> bool {
    let text = value.as_str().unwrap();
    (1..=limit).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn is_words(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.trim().is_empty())
}

fn parsed(json: &Value) -> Value {
    serde_json::from_str(json.as_str().unwrap()).unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
