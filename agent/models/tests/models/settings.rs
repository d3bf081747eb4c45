//! What the Settings page asks for: the list of models, the Test button and the search for local servers.

use deskhand_models::{ErrorKind, find_local_servers, list_models, test_model};
use deskhand_protocol::{Format, Message, ModelSettings};
use futures::executor::block_on;
use serde_json::json;

use crate::support::wire::*;
use crate::support::*;

fn listing(names: &[&str]) -> Answer {
    Answer::ok(&json!({"data": names.iter().map(|name| json!({"id": name})).collect::<Vec<_>>()}).to_string())
}

fn verdict(server: &Server, model: &ModelSettings) -> Message {
    let message = block_on(test_model(server, model)).unwrap_or_else(|error| error.message);
    assert!(server.bodies().len() <= 1, "the test was retried");
    message
}

/// Lists `m1` at `/v1/models`, and gives `otherwise` to everything else.
fn server_under_v1(otherwise: Answer) -> Server {
    Server::new(
        move |request| if request.url.ends_with(".test/v1/models") { listing(&["m1"]) } else { otherwise.clone() },
    )
}

#[test]
fn every_page_of_models_is_listed() {
    let first = json!({"data": [{"id": "z"}, {"id": "m/1"}], "has_more": true, "last_id": "m/1"});
    let server = Server::scripted([Answer::ok(&first.to_string()), listing(&["a"])]);
    assert_eq!(block_on(list_models(&server, &model(Format::Anthropic))).unwrap(), ["a", "m/1", "z"]);
    assert_eq!(server.urls()[1], "https://models.test/v1/models?after_id=m%2F1");

    let stuck = Server::scripted([Answer::ok(&first.to_string())]);
    assert_eq!(block_on(list_models(&stuck, &model(Format::Anthropic))).unwrap(), ["m/1", "z"]);
    assert_eq!(stuck.urls().len(), 2);
}

#[test]
fn a_web_page_is_no_list_of_models() {
    let server = Server::scripted([Answer::ok("<html></html>")]);
    assert_eq!(block_on(list_models(&server, &model(Format::OpenaiChat))).unwrap_err().kind, ErrorKind::Address);
}

#[test]
fn the_test_passes_only_on_a_tool_call() {
    for format in FORMATS {
        let calls = Server::scripted([Answer::ok(&sse(&working_reply(format)))]);
        assert_eq!(block_on(test_model(&calls, &model(format))).unwrap().id, "model-test-passed");
        let chats = Server::scripted([Answer::ok(&says(format, "ready"))]);
        assert_eq!(block_on(test_model(&chats, &model(format))).unwrap_err().kind, ErrorKind::NoTools);
    }
}

#[test]
fn the_test_names_what_the_server_said() {
    let cases = [
        (Answer::status(402, ""), "model-no-credit"),
        (Answer::status(429, ""), "model-rate-limited"),
        (Answer::status(404, ""), "model-format-wrong"),
        (Answer::Silence, "model-timeout"),
    ];
    for (answer, id) in cases {
        assert_eq!(verdict(&server_under_v1(answer), &model(Format::OpenaiChat)).id, id);
    }
    let mistyped = ModelSettings { name: "m7".into(), ..model(Format::OpenaiChat) };
    assert_eq!(verdict(&server_under_v1(Answer::status(400, "We do not serve m7")), &mistyped).id, "model-unknown");
}

#[test]
fn the_test_suggests_the_path_that_works() {
    for wrong_path in [Answer::status(404, "404 page not found"), Answer::ok("<html></html>"), Answer::NetworkError] {
        for url in ["https://models.test", "https://models.test/api"] {
            let mut server = server_under_v1(wrong_path.clone());
            server.reachable = Some("models.test");
            let message = verdict(&server, &chat_at(url));
            assert_eq!(
                (message.id.as_str(), argument(&message, "url")),
                ("model-path-suggestion", "https://models.test/v1")
            );
        }
    }
    assert_eq!(verdict(&Server::scripted([Answer::status(404, "")]), &chat_at("models.test")).id, "model-path-wrong");
}

#[test]
fn a_bad_key_is_found_though_its_refusal_lacks_cors_headers() {
    let server = Server::scripted([Answer::NetworkError, Answer::status(401, "")]);
    assert_eq!(verdict(&server, &chat_at("https://api.openai.com/v1")).id, "model-key-refused");
}

#[test]
fn the_test_tells_apart_what_the_browser_does_not() {
    let cases = [
        ("http://127.0.0.1:11434/v1", true, false, "model-cors-ollama"),
        ("http://localhost:1234/v1", true, false, "model-cors-lm-studio"),
        ("http://localhost:8080/v1", true, false, "model-cors-llama-cpp"),
        ("https://models.test/v1", true, false, "model-cors"),
        ("http://localhost:1234/v1", false, true, "model-local-network-denied"),
        ("http://localhost:1234/v1", false, false, "model-unreachable-local"),
        ("https://models.test/v1", false, true, "model-unreachable"),
    ];
    for (url, is_reachable, is_denied, id) in cases {
        let mut server = Server::scripted([Answer::NetworkError]);
        (server.reachable, server.is_local_network_denied) = (is_reachable.then_some("http"), is_denied);
        let message = verdict(&server, &chat_at(url));
        assert_eq!(message.id, id);
        assert!(!is_reachable || argument(&message, "origin") == ORIGIN);
    }
}

fn found(server: &Server) -> Vec<String> {
    let servers = block_on(find_local_servers(server)).into_iter();
    servers
        .map(|found| {
            format!("{}: {}", found.preset, found.problem.map_or(found.models.join(" "), |problem| problem.id))
        })
        .collect()
}

#[test]
fn local_servers_are_found_with_their_models_or_their_problem() {
    let mut server = Server::new(|request| match &request.url {
        url if url.contains(":11434") => Answer::NetworkError,
        url if url.contains(":1234") => Answer::Silence,
        _ => listing(&["b", "a"]),
    });
    server.reachable = Some(":11434");
    assert_eq!(found(&server), ["ollama: model-cors-ollama", "llama-cpp: a b"]);
}

#[test]
fn other_programs_on_those_ports_are_not_offered() {
    let mut server = Server::scripted([Answer::ok(r#"{"data":null}"#), Answer::ok("<html>"), Answer::NetworkError]);
    server.reachable = Some(":8080");
    assert_eq!(found(&server), ["ollama: model-none-installed"]);
}

#[test]
fn a_denied_permission_is_reported_once() {
    let mut server = Server::scripted([Answer::NetworkError]);
    server.is_local_network_denied = true;
    assert_eq!(found(&server), ["ollama: model-local-network-denied"]);
}
