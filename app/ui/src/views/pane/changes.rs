//! The draft, to apply or discard, and the history, to undo or redo.

use deskhand_protocol::{Applied, Change, ChangeKind, Command, Message};
use yew::prelude::*;

use super::{diff::FileDiff, empty};
use crate::{
    actions::{files, send},
    browser::dom,
    logic::{
        catalogue::{Text, t},
        paths,
        state::{State, Tone},
    },
    store::use_app,
    views::widgets::{Button, Capped, Icon, button, callout},
};

/// A draft of up to this many files shows its diffs at once.
const DIFFS_SHOWN: usize = 5;

#[component]
pub fn ChangesPanel() -> Html {
    let app = use_app();
    let (changes, language) = (app.changes.clone(), app.preferences.settings.language.clone());
    let row = move |index: usize| history_entry(&changes.applied[index], &language);
    html! {
        <div class="pane-scroll changes">
            if !app.changes.draft.is_empty() {
                { draft(&app) }
            } else if app.changes.applied.is_empty() {
                { empty(Icon::CHANGES, t("no-changes"), t("no-changes-note")) }
            }
            if !app.changes.applied.is_empty() {
                <section aria-label={t("history")}>
                    <header><h2>{ t("history") }</h2></header>
                    <Capped class="history" length={app.changes.applied.len()} {row} />
                </section>
            }
        </div>
    }
}

fn sending(label: String, command: Command) -> Button {
    button(label, move || send(command.clone()))
}

fn draft(app: &State) -> Html {
    let title = if app.has_folder() { t("not-in-folder") } else { t("not-in-project") };
    let (discarded, listed, length) = (app.changes.clone(), app.changes.clone(), app.changes.draft.len());
    let conflicts = app.changes.draft.iter().filter(|change| change.conflict).count();
    let discard = button(t("discard-all"), move || files::confirm_discarding(&discarded.draft));
    let apply = sending(t("apply-all"), Command::Apply { paths: None, overwrite: false }).disabled(conflicts > 0);
    let row = move |index: usize| {
        let change = listed.draft[index].clone();
        let key = change.path.clone();
        html! { <ChangedFile {key} {change} applied={None::<String>} starts_open={length <= DIFFS_SHOWN} /> }
    };
    html! {
        <section aria-label={title.clone()}>
            <header>
                <h2>{ title }</h2>
                <div class="buttons">{ discard.look("quiet small").html() }{ apply.look("primary small").html() }</div>
            </header>
            if conflicts > 0 {
                <p class="hint">{ Message::new("conflicts-first").count("count", conflicts).text() }</p>
            }
            <Capped class="changed-files" {length} {row} />
        </section>
    }
}

fn history_entry(applied: &Applied, language: &str) -> Html {
    let (id, changes) = (applied.id.clone(), applied.changes.clone());
    let undo = sending(t("undo-all"), Command::Undo { applied: Some(id.clone()), paths: None }).icon(Icon::UNDO);
    let redo = sending(t("redo-all"), Command::Redo { applied: id.clone(), paths: None }).icon(Icon::REDO);
    let offered = [(redo, true), (undo, false)]
        .into_iter()
        .filter(|(_, undone)| applied.changes.iter().any(|change| change.undone == *undone));
    let row = move |index: usize| {
        let change = changes[index].clone();
        html! { <ChangedFile key={index} {change} applied={id.clone()} starts_open=false /> }
    };
    html! {
        <li key={applied.id.as_str()}>
            <header>
                <h3>{ dom::date_and_time(applied.at_ms, language) }</h3>
                <div class="buttons">{ for offered.map(|(button, _)| button.look("quiet small").html()) }</div>
            </header>
            <Capped class="changed-files" length={applied.changes.len()} {row} />
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    change: Change,
    /// Its entry in the history. Without one it is in the draft.
    applied: Option<String>,
    starts_open: bool,
}

#[component]
fn ChangedFile(Props { change, applied, starts_open }: &Props) -> Html {
    let expanded = use_state(|| *starts_open && change.kind != ChangeKind::Moved);
    let is_open = *expanded && !change.is_dir;
    let paths = || Some(vec![change.path.clone()]);
    let named = |message: Message| message.with("name", &change.path).text();
    let discarded = [change.clone()];
    let buttons = match applied.clone() {
        None if change.conflict => vec![],
        None => vec![
            button(named(Message::new("discard-named")), move || files::confirm_discarding(&discarded))
                .only_icon(Icon::TRASH),
            sending(named(Message::new("apply-named")), Command::Apply { paths: paths(), overwrite: false })
                .only_icon(Icon::CHECK),
        ],
        Some(applied) if change.undone => {
            vec![
                sending(named(Message::new("redo-named")), Command::Redo { applied, paths: paths() })
                    .only_icon(Icon::REDO),
            ]
        }
        applied => {
            vec![
                sending(named(Message::new("undo-named")), Command::Undo { applied, paths: paths() })
                    .only_icon(Icon::UNDO),
            ]
        }
    };
    html! {
        <li class="changed-file">
            <div class="changed-head">
                <button type="button" class="button row" aria-expanded={is_open.to_string()} disabled={change.is_dir}
                    onclick={move |_| expanded.set(!is_open)}>
                    { Icon::CHEVRON.html() }{ change_label(change) }
                </button>
                { for buttons.into_iter().map(|button| button.look("quiet small").html()) }
            </div>
            if let Some(origin) = &change.moved_from {
                <p class="hint">{ Message::new("moved-from").with("path", origin).text() }</p>
            }
            if change.conflict && applied.is_none() {
                { callout(Tone::Warning, html! { <p>{ t("conflict-body") }</p> }, vec![
                    sending(t("conflict-keep"), Command::Discard { paths: paths() }),
                    sending(t("conflict-overwrite"), Command::Apply { paths: paths(), overwrite: true }),
                ]) }
            }
            if is_open { <FileDiff path={change.path.clone()} applied={applied.clone()} /> }
        </li>
    }
}

pub fn change_label(change: &Change) -> Html {
    html! {
        <>
            { if change.is_dir { Icon::FOLDER } else { Icon::of_file(&change.path) }.html() }
            <span class="label" title={change.path.clone()}>{ &change.path }</span>
            if files::has_content(change) { <span class="note">{ paths::size(change.size) }</span> }
            { kind_tag(change) }
        </>
    }
}

pub fn kind_tag(change: &Change) -> Html {
    let (class, word) = match change.kind {
        _ if change.undone => (None, t("undone")),
        _ if change.conflict => (Some("conflict"), t("kind-conflict")),
        ChangeKind::Added => (Some("added"), t("kind-added")),
        ChangeKind::Modified => (Some("modified"), t("kind-modified")),
        ChangeKind::Moved => (None, t("kind-moved")),
        ChangeKind::Deleted => (Some("removed"), t("kind-deleted")),
    };
    html! { <span class={classes!("tag", class)}>{ word }</span> }
}
