//! A workbook, document, deck or PDF as it looks, with the controls around it.

use std::rc::Rc;

use deskhand_protocol::Message;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::loading;
use crate::{
    actions::conversations,
    browser::{js, viewer::Viewer},
    logic::{
        catalogue::{Text, t},
        viewer::Status,
    },
    views::widgets::{Icon, button, tabs},
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub path: String,
    pub format: String,
    pub version: String,
    pub bytes: JsValue,
    /// Is given the cause.
    pub failed: Callback<String>,
}

#[component]
pub fn Drawn(props: &Props) -> Html {
    let stage = use_node_ref();
    let viewer = use_state(|| None::<Rc<Viewer>>);
    let status = use_state_eq(Status::default);
    let (element, mounted, reported, label) = (stage.clone(), viewer.setter(), status.setter(), props.path.clone());
    use_effect_with((), move |()| {
        spawn_local(async move {
            let (Some(element), listener) = (element.cast(), reported.clone()) else { return };
            match Viewer::mount(element, &label, move |status| listener.set(status)).await {
                Ok(viewer) => mounted.set(Some(Rc::new(viewer))),
                Err(error) => {
                    let failure = Some(js::get(&error, "message").as_string().unwrap_or_default());
                    reported.set(Status { failure, ..Status::default() });
                }
            }
        });
    });
    let (shown, format, bytes) = ((*viewer).clone(), props.format.clone(), props.bytes.clone());
    use_effect_with((viewer.is_some(), props.version.clone()), move |_| {
        shown.iter().for_each(|viewer| viewer.show(&format, &bytes));
    });
    let failed = props.failed.clone();
    use_effect_with(status.failure.clone(), move |failure| failure.iter().for_each(|cause| failed.emit(cause.clone())));

    let open = (*viewer).clone().filter(|_| status.pages > 0);
    html! {
        <div class="drawn">
            <div class="stage" ref={stage} />
            { open.map_or_else(loading, |viewer| controls(props, &status, viewer)) }
        </div>
    }
}

fn controls(props: &Props, status: &Status, viewer: Rc<Viewer>) -> Html {
    let zoom = |label: String, scale: Option<f64>, icon: Icon| {
        let viewer = viewer.clone();
        button(label, move || viewer.zoom(scale)).only_icon(icon).look("quiet small")
    };
    let (smaller, larger) = (status.zoomed_out(), status.zoomed_in());
    let (selection, path, format) = (status.selection.clone(), props.path.clone(), props.format.clone());
    let ask = button(t("ask-about-selection"), move || {
        selection.iter().for_each(|selection| conversations::quote(selection.quotation(&path, &format)));
    });
    let place = if props.format == "pptx" { Message::new("slide-of") } else { Message::new("page-of") };
    let names = status.sheets.iter().map(Html::from).collect();
    let turned = viewer.clone();
    html! {
        <>
            if !status.sheets.is_empty() {
                { tabs(names, status.place, Callback::from(move |index| turned.go_to_sheet(index))) }
            }
            <div class="pane-tools">
                { zoom(t("zoom-out"), smaller, Icon::MINUS).disabled(smaller.is_none()).html() }
                <span class="note">{ Message::new("zoom").with("percent", (status.scale * 100.0).round() as u32).text() }</span>
                { zoom(t("zoom-in"), larger, Icon::PLUS).disabled(larger.is_none()).html() }
                { zoom(t("fit-width"), None, Icon::FIT).html() }
                if status.sheets.is_empty() {
                    <span class="note">{ place.with("number", status.place + 1).with("total", status.pages).text() }</span>
                }
                <span class="spacer" />
                { ask.look(if status.selection.is_some() { "primary small" } else { "quiet small" })
                    .disabled(status.selection.is_none()).html() }
            </div>
        </>
    }
}
