//! News and problems, shown where they happened with the button that deals with them.

use deskhand_protocol::{Message, Remedy};
use yew::prelude::*;

use super::{Button, Icon, button};
use crate::{
    actions,
    logic::{
        catalogue::{Text, t},
        state::Tone,
    },
};

pub fn callout(tone: Tone, body: Html, buttons: Vec<Button>) -> Html {
    let (class, icon) = match tone {
        Tone::Success => ("success", Icon::DONE),
        Tone::Info => ("info", Icon::INFO),
        Tone::Warning => ("warning", Icon::ALERT),
        Tone::Error => ("error", Icon::ALERT),
    };
    html! {
        <div class={classes!("callout", class)}>
            { icon.html() }
            <div class="callout-main">
                <div class="callout-body">{ body }</div>
                if !buttons.is_empty() {
                    <div class="buttons">{ for buttons.into_iter().map(|button| button.look("small").html()) }</div>
                }
            </div>
        </div>
    }
}

pub fn message_callout(tone: Tone, message: &Message, further: Option<Button>) -> Html {
    let body = html! {
        <>
            <p>{ message.text() }</p>
            if let Some(detail) = &message.detail {
                <details class="disclosure">
                    <summary>{ t("show-details") }{ Icon::CHEVRON.html() }</summary>
                    <pre>{ detail }</pre>
                </details>
            }
        </>
    };
    callout(tone, body, message.remedy.map(remedy_button).into_iter().chain(further).collect())
}

fn remedy_button(remedy: Remedy) -> Button {
    let label = match remedy {
        Remedy::ConnectModel => t("remedy-model-settings"),
        Remedy::AcceptDataNotice => t("read-data-notice"),
        Remedy::Resume => t("resume"),
        Remedy::GrantAccess => t("grant-access"),
        Remedy::InstallExtension => t("remedy-extension"),
        Remedy::ReviewChanges => t("review-changes"),
    };
    button(label, move || actions::remedy(remedy))
}
