//! Thinking and calls that arrive as text.

use deskhand_models::{Reply, Request, Turn};
use deskhand_protocol::Format;
use serde_json::json;

use crate::support::wire::*;
use crate::support::*;

const CALL: &str = r#"<tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>"#;

/// Also checks that it makes no difference where the text is split.
fn reply_to(text: &str) -> Reply {
    let from = |pieces: Vec<String>| {
        read(Format::OpenaiChat, &chat(pieces.iter().map(|piece| json!({"content": piece})), "stop"))
    };
    let whole = from(vec![text.into()]);
    assert_eq!(from(text.chars().map(String::from).collect()), whole);
    for (position, _) in text.char_indices() {
        assert_eq!(from(vec![text[..position].into(), text[position..].into()]), whole, "at {position}");
    }
    whole
}

#[test]
fn leading_think_tags_are_thinking() {
    let reply = reply_to("\n<think>Is 1 < 2? 是</think>\n\nYes, 1 <2 <");
    assert_eq!((reply.thinking.as_str(), reply.text.as_str()), ("Is 1 < 2? 是", "Yes, 1 <2 <"));
    assert_eq!(reply_to("<think>Never closed</thi").thinking, "Never closed</thi");
}

#[test]
fn an_answer_may_talk_about_the_tags() {
    for text in ["Use <think>x</think> tags.", "    <thin> code", "A <tool_call> tag holds JSON."] {
        assert_eq!(reply_to(text).text, text);
    }
}

#[test]
fn calls_in_text_run_and_stay_off_the_screen() {
    let tricky = r#"<tool_call> {"name":"write","arguments":{"content":"</tool_call>"}} </tool_call>"#;
    let unclosed = r#"<tool_call>{"name":"read","arguments":"{\"path\":\"b\"}"}"#;
    let reply = reply_to(&format!("First. {CALL}\n{tricky}\nThen. {unclosed}"));
    assert_eq!(reply.text, "First. Then.");
    let calls: Vec<_> = reply.calls.iter().map(|call| format!("{} {}", call.name, call.arguments)).collect();
    assert_eq!(calls, [r#"read {"path":"a"}"#, r#"write {"content":"</tool_call>"}"#, r#"read {"path":"b"}"#]);
}

#[test]
fn a_broken_call_keeps_its_malformed_arguments() {
    let reply = reply_to(r#"<tool_call>{"name": "write", "arguments": {"content": "hal"#);
    assert_eq!((reply.text.as_str(), reply.calls[0].name.as_str()), ("", "write"));
    assert!(serde_json::from_str::<serde_json::Value>(&reply.calls[0].arguments).is_err());
}

#[test]
fn quoted_calls_and_unknown_tools_are_only_text() {
    for text in [format!("It says:\n```\n{CALL}\n```"), format!("It says `{CALL}`."), CALL.replace("read", "erase")] {
        let reply = reply_to(&text);
        assert_eq!((reply.text, reply.calls), (text, Vec::new()));
    }
    assert_eq!(reply_to(&format!("<think>{CALL}</think>Done.")).calls, []);
    assert_eq!(reply_to(&format!("```\n{CALL}\n```\n{CALL}\n```\n{CALL}\n```")).calls.len(), 1);
}

#[test]
fn a_request_without_tools_gets_no_calls() {
    let server = Server::scripted([Answer::ok(&says(Format::OpenaiChat, CALL))]);
    let reply = run(&server, &model(Format::OpenaiChat), &Request::default()).outcome.unwrap();
    assert_eq!((reply.text.as_str(), reply.calls), (CALL, Vec::new()));
}

#[test]
fn a_native_call_wins() {
    let native = json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "write", "arguments": "{}"}}]});
    let reply = read(Format::OpenaiChat, &chat([json!({"content": CALL}), native], "tool_calls"));
    assert_eq!((reply.text.as_str(), reply.calls), ("", vec![call("a", "write", "{}")]));
}

#[test]
fn calls_in_text_go_back_as_native_calls_with_new_ids() {
    for format in FORMATS {
        let mut turns = vec![user("Read it twice.")];
        for _ in 0..2 {
            let server = Server::scripted([Answer::ok(&says(format, CALL))]);
            let reply = run(&server, &model(format), &request(turns.clone())).outcome.unwrap();
            let answer = result(&reply.calls[0].id, "contents");
            turns.extend([Turn::Assistant(reply), answer]);
        }
        let body = sent(&model(format), turns).to_string();
        assert!(!body.contains("<tool_call>") && body.matches("contents").count() == 2, "{body}");
    }
}
