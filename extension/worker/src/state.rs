//! What the worker knows of tasks and tabs. It is kept in session storage, since the worker may be stopped at any time.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use deskhand_bridge::{Download, Task};
use deskhand_page::{Outline, Refs};
use deskhand_policy::RiskKind;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::chrome;
use crate::failure::Failure;
use crate::research::leave::Pass;
use crate::tab::reuse::Kept;

const KEY: &str = "state";
const KEPT_THREADS: usize = 8;
const SAVED_LINKS: usize = 5_000;

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub threads: BTreeMap<String, Thread>,
    pub tabs: BTreeMap<i64, TabState>,
    /// The site that was in front of the user when the latest run began.
    pub started_on: Option<String>,
    /// The window of each open card.
    pub cards: BTreeMap<String, i64>,
    /// Origins that the user has declined to pair with, and when.
    pub declined: BTreeMap<String, f64>,
}

/// A conversation.
#[derive(Default, Serialize, Deserialize)]
pub struct Thread {
    pub task: Task,
    pub app_tab: Option<i64>,
    pub used_at: f64,
    /// The tab that is worked on.
    pub current: Option<i64>,
    pub group: Option<i64>,
    pub refs: Refs,
    pub grants: Grants,
    /// Passwords that have been seen, each with its site, which nothing sent to the app may hold.
    pub secrets: BTreeMap<String, String>,
    /// By frame and the browser's id. One stays a password field when its "show" button makes it a text field.
    pub password_fields: BTreeSet<(String, u32)>,
    /// The label of each link of the pages that were read, by its address.
    #[serde(skip)]
    pub links: HashMap<String, String>,
    /// Digests of the addresses that research has shown the model, the latest last.
    #[serde(default)]
    pub found: Vec<u64>,
}

/// What the user has said in this task. A site is an origin.
#[derive(Default, Serialize, Deserialize)]
pub struct Grants {
    pub sites: BTreeSet<String>,
    /// Sites at which the model may compose addresses.
    pub any_address: BTreeSet<String>,
    pub addresses: BTreeSet<String>,
    /// Sites whose name leads to a public address, or to a private one that the user has allowed.
    pub located: BTreeSet<String>,
    /// The same for sites that research has only read.
    #[serde(default)]
    pub located_to_read: BTreeSet<String>,
    /// The addresses of the user's tabs that may be read, and no more.
    #[serde(default)]
    pub read_tabs: BTreeSet<String>,
    /// Sites that may be given any data.
    pub any_data: BTreeSet<String>,
    /// Each site with a digest of something that it may be given.
    pub data: BTreeSet<(String, u64)>,
    /// By site and placeholder.
    pub passwords: BTreeMap<String, String>,
    /// Marks by which a refused action is known again.
    pub refused: BTreeSet<String>,
    pub refused_sites: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct TabState {
    pub thread: String,
    /// The task opened it, so it may be reused or closed.
    pub is_ours: bool,
    /// Something was entered on its page, which closing it would lose.
    pub has_input: bool,
    pub is_attached: bool,
    /// The user cancelled the debugging banner.
    pub was_cancelled: bool,
    /// The browser has taken the debugger away, as it does for another extension's frame.
    pub was_lost: bool,
    pub is_handed_over: bool,
    /// For a background tab of research.
    pub pass: Option<Pass>,
    pub top_frame: String,
    pub sessions: Vec<Session>,
    pub dialog: Option<Dialog>,
    /// Navigations that wait for the guard, by the browser's id.
    pub held: BTreeMap<String, Held>,
    #[serde(skip)]
    pub live: Live,
}

/// A frame in another process.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub id: String,
    pub frame: String,
    pub parent: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Dialog {
    pub kind: String,
    pub message: String,
    pub url: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Held {
    pub session: Option<String>,
    pub event: Value,
}

/// What is going on in a tab. Losing it costs only a less exact report.
#[derive(Default)]
pub struct Live {
    /// Until when each load or request is worth waiting for.
    pub busy: HashMap<String, f64>,
    /// Alerts and the like, in the site's words.
    pub notices: Vec<String>,
    pub blocked: Option<Failure>,
    pub downloads: Vec<Download>,
    /// The next file is to be kept, whatever its kind. It holds the name that the page gave it, if any.
    pub wanted_file: Option<String>,
    /// The status of the page or of a request that sent something, if it is an error.
    pub http_error: Option<u64>,
    pub answer: Option<Answer>,
    pub sending: BTreeSet<String>,
    pub pop_ups: Vec<i64>,
    /// The session and the id of the input whose file picker was held back.
    pub chooser: Option<(Option<String>, u32)>,
    pub dragged: Option<Value>,
    pub kept: Option<Kept>,
    /// The page as it was before the open dialog, which keeps it from being read.
    pub behind_dialog: Option<Outline>,
    /// What the user last allowed. A dialog that only repeats the question needs no second card.
    pub allowed: Option<RiskKind>,
}

/// The latest answer to a navigation of the top frame.
pub struct Answer {
    pub url: String,
    pub status: u64,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub fn with<T>(edit: impl FnOnce(&mut State) -> T) -> T {
    STATE.with_borrow_mut(edit)
}

pub fn thread<T>(id: &str, edit: impl FnOnce(&mut Thread) -> T) -> T {
    with(|state| edit(state.threads.entry(id.into()).or_default()))
}

pub async fn restore() {
    if let Some(stored) = chrome::load("session", KEY).await {
        STATE.set(stored);
    }
}

pub async fn save() {
    let stored = with(|state| {
        if state.threads.len() > KEPT_THREADS {
            let oldest = state.threads.iter().min_by(|a, b| a.1.used_at.total_cmp(&b.1.used_at));
            let oldest = oldest.map(|(id, _)| id.clone()).unwrap_or_default();
            state.threads.remove(&oldest);
            state.tabs.retain(|_, tab| tab.thread != oldest || tab.is_attached);
        }
        chrome::store("session", KEY, state)
    });
    // Without it a restart forgets refs and grants, and so only asks again.
    let _ = stored.await;
}

/// Links are too many to save at each step, so only those of the latest run to end outlast the worker.
pub async fn save_links(id: &str) {
    let stored = thread(id, |thread| {
        let links: HashMap<_, _> =
            thread.links.iter().filter(|(address, _)| address.len() < 500).take(SAVED_LINKS).collect();
        chrome::store("session", "links", &json!([id, links]))
    });
    let _ = stored.await;
}

pub async fn restore_links(id: &str) {
    let stored = chrome::load::<(String, HashMap<String, String>)>("session", "links").await;
    if let Some((_, links)) = stored.filter(|(owner, _)| owner == id) {
        thread(id, |thread| thread.links.extend(links));
    }
}
