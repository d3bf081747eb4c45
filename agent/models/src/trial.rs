//! The Test button: one real tool call and, if it fails, a search for the reason.

use deskhand_protocol::{Format, Message, ModelSettings, Remedy};
use serde_json::json;

use crate::address::base_url;
use crate::attempt::attempt;
use crate::complete::SMALL_OUTPUT_LIMIT;
use crate::error::describe;
use crate::failure::{Cause, Failure};
use crate::formats::Prompt;
use crate::listing::list_within;
use crate::{ErrorKind, ModelError, Omitted, ToolSpec, Transport, Turn, history, http, needs_key, preset_for};

/// A local server may have to load the model first.
const CALL_LIMIT_MS: u32 = 90_000;
const LIST_LIMIT_MS: u32 = 10_000;

/// Checks that a model can do Deskhand's work. It never retries.
pub async fn test_model(transport: &dyn Transport, model: &ModelSettings) -> Result<Message, ModelError> {
    let Err(mut failure) = http::within(transport, CALL_LIMIT_MS, call_a_tool(transport, model)).await else {
        let is_ollama = preset_for(&model.base_url).is_some_and(|preset| preset.id == "ollama");
        // Ollama silently drops what does not fit in its small default context, and no request can detect that.
        let message =
            if is_ollama { Message::new("model-test-passed-ollama") } else { Message::new("model-test-passed") };
        return Ok(describe(message, model, ""));
    };
    // A wrong path often answers without CORS headers, or not as an API at all.
    if matches!(failure.cause, Cause::WrongPath | Cause::Cors | Cause::Interrupted | Cause::Rejected) {
        match list_within(transport, model, LIST_LIMIT_MS).await {
            Ok(names) => failure.cause = cause_given_models(&failure, model, &names),
            Err(_) if failure.cause == Cause::Rejected => {}
            Err(_) => {
                if let Some(url) = working_address(transport, model).await {
                    let message = Message::new("model-path-suggestion").with("url", url).remedy(Remedy::ConnectModel);
                    return Err(ModelError {
                        kind: ErrorKind::Address,
                        message: describe(message, model, &failure.detail),
                    });
                }
            }
        }
    }
    Err(ModelError::new(&failure, model, &transport.origin()))
}

async fn call_a_tool(transport: &dyn Transport, model: &ModelSettings) -> Result<(), Failure> {
    http::check_settings(transport, model)?;
    if needs_key(model) {
        return Err(Cause::Key.into());
    }
    if model.name.trim().is_empty() {
        return Err(Cause::NoModelChosen.into());
    }
    let tools = [ToolSpec {
        name: "echo".into(),
        description: "Repeat a word.".into(),
        parameters: json!({"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}),
    }];
    // Asked for in words, because some models refuse a forced `tool_choice`.
    let turns = [Turn::User("Call the echo tool with the word \"ready\". Write nothing else.".into())];
    let steps = history::repair(&turns, model, Omitted::default());
    let prompt = Prompt { model, system: "", steps, tools: &tools, output_limit: SMALL_OUTPUT_LIMIT };
    match attempt(transport, &prompt, Omitted::default(), &mut |_| {}).await {
        Ok(reply) if reply.calls.is_empty() => Err(Failure::new(Cause::NoCall, &reply.text)),
        Ok(_) => Ok(()),
        Err(failure) => Err(http::diagnose_post(transport, model, failure).await),
    }
}

/// The server lists models at this address, so the path is right.
fn cause_given_models(failure: &Failure, model: &ModelSettings, names: &[String]) -> Cause {
    let is_listed = names.iter().any(|name| name == model.name.trim());
    match failure.cause {
        Cause::WrongPath | Cause::Rejected if !is_listed && failure.mentions(&["model", model.name.trim()]) => {
            Cause::UnknownModel
        }
        Cause::WrongPath => Cause::WrongFormat,
        cause => cause,
    }
}

/// A nearby address that lists models. All are on the same server, so the key goes nowhere new.
async fn working_address(transport: &dyn Transport, model: &ModelSettings) -> Option<String> {
    let base = base_url(model);
    let root = base.split('/').take(3).collect::<Vec<_>>().join("/");
    let mut candidates = match model.format {
        Format::Anthropic => vec![root],
        _ => vec![format!("{base}/v1"), format!("{root}/v1"), format!("{root}/api/v1")],
    };
    candidates.dedup();
    for base_url in candidates.into_iter().filter(|url| *url != base && !url.ends_with("/v1/v1")) {
        let candidate = ModelSettings { base_url, ..model.clone() };
        if list_within(transport, &candidate, LIST_LIMIT_MS).await.is_ok() {
            return Some(candidate.base_url);
        }
    }
    None
}
