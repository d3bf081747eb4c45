//! Acting on a citation, and keeping the citation library.

use deskhand_protocol::{Citation, Command, Message, Source};

use super::{attempt, conversations, report, send, show_dialog};
use crate::{
    browser::{dom, engine},
    logic::{
        catalogue::{Text, t},
        citations,
        state::{Confirmation, Dialog, Tone},
    },
};

pub fn confirm(turn: String, index: usize) {
    attempt(async move {
        engine::call::<()>(Command::ConfirmCitation { turn, index }).await?;
        report(Message::new("citation-confirmed"), Tone::Success);
        super::rescue_focus();
        Ok(())
    });
}

pub fn correct(citation: &Citation) {
    conversations::quote(citations::correction(citation));
}

pub fn save(sources: Vec<Source>) {
    send(Command::SaveSources(sources));
}

pub fn remove(address: String) {
    send(Command::RemoveSources { address: Some(address) });
}

pub fn download(references: &str) {
    dom::download(&format!("{}.txt", t("library-references")), &format!("{references}\n").into());
}

pub fn confirm_clearing(count: usize) {
    show_dialog(Dialog::Confirm(Box::new(Confirmation {
        title: t("library-clear-title"),
        consequence: Message::new("library-clear-body").count("count", count).text(),
        verb: t("library-clear"),
        command: Command::RemoveSources { address: None },
    })));
}
