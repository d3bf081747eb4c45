//! A tab that is held for one read, and given up when that ends or is cancelled.

use std::pin::pin;
use std::sync::Arc;

use deskhand_bridge::File;
use deskhand_page::Outline;
use futures::channel::oneshot;
use futures::lock::Mutex;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

use super::leave::{self, Pass};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::pop_ups;
use crate::tab::Tab;
use crate::work::Job;
use crate::{state, tabs};

const POLL_MS: u32 = 250;
/// For taking in a page that has loaded.
pub const LOOK_MS: u32 = 10_000;

thread_local! {
    /// Two tabs at once would each start a group.
    static GROUPING: Arc<Mutex<()>> = Arc::default();
}

/// A temporary tab in the background. Dropping it closes the tab.
pub struct Visit {
    pub tab: Tab,
    pass: Pass,
}

impl Drop for Visit {
    fn drop(&mut self) {
        tabs::discard(self.tab);
        spawn_local(async { drop(pop_ups::hold_back().await) });
    }
}

impl Visit {
    pub async fn begin(job: &Job, pass: Pass) -> Result<Self> {
        let ((sender, receiver), thread) = (oneshot::channel(), job.thread.clone());
        // Apart from the request, so that a tab which appears after a cancel is still closed.
        spawn_local(async move {
            let created = chrome::call("chrome.tabs.create", json!([{"url": "about:blank", "active": false}])).await;
            let _ = sender.send(created.map(|created| {
                let tab = Tab::take(created["id"].as_i64().unwrap_or_default(), &thread, true);
                tab.with(|tab| tab.pass = Some(pass.clone()));
                Self { tab, pass }
            }));
        });
        let visit = receiver.await.map_err(|error| error.to_string())??;
        let tab = visit.tab;
        chrome::fire("chrome.tabs.update", json!([tab.0, {"muted": true}]));
        spawn_local(async move {
            let _turn = GROUPING.with(Arc::clone).lock_owned().await;
            if Tab::known(tab.0).is_some() {
                tabs::group(tab).await;
            }
        });
        tab.attach(job).await?;
        pop_ups::clear(tab.0).await;
        Ok(visit)
    }

    /// Says whether the page finished loading within `ms`.
    pub async fn load(&self, url: &str, ms: u32) -> Result<bool> {
        let loading = async {
            let navigated = self.tab.post(None, "Page.navigate", json!({"url": url})).await;
            self.tab.settle().await;
            serde_json::from_str::<serde_json::Value>(&navigated.unwrap_or_default()).unwrap_or_default()
        };
        let navigated = self.within(ms, loading).await;
        self.check_not_blocked()?;
        let has_file = self.tab.live(|live| !live.downloads.is_empty());
        match navigated.as_ref().map(|navigated| navigated.text("errorText")) {
            Some(code) if !code.is_empty() && !has_file => Err(self.http_error().unwrap_or_else(|| unreachable(code))),
            answer => Ok(answer.is_some()),
        }
    }

    /// The time that a navigation spends waiting on a card does not count.
    async fn within<T>(&self, ms: u32, work: impl Future<Output = T>) -> Option<T> {
        let (mut work, mut left) = (pin!(work), f64::from(ms));
        while left > 0.0 {
            let started = chrome::now();
            if let Some(done) = chrome::within(POLL_MS, &mut work).await {
                return Some(done);
            }
            if self.tab.with(|tab| tab.held.is_empty()) || state::with(|state| state.cards.is_empty()) {
                left -= chrome::now() - started;
            }
        }
        None
    }

    /// Gives a page that is still being drawn, or a check that passes by itself, a moment more.
    pub async fn linger(&self) -> Result<()> {
        chrome::sleep(1_000).await;
        self.within(LOOK_MS, self.tab.settle()).await;
        self.check_not_blocked()
    }

    fn check_not_blocked(&self) -> Result<()> {
        if self.tab.with(|tab| tab.was_cancelled) {
            return Err(Failure::denied(
                "The user cancelled the extension's hold on the browser. Ask them how to go on.",
            ));
        }
        self.tab.live(|live| live.blocked.take()).map_or(Ok(()), Err)
    }

    pub fn take_file(&self) -> Option<File> {
        self.tab.live(|live| live.downloads.pop()).map(|download| download.file)
    }

    pub fn http_error(&self) -> Option<Failure> {
        let status = self.tab.live(|live| live.answer.as_ref().map(|answer| answer.status)).filter(|it| *it >= 400)?;
        let meaning = match status {
            404 | 410 => "there is no such page",
            401..=403 => "it refuses access",
            429 => "it has had too many requests",
            500.. => "it is out of order",
            _ => "it did not accept the request",
        };
        Some(Failure::error(format!("The site answered with HTTP error {status}: {meaning}.")))
    }

    /// The address is checked here too, since a page can come from a cache or a service worker without a request.
    pub async fn look(&self, job: &Job) -> Result<Outline> {
        let outline = self.within(LOOK_MS, self.tab.take_in(job)).await.ok_or_else(too_slow)?;
        let outline = outline.map_err(|failure| self.http_error().unwrap_or(failure))?;
        if outline.page.url() == "about:blank" {
            return Err(Failure::error("The site sent no page."));
        }
        leave::to_follow(job, self.tab, &self.pass, outline.page.url()).await?;
        Ok(outline)
    }
}

pub fn too_slow() -> Failure {
    Failure::error("It timed out: the page did not load in time.")
}

fn unreachable(code: &str) -> Failure {
    let cause = match code.trim_start_matches("net::ERR_") {
        "NAME_NOT_RESOLVED" => "no site has that name",
        "INTERNET_DISCONNECTED" => "the computer is offline",
        "TOO_MANY_REDIRECTS" => "it redirects without end",
        "ABORTED" => "the site sent no page",
        code if code.starts_with("CERT") || code.starts_with("SSL") => "its connection is not secure",
        code if code.starts_with("BLOCKED") => "the browser or another extension blocks it",
        _ => "the site does not answer",
    };
    Failure::error(format!("The page could not be loaded: {cause} ({code})."))
}

/// A tab of the user's. Dropping it lets the tab go, unless a task was already working on it.
pub struct Borrowed {
    pub tab: Tab,
    was_worked: bool,
}

impl Borrowed {
    pub fn new(job: &Job, id: i64) -> Self {
        let known = Tab::known(id);
        Self { tab: known.unwrap_or_else(|| Tab::take(id, &job.thread, false)), was_worked: known.is_some() }
    }

    /// Before the call ends, so that the next one finds the tab free.
    pub async fn give_back(mut self) {
        if !self.was_worked {
            release(self.tab).await;
            self.was_worked = true;
        }
    }

    /// The model may have typed into such a page.
    pub fn was_worked(&self) -> bool {
        self.was_worked
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        if !self.was_worked {
            spawn_local(release(self.tab));
        }
    }
}

async fn release(tab: Tab) {
    tab.detach().await;
    state::with(|state| state.tabs.remove(&tab.0));
    let _ = pop_ups::hold_back().await;
}
