//! A switch for each kind of browser data.

use deskhand_bridge::stored::BROWSER_DATA;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    Saver,
    saved::{self, Saved},
};
use crate::words::t;

pub(super) fn switches(saved: &Saved, saver: &Saver) -> Html {
    let switch = |(kind, permission): (&'static str, Option<&'static str>)| {
        let (label, hint) = words(kind)?;
        // A permission can also be taken away in the browser's own settings.
        let checked = saved.settings.browser_data.iter().any(|other| other == kind)
            && permission.is_none_or(|needed| saved.permissions.iter().any(|granted| granted == needed));
        let saver = saver.clone();
        let onchange = move |event: Event| {
            let is_on = event.target_unchecked_into::<HtmlInputElement>().checked();
            saver.attempt(saved::switch_data(kind, permission, is_on));
        };
        Some(html! {
            <label class="switch">
                <span class="option-text">
                    <span id={format!("{kind}-label")}>{ label }</span>
                    <span id={format!("{kind}-hint")} class="hint">{ hint }</span>
                </span>
                <input type="checkbox" role="switch" name={kind} {checked} {onchange}
                    aria-labelledby={format!("{kind}-label")} aria-describedby={format!("{kind}-hint")} />
            </label>
        })
    };
    BROWSER_DATA.into_iter().filter_map(switch).collect()
}

fn words(kind: &str) -> Option<(String, String)> {
    Some(match kind {
        "windows" => (t("options-windows"), t("options-windows-hint")),
        "groups" => (t("options-groups"), t("options-groups-hint")),
        "closed" => (t("options-closed"), t("options-closed-hint")),
        "history" => (t("options-history"), t("options-history-hint")),
        "downloads" => (t("options-downloads"), t("options-downloads-hint")),
        "reading_list" => (t("options-reading-list"), t("options-reading-list-hint")),
        "bookmarks" => (t("options-bookmarks"), t("options-bookmarks-hint")),
        "extensions" => (t("options-extensions"), t("options-extensions-hint")),
        "clear" => (t("options-clear"), t("options-clear-hint")),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_a_switch() {
        for (kind, _) in BROWSER_DATA {
            assert!(words(kind).is_some(), "{kind}");
        }
    }
}
