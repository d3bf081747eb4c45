//! A conversation as the page shows it.

use serde::{Deserialize, Serialize};

use crate::{Citation, Message, Source};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    User {
        text: String,
        attachments: Vec<String>,
    },
    /// `withdrawn` marks an answer that failed the evidence check and went back to the model.
    Reply {
        thinking: String,
        text: String,
        withdrawn: bool,
    },
    Step(Step),
    /// The checklist. It appears once in a turn, and changes in place.
    Plan(Vec<PlanItem>),
    Notice(Message),
    End(Ending),
}

/// One tool call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub tool: String,
    pub title: Message,
    /// The script, the text written or the edit.
    pub input: String,
    /// `None` while it runs.
    pub result: Option<ToolResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub status: ToolStatus,
    /// What the model is given.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToolStatus {
    Ok,
    Error,
    Denied,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanItem {
    pub step: String,
    pub status: PlanStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlanStatus {
    Todo,
    Doing,
    Done,
}

/// How a turn ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub turn: String,
    pub status: RunStatus,
    /// Present for every status but `Done`.
    pub reason: Option<Message>,
    pub evidence: Vec<Evidence>,
    pub files_read: Vec<String>,
    /// The conversation's sources so far, by number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// Those of the answer, then those of each report that the turn wrote. `[1, 2]` gives two.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<Citation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunStatus {
    Done,
    Paused,
    Stopped,
    Failed,
}

/// One claim of an answer, and what code found when it tested it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Names the claim and the finding, such as "report.xlsx was written and opens".
    pub finding: Message,
    pub holds: bool,
    /// The file that the claim is about, if it exists.
    pub path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub text: String,
    pub ending: Ending,
}

/// Something that the run waits on the user for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Card {
    /// Answered with `allow` or `deny`. `subject` is the exact command.
    Approval { title: Message, subject: String },
    /// Answered with an option or the user's own words.
    Question { question: String, options: Vec<String> },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    /// The conversation whose run is in progress.
    pub running: Option<String>,
    /// Messages that the model gets after its current step.
    pub queued: Vec<String>,
    pub card: Option<Card>,
    /// Why nothing seems to happen, such as a wait before a retry.
    pub waiting: Option<Message>,
}
