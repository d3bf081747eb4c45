//! A worked tab, as the debugger reaches it.

mod attach;
mod hear;
mod look;
pub mod reuse;
mod settle;

use std::pin::pin;

use deskhand_page::{Id, Page};
use serde_json::{Value, json};

use crate::chrome::{self, Json};
use crate::failure::{Failure, Result};
use crate::state::{self, Live, TabState};

const ANSWER_MS: u32 = 25_000;
const POLL_MS: u32 = 100;
const HELPERS: &str = include_str!("in-page.js");

#[derive(Clone, Copy, PartialEq)]
pub struct Tab(pub i64);

/// A node of a page, by the browser's ids.
#[derive(Clone)]
pub struct Handle {
    pub session: Option<String>,
    pub frame: String,
    pub backend: u32,
}

impl Handle {
    pub fn of(page: &Page, id: Id) -> Self {
        let frame = page.frame_of(id);
        Self { session: frame.session.clone(), frame: frame.id.clone(), backend: page.nodes[id].backend }
    }
}

impl Tab {
    pub fn known(id: i64) -> Option<Self> {
        state::with(|state| state.tabs.contains_key(&id)).then_some(Self(id))
    }

    pub fn take(id: i64, thread: &str, is_ours: bool) -> Self {
        state::with(|state| {
            let tab = state.tabs.entry(id).or_default();
            (tab.thread, tab.is_ours) = (thread.into(), tab.is_ours || is_ours);
        });
        Self(id)
    }

    /// A tab that has been let go reads as new, and keeps no change.
    pub fn with<T>(self, edit: impl FnOnce(&mut TabState) -> T) -> T {
        state::with(|state| edit(state.tabs.get_mut(&self.0).unwrap_or(&mut TabState::default())))
    }

    pub fn live<T>(self, edit: impl FnOnce(&mut Live) -> T) -> T {
        self.with(|tab| edit(&mut tab.live))
    }

    pub fn thread(self) -> String {
        self.with(|tab| tab.thread.clone())
    }

    pub fn has_dialog(self) -> bool {
        self.with(|tab| tab.dialog.is_some())
    }

    /// As `chrome.tabs` describes it, unless it has been closed.
    pub async fn facts(self) -> Option<Value> {
        chrome::call("chrome.tabs.get", json!([self.0])).await.ok()
    }

    pub async fn url(self) -> String {
        self.facts().await.unwrap_or_default().text("url").into()
    }

    /// Sends now, with no time limit.
    pub fn post(
        self,
        session: Option<&str>,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<String>> + use<> {
        let target = session.map_or(json!({"tabId": self.0}), |session| json!({"tabId": self.0, "sessionId": session}));
        let sent = chrome::call_for_text("chrome.debugger.sendCommand", json!([target, method, params]));
        async {
            let answer = sent.await;
            if answer.as_ref().is_err_and(|words| words.contains("Detached") || words.contains("not attached")) {
                // The event that says why comes just after.
                chrome::sleep(POLL_MS).await;
            }
            answer.map_err(|words| Failure { is_passing: true, ..words.into() })
        }
    }

    /// A page answers nothing while a dialog is open, nor while a navigation waits on the user.
    pub async fn patiently<T>(self, answer: impl Future<Output = Result<T>>) -> Result<T> {
        let (mut answer, mut waited) = (pin!(answer), 0);
        loop {
            if let Some(result) = chrome::within(POLL_MS, &mut answer).await {
                return result;
            }
            self.check_no_dialog()?;
            waited += if self.with(|tab| tab.held.is_empty()) { POLL_MS } else { 0 };
            if waited > ANSWER_MS {
                return Err(Failure::error("The page does not answer. Wait and try again, or open it in a new tab."));
            }
        }
    }

    pub fn check_no_dialog(self) -> Result<()> {
        let Some(dialog) = self.with(|tab| tab.dialog.clone()) else { return Ok(()) };
        let message =
            if dialog.kind == "beforeunload" { "Leave this page and lose its changes?" } else { &dialog.message };
        Err(Failure::error(
            "A dialog is open. Answer it with the action dialog: accept, dismiss, or the text it asks for.",
        )
        .quoting(format!("The page asks ({}): {}", dialog.kind, deskhand_page::view::cut(message, 600))))
    }

    pub async fn send(self, session: Option<&str>, method: &str, params: Value) -> Result<Value> {
        let text = self.patiently(self.post(session, method, params)).await?;
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    /// Sends input events together. One that opens a dialog or ends the page has still been delivered.
    pub async fn input(self, session: Option<&str>, method: &str, events: Vec<Value>) -> Result<()> {
        let sent: Vec<_> = events.into_iter().map(|event| self.post(session, method, event)).collect();
        match self.patiently(futures::future::try_join_all(sent)).await {
            Err(failure) if failure.quoted.contains("not attached") => Err(failure),
            Err(failure) if !self.has_dialog() && !failure.is_passing => Err(failure),
            _ => Ok(()),
        }
    }

    /// Calls a helper of `in-page.js`, with the node as its first argument.
    pub async fn on(self, node: &Handle, helper: &str, args: Value) -> Result<Value> {
        Ok(self.call_helper(node, helper, args, true).await?["value"].take())
    }

    /// The same for the top document.
    pub async fn in_page(self, helper: &str, args: Value) -> Result<Value> {
        self.on(&self.top(), helper, args).await
    }

    pub fn top(self) -> Handle {
        Handle { session: None, frame: self.with(|tab| tab.top_frame.clone()), backend: 0 }
    }

    /// The browser's id of the element that has the keyboard, as far as the top document can see.
    pub async fn focused(self) -> Result<Option<u32>> {
        let element = self.call_helper(&self.top(), "focused", json!([]), false).await?;
        let Some(object) = element["objectId"].as_str() else { return Ok(None) };
        let described = self.send(None, "DOM.describeNode", json!({"objectId": object})).await?;
        Ok(described["node"]["backendNodeId"].as_u64().map(|id| id as u32))
    }

    async fn call_helper(self, node: &Handle, helper: &str, args: Value, by_value: bool) -> Result<Value> {
        let session = node.session.as_deref();
        let world = json!({"frameId": node.frame, "worldName": "deskhand"});
        let context = self.send(session, "Page.createIsolatedWorld", world).await?["executionContextId"].take();
        let source = HELPERS.replace("export const", "const");
        let mut call = json!({
            "functionDeclaration": format!(
                "function (args) {{ {source}\nreturn helpers.{helper}(this instanceof Node ? this : document, ...args); }}"
            ),
            "arguments": [{"value": args}],
            "returnByValue": by_value,
        });
        if node.backend == 0 {
            call["executionContextId"] = context;
        } else {
            let wanted = json!({"backendNodeId": node.backend, "executionContextId": context});
            call["objectId"] = self.send(session, "DOM.resolveNode", wanted).await?["object"]["objectId"].take();
        }
        let mut answer = self.send(session, "Runtime.callFunctionOn", call).await?;
        match answer["exceptionDetails"]["exception"]["description"].as_str() {
            Some(words) => Err(words.lines().next().unwrap_or_default().to_string().into()),
            None => Ok(answer["result"].take()),
        }
    }
}
