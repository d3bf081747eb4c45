//! The log as the model is sent it. A longer log adds to the end, which keeps provider caches warm. The one exception
//! is [`Event::ViewsDropped`].

use deskhand_models::{Reply, Turn};
use deskhand_protocol::ToolStatus;

use crate::{Event, Prompt, views};

pub const UNFINISHED: &str =
    "This call was stopped before it gave a result. Check what it had done before you repeat it.";

pub fn turns(events: &[Event]) -> Vec<Turn> {
    // Signed thinking is bound to all that came before it, and is refused once any of that has changed.
    let is_change = |event: &Event| matches!(event, Event::Briefed { .. } | Event::ViewsDropped { .. });
    let changed = events.iter().rposition(is_change).unwrap_or(0);
    let views_from = views::kept_from(events);
    let mut turns = Vec::new();
    let mut open_calls: Vec<String> = Vec::new();
    // Nothing may come between a call and its result, so notes wait.
    let mut notes = Vec::new();
    for (index, event) in events.iter().enumerate() {
        if !matches!(event, Event::ToolEnded(_) | Event::Noted { .. } | Event::Confirmed { .. }) {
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
                    native: reply.native.clone().filter(|_| index > changed),
                    ..reply.clone()
                }));
            }
            Event::ToolEnded(ended) if open_calls.contains(&ended.call) => {
                open_calls.retain(|call| *call != ended.call);
                let (text, images) = match &ended.outcome.stub {
                    Some(stub) if index < views_from => (stub.clone(), Vec::new()),
                    _ => (ended.outcome.text.clone(), ended.outcome.images.clone()),
                };
                turns.push(Turn::ToolResult {
                    call_id: ended.call.clone(),
                    text,
                    images,
                    is_error: ended.outcome.status != ToolStatus::Ok,
                });
            }
            Event::Rejected { feedback } => turns.push(from_deskhand(feedback)),
            Event::Noted { text } => notes.push(from_deskhand(text)),
            Event::Briefed { .. }
            | Event::ViewsDropped { .. }
            | Event::Resumed
            | Event::ToolEnded(_)
            | Event::Confirmed { .. }
            | Event::Ended(_) => {}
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
