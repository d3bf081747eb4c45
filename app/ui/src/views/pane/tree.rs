//! The project's files. A directory is listed when it is opened.

use deskhand_protocol::{Command, FileEntry};
use yew::prelude::*;

use super::{changes::kind_tag, empty, loading};
use crate::{
    actions::{files, query::use_query},
    browser::dom,
    logic::{catalogue::t, paths, state::Tone},
    store::use_app,
    views::widgets::{Capped, DropZone, Icon, button, message_callout, step_through},
};

fn choose_uploads() {
    dom::choose_files(None, files::upload);
}

#[component]
pub fn FileTree() -> Html {
    let onkeydown = |event: KeyboardEvent| {
        let rows = dom::find_all(".tree .row");
        let focused = rows.iter().position(|row| row.matches(":focus").unwrap_or(false));
        if let Some(next) = focused.and_then(|focused| step_through(&event, focused, rows.len())) {
            let _ = rows[next].focus();
        }
    };
    html! {
        <DropZone class="pane-page" hint={t("drop-to-add")} dropped={files::upload}>
            <div class="pane-tools">
                { button(t("add-files"), choose_uploads).icon(Icon::UPLOAD).look("quiet small").html() }
                { button(t("download-all"), files::download_project).icon(Icon::DOWNLOAD).look("quiet small").html() }
            </div>
            <div class="pane-scroll tree" {onkeydown}><Listing path="" /></div>
        </DropZone>
    }
}

#[derive(PartialEq, Properties)]
struct ListingProps {
    path: String,
}

#[component]
fn Listing(ListingProps { path }: &ListingProps) -> Html {
    let app = use_app();
    let listing = use_query::<Vec<FileEntry>, _>(Some(Command::ListFiles { path: path.clone() }), app.files_version);
    match listing.as_deref() {
        None => loading(),
        Some(Err(message)) => message_callout(Tone::Error, message, None),
        Some(Ok((entries, _))) if entries.is_empty() && path.is_empty() => {
            empty(Icon::FOLDER, t("no-files"), t("no-files-note"))
        }
        Some(Ok((entries, _))) if entries.is_empty() => html! { <p class="hint">{ t("empty-directory") }</p> },
        Some(Ok((entries, _))) => {
            let entries = entries.clone();
            let length = entries.len();
            let row = move |index: usize| {
                html! {
                    <Entry key={entries[index].path.as_str()} entry={entries[index].clone()} />
                }
            };
            html! { <Capped class="listing" {length} {row} /> }
        }
    }
}

#[derive(PartialEq, Properties)]
struct EntryProps {
    entry: FileEntry,
}

#[component]
fn Entry(EntryProps { entry }: &EntryProps) -> Html {
    let app = use_app();
    let expanded = use_state(|| false);
    let FileEntry { path, is_dir, is_private } = entry.clone();
    let (is_open, toggle, fold) = (*expanded, expanded.setter(), expanded.setter());
    let onclick = move |_| if is_dir { toggle.set(!is_open) } else { files::preview(path.clone()) };
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowRight" => fold.set(is_dir),
        "ArrowLeft" => fold.set(false),
        _ => {}
    };
    html! {
        <li>
            <button type="button" class="button row" aria-expanded={is_dir.then(|| is_open.to_string())} {onclick}
                {onkeydown}>
                { if is_dir { Icon::CHEVRON } else { Icon::of_file(&entry.path) }.html() }
                <span class="label">{ paths::name(&entry.path) }</span>
                if is_private {
                    <span class="tag" title={t("private-file-note")}>{ Icon::LOCK.html() }{ t("private-file") }</span>
                }
                { app.changes.draft.iter().find(|change| change.path == entry.path).map(kind_tag) }
            </button>
            if is_open { <Listing path={entry.path.clone()} /> }
        </li>
    }
}
