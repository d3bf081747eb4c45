//! What the debugger reports of a tab.

use deskhand_page::view::cut;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use super::Tab;
use crate::chrome::{self, Json};
use crate::guard;
use crate::state::{self, Dialog, Held, Session};

/// How long each is worth waiting for, in milliseconds.
const PAGE_LOAD: f64 = 30_000.0;
const REST_OF_PAGE: f64 = 2_500.0;
const FRAME_LOAD: f64 = 3_000.0;
const REQUEST: f64 = 3_000.0;
const SENDING: f64 = 10_000.0;

impl Tab {
    pub fn busy_with(self, what: &str, ms: f64) {
        self.live(|live| live.busy.insert(what.into(), chrome::now() + ms));
    }

    pub fn done_with(self, what: &str) {
        self.live(|live| live.busy.remove(what));
    }

    /// Most events are of no use, so `event` parses only on demand.
    pub fn hear(self, session: Option<&str>, method: &str, event: impl Fn() -> Value) {
        let top = self.with(|tab| tab.top_frame.clone());
        match method {
            "Fetch.requestPaused" => guard::hold(self, Held { session: session.map(String::from), event: event() }),
            "Target.attachedToTarget" => self.add_session(session, &event()),
            "Target.detachedFromTarget" => {
                let event = event();
                self.with(|tab| tab.sessions.retain(|known| known.id != event.text("sessionId")));
            }
            "Page.frameStartedLoading" => {
                let event = event();
                self.busy_with(
                    event.text("frameId"),
                    if event.text("frameId") == top { PAGE_LOAD } else { FRAME_LOAD },
                );
            }
            "Page.frameStoppedLoading" | "Page.frameDetached" => self.done_with(event().text("frameId")),
            "Page.domContentEventFired" if session.is_none() => {
                self.busy_with(&top, REST_OF_PAGE);
                self.decorate();
            }
            "Page.frameNavigated" => {
                let frame = event()["frame"].take();
                state::thread(&self.thread(), |thread| {
                    thread.refs.forget_frame(frame.text("id"));
                    thread.password_fields.retain(|(known, _)| known != frame.text("id"));
                });
                if frame.text("id") == top {
                    self.with(|tab| tab.has_input = false);
                    self.live(|live| live.busy.retain(|what, _| !what.starts_with("request ")));
                    self.decorate();
                }
            }
            "Page.javascriptDialogOpening" => self.open_dialog(&event()),
            "Page.javascriptDialogClosed" => self.with(|tab| tab.dialog = None),
            "Page.fileChooserOpened" => {
                let input = event()["backendNodeId"].as_u64().unwrap_or_default() as u32;
                self.live(|live| live.chooser = Some((session.map(String::from), input)));
            }
            "Page.downloadWillBegin" => {
                let notice = format!("The browser saved {:?} to its own downloads.", event().text("suggestedFilename"));
                self.live(|live| live.notices.push(notice));
            }
            "Input.dragIntercepted" => self.live(|live| live.dragged = Some(event()["data"].take())),
            "Network.requestWillBeSent"
            | "Network.responseReceived"
            | "Network.loadingFinished"
            | "Network.loadingFailed" => {
                self.follow_request(method, &event());
            }
            _ => {}
        }
    }

    fn follow_request(self, method: &str, event: &Value) {
        let request = format!("request {}", event.text("requestId"));
        match method {
            "Network.requestWillBeSent" if ["XHR", "Fetch", "Script"].contains(&event.text("type")) => {
                let site = |url: &str| url::Url::parse(url).ok().map(|url| url.origin());
                let is_own = site(event["request"].text("url")) == site(event.text("documentURL"));
                let sends = is_own && event["request"]["method"] != "GET";
                self.busy_with(&request, if sends { SENDING } else { REQUEST });
                self.live(|live| live.sending.extend(sends.then_some(request)));
            }
            "Network.requestWillBeSent" => {}
            "Network.responseReceived" => {
                let status = event["response"]["status"].as_u64().filter(|status| *status >= 400);
                self.live(|live| {
                    live.http_error = status.filter(|_| live.sending.remove(&request)).or(live.http_error)
                });
                // The body may be a stream that never ends.
                if self.live(|live| live.busy.contains_key(&request)) {
                    self.busy_with(&request, 1_000.0);
                }
            }
            _ => {
                self.live(|live| live.sending.remove(&request));
                self.done_with(&request);
            }
        }
    }

    fn add_session(self, parent: Option<&str>, event: &Value) {
        let id = event.text("sessionId").to_string();
        let frame = event["targetInfo"].text("targetId").into();
        self.with(|tab| tab.sessions.push(Session { id: id.clone(), frame, parent: parent.map(String::from) }));
        let prepared = self.prepare(Some(&id));
        let resumed = self.post(Some(&id), "Runtime.runIfWaitingForDebugger", json!({}));
        spawn_local(async move {
            // A frame that has gone by now needs neither.
            let _ = futures::future::join(prepared, resumed).await;
            state::save().await;
        });
    }

    fn open_dialog(self, event: &Value) {
        let [kind, message, url] = ["type", "message", "url"].map(|key| event.text(key).to_string());
        let is_unattended = self.with(|tab| tab.pass.is_some());
        if (kind == "alert" || is_unattended) && !self.with(|tab| tab.is_handed_over) {
            self.live(|live| live.notices.push(format!("The page said: {}", cut(&message, 600))));
            let closed = self.post(
                None,
                "Page.handleJavaScriptDialog",
                json!({"accept": kind != "confirm" && kind != "prompt"}),
            );
            return spawn_local(async { drop(closed.await) });
        }
        self.with(|tab| tab.dialog = Some(Dialog { kind, message, url }));
        spawn_local(state::save());
    }
}
