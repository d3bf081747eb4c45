//! The user's settings. They are read at each use, so a change binds a task that is under way.

use deskhand_bridge::stored::{SETTINGS, SETTINGS_VERSION, Settings};
use serde_json::json;

use crate::chrome;

/// Settings that cannot be understood pair with nothing, since they may hold rules that this version would miss.
pub async fn load() -> Settings {
    stored().await.unwrap_or_default()
}

async fn stored() -> Option<Settings> {
    match chrome::call("chrome.storage.local.get", json!([SETTINGS])).await.ok()?[SETTINGS].as_str() {
        Some(text) => serde_json::from_str(text).ok().filter(|it: &Settings| it.version <= SETTINGS_VERSION),
        None => Some(Settings::default()),
    }
}

pub async fn are_usable() -> bool {
    stored().await.is_some()
}

pub async fn change(edit: impl FnOnce(&mut Settings)) -> Result<(), String> {
    let mut settings = stored().await.ok_or("the extension's settings are of a later version")?;
    edit(&mut settings);
    chrome::store("local", SETTINGS, &settings).await.map(drop)
}
