//! What research may read without asking, and the cards for the rest. Leave to read a page is no leave to act there.

use std::sync::Arc;

use deskhand_bridge::engines::Engine;
use deskhand_bridge::stored::{Choice, Settings};
use deskhand_page::view::cut;
use deskhand_policy::{Address, Mentions, is_local_ip, judge_link};
use deskhand_protocol::Message;
use futures::lock::{Mutex, OwnedMutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::provenance;
use crate::cards::{self, Wording};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::sites::{self, Route, site_of};
use crate::tab::Tab;
use crate::work::Job;
use crate::{act, settings};

/// What a background tab may load.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pass {
    pub site: String,
    pub onward: Onward,
}

/// Where it may be led from its own site.
#[derive(Clone, Serialize, Deserialize)]
pub enum Onward {
    /// The address holds nothing of the model's.
    AnyPublicSite,
    /// A redirect could pass on what the model composed, so a new site asks.
    KnownSites,
    /// Only to the sites of the engine with this id. A query such as `!shop tea` would otherwise be sent on.
    Engine(String),
}

thread_local! {
    static ASKING: Arc<Mutex<()>> = Arc::default();
}

/// Cards come one at a time, and the answer to one may settle the next.
async fn turn() -> OwnedMutexGuard<()> {
    ASKING.with(Arc::clone).lock_owned().await
}

pub async fn give_notice(job: &Job) -> Result<()> {
    let _turn = turn().await;
    if settings::load().await.research_notice_accepted {
        return Ok(());
    }
    let card = cards::card(Message::new("research-notice"))
        .explained(Message::new("research-notice-why"))
        .choice(Choice::Allow, Message::new("card-continue"));
    job.ask_or_refuse(card, "", vec!["research".into()]).await?;
    Ok(settings::change(|settings| settings.research_notice_accepted = true).await?)
}

/// For an address that the model has given.
pub async fn to_open(job: &Job, url: &str, address: &Address) -> Result<Pass> {
    let (settings, words) = (settings::load().await, job.task().words);
    job.check_not_refused(&sites::marks(address))?;
    if !address.is_local() && !sites::is_known(job, &settings, address) {
        give_notice(job).await?;
    }
    let label = provenance::label(job, &address.to_string()).unwrap_or_default();
    let risk = judge_link(&label, &address.to_string());
    if let Some(risk) = &risk {
        let _turn = turn().await;
        act::approve_link(job, risk, &label, &address.to_string()).await?;
    }
    // The site's own scripts can read a fragment.
    let fragment = url.split_once('#').map_or("", |(_, fragment)| fragment);
    let is_typed = Mentions::new(&words).has_address(address) && words.iter().any(|words| words.contains(fragment));
    let is_repeated = is_typed || provenance::was_found(job, url);
    if is_repeated || (fragment.is_empty() && provenance::is_plain_reference(&settings.reference_sites, address)) {
        unless_local(job, &settings, address, None).await?;
    } else {
        let _turn = turn().await;
        sites::admit(job, url, Route::Given).await?;
    }
    if risk.is_some() {
        job.commit().await?;
    }
    Ok(Pass { site: address.site(), onward: if is_repeated { Onward::AnyPublicSite } else { Onward::KnownSites } })
}

/// For the page of a tab that may be read.
pub fn to_load_again(address: &Address) -> Result<Pass> {
    if judge_link("", &address.to_string()).is_some() {
        return Err(Failure::error(
            "That tab is asleep, and loading its address again may act. Ask the user to open it.",
        ));
    }
    Ok(Pass { site: address.site(), onward: Onward::KnownSites })
}

/// For each page that a background tab is led to, or turns out to show.
pub async fn to_follow(job: &Job, tab: Tab, pass: &Pass, url: &str) -> Result<()> {
    let settings = settings::load().await;
    let address = sites::check(&settings, url)?;
    job.check_not_refused(&sites::marks(&address))?;
    match &pass.onward {
        _ if address.site() == pass.site => Ok(()),
        Onward::Engine(id) => {
            let is_under = |domain: &&str| format!(".{}", address.host()).ends_with(&format!(".{domain}"));
            let is_own = Engine::by_id(id).is_some_and(|engine| engine.domains.iter().any(is_under))
                || Address::parse(&pass.site).is_ok_and(|home| home.is_same_site(&address));
            if is_own { Ok(()) } else { Err(Failure::error("It led to another site, which was not opened.")) }
        }
        Onward::KnownSites if !provenance::is_reference(&settings.reference_sites, &address) => {
            let _turn = turn_of(Some(tab)).await?;
            sites::admit(job, url, Route::Followed).await
        }
        _ => unless_local(job, &settings, &address, Some(tab)).await,
    }
}

/// The tab may have been closed while it waited.
async fn turn_of(tab: Option<Tab>) -> Result<OwnedMutexGuard<()>> {
    let turn = turn().await;
    if tab.is_some_and(|tab| Tab::known(tab.0).is_none()) {
        Err(Failure::error("Its tab was closed."))
    } else {
        Ok(turn)
    }
}

/// A public address passes, and its site is not thereby allowed.
async fn unless_local(job: &Job, settings: &Settings, address: &Address, tab: Option<Tab>) -> Result<()> {
    let site = address.site();
    if address.is_local() {
        let _turn = turn_of(tab).await?;
        return sites::admit(job, &address.to_string(), Route::Followed).await;
    }
    let is_settled = || {
        sites::is_vouched_for(job, settings, address)
            || job.grants(|grants| grants.located.contains(&site) || grants.located_to_read.contains(&site))
    };
    if is_settled() {
        return Ok(());
    }
    let answered = chrome::call("loader.addressOf", json!([site])).await.unwrap_or_default();
    if answered.as_str().is_some_and(is_local_ip) {
        let _turn = turn_of(tab).await?;
        if !is_settled() {
            sites::locate(job, address).await?;
        }
    }
    job.grants(|grants| grants.located_to_read.insert(site));
    Ok(())
}

/// Whether a tab of the user's may be read as it is.
pub fn has_for_tab(job: &Job, settings: &Settings, address: &Address) -> bool {
    sites::is_known(job, settings, address) || job.grants(|grants| grants.read_tabs.contains(&address.to_string()))
}

/// One card for all of these tabs, as `chrome.tabs` describes them.
pub async fn ask_for_tabs(job: &Job, tabs: &[&Value]) -> Result<()> {
    let addresses =
        Vec::from_iter(tabs.iter().filter_map(|tab| Some(Address::parse(tab.text("url")).ok()?.to_string())));
    let card = cards::card(Message::new("research-tabs").count("count", tabs.len()))
        .explained(Message::new("research-tabs-why"));
    let card = tabs.iter().fold(card, |card, tab| {
        card.fact(Message::new("card-page"), format!("{}\n{}", site_of(tab.text("url")), cut(tab.text("title"), 100)))
    });
    let _turn = turn().await;
    job.ask_or_refuse(card, "", addresses.iter().map(sites::address_mark).collect()).await?;
    job.grants(|grants| grants.read_tabs.extend(addresses));
    Ok(())
}
