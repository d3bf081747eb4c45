//! Every navigation of a worked tab waits here before it is sent, and again before its answer is shown.

pub mod downloads;
pub mod pop_ups;
pub mod sites;

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use crate::chrome::Json;
use crate::failure::Result;
use crate::research::leave;
use crate::state::{self, Held};
use crate::tab::Tab;
use crate::work::Job;

/// Takes up what a stopped worker left waiting.
pub async fn resume() {
    let tabs = state::with(|state| Vec::from_iter(state.tabs.keys().copied().map(Tab)));
    let _ = pop_ups::hold_back().await;
    for tab in tabs {
        tab.with(|tab| tab.held.clone()).into_values().for_each(|held| hold(tab, held));
    }
}

pub fn hold(tab: Tab, held: Held) {
    let id = held.event.text("requestId").to_string();
    // A request's body may hold a password, and is not needed.
    let mut kept = held.clone();
    kept.event["request"] = json!({"url": held.event["request"]["url"]});
    tab.with(|tab| tab.held.insert(id.clone(), kept));
    spawn_local(async move {
        let is_top = tab.with(|tab| held.event["frameId"] == tab.top_frame);
        let verdict = decide(tab, &held, is_top).await;
        let (method, params) = match &verdict {
            Ok(true) => ("Fetch.continueRequest", json!({"requestId": id})),
            // The tab then stays on the page that it has.
            _ => ("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"})),
        };
        match verdict {
            Err(failure) if is_top => tab.live(|live| live.blocked = Some(failure)),
            Err(failure) => tab.live(|live| live.notices.push(format!("A frame was blocked: {}", failure.quoted))),
            Ok(_) => {}
        }
        let answered = tab.post(held.session.as_deref(), method, params);
        tab.with(|tab| tab.held.remove(&id));
        // It fails if the page has moved on meanwhile.
        let _ = answered.await;
    });
}

/// Whether the browser should go on with it.
async fn decide(tab: Tab, held: &Held, is_top: bool) -> Result<bool> {
    let event: &Value = &held.event;
    let (job, url) = (Job::new(event.text("requestId"), &tab.thread()), event["request"].text("url"));
    let is_handed_over = tab.with(|tab| tab.is_handed_over);
    if let Some(status) = event["responseStatusCode"].as_u64() {
        if is_top {
            tab.live(|live| live.answer = Some(state::Answer { url: url.into(), status }));
        }
        if is_top && status >= 400 {
            tab.live(|live| live.http_error = Some(status));
        }
        return Ok(is_handed_over || !(200..300).contains(&status) || !downloads::take(tab, held, is_top).await?);
    }
    if event["responseErrorReason"].is_null() {
        match (is_handed_over, is_top) {
            (true, _) => drop(sites::reachable(url).await?),
            (false, true) => match tab.with(|tab| tab.pass.clone()) {
                Some(pass) => leave::to_follow(&job, tab, &pass, url).await?,
                None => sites::admit(&job, url, sites::Route::Followed).await?,
            },
            (false, false) => sites::admit_frame(&job, &crate::settings::load().await, url, &tab.url().await)?,
        }
    }
    Ok(true)
}
