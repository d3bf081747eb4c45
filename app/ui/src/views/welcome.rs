//! The first screen: choose where to work, and connect a model.

use deskhand_protocol::{Message, Project};
use yew::prelude::*;

use super::widgets::{Icon, button, callout, logo, tile};
use crate::{
    actions::{projects, show_dialog},
    browser::{dom, support},
    logic::{
        catalogue::{Text, t},
        state::{Dialog, SettingsTab, State, Tone},
    },
    store::use_app,
};

#[component]
pub fn Welcome() -> Html {
    let app = use_app();
    let settings = button(t("settings"), || show_dialog(Dialog::Settings(SettingsTab::General)));
    let new_project = || show_dialog(Dialog::NewProject);
    html! {
        <div class="welcome">
            <header>
                <span class="brand">{ logo() }{ t("app-name") }</span>
                { settings.icon(Icon::SETTINGS).look("quiet").html() }
            </header>
            <main>
                <h1>{ t("welcome-title") }</h1>
                <p class="lead">{ t("welcome-lead") }</p>
                { locked_out(&app) }
                <h2>{ t("welcome-where") }</h2>
                if !support::can_pick_folders() {
                    { callout(Tone::Info, html! { <p>{ t("welcome-no-picker") }</p> }, vec![]) }
                }
                <div class="tiles">
                    if support::can_pick_folders() {
                        { tile(Icon::FOLDER, t("open-folder"), t("open-folder-note"), projects::pick_folder) }
                    }
                    { tile(Icon::TABLE, t("open-sample"), t("open-sample-note"), projects::open_sample) }
                    { tile(Icon::BROWSER, t("new-project"), t("new-project-note"), new_project) }
                </div>
                <h2>{ t("welcome-model") }</h2>
                { model_status(&app) }
                if !app.projects.is_empty() {
                    <h2>{ t("recent-projects") }</h2>
                    <ul class="recent">{ for app.projects.iter().map(|project| recent(&app, project)) }</ul>
                }
            </main>
            <footer>
                <span>{ Icon::EYE.html() }{ t("promise-review") }</span>
                <span>{ Icon::UNDO.html() }{ t("promise-undo") }</span>
                <span>{ Icon::SHIELD.html() }{ t("promise-private") }</span>
            </footer>
        </div>
    }
}

fn locked_out(app: &State) -> Option<Html> {
    let project = app.projects.iter().find(|project| Some(&project.id) == app.locked_out.as_ref())?;
    let body = html! { <p>{ Message::new("locked-out").with("name", &project.name).text() }</p> };
    Some(callout(Tone::Warning, body, vec![button(t("grant-access"), projects::grant_access).look("primary")]))
}

/// Which model is connected, or the way to connect one.
pub fn model_status(app: &State) -> Html {
    let edit = || show_dialog(Dialog::Settings(SettingsTab::Model));
    let (icon, title, note, action) = match &app.preferences.settings.model {
        None => (Icon::SPARK, t("no-model"), t("no-model-note"), button(t("connect-model"), edit).look("primary")),
        Some(model) if deskhand_models::needs_key(model) => {
            (Icon::KEY, model.name.clone(), t("no-key-note"), button(t("add-key"), edit).look("primary"))
        }
        Some(model) => (Icon::DONE, model.name.clone(), model.base_url.clone(), button(t("change-model"), edit)),
    };
    html! {
        <div class="model-status">
            <span class="tile-icon">{ icon.html() }</span>
            <span class="tile-text"><strong>{ title }</strong><span>{ note }</span></span>
            { action.html() }
        </div>
    }
}

fn recent(app: &State, project: &Project) -> Html {
    let (id, removed) = (project.id.clone(), project.clone());
    let open = button(project.name.clone(), move || projects::reopen(id.clone()))
        .icon(Icon::of_project(project.has_folder))
        .badge(Some(dom::date_and_time(project.opened_ms, &app.preferences.settings.language)));
    let remove = Message::new("remove-named").with("name", &project.name).text();
    html! {
        <li key={project.id.as_str()}>
            { open.look("row").html() }
            { button(remove, move || projects::confirm_removal(&removed))
                .only_icon(Icon::CLOSE).look("quiet small").html() }
        </li>
    }
}
