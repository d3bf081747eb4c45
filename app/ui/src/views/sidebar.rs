//! The project switcher and the project's conversations.

use deskhand_protocol::{Command, ConversationSummary, Message, Project};
use yew::prelude::*;

use super::widgets::{Icon, Menu, button, logo, typed};
use crate::{
    actions::{self, conversations, projects, query::use_matches, show_dialog},
    browser::{dom, support},
    logic::{
        catalogue::{Text, t},
        dates::Period,
        state::{Dialog, SettingsTab, State},
    },
    store::use_app,
};

#[component]
pub fn Sidebar() -> Html {
    let app = use_app();
    let query = use_state(String::new);
    let search = (!query.trim().is_empty()).then(|| Command::SearchConversations { query: query.trim().into() });
    let matches = use_matches(search, app.conversations.clone());
    let Some(project) = app.project() else { return Html::default() };

    let is_match = |summary: &&ConversationSummary| matches.as_ref().is_none_or(|ids| ids.contains(&summary.id));
    let listed: Vec<_> = app.conversations.iter().filter(is_match).collect();
    let midnight = dom::midnight_ms();
    let period = |summary: &ConversationSummary| Period::of(summary.updated_ms, midnight);
    let groups = listed.chunk_by(|one, next| period(one) == period(next)).enumerate().map(|(index, group)| {
        html! {
            <section key={index}>
                <h2>{ period(group[0]).heading() }</h2>
                <ul>{ for group.iter().map(|summary| conversation(&app, summary)) }</ul>
            </section>
        }
    });
    let setter = query.setter();
    let palette = button(t("palette"), || show_dialog(Dialog::Palette)).badge(Some(if dom::is_apple() {
        t("palette-keys-apple")
    } else {
        t("palette-keys")
    }));
    let settings = button(t("settings"), || show_dialog(Dialog::Settings(SettingsTab::General)));
    html! {
        <nav class="sidebar" aria-label={t("sidebar")}>
            <header>
                { switcher(&app, project) }
                { button(t("close"), || actions::show_sidebar(false))
                    .only_icon(Icon::CLOSE).look("quiet sidebar-toggle").html() }
            </header>
            { button(t("new-conversation"), conversations::start_new).icon(Icon::PLUS).html() }
            <label class="search">
                { Icon::SEARCH.html() }
                <input type="search" placeholder={t("search")} aria-label={t("search-conversations")}
                    value={(*query).clone()} oninput={typed(move |text| setter.set(text))} />
            </label>
            <div class="conversations">
                <>{ for groups }</>
                if listed.is_empty() {
                    <p class="hint" role="status">
                        { if matches.is_some() { t("no-matches") } else { t("no-conversations") } }
                    </p>
                }
            </div>
            <footer>
                { button(t("library"), || show_dialog(Dialog::Library)).icon(Icon::BOOK).look("row").html() }
                { palette.icon(Icon::TERMINAL).look("row").html() }
                { settings.icon(Icon::SETTINGS).look("row").html() }
            </footer>
        </nav>
    }
}

fn switcher(app: &State, open: &Project) -> Html {
    let face = html! {
        <>
            { logo() }
            <span class="tile-text">
                <strong>{ &open.name }</strong>
                <span>{ if open.has_folder { t("project-in-folder") } else { t("project-in-browser") } }</span>
            </span>
            { Icon::SWITCH.html() }
        </>
    };
    let others: Vec<_> = app.projects.iter().filter(|project| project.id != open.id).collect();
    let other = |project: &&Project| {
        let id = project.id.clone();
        let open = button(project.name.clone(), move || projects::reopen(id.clone()));
        open.icon(Icon::of_project(project.has_folder)).look("row").html()
    };
    let label = Message::new("project-menu").with("name", &open.name).text();
    html! {
        <Menu id="project-menu" class="switcher" {label} {face}>
            { button(t("project-settings"), || show_dialog(Dialog::ProjectSettings))
                .icon(Icon::SETTINGS).look("row").html() }
            if !others.is_empty() {
                <hr />
                <p class="menu-heading">{ t("recent-projects") }</p>
                { for others.iter().map(other) }
            }
            <hr />
            if support::can_pick_folders() {
                { button(t("open-folder"), projects::pick_folder).icon(Icon::FOLDER).look("row").html() }
            }
            { button(t("new-project"), || show_dialog(Dialog::NewProject)).icon(Icon::PLUS).look("row").html() }
            if !app.projects.iter().any(|project| project.is_sample) {
                { button(t("open-sample"), projects::open_sample).icon(Icon::TABLE).look("row").html() }
            }
        </Menu>
    }
}

fn conversation(app: &State, summary: &ConversationSummary) -> Html {
    let id = summary.id.clone();
    let item = |label, icon, act: fn(ConversationSummary)| {
        let summary = summary.clone();
        button(label, move || act(summary.clone())).icon(icon).look("row")
    };
    let label = Message::new("conversation-menu").with("title", &summary.title).text();
    html! {
        <li key={summary.id.as_str()}>
            <button type="button" class="button row" title={summary.title.clone()}
                aria-current={(summary.id == app.conversation).then_some("page")}
                onclick={move |_| conversations::open(id.clone())}>
                <span class="label">{ &summary.title }</span>
                if app.activity.running.as_ref() == Some(&summary.id) {
                    { Icon::SPINNER.html() }<span class="unseen">{ t("working") }</span>
                }
            </button>
            <Menu id={format!("menu-{}", summary.id)} class="button quiet small square" {label}
                face={Icon::MORE.html()}>
                { item(t("rename"), Icon::EDIT, |summary| show_dialog(Dialog::Rename(summary))).html() }
                { item(t("export-markdown"), Icon::DOWNLOAD, conversations::export).html() }
                { item(t("delete"), Icon::TRASH, conversations::confirm_deletion).look("danger").html() }
            </Menu>
        </li>
    }
}
