//! Writing requests. The fake server also holds each of them to `support::rules`.

use deskhand_models::{Reply, Turn};
use deskhand_protocol::{Format, ModelSettings};
use serde_json::{Value, json};

use crate::support::wire::*;
use crate::support::*;

fn after_work(format: Format) -> Vec<Turn> {
    // Through JSON, as the event log keeps it.
    let stored = serde_json::to_string(&read(format, &sse(&working_reply(format)))).unwrap();
    let reply: Reply = serde_json::from_str(&stored).unwrap();
    vec![user("Go."), Turn::Assistant(reply), result("b", "written"), result("a", "contents")]
}

#[test]
fn chat_replays_thinking_under_its_own_names() {
    let body = sent(&model(Format::OpenaiChat), after_work(Format::OpenaiChat));
    let call =
        |id, name, arguments| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    let expected = json!([
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Go."},
        {
            "role": "assistant",
            "content": WORDS,
            "reasoning": THOUGHT,
            "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": THOUGHT, "signature": SIGNATURE}],
            "tool_calls": [call("a", "read", ARGUMENTS), call("b", "write", "{}")],
        },
        {"role": "tool", "tool_call_id": "a", "content": "contents"},
        {"role": "tool", "tool_call_id": "b", "content": "written"},
    ]);
    assert_eq!(body["messages"], expected);
}

#[test]
fn chat_replays_a_signature_that_sits_on_a_call() {
    let extra = json!({"google": {"thought_signature": SIGNATURE}});
    let piece = json!({"function": {"name": "read", "arguments": "{}"}, "extra_content": extra});
    let reply = read(Format::OpenaiChat, &chat([json!({"tool_calls": [piece]})], "stop"));
    let body = sent(&model(Format::OpenaiChat), vec![user("Go."), Turn::Assistant(reply)]);
    assert_eq!(body["messages"][2]["tool_calls"][0]["extra_content"], extra);
}

#[test]
fn responses_replays_every_item_unchanged() {
    let format = Format::OpenaiResponses;
    let done = working_reply(format).into_iter().filter(|event| event["type"] == "response.output_item.done");
    let items: Vec<Value> = done.map(|event| event["item"].clone()).collect();
    let body = sent(&model(format), after_work(format));
    assert_eq!(body["input"].as_array().unwrap()[1..5], items);
    assert_eq!(body["input"][5], json!({"type": "function_call_output", "call_id": "a", "output": "contents"}));
    assert_eq!(
        (&body["instructions"], &body["include"]),
        (&json!("Be brief."), &json!(["reasoning.encrypted_content"]))
    );
}

#[test]
fn responses_drops_item_ids_along_with_reasoning_that_cannot_go_back() {
    let items = [json!({"type": "reasoning", "id": "rs_1"}), responses_call("a", "read", "{}")];
    let reply = read(Format::OpenaiResponses, &sse(&responses(&items, responses_completed())));
    let body = sent(&model(Format::OpenaiResponses), vec![user("Go."), Turn::Assistant(reply)]);
    assert_eq!(body["input"][1], json!({"type": "function_call", "call_id": "a", "name": "read", "arguments": "{}"}));
}

#[test]
fn anthropic_replays_every_block_unchanged_and_asks_for_caching() {
    let body = sent(&model(Format::Anthropic), after_work(Format::Anthropic));
    let expected = json!([
        {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE},
        {"type": "redacted_thinking", "data": "opaque"},
        {"type": "text", "text": WORDS},
        {"type": "tool_use", "id": "a", "name": "read", "input": {"path": "naïve.csv"}},
        {"type": "tool_use", "id": "b", "name": "write", "input": {}},
    ]);
    assert_eq!(body["messages"][1]["content"], expected);
    assert_eq!([&body["cache_control"]["type"], &body["system"][0]["cache_control"]["type"]], ["ephemeral"; 2]);
}

#[test]
fn another_model_gets_the_work_but_no_thinking() {
    for writer in FORMATS {
        for reader in FORMATS {
            let name = if reader == writer { "m2" } else { "m1" }.into();
            let body = sent(&ModelSettings { name, ..model(reader) }, after_work(writer)).to_string();
            assert!([WORDS, "contents", "written"].iter().all(|kept| body.contains(kept)), "{body}");
            assert!([SIGNATURE, THOUGHT, "fc_a"].iter().all(|dropped| !body.contains(dropped)), "{body}");
        }
    }
}

#[test]
fn a_call_cut_by_the_token_limit_can_be_answered() {
    for format in FORMATS {
        let turns = vec![user("Go."), Turn::Assistant(read(format, &cut_reply(format))), result("a", "It was cut.")];
        assert!(sent(&model(format), turns).to_string().contains("It was cut."));
    }
}

#[test]
fn anthropic_gets_back_no_blank_text_or_unsigned_thinking() {
    let blocks =
        [anthropic_text("Well."), anthropic_text("\n"), (json!({"type": "thinking", "thinking": "So"}), vec![])];
    let reply = read(Format::Anthropic, &sse(&anthropic(&blocks, "max_tokens")));
    let body = sent(&model(Format::Anthropic), vec![user("Go."), Turn::Assistant(reply)]);
    assert_eq!(body["messages"][1]["content"], json!([{"type": "text", "text": "Well."}]));
}

#[test]
fn an_untidy_history_is_repaired() {
    let turns = vec![
        user("One."),
        assistant(" ", Vec::new()),
        user("Two."),
        assistant("", vec![call("functions.read:0", "read", "{}"), call("lost", "no such.tool", "[1")]),
        user("Three."),
        result("functions.read:0", ""),
        result("stray", "dropped"),
    ];
    let body = sent(&model(Format::OpenaiChat), turns);
    let contents: Vec<_> = body["messages"].as_array().unwrap().iter().map(|message| &message["content"]).collect();
    let interrupted = "This call was interrupted and has no result.";
    assert_eq!(contents, ["Be brief.", "One.\n\nTwo.", "", "(no output)", interrupted, "Three."]);
}

#[test]
fn images_go_where_each_format_takes_them() {
    let body = |format| {
        sent(
            &model(format),
            vec![user("Look."), assistant("", vec![call("a", "read", "{}")]), image_result("a", "UE5H")],
        )
    };
    let url = "data:image/png;base64,UE5H";
    assert_eq!(body(Format::OpenaiChat)["messages"][4]["content"][1]["image_url"]["url"], url);
    assert_eq!(body(Format::OpenaiResponses)["input"][2]["output"][1]["image_url"], url);
    let source = json!({"type": "base64", "media_type": "image/png", "data": "UE5H"});
    assert_eq!(body(Format::Anthropic)["messages"][2]["content"][0]["content"][1]["source"], source);
}

#[test]
fn quirks_apply_only_to_their_provider() {
    let body = |url, name: &str| {
        sent(
            &ModelSettings { name: name.into(), ..chat_at(url) },
            vec![user("A."), assistant("B.", Vec::new()), user("C.")],
        )
    };
    assert_eq!(body("https://api.deepseek.com/v1", "m1")["messages"][2]["reasoning_content"], "");
    assert_eq!(body("https://models.test", "m1")["messages"][2].get("reasoning_content"), None);
    assert_eq!(body("https://openrouter.ai/api/v1", "anthropic/claude")["cache_control"]["type"], "ephemeral");
    assert_eq!(body("https://openrouter.ai/api/v1", "openai/gpt").get("cache_control"), None);
}

#[test]
fn only_the_needed_headers_are_sent() {
    let headers = |model: ModelSettings| {
        let server = Server::scripted([Answer::ok(&says(model.format, "Hi."))]);
        greet(&server, &model).outcome.unwrap();
        let headers = server.requests.take().remove(0).headers;
        headers.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>()
    };
    let with_key = |format, key: &str| ModelSettings { key: Some(key.into()), ..model(format) };
    let json = "content-type: application/json";
    assert_eq!(headers(with_key(Format::OpenaiChat, " ")), [json]);
    assert_eq!(headers(with_key(Format::OpenaiResponses, " k\n")), [json, "authorization: Bearer k"]);
    assert_eq!(
        headers(with_key(Format::Anthropic, "k")),
        [json, "anthropic-version: 2023-06-01", "anthropic-dangerous-direct-browser-access: true", "x-api-key: k"]
    );
}
