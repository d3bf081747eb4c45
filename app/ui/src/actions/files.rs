//! Moving files in and out, and deciding what becomes of changes.

use deskhand_protocol::{Change, ChangeKind, Command, FileEntry, Message};
use js_sys::Uint8Array;
use serde::de::IgnoredAny;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{attempt, report, show_dialog, show_pane};
use crate::{
    browser::{dom, engine, js},
    logic::{
        catalogue::{Text, t},
        paths,
        state::{Confirmation, Dialog, Pane, Tone},
    },
    store,
};

pub fn preview(path: String) {
    show_pane(Some(Pane::Preview(path)));
}

pub fn refresh() {
    if store::state().open.is_some() {
        super::send(Command::Refresh);
    }
}

async fn bytes_of(file: &File) -> Result<JsValue, Message> {
    match JsFuture::from(file.array_buffer()).await {
        Ok(buffer) => Ok(Uint8Array::new(&buffer).into()),
        Err(error) => Err(js::explain(Message::new("page-file-unreadable").with("name", file.name()), &error)),
    }
}

pub fn attach(files: Vec<File>) {
    for file in files {
        attempt(async move {
            let (path, _) = engine::exchange(Command::Attach { name: file.name() }, bytes_of(&file).await?).await?;
            store::change(|state| {
                if !state.attachments.contains(&path) {
                    state.attachments.push(path);
                }
            });
            Ok(())
        });
    }
}

async fn top_level_paths() -> Result<Vec<String>, Message> {
    let entries: Vec<FileEntry> = engine::call(Command::ListFiles { path: String::new() }).await?;
    Ok(entries.into_iter().map(|entry| entry.path).collect())
}

/// Adds `files` to the project's root, beside any that have the same name.
pub fn upload(files: Vec<File>) {
    attempt(async move {
        let mut taken = top_level_paths().await?;
        for file in &files {
            let path = paths::unused_name(&file.name(), &taken);
            engine::exchange::<IgnoredAny>(Command::Upload { path: path.clone() }, bytes_of(file).await?).await?;
            taken.push(path);
        }
        report(Message::new("files-added").count("count", files.len()), Tone::Success);
        Ok(())
    });
}

async fn save(command: Command, name: &str) -> Result<(), Message> {
    let (_, bytes) = engine::exchange::<IgnoredAny>(command, JsValue::UNDEFINED).await?;
    dom::download(name, &bytes);
    Ok(())
}

async fn save_zip(paths: Vec<String>) -> Result<(), Message> {
    let project = store::state().project().map(|project| project.name.clone()).unwrap_or_default();
    save(Command::ReadZip { paths }, &format!("{project}.zip")).await
}

pub fn download(path: String) {
    attempt(async move { save(Command::ReadFile { path: path.clone() }, paths::name(&path)).await });
}

pub fn download_project() {
    attempt(async { save_zip(top_level_paths().await?).await });
}

pub fn has_content(change: &Change) -> bool {
    !change.is_dir && change.kind != ChangeKind::Deleted
}

/// One file as it is, or several as a zip.
pub fn download_changes(changes: &[Change]) {
    let paths: Vec<_> = changes.iter().filter(|change| has_content(change)).map(|change| change.path.clone()).collect();
    match &paths[..] {
        [only] => download(only.clone()),
        _ => attempt(save_zip(paths)),
    }
}

/// `None` if `changes` are the whole draft.
pub fn selection(changes: &[Change]) -> Option<Vec<String>> {
    (changes != store::state().changes.draft).then(|| changes.iter().map(|change| change.path.clone()).collect())
}

pub fn confirm_discarding(changes: &[Change]) {
    show_dialog(Dialog::Confirm(Box::new(Confirmation {
        title: match changes {
            [only] => Message::new("discard-file-title").with("name", paths::name(&only.path)).text(),
            _ => Message::new("discard-all-title").count("count", changes.len()).text(),
        },
        consequence: t("discard-body"),
        verb: t("discard"),
        // By name, so that nothing written while the dialog is open goes with them.
        command: Command::Discard { paths: Some(changes.iter().map(|change| change.path.clone()).collect()) },
    })));
}
