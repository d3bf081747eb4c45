//! The agent loop, over an append-only log of events.
//!
//! What the user sees ([`Transcript`]), what the model is sent, and the evidence check are all folds over that log.

mod act;
mod browser;
mod context;
mod conversation;
mod event;
mod evidence;
mod network;
mod prompt;
mod registry;
mod run;
mod scans;
pub mod sources;
mod stop;
mod title;
mod transcript;
mod views;

use async_trait::async_trait;
use deskhand_models::{Progress, Transport};
use deskhand_protocol::{Message, Settings};

pub use act::{call_tool, exec, exec_printing, outcome_notices};
pub use browser::{Browsing, Extension, SCRIPT_AUTHOR};
pub use conversation::Conversation;
pub use event::{Event, Prompt, Stored};
pub use evidence::confirm_citation;
pub use network::{Network, Web};
pub use prompt::AGENTS_FILE;
pub use registry::npm_config;
pub use run::run;
pub use scans::transcribe;
pub use stop::StopSignal;
pub use title::{first_words, name_conversation};
pub use transcript::Transcript;

#[async_trait(?Send)]
pub trait Host: deskhand_tools::Host {
    fn transport(&self) -> &dyn Transport;

    fn extension(&self) -> &dyn Extension;

    fn browsing(&self) -> &Browsing;

    fn network(&self) -> &Network;

    fn web(&self) -> &dyn Web;

    fn settings(&self) -> Settings;

    /// Stores the conversation's event number `index`. Its transcript has changed from item `changed_from`.
    async fn record(&self, conversation: &Conversation, index: usize, changed_from: usize) -> Result<(), Message>;

    fn progress(&self, conversation: &Conversation, progress: Progress);

    /// Says why nothing seems to happen, or with `None` stops saying so.
    fn show_waiting(&self, reason: Option<Message>);

    /// The messages that the user has sent since the last call.
    fn take_queued(&self) -> Vec<Prompt>;

    /// Called after anything that may have changed the draft or the folder.
    fn files_changed(&self);

    fn notify(&self, notice: Message);
}
