//! Failures as the user is told them: the cause, the next step, and the server's own words.

use deskhand_protocol::{Message, ModelSettings, Remedy};

use crate::address::{base_url, server_name};
use crate::failure::{Cause, Failure};
use crate::presets::key;
use crate::{is_local, preset_for};

const DETAIL_LIMIT: usize = 1500;

#[derive(Clone, Debug, PartialEq)]
pub struct ModelError {
    pub kind: ErrorKind,
    pub message: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The key is missing, wrong or not allowed to do this.
    Key,
    Credit,
    ContextOverflow,
    /// The address or the format is wrong.
    Address,
    UnknownModel,
    NoTools,
    Cors,
    /// The browser denies this site the local network.
    LocalNetwork,
    Unreachable,
    /// A rate limit, a server error or a broken stream. Trying later may work.
    Unavailable,
    /// The server refused the request for a reason of its own.
    Rejected,
}

impl ModelError {
    pub(crate) fn new(failure: &Failure, model: &ModelSettings, origin: &str) -> Self {
        use ErrorKind as Kind;
        let settings = |kind, message: Message| (kind, message.remedy(Remedy::ConnectModel));
        let later = |kind, message: Message| (kind, message.remedy(Remedy::Resume));
        let (kind, message) = match failure.cause {
            Cause::BadAddress => settings(Kind::Address, Message::new("model-address-invalid")),
            Cause::InsecureAddress => settings(Kind::Address, Message::new("model-address-insecure")),
            Cause::WrongPath => settings(Kind::Address, Message::new("model-path-wrong").with("url", base_url(model))),
            Cause::WrongFormat => settings(Kind::Address, Message::new("model-format-wrong")),
            Cause::GarbledKey => settings(Kind::Key, Message::new("model-key-garbled")),
            Cause::Key if key(model).is_none() => settings(Kind::Key, Message::new("model-key-missing")),
            Cause::Key => settings(Kind::Key, Message::new("model-key-refused")),
            Cause::Forbidden => settings(Kind::Key, Message::new("model-forbidden")),
            Cause::BrowserBanned => settings(Kind::Cors, Message::new("model-browser-banned")),
            Cause::Credit => later(Kind::Credit, Message::new("model-no-credit")),
            Cause::NoModelChosen => settings(Kind::UnknownModel, Message::new("model-not-chosen")),
            Cause::UnknownModel => settings(Kind::UnknownModel, Message::new("model-unknown")),
            Cause::NoTools => settings(Kind::NoTools, Message::new("model-tools-refused")),
            Cause::NoCall => settings(Kind::NoTools, Message::new("model-tools-unused")),
            Cause::ContextOverflow if is_local(&model.base_url) => {
                settings(Kind::ContextOverflow, Message::new("model-context-full-local"))
            }
            Cause::ContextOverflow => settings(Kind::ContextOverflow, Message::new("model-context-full")),
            Cause::Cors => later(Kind::Cors, cors_fix(model).with("origin", origin)),
            Cause::LocalNetwork => later(Kind::LocalNetwork, Message::new("model-local-network-denied")),
            Cause::Unreachable if is_local(&model.base_url) => {
                later(Kind::Unreachable, Message::new("model-unreachable-local"))
            }
            Cause::Unreachable => later(Kind::Unreachable, Message::new("model-unreachable")),
            Cause::Timeout => later(Kind::Unavailable, Message::new("model-timeout")),
            Cause::RateLimit => later(Kind::Unavailable, Message::new("model-rate-limited")),
            Cause::Server => later(Kind::Unavailable, Message::new("model-server-error")),
            Cause::Interrupted => later(Kind::Unavailable, Message::new("model-interrupted")),
            Cause::Rejected => settings(Kind::Rejected, Message::new("model-rejected")),
        };
        Self { kind, message: describe(message, model, &failure.detail) }
    }
}

fn cors_fix(model: &ModelSettings) -> Message {
    match preset_for(&model.base_url).map(|preset| preset.id) {
        Some("ollama") => Message::new("model-cors-ollama"),
        Some("lm-studio") => Message::new("model-cors-lm-studio"),
        Some("llama-cpp") => Message::new("model-cors-llama-cpp"),
        _ => Message::new("model-cors"),
    }
}

/// Adds `$server` and `$model`, which any entry may use, and the detail.
pub(crate) fn describe(message: Message, model: &ModelSettings, detail: &str) -> Message {
    // A port only hints at which local server it is, so those go by their address.
    let hosted = preset_for(&model.base_url).filter(|preset| !preset.local);
    let server = hosted.map_or_else(|| server_name(&model.base_url), |preset| preset.name.into());
    let message = message.with("server", server).with("model", model.name.trim());
    // Messages are stored and exported. Scrubbing comes first, so that the cut cannot leave half a key.
    let detail = key(model).map_or(detail.into(), |key| detail.replace(key, "[key]"));
    if detail.is_empty() { message } else { message.detail(detail.chars().take(DETAIL_LIMIT).collect::<String>()) }
}
