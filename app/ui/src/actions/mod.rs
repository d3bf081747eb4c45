//! What a click, a key or a script can do. Views call these and never touch storage or the worker themselves.

pub mod projects;
pub mod settings;

use deskhand_protocol::{Command, Message};
use serde::de::IgnoredAny;
use wasm_bindgen_futures::spawn_local;

use crate::{
    browser::engine,
    logic::state::{Dialog, Tone},
    store,
};

/// Runs `work` in the background and shows its failure.
pub fn attempt(work: impl Future<Output = Result<(), Message>> + 'static) {
    spawn_local(async {
        if let Err(message) = work.await {
            report(message, Tone::Error);
        }
    });
}

/// Sends a command whose effects arrive as updates.
pub fn send(command: Command) {
    let reply = engine::call::<IgnoredAny>(command);
    attempt(async { reply.await.map(drop) });
}

pub fn report(message: Message, tone: Tone) {
    // After a crash, one banner speaks for every call that failed.
    if !store::state().crashed {
        store::change(|state| state.toast(message, tone));
    }
}

pub fn show_dialog(dialog: Dialog) {
    store::change(|state| state.dialog = Some(dialog));
}

pub fn close_dialog() {
    store::change(|state| state.dialog = None);
}
