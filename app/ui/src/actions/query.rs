//! Lets a view ask the engine for what it shows.

use std::{cell::Cell, rc::Rc};

use deskhand_protocol::{Command, Message};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser::engine;

/// A reply and its payload.
pub type Queried<T> = Rc<Result<(T, JsValue), Message>>;

/// The reply to `command`, asked for again when it or `version` changes. The old reply stays until then.
#[hook]
pub fn use_query<T, V>(command: Option<Command>, version: V) -> Option<Queried<T>>
where
    T: DeserializeOwned + 'static,
    V: PartialEq + 'static,
{
    let reply = use_state(|| None);
    let latest = reply.setter();
    use_effect_with((command, version), move |(command, _)| {
        let wanted = Rc::new(Cell::new(true));
        match command {
            Some(command) => {
                let (call, wanted) = (engine::exchange(command.clone(), JsValue::UNDEFINED), wanted.clone());
                spawn_local(async move {
                    let result = call.await;
                    if wanted.get() {
                        latest.set(Some(Rc::new(result)));
                    }
                });
            }
            None => latest.set(None),
        }
        move || wanted.set(false)
    });
    (*reply).clone()
}

/// As [`use_query`], for a search whose failure just finds nothing.
#[hook]
pub fn use_matches<V>(command: Option<Command>, version: V) -> Option<Vec<String>>
where
    V: PartialEq + 'static,
{
    let is_asked = command.is_some();
    let reply = use_query::<Vec<String>, V>(command, version);
    reply.filter(|_| is_asked).map(|reply| (*reply).clone().map(|(matches, _)| matches).unwrap_or_default())
}
