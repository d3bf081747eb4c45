//! What the agent may do in the open project. Each setting takes effect at once.

use deskhand_protocol::Access;
use serde_json::json;
use yew::prelude::*;

use crate::{
    actions::{close_dialog, projects, settings},
    logic::catalogue::t,
    store::use_app,
    views::widgets::{button, checkbox, field, radio, typed},
};

pub fn access_name(access: Access) -> String {
    match access {
        Access::ReadOnly => t("access-read-only"),
        Access::Review => t("access-review"),
        Access::Auto => t("access-auto"),
    }
}

#[component]
pub fn ProjectForm() -> Html {
    let app = use_app();
    let patterns = use_state(|| app.project().map(|project| project.settings.private_files.join("\n")));
    let Some(open) = &app.open else { return Html::default() };
    let (project, current) = (open.project.clone(), &open.project.settings);
    let access = |access: Access, note| {
        let choose = move || settings::set(json!({ "access": access }));
        radio("access", access_name(access), Some(note), current.access == access, choose)
    };
    let toggle = |name: &'static str| move |on: bool| settings::set(json!({ name: on }));
    let ask_first =
        checkbox(t("ask-first"), t("ask-first-note"), current.ask_before_commands, toggle("askBeforeCommands"));
    let follows = current.use_agents_file == Some(true);
    let follow_agents = checkbox(t("agents-setting"), t("agents-setting-note"), follows, toggle("useAgentsFile"));
    let save_patterns = |text: String| {
        let patterns: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        settings::set(json!({ "privateFiles": patterns }));
    };
    let edited = patterns.setter();
    let private_files = html! {
        <textarea id="private-files" class="patterns" rows="4" spellcheck="false" value={(*patterns).clone()}
            oninput={typed(move |text| edited.set(Some(text)))} onchange={typed(save_patterns)} />
    };
    html! {
        <>
            <div class="dialog-body">
                <fieldset class="options">
                    <legend>{ t("access") }</legend>
                    { access(Access::ReadOnly, t("access-read-only-note")) }
                    { access(Access::Review, t("access-review-note")) }
                    { access(Access::Auto, t("access-auto-note")) }
                </fieldset>
                { ask_first }
                if open.has_agents_file { { follow_agents } }
                { field("private-files", t("private-files"), private_files, Some(t("private-files-hint").into())) }
            </div>
            <footer>
                { button(t("remove-project"), move || projects::confirm_removal(&project)).look("quiet danger").html() }
                <span class="spacer" />
                { button(t("done"), close_dialog).look("primary").html() }
            </footer>
        </>
    }
}
