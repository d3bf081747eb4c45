//! Small bridges to JavaScript, for the APIs that `web_sys` lacks.

use deskhand_workspace::Clock;
use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::DedicatedWorkerGlobalScope;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// Calls a method now, and returns its result as a future.
pub fn call(object: &JsValue, method: &str, args: &[JsValue]) -> JsFuture {
    let result = field(object, method)
        .dyn_into::<Function>()
        .and_then(|method| method.apply(object, &args.iter().collect::<Array>()));
    let promise: Promise = result.map_or_else(|error| Promise::reject(&error), |value| Promise::resolve(&value));
    promise.into()
}

pub async fn resolved<T: JsCast>(promise: impl JsCast) -> Result<T, JsValue> {
    JsFuture::from(promise.unchecked_into::<Promise>()).await.map(JsCast::unchecked_into)
}

/// The words of a thrown value.
pub fn words(error: &JsValue) -> String {
    field(error, "message").as_string().or_else(|| error.as_string()).unwrap_or_else(|| "Unknown error".into())
}

pub async fn sleep(ms: u32) {
    gloo_timers::future::TimeoutFuture::new(ms).await;
}

pub fn now_ms() -> u64 {
    js_sys::Date::now() as u64
}

pub fn new_id() -> String {
    format!("{:x}{:08x}", now_ms(), (js_sys::Math::random() * f64::from(u32::MAX)) as u32)
}

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now_ms(&self) -> u64 {
        now_ms()
    }
}
