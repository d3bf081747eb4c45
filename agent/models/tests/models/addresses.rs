//! Addresses as people paste them.

use deskhand_models::{PRESETS, is_local, needs_key, preset_for};
use deskhand_protocol::Format::{Anthropic, OpenaiChat, OpenaiResponses};
use deskhand_protocol::ModelSettings;

use crate::support::*;

#[test]
fn pasted_addresses_reach_the_endpoint() {
    let cases = [
        (OpenaiChat, " https://a.test/v1/ ", "https://a.test/v1/chat/completions"),
        (OpenaiChat, "https://a.test/v1/chat/completions/", "https://a.test/v1/chat/completions"),
        (OpenaiChat, "a.test/v1?api-version=2#top", "https://a.test/v1/chat/completions?api-version=2"),
        (OpenaiChat, "localhost:1234/v1/models", "http://localhost:1234/v1/chat/completions"),
        (OpenaiResponses, "https://a.test/v1/chat/completions", "https://a.test/v1/responses"),
        (Anthropic, "https://a.test", "https://a.test/v1/messages"),
        (Anthropic, "https://a.test/v1/", "https://a.test/v1/messages"),
        (Anthropic, "https://a.test/anthropic/v1/messages", "https://a.test/anthropic/v1/messages"),
    ];
    for (format, pasted, url) in cases {
        let server = Server::scripted([Answer::ok(&wire::says(format, "Hi."))]);
        greet(&server, &ModelSettings { format, ..chat_at(pasted) }).outcome.unwrap();
        assert_eq!(server.urls(), [url]);
    }
}

#[test]
fn local_addresses_are_told_from_lookalikes() {
    let local =
        ["LOCALHOST:8080", "127.0.0.1", "[::1]:1234", "[::1]", "[fd00::1]", "10.0.0.2", "172.31.0.1", "mac.local."];
    let public = [
        "localhost.a.test",
        "127.0.0.1.a.test",
        "localhost@a.test",
        "a.test\\@localhost",
        "172.32.0.1",
        "a.test/.local",
    ];
    for host in local {
        assert!(is_local(&format!("http://{host}/v1")), "{host}");
    }
    for host in public {
        assert!(!is_local(&format!("http://{host}/v1")), "{host}");
    }
}

#[test]
fn only_hosted_presets_demand_a_key() {
    let keyless = |url| ModelSettings { key: Some(" ".into()), ..chat_at(url) };
    for preset in PRESETS {
        assert_eq!(preset_for(preset.base_url), Some(preset));
        assert_eq!(needs_key(&keyless(preset.base_url)), !preset.local, "{}", preset.id);
        assert!(!needs_key(&chat_at(preset.base_url)));
    }
    assert!(!needs_key(&keyless("https://models.test/v1")));
}
