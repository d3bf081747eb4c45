//! A search, by the first of the user's engines that gives an answer.

use deskhand_bridge::Hit;
use deskhand_bridge::engines::Engine;
use deskhand_bridge::stored::Choice;
use deskhand_page::results::{self, Results};
use deskhand_protocol::{Message, ToolStatus};
use futures::future::{Either, select};
use serde_json::json;

use super::leave::{self, Onward, Pass};
use super::provenance::{self, Typed};
use super::visit::{Visit, too_slow};
use crate::cards::{self, Wording};
use crate::failure::{Failure, Result};
use crate::guard::sites::{self, site_of};
use crate::work::Job;
use crate::{chrome, settings, state, tabs};

const LOAD_MS: u32 = 12_000;
const WATCH_MS: u32 = 1_000;
const MAX_HITS: usize = 20;
const MAX_QUERY_BYTES: usize = 1_000;
const WALLED: &str = "It showed a captcha, or asked for consent or a sign-in.";

/// An engine's page, for as long as it may be needed.
struct Attempt<'a> {
    engine: &'static Engine,
    url: String,
    query: &'a str,
    visit: Visit,
}

pub async fn search(job: &Job, query: &str) -> Result<()> {
    let query = query.trim();
    if query.is_empty() || query.len() > MAX_QUERY_BYTES {
        return Err(Failure::error("A query must have some words, and at most 1,000 bytes."));
    }
    let engines = engines(query).await?;
    leave::give_notice(job).await?;
    let (mut causes, mut walled) = (Vec::new(), None);
    for (engine, url) in engines {
        let tried = async {
            let pass = Pass { site: site_of(&url), onward: Onward::Engine(engine.id.into()) };
            let attempt = Attempt { engine, url, query, visit: Visit::begin(job, pass).await? };
            attempt.load(job).await.map(|hits| (hits, attempt))
        };
        match tried.await {
            Ok((Some(hits), attempt)) => return attempt.report(job, hits),
            Ok((None, attempt)) => {
                causes.push(format!("{}: {WALLED}", engine.name));
                walled = walled.or(Some(attempt));
            }
            Err(failure) => causes.push(format!("{}: {}", engine.name, failure.note)),
        }
    }
    let mut failure = Failure::error("Tell the user, or read addresses that you already have.");
    if let Some(attempt) = walled {
        match attempt.hand_over(job).await {
            Ok(Some(hits)) => return attempt.report(job, hits),
            Ok(None) => causes.push("The wall was still there after the user's turn.".into()),
            Err(refusal) if refusal.status == ToolStatus::Denied => failure = refusal,
            Err(other) => causes.push(format!("After the user's turn: {}", other.note)),
        }
    }
    job.note(format!("The search failed, which does not mean that there are no results.\n{}", causes.join("\n")));
    Err(failure)
}

/// Each engine that may be used, with the address of its results.
async fn engines(query: &str) -> Result<Vec<(&'static Engine, String)>> {
    let settings = settings::load().await;
    let encoded: String = url::form_urlencoded::byte_serialize(query.as_bytes()).collect();
    let chosen = settings.engines.iter().filter_map(|id| Engine::by_id(id));
    let mut engines: Vec<_> =
        chosen.filter_map(|engine| Some((engine, engine.search_address(&settings.searxng)? + &encoded))).collect();
    if engines.is_empty() {
        return Err(Failure::error(
            "No search engine is switched on. The user can add one in the extension's settings.",
        ));
    }
    engines.retain(|(_, url)| sites::check(&settings, url).is_ok());
    if engines.is_empty() {
        return Err(Failure::denied("The user's firewall blocks every search engine. Tell them so."));
    }
    Ok(engines)
}

impl Attempt<'_> {
    /// The results, or `None` for a wall.
    async fn load(&self, job: &Job) -> Result<Option<Vec<results::Hit>>> {
        let is_loaded = self.visit.load(&self.url, LOAD_MS).await?;
        if !is_loaded && !self.visit.tab.url().await.starts_with("http") {
            return Err(too_slow());
        }
        let mut results = self.results(job).await?;
        if results == Results::NotUnderstood && is_loaded && self.visit.http_error().is_none() {
            self.visit.linger().await?;
            results = self.results(job).await?;
        }
        match (results, self.visit.http_error()) {
            (Results::Wall(_), _) => Ok(None),
            (_, Some(error)) => Err(error),
            (Results::Hits(hits), _) => Ok(Some(hits)),
            (Results::Nothing, _) => Ok(Some(Vec::new())),
            (Results::NotUnderstood, _) if is_loaded => Err(Failure::error("Its page could not be understood.")),
            (Results::NotUnderstood, _) => Err(too_slow()),
        }
    }

    async fn results(&self, job: &Job) -> Result<Results> {
        Ok(results::read(&self.visit.look(job).await?.page, self.query))
    }

    /// Shows the wall to the user. It goes on when the results appear, or when they say that they are done.
    async fn hand_over(&self, job: &Job) -> Result<Option<Vec<results::Hit>>> {
        let (tab, marks) = (self.visit.tab, vec!["captcha".to_string()]);
        job.check_not_refused(&marks)?;
        let card = cards::card(Message::new("research-captcha").with("engine", self.engine.name))
            .explained(Message::new("research-captcha-why"))
            .fact(Message::new("card-site"), site_of(&self.url))
            .choice(Choice::Allow, Message::new("card-continue"))
            .choice(Choice::Deny, Message::new("card-give-up"));
        let facts = tab.facts().await.ok_or_else(|| Failure::error("Its tab was closed."))?;
        let in_front =
            chrome::call("chrome.tabs.query", json!([{"active": true, "windowId": facts["windowId"]}])).await;
        tab.with(|tab| tab.is_handed_over = true);
        state::save().await;
        chrome::fire("chrome.tabs.sendMessage", json!([tab.0, "finish"]));
        chrome::fire("chrome.tabs.update", json!([tab.0, {"muted": false}]));
        tabs::bring_forward(&facts);
        let solved = match select(Box::pin(job.ask_or_refuse(card, "", marks)), Box::pin(self.solved(job))).await {
            Either::Left((answer, _)) => answer.map(|_| None),
            Either::Right((hits, _)) => Ok(Some(hits)),
        };
        tab.with(|tab| (tab.is_handed_over, tab.live.blocked) = (false, None));
        chrome::fire("chrome.tabs.update", json!([in_front.unwrap_or_default()[0]["id"], {"active": true}]));
        match solved? {
            Some(hits) => Ok(Some(hits)),
            None => self.load(job).await,
        }
    }

    /// Only the page of this search is looked at, wherever else the user takes the tab.
    async fn solved(&self, job: &Job) -> Vec<results::Hit> {
        let is_ours = |url: url::Url| url.query_pairs().any(|(_, value)| value == self.query);
        loop {
            chrome::sleep(WATCH_MS).await;
            if self.visit.tab.with(|tab| tab.is_attached && tab.live.busy.is_empty())
                && url::Url::parse(&self.visit.tab.url().await).is_ok_and(is_ours)
                && let Ok(Results::Hits(hits)) = self.results(job).await
            {
                return hits;
            }
        }
    }

    fn report(&self, job: &Job, mut hits: Vec<results::Hit>) -> Result<()> {
        hits.truncate(MAX_HITS);
        provenance::remember(job, hits.iter().map(|hit| hit.url.as_str()), &Typed::query(self.query));
        job.note(format!("Searched with {}.", self.engine.name));
        let hits = hits.into_iter().map(|results::Hit { url, title, snippet }| Hit { url, title, snippet });
        job.result(|result| result.hits = hits.collect());
        Ok(())
    }
}
