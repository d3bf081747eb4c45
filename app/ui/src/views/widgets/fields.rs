//! The parts of a form.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser::dom;

/// A control with a label above it and, if given, a hint below. The control must have `id`.
pub fn field(id: &str, label: String, control: Html, hint: Option<Html>) -> Html {
    html! {
        <div class="field">
            <label for={id.to_string()}>{ label }</label>
            { control }
            if let Some(hint) = hint { <p class="hint">{ hint }</p> }
        </div>
    }
}

pub fn checkbox(label: String, note: String, checked: bool, set: impl Fn(bool) + 'static) -> Html {
    let onchange = move |event: Event| set(event.target_unchecked_into::<HtmlInputElement>().checked());
    option("check", html! { <input type="checkbox" {checked} {onchange} /> }, label, Some(note))
}

pub fn radio(group: &str, label: String, note: Option<String>, checked: bool, choose: impl Fn() + 'static) -> Html {
    let input = html! { <input type="radio" name={group.to_string()} {checked} onchange={move |_| choose()} /> };
    option("radio", input, label, note)
}

fn option(class: &'static str, input: Html, label: String, note: Option<String>) -> Html {
    html! {
        <label {class}>
            { input }
            <span class="option-text">
                <span>{ label }</span>
                if let Some(note) = note { <span class="hint">{ note }</span> }
            </span>
        </label>
    }
}

/// Passes on the text of the field that an event came from.
pub fn typed<E: AsRef<Event>>(set: impl Fn(String) + 'static) -> Callback<E> {
    Callback::from(move |event: E| set(dom::value(event.as_ref())))
}

pub fn submitted(run: impl Fn() + 'static) -> Callback<SubmitEvent> {
    Callback::from(move |event: SubmitEvent| {
        event.prevent_default();
        run();
    })
}
