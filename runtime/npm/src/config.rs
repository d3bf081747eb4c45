//! Settings: the command line's over the environment's, over `.npmrc`, over the defaults.

use std::collections::BTreeMap;

use deskhand_shell_kit::Context;

use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::package::Kind;

const DEFAULTS: [(&str, &str); 11] = [
    ("bin-links", "true"),
    ("force", "false"),
    ("ignore-scripts", "false"),
    ("legacy-peer-deps", "false"),
    ("loglevel", "notice"),
    ("offline", "false"),
    ("package-lock", "true"),
    ("save", "true"),
    ("save-exact", "false"),
    ("save-prefix", "^"),
    ("tag", "latest"),
];

#[derive(Clone)]
pub struct Config {
    /// The directory whose `.npmrc` applies.
    pub root: String,
    pub flags: Flags,
    settings: BTreeMap<String, String>,
    is_production: bool,
}

impl Config {
    pub async fn load(context: &Context, root: &str, flags: Flags) -> Self {
        let given = context.machine.system().await.npm_config(root).await;
        let mut settings: BTreeMap<String, String> = DEFAULTS.map(|(key, value)| (key.into(), value.into())).into();
        settings.insert("registry".into(), given.registry);
        settings.extend(given.npmrc.into_iter().map(|(key, value)| (key, expand(&value, context))));
        for (name, value) in context.env.iter().filter(|(_, value)| !value.is_empty()) {
            if let Some(key) = name.to_ascii_lowercase().strip_prefix("npm_config_") {
                settings.insert(key.replace('_', "-"), value.clone());
            }
        }
        Self { root: root.into(), flags, settings, is_production: context.variable("NODE_ENV") == Some("production") }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.flags.get(key).or_else(|| self.settings.get(key).map(String::as_str))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.settings.keys().map(String::as_str)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value != "false")
    }

    pub fn is_silent(&self) -> bool {
        self.get("loglevel") == Some("silent")
    }

    /// With a final slash.
    pub fn registry_of(&self, name: &str) -> Result<String> {
        let scoped = name.split_once('/').and_then(|(scope, _)| self.get(&format!("{scope}:registry")));
        match scoped.or(self.get("registry")).filter(|registry| !registry.is_empty()) {
            Some(registry) => Ok(format!("{}/", registry.trim_end_matches('/'))),
            None => Err(Error::new("ENOREGISTRY", "no package registry is set. Ask the user to name one in Settings")),
        }
    }

    pub fn omits(&self, kind: Kind) -> bool {
        let lists = |key: &str, word: &str| match self.flags.all(key) {
            [] => self.get(key).is_some_and(|value| value.contains(word)),
            given => given.iter().any(|value| value.contains(word)),
        };
        let omits = |word: &str, is_implied: bool| (is_implied || lists("omit", word)) && !lists("include", word);
        let is_production = self.get("production").map_or(self.is_production, |value| value != "false");
        (kind == Kind::Dev && omits("dev", is_production || lists("only", "prod")))
            || (kind.is_optional() && omits("optional", self.get("optional") == Some("false")))
            || (kind.is_peer() && omits("peer", false))
    }
}

/// Fills in `${NAME}`. One that is not set stays as it is.
fn expand(value: &str, context: &Context) -> String {
    let mut pieces = value.split("${");
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |text, piece| {
        let filled = piece.split_once('}').and_then(|(name, rest)| Some(format!("{}{rest}", context.variable(name)?)));
        text + &filled.unwrap_or_else(|| format!("${{{piece}"))
    })
}
