//! Settings. Their JSON is what `deskhand.configure` takes, so names here are never changed.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Settings of the whole app. The page stores them and sends them to the engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    pub data_notice_accepted: bool,
    pub language: String,
    pub theme: Theme,
    pub model: Option<ModelSettings>,
    /// A cheaper model for side jobs, such as titles.
    pub side_model: Option<ModelSettings>,
    pub remember_keys: bool,
    /// Model calls in one run before it pauses.
    pub step_limit: u32,
    /// The registry that packages come from without asking. With `None` it is [`DEFAULT_REGISTRY`].
    pub npm_registry: Option<String>,
    pub research: ResearchSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ResearchSettings {
    /// Calls of `web_search` and `web_read` in one task.
    pub steps: u32,
    /// Pages that one task may fetch.
    pub pages: u32,
    /// The most of one page that a model reads. All of it is stored and checked against.
    pub page_characters: u32,
    /// Whether the side model judges a citation whose wording differs from its passage.
    pub second_look: bool,
}

impl ResearchSettings {
    pub const STEPS: RangeInclusive<u32> = 1..=1_000;
    pub const PAGES: RangeInclusive<u32> = 1..=1_000;
    pub const PAGE_CHARACTERS: RangeInclusive<u32> = 1_000..=500_000;
}

impl Default for ResearchSettings {
    fn default() -> Self {
        Self { steps: 40, pages: 30, page_characters: 30_000, second_look: true }
    }
}

/// What npm was set to where the site was built. It is empty in a build that `xtask` did not make.
pub const DEFAULT_REGISTRY: &str = match option_env!("DESKHAND_NPM_REGISTRY") {
    Some(address) => address,
    None => "",
};

impl Settings {
    /// The npm registry in force, with a final slash, or nothing.
    pub fn registry(&self) -> String {
        match self.npm_registry.as_deref().unwrap_or(DEFAULT_REGISTRY).trim().trim_end_matches('/') {
            "" => String::new(),
            address => format!("{address}/"),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data_notice_accepted: false,
            language: "en".into(),
            theme: Theme::System,
            model: None,
            side_model: None,
            remember_keys: false,
            step_limit: 100,
            npm_registry: None,
            research: ResearchSettings::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelSettings {
    pub format: Format,
    pub base_url: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    OpenaiChat,
    OpenaiResponses,
    Anthropic,
}

/// Settings of one project. The engine stores them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ProjectSettings {
    pub access: Access,
    pub ask_before_commands: bool,
    /// Patterns, as in `.gitignore`, for files whose contents the model never gets.
    pub private_files: Vec<String>,
    /// Whether `AGENTS.md` is given to the model as instructions. `None` until the user has said.
    pub use_agents_file: Option<bool>,
}

const PRIVATE_BY_DEFAULT: &str =
    ".env* *.pem *.key *.p12 *.pfx *.jks *.kdbx id_rsa* id_ecdsa* id_ed25519* .npmrc .netrc .git-credentials .ssh .aws";

impl Default for ProjectSettings {
    fn default() -> Self {
        Self {
            access: Access::Review,
            ask_before_commands: false,
            private_files: PRIVATE_BY_DEFAULT.split(' ').map(String::from).collect(),
            use_agents_file: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    ReadOnly,
    Review,
    Auto,
}

/// A model server that answered on this computer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalServer {
    /// The id of its preset.
    pub preset: String,
    pub base_url: String,
    pub models: Vec<String>,
    /// Why it cannot be used yet, such as CORS being off.
    pub problem: Option<crate::Message>,
}
