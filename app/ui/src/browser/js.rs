//! Plain JavaScript values, for the APIs that web-sys counts as unstable.

use deskhand_protocol::Message;
use js_sys::{Array, Function, JSON, Object, Promise, Reflect};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// A property, or `undefined` if `target` is not an object.
pub fn get(target: &JsValue, name: &str) -> JsValue {
    Reflect::get(target, &name.into()).unwrap_or_default()
}

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// Calls a method and awaits what it returns.
pub async fn call(target: &JsValue, method: &str, argument: &JsValue) -> Result<JsValue, JsValue> {
    let returned = get(target, method).dyn_into::<Function>()?.apply(target, &Array::of1(argument))?;
    JsFuture::from(Promise::resolve(&returned)).await
}

pub fn from_json(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap_or_default()
}

/// `null` for what JSON cannot hold.
pub fn to_json(value: &JsValue) -> Value {
    let text = JSON::stringify(value).ok().and_then(|text| text.as_string());
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// Adds the words of a thrown error to `message`.
pub fn explain(message: Message, error: &JsValue) -> Message {
    Message { detail: get(error, "message").as_string(), ..message }
}
