//! How far the latest requests got. One that is sent again after a restart takes up from here, and repeats nothing.

use std::cell::RefCell;

use deskhand_bridge::WorkResult;
use serde::{Deserialize, Serialize};

use crate::chrome;
use crate::failure::{Failure, Result};

const KEPT: usize = 16;
const KEPT_CONTENT_BYTES: usize = 40_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    request: String,
    /// The index of the next action.
    pub next: usize,
    /// Input may have reached the page for that action.
    pub is_acting: bool,
    pub is_finished: bool,
    pub result: WorkResult,
}

thread_local! {
    static ENTRIES: RefCell<Option<Vec<Progress>>> = RefCell::default();
}

pub async fn progress(request: &str) -> Progress {
    if ENTRIES.with_borrow(Option::is_none) {
        let stored = chrome::load("session", "journal").await.unwrap_or_default();
        ENTRIES.with_borrow_mut(|entries| _ = entries.get_or_insert(stored));
    }
    let known = ENTRIES.with_borrow(|entries| entries.iter().flatten().find(|it| it.request == request).cloned());
    known.unwrap_or_else(|| Progress { request: request.into(), ..Progress::default() })
}

impl Progress {
    pub fn advance(&mut self) {
        (self.next, self.is_acting) = (self.next + 1, false);
    }

    /// Session storage is small, so files are not kept.
    pub fn summary(&self) -> Self {
        let WorkResult { status, content, note, url, submissions, downloads, .. } = &self.result;
        let lost =
            if downloads.is_empty() { "" } else { "Files that were downloaded have been lost. Get them again. " };
        let result = WorkResult {
            status: *status,
            content: content[..content.floor_char_boundary(KEPT_CONTENT_BYTES)].into(),
            note: format!("{lost}{note}"),
            url: url.clone(),
            submissions: submissions.clone(),
            ..WorkResult::default()
        };
        Self { request: self.request.clone(), result, ..*self }
    }
}

pub async fn record(progress: Progress) -> Result<()> {
    let stored = ENTRIES.with_borrow_mut(|entries| {
        let entries = entries.get_or_insert_default();
        entries.retain(|entry| entry.request != progress.request);
        entries.push(progress);
        entries.drain(..entries.len().saturating_sub(KEPT));
        chrome::store("session", "journal", entries)
    });
    let unrecorded = "The extension could not record its progress, so it stopped. Ask the user to restart the browser.";
    stored.await.map(drop).map_err(|words| Failure::error(unrecorded).quoting(words))
}
