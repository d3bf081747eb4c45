//! `web_search` and `web_read`: finding pages, and reading them as numbered sources.

mod digest;
mod documents;
mod front;
mod html;
mod keeper;
mod pages;
mod passages;
mod present;
mod read;
mod search;
mod shelf;

use std::cell::Cell;
use std::collections::BTreeSet;

use async_trait::async_trait;
use deskhand_bridge::{Verb, WorkResult};
use deskhand_process::{Response, WebError};
use deskhand_protocol::{Message, ResearchSettings};

use crate::{Outcome, Tool};

pub(crate) use read::WebRead;
pub(crate) use search::WebSearch;
pub use shelf::Shelf;

/// It comes before the id of an open tab.
const TAB: &str = "tab:";
const MAX_AUTHORS: usize = 30;
const WRITE_UP: &str = "Write up what you have now, and list what is still open. The user can raise the limit in \
    Settings, or ask you to go on.";

/// What research needs of the task that it runs in.
#[async_trait(?Send)]
pub trait Research {
    fn limits(&self) -> ResearchSettings;

    fn spent(&self) -> &Spent;

    /// The sources so far.
    fn shelf(&self) -> Shelf;

    fn stored_text(&self, number: usize) -> String;

    /// Empty for a script.
    fn latest_message(&self) -> String;

    /// The absolute paths at which the model has chosen what was written.
    fn own_files(&self) -> BTreeSet<String>;

    /// Whether the user has refused a command's request to that site.
    fn is_refused(&self, url: &str) -> bool;

    /// As [`super::Browser::work`], but `None` if there is no extension.
    async fn work_if_installed(&self, verb: Verb) -> Result<Option<WorkResult>, Outcome>;

    /// Tells the user how to get the extension, once in a task.
    fn offer_extension(&self);

    /// A request of the app's own, so without cookies and subject to CORS.
    async fn fetch(&self, url: &str) -> Result<Response, WebError>;

    fn has_side_model(&self) -> bool;

    /// One request to the side model, without tools. `None` on any failure.
    async fn consult(&self, instructions: &str, question: String) -> Option<String>;

    fn show_waiting(&self, reason: Option<Message>);
}

/// What a task has used of its limits.
#[derive(Default)]
pub struct Spent {
    steps: Cell<u32>,
    pages: Cell<u32>,
}

pub fn is_research_tool(name: &str) -> bool {
    [WebSearch::NAME, WebRead::NAME].contains(&name)
}

fn take_step(research: &dyn Research) -> Result<(), Outcome> {
    let (steps, limit) = (&research.spent().steps, research.limits().steps);
    if steps.get() >= limit {
        return Err(Outcome::error(format!(
            "Nothing was done: this task has used its {limit} research steps. {WRITE_UP}"
        )));
    }
    steps.set(steps.get() + 1);
    Ok(())
}

fn pages_left(research: &dyn Research) -> usize {
    research.limits().pages.saturating_sub(research.spent().pages.get()) as usize
}

fn out_of_pages(research: &dyn Research) -> String {
    format!("This task has used its {} pages. {WRITE_UP}", research.limits().pages)
}

/// Shows what is going on until it is dropped, as it is by Stop too.
struct Waiting<'a>(&'a dyn Research);

impl<'a> Waiting<'a> {
    fn on(research: &'a dyn Research, reason: Message) -> Self {
        research.show_waiting(Some(reason));
        Self(research)
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.show_waiting(None);
    }
}

/// A site's words on one line, of at most about `bytes`.
fn one_line(text: &str, bytes: usize) -> String {
    crate::output::excerpt(&text.split_whitespace().take(bytes).collect::<Vec<_>>().join(" "), bytes)
}
