//! Changing, exporting and importing settings, and trying a model before it is saved.

use deskhand_models::{PRESETS, is_local};
use deskhand_protocol::{Command, LocalServer, Message, ModelSettings};
use serde_json::Value;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, File, RequestInit, RequestMode};

use super::{attempt, extension, report};
use crate::{
    browser::{dom, engine, js, storage},
    logic::{
        preferences::{Merged, Preferences},
        state::Tone,
    },
    store,
};

/// Long enough to answer the browser's prompt.
const KNOCK_TIMEOUT_MS: u32 = 30_000;

/// Merges `patch` into the settings of the app and of the open project.
pub async fn configure(patch: Value) -> Result<(), Message> {
    let state = store::state();
    let Merged { preferences, project } =
        state.preferences.merge(state.project().map(|project| &project.settings), &patch)?;
    let settings = preferences.settings.clone();
    if preferences.stored_keys() != state.preferences.stored_keys() {
        // Posted before the other tabs hear of the change, since they then borrow.
        drop(extension::lend_keys(preferences.stored_keys()));
    }
    storage::save_preferences(&preferences);
    dom::show_settings(&settings);
    let changed = engine::is_started() && settings != state.preferences.settings;
    store::change(|state| {
        state.preferences = preferences;
        // Ahead of the engine's update, so that a second patch builds on this one.
        if let (Some(open), Some(settings)) = (&mut state.open, &project) {
            open.project.settings = settings.clone();
        }
    });
    let app_reply = changed.then(|| engine::call::<()>(Command::Configure(settings)));
    if let Some(project) = project
        && let Err(message) = engine::call::<()>(Command::ConfigureProject(project)).await
    {
        store::change(|now| now.open.clone_from(&state.open));
        return Err(message);
    }
    match app_reply {
        Some(reply) => reply.await,
        None => Ok(()),
    }
}

/// Takes on what another tab has saved. Otherwise this one would later save old choices over it, such as keeping keys.
pub fn follow_other_tabs() {
    let preferences = storage::preferences();
    if preferences != store::state().preferences {
        adopt(preferences);
        if store::state().preferences.lacks_key() {
            extension::refresh();
        }
    }
}

/// Puts settings that came from elsewhere into effect, without saving them.
pub(super) fn adopt(preferences: Preferences) {
    dom::show_settings(&preferences.settings);
    if engine::is_started() {
        super::send(Command::Configure(preferences.settings.clone()));
    }
    store::change(|state| state.preferences = preferences);
}

pub fn set(patch: Value) {
    attempt(configure(patch));
}

pub fn export() {
    let json = serde_json::to_string_pretty(&store::state().preferences.without_keys()).unwrap_or_default();
    dom::download("deskhand-settings.json", &json.into());
}

pub fn import(file: File) {
    attempt(async move {
        let unreadable = || Message::new("settings-import-unreadable").with("name", file.name());
        let text = JsFuture::from(file.text()).await.map_err(|error| js::explain(unreadable(), &error))?;
        let text = text.as_string().unwrap_or_default();
        let mut patch: Value = serde_json::from_str(&text).map_err(|error| unreadable().detail(error))?;
        // Only a tick on this device may put its keys in lasting storage.
        patch.as_object_mut().map(|patch| patch.remove("rememberKeys"));
        configure(patch).await?;
        report(Message::new("settings-imported"), Tone::Success);
        Ok(())
    });
}

pub async fn list_models(model: ModelSettings) -> Result<Vec<String>, Message> {
    knock(&model.base_url).await;
    engine::call(Command::ListModels(model)).await
}

pub async fn test_model(model: ModelSettings) -> Result<Message, Message> {
    knock(&model.base_url).await;
    engine::call(Command::TestModel(model)).await
}

pub async fn find_local_servers() -> Result<Vec<LocalServer>, Message> {
    if let Some(preset) = PRESETS.iter().find(|preset| preset.local) {
        knock(preset.base_url).await;
    }
    engine::call(Command::FindLocalServers).await
}

/// Chrome asks for leave to reach the local network only when a page, not a worker, makes the request.
async fn knock(address: &str) {
    if is_local(address) && store::state().preferences.settings.data_notice_accepted {
        let request = RequestInit::new();
        request.set_mode(RequestMode::NoCors);
        request.set_signal(Some(&AbortSignal::timeout_with_u32(KNOCK_TIMEOUT_MS)));
        // The engine's own request follows, and names the cause of any failure.
        let _ = JsFuture::from(dom::window().fetch_with_str_and_init(address, &request)).await;
    }
}
