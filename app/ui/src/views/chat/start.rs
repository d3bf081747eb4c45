//! An empty conversation, which offers a few tasks that work.

use deskhand_protocol::{Access, Message, Project};
use yew::prelude::*;

use crate::{
    actions::{conversations, extension, files},
    browser::dom,
    logic::{
        catalogue::{Text, t},
        extension::Extension,
        state::State,
    },
    views::{
        welcome::model_status,
        widgets::{Icon, button},
    },
};

pub fn view(app: &State, project: &Project) -> Html {
    let is_ready = app.preferences.settings.model.as_ref().is_some_and(|model| !deskhand_models::needs_key(model));
    let lead = match project.settings.access {
        Access::ReadOnly => t("start-read-only"),
        Access::Review => t("start-review"),
        Access::Auto => t("start-auto"),
    };
    let suggestion = |(icon, task): (Icon, String)| {
        let ask = button(task.clone(), move || {
            conversations::ask(task.clone());
            dom::focus(conversations::COMPOSER);
        });
        ask.icon(icon).look("row").html()
    };
    let upload = button(t("start-add-files"), || dom::choose_files(None, files::upload));
    html! {
        <div class="start">
            <div class="column">
                <h2>{ Message::new("start-title").with("name", &project.name).text() }</h2>
                <p class="lead">{ lead }</p>
                if !is_ready { { model_status(app) } }
                <div class="suggestions" role="group" aria-label={t("suggestions")}>
                    if !project.has_folder && !project.is_sample { { upload.icon(Icon::UPLOAD).look("row").html() } }
                    { for tasks(project).into_iter().map(suggestion) }
                </div>
                if app.extension == Extension::Missing {
                    { button(t("start-extension"), extension::show_setup).icon(Icon::BROWSER).look("quiet small").html() }
                }
            </div>
        </div>
    }
}

fn tasks(project: &Project) -> Vec<(Icon, String)> {
    match (project.settings.access, project.is_sample) {
        (Access::ReadOnly, _) => vec![(Icon::SEARCH, t("task-overview"))],
        (_, true) => {
            vec![(Icon::TABLE, t("task-totals")), (Icon::SEARCH, t("task-growth")), (Icon::DOCUMENT, t("task-merge"))]
        }
        (_, false) => {
            vec![
                (Icon::SEARCH, t("task-overview")),
                (Icon::TABLE, t("task-inventory")),
                (Icon::DOCUMENT, t("task-brief")),
            ]
        }
    }
}
