//! One request of a task, from its verb to its result.

use std::cell::RefCell;

use deskhand_bridge::stored::{Answer, Card, Choice};
use deskhand_bridge::{Task, Verb, WorkResult};
use deskhand_protocol::ToolStatus;

use crate::failure::{Failure, Result};
use crate::journal::{self, Progress};
use crate::state::{self, Grants};
use crate::{act, browser_data, cards, chrome, read, research, secrets, tabs};

pub const INTERRUPTED: &str = "The extension restarted during this step, so it may or may not have happened. \
    It was not repeated. Read the page before you go on.";

/// Who is asking. The guard makes one too, for a navigation that no request is waiting on.
pub struct Job {
    pub occasion: String,
    pub thread: String,
    pub progress: RefCell<Progress>,
}

impl Job {
    pub fn new(occasion: &str, thread: &str) -> Self {
        Self { occasion: occasion.into(), thread: thread.into(), progress: RefCell::default() }
    }

    pub fn task(&self) -> Task {
        state::thread(&self.thread, |thread| thread.task.clone())
    }

    pub fn grants<T>(&self, edit: impl FnOnce(&mut Grants) -> T) -> T {
        state::thread(&self.thread, |thread| edit(&mut thread.grants))
    }

    pub fn result<T>(&self, edit: impl FnOnce(&mut WorkResult) -> T) -> T {
        edit(&mut self.progress.borrow_mut().result)
    }

    /// Adds a line that may hold a site's words.
    pub fn say(&self, line: impl AsRef<str>) {
        self.result(|result| add_line(&mut result.content, line.as_ref()));
    }

    /// Adds a line of the extension's own.
    pub fn note(&self, line: impl AsRef<str>) {
        self.result(|result| add_line(&mut result.note, line.as_ref()));
    }

    /// Must come before anything that may not be done twice.
    pub async fn commit(&self) -> Result<()> {
        let was_acting = std::mem::replace(&mut self.progress.borrow_mut().is_acting, true);
        if was_acting { Ok(()) } else { self.record().await }
    }

    pub async fn record(&self) -> Result<()> {
        self.result(|result| secrets::hide_in(&self.thread, result));
        let progress = self.progress.borrow().summary();
        journal::record(progress).await
    }

    pub async fn ask(&self, card: Card) -> Result<Answer> {
        let step = self.progress.borrow().next;
        cards::ask(&format!("{} {step}", self.occasion), card).await
    }

    pub fn check_not_refused(&self, marks: &[String]) -> Result<()> {
        if self.grants(|grants| marks.iter().any(|mark| grants.refused.contains(mark))) {
            return Err(Failure::denied("The user has already refused this in this task. Leave it, and tell them so."));
        }
        Ok(())
    }

    /// A denial is remembered under `marks`, and anything with one of them is then denied without a card.
    pub async fn ask_or_refuse(&self, card: Card, site: &str, marks: Vec<String>) -> Result<Answer> {
        self.check_not_refused(&marks)?;
        let answer = self.ask(card).await?;
        if answer.choice != Choice::Deny {
            return Ok(answer);
        }
        self.grants(|grants| {
            grants.refused.extend(marks);
            grants.refused_sites.extend((!site.is_empty()).then(|| site.into()));
        });
        state::save().await;
        Err(Failure::refused())
    }
}

fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() && !line.is_empty() {
        text.push('\n');
    }
    *text += line;
}

pub fn stopped() -> WorkResult {
    WorkResult { status: ToolStatus::Error, note: "The user stopped this.".into(), ..WorkResult::default() }
}

pub async fn run(request: &str, app_tab: Option<i64>, task: Task, verb: Verb) -> WorkResult {
    let job = Job::new(request, &task.thread);
    let progress = journal::progress(request).await;
    if progress.is_finished {
        return progress.result;
    }
    let was_cut_short = progress.is_acting;
    job.progress.replace(progress);
    begin(&job, app_tab, task).await;
    let outcome = match verb {
        _ if was_cut_short => Err(Failure::error(INTERRUPTED)),
        Verb::Open { url, new_tab } => tabs::open(&job, &url, new_tab).await,
        Verb::Read(reading) => read::read(&job, reading).await,
        Verb::Act(actions) => act::act(&job, &actions).await,
        Verb::ListTabs => tabs::list(&job).await,
        Verb::SwitchTab(tab) => tabs::switch(&job, tab).await,
        Verb::CloseTab(tab) => tabs::close(&job, tab).await,
        Verb::BrowserData(args) => browser_data::run(&job, args).await,
        Verb::Search(query) => research::search(&job, &query).await,
        Verb::Gather(addresses) => research::gather(&job, &addresses).await,
    };
    if let Err(failure) = outcome {
        job.result(|result| result.status = failure.status);
        job.say(failure.quoted);
        job.note(failure.note);
    }
    let refused_sites = job.grants(|grants| grants.refused_sites.iter().cloned().collect());
    job.result(|result| {
        result.refused_sites = refused_sites;
        secrets::hide_in(&job.thread, result);
    });
    state::save().await;
    let has_acted = {
        let mut progress = job.progress.borrow_mut();
        progress.is_finished = true;
        progress.is_acting || progress.next > 0
    };
    if has_acted {
        // The earlier record already keeps it from being repeated.
        let _ = job.record().await;
    }
    job.progress.take().result
}

async fn begin(job: &Job, app_tab: Option<i64>, task: Task) {
    let last_used = state::thread(&job.thread, |thread| thread.used_at);
    let is_new = state::thread(&job.thread, |thread| {
        let is_new = thread.task.id != task.id;
        (thread.task, thread.app_tab, thread.used_at) = (task, app_tab, chrome::now());
        is_new
    });
    if is_new {
        tabs::disown_if_seen(job, last_used).await;
        state::restore_links(&job.thread).await;
        let sites = tabs::started_on(job).await;
        job.grants(|grants| *grants = Grants { located: sites.clone(), sites, ..Grants::default() });
    }
}
