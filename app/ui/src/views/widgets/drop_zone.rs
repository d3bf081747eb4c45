//! An area that takes dropped files.

use web_sys::File;
use yew::prelude::*;

use super::Icon;
use crate::browser::dom;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub class: &'static str,
    /// Says what a drop will do.
    pub hint: String,
    pub dropped: Callback<Vec<File>>,
    pub children: Html,
}

#[component]
pub fn DropZone(props: &Props) -> Html {
    let is_over = use_state_eq(|| false);
    let (entered, left, ended, dropped) = (is_over.setter(), is_over.setter(), is_over.setter(), props.dropped.clone());
    let ondragenter = move |event: DragEvent| entered.set(dom::drags_files(&event));
    let ondrop = move |event: DragEvent| {
        ended.set(false);
        if dom::drags_files(&event) {
            dropped.emit(dom::files(event.data_transfer().and_then(|data| data.files())));
        }
    };
    html! {
        <div class={classes!("drop-zone", props.class)} {ondragenter} {ondrop}>
            { props.children.clone() }
            if *is_over {
                // It covers the zone, so leaving it is leaving the zone.
                <div class="drop-hint" ondragleave={move |_| left.set(false)}>
                    { Icon::UPLOAD.html() }<span>{ &props.hint }</span>
                </div>
            }
        </div>
    }
}
