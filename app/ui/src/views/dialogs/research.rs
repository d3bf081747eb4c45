//! The Research tab of Settings. Each setting takes effect at once.

use std::ops::RangeInclusive;

use deskhand_protocol::ResearchSettings;
use serde_json::json;
use yew::prelude::*;

use crate::{
    actions::{close_dialog, extension, settings},
    logic::{catalogue::t, state::Tone},
    store::use_app,
    views::widgets::{Icon, button, callout, checkbox, field, typed},
};

#[component]
pub fn Research() -> Html {
    let app = use_app();
    let ResearchSettings { steps, pages, page_characters, second_look } = app.preferences.settings.research;
    let set_second_look = |on: bool| settings::set(json!({ "research": { "secondLook": on } }));
    let engines = match app.extension.is_paired() {
        true => button(t("research-engines-open"), extension::show_its_settings).icon(Icon::EXTERNAL),
        false => button(t("remedy-extension"), extension::show_setup).icon(Icon::BROWSER),
    };
    html! {
        <>
            <div class="dialog-body">
                { callout(Tone::Info, html! { <p>{ t("research-notice") }</p> }, vec![]) }
                <div class="limits">
                    { number("steps", steps, ResearchSettings::STEPS, t("research-steps"), t("research-steps-hint")) }
                    { number("pages", pages, ResearchSettings::PAGES, t("research-pages"), t("research-pages-hint")) }
                    { number("pageCharacters", page_characters, ResearchSettings::PAGE_CHARACTERS,
                        t("research-characters"), t("research-characters-hint")) }
                </div>
                { checkbox(t("research-second-look"), t("research-second-look-hint"), second_look, set_second_look) }
                <fieldset>
                    <legend>{ t("research-engines") }</legend>
                    { engines.html() }
                    <p class="hint">{ t("research-engines-hint") }</p>
                </fieldset>
            </div>
            <footer>{ button(t("done"), close_dialog).look("primary").html() }</footer>
        </>
    }
}

fn number(name: &'static str, value: u32, range: RangeInclusive<u32>, label: String, hint: String) -> Html {
    // Anything but a whole number goes as 0, which is refused with the range that is allowed.
    let set = move |text: String| settings::set(json!({ "research": { name: text.parse::<u32>().unwrap_or(0) } }));
    let id = format!("research-{name}");
    let input = html! {
        <input id={id.clone()} type="number" min={range.start().to_string()} max={range.end().to_string()}
            ~defaultValue={value.to_string()} onchange={typed(set)} />
    };
    field(&id, label, input, Some(hint.into()))
}
