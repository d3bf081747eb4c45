//! Opening, making and removing projects.

use std::cell::RefCell;

use deskhand_protocol::{Command, Message, Opened, Project};
use serde::de::IgnoredAny;
use serde_json::json;
use wasm_bindgen::JsValue;

use super::{attempt, report, send, show_dialog};
use crate::{
    browser::{
        dom, engine, js,
        storage::{self, Place, Unsent},
    },
    logic::{
        catalogue::{Text, t},
        state::{Confirmation, Dialog, Tone},
    },
    store,
};

thread_local! {
    /// The folder of `State::locked_out`.
    static LOCKED_FOLDER: RefCell<JsValue> = RefCell::default();
}

/// Takes a returning user back to where they were. For anyone else the engine stays unloaded.
pub async fn return_to_last() {
    let Some(place) = storage::place() else { return };
    if let Err(message) = return_to(place).await {
        report(message, Tone::Error);
    }
    store::change(|state| state.starting = false);
}

async fn return_to(place: Place) -> Result<(), Message> {
    // The list of projects arrives before this reply.
    engine::call::<()>(Command::Configure(store::state().preferences.settings.clone())).await?;
    if store::state().projects.iter().any(|project| project.id == place.project) {
        open(place.project).await?;
    }
    show_conversation(place.conversation).await
}

async fn show_conversation(id: String) -> Result<(), Message> {
    let is_listed = store::state().conversations.iter().any(|summary| summary.id == id);
    if is_listed { engine::call(Command::OpenConversation { id }).await } else { Ok(()) }
}

pub fn remember_place(place: &Place) {
    storage::save_place(place);
}

pub async fn open_folder(folder: JsValue) -> Result<(), Message> {
    engine::exchange::<IgnoredAny>(Command::OpenFolder, folder).await?;
    arrived();
    Ok(())
}

/// Also saves the place, since a script may reload before the page has been painted.
fn arrived() {
    storage::ask_to_keep();
    store::change(|state| state.locked_out = None);
    let state = store::state();
    if let Some(project) = state.project() {
        remember_place(&Place { project: project.id.clone(), conversation: state.conversation.clone() });
    }
}

pub fn pick_folder() {
    attempt(async {
        let options = js::from_json(&json!({ "id": "project", "mode": "readwrite" }));
        match js::call(&dom::window(), "showDirectoryPicker", &options).await {
            Ok(folder) => open_folder(folder).await,
            Err(error) if js::get(&error, "name") == "AbortError" => Ok(()),
            Err(error) => Err(js::explain(Message::new("page-picker-failed"), &error)),
        }
    });
}

async fn open(id: String) -> Result<Opened, Message> {
    let (opened, folder) = engine::exchange(Command::OpenProject { id: id.clone() }, JsValue::UNDEFINED).await?;
    match opened {
        Opened::Yes => arrived(),
        Opened::NeedsPermission => {
            LOCKED_FOLDER.set(folder);
            store::change(|state| state.locked_out = Some(id));
        }
    }
    Ok(opened)
}

/// Opens a project from a click, which also lets the browser ask for its folder again.
pub fn reopen(id: String) {
    attempt(async move {
        let conversation = storage::place().filter(|place| place.project == id).map(|place| place.conversation);
        if open(id.clone()).await? == Opened::NeedsPermission {
            let mode = js::from_json(&json!({ "mode": "readwrite" }));
            let answer = js::call(&LOCKED_FOLDER.take(), "requestPermission", &mode).await;
            if !answer.is_ok_and(|answer| answer == "granted") {
                return Err(Message::new("page-access-refused"));
            }
            open(id).await?;
        }
        show_conversation(conversation.unwrap_or_default()).await
    });
}

pub fn grant_access() {
    let state = store::state();
    if let Some(id) = state.locked_out.as_ref().or(state.project().map(|project| &project.id)) {
        reopen(id.clone());
    }
}

pub fn create(name: String, sample: bool) {
    attempt(async move {
        engine::call::<IgnoredAny>(Command::CreateProject { name, sample }).await?;
        arrived();
        Ok(())
    });
}

pub fn open_sample() {
    match store::state().projects.iter().find(|project| project.is_sample) {
        Some(sample) => reopen(sample.id.clone()),
        None => create(t("sample-name"), true),
    }
}

pub fn confirm_removal(project: &Project) {
    show_dialog(Dialog::Confirm(Box::new(Confirmation {
        title: Message::new("remove-project-title").with("name", &project.name).text(),
        consequence: if project.has_folder { t("remove-project-folder") } else { t("remove-project-browser") },
        verb: t("remove-project"),
        command: Command::RemoveProject { id: project.id.clone() },
    })));
}

/// Carries out what the user has just confirmed.
pub fn confirmed(command: Command) {
    if let Command::RemoveProject { id } = &command {
        storage::save_unsent(id, &Unsent::default());
    }
    send(command);
}
