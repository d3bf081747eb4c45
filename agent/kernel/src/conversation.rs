//! One conversation's log, with its transcript kept in step.

use std::cell::{Ref, RefCell};

use deskhand_process::ShellState;
use deskhand_protocol::{Ending, Item, Message, Remedy, RunStatus};

use crate::{Event, Host, Transcript};

pub struct Conversation {
    pub id: String,
    events: RefCell<Vec<Event>>,
    transcript: RefCell<Transcript>,
}

impl Conversation {
    pub fn new(id: String, events: Vec<Event>) -> Self {
        let mut transcript = Transcript::default();
        for event in &events {
            transcript.apply(event);
        }
        Self { id, events: events.into(), transcript: transcript.into() }
    }

    pub fn events(&self) -> Ref<'_, [Event]> {
        Ref::map(self.events.borrow(), Vec::as_slice)
    }

    pub fn items(&self) -> Ref<'_, [Item]> {
        Ref::map(self.transcript.borrow(), Transcript::items)
    }

    /// The id of the latest turn.
    pub fn turn(&self) -> Option<String> {
        self.events()
            .iter()
            .rev()
            .find_map(|event| if let Event::Asked { turn, .. } = event { Some(turn.clone()) } else { None })
    }

    /// Where the agent's shell was left.
    pub fn shell(&self) -> ShellState {
        let left = |event: &Event| if let Event::ToolEnded(ended) = event { ended.shell.clone() } else { None };
        self.events().iter().rev().find_map(left).unwrap_or_default()
    }

    pub async fn append(&self, host: &dyn Host, event: Event) -> Result<(), Message> {
        let changed_from = self.transcript.borrow_mut().apply(&event);
        let index = self.events().len();
        self.events.borrow_mut().push(event);
        host.record(self, index, changed_from).await
    }

    /// Ends a run that was in progress when the tab closed. It must not be called while one really is.
    pub async fn close_interrupted(&self, host: &dyn Host) -> Result<(), Message> {
        let is_open = self
            .events()
            .iter()
            .rfind(|event| !matches!(event, Event::Noted { .. } | Event::Confirmed { .. }))
            .is_some_and(|last| !matches!(last, Event::Ended(_)));
        let Some(turn) = self.turn().filter(|_| is_open) else { return Ok(()) };
        let reason = Some(Message::new("run-interrupted").remedy(Remedy::Resume));
        self.append(
            host,
            Event::Ended(Ending {
                turn,
                status: RunStatus::Stopped,
                reason,
                evidence: Vec::new(),
                files_read: Vec::new(),
                sources: Vec::new(),
                citations: Vec::new(),
            }),
        )
        .await
    }
}
