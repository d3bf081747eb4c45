//! Seeded random input: nothing panics, and what must always hold does.

use deskhand_models::{Turn, list_models, test_model};
use deskhand_protocol::{Format, ModelSettings};
use fastrand::Rng;
use futures::executor::block_on;
use serde_json::{Value, json};

use crate::support::wire::*;
use crate::support::*;

fn soup(rng: &mut Rng, parts: &[&str]) -> String {
    (0..rng.usize(..12)).map(|_| parts[rng.usize(..parts.len())]).collect()
}

/// Replaces one value somewhere inside with one of another shape.
fn corrupt(rng: &mut Rng, value: &mut Value) {
    let children: Vec<&mut Value> = match value {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    match rng.choice(children).filter(|_| rng.u8(..5) > 0) {
        Some(child) => corrupt(rng, child),
        None => {
            *value = rng.choice([json!(null), json!(u64::MAX), json!(-1), json!("é"), json!([7]), json!({})]).unwrap()
        }
    }
}

#[test]
fn events_of_any_shape_give_sound_calls_or_an_error() {
    let mut replies = 0;
    for seed in 0..900 {
        let rng = &mut Rng::with_seed(seed);
        let format = FORMATS[seed as usize % 3];
        let mut events = working_reply(format);
        for _ in 0..rng.usize(1..6) {
            let (one, other) = (rng.usize(..events.len()), rng.usize(..events.len()));
            match rng.u8(..4) {
                0 => events.insert(one, events[other].clone()),
                _ => corrupt(rng, &mut events[one]),
            }
        }
        let Ok(reply) = greet(&Server::scripted([Answer::ok(&sse(&events))]), &model(format)).outcome else { continue };
        replies += 1;
        for (position, call) in reply.calls.iter().enumerate() {
            let is_unique = reply.calls[..position].iter().all(|earlier| earlier.id != call.id);
            assert!(is_unique && !call.id.is_empty() && !call.arguments.is_empty(), "seed {seed}");
        }
    }
    assert!(replies > 450, "only {replies} streams were read to their end");
}

#[test]
fn any_text_reads_the_same_however_it_is_split() {
    let call = r#"{"name":"read","arguments":{}}"#;
    let parts =
        ["<think>", "</think>", "<tool_call>", "</tool_call>", call, "{\"name\":", "<", "é", "`", "```", "\n", " "];
    for seed in 0..500 {
        let text = soup(&mut Rng::with_seed(seed), &parts);
        let letters = chat(text.chars().map(|letter| json!({"content": letter})), "stop");
        assert_eq!(
            read(Format::OpenaiChat, &letters),
            read(Format::OpenaiChat, &says(Format::OpenaiChat, &text)),
            "{text:?}"
        );
    }
}

#[test]
fn any_address_status_and_body_is_survived() {
    let address = ["http://", "https://", "localhost", "a.test", ":", "99999", "[", "]", "@", "/", "/v1", "é", "#"];
    let body =
        ["data:", "error:", "\n", "\r", "{", "}", "[", "\"error\":", "\"data\":", "null", "[DONE]", "é", "\u{feff}"];
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let model = ModelSettings { base_url: soup(rng, &address), ..model(FORMATS[seed as usize % 3]) };
        let status = if rng.bool() { 200 } else { rng.u16(..700) };
        let server = Server::scripted([Answer::status(status, &soup(rng, &body)).header("retry-after", "4294967295")]);
        assert!(block_on(test_model(&server, &model)).is_err(), "seed {seed}");
        assert!(block_on(list_models(&server, &model)).unwrap_or_default().is_empty(), "seed {seed}");
        assert!(greet(&server, &model).text.is_empty(), "seed {seed}");
    }
}

fn any_turn(rng: &mut Rng) -> Turn {
    let pick = |rng: &mut Rng, options: [&'static str; 3]| options[rng.usize(..3)];
    let text = pick(rng, ["", " \n", "Words."]);
    let ids = ["a", "b", "functions.read:0|é"];
    match rng.u8(..5) {
        0 => user(text),
        1 => result(pick(rng, ids), text),
        2 => image_result(pick(rng, ids), "UE5H"),
        _ => {
            let calls = ids.iter().take(rng.usize(..4));
            let calls = calls.map(|id| call(id, pick(rng, ["read", "", "9 é"]), pick(rng, ["{}", "{\"a", "[]"])));
            assistant(text, calls.collect())
        }
    }
}

#[test]
fn any_history_makes_a_valid_request_that_the_next_one_extends() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let model = model(FORMATS[seed as usize % 3]);
        let messages = |turns: &[Turn]| {
            let body = sent(&model, turns.to_vec());
            body.get("messages").unwrap_or(&body["input"]).as_array().unwrap().clone()
        };
        let mut turns: Vec<_> = (0..rng.usize(..10)).map(|_| any_turn(rng)).collect();
        let earlier = messages(&turns);
        turns.push(assistant("The reply.", Vec::new()));
        turns.extend((0..rng.usize(..4)).map(|_| any_turn(rng)));
        assert!(messages(&turns).starts_with(&earlier), "seed {seed}");
    }
}
