//! The browser as one tool call sees it: each verb goes out with its task and the user's own words.

use std::rc::Rc;

use async_trait::async_trait;
use deskhand_bridge::{Call, Reply, Verb, WorkResult};
use deskhand_policy::Address;
use deskhand_protocol::{Message, Remedy};
use deskhand_tools::{Browser, Outcome, Research, typed_answer};
use deskhand_workspace::Actor;

use super::seen::Seen;
use super::{Task, link, opinion};
use crate::{Conversation, Event, Host};

const ABSENT: &str = "Deskhand's browser extension is not installed, or cannot be reached. With it you could read and \
    work on any site in the user's own browser, with their sign-ins. Tell the user that they can install it from \
    Settings, Browser, and do what you can without it.";
const LOST: &str = "The connection to the browser extension was lost, so this may or may not have been done. Read the \
    page before you repeat it. If that fails too, tell the user to check the extension in Settings, Browser.";
const UNPAIRED: &str = "The user declined to connect the browser extension, so nothing was done. Do not call the page \
    tools again unless they ask; they can connect it in Settings, Browser.";
const PAIRED_ELSEWHERE: &str = "The browser extension is paired with a Deskhand at another address, so nothing was \
    done. Tell the user that they can unpair it in the extension's settings.";
const MISMATCHED: &str = "The browser extension and the app are of different versions and cannot work together. Tell \
    the user to update the extension from Settings, Browser, and to reload the app.";
const REFUSED_IN_SHELL: &str =
    "The user refused a command's request to this site. Do not try another way; ask what they would prefer.";

pub struct Errand<'a> {
    pub host: &'a dyn Host,
    pub actor: &'a Actor,
    pub task: Rc<Task>,
    /// A script has none.
    pub(super) conversation: Option<&'a Conversation>,
}

impl<'a> Errand<'a> {
    pub fn new(host: &'a dyn Host, actor: &'a Actor, conversation: Option<&'a Conversation>) -> Self {
        Self { host, actor, task: host.browsing().task(host, actor), conversation }
    }

    async fn send(&self, verb: Verb, words: &[String], can_consult: bool) -> Result<WorkResult, Outcome> {
        self.try_send(verb, words, can_consult).await?.ok_or_else(|| {
            self.notify_once(Message::new("browser-absent"));
            Outcome::error(ABSENT)
        })
    }

    /// `None` if there is no extension.
    pub(super) async fn try_send(
        &self,
        verb: Verb,
        words: &[String],
        can_consult: bool,
    ) -> Result<Option<WorkResult>, Outcome> {
        let task = deskhand_bridge::Task {
            thread: self.task.thread.clone(),
            id: self.task.id.clone(),
            words: words.into(),
            is_scripted: self.conversation.is_none(),
            can_consult,
        };
        self.task.has_sent_work.set(true);
        let (notice, text) = match link::ask(self.host, Call::Work { task, verb }).await {
            Some(Reply::Result(result)) => {
                self.task.has_had_result.set(true);
                let sites = result.refused_sites.iter().filter_map(|site| Address::parse(site).ok());
                self.task.refused_in_browser.borrow_mut().extend(sites.map(|address| address.site()));
                if self.host.browsing().is_begin_owed.take() {
                    link::tell(self.host, Call::Begin);
                }
                return Ok(Some(*result));
            }
            Some(Reply::Unpaired) => return Err(Outcome::denied(UNPAIRED)),
            None if self.task.has_had_result.get() => return Err(Outcome::error(LOST)),
            None => return Ok(None),
            Some(Reply::PairedElsewhere) => (Message::new("browser-paired-elsewhere"), PAIRED_ELSEWHERE),
            Some(_) => (Message::new("browser-mismatched"), MISMATCHED),
        };
        self.notify_once(notice);
        Err(Outcome::error(text))
    }

    pub(super) fn notify_once(&self, notice: Message) {
        if !self.task.has_notified.replace(true) {
            self.host.notify(notice.remedy(Remedy::InstallExtension));
        }
    }

    pub(super) fn words(&self) -> Vec<String> {
        self.conversation.map(|conversation| own_words(&conversation.events())).unwrap_or_default()
    }
}

#[async_trait(?Send)]
impl Browser for Errand<'_> {
    async fn work(&self, verb: Verb) -> Result<WorkResult, Outcome> {
        let words = self.words();
        let mut actions = match verb {
            Verb::Act(actions) => actions,
            Verb::Open { url, .. } if self.is_refused(&url) => return Err(Outcome::denied(REFUSED_IN_SHELL)),
            verb => return self.send(verb, &words, false).await,
        };
        match self.conversation {
            Some(conversation) => Seen::from_log(&conversation.events()).mark(&mut actions, &words),
            None => self.task.seen.borrow().mark(&mut actions, &words),
        }
        let result = self.send(Verb::Act(actions.clone()), &words, true).await?;
        let Some(origin) = result.wants_opinion else { return Ok(result) };
        if opinion::is_meant(self.host, &self.task, &words, &origin, &actions).await {
            let carriers = actions.iter_mut().filter(|action| opinion::carries_data(action));
            carriers.for_each(|action| action.meant_for = Some(origin.clone()));
        }
        self.send(Verb::Act(actions), &words, false).await
    }

    fn secret(&self) -> &str {
        &self.task.id
    }

    fn research(&self) -> &dyn Research {
        self
    }
}

/// The user's messages and the answers that they typed, in order.
fn own_words(events: &[Event]) -> Vec<String> {
    let mut words = Vec::new();
    for stretch in events.chunk_by(|_, next| !matches!(next, Event::Asked { .. })) {
        if let Some(Event::Asked { prompt, .. }) = stretch.first() {
            words.push(prompt.text.clone());
        }
        let answers = crate::event::ended_calls(stretch)
            .filter_map(|(call, ended)| typed_answer(&call.name, &call.arguments, &ended.outcome));
        words.extend(answers.map(String::from));
    }
    words.retain(|text| !text.trim().is_empty());
    words
}
