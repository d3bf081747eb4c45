//! The Browser tab of Settings: the state of the extension, and how to get it.

use deskhand_protocol::Message;
use yew::prelude::*;

use crate::{
    actions::{self, close_dialog, extension},
    browser::support,
    logic::{
        catalogue::{Text, t},
        extension::Extension,
        state::State,
    },
    store::use_app,
    views::widgets::{Icon, button},
};

const ZIP: &str = "/deskhand-extension.zip";

#[derive(PartialEq, Properties)]
pub struct ExtensionProps {
    pub is_shown: bool,
}

#[component]
pub fn ExtensionSetup(props: &ExtensionProps) -> Html {
    let app = use_app();
    use_effect_with(props.is_shown, |is_shown| is_shown.then(extension::refresh).unwrap_or_default());
    html! {
        <>
            <div class="dialog-body">
                { status(&app) }
                if app.extension == Extension::Missing {
                    { steps(&app, t("extension-install"), t("extension-unzip"), t("extension-load")) }
                } else if app.extension.is_older_than(env!("CARGO_PKG_VERSION")) {
                    { steps(&app, t("extension-update"), t("extension-unzip-over"), t("extension-load-again")) }
                } else {
                    <ul class="facts extension-facts">
                        { fact(Icon::BROWSER, t("extension-works"), t("extension-works-note")) }
                        { fact(Icon::SHIELD, t("extension-asks"), t("extension-asks-note")) }
                        { fact(Icon::KEY, t("extension-keys"), t("extension-keys-note")) }
                    </ul>
                }
                <p class="hint">
                    { t("extension-update-hint") }
                    if app.extension != Extension::Missing { { " " }<a href={ZIP} download="">{ t("extension-download") }</a> }
                </p>
            </div>
            <footer>{ button(t("done"), close_dialog).look("primary").html() }</footer>
        </>
    }
}

fn status(app: &State) -> Html {
    let pair = || Some(button(t("extension-pair"), extension::pair).look("primary"));
    let (icon, title, note, action) = match &app.extension {
        _ if app.is_pairing => (Icon::SPINNER, t("extension-pairing"), t("extension-pairing-note"), pair()),
        Extension::Unknown => (Icon::SPINNER, t("extension-looking"), String::new(), None),
        Extension::Missing => (Icon::BROWSER, t("extension-missing"), t("extension-missing-note"), None),
        Extension::Unpaired => (Icon::LOCK, t("extension-unpaired"), t("extension-unpaired-note"), pair()),
        Extension::PairedElsewhere => (Icon::LOCK, t("extension-elsewhere"), t("extension-elsewhere-note"), pair()),
        Extension::Outdated => (Icon::ALERT, t("extension-outdated"), t("extension-outdated-note"), None),
        Extension::Paired { version } => {
            let note = Message::new("extension-version").with("version", version).text();
            let settings = button(t("extension-settings"), extension::show_its_settings);
            (Icon::DONE, t("extension-paired"), note, Some(settings))
        }
    };
    html! {
        <div class="model-status">
            <span class="tile-icon">{ icon.html() }</span>
            <span class="tile-text" aria-live="polite"><strong>{ title }</strong><span>{ note }</span></span>
            { action.map(|action| action.html()) }
        </div>
    }
}

fn steps(app: &State, title: String, unzip: String, load: String) -> Html {
    // A page may not link there.
    let address = if support::is_edge() { "edge://extensions" } else { "chrome://extensions" };
    let copy = button(t("extension-copy-address"), move || actions::copy(address.into()));
    let reload = button(t("extension-reload"), extension::reload_and_return).disabled(app.activity.running.is_some());
    html! {
        <div class="field">
            <h3>{ title }</h3>
            <ol class="setup-steps">
                <li>
                    <p>{ unzip }</p>
                    <a class="button small" href={ZIP} download="">{ Icon::DOWNLOAD.html() }{ t("extension-download") }</a>
                </li>
                <li>
                    <p>{ t("extension-open-page") }</p>
                    <div class="chip"><code>{ address }</code>{ copy.only_icon(Icon::COPY).look("quiet small").html() }</div>
                </li>
                <li><p>{ load }</p>{ reload.look("small").html() }</li>
            </ol>
        </div>
    }
}

fn fact(icon: Icon, title: String, note: String) -> Html {
    html! {
        <li>
            <span class="tile-icon">{ icon.html() }</span>
            <span class="tile-text"><strong>{ title }</strong><span>{ note }</span></span>
        </li>
    }
}
