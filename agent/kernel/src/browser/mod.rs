//! The app's side of the bridge to the extension: runs and tasks, and what the user has refused in each.

mod errand;
pub(crate) mod link;
mod opinion;
mod research;
mod seen;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use deskhand_bridge::{Call, Reply, Status};
use deskhand_workspace::Actor;

use crate::Host;

pub(crate) use errand::Errand;
pub use link::Extension;

/// The author of `deskhand.tool` calls, which have a model's rights.
pub const SCRIPT_AUTHOR: &str = "script";

/// Time enough for the extension's service worker to wake.
const GREETING_MS: u32 = 1_000;
const GREETING_AGAIN_MS: u32 = 100;

/// What is kept while a project is open.
#[derive(Default)]
pub struct Browsing {
    /// The latest task of each author.
    tasks: RefCell<HashMap<String, Rc<Task>>>,
    status: RefCell<Status>,
    was_absent: Cell<bool>,
    /// A run has begun, but the extension was not paired and so took no notice.
    is_begin_owed: Cell<bool>,
}

/// A turn, or the scripting API's calls from one `open` or `ask` to the next.
#[derive(Default)]
pub(crate) struct Task {
    id: String,
    thread: String,
    has_sent_work: Cell<bool>,
    has_had_result: Cell<bool>,
    has_notified: Cell<bool>,
    /// Origins at which the user said no to the extension's card, and to a command's.
    refused_in_browser: RefCell<HashSet<String>>,
    refused_in_shell: RefCell<HashSet<String>>,
    /// The questions that a second opinion has answered with yes.
    approved: RefCell<HashSet<String>>,
    /// Only for scripts. A conversation has its log.
    pub seen: RefCell<seen::Seen>,
    pub script: RefCell<research::ScriptRecord>,
    spent: deskhand_tools::Spent,
}

impl Browsing {
    /// Gives whether the user has switched on any browser data.
    pub(crate) async fn begin_run(&self, host: &dyn Host) -> bool {
        link::tell(host, Call::Begin);
        let patience = if self.was_absent.get() { GREETING_AGAIN_MS } else { GREETING_MS };
        let reply = link::within(host, patience, link::post(host, Call::Hello).1).await;
        self.was_absent.set(!matches!(reply, Some(Some(_))));
        match reply {
            Some(Some(Reply::Status(status))) => *self.status.borrow_mut() = status,
            Some(_) => *self.status.borrow_mut() = Status::default(),
            // A late answer should not change the list of tools, which would cost the model's cache.
            None => {}
        }
        let status = self.status.borrow();
        self.is_begin_owed.set(!status.is_paired);
        status.has_browser_data
    }

    pub(crate) fn finish_run(&self, host: &dyn Host, thread: &str) {
        self.is_begin_owed.set(false);
        link::tell(host, Call::Finish { thread: thread.into() });
    }

    /// The next call of the scripting API starts afresh, with a tab of its own.
    pub fn end_script(&self, host: &dyn Host) {
        let ended = self.tasks.borrow_mut().remove(SCRIPT_AUTHOR);
        if let Some(task) = ended.filter(|task| task.has_sent_work.get()) {
            link::tell(host, Call::Finish { thread: task.thread.clone() });
        }
    }

    pub(crate) fn is_refused_in_browser(&self, host: &dyn Host, actor: &Actor, site: &str) -> bool {
        self.task(host, actor).refused_in_browser.borrow().contains(site)
    }

    /// Notes what the user said to a command's request.
    pub(crate) fn note_answer(&self, host: &dyn Host, actor: &Actor, site: String, is_declined: bool) {
        let task = self.task(host, actor);
        let mut refused = task.refused_in_shell.borrow_mut();
        if is_declined {
            refused.insert(site);
        } else {
            refused.remove(&site);
        }
    }

    fn task(&self, host: &dyn Host, actor: &Actor) -> Rc<Task> {
        let is_script = actor.author == SCRIPT_AUTHOR;
        let mut tasks = self.tasks.borrow_mut();
        if let Some(task) = tasks.get(&actor.author).filter(|task| is_script || task.id == actor.turn) {
            return task.clone();
        }
        let id = if is_script { host.extension().new_id() } else { actor.turn.clone() };
        let thread = if is_script { format!("{SCRIPT_AUTHOR}-{id}") } else { actor.author.clone() };
        let task = Rc::new(Task { id, thread, ..Task::default() });
        tasks.insert(actor.author.clone(), task.clone());
        task
    }
}
