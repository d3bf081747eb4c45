//! Components.

use deskhand_protocol::{Card, Command};
use yew::prelude::*;

use crate::{
    actions::send,
    logic::catalogue::{Text, t},
    store::use_app,
};

#[derive(PartialEq, Properties)]
pub struct UnsupportedProps {
    pub missing: Vec<String>,
}

#[component]
pub fn Unsupported(props: &UnsupportedProps) -> Html {
    html! { <main>{ props.missing.join(" ") }</main> }
}

#[component]
pub fn App() -> Html {
    let app = use_app();
    let Some(Card::Approval { title, subject }) = &app.activity.card else {
        return html! { <h1>{ t("app-name") }</h1> };
    };
    let respond = |answer: &'static str| move |_| send(Command::Respond { answer: answer.into() });
    html! {
        <form data-approval="">
            <p>{ title.text() }</p><pre>{ subject }</pre>
            <button type="button" value="allow" onclick={respond("allow")}>{ t("card-allow") }</button>
            <button type="button" value="deny" onclick={respond("deny")}>{ t("card-deny") }</button>
        </form>
    }
}
