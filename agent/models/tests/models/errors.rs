//! Naming the cause of a failure.

use deskhand_models::ErrorKind::{self, *};
use deskhand_models::ModelError;
use deskhand_protocol::{Format, ModelSettings, Remedy};
use serde_json::json;

use crate::support::wire::sse;
use crate::support::*;

fn error_for(format: Format, answer: Answer) -> ModelError {
    greet(&Server::scripted([answer]), &model(format)).outcome.unwrap_err()
}

#[test]
fn words_count_before_the_status() {
    let cases: &[(u16, &str, &str, ErrorKind)] = &[
        (401, "authentication_error", "invalid x-api-key", Key),
        (400, "", "Incorrect API key provided", Key),
        (403, "", "Country, region, or territory not supported", Key),
        (401, "authentication_error", "CORS requests are not allowed for this Organization", Cors),
        (429, "insufficient_quota", "You exceeded your current quota", Credit),
        (400, "invalid_request_error", "Your credit balance is too low", Credit),
        (402, "", "", Credit),
        (429, "", "Too many tokens per minute; reduce the length of your prompt", Unavailable),
        (400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum", ContextOverflow),
        (400, "", "This endpoint's Maximum Context Length is 8192 tokens", ContextOverflow),
        (400, "exceed_context_size_error", "request (5000 tokens) exceeds the available context size", ContextOverflow),
        (413, "", "", ContextOverflow),
        (404, "not_found_error", "model: m1", UnknownModel),
        (404, "api_error", "model \"m1\" not found, try pulling it first", UnknownModel),
        (400, "", "m1 is not a valid model ID", UnknownModel),
        (400, "", "Model Not Exist", UnknownModel),
        (404, "not_found_error", "File Not Found", Address),
        (400, "api_error", "registry.ollama.ai/library/m1 does not support tools", NoTools),
        (404, "", "No endpoints found that support tool use", NoTools),
        (500, "server_error", "tools param requires --jinja flag", NoTools),
        (422, "", "Something new", Rejected),
    ];
    for &(status, kind, message, expected) in cases {
        let body = json!({"error": {"type": kind, "message": message}}).to_string();
        let error = error_for(Format::OpenaiChat, Answer::status(status, &body));
        assert_eq!(error.kind, expected, "{status} {message}");
        assert!(error.message.detail.unwrap().contains(message));
    }
}

#[test]
fn errors_arrive_inside_streams_too() {
    let overflow = json!({"code": "context_length_exceeded", "message": "Too long"});
    let cases = [
        (Format::OpenaiChat, sse(&[json!({"error": {"code": 402, "message": "Pay"}})]), Credit),
        (Format::OpenaiChat, "error: {\"code\":400,\"message\":\"Bad\"}\n\ndata: [DONE]\n\n".into(), Rejected),
        (Format::OpenaiChat, r#"{"error":"Unexpected endpoint or method."}"#.into(), Address),
        (
            Format::OpenaiResponses,
            sse(&[json!({"type": "error", "code": "insufficient_quota", "message": "Pay"})]),
            Credit,
        ),
        (
            Format::OpenaiResponses,
            sse(&[json!({"type": "response.failed", "response": {"error": overflow}})]),
            ContextOverflow,
        ),
        (
            Format::Anthropic,
            sse(&[json!({"type": "error", "error": {"type": "billing_error", "message": "Pay"}})]),
            Credit,
        ),
    ];
    for (format, stream, expected) in cases {
        assert_eq!(error_for(format, Answer::ok(&stream)).kind, expected, "{stream}");
    }
}

#[test]
fn no_part_of_the_key_is_in_a_message() {
    let body = KEY.repeat(500);
    let server = Server::scripted([Answer::status(500, &body), Answer::status(401, &body)]);
    let run = greet(&server, &model(Format::OpenaiChat));
    let said = format!("{run:?}");
    assert!(said.contains("[key]") && !said.contains("sk-"), "{said}");
    let message = run.outcome.unwrap_err().message;
    assert_eq!((message.id.as_str(), message.remedy), ("model-key-refused", Some(Remedy::ConnectModel)));
}

#[test]
fn settings_that_cannot_work_send_nothing() {
    let cases = [
        (chat_at(""), "model-address-invalid"),
        (chat_at("my server"), "model-address-invalid"),
        (chat_at("ftp://models.test"), "model-address-invalid"),
        (chat_at("http://models.test/v1"), "model-address-insecure"),
        (ModelSettings { key: Some("sk-abc…xyz".into()), ..model(Format::OpenaiChat) }, "model-key-garbled"),
    ];
    for (model, id) in cases {
        let server = Server::scripted([Answer::NetworkError]);
        assert_eq!(greet(&server, &model).outcome.unwrap_err().message.id, id);
        assert_eq!(server.urls(), [""; 0]);
    }
}

#[test]
fn a_run_names_cors_without_a_long_wait() {
    let mut server = Server::scripted([Answer::NetworkError]);
    server.reachable = Some("models.test");
    assert_eq!(greet(&server, &model(Format::OpenaiChat)).outcome.unwrap_err().kind, Cors);
    assert_eq!(server.waits.take(), [1000]);
}
