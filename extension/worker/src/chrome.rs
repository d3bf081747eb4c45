//! The browser's extension API, called by path with JSON arguments.

use std::pin::pin;

use futures::future::{Either, select};
use js_sys::{Array, Function, JSON, Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn text_of(value: &JsValue) -> String {
    JSON::stringify(value).ok().and_then(|text| text.as_string()).unwrap_or_else(|| "null".into())
}

pub fn to_json(value: &JsValue) -> Value {
    serde_json::from_str(&text_of(value)).unwrap_or_default()
}

/// Calls the function at `path` below `root`.
pub fn invoke(root: &JsValue, path: &str, args: &Array) -> Result<JsValue, JsValue> {
    let (mut owner, mut function) = (JsValue::UNDEFINED, root.clone());
    for name in path.split('.') {
        (function, owner) = (field(&function, name), function);
    }
    function.dyn_into::<Function>()?.apply(&owner, args)
}

/// Makes the call now, so that calls keep their order, and gives its result as JSON text. An error is the browser's words.
pub fn call_for_text(path: &str, args: Value) -> impl Future<Output = Result<String, String>> + use<> {
    let called = JSON::parse(&args.to_string()).and_then(|args| invoke(&js_sys::global(), path, args.unchecked_ref()));
    let promise: Promise = called.map_or_else(|error| Promise::reject(&error), |value| Promise::resolve(&value));
    let result = JsFuture::from(promise);
    async {
        let words =
            |error: JsValue| field(&error, "message").as_string().unwrap_or_else(|| "it is not available".into());
        result.await.map(|value| text_of(&value)).map_err(words)
    }
}

pub fn call(path: &str, args: Value) -> impl Future<Output = Result<Value, String>> + use<> {
    let text = call_for_text(path, args);
    async { serde_json::from_str(&text.await?).map_err(|error| error.to_string()) }
}

/// For a call whose failure changes nothing, such as closing a tab that has gone.
pub fn fire(path: &str, args: Value) {
    let result = call_for_text(path, args);
    spawn_local(async { drop(result.await) });
}

pub fn listen(handler: fn(String, Array)) {
    let handler = Closure::<dyn Fn(String, Array)>::new(handler).into_js_value();
    let _ = invoke(&js_sys::global(), "loader.listen", &Array::of1(&handler));
}

/// Each stored value is JSON text, since the browser would reorder an object and change its numbers.
pub async fn load<T: DeserializeOwned>(area: &str, key: &str) -> Option<T> {
    let stored = call(&format!("chrome.storage.{area}.get"), json!([key])).await.ok()?;
    serde_json::from_str(stored[key].as_str()?).ok()
}

pub fn store<T: Serialize>(area: &str, key: &str, value: &T) -> impl Future<Output = Result<Value, String>> + use<T> {
    call(&format!("chrome.storage.{area}.set"), json!([{ key: serde_json::to_string(value).unwrap_or_default() }]))
}

pub fn forget(keys: &[&str]) {
    fire("chrome.storage.session.remove", json!([keys]));
}

pub fn is_mac() -> bool {
    field(&field(&js_sys::global(), "navigator"), "platform").as_string().is_some_and(|name| name.starts_with("Mac"))
}

/// In milliseconds.
pub fn now() -> f64 {
    js_sys::Date::now()
}

pub async fn sleep(ms: u32) {
    gloo_timers::future::TimeoutFuture::new(ms).await;
}

pub async fn within<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(sleep(ms))).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

pub trait Json {
    /// The string at a key, or nothing.
    fn text(&self, key: &str) -> &str;

    fn items(&self) -> &[Value];
}

impl Json for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}
