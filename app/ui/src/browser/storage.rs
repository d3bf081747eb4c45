//! What the page itself keeps. A browser that refuses storage only makes it forget.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use web_sys::Storage;

use super::{dom::window, js};
use crate::logic::preferences::Preferences;

const SETTINGS: &str = "deskhand.settings";
const KEYS: &str = "deskhand.keys";
const PLACE: &str = "deskhand.place";
const SETTING_UP: &str = "deskhand.setting-up";
const TEXT_VIEW: &str = "deskhand.text-view";

/// Where the user was. Its presence marks a returning user.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub project: String,
    pub conversation: String,
}

/// A message that is not sent yet.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Unsent {
    pub text: String,
    pub attachments: Vec<String>,
}

fn lasting() -> Option<Storage> {
    window().local_storage().ok()?
}

fn for_this_tab() -> Option<Storage> {
    window().session_storage().ok()?
}

fn read(storage: Option<Storage>, name: &str) -> String {
    storage.and_then(|storage| storage.get_item(name).ok()?).unwrap_or_default()
}

fn write(storage: Option<Storage>, name: &str, value: Option<String>) {
    let Some(storage) = storage else { return };
    let _ = match value {
        Some(value) => storage.set_item(name, &value),
        None => storage.remove_item(name),
    };
}

fn read_json<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_str(&read(lasting(), name)).ok()
}

pub fn preferences() -> Preferences {
    Preferences::restore(&read(lasting(), SETTINGS), &[read(for_this_tab(), KEYS), read(lasting(), KEYS)])
}

pub fn save_preferences(preferences: &Preferences) {
    write(lasting(), SETTINGS, Some(preferences.stored()));
    save_keys_for_this_tab(preferences);
    write(lasting(), KEYS, preferences.settings.remember_keys.then(|| preferences.stored_keys()));
}

pub fn save_keys_for_this_tab(preferences: &Preferences) {
    write(for_this_tab(), KEYS, Some(preferences.stored_keys()));
}

/// Notes that the page is reloading in the middle of setting up the extension.
pub fn save_setting_up() {
    write(for_this_tab(), SETTING_UP, Some("true".into()));
}

pub fn take_setting_up() -> bool {
    let was_set = !read(for_this_tab(), SETTING_UP).is_empty();
    write(for_this_tab(), SETTING_UP, None);
    was_set
}

pub fn place() -> Option<Place> {
    read_json(PLACE)
}

pub fn save_place(place: &Place) {
    write(lasting(), PLACE, serde_json::to_string(place).ok());
}

/// Whether the file pane shows text in place of drawn pages.
pub fn prefers_text() -> bool {
    !read(lasting(), TEXT_VIEW).is_empty()
}

pub fn save_prefers_text(prefers: bool) {
    write(lasting(), TEXT_VIEW, prefers.then(|| "true".into()));
}

fn unsent_name(project: &str) -> String {
    format!("deskhand.unsent.{project}")
}

pub fn unsent(project: &str) -> Unsent {
    read_json(&unsent_name(project)).unwrap_or_default()
}

pub fn save_unsent(project: &str, unsent: &Unsent) {
    let json = serde_json::to_string(unsent).ok().filter(|_| *unsent != Unsent::default());
    write(lasting(), &unsent_name(project), json);
}

fn history_name(project: &str) -> String {
    format!("deskhand.history.{project}")
}

/// The terminal's commands. They may hold a secret, so they go when the tab does.
pub fn history(project: &str) -> Vec<String> {
    serde_json::from_str(&read(for_this_tab(), &history_name(project))).unwrap_or_default()
}

pub fn save_history(project: &str, commands: &[String]) {
    write(for_this_tab(), &history_name(project), serde_json::to_string(commands).ok());
}

/// Asks the browser not to clear projects, drafts and history when the disk runs low. Only a page may ask.
pub fn ask_to_keep() {
    wasm_bindgen_futures::spawn_local(async {
        let _ = js::call(&js::get(&window().navigator(), "storage"), "persist", &Default::default()).await;
    });
}
