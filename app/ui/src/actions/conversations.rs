//! Writing to the agent, and looking after conversations.

use deskhand_protocol::{Command, ConversationSummary, Item, Message};
use serde::de::IgnoredAny;

use super::{attempt, send, show_dialog, show_sidebar};
use crate::{
    browser::{
        dom, engine,
        storage::{self, Unsent},
    },
    logic::{
        catalogue::{Text, t},
        export,
        state::{Confirmation, Dialog},
    },
    store,
};

pub const COMPOSER: &str = "#composer";

pub fn start_new() {
    send(Command::NewConversation);
    show_sidebar(false);
    dom::focus_soon(COMPOSER);
}

pub fn open(id: String) {
    send(Command::OpenConversation { id });
    show_sidebar(false);
}

/// Sends `text` with the attachments. If the engine refuses, both come back to the composer.
pub fn ask(text: String) {
    let attachments = store::state().attachments.clone();
    store::change(|state| state.attachments.clear());
    let answer = engine::call::<IgnoredAny>(Command::Ask { text: text.clone(), attachments: attachments.clone() });
    attempt(async move {
        answer.await.map(drop).inspect_err(|_| {
            // A crash fails the call too, but by then the message is in the conversation.
            if !store::state().crashed {
                store::change(|state| {
                    state.attachments.extend(attachments);
                    state.returned.push(text);
                });
            }
        })
    });
}

/// Answers the card on show. It goes at once, so that a second press cannot answer the next one.
pub fn respond(answer: &str) {
    if store::state().activity.card.is_some() {
        store::change(|state| state.activity.card = None);
        send(Command::Respond { answer: answer.into() });
        dom::focus(COMPOSER);
    }
}

/// Moves a queued message back to the composer.
pub fn unqueue(index: usize) {
    send(Command::Unqueue { index });
    store::change(|state| state.returned.extend(state.activity.queued.get(index).cloned()));
    dom::focus(COMPOSER);
}

pub fn quote(quotation: String) {
    // On a narrow screen the pane covers the composer.
    let is_covered = dom::find(COMPOSER).is_none_or(|composer| composer.offset_width() == 0);
    store::change(|state| {
        state.quotations.push(quotation);
        state.pane.take_if(|_| is_covered);
    });
}

pub fn take_quotations() -> Vec<String> {
    let mut quotations = Vec::new();
    store::change(|state| quotations.append(&mut state.quotations));
    quotations
}

pub fn take_returned() -> Vec<String> {
    let mut returned = Vec::new();
    store::change(|state| returned.append(&mut state.returned));
    returned
}

/// Brings back the attachments that were waiting in `project`, and returns the text.
pub fn restore_unsent(project: &str) -> String {
    let Unsent { text, attachments } = storage::unsent(project);
    store::change(|state| state.attachments = attachments);
    text
}

pub fn keep_unsent(project: &str, text: String) {
    storage::save_unsent(project, &Unsent { text, attachments: store::state().attachments.clone() });
}

pub fn detach(path: &str) {
    store::change(|state| state.attachments.retain(|attached| attached != path));
}

pub fn export(summary: ConversationSummary) {
    attempt(async move {
        let items: Vec<Item> = engine::call(Command::ReadConversation { id: summary.id }).await?;
        dom::download(&export::file_name(&summary.title), &export::markdown(&summary.title, &items).into());
        Ok(())
    });
}

pub fn confirm_deletion(summary: ConversationSummary) {
    show_dialog(Dialog::Confirm(Box::new(Confirmation {
        title: t("delete-conversation-title"),
        consequence: Message::new("delete-conversation-body").with("title", summary.title).text(),
        verb: t("delete"),
        command: Command::DeleteConversation { id: summary.id },
    })));
}
