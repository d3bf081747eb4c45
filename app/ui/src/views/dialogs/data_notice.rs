//! What leaves the computer, and what does not. Nothing is sent until this is accepted.

use serde_json::json;
use yew::prelude::*;

use crate::{
    actions::{close_dialog, settings},
    logic::catalogue::t,
    views::widgets::{Icon, button},
};

pub fn view() -> Html {
    let fact = |icon: Icon, title: String, body: String| {
        html! {
            <li>
                <span class="tile-icon">{ icon.html() }</span>
                <span class="tile-text"><strong>{ title }</strong><span>{ body }</span></span>
            </li>
        }
    };
    let accept = button(t("data-notice-accept"), || {
        close_dialog();
        settings::set(json!({ "dataNoticeAccepted": true }));
    });
    html! {
        <>
            <ul class="dialog-body facts">
                { fact(Icon::COMPUTER, t("data-notice-local-title"), t("data-notice-local")) }
                { fact(Icon::EXTERNAL, t("data-notice-sent-title"), t("data-notice-sent")) }
                { fact(Icon::LOCK, t("data-notice-private-title"), t("data-notice-private")) }
            </ul>
            <footer>{ accept.look("primary").autofocus().html() }</footer>
        </>
    }
}
