//! What the model gets of each source. Each has markers of its own, so that no page can pose as another.

use std::collections::HashSet;

use deskhand_protocol::{Message, SOURCES_DIR, Source, SourceText, ToolStatus};
use futures::{StreamExt, stream};

use super::passages::{self, Room};
use super::{Waiting, digest, one_line};
use crate::Context;
use crate::output::{MAX_OUTPUT, excerpt};
use crate::web::markers::mark;

/// The most of one source, however few there are.
const SOURCE_BYTES: usize = 9_000;
const NOTES_BYTES: usize = 1_500;
/// For a source's label and markers.
const FRAME_BYTES: usize = 160;
const DIGESTS_AT_ONCE: usize = 6;

pub enum Entry {
    Read(SourceText),
    Failed {
        source: Source,
        cause: String,
    },
    /// It gets no number.
    Unread {
        asked: String,
        status: ToolStatus,
        cause: String,
    },
}

impl Entry {
    pub fn unread(asked: String, cause: impl Into<String>) -> Self {
        Self::Unread { asked, status: ToolStatus::Error, cause: cause.into() }
    }

    pub fn denied(asked: String, cause: String) -> Self {
        Self::Unread { asked, status: ToolStatus::Denied, cause }
    }

    fn text(&self) -> &str {
        if let Self::Read(kept) = self { &kept.text } else { "" }
    }

    /// All that is shown of it but its text.
    fn head(&self) -> String {
        match self {
            Self::Read(SourceText { source, .. }) => {
                let authors = Some(one_line(&source.authors.join(", "), 80)).filter(|names| !names.is_empty());
                let publisher = source.publisher.as_ref().map(|name| one_line(name, 60));
                let date = source.date.clone().unwrap_or_else(|| "date unknown".into());
                let facts: Vec<_> = authors.into_iter().chain(publisher).chain([date]).collect();
                let (title, address) = (one_line(&source.title, 160), one_line(&source.address, 240));
                format!("{title}\n{address}\n{}", facts.join(" · ")).trim_start().into()
            }
            Self::Failed { source, .. } => one_line(&source.address, 240),
            Self::Unread { asked, .. } => one_line(asked, 240),
        }
    }

    fn cause(&self) -> String {
        match self {
            Self::Read(_) => String::new(),
            Self::Failed { cause, .. } | Self::Unread { cause, .. } => one_line(cause, 400),
        }
    }
}

pub async fn present(
    context: Context<'_>,
    mut entries: Vec<Entry>,
    question: &str,
    notes: &[String],
) -> (ToolStatus, String) {
    let research = context.browser.research();
    let mut numbers = HashSet::new();
    entries.retain(|entry| if let Entry::Read(kept) = entry { numbers.insert(kept.source.number) } else { true });
    let characters = research.limits().page_characters as usize;
    let room = Room { bytes: share(&entries), characters };
    let long = entries.iter().filter(|entry| !room.holds(entry.text())).count();
    let digesting = Message::new("research-digesting").count("pages", long);
    let _waiting = (long > 0 && research.has_side_model()).then(|| Waiting::on(research, digesting));
    let shown = stream::iter(&entries).map(|entry| show(context, entry, question, room));
    let mut parts: Vec<_> = shown.buffered(DIGESTS_AT_ONCE).collect().await;
    let mut notes: Vec<_> = notes.iter().filter(|note| !note.is_empty()).cloned().collect();
    if long > 0 {
        notes.push(format!("For more of a source, ask again with another `question`, or search {SOURCES_DIR}/N.md."));
    }
    notes.push(match numbers.is_empty() {
        true => "Nothing was read. If no source can be read, say so in your answer.".into(),
        false => "Put a source's number, as [n], right after each claim that rests on it.".into(),
    });
    parts.push(excerpt(&notes.join("\n"), NOTES_BYTES));
    let is_denied = |entry: &Entry| matches!(entry, Entry::Unread { status: ToolStatus::Denied, .. });
    let status = match numbers.is_empty() {
        false => ToolStatus::Ok,
        true if entries.iter().any(is_denied) => ToolStatus::Denied,
        true => ToolStatus::Error,
    };
    (status, parts.join("\n\n"))
}

/// The bytes of text that each source may have. What a short one leaves goes to the longer ones.
fn share(entries: &[Entry]) -> usize {
    let frames: usize = entries.iter().map(|entry| entry.head().len() + entry.cause().len() + FRAME_BYTES).sum();
    // Markers lengthen what imitates them by up to an eighth.
    let mut left = (MAX_OUTPUT - NOTES_BYTES).saturating_sub(frames) * 7 / 8;
    let mut lengths: Vec<_> = entries.iter().map(|entry| entry.text().len()).collect();
    lengths.sort_unstable();
    for (index, length) in lengths.iter().enumerate() {
        let even = left / (lengths.len() - index);
        if *length > even {
            return even.min(SOURCE_BYTES);
        }
        left -= length;
    }
    SOURCE_BYTES
}

async fn show(context: Context<'_>, entry: &Entry, question: &str, room: Room) -> String {
    let (label, body) = match entry {
        Entry::Read(SourceText { source, text }) => {
            let (form, body) = if room.holds(text) {
                ("whole", text.clone())
            } else if let Some(digest) = digest::digest(context, text, question, room).await {
                ("as a digest by another model, in which only quotations are word for word", digest)
            } else {
                ("the passages nearest to the question", passages::pick(text, question, room))
            };
            (format!("Source [{}], {form}:", source.number), body)
        }
        Entry::Failed { source, .. } => (
            format!("Source [{}] could not be read, and supports nothing. {}", source.number, entry.cause()),
            String::new(),
        ),
        Entry::Unread { .. } => (format!("Not read. {}", entry.cause()), String::new()),
    };
    format!("{label}\n{}", mark(context.browser.secret(), format!("{}\n\n{}", entry.head(), body.trim()).trim_end()))
}
