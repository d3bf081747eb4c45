//! News that belongs to no place on the page.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::widgets::{Icon, button, callout, message_callout};
use crate::{
    actions,
    browser::dom,
    logic::{
        catalogue::t,
        state::{Toast, Tone},
    },
    store::use_app,
};

const SUCCESS_SHOWN_MS: u32 = 3000;

#[component]
pub fn Toasts() -> Html {
    let app = use_app();
    let reload = button(t("reload"), actions::reload).look("primary");
    html! {
        <div class="toasts" aria-live="polite">
            if app.crashed {
                <div class="toast" role="alert">
                    { callout(Tone::Error, html! { <p>{ t("page-engine-crashed") }</p> }, vec![reload]) }
                </div>
            }
            <>{ for app.toasts.iter().map(|toast| html! { <ToastView key={toast.id} toast={toast.clone()} /> }) }</>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    toast: Toast,
}

#[component]
fn ToastView(Props { toast }: &Props) -> Html {
    let (id, tone) = (toast.id, toast.tone);
    let dismiss = move || actions::dismiss_toast(id);
    // Anything but a success stays until it has been dealt with.
    use_memo((), |()| (tone == Tone::Success).then(|| Timeout::new(SUCCESS_SHOWN_MS, dismiss)));
    let onclick = move |event: MouseEvent| {
        if dom::around(&event, "button").is_some() {
            dismiss();
        }
    };
    html! {
        <div class="toast" role={(tone == Tone::Error).then_some("alert")} {onclick}>
            { message_callout(tone, &toast.message, None) }
            { button(t("dismiss"), dismiss).only_icon(Icon::CLOSE).look("quiet small").html() }
        </div>
    }
}
