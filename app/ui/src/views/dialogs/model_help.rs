//! The ways in for someone who has no key: a free one, or a server on this computer.

use deskhand_models::{PRESETS, Preset};
use deskhand_protocol::{LocalServer, Message, ModelSettings};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::{
    actions::settings,
    browser::dom,
    logic::{
        catalogue::{Text, t},
        model_form::{Edit, Form, Probe, Provider},
        state::Tone,
    },
    views::widgets::{Icon, button, callout, message_callout, tile},
};

pub fn key_hint(preset: Option<&Preset>) -> Html {
    let Some((preset, url)) = preset.and_then(|preset| Some((preset, preset.key_url?))) else {
        return t("key-optional").into();
    };
    let link = if preset.free_key { Message::new("key-link-free") } else { Message::new("key-link") };
    html! {
        <>
            <a href={url} target="_blank" rel="noopener noreferrer">
                { link.with("provider", preset.name).text() }{ Icon::EXTERNAL.html() }
            </a>
            if preset.free_key { { " " }{ t("key-free-steps") } }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub form: UseReducerHandle<Form>,
}

#[component]
pub fn Shortcuts(Props { form }: &Props) -> Html {
    let search = use_state(Probe::default);
    let found = search.setter();
    let find = move || {
        let found = found.clone();
        found.set(Probe::Waiting);
        spawn_local(async move {
            found.set(Probe::Answered(settings::find_local_servers().await));
            dom::reveal_soon("[role=tabpanel]:not([hidden]) .found");
        });
    };
    let free = PRESETS.iter().find(|preset| preset.free_key).map(|preset| {
        let form = form.dispatcher();
        let note = Message::new("free-key-note").with("provider", preset.name).text();
        tile(Icon::KEY, t("free-key"), note, move || {
            form.dispatch(Edit::Provider(Provider::Preset(preset)));
            dom::focus_soon("[role=tabpanel]:not([hidden]) .hint a");
        })
    });
    let results = match &*search {
        Probe::Unasked => Html::default(),
        Probe::Waiting => html! { <p class="loading">{ Icon::SPINNER.html() }{ t("find-local-waiting") }</p> },
        Probe::Answered(Err(message)) => message_callout(Tone::Error, message, None),
        Probe::Answered(Ok(servers)) if servers.is_empty() => {
            callout(Tone::Info, html! { <p>{ t("find-local-none") }</p> }, vec![])
        }
        Probe::Answered(Ok(servers)) => servers.iter().map(|server| local_server(server, form, &search)).collect(),
    };
    html! {
        <>
            if form.provider.is_none() {
                <fieldset>
                    <legend>{ t("no-key-yet") }</legend>
                    <div class="tiles">
                        { free }{ tile(Icon::COMPUTER, t("find-local"), t("find-local-note"), find) }
                    </div>
                </fieldset>
            } else if form.preset().is_some_and(|preset| preset.local) {
                <div class="buttons">{ button(t("find-local"), find).icon(Icon::COMPUTER).html() }</div>
            }
            <div class="found" role="status">{ results }</div>
        </>
    }
}

fn local_server(
    server: &LocalServer,
    form: &UseReducerHandle<Form>,
    search: &UseStateHandle<Probe<Vec<LocalServer>>>,
) -> Html {
    if let Some(problem) = &server.problem {
        return message_callout(Tone::Warning, &Message { remedy: None, ..problem.clone() }, None);
    }
    let Some(preset) = PRESETS.iter().find(|preset| preset.id == server.preset) else { return Html::default() };
    let found = Message::new("find-local-found").with("server", preset.name).count("count", server.models.len());
    let (server, form, search) = (server.clone(), form.dispatcher(), search.setter());
    let choose = button(Message::new("use-named").with("name", preset.name).text(), move || {
        let LocalServer { base_url, models, .. } = server.clone();
        let model = ModelSettings { format: preset.format, base_url: base_url.clone(), name: String::new(), key: None };
        form.dispatch(Edit::Provider(Provider::Preset(preset)));
        form.dispatch(Edit::Address(base_url));
        form.dispatch(Edit::Name(models.first().cloned().unwrap_or_default()));
        form.dispatch(Edit::Listing(model, Probe::Answered(Ok(models))));
        search.set(Probe::Unasked);
    });
    callout(Tone::Success, html! { <p>{ found.text() }</p> }, vec![choose.look("primary")])
}
