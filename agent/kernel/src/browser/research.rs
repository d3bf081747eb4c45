//! What the research tools get from their task: its sources, its limits, the network and the side model.

use std::collections::BTreeSet;

use async_trait::async_trait;
use deskhand_bridge::{Verb, WorkResult};
use deskhand_models::{Request, Stop, Turn, complete, needs_key};
use deskhand_policy::{Address, Mentions};
use deskhand_process::{Response, WebError};
use deskhand_protocol::{Message, ModelSettings, ResearchSettings, SourceText};
use deskhand_tools::{Outcome, Research, Shelf, Spent, is_page_tool};
use deskhand_workspace::Touched;

use super::{Errand, link};
use crate::event::ended_calls;
use crate::sources::{self, Mirror};

const DIGEST_PATIENCE_MS: u32 = 60_000;

/// What a conversation would have in its log.
#[derive(Default)]
pub struct ScriptRecord {
    outcomes: Vec<Outcome>,
    own_files: BTreeSet<String>,
}

impl ScriptRecord {
    pub fn add(&mut self, tool: &str, outcome: &Outcome, touched: &Touched) {
        if !outcome.sources.is_empty() || !outcome.redirects.is_empty() {
            self.outcomes.push(outcome.clone());
        }
        if writes_own_words(tool) {
            self.own_files.extend(touched.written.iter().cloned());
        }
    }
}

/// What page tools save is a site's, and what `read` saves is the user's.
fn writes_own_words(tool: &str) -> bool {
    !is_page_tool(tool) && tool != "read"
}

impl Errand<'_> {
    fn with_outcomes<T>(&self, look: impl FnOnce(Vec<&Outcome>) -> T) -> T {
        match self.conversation {
            Some(conversation) => look(sources::outcomes(&conversation.events()).collect()),
            None => look(self.task.script.borrow().outcomes.iter().collect()),
        }
    }

    fn with_sources<T>(&self, look: impl FnOnce(&[&SourceText]) -> T) -> T {
        self.with_outcomes(|outcomes| look(&sources::latest_of(outcomes)))
    }

    pub async fn mirror_sources(&self) {
        self.with_sources(Mirror::of).write(self.host.workspace(), &self.actor.turn).await;
    }

    /// Whether the user typed it, or a page gave it letter for letter, so that it carries nothing of the model's.
    fn is_given(&self, url: &str, address: &Address) -> bool {
        let is_in = |kept: &&SourceText| {
            let is_whole = |(at, _): (usize, &str)| {
                kept.text[at + url.len()..]
                    .chars()
                    .next()
                    .is_none_or(|next| next.is_whitespace() || ")>\"".contains(next))
            };
            kept.source.is_on_web() && kept.text.match_indices(url).any(is_whole)
        };
        let is_linked = || !address.is_local() && self.with_sources(|sources| sources.iter().any(is_in));
        self.conversation.is_some() && (Mentions::new(&self.words()).has_address(address) || is_linked())
    }

    fn side_model(&self) -> Option<ModelSettings> {
        let settings = self.host.settings();
        settings.side_model.filter(|model| settings.data_notice_accepted && !needs_key(model))
    }
}

#[async_trait(?Send)]
impl Research for Errand<'_> {
    fn limits(&self) -> ResearchSettings {
        self.host.settings().research
    }

    fn spent(&self) -> &Spent {
        &self.task.spent
    }

    fn shelf(&self) -> Shelf {
        self.with_outcomes(|outcomes| Shelf::of(outcomes))
    }

    fn stored_text(&self, number: usize) -> String {
        self.with_sources(|sources| {
            sources.iter().find(|kept| kept.source.number == number).map(|kept| kept.text.clone()).unwrap_or_default()
        })
    }

    fn latest_message(&self) -> String {
        let asked = |event: &crate::Event| match event {
            crate::Event::Asked { prompt, .. } => Some(prompt.text.clone()),
            _ => None,
        };
        self.conversation
            .and_then(|conversation| conversation.events().iter().rev().find_map(asked))
            .unwrap_or_default()
    }

    fn own_files(&self) -> BTreeSet<String> {
        let Some(conversation) = self.conversation else { return self.task.script.borrow().own_files.clone() };
        let events = conversation.events();
        let own = ended_calls(&events).filter(|(call, _)| writes_own_words(&call.name));
        own.flat_map(|(_, ended)| ended.written.iter().cloned()).collect()
    }

    fn is_refused(&self, url: &str) -> bool {
        Address::parse(url).is_ok_and(|address| self.task.refused_in_shell.borrow().contains(&address.site()))
    }

    async fn work_if_installed(&self, verb: Verb) -> Result<Option<WorkResult>, Outcome> {
        self.try_send(verb, &self.words(), false).await
    }

    fn offer_extension(&self) {
        self.notify_once(Message::new("research-needs-extension"));
    }

    async fn fetch(&self, url: &str) -> Result<Response, WebError> {
        let is_given = Address::parse(url).is_ok_and(|address| self.is_given(url, &address));
        self.host.network().fetch_page(self.host, self.actor, url, is_given).await
    }

    fn has_side_model(&self) -> bool {
        self.side_model().is_some()
    }

    async fn consult(&self, instructions: &str, question: String) -> Option<String> {
        let (model, transport) = (self.side_model()?, self.host.transport());
        let request = Request { system: instructions.into(), turns: vec![Turn::User(question)], tools: Vec::new() };
        let reply =
            link::within(self.host, DIGEST_PATIENCE_MS, complete(transport, &model, &request, &mut |_| {})).await;
        reply?.ok().filter(|reply| reply.stop == Stop::Finished).map(|reply| reply.text)
    }

    fn show_waiting(&self, reason: Option<Message>) {
        self.host.show_waiting(reason);
    }
}
