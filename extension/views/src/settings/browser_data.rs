//! A switch for each kind of browser data.

use deskhand_bridge::stored::BROWSER_DATA;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    Saver,
    saved::{self, Saved},
};
use crate::words::t;

pub(super) fn switches(saved: &Saved, saver: &Saver) -> Html {
    let switch = |(kind, permission): (&'static str, Option<&'static str>)| {
        // A permission can also be taken away in the browser's own settings.
        let is_on = saved.settings.browser_data.iter().any(|other| other == kind)
            && permission.is_none_or(|needed| saved.permissions.iter().any(|granted| granted == needed));
        html! { <Switch {kind} {permission} {is_on} saver={saver.clone()} /> }
    };
    BROWSER_DATA.into_iter().map(switch).collect()
}

#[derive(PartialEq, Properties)]
struct SwitchProps {
    kind: &'static str,
    permission: Option<&'static str>,
    is_on: bool,
    saver: Saver,
}

#[component]
fn Switch(props: &SwitchProps) -> Html {
    // What the user chose, while it is being asked for and stored.
    let wanted = use_state(|| None);
    let (kind, permission, checked) = (props.kind, props.permission, wanted.unwrap_or(props.is_on));
    let (label, hint) = words(kind).unwrap_or_default();
    let saver = props.saver.clone();
    let onchange = move |_| {
        let (saver, wanted) = (saver.clone(), wanted.setter());
        wanted.set(Some(!checked));
        spawn_local(async move {
            saver.run(saved::switch_data(kind, permission, !checked)).await;
            wanted.set(None);
        });
    };
    html! {
        <label class="switch">
            <span class="option-text">
                <span id={format!("{kind}-label")}>{ label }</span>
                <span id={format!("{kind}-hint")} class="hint">{ hint }</span>
            </span>
            <input type="checkbox" role="switch" {checked} {onchange}
                aria-labelledby={format!("{kind}-label")} aria-describedby={format!("{kind}-hint")} />
        </label>
    }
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
