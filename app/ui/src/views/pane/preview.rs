//! One file, as the draft has it.

use deskhand_protocol::{Command, Message, Preview};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{changes::kind_tag, empty, loading};
use crate::{
    actions::{files, query::use_query, show_pane},
    browser::dom::BlobUrl,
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
    let reply = use_query::<Preview, _>(Some(Command::Preview { path: path.clone() }), app.files_version);
    let body = match reply.as_deref() {
        None => loading(),
        Some(Err(message)) => message_callout(Tone::Error, message, None),
        Some(Ok((preview, bytes))) => content(path, preview, bytes),
    };
    let saved = path.clone();
    html! {
        <div class="pane-page preview">
            <div class="pane-tools">
                { button(t("back-to-files"), || show_pane(Some(Pane::Files)))
                    .only_icon(Icon::BACK).look("quiet small").html() }
                <h2 title={path.clone()}>{ paths::name(path) }</h2>
                { app.changes.draft.iter().find(|change| change.path == *path).map(kind_tag) }
                <span class="spacer" />
                { button(t("download"), move || files::download(saved.clone()))
                    .icon(Icon::DOWNLOAD).look("quiet small").html() }
            </div>
            <section class="pane-scroll" tabindex="0" aria-label={path.clone()}>{ body }</section>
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
