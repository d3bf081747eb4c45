//! The files that one turn changed, and whether they are in the folder yet.

use deskhand_protocol::{Applied, Change, Command, Message};
use yew::prelude::*;

use crate::{
    actions::{files, send, show_pane},
    logic::{
        catalogue::{Text, t},
        state::{Pane, State},
    },
    views::{
        pane::change_label,
        widgets::{Button, Icon, button},
    },
};

const FILES_SHOWN: usize = 6;

pub fn view(app: &State, turn: &str) -> Html {
    let pending: Vec<_> = app.changes.draft.iter().filter(|change| change.turn == turn).cloned().collect();
    html! {
        <>
            { for app.changes.applied.iter().rev().filter_map(|applied| applied_card(app, applied, turn)) }
            if !pending.is_empty() { { pending_card(app, pending) } }
        </>
    }
}

fn review() -> Button {
    button(t("review"), || show_pane(Some(Pane::Changes))).look("quiet")
}

fn download(changes: &[Change]) -> Option<Button> {
    let changes = changes.to_vec();
    let has_any = changes.iter().any(files::has_content);
    has_any.then(|| button(t("download"), move || files::download_changes(&changes)).icon(Icon::DOWNLOAD))
}

fn pending_card(app: &State, changes: Vec<Change>) -> Html {
    let title = if app.has_folder() { t("not-in-folder") } else { t("not-in-project") };
    let paths = files::selection(&changes);
    let buttons = if changes.iter().any(|change| change.conflict) {
        [
            None,
            download(&changes),
            Some(button(t("resolve-conflicts"), || show_pane(Some(Pane::Changes))).look("primary")),
        ]
    } else {
        let apply = button(t("apply"), move || send(Command::Apply { paths: paths.clone(), overwrite: false }));
        [Some(review()), download(&changes), Some(apply.icon(Icon::CHECK).look("primary"))]
    };
    card("pending", Icon::CHANGES, title, &changes, buttons)
}

fn applied_card(app: &State, applied: &Applied, turn: &str) -> Option<Html> {
    let changes: Vec<_> = applied.changes.iter().filter(|change| change.turn == turn).cloned().collect();
    if changes.is_empty() {
        return None;
    }
    let is_undone = changes.iter().all(|change| change.undone);
    let affected = changes.iter().filter(|change| change.undone == is_undone).map(|change| change.path.clone());
    let paths = (changes.len() < applied.changes.len()).then(|| affected.collect());
    Some(if is_undone {
        let redo = Command::Redo { applied: applied.id.clone(), paths };
        let redo = button(t("redo"), move || send(redo.clone())).icon(Icon::REDO);
        card("undone", Icon::UNDO, t("undone"), &changes, [Some(review()), None, Some(redo)])
    } else {
        let undo = Command::Undo { applied: Some(applied.id.clone()), paths };
        let undo = button(t("undo"), move || send(undo.clone())).icon(Icon::UNDO);
        let kept: Vec<_> = changes.iter().filter(|change| !change.undone).cloned().collect();
        let (title, download) =
            if app.has_folder() { (t("in-folder"), None) } else { (t("in-project"), download(&kept)) };
        card("applied", Icon::DONE, title, &changes, [Some(review()), download, Some(undo)])
    })
}

fn card(class: &'static str, icon: Icon, title: String, changes: &[Change], buttons: [Option<Button>; 3]) -> Html {
    let row = |change: &Change| {
        let can_preview = files::has_content(change) && !change.undone;
        let pane = if can_preview { Pane::Preview(change.path.clone()) } else { Pane::Changes };
        html! {
            <li><button type="button" class="button row" onclick={move |_| show_pane(Some(pane.clone()))}>
                { change_label(change) }
            </button></li>
        }
    };
    let hidden = changes.len().saturating_sub(FILES_SHOWN);
    html! {
        <section class={classes!("outcome", class)} aria-label={title.clone()}>
            <header>
                <strong>{ icon.html() }{ title }</strong>
                <div class="buttons">
                    { for buttons.into_iter().flatten().map(|button| button.look("small").html()) }
                </div>
            </header>
            <ul>{ for changes.iter().take(FILES_SHOWN).map(row) }</ul>
            if hidden > 0 { <p class="hint">{ Message::new("and-more").count("count", hidden).text() }</p> }
        </section>
    }
}
