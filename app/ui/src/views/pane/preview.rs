//! One file, as the draft has it.

use deskhand_protocol::{Command, Message, Preview, drawn_format};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{changes::kind_tag, drawn::Drawn, empty, loading};
use crate::{
    actions::{files, query::use_query, show_pane},
    browser::{dom::BlobUrl, storage},
    logic::{
        catalogue::{Text, t},
        paths,
        state::{Pane, Tone},
    },
    store::use_app,
    views::widgets::{Icon, Markdown, button, code, message_callout},
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub path: String,
}

#[component]
pub fn FilePreview(Props { path }: &Props) -> Html {
    let app = use_app();
    let prefers_text = use_state(storage::prefers_text);
    // The version that could not be drawn, and why.
    let failure = use_state(|| None::<(String, String)>);
    let ask = |as_text| Command::Preview { path: path.clone(), as_text };
    let first = use_query::<Preview, _>(Some(ask(*prefers_text)), app.files_version);
    let drawn = match first.as_deref() {
        Some(Ok((Preview::Drawn { format, version, .. }, bytes))) => Some((format, version, bytes)),
        _ => None,
    };
    let cause = failure.as_ref().filter(|(failed, _)| drawn.is_some_and(|(_, version, _)| version == failed));
    let fallback = use_query::<Preview, _>(cause.map(|_| ask(true)), app.files_version);
    let body = match (drawn, cause) {
        (Some((format, version, bytes)), None) => {
            let (failure, failed) = (failure.setter(), version.clone());
            let failed = move |cause| failure.set(Some((failed.clone(), cause)));
            html! { <Drawn path={path.clone()} format={format.clone()} version={version.clone()} bytes={bytes.clone()} {failed} /> }
        }
        _ => {
            let body = match if cause.is_some() { fallback.as_deref() } else { first.as_deref() } {
                None => loading(),
                Some(Err(message)) => message_callout(Tone::Error, message, None),
                Some(Ok((preview, bytes))) => {
                    let warning = cause.map(|(_, cause)| Message::new("preview-not-drawn").detail(cause));
                    let warning = warning.map(|warning| message_callout(Tone::Warning, &warning, None));
                    html! { <>{ warning }{ content(path, preview, bytes) }</> }
                }
            };
            html! { <section class="pane-scroll" tabindex="0" aria-label={path.clone()}>{ body }</section> }
        }
    };
    let is_abridged = cause.is_none() && matches!(first.as_deref(), Some(Ok((Preview::Drawn { cut: true, .. }, _))));
    let can_be_drawn = drawn_format(&paths::extension(path)).is_some();
    let label = if *prefers_text { t("show-layout") } else { t("show-text") };
    let toggle = button(label, move || {
        storage::save_prefers_text(!*prefers_text);
        prefers_text.set(!*prefers_text);
    });
    let saved = path.clone();
    html! {
        <div class={classes!("pane-page", "preview", can_be_drawn.then_some("wide"))}>
            <div class="pane-tools">
                { button(t("back-to-files"), || show_pane(Some(Pane::Files)))
                    .only_icon(Icon::BACK).look("quiet small").html() }
                <h2 title={path.clone()}>{ paths::name(path) }</h2>
                { app.changes.draft.iter().find(|change| change.path == *path).map(kind_tag) }
                <span class="spacer" />
                if can_be_drawn && cause.is_none() { { toggle.look("quiet small").html() } }
                { button(t("download"), move || files::download(saved.clone()))
                    .only_icon(Icon::DOWNLOAD).look("quiet small").html() }
            </div>
            if is_abridged { <p class="hint">{ t("preview-is-abridged") }</p> }
            { body }
        </div>
    }
}

fn content(path: &str, preview: &Preview, bytes: &JsValue) -> Html {
    let with_cut_note =
        |body: Html, cut: bool| html! { <>{ body }if cut { <p class="hint">{ t("preview-is-cut") }</p> }</> };
    match preview {
        Preview::Text { text, .. } | Preview::Markdown { text, .. } if text.trim().is_empty() => {
            html! { <p class="hint">{ t("preview-is-empty") }</p> }
        }
        Preview::Text { text, cut } => with_cut_note(code(&paths::extension(path), text), *cut),
        Preview::Markdown { text, cut } => {
            with_cut_note(html! { <Markdown text={text.clone()} directory={paths::parent(path).to_string()} /> }, *cut)
        }
        Preview::Image { media_type } => {
            html! {
                <Picture name={paths::name(path).to_string()} media_type={media_type.clone()} bytes={bytes.clone()} />
            }
        }
        Preview::Drawn { .. } => loading(),
        Preview::Binary { size } => {
            let note = Message::new("no-preview-note").with("size", paths::size(*size)).text();
            empty(Icon::FILE, t("no-preview"), note)
        }
    }
}

#[derive(PartialEq, Properties)]
struct PictureProps {
    name: String,
    media_type: String,
    bytes: JsValue,
}

#[component]
fn Picture(props: &PictureProps) -> Html {
    let url = use_memo(props.bytes.clone(), |bytes| BlobUrl::new(bytes, &props.media_type));
    html! { <img class="picture" src={url.0.clone()} alt={props.name.clone()} /> }
}
