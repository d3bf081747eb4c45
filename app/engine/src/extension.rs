//! Requests to the extension. A worker cannot reach it, so the page passes them on.

use std::cell::RefCell;
use std::collections::HashMap;

use deskhand_bridge::{FromExtension, Reply, Request};
use deskhand_kernel::Extension;
use deskhand_protocol::Update;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;

use crate::browser::js::new_id;
use crate::port;

#[derive(Default)]
pub struct Relay {
    waiting: RefCell<HashMap<String, oneshot::Sender<Option<String>>>>,
}

impl Relay {
    pub fn deliver(&self, id: &str, reply: Option<String>) {
        if let Some(sender) = self.waiting.borrow_mut().remove(id) {
            let _ = sender.send(reply);
        }
    }
}

impl Extension for Relay {
    fn new_id(&self) -> String {
        new_id()
    }

    fn send(&self, request: Request) -> LocalBoxFuture<'static, Option<Reply>> {
        let (sender, reply) = oneshot::channel();
        let mut waiting = self.waiting.borrow_mut();
        waiting.retain(|_, sender| !sender.is_canceled());
        waiting.insert(request.id.clone(), sender);
        let json = serde_json::to_string(&request).unwrap_or_default();
        port::send(&Update::ToExtension { id: request.id, request: json });
        Box::pin(async move {
            Some(match serde_json::from_str(&reply.await.ok()??) {
                Ok(FromExtension::Reply { reply, .. }) => reply,
                _ => Reply::Outdated,
            })
        })
    }
}
