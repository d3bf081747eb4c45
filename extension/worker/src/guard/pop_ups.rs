//! A pop-up sends its first request before the debugger can attach. So a rule holds back the first page of new tabs,
//! and each is loaded again once it is known to be the user's, or is under the guard.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use crate::chrome::{self, Json};
use crate::failure::Result;
use crate::tab::Tab;
use crate::work::Job;
use crate::{state, tabs};

const RULE: u32 = 1;
/// The events that tell whose a tab is, and that it was held back, come within this time.
const EVENTS_MS: u32 = 150;
const FORGOTTEN_MS: u32 = 5_000;

#[derive(Default)]
struct NewTab {
    is_cleared: bool,
    was_held: bool,
}

thread_local! {
    static NEW: RefCell<BTreeMap<i64, NewTab>> = RefCell::default();
    static ACTING: Cell<usize> = Cell::default();
    /// The tabs that were in front, which a pop-up would take the place of.
    static IN_FRONT: RefCell<Vec<i64>> = RefCell::default();
}

/// While it lives, every new tab is held back: one from a sandboxed frame has no site to be known by.
pub struct Acting;

impl Acting {
    pub async fn begin() -> Result<Self> {
        ACTING.set(ACTING.get() + 1);
        let acting = Self;
        hold_back().await.map(|()| acting)
    }
}

impl Drop for Acting {
    fn drop(&mut self) {
        ACTING.set(ACTING.get() - 1);
        spawn_local(async { drop(hold_back().await) });
    }
}

pub fn is_acting() -> bool {
    ACTING.get() > 0
}

/// Brings the rule up to date with the tabs that are worked on.
pub async fn hold_back() -> Result<()> {
    let all = chrome::call("chrome.tabs.query", json!([{}])).await?;
    let is_worked = |id: Option<i64>| id.is_some_and(|id| Tab(id).with(|tab| tab.is_attached));
    let any_worked = state::with(|state| state.tabs.values().any(|tab| tab.is_attached));
    let host = |url: &str| Some(url::Url::parse(url).ok()?.host_str()?.to_string());
    let worked = all.items().iter().filter(|tab| is_worked(tab["id"].as_i64()));
    let hosts: BTreeSet<_> = worked.filter_map(|tab| host(tab.text("url"))).collect();
    let is_cleared = |id: &i64| NEW.with_borrow(|new| new.get(id).is_none_or(|tab| tab.is_cleared));
    let cleared: Vec<_> =
        all.items().iter().filter_map(|tab| tab["id"].as_i64()).filter(is_cleared).chain([-1]).collect();
    let in_front = all.items().iter().filter(|tab| tab["active"] == true).filter_map(|tab| tab["id"].as_i64());
    IN_FRONT.set(in_front.collect());
    let mut condition = json!({"urlFilter": "|http", "resourceTypes": ["main_frame"], "excludedTabIds": cleared});
    let is_acting = ACTING.get() > 0;
    if !is_acting {
        condition["initiatorDomains"] = json!(hosts);
    }
    let rule = json!({"id": RULE, "action": {"type": "block"}, "condition": condition});
    let rules = Vec::from_iter((any_worked && (is_acting || !hosts.is_empty())).then_some(rule));
    chrome::fire("loader.watchTabs", json!([any_worked]));
    let update = json!([{"removeRuleIds": [RULE], "addRules": rules}]);
    Ok(chrome::call("chrome.declarativeNetRequest.updateSessionRules", update).await.map(drop)?)
}

pub async fn created(id: i64) {
    NEW.with_borrow_mut(|new| _ = new.entry(id).or_default());
    chrome::sleep(EVENTS_MS).await;
    if Tab::known(id).is_none() {
        clear(id).await;
    }
    chrome::sleep(FORGOTTEN_MS).await;
    NEW.with_borrow_mut(|new| new.retain(|other, tab| *other != id || !tab.is_cleared));
}

/// From here on its requests go ahead.
pub async fn clear(id: i64) {
    NEW.with_borrow_mut(|new| new.entry(id).or_default().is_cleared = true);
    let _ = hold_back().await;
    if NEW.with_borrow(|new| new.get(&id).is_some_and(|tab| tab.was_held)) {
        reload(id).await;
    }
}

pub fn held_back(id: i64) {
    let is_cleared = NEW.with_borrow_mut(|new| {
        let tab = new.get_mut(&id)?;
        tab.was_held = true;
        Some(tab.is_cleared)
    });
    if is_cleared == Some(true) {
        spawn_local(async move {
            let _ = hold_back().await;
            reload(id).await;
        });
    }
}

/// Only once, since another extension may be what blocks it.
async fn reload(id: i64) {
    if NEW.with_borrow_mut(|new| new.remove(&id)).is_none() {
        return;
    }
    let Some(tab) = Tab::known(id) else { return chrome::fire("chrome.tabs.reload", json!([id])) };
    // Unlike the tab's own reload, this posts a form again without asking.
    for _ in 0..20 {
        if tab.send(None, "Page.reload", json!({})).await.is_ok() {
            return;
        }
        chrome::sleep(50).await;
    }
}

pub fn opened(opener: Tab, id: i64) {
    if !opener.with(|tab| tab.is_attached && !tab.is_handed_over) {
        return;
    }
    if opener.with(|tab| tab.pass.is_some()) {
        return tabs::discard(Tab(id));
    }
    let (thread, waiting) = (opener.thread(), format!("pop-up {id}"));
    NEW.with_borrow_mut(|new| _ = new.entry(id).or_default());
    if ACTING.get() > 0 {
        IN_FRONT
            .take()
            .into_iter()
            .filter(|other| *other != id)
            .for_each(|other| chrome::fire("chrome.tabs.update", json!([other, {"active": true}])));
    }
    let tab = Tab::take(id, &thread, true);
    let wanted_file = opener.live(|live| {
        live.pop_ups.push(id);
        live.wanted_file.clone()
    });
    tab.live(|live| live.wanted_file = wanted_file);
    opener.busy_with(&waiting, 10_000.0);
    spawn_local(async move {
        chrome::sleep(EVENTS_MS).await;
        if tab.attach(&Job::new(&waiting, &thread)).await.is_ok() {
            clear(id).await;
            tabs::group(tab).await;
        } else {
            tabs::discard(tab);
        }
        opener.done_with(&waiting);
    });
}
