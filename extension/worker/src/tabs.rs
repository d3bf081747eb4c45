//! Opening, listing, switching and closing tabs, and tidying them when a run ends.

use std::collections::BTreeSet;

use deskhand_page::view::cut;
use deskhand_policy::{Address, judge_link};
use deskhand_protocol::Message;
use serde_json::{Value, json};

use crate::cards::{self, Wording};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::pop_ups;
use crate::guard::sites::{self, Route, site_of};
use crate::tab::Tab;
use crate::work::Job;
use crate::{act, read, settings, state};

const NO_TAB: &str =
    "No tab is being worked on. Use page_open, or page_tabs to list the user's tabs and switch to one.";

pub fn current(job: &Job) -> Option<Tab> {
    state::thread(&job.thread, |thread| thread.current).map(Tab)
}

pub fn make_current(job: &Job, tab: Tab) {
    state::thread(&job.thread, |thread| thread.current = Some(tab.0));
}

/// The user's tabs that a task could work on, the last used first.
pub async fn workable() -> Result<Vec<Value>> {
    let (settings, all) = (settings::load().await, chrome::call("chrome.tabs.query", json!([{}])).await?);
    let mut tabs: Vec<_> =
        all.items().iter().filter(|tab| sites::check(&settings, tab.text("url")).is_ok()).cloned().collect();
    tabs.sort_by(|a, b| {
        b["lastAccessed"].as_f64().unwrap_or(0.0).total_cmp(&a["lastAccessed"].as_f64().unwrap_or(0.0))
    });
    Ok(tabs)
}

/// Notes the page that is in front of the user as a run begins. By its first web call they may be elsewhere.
pub async fn note_start() {
    let in_front = chrome::call("chrome.tabs.query", json!([{"active": true, "lastFocusedWindow": true}])).await;
    let address = sites::reachable(in_front.unwrap_or_default()[0].text("url")).await;
    state::with(|state| state.started_on = address.ok().map(|address| address.site()));
    state::save().await;
}

/// That page's site, and the one that the conversation was left on.
pub async fn started_on(job: &Job) -> BTreeSet<String> {
    let left_on = site_of(&current(job).unwrap_or(Tab(-1)).url().await);
    let left_on = job.grants(|grants| grants.located.contains(&left_on)).then_some(left_on);
    let in_front = state::with(|state| state.started_on.take()).filter(|_| !job.task().is_scripted);
    left_on.into_iter().chain(in_front).collect()
}

/// A tab that the user has looked at since `time` may hold work of theirs.
pub async fn disown_if_seen(job: &Job, time: f64) {
    let Some(tab) = current(job) else { return };
    let facts = tab.facts().await.unwrap_or_default();
    tab.with(|tab| tab.is_ours &= facts["active"] != true && facts["lastAccessed"].as_f64().is_none_or(|at| at < time));
}

/// The tab that is worked on. With none yet, it is the one that the user was last on.
pub async fn worked(job: &Job) -> Result<(Tab, String)> {
    let facts = match current(job) {
        Some(tab) => {
            tab.facts().await.ok_or_else(|| Failure::error("That tab has been closed. Use page_open or page_tabs."))?
        }
        None => workable().await?.into_iter().next().ok_or_else(|| Failure::error(NO_TAB))?,
    };
    take_up(job, &facts).await
}

async fn take_up(job: &Job, facts: &Value) -> Result<(Tab, String)> {
    let url = facts.text("url").to_string();
    sites::admit_shown(job, &url).await?;
    let tab = Tab::take(facts["id"].as_i64().unwrap_or_default(), &job.thread, false);
    make_current(job, tab);
    job.result(|result| result.url = Some(url.clone()));
    if facts["discarded"] == true {
        chrome::call("chrome.tabs.reload", json!([tab.0])).await?;
    }
    Ok((tab, url))
}

pub fn with_scheme(url: &str) -> String {
    let has_scheme = url::Url::parse(url).is_ok_and(|url| !url.scheme().contains('.') && url.scheme() != "localhost");
    if has_scheme { url.into() } else { format!("https://{url}") }
}

pub async fn open(job: &Job, url: &str, in_new_tab: bool) -> Result<()> {
    let url = &with_scheme(url.trim());
    let address = sites::reachable(url).await?.to_string();
    let label = state::thread(&job.thread, |thread| thread.links.get(&address).cloned());
    let label = label.unwrap_or_default();
    if let Some(risk) = judge_link(&label, &address) {
        act::approve_link(job, &risk, &label, &address).await?;
    }
    sites::admit(job, url, Route::Given).await?;
    job.commit().await?;
    let earlier = current(job);
    let mut reused =
        earlier.filter(|tab| !in_new_tab && tab.with(|tab| tab.is_ours && !tab.has_input && tab.dialog.is_none()));
    if let Some(tab) = reused
        && tab.facts().await.is_none()
    {
        reused = None;
    }
    let tab = match reused {
        Some(tab) => tab,
        None => create(job).await?,
    };
    make_current(job, tab);
    let before = if reused.is_some() { tab.url().await } else { "about:blank".into() };
    let loaded = load(job, tab, url).await;
    let has_files = job.result(|result| !result.downloads.is_empty()) && tab.url().await == before;
    if reused.is_none() && (has_files || loaded.is_err()) && !tab.has_dialog() {
        discard(tab);
        state::thread(&job.thread, |thread| thread.current = earlier.map(|tab| tab.0));
    }
    loaded?;
    if has_files { Ok(()) } else { read::show(job, tab, &*tab.look_to_read(job).await?).await }
}

async fn create(job: &Job) -> Result<Tab> {
    let created = chrome::call("chrome.tabs.create", json!([{"url": "about:blank", "active": false}])).await?;
    let tab = Tab::take(created["id"].as_i64().unwrap_or_default(), &job.thread, true);
    group(tab).await;
    tab.attach(job).await?;
    pop_ups::clear(tab.0).await;
    Ok(tab)
}

async fn load(job: &Job, tab: Tab, url: &str) -> Result<()> {
    tab.attach(job).await?;
    act::forget_news(tab);
    let navigated = tab.send(None, "Page.navigate", json!({"url": url})).await;
    tab.settle().await;
    pop_ups::hold_back().await?;
    act::report_news(job, tab, None)?;
    match navigated {
        // Another extension's frame can cost the debugger its hold while the page loads.
        Err(failure) if failure.is_passing && !tab.with(|tab| tab.is_attached) => Ok(()),
        Err(failure) => Err(failure),
        Ok(navigated) => {
            match navigated.text("errorText") {
                "" => Ok(()),
                "net::ERR_ABORTED" if job.result(|result| !result.downloads.is_empty()) => Ok(()),
                words => Err(Failure::error("The page could not be loaded. Check the address, or try again later.")
                    .quoting(words)),
            }
        }
    }
}

/// Some windows cannot hold a group, and then the tab stays as it is.
pub async fn group(tab: Tab) {
    let (thread, facts) = (tab.thread(), tab.facts().await.unwrap_or_default());
    let known = state::thread(&thread, |thread| thread.group);
    let window = chrome::call("chrome.windows.get", json!([facts["windowId"]])).await.unwrap_or_default();
    if window["type"] != "normal"
        || (known.is_some()
            && chrome::call("chrome.tabs.group", json!([{"tabIds": tab.0, "groupId": known}])).await.is_ok())
    {
        return;
    }
    let Ok(group) = chrome::call("chrome.tabs.group", json!([{"tabIds": tab.0}])).await else { return };
    let title = chrome::call("chrome.i18n.getMessage", json!(["overlay_group"])).await.unwrap_or_default();
    chrome::fire("chrome.tabGroups.update", json!([group, {"title": title, "color": "green"}]));
    state::thread(&thread, |thread| thread.group = group.as_i64());
}

/// A tab of a site that the task may not read is listed by its title and site alone.
pub async fn list(job: &Job) -> Result<()> {
    let (settings, tabs) = (settings::load().await, workable().await?);
    for tab in &tabs {
        let url = tab.text("url");
        let is_known = Address::parse(url).is_ok_and(|address| sites::is_known(job, &settings, &address));
        let address = if is_known { cut(url, 200) } else { site_of(url) };
        let mark = if current(job).is_some_and(|current| tab["id"] == current.0) { " (worked on)" } else { "" };
        job.say(format!("tab {}: {} · {address}{mark}", tab["id"], cut(tab.text("title"), 100)));
    }
    job.note(if tabs.is_empty() { "No web page is open." } else { "The tab that was used last comes first." });
    Ok(())
}

async fn find(id: i64) -> Result<Value> {
    let found = workable().await?.into_iter().find(|tab| tab["id"] == id);
    found.ok_or_else(|| Failure::error(format!("There is no tab {id} that can be worked on. List the tabs again.")))
}

pub async fn switch(job: &Job, id: i64) -> Result<()> {
    take_up(job, &find(id).await?).await?;
    read::read(job, Default::default()).await
}

pub async fn close(job: &Job, id: i64) -> Result<()> {
    let (facts, tab) = (find(id).await?, Tab(id));
    if !tab.with(|tab| tab.is_ours && tab.thread == job.thread) {
        let card = cards::card(Message::new("card-close-tab"))
            .fact(Message::new("card-page"), facts.text("title"))
            .fact(Message::new("card-address"), facts.text("url"));
        job.ask_or_refuse(card, "", vec![format!("close {id}")]).await?;
    }
    job.commit().await?;
    discard(tab);
    job.note(format!("Closed tab {id}."));
    if current(job) == Some(tab) {
        fall_back(job);
        job.note(current(job).map_or(NO_TAB.into(), |tab| format!("Tab {} is now worked on.", tab.0)));
    }
    Ok(())
}

/// Goes on with the task's latest other tab.
pub fn fall_back(job: &Job) {
    let gone = current(job).map(|tab| tab.0);
    let is_other = |(id, tab): &(&i64, &state::TabState)| tab.thread == job.thread && Some(**id) != gone;
    if let Some(other) = state::with(|state| state.tabs.iter().rfind(is_other).map(|(id, _)| *id)) {
        make_current(job, Tab(other));
    }
}

pub fn discard(tab: Tab) {
    state::with(|state| state.tabs.remove(&tab.0));
    chrome::fire("chrome.tabs.remove", json!([tab.0]));
}

pub fn bring_forward(tab: &Value) {
    chrome::fire("chrome.tabs.update", json!([tab["id"], {"active": true}]));
    chrome::fire("chrome.windows.update", json!([tab["windowId"], {"focused": true}]));
}

/// A tab stays open if the user may want it: the last one worked on, one with input, or one that they are looking at.
pub async fn finish(thread: &str) {
    let Some(current) = state::with(|state| state.threads.get(thread).map(|thread| thread.current)) else { return };
    let tabs = state::with(|state| {
        Vec::from_iter(state.tabs.iter().filter(|(_, it)| it.thread == thread).map(|(id, _)| Tab(*id)))
    });
    for tab in tabs {
        tab.detach().await;
        let is_seen = tab.facts().await.is_some_and(|facts| facts["active"] == true);
        if current == Some(tab.0) {
            tab.with(|tab| (tab.was_cancelled, tab.is_handed_over) = (false, false));
        } else if tab.with(|tab| tab.is_ours && !tab.has_input) && !is_seen {
            discard(tab);
        } else {
            state::with(|state| state.tabs.remove(&tab.0));
        }
    }
    if state::with(|state| state.tabs.values().all(|tab| !tab.is_attached)) {
        cards::close_all();
    }
    state::thread(thread, |thread| thread.grants.passwords.clear());
    let _ = pop_ups::hold_back().await;
    state::save_links(thread).await;
    state::save().await;
}
