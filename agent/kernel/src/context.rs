//! The log as the model is sent it. A longer log only ever adds to the end, which keeps provider caches warm.

use deskhand_models::{Reply, Turn};
use deskhand_protocol::ToolStatus;

use crate::{Event, Prompt};

pub const UNFINISHED: &str =
    "This call was stopped before it gave a result. Check what it had done before you repeat it.";

pub fn turns(events: &[Event]) -> Vec<Turn> {
    // Signed thinking is bound to the prompt and tools that it was made under, and is refused under others.
    let briefed = events.iter().rposition(|event| matches!(event, Event::Briefed { .. })).unwrap_or(0);
    let mut turns = Vec::new();
    let mut open_calls: Vec<String> = Vec::new();
    // Nothing may come between a call and its result, so notes wait.
    let mut notes = Vec::new();
    for (index, event) in events.iter().enumerate() {
        if !matches!(event, Event::ToolEnded(_) | Event::Noted { .. }) {
            let unfinished =
                |call_id| Turn::ToolResult { call_id, text: UNFINISHED.into(), images: Vec::new(), is_error: true };
            turns.extend(open_calls.drain(..).map(unfinished));
            turns.append(&mut notes);
        }
        match event {
            Event::Asked { prompt, .. } => turns.push(Turn::User(with_attachments(prompt))),
            Event::Resumed if matches!(turns.last(), Some(Turn::Assistant(_))) => {
                turns.push(from_deskhand("Carry on from where you stopped."))
            }
            Event::Replied(reply) => {
                open_calls = reply.calls.iter().map(|call| call.id.clone()).collect();
                turns.push(Turn::Assistant(Reply {
                    native: reply.native.clone().filter(|_| index > briefed),
                    ..reply.clone()
                }));
            }
            Event::ToolEnded(ended) if open_calls.contains(&ended.call) => {
                open_calls.retain(|call| *call != ended.call);
                let (text, images) = (ended.outcome.text.clone(), ended.outcome.images.clone());
                turns.push(Turn::ToolResult {
                    call_id: ended.call.clone(),
                    text,
                    images,
                    is_error: ended.outcome.status != ToolStatus::Ok,
                });
            }
            Event::Rejected { feedback } => turns.push(from_deskhand(feedback)),
            Event::Noted { text } => notes.push(from_deskhand(text)),
            Event::Briefed { .. } | Event::Resumed | Event::ToolEnded(_) | Event::Ended(_) => {}
        }
    }
    turns.append(&mut notes);
    turns
}

fn from_deskhand(text: &str) -> Turn {
    Turn::User(format!("[From Deskhand, not the user] {text}"))
}

fn with_attachments(prompt: &Prompt) -> String {
    if prompt.attachments.is_empty() {
        return prompt.text.clone();
    }
    let files: Vec<_> = prompt.attachments.iter().map(|file| format!("{file:?}")).collect();
    format!("{}\n\n[Attached, for you to read: {}]", prompt.text, files.join(", "))
}
