//! One request to the extension, from its sending to its reply or its cancelling.

use std::pin::pin;

use deskhand_bridge::{Call, Reply, Request, VERSION, Verb};
use deskhand_protocol::Message;
use futures::future::{Either, LocalBoxFuture, select};

use crate::Host;

/// How long a call may take before the user is told where to look.
const QUIET_MS: u32 = 2_000;

pub trait Extension {
    /// Unique, and not to be guessed.
    fn new_id(&self) -> String;

    /// Sends at once, whether or not the reply is awaited. `None` means that no extension can be reached.
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Option<Reply>>;
}

/// Gives the request's id too.
pub fn post(host: &dyn Host, call: Call) -> (String, LocalBoxFuture<'static, Option<Reply>>) {
    let id = host.extension().new_id();
    (id.clone(), host.extension().send(Request { version: VERSION, id, call }))
}

pub fn tell(host: &dyn Host, call: Call) {
    drop(post(host, call));
}

/// It has no time limit, since a card may be waiting for the user. Dropping the future cancels the request.
pub async fn ask(host: &dyn Host, call: Call) -> Option<Reply> {
    // Research says for itself what it waits on.
    let is_explained = matches!(call, Call::Work { verb: Verb::Search(_) | Verb::Gather(_), .. });
    let (id, mut reply) = post(host, call);
    let mut pending = Pending { host, unanswered: Some(id), is_shown: false };
    let reply = match within(host, QUIET_MS, &mut reply).await {
        Some(reply) => reply,
        None if is_explained => reply.await,
        None => {
            pending.is_shown = true;
            host.show_waiting(Some(Message::new("browser-working")));
            reply.await
        }
    };
    pending.unanswered = None;
    reply
}

pub async fn within<T>(host: &dyn Host, ms: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), host.transport().sleep(ms)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

struct Pending<'a> {
    host: &'a dyn Host,
    unanswered: Option<String>,
    is_shown: bool,
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        if let Some(request) = self.unanswered.take() {
            tell(self.host, Call::Cancel { request });
        }
        if self.is_shown {
            self.host.show_waiting(None);
        }
    }
}
