//! The page's one port to the extension. It connects on demand, and again if the service worker sleeps or restarts.

use std::cell::RefCell;

use deskhand_bridge::EXTENSION_ID;
use deskhand_protocol::Command;
use futures::channel::oneshot;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use wasm_bindgen::prelude::*;

use super::{dom, engine, js};
use crate::{
    logic::extension::{Retries, reply_id},
    store,
};

const STOP: &str = r#""stop""#;

#[wasm_bindgen]
extern "C" {
    type Port;
    type PortEvent;
    /// A page has `chrome.runtime` only if an extension that it may reach was installed when it loaded.
    #[wasm_bindgen(catch, js_namespace = ["chrome", "runtime"], js_name = connect)]
    fn open_port(extension: &str) -> Result<Port, JsValue>;
    #[wasm_bindgen(catch, method, js_name = postMessage)]
    fn post(this: &Port, message: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter, js_name = onMessage)]
    fn on_message(this: &Port) -> PortEvent;
    #[wasm_bindgen(method, getter, js_name = onDisconnect)]
    fn on_disconnect(this: &Port) -> PortEvent;
    #[wasm_bindgen(method, js_name = addListener)]
    fn listen(this: &PortEvent, listener: &JsValue);
}

/// Dropping one fails its request.
struct Pending {
    id: String,
    request: JsValue,
    caller: oneshot::Sender<String>,
}

#[derive(Default)]
struct Link {
    port: Option<Port>,
    opened_ms: f64,
    /// In the order in which they were made.
    pending: Vec<Pending>,
    retries: Retries,
}

thread_local! {
    static LINK: RefCell<Link> = RefCell::default();
    static LISTENERS: [JsValue; 2] =
        [Closure::<dyn Fn(JsValue)>::new(receive).into_js_value(), Closure::<dyn Fn()>::new(dropped).into_js_value()];
}

/// Posts the JSON of a request now, and returns that of its reply to be awaited: `None` if there is no extension.
pub fn exchange(id: String, request: &str) -> impl Future<Output = Option<String>> + use<> {
    let (caller, reply) = oneshot::channel();
    let pending = Pending { id, request: request.into(), caller };
    LINK.with_borrow_mut(|link| {
        if link.port.as_ref().is_none_or(|port| port.post(&pending.request).is_ok()) {
            link.pending.push(pending);
        }
        link.connect();
    });
    async { reply.await.ok() }
}

impl Link {
    fn connect(&mut self) {
        if self.port.is_some() {
            return;
        }
        let Ok(port) = open_port(EXTENSION_ID) else { return self.pending.clear() };
        LISTENERS.with(|[receive, dropped]| {
            port.on_message().listen(receive);
            port.on_disconnect().listen(dropped);
        });
        // The extension knows a request by its id, and does not carry it out twice.
        self.pending.retain(|pending| port.post(&pending.request).is_ok());
        (self.port, self.opened_ms) = (Some(port), Date::now());
    }
}

fn receive(message: JsValue) {
    let message = message.as_string().unwrap_or_default();
    let answered = LINK.with_borrow_mut(|link| {
        link.retries.heard();
        let id = reply_id(&message)?;
        Some(link.pending.remove(link.pending.iter().position(|pending| pending.id == id)?))
    });
    match answered {
        Some(pending) => drop(pending.caller.send(message)),
        None if message == STOP && engine::is_started() => drop(engine::call::<()>(Command::Stop)),
        None => {}
    }
}

fn dropped() {
    // Chrome logs an error unless this is read.
    js::get(&js::get(&js::get(&dom::window(), "chrome"), "runtime"), "lastError");
    // During a run, the Stop on a worked tab needs a way here.
    let is_running = store::state().activity.running.is_some();
    LINK.with_borrow_mut(|link| {
        link.port = None;
        if link.pending.is_empty() && !is_running {
            return;
        }
        match link.retries.next_delay_ms(Date::now() - link.opened_ms) {
            Some(0) => link.connect(),
            Some(delay) => drop(Timeout::new(delay, || LINK.with_borrow_mut(Link::connect)).forget()),
            None => link.pending.clear(),
        }
    });
}
