//! The Web Lock that makes one tab the owner of a project.

use deskhand_protocol::Message;
use futures::channel::oneshot;
use futures::future::{Either, select};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::AbortSignal;

use super::js::{call, field, object, scope};

/// Long enough for the tab before a reload to let go.
const WAIT_MS: u32 = 3_000;

/// Held until it is dropped.
pub struct ProjectLock {
    _release: oneshot::Sender<()>,
}

impl ProjectLock {
    pub async fn take(project: &str) -> Result<Self, Message> {
        let (grant, granted) = oneshot::channel();
        let (release, released) = oneshot::channel();
        let hold = Closure::once_into_js(move || {
            let _ = grant.send(());
            future_to_promise(async move { released.await.or(Ok(())).map(|()| JsValue::UNDEFINED) })
        });
        let options = object(&[("signal", AbortSignal::timeout_with_u32(WAIT_MS).into())]);
        let request = call(
            &field(&scope().navigator(), "locks"),
            "request",
            &[format!("project-{project}").into(), options, hold],
        );
        match select(granted, request).await {
            Either::Left((Ok(()), _)) => Ok(Self { _release: release }),
            _ => Err(Message::new("project-in-another-tab")),
        }
    }
}
