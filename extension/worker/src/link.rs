//! The ports of the app's tabs: pairing, and one answer to each request however often it is sent.

use std::cell::RefCell;
use std::collections::HashMap;

use deskhand_bridge::stored::{Choice, LENT_KEYS};
use deskhand_bridge::{Call, FromExtension, Reply, Request, Status, VERSION};
use deskhand_protocol::Message;
use futures::future::{AbortHandle, abortable};
use js_sys::Array;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::cards::{self, Wording};
use crate::chrome::{self, Json};
use crate::{settings, state, tabs, work};

/// A worker with nothing to do is stopped after 30 seconds.
const HEARTBEAT_MS: u32 = 20_000;
/// A site that was declined cannot raise the card again at once.
const DECLINED_MS: f64 = 10_000.0;

#[derive(Clone)]
pub struct Port(pub JsValue);

struct Running {
    port: Port,
    abort: AbortHandle,
}

thread_local! {
    static PORTS: RefCell<Vec<Port>> = RefCell::default();
    /// By origin and id.
    static RUNNING: RefCell<HashMap<(String, String), Running>> = RefCell::default();
    static PAIRING: std::rc::Rc<futures::lock::Mutex<()>> = Default::default();
}

impl Port {
    fn sender(&self) -> Value {
        chrome::to_json(&chrome::field(&self.0, "sender"))
    }

    fn origin(&self) -> String {
        self.sender().text("origin").into()
    }

    fn tab(&self) -> Option<i64> {
        self.sender()["tab"]["id"].as_i64()
    }

    fn post(&self, message: &impl serde::Serialize) {
        // If the port has closed, the app sends its request again over the next.
        let text = serde_json::to_string(message).unwrap_or_default();
        let _ = chrome::invoke(&self.0, "postMessage", &Array::of1(&text.into()));
    }
}

pub fn connected(port: Port) {
    port.post(&"alive");
    PORTS.with_borrow_mut(|ports| ports.push(port));
}

/// A page lets go of its port only when it goes away, and its run goes with it.
pub async fn disconnected(port: Port) {
    PORTS.with_borrow_mut(|ports| ports.retain(|other| other.0 != port.0));
    RUNNING.with_borrow(|all| all.values().filter(|it| it.port.0 == port.0).for_each(|it| it.abort.abort()));
    let Some(tab) = port.tab().filter(|tab| ports_of(*tab).is_empty()) else { return };
    let threads = state::with(|state| {
        Vec::from_iter(state.threads.iter().filter(|(_, it)| it.app_tab == Some(tab)).map(|(id, _)| id.clone()))
    });
    for thread in threads {
        tabs::finish(&thread).await;
    }
}

fn ports_of(tab: i64) -> Vec<Port> {
    PORTS.with_borrow(|ports| ports.iter().filter(|port| port.tab() == Some(tab)).cloned().collect())
}

/// Input stops here and now, whether or not the app is there to hear of it.
pub async fn stop(thread: &str) {
    let app = state::thread(thread, |thread| thread.app_tab);
    app.into_iter().flat_map(ports_of).for_each(|port| port.post(&FromExtension::Stop));
    RUNNING.with_borrow(|all| all.values().filter(|it| it.port.tab() == app).for_each(|it| it.abort.abort()));
    tabs::finish(thread).await;
}

pub async fn requested(port: Port, text: String) {
    let request = serde_json::from_str::<Request>(&text).ok().filter(|request| request.version <= VERSION);
    let Some(Request { id, call, .. }) = request else {
        let id = serde_json::from_str::<Value>(&text).unwrap_or_default().text("id").into();
        return port.post(&FromExtension::Reply { id, reply: Reply::Outdated });
    };
    let key = (port.origin(), id.clone());
    if RUNNING.with_borrow_mut(|all| all.get_mut(&key).map(|running| running.port = port.clone())).is_some() {
        return;
    }
    let (work, abort) = abortable(answer(&port, &id, call));
    RUNNING.with_borrow_mut(|all| all.insert(key.clone(), Running { port: port.clone(), abort }));
    let latest_port = || RUNNING.with_borrow(|all| all.get(&key).map_or(port.clone(), |it| it.port.clone()));
    let mut work = Box::pin(work);
    let reply = loop {
        match chrome::within(HEARTBEAT_MS, &mut work).await {
            Some(reply) => break reply.unwrap_or_else(|_| Reply::Result(work::stopped().into())),
            None => latest_port().post(&"alive"),
        }
    };
    drop(work);
    latest_port().post(&FromExtension::Reply { id: id.clone(), reply });
    RUNNING.with_borrow_mut(|all| all.remove(&key));
}

async fn answer(port: &Port, id: &str, call: Call) -> Reply {
    let origin = port.origin();
    if let Call::Cancel { request } = &call {
        RUNNING.with_borrow(|all| all.get(&(origin.clone(), request.clone())).map(|it| it.abort.abort()));
    }
    if matches!(call, Call::Pair | Call::Work { .. }) {
        pair(port, id).await;
    }
    let settings = settings::load().await;
    match &settings.paired {
        Some(paired) if *paired == origin => {}
        Some(_) => return Reply::PairedElsewhere,
        None if !settings::are_usable().await => return Reply::Outdated,
        None if call == Call::Hello => return Reply::Status(Status::default()),
        None => return Reply::Unpaired,
    }
    let keep_tab =
        |is_kept: bool| chrome::fire("chrome.tabs.update", json!([port.tab(), {"autoDiscardable": !is_kept}]));
    match call {
        Call::Hello | Call::Pair => {
            let (version, has_browser_data) = (env!("CARGO_PKG_VERSION").into(), !settings.browser_data.is_empty());
            return Reply::Status(Status { is_paired: true, version, has_browser_data });
        }
        Call::BorrowKeys => return Reply::Keys(chrome::load("session", LENT_KEYS).await),
        Call::Work { task, verb } => {
            keep_tab(true);
            return Reply::Result(work::run(id, port.tab(), task, verb).await.into());
        }
        Call::LendKeys(Some(keys)) => drop(chrome::store("session", LENT_KEYS, &keys).await),
        Call::LendKeys(None) => chrome::forget(&[LENT_KEYS]),
        Call::ShowSettings => chrome::fire("chrome.runtime.openOptionsPage", json!([])),
        Call::Begin => {
            keep_tab(true);
            tabs::note_start().await;
        }
        Call::Cancel { .. } => cards::close_all(),
        Call::Finish { thread } => {
            keep_tab(false);
            tabs::finish(&thread).await;
        }
    }
    Reply::Done
}

/// A frame cannot ask, and nor can anyone once it is paired.
async fn pair(port: &Port, request: &str) {
    let origin = port.origin();
    let may_ask = async || {
        let declined = state::with(|state| state.declined.get(&origin).copied()).unwrap_or_default();
        port.sender()["frameId"] == 0
            && chrome::now() - declined > DECLINED_MS
            && settings::load().await.paired.is_none()
            && settings::are_usable().await
    };
    let one_at_a_time = PAIRING.with(Clone::clone);
    let _turn = one_at_a_time.lock().await;
    if !may_ask().await {
        return;
    }
    let card = cards::card(Message::new("card-pair"))
        .explained(Message::new("card-pair-why"))
        .fact(Message::new("card-site"), &origin)
        .choice(Choice::Allow, Message::new("card-pair-allow"));
    if cards::ask(request, card).await.is_ok_and(|answer| answer.choice == Choice::Allow) {
        // If this fails, the caller finds it unpaired and says so.
        let _ = settings::change(|settings| settings.paired = Some(origin)).await;
    } else {
        state::with(|state| state.declined.insert(origin, chrome::now()));
        spawn_local(state::save());
    }
}

/// The toolbar button leads to the app, or else to the settings that say how to pair.
pub async fn show_app() {
    let Some(origin) = settings::load().await.paired else {
        return chrome::fire("chrome.runtime.openOptionsPage", json!([]));
    };
    let tabs = chrome::call("chrome.tabs.query", json!([{}])).await.unwrap_or_default();
    match tabs.items().iter().find(|tab| tab.text("url").starts_with(&format!("{origin}/"))) {
        Some(tab) => tabs::bring_forward(tab),
        None => chrome::fire("chrome.tabs.create", json!([{"url": origin}])),
    }
}
