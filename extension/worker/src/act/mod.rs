//! Carrying out actions in turn, and saying what each did.

mod approve;
mod choose;
mod disclose;
mod download;
mod drag;
mod keyboard;
mod keys;
mod page_wide;
mod pointer;
mod report;
mod typing;
mod upload;

use deskhand_bridge::{Action, ActionKind, Sent, Submission};
use deskhand_page::{Id, Outline, RefError};
use serde_json::json;

pub use approve::approve_link;
pub use report::{forget_news, report_news};

use crate::failure::{Failure, Result};
use crate::guard::pop_ups::Acting;
use crate::guard::sites::{self, site_of};
use crate::tab::{Handle, Tab};
use crate::work::Job;
use crate::{chrome, read, state, tabs};

/// A page may re-render, or enable a field, just as it is acted on.
const PAUSES_MS: [u32; 5] = [0, 50, 250, 500, 1_000];

/// One action, on the page as it was last seen.
pub struct Step<'a> {
    job: &'a Job,
    tab: Tab,
    action: &'a Action,
    /// This action and those after it.
    remaining: &'a [Action],
    outline: Outline,
    /// A digest of each thing, in its state, that the user has allowed for this action.
    approved: Vec<u64>,
    /// The site to which the action sends something, if it does.
    sends_to: Option<String>,
    /// Why the browser would not submit the form.
    objections: Vec<String>,
}

/// What an action has to say of itself.
#[derive(Default)]
pub struct Done {
    line: String,
    /// What the field should now hold.
    expected: Option<Expected>,
}

pub enum Expected {
    Value(String),
    Checked(bool),
}

impl From<String> for Done {
    fn from(line: String) -> Self {
        Self { line, expected: None }
    }
}

pub async fn act(job: &Job, actions: &[Action]) -> Result<()> {
    let (tab, url) = tabs::worked(job).await?;
    let first = job.progress.borrow().next;
    // The debugger may not be able to enter a tab that shows a file.
    if matches!(actions, [Action { action: ActionKind::Download, target: None, .. }]) {
        return download::shown(job, &url).await;
    }
    tab.attach(job).await?;
    let mut seen = if tab.has_dialog() { None } else { tab.look(job).await.ok() };
    if let Some(site) =
        seen.as_ref().filter(|_| first == 0).and_then(|seen| disclose::wants_opinion(job, seen, actions))
    {
        job.result(|result| result.wants_opinion = Some(site));
        return Ok(());
    }
    tab.live(|live| live.kept = None);
    let _acting = Acting::begin().await?;
    let mut is_elsewhere = false;
    let mut outcome = Ok(());
    for index in first..actions.len() {
        outcome = take_step(job, &actions[index..], &mut seen, &mut is_elsewhere).await;
        if let Err(failure) = &mut outcome {
            let rest = if index + 1 < actions.len() { " The later ones were not tried." } else { "" };
            if actions.len() > 1 {
                failure.note = format!("Stopped at action {} of {}.{rest} {}", index + 1, actions.len(), failure.note);
            }
            break;
        }
        job.progress.borrow_mut().advance();
        job.record().await?;
    }
    if let (Some(tab), Some(outline), true) = (tabs::current(job), &seen, is_elsewhere) {
        read::show(job, tab, outline).await?;
    }
    if let Some(Err(dialog)) = tabs::current(job).map(Tab::check_no_dialog).filter(|_| outcome.is_ok()) {
        job.say(dialog.quoted);
        job.note(dialog.note);
    }
    outcome
}

/// `seen` is the page as the last step left it. `is_elsewhere` is set once the model needs a new view.
async fn take_step(job: &Job, remaining: &[Action], seen: &mut Option<Outline>, is_elsewhere: &mut bool) -> Result<()> {
    let (tab, action) = (tabs::current(job).unwrap_or(Tab(-1)), &remaining[0]);
    let needs_page =
        !matches!(action.action, ActionKind::Dialog | ActionKind::Back | ActionKind::Reload | ActionKind::HandOver);
    let outline = match seen.take() {
        Some(outline) => outline,
        None if needs_page => tab.look(job).await?,
        None => tab.live(|live| live.behind_dialog.take()).unwrap_or_else(Outline::blank),
    };
    forget_news(tab);
    tab.live(|live| live.allowed = live.allowed.filter(|_| action.action == ActionKind::Dialog));
    let mut step =
        Step { job, tab, action, remaining, outline, approved: Vec::new(), sends_to: None, objections: Vec::new() };
    let mut pauses = PAUSES_MS.iter();
    let done = loop {
        match (step.perform().await, pauses.next()) {
            (Err(failure), Some(pause)) if failure.is_passing && step.may_start_over() => {
                chrome::sleep(*pause).await;
                step.outline = tab.look(job).await?;
            }
            (Ok(done), _) => break done,
            (Err(failure), _) => {
                let behind = tab.has_dialog().then_some(step.outline);
                tab.live(|live| live.behind_dialog = behind);
                return Err(failure);
            }
        }
    };
    let (sends_to, sent_before) = (step.sends_to.clone(), job.result(|result| result.submissions.len()));
    let mut reported = step.report(done, seen, is_elsewhere).await;
    if let (Err(failure), Some(site), true) =
        (&mut reported, sends_to, job.result(|it| it.submissions.len() == sent_before))
    {
        failure.note += " The action itself was carried out, and may have taken effect. Do not repeat it unchecked.";
        job.result(|it| it.submissions.push(Submission { site, outcome: Sent::NothingHappened, shown: String::new() }));
    }
    reported
}

impl Step<'_> {
    async fn perform(&mut self) -> Result<Done> {
        if let Some(frame) =
            self.target().ok().map(|id| self.outline.page.frame_of(id)).filter(|it| it.url.starts_with("http"))
        {
            sites::admit_shown(self.job, &frame.url).await?;
        }
        match self.action.action {
            ActionKind::Click => self.click("left", 1).await,
            ActionKind::DoubleClick => self.click("left", 2).await,
            ActionKind::RightClick => self.click("right", 1).await,
            ActionKind::Hover => self.hover().await,
            ActionKind::Drag => self.drag().await,
            ActionKind::Type => self.type_value().await,
            ActionKind::Select => self.select().await,
            ActionKind::Check => self.check().await,
            ActionKind::Press => self.press().await,
            ActionKind::Upload => self.upload().await,
            ActionKind::Download => self.download().await,
            ActionKind::Scroll => self.scroll().await,
            ActionKind::Dialog => self.answer_dialog().await,
            ActionKind::Back => self.go(-1).await,
            ActionKind::Forward => self.go(1).await,
            ActionKind::Reload => self.reload().await,
            ActionKind::Wait => self.wait().await,
            ActionKind::Highlight => self.highlight().await,
            ActionKind::Script => self.run_script().await,
            ActionKind::HandOver => self.hand_over().await,
        }
    }

    /// Typing replaces a field's content, so it can start over when another extension's frame has cut it short.
    fn may_start_over(&self) -> bool {
        let was_cut_short = self.action.action == ActionKind::Type && self.tab.with(|tab| !tab.is_attached);
        was_cut_short || !self.job.progress.borrow().is_acting
    }

    fn value(&self) -> &str {
        self.action.value.as_deref().unwrap_or_default()
    }

    fn target(&self) -> Result<Id> {
        self.resolve(
            self.action.target.ok_or_else(|| Failure::error("This action needs a ref. Get one from page_read."))?,
        )
    }

    fn resolve(&self, number: u32) -> Result<Id> {
        let resolved = state::thread(&self.job.thread, |thread| thread.refs.resolve(&self.outline, number));
        resolved.map_err(|error| match error {
            RefError::Unknown => Failure::error(format!("No element has the ref {number}. Get one from page_read.")),
            RefError::Stale(name) => Failure {
                // An element that a re-render has taken away may be back in a moment.
                is_passing: !name.is_empty(),
                ..Failure::error(format!(
                    "Ref {number} is stale: its element has gone or changed. Read the page again."
                ))
            },
        })
    }

    fn check_enabled(&self, id: Id) -> Result<()> {
        if self.outline.page.is_disabled(id) {
            return Err(
                Failure::passing("It is disabled. Something else may have to be done first.").quoting(self.line(id))
            );
        }
        Ok(())
    }

    fn number(&self, id: Id) -> u32 {
        state::thread(&self.job.thread, |thread| thread.refs.number(&self.outline, id))
    }

    /// As in `[12] button "Pay now"`, with its state.
    fn line(&self, id: Id) -> String {
        self.label(id) + &self.outline.element_state(id)
    }

    /// The same without its state, which the action is about to change.
    fn label(&self, id: Id) -> String {
        format!("[{}] {}", self.number(id), self.outline.element_label(id))
    }

    fn handle(&self, id: Id) -> Handle {
        Handle::of(&self.outline.page, id)
    }

    async fn on(&self, id: Id, helper: &str, args: serde_json::Value) -> Result<serde_json::Value> {
        self.tab.on(&self.handle(id), helper, args).await
    }

    async fn focus(&self, id: Id) -> Result<bool> {
        Ok(self.on(id, "focus", json!([])).await? == true)
    }

    fn site(&self, id: Id) -> String {
        site_at(&self.outline, id)
    }
}

/// A frame with no address of its own is its parent's.
fn site_at(outline: &Outline, id: Id) -> String {
    let mut urls = outline.page.ancestry(id).map(|id| outline.page.frame_of(id).url.as_str());
    site_of(urls.find(|url| url.starts_with("http") || url.starts_with("blob:http")).unwrap_or_default())
}
