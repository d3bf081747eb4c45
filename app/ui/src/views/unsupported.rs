//! What a browser that cannot run Deskhand is told.

use yew::prelude::*;

use super::widgets::logo;
use crate::logic::catalogue::t;

#[derive(PartialEq, Properties)]
pub struct UnsupportedProps {
    pub missing: Vec<String>,
}

#[component]
pub fn Unsupported(props: &UnsupportedProps) -> Html {
    html! {
        <main class="splash">
            { logo() }
            <h1>{ t("unsupported-title") }</h1>
            <p>{ t("unsupported-lead") }</p>
            <ul>{ for props.missing.iter().map(|feature| html! { <li>{ feature }</li> }) }</ul>
            <p>{ t("unsupported-advice") }</p>
        </main>
    }
}
