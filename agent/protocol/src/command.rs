//! What the page can ask for, and what it is told.

use serde::{Deserialize, Serialize};

use crate::{
    Activity, Changes, ConversationSummary, Item, Message, ModelSettings, OpenProject, Project, ProjectSettings,
    Settings, Source,
};

/// A command replies with `()` unless its comment names a type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Must be the first command. Keys are included; the engine never stores them.
    Configure(Settings),

    /// `Vec<String>`.
    ListModels(ModelSettings),
    /// `Message`, saying what worked.
    TestModel(ModelSettings),
    /// `Vec<LocalServer>`.
    FindLocalServers,

    /// Opens the directory handle in the payload. Every way of opening a project starts a new conversation.
    OpenFolder,
    /// `Opened`.
    OpenProject {
        id: String,
    },
    /// Makes and opens a project that is kept in the browser, empty or with the sample files.
    CreateProject {
        name: String,
        sample: bool,
    },
    /// Forgets a project with its conversations, draft and journal. A granted folder is left as it is.
    RemoveProject {
        id: String,
    },
    ConfigureProject(ProjectSettings),

    NewConversation,
    OpenConversation {
        id: String,
    },
    RenameConversation {
        id: String,
        title: String,
    },
    DeleteConversation {
        id: String,
    },
    /// `Vec<Item>`, for export.
    ReadConversation {
        id: String,
    },
    /// `Vec<String>`: the ids of this project's conversations whose title or text holds `query`.
    SearchConversations {
        query: String,
    },

    /// The user says that a citation holds. `index` is its place in that turn's ending, in the conversation on show.
    ConfirmCitation {
        turn: String,
        index: usize,
    },
    /// `Vec<Source>`: the citation library. It and the next three need no open project.
    ListSources,
    /// A source takes the place of a saved one with the same address.
    SaveSources(Vec<Source>),
    /// No `address` means all.
    RemoveSources {
        address: Option<String>,
    },
    /// `String`: the library's references, one a line.
    FormatSources(CitationStyle),

    /// `Answer`, once the run ends. During a run the message is queued, and gets that run's answer.
    Ask {
        text: String,
        attachments: Vec<String>,
    },
    /// `Answer`. Carries on after a pause, stop or failure.
    Resume,
    /// Takes back a queued message.
    Unqueue {
        index: usize,
    },
    /// Answers the card of [`Activity`].
    Respond {
        answer: String,
    },
    Stop,
    /// `ExecResult`.
    Exec {
        script: String,
        cwd: Option<String>,
    },
    /// `ToolResult`.
    Tool {
        name: String,
        args: serde_json::Value,
    },

    /// Answers [`Update::ToExtension`]. It needs no open project, and never waits behind another command.
    FromExtension {
        id: String,
        /// The JSON of the bridge's `FromExtension::Reply`, or `None` if the extension is missing or cannot be reached.
        reply: Option<String>,
    },

    /// `Exited`. Runs a line of the user's terminal, whose output comes as [`Update::Printed`].
    Terminal {
        script: String,
        columns: u16,
    },
    /// Ctrl+C in the terminal.
    Interrupt,
    /// `Vec<String>`: the whole words that begin with `prefix`. A directory ends in `/`.
    Complete {
        kind: WordKind,
        prefix: String,
    },

    /// `Vec<FileEntry>`, directories first. The project's root is `""`.
    ListFiles {
        path: String,
    },
    /// `Vec<String>`: the best matches among file paths, for `@` mentions.
    FindFiles {
        query: String,
    },
    /// `Preview`.
    Preview {
        /// Asks for the text of a file that could be drawn.
        #[serde(default)]
        as_text: bool,
        path: String,
    },
    /// The reply's payload is a `Uint8Array` of the file, as the draft has it.
    ReadFile {
        path: String,
    },
    /// The reply's payload is a `Uint8Array` of a zip of these files and directories.
    ReadZip {
        paths: Vec<String>,
    },
    /// Puts the `Uint8Array` in the payload into the project at once, where it can be undone.
    Upload {
        path: String,
    },
    /// `String`: the path under `/tmp` where the `Uint8Array` in the payload now is, to pass to `Ask`.
    Attach {
        name: String,
    },
    /// Looks for changes made outside, then sends [`Update::Changes`] and [`Update::Files`].
    Refresh,

    /// `Diff` of a file in the draft or, given its id, in an applied change.
    Diff {
        path: String,
        applied: Option<String>,
    },
    /// No `paths` means all. A conflict is an error that changes nothing, unless `overwrite` is set.
    Apply {
        paths: Option<Vec<String>>,
        overwrite: bool,
    },
    Discard {
        paths: Option<Vec<String>>,
    },
    /// No `applied` means the latest that is not undone.
    Undo {
        applied: Option<String>,
        paths: Option<Vec<String>>,
    },
    Redo {
        applied: String,
        paths: Option<Vec<String>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExecResult {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exited {
    pub exit_code: i32,
    pub cwd: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WordKind {
    Command,
    Variable,
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CitationStyle {
    Apa,
    Mla,
    Chicago,
    Gb7714,
    Plain,
}

impl CitationStyle {
    /// As `office cite` knows it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Apa => "apa",
            Self::Mla => "mla",
            Self::Chicago => "chicago",
            Self::Gb7714 => "gb-t-7714",
            Self::Plain => "plain",
        }
    }
}

/// Updates that a command causes are posted before its reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    /// Most recently opened first. Sent after the first `Configure` and at each change.
    Projects(Vec<Project>),
    Project(Option<OpenProject>),
    /// The open project's conversations, latest first. A conversation is listed from its first message.
    Conversations(Vec<ConversationSummary>),
    /// The conversation on show is `id`, and its items from index `from` onward are now `items`.
    Transcript {
        id: String,
        from: usize,
        items: Vec<Item>,
    },
    /// More of the reply that conversation `id` is receiving.
    Streamed {
        id: String,
        thinking: String,
        text: String,
    },
    /// What was streamed is now in the transcript, or void.
    StreamEnded,
    /// More output of the terminal's command. After a `gap`, some before it was too much to show.
    Printed {
        text: String,
        gap: bool,
    },
    Activity(Activity),
    Changes(Changes),
    /// Files may have changed, so listings and previews are stale.
    Files,
    /// The citation library has changed.
    SavedSources,
    /// News that belongs to no command, such as an apply that was finished after a crash.
    Notice(Message),
    /// For the page to pass on, since a worker cannot reach the extension. [`Command::FromExtension`] answers it.
    ToExtension {
        id: String,
        /// The JSON of the bridge's `Request`.
        request: String,
    },
}
