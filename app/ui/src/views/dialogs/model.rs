//! Connecting the main or the side model.

use std::rc::Rc;

use deskhand_models::{PRESETS, needs_key};
use deskhand_protocol::{Format, Message, ModelSettings};
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::model_help::{Shortcuts, key_hint};
use crate::{
    actions::{attempt, close_dialog, settings},
    browser::dom,
    logic::{
        catalogue::{Text, t},
        model_form::{Edit, Form, Probe, Provider},
        preferences::origin,
        state::Tone,
    },
    store::use_app,
    views::widgets::{Button, Icon, button, checkbox, field, message_callout, radio, submitted, typed},
};

const LISTING_ROWS: usize = 5;

impl Reducible for Form {
    type Action = Edit;

    fn reduce(mut self: Rc<Self>, edit: Edit) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(edit);
        self
    }
}

type Handle = UseReducerHandle<Form>;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub is_side: bool,
}

#[component]
pub fn ModelForm(&Props { is_side }: &Props) -> Html {
    let app = use_app();
    let saved = &app.preferences.settings;
    let (slot, current) = if is_side { ("sideModel", &saved.side_model) } else { ("model", &saved.model) };
    let form =
        use_reducer(|| Form::new(current.as_ref(), saved.model.iter().chain(&saved.side_model).cloned().collect()));
    let remember_choice = use_state(|| None);
    let remember = remember_choice.unwrap_or(saved.remember_keys);

    let model = form.finished();
    let is_complete = origin(&model.base_url).is_some() && !model.name.is_empty();
    let mut patch = json!({ slot: model, "rememberKeys": remember });
    // Named even when absent, so that emptying the field removes the saved key.
    patch[slot]["key"] = json!(model.key);
    let tested = form.clone();
    let test = button(t("test-model"), move || test(&tested)).disabled(!is_complete);
    let remove = button(t("disconnect-model"), move || save(json!({ slot: null }))).look("quiet danger");
    html! {
        <form onsubmit={submitted(move || save(patch.clone()))}>
            <div class="dialog-body">
                if is_side { <p class="hint">{ t("side-model-note") }</p> }
                { providers(slot, &form) }
                if form.provider.is_some() {
                    { server_fields(slot, &form) }
                    { key_field(slot, &form) }
                    { name_field(slot, &form) }
                    { checkbox(t("remember-key"), t("remember-key-note"), remember,
                        move |on| remember_choice.set(Some(on))) }
                }
                if current.is_none() || form.preset().is_some_and(|preset| preset.local) {
                    <Shortcuts form={form.clone()} />
                }
            </div>
            <div class="test-result" role="status">{ test_result(&form.test) }</div>
            <footer>
                if current.is_some() { { remove.html() } }
                <span class="spacer" />
                { test.html() }
                { Button::submit(t("save")).disabled(!is_complete).html() }
            </footer>
        </form>
    }
}

fn save(patch: Value) {
    attempt(async {
        settings::configure(patch).await?;
        close_dialog();
        Ok(())
    });
}

fn test(form: &Handle) {
    let (form, model) = (form.clone(), form.finished());
    form.dispatch(Edit::Test(model.clone(), Probe::Waiting));
    spawn_local(async move {
        let result = settings::test_model(model.clone()).await;
        form.dispatch(Edit::Test(model, Probe::Answered(result)));
    });
}

fn list(form: &Handle, model: ModelSettings) {
    let form = form.clone();
    form.dispatch(Edit::Listing(model.clone(), Probe::Waiting));
    spawn_local(async move {
        let result = settings::list_models(model.clone()).await;
        form.dispatch(Edit::Listing(model, Probe::Answered(result)));
    });
}

/// The form is the remedy for whatever a test or a listing finds, so that button is left out.
fn problem(message: &Message) -> Html {
    message_callout(Tone::Error, &Message { remedy: None, ..message.clone() }, None)
}

fn test_result(test: &Probe<Message>) -> Html {
    match test {
        Probe::Unasked => Html::default(),
        Probe::Waiting => html! { <p class="loading">{ Icon::SPINNER.html() }{ t("testing-model") }</p> },
        Probe::Answered(Ok(message)) => message_callout(Tone::Success, message, None),
        Probe::Answered(Err(message)) => problem(message),
    }
}

fn editing<E: AsRef<Event>>(form: &Handle, edit: fn(String) -> Edit) -> Callback<E> {
    let form = form.dispatcher();
    typed(move |text| form.dispatch(edit(text)))
}

fn choice(group: String, label: String, is_chosen: bool, form: &Handle, edit: impl Fn() -> Edit + 'static) -> Html {
    let form = form.dispatcher();
    radio(&group, label, None, is_chosen, move || form.dispatch(edit()))
}

fn providers(slot: &str, form: &Handle) -> Html {
    let named = PRESETS.iter().map(|preset| (Provider::Preset(preset), preset.name.to_string()));
    let pills = named.chain([(Provider::Custom, t("provider-custom"))]).map(|(provider, name)| {
        choice(format!("{slot}-provider"), name, form.provider == Some(provider), form, move || {
            Edit::Provider(provider)
        })
    });
    html! { <fieldset><legend>{ t("provider") }</legend><div class="pills providers">{ for pills }</div></fieldset> }
}

fn server_fields(slot: &str, form: &Handle) -> Html {
    let id = format!("{slot}-address");
    let address = html! {
        <input id={id.clone()} type="url" spellcheck="false" placeholder="https://example.com/v1"
            value={form.model.base_url.clone()} oninput={editing(form, Edit::Address)} />
    };
    let format = |format: Format, label| {
        choice(format!("{slot}-format"), label, form.model.format == format, form, move || Edit::Format(format))
    };
    html! {
        <>
            if form.preset().is_none() {
                <fieldset>
                    <legend>{ t("wire-format") }</legend>
                    <div class="pills">
                        { format(Format::OpenaiChat, t("wire-format-chat")) }
                        { format(Format::OpenaiResponses, t("wire-format-responses")) }
                        { format(Format::Anthropic, t("wire-format-anthropic")) }
                    </div>
                </fieldset>
            }
            if form.preset().is_none_or(|preset| preset.local) { { field(&id, t("server-address"), address, None) } }
        </>
    }
}

fn key_field(slot: &str, form: &Handle) -> Html {
    let (id, listed) = (format!("{slot}-key"), form.clone());
    // A key for a known provider is all that a listing needs.
    let onchange = move |event: Event| {
        let key = Some(dom::value(&event).trim().to_string()).filter(|key| !key.is_empty());
        if key.is_some() && listed.preset().is_some() {
            list(&listed, ModelSettings { key, ..listed.finished() });
        }
    };
    let input = html! {
        <input id={id.clone()} class="key" type="password" autocomplete="off"
            value={form.model.key.clone().unwrap_or_default()}
            oninput={editing(form, Edit::Key)} {onchange} />
    };
    field(&id, t("api-key"), input, Some(key_hint(form.preset())))
}

fn name_field(slot: &str, form: &Handle) -> Html {
    let (id, listed, names) = (format!("{slot}-name"), form.clone(), form.offered_names());
    let can_list = origin(&form.model.base_url).is_some() && !needs_key(&form.model);
    let icon = if form.listing == Probe::Waiting { Icon::SPINNER } else { Icon::SEARCH };
    let option = |name: &&String| {
        let selected = **name == form.model.name;
        html! { <option key={name.as_str()} value={(*name).clone()} {selected}>{ name.as_str() }</option> }
    };
    let control = html! {
        <>
            <div class="inline">
                <input id={id.clone()} type="text" autocomplete="off" spellcheck="false"
                    placeholder={t("model-name-placeholder")}
                    value={form.model.name.clone()} oninput={editing(form, Edit::Name)} />
                { button(t("list-models"), move || list(&listed, listed.finished()))
                    .icon(icon).disabled(!can_list).html() }
            </div>
            if !names.is_empty() {
                // With one row it would turn into a drop-down.
                <select size={names.len().clamp(2, LISTING_ROWS).to_string()} aria-label={t("listed-models")}
                    onchange={editing(form, Edit::Name)}>
                    { for names.iter().map(option) }
                </select>
            }
            if let Probe::Answered(Err(message)) = &form.listing { <div role="alert">{ problem(message) }</div> }
        </>
    };
    let hint = match &form.listing {
        Probe::Answered(Ok(_)) if form.preset().is_some_and(|preset| preset.free_key) => Some(t("listed-free-hint")),
        Probe::Answered(Ok(all)) => Some(Message::new("listed-count").count("count", all.len()).text()),
        _ => None,
    };
    field(&id, t("model-name"), control, hint.map(Html::from))
}
