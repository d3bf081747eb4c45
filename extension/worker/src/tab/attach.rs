//! Taking hold of a tab, getting it back when the browser takes it away, and letting it go.

use deskhand_bridge::stored::Choice;
use deskhand_protocol::Message;
use futures::future::try_join_all;
use serde_json::json;

use super::Tab;
use crate::cards::{self, Wording};
use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::guard::pop_ups;
use crate::work::Job;
use crate::{state, tabs};

/// What the browser says when another extension's frame is there, and when one appears.
const FOREIGN_FRAME: [&str; 2] = ["chrome-extension://", "Detached"];

impl Tab {
    pub async fn attach(self, job: &Job) -> Result<()> {
        if self.with(|tab| tab.is_attached) {
            return Ok(());
        }
        if self.with(|tab| tab.was_cancelled) {
            self.pause(job, Message::new("card-cancelled"), Message::new("card-cancelled-why")).await?;
            self.with(|tab| tab.was_cancelled = false);
        }
        if self.with(|tab| tab.was_lost) {
            self.inject(&["unframe.js"]).await;
        }
        let mut attached = self.connect().await;
        let is_framed = |attached: &Result<()>| {
            attached.as_ref().is_err_and(|it| FOREIGN_FRAME.iter().any(|words| it.quoted.contains(words)))
        };
        for wait in [100, 400, 1_000] {
            if is_framed(&attached) {
                self.inject(&["unframe.js"]).await;
                chrome::sleep(wait).await;
                attached = self.connect().await;
            }
        }
        if is_framed(&attached) {
            self.facts().await.iter().for_each(tabs::bring_forward);
            self.pause(job, Message::new("card-framed"), Message::new("card-framed-why")).await?;
            attached = self.connect().await;
        }
        attached?;
        pop_ups::hold_back().await?;
        self.decorate();
        state::save().await;
        Ok(())
    }

    async fn pause(self, job: &Job, title: Message, explanation: Message) -> Result<()> {
        let card = cards::card(title)
            .explained(explanation)
            .fact(Message::new("card-page"), self.url().await)
            .choice(Choice::Allow, Message::new("card-continue"));
        job.ask_or_refuse(card, "", vec![format!("tab {}", self.0)]).await.map(drop)
    }

    async fn connect(self) -> Result<()> {
        match chrome::call("chrome.debugger.attach", json!([{"tabId": self.0}, "1.3"])).await {
            // The worker was stopped before it could record that it had attached.
            Err(words) if words.contains("already attached") => {}
            Err(words) => {
                return Err(Failure::error("The browser does not let the extension into this tab.").quoting(words));
            }
            Ok(_) => {}
        }
        self.with(|tab| (tab.is_attached, tab.sessions) = (true, Vec::new()));
        let prepared = async {
            let targets = chrome::call("chrome.debugger.getTargets", json!([])).await?;
            let own = targets.items().iter().find(|target| target["tabId"] == self.0 && target["type"] == "page");
            self.with(|tab| tab.top_frame = own.map(|target| target.text("id").into()).unwrap_or_default());

            self.patiently(self.prepare(None)).await.map(drop)
        };
        let prepared = prepared.await;
        if prepared.is_err() && !self.has_dialog() {
            self.detach().await;
        }
        prepared
    }

    /// For the top frame, and for each frame in another process before it runs.
    pub(super) fn prepare(self, session: Option<&str>) -> impl Future<Output = Result<Vec<String>>> + use<> {
        let documents = ["Request", "Response"].map(|stage| json!({"resourceType": "Document", "requestStage": stage}));
        let frames = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{"type": "iframe"}]});
        try_join_all([
            self.post(session, "Fetch.enable", json!({"patterns": documents})),
            // Without it a tab in the background loses its first click and draws no frames.
            self.post(session, "Emulation.setFocusEmulationEnabled", json!({"enabled": true})),
            self.post(session, "Page.enable", json!({})),
            self.post(session, "Network.enable", json!({"maxTotalBufferSize": 0, "maxPostDataSize": 1})),
            self.post(session, "Target.setAutoAttach", frames),
        ])
    }

    async fn inject(self, files: &[&str]) {
        let script = json!({"target": {"tabId": self.0, "allFrames": true}, "files": files, "injectImmediately": true});
        // It fails on an error page, which has nothing to draw on or to save.
        chrome::within(2_000, chrome::call("chrome.scripting.executeScript", json!([script]))).await;
    }

    pub fn decorate(self) {
        wasm_bindgen_futures::spawn_local(async move {
            if self.with(|tab| tab.is_attached && !tab.is_handed_over) {
                self.inject(&["overlay.js", "downloads.js"]).await;
            }
        });
    }

    pub fn lost(self, was_cancelled: bool) {
        self.with(|tab| {
            (tab.is_attached, tab.was_cancelled, tab.dialog) = (false, was_cancelled, None);
            tab.was_lost = !was_cancelled;
            tab.held.clear();
            tab.live.busy.clear();
        });
        wasm_bindgen_futures::spawn_local(state::save());
    }

    /// A navigation that is still held would go ahead once the debugger has gone, so it is ended first.
    pub async fn detach(self) {
        for (id, held) in self.with(|tab| std::mem::take(&mut tab.held)) {
            let ended = json!({"requestId": id, "errorReason": "Aborted"});
            let _ = self.post(held.session.as_deref(), "Fetch.failRequest", ended).await;
        }
        self.with(|tab| (tab.is_attached, tab.dialog, tab.live) = (false, None, Default::default()));
        chrome::fire("chrome.tabs.sendMessage", json!([self.0, "finish"]));
        let _ = chrome::call("chrome.debugger.detach", json!([{"tabId": self.0}])).await;
    }
}
