//! Finds the APIs that this browser lacks.

use wasm_bindgen::JsValue;

use super::{dom::window, js};
use crate::logic::catalogue::t;

/// What Deskhand cannot run without, in words for the user.
pub fn missing() -> Vec<String> {
    if !window().is_secure_context() {
        // The other APIs are hidden on such a page, so listing them would mislead.
        return vec![t("missing-secure-context")];
    }
    [
        ("Worker", t("missing-workers")),
        ("indexedDB", t("missing-database")),
        ("navigator.storage.getDirectory", t("missing-private-files")),
        ("FileSystemFileHandle.prototype.createWritable", t("missing-file-writing")),
        ("navigator.locks", t("missing-locks")),
    ]
    .into_iter()
    .filter_map(|(path, words)| (!has(path)).then_some(words))
    .collect()
}

/// Without this, projects can still be kept in the browser.
pub fn can_pick_folders() -> bool {
    has("showDirectoryPicker")
}

pub fn is_edge() -> bool {
    window().navigator().user_agent().is_ok_and(|agent| agent.contains(" Edg/"))
}

fn has(path: &str) -> bool {
    path.split('.').fold(JsValue::from(window()), |owner, name| js::get(&owner, name)).is_truthy()
}
