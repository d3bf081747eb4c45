//! What went wrong with one request. Providers disagree on statuses, so their words count first.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    BadAddress,
    InsecureAddress,
    WrongPath,
    /// The server lists the model, but has no endpoint for this format.
    WrongFormat,
    GarbledKey,
    Key,
    Forbidden,
    /// Anthropic's organisations can forbid calls from a browser.
    BrowserBanned,
    Credit,
    NoModelChosen,
    UnknownModel,
    NoTools,
    /// The server took the tool, but the model answered in prose.
    NoCall,
    ContextOverflow,
    Cors,
    LocalNetwork,
    Unreachable,
    Timeout,
    RateLimit,
    Server,
    Interrupted,
    Rejected,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    pub cause: Cause,
    /// The server's or the browser's words. They may quote the key.
    pub detail: String,
    pub retry_after_ms: Option<u32>,
    pub should_retry: Option<bool>,
}

const THROTTLED: &[&str] = &["rate limit", "rate_limit", "rate-limit", "too many requests", "throttl"];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "billing_error",
    "billing_hard_limit",
    "credit balance",
    "insufficient balance",
    "insufficient credit",
    "spend limit",
    "spending limit",
    "usage limits",
];
const BAD_KEY: &[&str] = &[
    "invalid_api_key",
    "api_key_invalid",
    "authentication_error",
    "incorrect api key",
    "invalid api key",
    "valid api key",
];
const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "exceeds the context window",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "request_too_large",
    "exceed context limit",
    "input token count",
    "maximum context length",
    "maximum prompt length",
    "reduce the length",
    "context window exceeds limit",
    "exceeded model token limit",
    "range of input length",
    "available context size",
    "context size has been exceeded",
    "greater than the context length",
];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "support tool use",
    "support function calling",
    "tools param requires",
    "enable-auto-tool-choice",
    "tools are not supported",
    "tool calling is not supported",
];
const NO_SUCH_MODEL: &[&str] =
    &["not_found", "not found", "not exist", "not a valid model", "invalid model", "unknown model", "no models loaded"];

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::new(cause, "")
    }
}

impl Failure {
    pub fn new(cause: Cause, detail: &str) -> Self {
        Self { cause, detail: detail.into(), retry_after_ms: None, should_retry: None }
    }

    pub fn from_response(status: u16, headers: &[(String, String)], body: &str) -> Self {
        let header = |name: &str| headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim());
        // A date in `retry-after` falls back on the usual backoff, since there is no clock here.
        let whole = |name| header(name)?.split('.').next()?.parse::<u32>().ok();
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let words = error_in(json.get(0).unwrap_or(&json)).map_or(body.trim().into(), words_of);
        Self {
            cause: classify(status, &words),
            detail: format!("HTTP {status}: {words}").trim_end_matches([':', ' ']).into(),
            retry_after_ms: whole("retry-after-ms").or_else(|| Some(whole("retry-after")?.saturating_mul(1000))),
            should_retry: header("x-should-retry").and_then(|value| value.parse().ok()),
        }
    }

    /// The failure that an event or a body reports under a status of 200, if any.
    pub fn reported_in(event: &Value) -> Option<Self> {
        let error = error_in(event)?;
        let words = words_of(error);
        let status = match error["code"].as_u64() {
            Some(status @ 400..600) => status as u16,
            _ if words.contains("invalid_") => 400,
            _ => 500,
        };
        Some(Self::new(classify(status, &words), &words))
    }

    pub fn is_transient(&self) -> bool {
        match self.cause {
            Cause::RateLimit | Cause::Server | Cause::Interrupted | Cause::Unreachable => {
                self.should_retry != Some(false)
            }
            Cause::Rejected => self.should_retry == Some(true),
            _ => false,
        }
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        contains_any(&self.detail.to_ascii_lowercase(), phrases)
    }
}

fn error_in(json: &Value) -> Option<&Value> {
    let places = [&json["error"], &json["response"]["error"], &json["choices"][0]["error"]];
    let is_error = |error: &&Value| error.is_object() || error.as_str().is_some_and(|words| !words.is_empty());
    let is_failure = json["type"] == "error" || json["type"] == "response.failed";
    places.into_iter().find(is_error).or(is_failure.then_some(json))
}

/// The message, then the codes, then what OpenRouter passes on from the provider behind it.
fn words_of(error: &Value) -> String {
    let Some(message) = error.as_str().or(error["message"].as_str()) else { return error.to_string() };
    let notes = [&error["type"], &error["code"], &error["metadata"]["raw"]];
    let mut notes: Vec<_> = notes.into_iter().filter_map(Value::as_str).collect();
    notes.dedup();
    if notes.is_empty() { message.into() } else { format!("{message} ({})", notes.join(", ")) }
}

fn classify(status: u16, words: &str) -> Cause {
    let words = words.to_ascii_lowercase();
    let says = |phrases| contains_any(&words, phrases);
    // A web page or an echoed path may hold any word.
    let is_about_model = words.contains("model") && !says(&["/models", "<html", "<!doctype"]);
    match status {
        _ if says(&["cors requests are not allowed"]) => Cause::BrowserBanned,
        _ if status == 402 || says(NO_CREDIT) => Cause::Credit,
        _ if status == 401 || says(BAD_KEY) => Cause::Key,
        // Before overflow, because a rate limit may speak of tokens too.
        _ if status == 429 || says(THROTTLED) => Cause::RateLimit,
        _ if status == 413 || says(OVERFLOW) => Cause::ContextOverflow,
        _ if says(NO_TOOLS) => Cause::NoTools,
        _ if is_about_model && says(NO_SUCH_MODEL) => Cause::UnknownModel,
        // LM Studio answers 200 on any path.
        _ if says(&["unexpected endpoint"]) => Cause::WrongPath,
        // OpenRouter has the model, but no provider that fits the request or the account's privacy settings.
        404 if says(&["no endpoints found"]) => Cause::Rejected,
        403 => Cause::Forbidden,
        300..400 | 404 | 405 | 501 => Cause::WrongPath,
        408 | 409 | 500.. => Cause::Server,
        _ => Cause::Rejected,
    }
}

fn contains_any(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(phrase))
}
