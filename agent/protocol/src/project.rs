//! Projects and their conversations, as listed.

use serde::{Deserialize, Serialize};

use crate::ProjectSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub id: String,
    pub name: String,
    /// False for a project that is kept in the browser.
    pub has_folder: bool,
    pub is_sample: bool,
    pub opened_ms: u64,
    pub settings: ProjectSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenProject {
    pub project: Project,
    pub has_agents_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Opened {
    Yes,
    /// The reply's payload is the folder's handle. Call `requestPermission` on it from a click, then open again.
    NeedsPermission,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConversationSummary {
    pub id: String,
    pub project: String,
    pub title: String,
    pub updated_ms: u64,
}
