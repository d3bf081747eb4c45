//! A package registry as an installer sees it. Tokens stay with the system, which adds them to requests.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NpmConfig {
    /// The registry in the user's settings, with a final slash. It is empty if there is none.
    pub registry: String,
    /// What `.npmrc` sets, such as `registry`, `@scope:registry` and `save-exact`: the file of the project's root, over
    /// those of the directories above it. Only npm's own harmless keys are here, and `${NAME}` is left as it is.
    pub npmrc: BTreeMap<String, String>,
}

/// A GET that follows redirects. The user is asked first, unless it is to the registry in the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RegistryRequest {
    pub url: String,
    /// The `Accept` header, or nothing. Over 128 bytes, it costs a CORS preflight, which registries often refuse.
    pub accept: String,
    /// The project's root, whose `.npmrc` may have a token for `url`.
    pub root: String,
    /// The environment, for a token that is written as `${NAME}`.
    pub variables: Vec<(String, String)>,
}
