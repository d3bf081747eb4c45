//! The conversation: its header, transcript and composer.

mod announcer;
mod card;
mod composer;
mod ending;
mod row;
mod start;
mod transcript;
mod turn_changes;

pub use card::WaitingCard;
use deskhand_protocol::{Item, Message};
pub use row::fold;
use serde_json::json;
use yew::prelude::*;

use self::{announcer::Announcer, composer::Composer, transcript::Transcript};
use super::widgets::{DropZone, Icon, button, callout};
use crate::{
    actions::{self, conversations, files, settings, show_pane},
    logic::{
        catalogue::{Text, t},
        state::{Pane, State, Tone},
    },
    store::use_app,
};

#[component]
pub fn Chat() -> Html {
    let app = use_app();
    let Some(project) = app.project() else { return Html::default() };
    html! {
        <main class="chat">
            <DropZone class="chat-zone" hint={t("drop-to-attach")} dropped={files::attach}>
                { header(&app) }
                if app.items.is_empty() && !app.is_running_here() {
                    { start::view(&app, project) }
                } else {
                    <Transcript key={app.conversation.as_str()} />
                }
                <div class="dock">
                    { agents_file_offer(&app) }
                    { running_elsewhere(&app) }
                    { other_changes(&app) }
                    { queued(&app) }
                    if app.shown_dialog().is_none() { <WaitingCard /> }
                    <Composer project={project.id.clone()} />
                </div>
            </DropZone>
            <Announcer />
        </main>
    }
}

fn header(app: &State) -> Html {
    let opener =
        |label, icon, pane: Pane| button(label, move || show_pane(Some(pane.clone()))).icon(icon).look("quiet");
    html! {
        <header class="bar">
            { button(t("sidebar"), || actions::show_sidebar(true))
                .only_icon(Icon::MENU).look("quiet sidebar-toggle").html() }
            <h1>{ app.summary().map_or_else(|| t("new-conversation"), |summary| summary.title.clone()) }</h1>
            if app.pane.is_none() {
                { opener(t("files"), Icon::FOLDER, Pane::Files).html() }
                { opener(t("changes"), Icon::CHANGES, Pane::Changes).badge(app.pending_badge()).html() }
                { button(t("terminal"), actions::terminal::show).only_icon(Icon::TERMINAL).look("quiet").html() }
            }
        </header>
    }
}

fn agents_file_offer(app: &State) -> Option<Html> {
    app.open.as_ref().filter(|open| open.has_agents_file && open.project.settings.use_agents_file.is_none())?;
    let answer = |label, yes: bool| button(label, move || settings::set(json!({ "useAgentsFile": yes })));
    let read = button(t("agents-read"), || files::preview("AGENTS.md".into())).look("quiet");
    let buttons = vec![answer(t("agents-use"), true), answer(t("agents-ignore"), false).look("quiet"), read];
    Some(callout(Tone::Info, html! { <p>{ t("agents-offer") }</p> }, buttons))
}

fn running_elsewhere(app: &State) -> Option<Html> {
    let id = app.activity.running.clone().filter(|id| *id != app.conversation)?;
    let show = button(t("show-running"), move || conversations::open(id.clone()));
    Some(callout(Tone::Info, html! { <p>{ t("running-elsewhere") }</p> }, vec![show]))
}

/// Pending changes that no answer on show accounts for.
fn other_changes(app: &State) -> Option<Html> {
    let is_shown =
        |turn: &str| app.items.iter().any(|item| matches!(&**item, Item::End(ending) if ending.turn == turn));
    let count = app.changes.draft.iter().filter(|change| !is_shown(&change.turn)).count();
    if count == 0 || app.activity.running.is_some() || app.pane == Some(Pane::Changes) {
        return None;
    }
    let message = if app.has_folder() { Message::new("pending-in-folder") } else { Message::new("pending-in-project") };
    let review = button(t("review-changes"), || show_pane(Some(Pane::Changes)));
    Some(callout(Tone::Info, html! { <p>{ message.count("count", count).text() }</p> }, vec![review]))
}

fn queued(app: &State) -> Option<Html> {
    let entry = |(index, text): (usize, &String)| {
        let remove = button(t("unqueue"), move || conversations::unqueue(index));
        html! {
            <li>
                <span class="tag">{ t("queued") }</span><span class="label">{ text }</span>
                { remove.only_icon(Icon::CLOSE).look("quiet small").html() }
            </li>
        }
    };
    let queue = &app.activity.queued;
    (!queue.is_empty()).then(|| html! { <ul class="queue">{ for queue.iter().enumerate().map(entry) }</ul> })
}
