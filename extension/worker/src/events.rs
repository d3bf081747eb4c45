//! Routes the browser's events.

use js_sys::Array;
use serde_json::Value;
use wasm_bindgen_futures::spawn_local;

use crate::chrome::{self, Json};
use crate::guard::{downloads, pop_ups};
use crate::link::{self, Port};
use crate::tab::Tab;

pub fn route(name: String, args: Array) {
    let json = |index| chrome::to_json(&args.get(index));
    let worked = |id: &Value| id.as_i64().and_then(Tab::known);
    match name.as_str() {
        "connect" => link::connected(Port(args.get(0))),
        "request" => spawn_local(link::requested(Port(args.get(0)), args.get(1).as_string().unwrap_or_default())),
        "disconnect" => spawn_local(link::disconnected(Port(args.get(0)))),
        "toolbar" => spawn_local(link::show_app()),
        "debugger" => {
            let (source, method) = (json(0), args.get(1).as_string().unwrap_or_default());
            if let Some(tab) = worked(&source["tabId"]) {
                tab.hear(source["sessionId"].as_str(), &method, || json(2));
            }
        }
        "detach" => worked(&json(0)["tabId"]).into_iter().for_each(|tab| tab.lost(json(1) == "canceled_by_user")),
        "page-message" => match (json(0), worked(&json(1)["tab"]["id"])) {
            (message, Some(tab)) if message["stop"] == true => {
                spawn_local(async move { link::stop(&tab.thread()).await })
            }
            (message, Some(tab)) => downloads::hear_page(tab, &message),
            (_, None) => {}
        },
        "tab-created" => spawn_local(pop_ups::created(json(0)["id"].as_i64().unwrap_or_default())),
        "pop-up" => {
            let event = json(0);
            if let (Some(opener), Some(tab)) = (worked(&event["sourceTabId"]), event["tabId"].as_i64()) {
                pop_ups::opened(opener, tab);
            }
        }
        "navigation-failed" => {
            let event = json(0);
            if event["frameId"] == 0 && event.text("error") == "net::ERR_BLOCKED_BY_CLIENT" {
                pop_ups::held_back(event["tabId"].as_i64().unwrap_or_default());
            }
        }
        _ => {}
    }
}
