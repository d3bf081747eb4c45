//! The event log's format. Names here are stored, so they are added to and never changed.

use deskhand_models::{Reply, ToolCall};
use deskhand_process::ShellState;
use deskhand_protocol::{Ending, Message};
use deskhand_tools::Outcome;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// The system prompt and the tools from here on. Logged only when they change.
    Briefed {
        system: String,
        tools: Vec<String>,
    },
    /// Begins a turn, or joins the one that is running.
    Asked {
        turn: String,
        prompt: Prompt,
    },
    Resumed,
    Replied(Reply),
    ToolEnded(ToolEnded),
    /// The last reply was not accepted as the answer, for the reason given to the model.
    Rejected {
        feedback: String,
    },
    /// Something that the model should know at its next call, such as an undo.
    Noted {
        text: String,
    },
    /// From here on, the model gets a stub for each view of a page in the events below this index.
    ViewsDropped {
        before: usize,
    },
    Ended(Ending),
    /// The user has said that this one of a turn's citations holds.
    Confirmed {
        turn: String,
        index: usize,
    },
}

impl Event {
    /// Stands in for an event that is missing or damaged.
    pub fn lost() -> Self {
        Self::Noted { text: "A part of this conversation could not be read from storage.".into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub text: String,
    pub attachments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolEnded {
    pub call: String,
    pub outcome: Outcome,
    /// Absolute paths.
    pub read: Vec<String>,
    pub written: Vec<String>,
    /// Present if the call changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shell: Option<ShellState>,
}

/// Each call that ended, with its end.
pub fn ended_calls(events: &[Event]) -> impl Iterator<Item = (&ToolCall, &ToolEnded)> {
    // Calls end in the order in which they were made. Their ids are the model's, and may repeat.
    let mut open = [].iter();
    events.iter().filter_map(move |event| match event {
        Event::Replied(reply) => {
            open = reply.calls.iter();
            None
        }
        Event::ToolEnded(ended) => Some((open.find(|call| call.id == ended.call)?, ended)),
        _ => None,
    })
}

/// An event as it is stored.
#[derive(Serialize, Deserialize)]
pub struct Stored<E> {
    version: u32,
    ms: u64,
    event: E,
}

impl Stored<Event> {
    pub fn encode(event: &Event, ms: u64) -> String {
        serde_json::to_string(&Stored { version: VERSION, ms, event }).unwrap_or_default()
    }

    /// A damaged record becomes a note, so that it hides none of the others.
    pub fn decode(json: &str) -> Result<Event, Message> {
        if serde_json::from_str::<Stored<serde::de::IgnoredAny>>(json).is_ok_and(|stored| stored.version > VERSION) {
            return Err(Message::new("storage-newer"));
        }
        Ok(serde_json::from_str::<Self>(json).map_or_else(|_| Event::lost(), |stored| stored.event))
    }
}
