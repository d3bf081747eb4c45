//! Settings other than models. Each takes effect at once.

use deskhand_protocol::{DEFAULT_REGISTRY, Theme};
use serde_json::json;
use yew::prelude::*;

use crate::{
    actions::{close_dialog, settings, show_dialog},
    browser::dom,
    logic::{catalogue::t, preferences::MAX_STEP_LIMIT, state::Dialog},
    store::use_app,
    views::widgets::{Icon, button, field, radio, typed},
};

#[component]
pub fn General() -> Html {
    let app = use_app();
    let current = &app.preferences.settings;
    let theme = |theme: Theme, label| {
        radio("theme", label, None, current.theme == theme, move || settings::set(json!({ "theme": theme })))
    };
    // Anything but a whole number goes as 0, which is refused with the range that is allowed.
    let set_limit = |text: String| settings::set(json!({ "stepLimit": text.parse::<u32>().unwrap_or(0) }));
    let limit = html! {
        <input id="step-limit" type="number" min="1" max={MAX_STEP_LIMIT.to_string()}
            ~defaultValue={current.step_limit.to_string()} onchange={typed(set_limit)} />
    };
    let set_registry = |text: String| {
        settings::set(json!({ "npmRegistry": Some(text.trim()).filter(|address| !address.is_empty()) }));
    };
    let registry = html! {
        <input id="npm-registry" type="url" spellcheck="false" autocomplete="off" placeholder={DEFAULT_REGISTRY}
            ~defaultValue={current.npm_registry.clone().unwrap_or_default()} onchange={typed(set_registry)} />
    };
    let import = || dom::choose_files(Some(".json"), |files| files.into_iter().for_each(settings::import));
    html! {
        <>
            <div class="dialog-body">
                <fieldset>
                    <legend>{ t("theme") }</legend>
                    <div class="pills">
                        { theme(Theme::System, t("theme-system")) }
                        { theme(Theme::Light, t("theme-light")) }
                        { theme(Theme::Dark, t("theme-dark")) }
                    </div>
                </fieldset>
                { field("step-limit", t("setting-step-limit"), limit, Some(t("setting-step-limit-hint").into())) }
                { field("npm-registry", t("setting-registry"), registry, Some(t("setting-registry-hint").into())) }
                <fieldset>
                    <legend>{ t("settings-file") }</legend>
                    <div class="buttons">
                        { button(t("settings-export"), settings::export).icon(Icon::DOWNLOAD).html() }
                        { button(t("settings-import"), import).icon(Icon::UPLOAD).html() }
                    </div>
                    <p class="hint">{ t("settings-file-hint") }</p>
                </fieldset>
            </div>
            <footer>
                { button(t("read-data-notice"), || show_dialog(Dialog::DataNotice))
                    .icon(Icon::SHIELD).look("quiet").html() }
                <span class="spacer" />
                { button(t("done"), close_dialog).look("primary").html() }
            </footer>
        </>
    }
}
