//! The work that the extension does, and what it gives back.

use deskhand_protocol::ToolStatus;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    /// Loads `url` in the task's own tab, or in a new one. That tab becomes the one worked on.
    Open {
        url: String,
        new_tab: bool,
    },
    Read(Reading),
    Act(Vec<Action>),
    ListTabs,
    SwitchTab(i64),
    CloseTab(i64),
    /// The arguments of the tool `browser_data`.
    BrowserData(serde_json::Value),
    /// Gives [`WorkResult::hits`]. It leaves the worked tab alone.
    Search(String),
    /// Reads each address in a background tab, or in the tab that already shows it, and gives [`WorkResult::articles`]
    /// in the same order. It leaves the worked tab alone.
    Gather(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub mode: Mode,
    /// Searches the whole page. For `Rows`, it picks the table or list that holds this text.
    pub find: Option<String>,
    /// From 1: a part of the whole page, or for `Rows` the number of a table or list.
    pub part: Option<usize>,
    /// For `Rows`, it picks the table or list that has the most of these columns.
    pub columns: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Elements,
    Text,
    /// Gives [`WorkResult::rows`], and in `content` a line on each table and list of the page.
    Rows,
    Forms,
    Selection,
    Screenshot,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Action {
    pub action: ActionKind,
    #[serde(rename = "ref")]
    pub target: Option<u32>,
    pub value: Option<String>,
    /// For `Upload`.
    pub files: Vec<File>,
    /// The app found that `value` may come from the user's folder.
    pub is_from_folder: bool,
    /// The origin that a second opinion found the user meant this value or these files for.
    pub meant_for: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    #[default]
    Click,
    DoubleClick,
    RightClick,
    Hover,
    /// Replaces the content. For a password the value is `{{password}}`, and the user types it into a card.
    Type,
    /// The value is an option's label.
    Select,
    /// Sets a checkbox, radio button or switch: the value is `true` (the default) or `false`.
    Check,
    /// The value is a key, such as `Enter` or `Control+a`. The ref is optional.
    Press,
    /// The value is `down` (the default), `up`, `left`, `right`, `top` or `bottom`. With only a ref, shows that element.
    Scroll,
    /// The value is the ref to drop on, or an offset in pixels such as `120,0`.
    Drag,
    /// Answers a dialog of the browser: the value is `accept`, `dismiss`, or the text for a prompt.
    Dialog,
    Back,
    Forward,
    Reload,
    /// The value is text to wait for, or a number of seconds.
    Wait,
    Upload,
    /// Clicks the ref and takes the file that comes, or with no ref the file that the tab shows.
    Download,
    /// The value is a passage. With none, clears all highlights.
    Highlight,
    /// The value is JavaScript. It always asks.
    Script,
    /// Lets the user sign in or solve a captcha, and waits until they are done.
    HandOver,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    /// From a site it is untrusted, and may be no valid file name.
    pub name: String,
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub file: File,
    /// The index of the action that brought it, if any did.
    pub action: Option<usize>,
    /// A document that the browser would have shown, such as a PDF, and that nobody asked to keep.
    pub is_for_reading: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub header: Vec<String>,
    /// Each is as long as the header.
    pub rows: Vec<Vec<String>>,
}

/// A search result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hit {
    pub url: String,
    pub title: String,
    pub snippet: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Article {
    /// Where the address led.
    pub url: String,
    pub title: String,
    pub authors: Vec<String>,
    pub publisher: Option<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, only if the page states it.
    pub date: Option<String>,
    /// The main text, as Markdown.
    pub text: String,
    /// In place of the text, for a PDF or another file.
    pub file: Option<File>,
    /// Why it could not be read, in the extension's own words.
    pub failure: Option<String>,
    /// The failure is the user's refusal, or their firewall.
    pub is_denied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkResult {
    pub status: ToolStatus,
    /// Anything that holds a site's words. The model gets it marked as data.
    pub content: String,
    /// The extension's own words for the model, such as the cause of a failure and the next move. No site's words.
    pub note: String,
    /// The address of the tab that is worked on.
    pub url: Option<String>,
    /// Whether `content` holds a view of the page, which a later one outdates.
    pub is_view: bool,
    pub rows: Option<Rows>,
    pub hits: Vec<Hit>,
    pub articles: Vec<Article>,
    pub downloads: Vec<Download>,
    pub screenshot: Option<File>,
    /// Each action that submitted a form or that needed Allow, in order.
    pub submissions: Vec<Submission>,
    /// Origins at which the user has refused something in this task.
    pub refused_sites: Vec<String>,
    /// Nothing was done, since sensitive actions are not `meant_for` this origin. The app sends the call again.
    pub wants_opinion: Option<String>,
}

impl Default for WorkResult {
    fn default() -> Self {
        Self {
            status: ToolStatus::Ok,
            content: String::new(),
            note: String::new(),
            url: None,
            is_view: false,
            rows: None,
            hits: Vec::new(),
            articles: Vec::new(),
            downloads: Vec::new(),
            screenshot: None,
            submissions: Vec::new(),
            refused_sites: Vec::new(),
            wants_opinion: None,
        }
    }
}

/// What the page showed after something was sent. It is stored in the event log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub site: String,
    pub outcome: Sent,
    /// The start of what appeared.
    pub shown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sent {
    /// The page moved on or changed, and marks no field as wrong.
    Accepted,
    /// A field is marked as wrong, or the server answered with an error.
    Rejected,
    NothingHappened,
    /// The user said no.
    Refused,
}
