//! The link to the engine worker, which starts at the first command.

use std::{cell::RefCell, collections::BTreeMap};

use deskhand_protocol::{Command, Message, Update};
use futures::channel::oneshot;
use gloo_events::EventListener;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Worker, WorkerOptions, WorkerType};

use super::{dom, js};
use crate::{actions, store};

struct Reply {
    json: String,
    payload: JsValue,
}

#[derive(Default)]
enum Phase {
    #[default]
    Unstarted,
    /// Holds the envelopes that wait for the worker to say that it is ready.
    Loading(Worker, Vec<JsValue>),
    Ready(Worker),
    Crashed,
}

#[derive(Default)]
struct Link {
    phase: Phase,
    last_id: u32,
    pending: BTreeMap<u32, oneshot::Sender<Reply>>,
}

thread_local! {
    static LINK: RefCell<Link> = RefCell::default();
}

pub fn is_started() -> bool {
    LINK.with_borrow(|link| !matches!(link.phase, Phase::Unstarted))
}

/// Posts `command` now, so that commands keep their order, and returns its reply to be awaited.
pub fn call<T: DeserializeOwned>(command: Command) -> impl Future<Output = Result<T, Message>> {
    let reply = exchange(command, JsValue::UNDEFINED);
    async { Ok(reply.await?.0) }
}

/// As [`call`], with a payload in each direction.
pub fn exchange<T: DeserializeOwned>(
    command: Command,
    payload: JsValue,
) -> impl Future<Output = Result<(T, JsValue), Message>> {
    if !is_started() {
        start();
    }
    let reply = post(&command, payload);
    async {
        let Reply { json, payload } = reply.await.map_err(|_| Message::new("page-engine-crashed"))?;
        let result: Result<T, Message> = serde_json::from_str(&json).map_err(unreadable)?;
        Ok((result?, payload))
    }
}

fn unreadable(error: serde_json::Error) -> Message {
    Message::new("page-engine-unreadable").detail(error)
}

fn start() {
    let Some(worker) = spawn() else { return crash() };
    EventListener::new(&worker, "message", |event| receive(&js::get(event, "data"))).forget();
    EventListener::new(&worker, "error", |_| crash()).forget();
    LINK.with_borrow_mut(|link| link.phase = Phase::Loading(worker, Vec::new()));
    drop(post(&Command::Configure(store::state().preferences.settings.clone()), JsValue::UNDEFINED));
}

fn spawn() -> Option<Worker> {
    let assets = dom::find("meta[name=deskhand-assets]")?.get_attribute("content")?;
    let urls: serde_json::Value = serde_json::from_str(&assets).ok()?;
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    // The engine reads the addresses of the other workers from its own name.
    options.set_name(&assets);
    Worker::new_with_options(urls["engine"].as_str()?, &options).ok()
}

/// If the command cannot be posted, its sender is dropped, which fails the call.
fn post(command: &Command, payload: JsValue) -> oneshot::Receiver<Reply> {
    let (sender, receiver) = oneshot::channel();
    let json = serde_json::to_string(command).unwrap_or_default();
    LINK.with_borrow_mut(|link| {
        link.last_id += 1;
        let envelope = js::object(&[("id", link.last_id.into()), ("json", json.into()), ("payload", payload)]);
        match &mut link.phase {
            Phase::Loading(_, waiting) => waiting.push(envelope),
            Phase::Ready(worker) if worker.post_message(&envelope).is_ok() => {}
            _ => return,
        }
        link.pending.insert(link.last_id, sender);
    });
    receiver
}

fn receive(data: &JsValue) {
    match data.as_string().as_deref() {
        Some("ready") => return flush(),
        Some("crashed") => return crash(),
        _ => {}
    }
    let json = js::get(data, "json").as_string().unwrap_or_default();
    match js::get(data, "id").as_f64() {
        Some(id) => {
            if let Some(caller) = LINK.with_borrow_mut(|link| link.pending.remove(&(id as u32))) {
                // The caller may have stopped listening.
                let _ = caller.send(Reply { json, payload: js::get(data, "payload") });
            }
        }
        None => match serde_json::from_str(&json).unwrap_or_else(|error| Update::Notice(unreadable(error))) {
            Update::ToExtension { id, request } => actions::extension::relay(id, &request),
            update => store::receive(update),
        },
    }
}

fn flush() {
    let posted = LINK.with_borrow_mut(|link| {
        let Phase::Loading(worker, waiting) = &link.phase else { return Ok(()) };
        let posted = waiting.iter().try_for_each(|envelope| worker.post_message(envelope));
        link.phase = Phase::Ready(worker.clone());
        posted
    });
    if posted.is_err() {
        crash();
    }
}

fn crash() {
    let link = LINK.replace(Link { phase: Phase::Crashed, ..Link::default() });
    if let Phase::Loading(worker, _) | Phase::Ready(worker) = link.phase {
        worker.terminate();
    }
    store::change(|state| state.crash());
}
