//! Several pages at once.

use deskhand_bridge::stored::Settings;
use deskhand_bridge::{Article, MAX_FILE_BYTES};
use deskhand_policy::Address;
use deskhand_protocol::ToolStatus;
use futures::stream::{self, StreamExt};
use serde_json::Value;
use url::Url;

use super::slots::Slots;
use super::{article, leave};
use crate::chrome::Json;
use crate::failure::{Failure, Result};
use crate::guard::{downloads, sites};
use crate::tab::Tab;
use crate::work::Job;
use crate::{settings, tabs};

const LOADING: usize = 4;
/// The next pages get their leave and a blank tab meanwhile, which takes long on a busy computer.
const UNDER_WAY: usize = 2 * LOADING;

struct Place {
    url: String,
    address: Address,
    /// The tab that already shows it, as `chrome.tabs` describes it.
    tab: Option<Value>,
}

pub async fn gather(job: &Job, given: &[String]) -> Result<()> {
    let (settings, mut open) = (settings::load().await, tabs::workable().await?);
    open.retain(|tab| Tab(tab["id"].as_i64().unwrap_or_default()).with(|tab| tab.pass.is_none()));
    let mut places: Vec<_> = given.iter().map(|given| place(job, &settings, &open, given.trim())).collect();
    settle_tabs(job, &settings, &mut places).await;
    let url = |at: usize| places[at].as_ref().ok().map(|place| &place.url);
    let first_like = |at: usize| (0..at).find(|other| url(at).is_some() && url(*other) == url(at)).unwrap_or(at);
    let slots = &Slots::new(LOADING);
    let reads = (0..places.len()).filter(|at| first_like(*at) == *at).map(|at| {
        let place = &places[at];
        async move { (at, read(job, place, slots).await) }
    });
    let mut reads = stream::iter(reads).buffer_unordered(UNDER_WAY);
    let (mut articles, mut room) = (vec![Article::default(); given.len()], MAX_FILE_BYTES);
    let mut fit = |at: usize, article: Result<Article>| {
        let fitted = article.and_then(|article| {
            let bytes = article.text.len() + article.file.as_ref().map_or(0, |file| file.base64.len() / 4 * 3);
            room = room.checked_sub(bytes).ok_or_else(downloads::too_large)?;
            Ok(article)
        });
        // The address of a tab that may not be read is not given away.
        fitted.unwrap_or_else(|failure| Article {
            url: given[at].clone(),
            is_denied: failure.status == ToolStatus::Denied,
            failure: Some(failure.note),
            ..Article::default()
        })
    };
    while let Some((at, article)) = reads.next().await {
        for twin in (at + 1..given.len()).filter(|twin| url(at).is_some() && url(*twin) == url(at)) {
            articles[twin] = fit(twin, article.clone());
        }
        articles[at] = fit(at, article);
    }
    job.result(|result| result.articles = articles);
    Ok(())
}

fn place(job: &Job, settings: &Settings, open: &[Value], given: &str) -> Result<Place> {
    let (url, tab) = match given.strip_prefix("tab:") {
        Some(id) => {
            let tab = open.iter().find(|tab| tab["id"].as_i64().is_some_and(|known| id.trim().parse() == Ok(known)));
            let tab =
                tab.ok_or_else(|| Failure::error("There is no such tab that can be read. List the tabs again."))?;
            (tab.text("url").to_string(), Some(tab))
        }
        None => {
            let url = tabs::with_scheme(without_anchor(given));
            let tab = open.iter().find(|tab| is_same_page(tab.text("url"), &url));
            (tab.map_or(url, |tab| tab.text("url").into()), tab)
        }
    };
    let address = sites::check(settings, &url)?;
    job.check_not_refused(&sites::marks(&address))?;
    Ok(Place { url, address, tab: tab.cloned() })
}

/// A fragment is kept only where it may choose what an app shows.
fn without_anchor(url: &str) -> &str {
    let is_anchor = |fragment: &str| !fragment.contains(['/', '=', '!']) || fragment.starts_with(":~:");
    url.split_once('#').filter(|(_, fragment)| is_anchor(fragment)).map_or(url, |(page, _)| page)
}

fn is_same_page(shown: &str, url: &str) -> bool {
    Url::parse(without_anchor(shown)).is_ok_and(|shown| Url::parse(url) == Ok(shown))
}

/// Asks once for all the open tabs that need leave.
async fn settle_tabs(job: &Job, settings: &Settings, places: &mut [Result<Place>]) {
    let needs_leave = |place: &Place| place.tab.is_some() && !leave::has_for_tab(job, settings, &place.address);
    let mut tabs: Vec<_> =
        places.iter().flatten().filter(|it| needs_leave(it)).filter_map(|it| it.tab.as_ref()).collect();
    tabs.sort_by_key(|tab| tab["id"].as_i64());
    tabs.dedup();
    if !tabs.is_empty()
        && let Err(failure) = leave::ask_for_tabs(job, &tabs).await
    {
        places.iter_mut().filter(|it| it.as_ref().is_ok_and(needs_leave)).for_each(|it| *it = Err(failure.clone()));
    }
}

async fn read(job: &Job, place: &Result<Place>, slots: &Slots) -> Result<Article> {
    let Place { url, address, tab } = place.as_ref().map_err(Failure::clone)?;
    let pass = match tab {
        // The browser has emptied or frozen it to save memory, so its page is loaded again beside it.
        Some(tab) if tab["discarded"] == true || tab["frozen"] == true => leave::to_load_again(address)?,
        Some(tab) => return article::in_open_tab(job, tab).await,
        None => leave::to_open(job, url, address).await?,
    };
    article::in_new_tab(job, url, pass, slots).await
}
