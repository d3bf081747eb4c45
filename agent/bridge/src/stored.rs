//! What the extension's service worker and its own pages share through `chrome.storage`.

use deskhand_protocol::Message;
use serde::{Deserialize, Serialize};

use crate::engines::ENGINES;

/// No stranger's script runs on these. `docs.rs` and `github.io` are left out, since there it does.
const REFERENCE_SITES: &str = "*.wikipedia.org arxiv.org crates.io developer.mozilla.org doc.rust-lang.org \
    docs.python.org github.com npmjs.com pypi.org stackoverflow.com";

/// The key of [`Settings`] in `storage.local`, which outlasts an update.
pub const SETTINGS: &str = "settings";
pub const SETTINGS_VERSION: u32 = 1;
/// The key of the app's lent keys in `storage.session`.
pub const LENT_KEYS: &str = "keys";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub version: u32,
    /// The origin of the app.
    pub paired: Option<String>,
    /// Origins with "always for this site".
    pub trusted_sites: Vec<String>,
    /// The firewall's patterns. A denial wins, and if any is allowed then nothing else is.
    pub allowed: Vec<String>,
    pub denied: Vec<String>,
    /// The [`BROWSER_DATA`] kinds that are switched on.
    pub browser_data: Vec<String>,
    /// The ids of the search engines that are used, in the order in which they are tried.
    pub engines: Vec<String>,
    /// The address of the user's own SearXNG, or nothing.
    pub searxng: String,
    /// Patterns, as the firewall's, of the sites at which research may compose a plain address without a card.
    pub reference_sites: Vec<String>,
    /// The user has been told that research uses their cookies.
    pub research_notice_accepted: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: SETTINGS_VERSION,
            paired: None,
            trusted_sites: Vec::new(),
            allowed: Vec::new(),
            denied: Vec::new(),
            browser_data: Vec::new(),
            engines: ENGINES.iter().map(|engine| engine.id.into()).collect(),
            searxng: String::new(),
            reference_sites: REFERENCE_SITES.split(' ').map(String::from).collect(),
            research_notice_accepted: false,
        }
    }
}

/// Each kind of browser data, and the optional permission that it needs, if any.
pub const BROWSER_DATA: [(&str, Option<&str>); 9] = [
    ("windows", None),
    ("groups", None),
    ("closed", Some("sessions")),
    ("history", Some("history")),
    ("downloads", Some("downloads")),
    ("reading_list", Some("readingList")),
    ("bookmarks", Some("bookmarks")),
    ("extensions", Some("management")),
    ("clear", Some("browsingData")),
];

/// The page `card.html#ID` reads its [`Card`] from this key of `storage.session`.
pub fn card_key(id: &str) -> String {
    format!("card:{id}")
}

/// It writes its [`Answer`] to this one. The worker closes the window, and a closed window is a denial.
pub fn answer_key(id: &str) -> String {
    format!("answer:{id}")
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub title: Message,
    pub explanation: Option<Message>,
    /// A label and its value. Values may come from a site or a model, so they are shown as plain text.
    pub facts: Vec<(Message, String)>,
    pub warning: Option<Message>,
    /// Whether it has a field for a password.
    pub takes_password: bool,
    /// The buttons. `Allow` and `Deny` are always among them.
    pub choices: Vec<(Choice, Message)>,
}

/// Its name in JSON is the `value` of its button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Allow,
    Task,
    Always,
    Deny,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub choice: Choice,
    #[serde(default)]
    pub password: String,
}
