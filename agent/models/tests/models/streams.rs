//! Reading replies.

use deskhand_models::{ErrorKind, Stop, ToolCall, Turn, Usage};
use deskhand_protocol::Format;
use serde_json::{Value, json};

use crate::support::wire::*;
use crate::support::*;

#[test]
fn each_format_gives_the_same_reply() {
    for format in FORMATS {
        let reply = read(format, &sse(&working_reply(format)));
        assert_eq!((reply.thinking.as_str(), reply.text.as_str()), (THOUGHT, WORDS), "{format:?}");
        assert_eq!(reply.calls, [call("a", "read", ARGUMENTS), call("b", "write", "{}")], "{format:?}");
        assert_eq!((reply.stop, reply.usage), (Stop::Finished, Usage { input: 100, cached: 80, output: 20 }));
    }
}

#[test]
fn chunks_may_split_at_any_byte() {
    for format in FORMATS {
        let stream = sse(&working_reply(format));
        let whole = Ok(read(format, &stream));
        let outcome = |answer| greet(&Server::scripted([answer]), &model(format)).outcome;
        for position in 0..stream.len() {
            let (head, tail) = stream.as_bytes().split_at(position);
            assert_eq!(outcome(Answer::chunks([head, tail])), whole, "{format:?} at {position}");
        }
        for line_end in ["\n", "\r\n", "\r"] {
            let stream = format!("\u{feff}: keep-alive\n\n{stream}").replace('\n', line_end);
            assert_eq!(outcome(Answer::chunks(stream.as_bytes().chunks(1))), whole, "{format:?} with {line_end:?}");
        }
    }
}

#[test]
fn a_stream_cut_at_any_byte_never_passes_for_a_shorter_reply() {
    for format in FORMATS {
        let stream = sse(&working_reply(format));
        let whole = read(format, &stream);
        for position in 0..stream.len() {
            let server = Server::scripted([Answer::chunks([&stream.as_bytes()[..position]]), Answer::ok(&stream)]);
            let reply = greet(&server, &model(format)).outcome.unwrap();
            assert_eq!((&reply.text, &reply.calls), (&whole.text, &whole.calls), "{format:?} at {position}");
        }
    }
}

#[test]
fn the_end_marker_ends_the_reply_though_the_connection_stays_open() {
    for format in FORMATS {
        let (server, model, request) =
            (Server::scripted([Answer::Lingering(says(format, "Hi."))]), model(format), request(Vec::new()));
        let outcome =
            futures::FutureExt::now_or_never(deskhand_models::complete(&server, &model, &request, &mut |_| {}));
        assert_eq!(outcome.expect("it waits for more").unwrap().text, "Hi.");
    }
}

#[test]
fn unknown_events_and_stop_reasons_are_ignored() {
    for format in FORMATS {
        let stream = sse(&[json!({"type": "novelty", "delta": 7}), json!("ping")]) + &says(format, "Hi.");
        let reply = read(format, &stream.replace("\"end_turn\"", "\"new\"").replace("\"stop\"", "\"new\""));
        assert_eq!((reply.text.as_str(), reply.stop), ("Hi.", Stop::Finished));
    }
}

#[test]
fn the_token_limit_is_reported_with_the_cut_call() {
    for format in FORMATS {
        let reply = read(format, &cut_reply(format));
        assert_eq!(reply.stop, Stop::Length);
        assert!(reply.calls[0].arguments.ends_with("half"));
    }
}

#[test]
fn a_refused_reply_has_no_calls() {
    let stream = sse(&anthropic(&[anthropic_text("I will"), anthropic_call("a", "write", &["{}"])], "refusal"));
    let reply = read(Format::Anthropic, &stream);
    assert_eq!((reply.stop, reply.calls.len()), (Stop::Refused, 0));
    let body = sent(&model(Format::Anthropic), vec![user("Go."), Turn::Assistant(reply), user("Why?")]);
    assert_eq!(body["messages"][1]["content"], json!([{"type": "text", "text": "I will"}]));
    assert_eq!(read(Format::OpenaiChat, &chat([json!({"refusal": "No."})], "stop")).stop, Stop::Refused);
}

fn chat_calls(pieces: Value) -> Vec<ToolCall> {
    let deltas = pieces.as_array().unwrap().iter().map(|piece| json!({"tool_calls": [piece]}));
    read(Format::OpenaiChat, &chat(deltas, "tool_calls")).calls
}

#[test]
fn call_pieces_are_joined_however_a_server_labels_them() {
    let start = json!({"index": 0, "id": "a", "function": {"name": "read", "arguments": "{\"n\""}});
    let endings = [
        json!({"index": 1, "function": {"arguments": ":1}"}}),
        json!({"function": {"arguments": ":1}"}}),
        json!({"index": 0, "id": "other", "function": {"name": "", "arguments": ":1}"}}),
        json!({"index": 0, "id": "a", "function": {"name": "read", "arguments": ":1}"}}),
    ];
    for ending in endings {
        assert_eq!(chat_calls(json!([start, ending])), [call("a", "read", r#"{"n":1}"#)], "{ending}");
    }
}

#[test]
fn whole_calls_stay_apart_and_get_ids_of_their_own() {
    for (index, id) in [(json!(0), json!("same")), (json!(0), json!("")), (Value::Null, Value::Null)] {
        let piece = |n: u8| json!({"index": index, "id": id, "function": {"name": "read", "arguments": {"n": n}}});
        let calls = chat_calls(json!([piece(1), piece(2)]));
        assert_eq!(calls.iter().map(|call| &call.arguments).collect::<Vec<_>>(), [r#"{"n":1}"#, r#"{"n":2}"#]);
        assert!(calls[0].id != calls[1].id && calls.iter().all(|call| !call.id.is_empty()));
    }
}

#[test]
fn a_server_that_ignores_stream_still_works() {
    let body = json!({"choices": [{"message": {"content": "Whole."}, "finish_reason": "stop"}]});
    assert_eq!(read(Format::OpenaiChat, &format!("{body:#}")).text, "Whole.");
}

#[test]
fn responses_items_are_matched_by_id_when_there_is_no_index() {
    let mut events = working_reply(Format::OpenaiResponses);
    events.iter_mut().for_each(|event| drop(event.as_object_mut().unwrap().remove("output_index")));
    let expected = read(Format::OpenaiResponses, &sse(&working_reply(Format::OpenaiResponses)));
    assert_eq!(read(Format::OpenaiResponses, &sse(&events)), expected);
}

#[test]
fn the_closing_summary_of_a_response_fills_gaps() {
    let signed = json!({"type": "reasoning", "id": "rs_1", "encrypted_content": SIGNATURE});
    let output = json!([signed, responses_message("Late.")]);
    let end = json!({"type": "response.completed", "response": {"output": output}});
    let reply = read(Format::OpenaiResponses, &sse(&responses(&[json!({"type": "reasoning", "id": "rs_1"})], end)));
    assert_eq!(reply.text, "Late.");
    assert_eq!(reply.native.unwrap().blocks, output);
}

#[test]
fn a_call_in_both_the_stream_and_the_summary_runs_once() {
    let item = responses_call("a", "write", "{}");
    let end =
        json!({"type": "response.completed", "response": {"output": [{"type": "reasoning", "id": "rs_1"}, item]}});
    assert_eq!(read(Format::OpenaiResponses, &sse(&responses(&[item], end))).calls, [call("a", "write", "{}")]);
}

#[test]
fn a_web_page_is_a_wrong_address() {
    let server = Server::scripted([Answer::ok("<!doctype html>\n<title>Model not found</title>")]);
    assert_eq!(greet(&server, &model(Format::OpenaiChat)).outcome.unwrap_err().kind, ErrorKind::Address);
}
