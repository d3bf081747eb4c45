//! The providers that Settings offers, and how each departs from its wire format.

use deskhand_protocol::{Format, ModelSettings};

use crate::address::{authority, is_local};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    pub id: &'static str,
    pub name: &'static str,
    pub format: Format,
    pub base_url: &'static str,
    /// Whether it runs on the user's own computer.
    pub local: bool,
    /// The page where a user makes a key.
    pub key_url: Option<&'static str>,
    /// Whether a key works without payment.
    pub free_key: bool,
    /// Whether it refuses web pages until the user turns CORS on.
    pub needs_cors_setup: bool,
    /// Whether every assistant message needs `reasoning_content`, also one that another model wrote.
    pub needs_reasoning_content: bool,
    /// Models with this prefix cache a prompt only when asked to.
    pub opt_in_cache_prefix: Option<&'static str>,
}

const PLAIN: Preset = Preset {
    id: "",
    name: "",
    format: Format::OpenaiChat,
    base_url: "",
    local: false,
    key_url: None,
    free_key: false,
    needs_cors_setup: false,
    needs_reasoning_content: false,
    opt_in_cache_prefix: None,
};

pub const PRESETS: &[Preset] = &[
    Preset {
        id: "openai",
        name: "OpenAI",
        format: Format::OpenaiResponses,
        base_url: "https://api.openai.com/v1",
        key_url: Some("https://platform.openai.com/api-keys"),
        ..PLAIN
    },
    Preset {
        id: "anthropic",
        name: "Anthropic",
        format: Format::Anthropic,
        base_url: "https://api.anthropic.com",
        key_url: Some("https://platform.claude.com/settings/keys"),
        ..PLAIN
    },
    Preset {
        id: "deepseek",
        name: "DeepSeek",
        base_url: "https://api.deepseek.com",
        key_url: Some("https://platform.deepseek.com/api_keys"),
        needs_reasoning_content: true,
        ..PLAIN
    },
    Preset {
        id: "openrouter",
        name: "OpenRouter",
        base_url: "https://openrouter.ai/api/v1",
        key_url: Some("https://openrouter.ai/settings/keys"),
        free_key: true,
        opt_in_cache_prefix: Some("anthropic/"),
        ..PLAIN
    },
    Preset {
        id: "ollama",
        name: "Ollama",
        base_url: "http://localhost:11434/v1",
        local: true,
        needs_cors_setup: true,
        ..PLAIN
    },
    Preset {
        id: "lm-studio",
        name: "LM Studio",
        base_url: "http://localhost:1234/v1",
        local: true,
        needs_cors_setup: true,
        ..PLAIN
    },
    Preset { id: "llama-cpp", name: "llama.cpp", base_url: "http://localhost:8080/v1", local: true, ..PLAIN },
];

/// The preset that serves an address: a hosted one is known by its host, a local one by its port.
pub fn preset_for(url: &str) -> Option<&'static Preset> {
    let (host, port) = authority(url);
    PRESETS.iter().find(|preset| {
        let (preset_host, preset_port) = authority(preset.base_url);
        if preset.local { is_local(url) && port == preset_port } else { host == preset_host }
    })
}

/// Whether a request is sure to be refused for want of a key. Local and custom servers may have none.
pub fn needs_key(model: &ModelSettings) -> bool {
    key(model).is_none() && preset_for(&model.base_url).is_some_and(|preset| !preset.local)
}

/// The key without the white space that pasting adds.
pub(crate) fn key(model: &ModelSettings) -> Option<&str> {
    model.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
}
