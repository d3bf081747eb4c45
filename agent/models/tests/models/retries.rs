//! Waiting out passing failures, and giving up what a server refuses.

use deskhand_models::{ErrorKind, Turn};
use deskhand_protocol::{Argument, Format, Remedy};
use serde_json::json;

use crate::support::wire::*;
use crate::support::*;

const CHAT: Format = Format::OpenaiChat;

fn recovery() -> Answer {
    Answer::ok(&says(CHAT, "Recovered."))
}

fn refusal(status: u16, message: &str) -> Answer {
    Answer::status(status, &json!({"error": {"message": message}}).to_string())
}

#[test]
fn passing_failures_are_retried_after_a_second() {
    let begun = sse(&[chat_delta(json!({"content": "Void"}))]);
    let failures = [
        Answer::status(429, ""),
        Answer::status(408, ""),
        Answer::status(502, "<html>Bad gateway</html>"),
        Answer::status(400, "").header("x-should-retry", "true"),
        Answer::NetworkError,
        Answer::ok(&begun),
        Answer::ok(&begun).then_reset(),
        Answer::ok(&format!("{begun}data: {{\"choices\": [\n\n{}", says(CHAT, "Rest"))),
        Answer::ok(&(begun.clone() + &sse(&[json!({"error": {"message": "Overloaded"}}), json!("[DONE]")]))),
        Answer::ok(&chat([], "insufficient_system_resource")),
    ];
    for (number, failure) in failures.into_iter().enumerate() {
        let server = Server::scripted([failure, recovery()]);
        let run = greet(&server, &model(CHAT));
        assert_eq!((run.text.as_str(), server.waits.take()), ("Recovered.", vec![1000]), "failure {number}");
    }
}

#[test]
fn waits_double_and_then_the_user_is_told() {
    let server = Server::scripted([Answer::status(529, "")]);
    let error = greet(&server, &model(CHAT)).outcome.unwrap_err();
    assert_eq!(server.waits.take(), [1000, 2000, 4000, 8000, 16_000]);
    assert_eq!((error.kind, error.message.remedy), (ErrorKind::Unavailable, Some(Remedy::Resume)));
}

#[test]
fn the_server_may_ask_for_a_longer_wait() {
    let date = "Fri, 25 Dec 2026 14:00:00 GMT";
    for (name, value, wait, seconds) in
        [("retry-after", "7", 7000, 7), ("retry-after-ms", "2500.5", 2500, 3), ("retry-after", date, 1000, 1)]
    {
        let server = Server::scripted([Answer::status(429, "").header(name, value), recovery()]);
        let run = greet(&server, &model(CHAT));
        assert_eq!((server.waits.take(), &run.notices[0].args["seconds"]), (vec![wait], &Argument::Count(seconds)));
    }
}

#[test]
fn lasting_failures_are_not_retried() {
    let failures = [
        Answer::status(401, ""),
        Answer::status(429, r#"{"error":{"message":"Check your plan.","type":"insufficient_quota"}}"#),
        Answer::status(429, "").header("retry-after", "3600"),
        Answer::status(500, "").header("x-should-retry", "false"),
        refusal(400, "Bad request."),
    ];
    for failure in failures {
        let server = Server::scripted([failure, recovery()]);
        assert!(greet(&server, &model(CHAT)).outcome.is_err());
    }
}

#[test]
fn lost_connections_to_a_working_server_are_not_blamed_on_cors() {
    let listing = Answer::ok(r#"{"data":[]}"#);
    let mut server = Server::scripted([Answer::NetworkError, Answer::NetworkError, listing, recovery()]);
    server.reachable = Some("models.test");
    assert_eq!(greet(&server, &model(CHAT)).text, "Recovered.");
}

#[test]
fn refused_images_are_left_out_and_the_model_is_told() {
    let refusals = [
        refusal(500, "image input is not supported - hint: you may need to provide the mmproj"),
        refusal(404, "No endpoints found that support image input"),
        refusal(400, "messages[3].content must be a string"),
    ];
    for refusal in refusals {
        let server = Server::scripted([refusal, recovery()]);
        let mut turns = vec![user("Look."), assistant("", vec![call("a", "read", "{}")]), image_result("a", "OLD")];
        let reply = run(&server, &model(CHAT), &request(turns.clone())).outcome.unwrap();
        let second = server.bodies()[1].to_string();
        assert!(!second.contains("OLD") && second.contains("You have not seen it"), "{second}");

        // The refusal may have been of that one image, so a new one is tried.
        turns.extend([Turn::Assistant(reply), assistant("", vec![call("b", "read", "{}")]), image_result("b", "NEW")]);
        let later = sent(&model(CHAT), turns).to_string();
        assert!(!later.contains("OLD") && later.contains("NEW"), "{later}");
    }
}

#[test]
fn thinking_that_is_bound_to_an_edited_history_is_left_out() {
    let format = Format::Anthropic;
    let signed = sse(&working_reply(format));
    let fresh = signed.replace(SIGNATURE, "fresh").replace("\"a\"", "\"c\"").replace("\"b\"", "\"d\"");
    let server =
        Server::scripted([refusal(400, "This block is bound to a different conversation."), Answer::ok(&fresh)]);
    let mut turns = vec![user("Go."), Turn::Assistant(read(format, &signed))];
    let reply = run(&server, &model(format), &request(turns.clone())).outcome.unwrap();

    turns.push(Turn::Assistant(reply));
    let later = sent(&model(format), turns);
    assert_eq!(later["messages"][1], server.bodies()[1]["messages"][1]);
    assert!(!later.to_string().contains(SIGNATURE) && later.to_string().contains("fresh"));
}

#[test]
fn a_model_with_a_lower_output_limit_gets_that_limit() {
    let format = Format::Anthropic;
    for (words, limit) in [("max_tokens: 32000 > 8192, which is the maximum", 8192), ("max_tokens is too large", 4096)]
    {
        let server = Server::scripted([refusal(400, words), Answer::ok(&says(format, "Hi."))]);
        greet(&server, &model(format)).outcome.unwrap();
        assert_eq!(server.bodies()[1]["max_tokens"], limit);
    }
}

#[test]
fn each_concession_is_made_once() {
    let format = Format::Anthropic;
    let server = Server::scripted([refusal(400, "max_tokens, thinking and image")]);
    let turns =
        vec![user("Go."), Turn::Assistant(read(format, &sse(&working_reply(format)))), image_result("a", "UE5H")];
    assert_eq!(run(&server, &model(format), &request(turns)).outcome.unwrap_err().kind, ErrorKind::Rejected);
    assert_eq!(server.bodies().len(), 4);
}
