//! The tools that a model can call. Each file holds one tool: its schema, its effect and its behaviour.

#![allow(clippy::result_large_err, reason = "a failure is an `Outcome` like any other, and comes once in a call")]

mod ask_user;
mod bash;
mod edit;
mod output;
mod plan;
mod printed;
pub mod read;
mod registry;
mod use_skill;
mod web;
mod write;

use async_trait::async_trait;
use deskhand_bridge::Submission;
use deskhand_models::Image;
use deskhand_process::{FileError, Job, Output};
use deskhand_protocol::{Card, Message, ProjectSettings, SourceText, ToolStatus};
use deskhand_workspace::{Actor, Workspace, path};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use ask_user::typed_answer;
pub use plan::planned;
pub use printed::{Print, Printed};
pub use registry::{call, describe, specs};
pub use web::markers::mark as mark_as_data;
pub use web::research::{Research, Shelf, Spent, is_research_tool};
pub use web::{Browser, is_page_tool};

#[async_trait(?Send)]
pub trait Host {
    fn workspace(&self) -> &Workspace;

    fn project_settings(&self) -> ProjectSettings;

    /// Runs a program as `actor`. Dropping the future ends it. What goes to `print` is not in the [`Output`].
    async fn run_printing(&self, actor: &Actor, job: Job, print: Print<'_>) -> Output;

    async fn run(&self, actor: &Actor, job: Job) -> Output {
        let printed = Printed::default();
        let rest = self.run_printing(actor, job, &|channel, bytes| printed.add(channel, bytes)).await;
        printed.with(rest)
    }

    /// Shows a card until the user answers it or the future is dropped.
    async fn ask(&self, card: Card) -> String;

    /// Waits that long, not counting the time for which a card waits for the user.
    async fn time_limit(&self, seconds: u32);

    /// The words on a scanned page, as the model reads them. An error is in words for the model.
    async fn transcribe(&self, page: Image) -> Result<String, String>;
}

/// What a call gave back. It is stored in the event log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: ToolStatus,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    /// For a view of a page: what stands for `text` and `images` once later views have outdated it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stub: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub submissions: Vec<Submission>,
    /// Those that the call read or failed to. Neither the model nor the page is sent their text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    /// Addresses that led to a source at another one, with its number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub redirects: Vec<(String, usize)>,
}

impl Outcome {
    pub fn ok(text: impl Into<String>) -> Self {
        Self {
            status: ToolStatus::Ok,
            text: text.into(),
            images: Vec::new(),
            stub: None,
            submissions: Vec::new(),
            sources: Vec::new(),
            redirects: Vec::new(),
        }
    }

    /// `text` states the fact, then the next move.
    pub fn error(text: impl Into<String>) -> Self {
        Self { status: ToolStatus::Error, ..Self::ok(text) }
    }

    pub fn denied(text: impl Into<String>) -> Self {
        Self { status: ToolStatus::Denied, ..Self::ok(text) }
    }
}

/// How a call is shown to the user.
pub struct Description {
    pub title: Message,
    pub input: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    Writes,
    Executes,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    host: &'a dyn Host,
    browser: &'a dyn Browser,
    actor: &'a Actor,
}

/// A tool is its arguments.
trait Tool: DeserializeOwned + 'static {
    const NAME: &str;
    const EFFECT: Effect;
    const ABOUT: &str;

    fn parameters() -> Value;

    fn describe(&self) -> Description;

    async fn run(self, context: Context<'_>) -> Result<Outcome, Outcome>;
}

fn file_error(file: &str) -> impl Fn(FileError) -> Outcome {
    move |error| Outcome::error(format!("{}: {error}.", path::display(file)))
}

/// The absolute form of a path argument.
fn locate(given: &str) -> Result<String, Outcome> {
    // Models on Windows projects sometimes write backslashes, which no name may hold.
    let absolute = path::from_project(&given.replace('\\', "/"));
    let is_within = |dir: &str| absolute == dir || path::is_under(&absolute, dir);
    if is_within(deskhand_process::ROOT) || is_within(deskhand_process::TMP) {
        return Ok(absolute);
    }
    Err(Outcome::error(format!(
        "{given} is outside the project. Use a path relative to the project, such as \".\", or one in /tmp."
    )))
}
