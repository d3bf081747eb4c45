//! Pairing with the extension, passing on the engine's requests, and sharing keys between tabs.

use std::pin::pin;

use deskhand_bridge::{Call, Request, VERSION};
use deskhand_protocol::{Command, Message};
use futures::future::select;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Date, Math};
use serde_json::Value;
use wasm_bindgen_futures::spawn_local;

use super::{attempt, settings, show_dialog};
use crate::{
    browser::{engine, extension, storage},
    logic::{
        extension::{Extension, answer},
        state::{Dialog, SettingsTab},
    },
    store,
};

/// How long an extension that hangs may hold up the start.
const START_PATIENCE_MS: u32 = 5000;

/// Posts `call` now. Its answer is `None` if there is no extension.
fn call(call: Call) -> impl Future<Output = Option<Value>> {
    // All tabs draw on the same ids.
    let id = format!("page-{}-{}", Date::now(), Math::random());
    let request = serde_json::to_string(&Request { version: VERSION, id: id.clone(), call }).unwrap_or_default();
    let reply = extension::exchange(id, &request);
    async { Some(answer(&reply.await?)) }
}

/// Looks for the extension. Only a tab that lacks a key waits for it.
pub async fn start() {
    if storage::take_setting_up() {
        show_setup();
    }
    refresh();
    if store::state().preferences.lacks_key() {
        select(pin!(share_keys()), TimeoutFuture::new(START_PATIENCE_MS)).await;
    }
}

/// Passes on a request of the engine, which as a worker cannot reach the extension.
pub fn relay(id: String, request: &str) {
    let ends_run = request.contains(r#""call":{"finish""#);
    let reply = extension::exchange(id.clone(), request);
    spawn_local(async move {
        let reply = reply.await;
        let is_reached = reply.is_some();
        drop(engine::call::<()>(Command::FromExtension { id, reply }));
        // Any piece of work may have raised the pairing card.
        if is_reached && (ends_run || !store::state().extension.is_paired()) {
            refresh();
        }
    });
}

pub fn refresh() {
    spawn_local(learn(Call::Hello));
}

/// The user is back from elsewhere, where they may have unpaired or given another tab a key.
pub fn catch_up() {
    let app = store::state();
    let needs_key = app.preferences.settings.model.as_ref().is_some_and(deskhand_models::needs_key);
    if needs_key || app.dialog == Some(Dialog::Settings(SettingsTab::Browser)) {
        refresh();
    }
}

pub fn pair() {
    if store::state().is_pairing {
        return;
    }
    store::change(|state| state.is_pairing = true);
    spawn_local(async {
        learn(Call::Pair).await;
        store::change(|state| state.is_pairing = false);
    });
}

async fn learn(question: Call) {
    let found = Extension::from_answer(call(question).await.as_ref());
    let is_paired = found.is_paired();
    if found != store::state().extension {
        store::change(|state| state.extension = found);
    }
    if is_paired {
        share_keys().await;
    }
}

/// Takes the keys that this tab lacks. It lends its own only if no tab has lent any, since they may be older.
async fn share_keys() {
    let answer = call(Call::BorrowKeys).await;
    let own = store::state().preferences.clone();
    match answer.as_ref().and_then(|answer| answer.get("keys")) {
        Some(Value::String(lent)) => {
            let completed = own.clone().with_keys(lent);
            if completed != own {
                storage::save_keys_for_this_tab(&completed);
                settings::adopt(completed);
            }
        }
        Some(_) if own != own.without_keys() => lend_keys(own.stored_keys()).await,
        _ => {}
    }
}

/// A list without keys is lent too, so that another tab does not put a removed key back.
pub fn lend_keys(keys: String) -> impl Future<Output = ()> {
    let lent = call(Call::LendKeys(Some(keys)));
    async { drop(lent.await) }
}

pub fn show_setup() {
    show_dialog(Dialog::Settings(SettingsTab::Browser));
}

pub fn show_its_settings() {
    attempt(async {
        if call(Call::ShowSettings).await.is_some_and(|answer| answer == "done") {
            return Ok(());
        }
        refresh();
        Err(Message::new("extension-settings-failed"))
    });
}

/// A page sees a new extension only once it has loaded again.
pub fn reload_and_return() {
    storage::save_setting_up();
    super::reload();
}
