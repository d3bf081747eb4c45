//! What a click, a key or a script can do. Views call these and never touch storage or the worker themselves.

pub mod citations;
pub mod conversations;
pub mod extension;
pub mod files;
pub mod projects;
pub mod query;
pub mod settings;
pub mod terminal;

use deskhand_protocol::{Command, Message, Remedy};
use serde::de::IgnoredAny;
use wasm_bindgen_futures::spawn_local;

use crate::{
    browser::{dom, engine, js},
    logic::state::{Dialog, Pane, SettingsTab, Tone},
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

pub fn show_pane(pane: Option<Pane>) {
    store::change(|state| {
        state.pane = pane;
        state.sidebar_open = false;
    });
    rescue_focus();
}

pub fn show_sidebar(open: bool) {
    store::change(|state| state.sidebar_open = open);
    rescue_focus();
}

/// If the focused control is about to be hidden or removed, the focus goes to whatever takes its place.
fn rescue_focus() {
    dom::next_frame(|| {
        for heir in [".with-sidebar .sidebar button", ".preview button", ".pane [aria-selected=true]", "#composer"] {
            if dom::focus_is_lost() {
                dom::focus(heir);
            }
        }
    });
}

pub fn dismiss_toast(id: u32) {
    store::change(|state| state.toasts.retain(|toast| toast.id != id));
}

pub fn remedy(remedy: Remedy) {
    match remedy {
        Remedy::ConnectModel => show_dialog(Dialog::Settings(SettingsTab::Model)),
        Remedy::AcceptDataNotice => show_dialog(Dialog::DataNotice),
        Remedy::Resume => send(Command::Resume),
        Remedy::GrantAccess => projects::grant_access(),
        Remedy::InstallExtension => extension::show_setup(),
        Remedy::ReviewChanges => show_pane(Some(Pane::Changes)),
    }
}

pub fn copy(text: String) {
    attempt(async move {
        let copied = js::call(&js::get(&dom::window().navigator(), "clipboard"), "writeText", &text.into()).await;
        copied.map_err(|error| js::explain(Message::new("page-copy-failed"), &error))?;
        report(Message::new("copied"), Tone::Success);
        Ok(())
    });
}

pub fn reload() {
    let _ = dom::window().location().reload();
}
