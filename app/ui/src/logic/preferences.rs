//! The app's settings: merging a patch into them, and storing them apart from their keys.

use deskhand_protocol::{Message, ModelSettings, ProjectSettings, ResearchSettings, Settings};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use unic_langid::LanguageIdentifier;
use url::Url;

const STORED_VERSION: u64 = 1;
const MODEL_SLOTS: [&str; 2] = ["model", "sideModel"];
const MODEL_FIELDS: [&str; 4] = ["format", "baseUrl", "name", "key"];
pub const MAX_STEP_LIMIT: u32 = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Preferences {
    #[serde(flatten)]
    pub settings: Settings,
    /// Part of the scripting contract. Checked and kept, though no feature reads it yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mcp_servers: Vec<McpServer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct McpServer {
    name: String,
    url: String,
}

/// A key is stored with its origin, because another tab may point the stored settings at a different server.
#[derive(Serialize, Deserialize)]
struct StoredKey {
    origin: String,
    key: String,
}

#[derive(Debug)]
pub struct Merged {
    pub preferences: Preferences,
    /// Present if the patch named a setting of the project.
    pub project: Option<ProjectSettings>,
}

/// The scheme, host and port of an http or https address.
pub fn origin(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

impl Preferences {
    /// Applies all of `patch` or none of it.
    pub fn merge(&self, project: Option<&ProjectSettings>, patch: &Value) -> Result<Merged, Message> {
        let patch = patch.as_object().ok_or_else(|| Message::new("settings-not-object"))?;
        let mut merged = Merged { preferences: self.clone(), project: None };
        for (name, value) in patch {
            let invalid = |why| Message::new("settings-bad-value").with("name", name).with("why", why);
            if json!(ProjectSettings::default()).get(name).is_some() {
                let current = merged.project.as_ref().or(project);
                let mut fields =
                    json!(current.ok_or_else(|| Message::new("settings-need-project").with("name", name))?);
                fields[name] = value.clone();
                merged.project = Some(serde_json::from_value(fields).map_err(invalid)?);
            } else if json!(Settings::default()).get(name).is_some() || name == "mcpServers" {
                let mut fields = json!(merged.preferences);
                fields[name] = match value {
                    Value::Object(patch) if MODEL_SLOTS.contains(&name.as_str()) => merge_model(&fields[name], patch)?,
                    Value::Object(patch) if name == "research" => merge_fields(&fields[name], patch)?,
                    _ => value.clone(),
                };
                merged.preferences = serde_json::from_value(fields).map_err(invalid)?;
            } else {
                return Err(Message::new("settings-unknown").with("name", name));
            }
        }
        merged.preferences.check()?;
        Ok(merged)
    }

    fn check(&self) -> Result<(), Message> {
        let Settings { language, step_limit, model, side_model, npm_registry, research, .. } = &self.settings;
        if language.is_empty() || language.contains('_') || language.parse::<LanguageIdentifier>().is_err() {
            return Err(Message::new("settings-bad-language").with("language", language));
        }
        if !(1..=MAX_STEP_LIMIT).contains(step_limit) {
            return Err(Message::new("settings-bad-step-limit").count("max", MAX_STEP_LIMIT as usize));
        }
        for (name, value, range) in [
            ("research.steps", research.steps, ResearchSettings::STEPS),
            ("research.pages", research.pages, ResearchSettings::PAGES),
            ("research.pageCharacters", research.page_characters, ResearchSettings::PAGE_CHARACTERS),
        ] {
            if !range.contains(&value) {
                let (min, max) = (*range.start() as usize, *range.end() as usize);
                return Err(Message::new("settings-out-of-range")
                    .with("name", name)
                    .count("min", min)
                    .count("max", max));
            }
        }
        let models = || model.iter().chain(side_model);
        if models().any(|model| model.name.trim().is_empty()) {
            return Err(Message::new("settings-no-model-name"));
        }
        // Settings are exported, and programs are told the registry, so its address must hold no secret.
        let has_secret = |url: Url| !url.username().is_empty() || url.password().is_some() || url.query().is_some();
        if npm_registry.iter().flat_map(|address| Url::parse(address)).any(has_secret) {
            return Err(Message::new("settings-registry-secret"));
        }
        let servers = self.mcp_servers.iter().map(|server| &server.url);
        let mut addresses = models().map(|model| &model.base_url).chain(npm_registry).chain(servers);
        match addresses.find(|address| origin(address).is_none()) {
            Some(address) => Err(Message::new("settings-bad-address").with("address", address)),
            None => Ok(()),
        }
    }

    fn models_mut(&mut self) -> [Option<&mut ModelSettings>; 2] {
        [self.settings.model.as_mut(), self.settings.side_model.as_mut()]
    }

    /// What is exported.
    pub fn without_keys(&self) -> Self {
        let mut copy = self.clone();
        copy.models_mut().into_iter().flatten().for_each(|model| model.key = None);
        copy
    }

    pub fn stored(&self) -> String {
        json!({ "version": STORED_VERSION, "settings": self.without_keys() }).to_string()
    }

    pub fn stored_keys(&self) -> String {
        let stored =
            |model: &ModelSettings| Some(StoredKey { origin: origin(&model.base_url)?, key: model.key.clone()? });
        json!([&self.settings.model, &self.settings.side_model].map(|model| stored(model.as_ref()?))).to_string()
    }

    /// Reads [`Self::stored`], and takes each key from the first of `key_stores` that has one for that server.
    pub fn restore(stored: &str, key_stores: &[String]) -> Self {
        let stored = serde_json::from_str::<Value>(stored).ok().filter(|stored| stored["version"] == STORED_VERSION);
        let restored: Self =
            stored.and_then(|mut stored| serde_json::from_value(stored["settings"].take()).ok()).unwrap_or_default();
        key_stores.iter().fold(restored, |restored, keys| restored.with_keys(keys))
    }

    /// Fills in the missing keys that [`Self::stored_keys`] has for the same server.
    pub fn with_keys(mut self, keys: &str) -> Self {
        let keys: [Option<StoredKey>; 2] = serde_json::from_str(keys).unwrap_or_default();
        for (model, stored) in self.models_mut().into_iter().zip(keys) {
            if let (Some(model), Some(stored)) = (model, stored)
                && origin(&model.base_url) == Some(stored.origin)
            {
                model.key.get_or_insert(stored.key);
            }
        }
        self
    }

    pub fn lacks_key(&self) -> bool {
        self.settings.model.iter().chain(&self.settings.side_model).any(|model| model.key.is_none())
    }
}

fn merge_fields(current: &Value, patch: &Map<String, Value>) -> Result<Value, Message> {
    let mut merged = current.clone();
    for (name, value) in patch {
        *merged.get_mut(name).ok_or_else(|| Message::new("settings-unknown").with("name", name))? = value.clone();
    }
    Ok(merged)
}

fn merge_model(current: &Value, patch: &Map<String, Value>) -> Result<Value, Message> {
    if let Some(name) = patch.keys().find(|name| !MODEL_FIELDS.contains(&name.as_str())) {
        return Err(Message::new("settings-unknown").with("name", name));
    }
    let mut model = current.as_object().cloned().unwrap_or_default();
    let origin_of = |address: &Value| origin(address.as_str()?);
    // A key belongs to the server that it was given for.
    if patch.get("baseUrl").is_some_and(|address| origin_of(address) != origin_of(&current["baseUrl"])) {
        model.remove("key");
    }
    model.extend(patch.clone());
    Ok(Value::Object(model))
}

#[cfg(test)]
mod tests {
    use deskhand_protocol::Access;

    use super::*;
    use crate::logic::catalogue::Text;

    fn patched(base: &Preferences, patch: Value) -> Preferences {
        base.merge(None, &patch).unwrap().preferences
    }

    fn connected() -> Preferences {
        let model = json!({ "format": "openai-chat", "baseUrl": "https://a.example/v1", "name": "m", "key": "secret" });
        patched(&Preferences::default(), json!({ "model": model }))
    }

    #[test]
    fn the_registry_is_a_plain_address_or_the_default() {
        let set = patched(&Preferences::default(), json!({ "npmRegistry": "https://r.example/npm" }));
        assert_eq!(set.settings.registry(), "https://r.example/npm/");
        assert_eq!(patched(&set, json!({ "npmRegistry": null })), Preferences::default());
        let refusal = |address| set.merge(None, &json!({ "npmRegistry": address })).unwrap_err().id;
        assert_eq!(refusal("https://me:secret@r.example"), "settings-registry-secret");
        assert_eq!(refusal("r.example"), "settings-bad-address");
    }

    fn key(preferences: &Preferences) -> Option<&str> {
        preferences.settings.model.as_ref().unwrap().key.as_deref()
    }

    #[test]
    fn a_key_stays_with_its_server() {
        let moved = |address| patched(&connected(), json!({ "model": { "baseUrl": address } }));
        assert_eq!(key(&moved("https://A.example:443/v2")), Some("secret"));
        for elsewhere in ["https://b.example", "http://a.example", "https://a.example:8", "https://a.example@b.example"]
        {
            assert_eq!(key(&moved(elsewhere)), None, "{elsewhere}");
        }
        assert_eq!(key(&patched(&connected(), json!({ "model": { "name": "other" } }))), Some("secret"));
        let given = json!({ "model": { "baseUrl": "https://b.example", "key": "new" } });
        assert_eq!(key(&patched(&connected(), given)), Some("new"));
    }

    #[test]
    fn keys_are_stored_apart_and_return_only_to_their_server() {
        let keys = [connected().stored_keys()];
        assert!(!connected().stored().contains("secret"));
        assert_eq!(Preferences::restore(&connected().stored(), &keys), connected());
        let changed_by_another_tab = patched(&connected(), json!({ "model": { "baseUrl": "https://b.example" } }));
        assert_eq!(key(&Preferences::restore(&changed_by_another_tab.stored(), &keys)), None);
    }

    #[test]
    fn unreadable_storage_gives_the_defaults() {
        for stored in ["", "[]", r#"{"version":1,"settings":7}"#, r#"{"version":9,"settings":{"stepLimit":3}}"#] {
            assert_eq!(Preferences::restore(stored, &["?".into()]), Preferences::default());
        }
    }

    #[test]
    fn project_settings_go_to_the_project() {
        let patch = json!({ "access": "auto", "askBeforeCommands": true, "stepLimit": 5 });
        let merged = Preferences::default().merge(Some(&ProjectSettings::default()), &patch).unwrap();
        let expected = ProjectSettings { access: Access::Auto, ask_before_commands: true, ..Default::default() };
        assert_eq!((merged.project, merged.preferences.settings.step_limit), (Some(expected), 5));
        assert_eq!(Preferences::default().merge(None, &patch).unwrap_err().id, "settings-need-project");
    }

    #[test]
    fn settings_without_a_feature_are_kept() {
        let patch =
            json!({ "npmRegistry": "https://r.example", "mcpServers": [{ "name": "a", "url": "https://m.example" }] });
        let kept = json!(Preferences::restore(&patched(&connected(), patch.clone()).stored(), &[]));
        assert_eq!((&kept["npmRegistry"], &kept["mcpServers"]), (&patch["npmRegistry"], &patch["mcpServers"]));
    }

    #[test]
    fn research_settings_merge_field_by_field() {
        let first = patched(&Preferences::default(), json!({ "research": { "pages": 5 } }));
        let research = patched(&first, json!({ "research": { "secondLook": false } })).settings.research;
        assert_eq!(research, ResearchSettings { pages: 5, second_look: false, ..Default::default() });
    }

    #[test]
    fn a_bad_value_is_named() {
        for (patch, words) in [
            (json!([]), "object"),
            (json!({ "acess": "auto" }), "acess"),
            (json!({ "access": "all" }), "read-only"),
            (json!({ "theme": 3 }), "theme"),
            (json!({ "stepLimit": 0 }), "step limit"),
            (json!({ "research": { "pages": 0 } }), "research.pages"),
            (json!({ "research": { "depth": 2 } }), "depth"),
            (json!({ "language": "not a tag" }), "not a tag"),
            (json!({ "model": { "baseUrl": "localhost:8080" } }), "localhost:8080"),
            (json!({ "model": { "apiKey": "k" } }), "apiKey"),
            (json!({ "model": { "name": " " } }), "model"),
            (json!({ "sideModel": { "name": "m" } }), "sideModel"),
        ] {
            let text = connected().merge(Some(&ProjectSettings::default()), &patch).unwrap_err().text();
            assert!(text.contains(words), "{patch}: {text}");
        }
    }
}
