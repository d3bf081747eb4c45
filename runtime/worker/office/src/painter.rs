//! Loads `app/viewer/painter.js` at the first `office render`, and passes calls to it.

use std::cell::RefCell;

use async_trait::async_trait;
use deskhand_office::render::{Answer, Failure, Painter};
use js_sys::{Array, Function, JSON, Promise, Reflect, Uint8Array};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    fn import(address: &JsValue) -> Promise;
}

#[derive(Default)]
pub struct Canvas {
    file: RefCell<JsValue>,
}

#[async_trait(?Send)]
impl Painter for Canvas {
    async fn open(&self, format: &str, bytes: &[u8]) -> Result<(), Failure> {
        // The build puts the content-hashed address in the script that starts this worker.
        let script = JsFuture::from(import(&field(&js_sys::global(), "painter"))).await;
        let script = script.map_err(|error| Failure::NotLoaded(words(&error)))?;
        self.file.replace(call(&script, "open", &[format.into(), Uint8Array::from(bytes).into()]).await?);
        Ok(())
    }

    async fn call(&self, method: &str, request: Value) -> Result<Answer, Failure> {
        let file = self.file.borrow().clone();
        let answer = call(&file, method, &[JSON::parse(&request.to_string()).map_err(failure)?]).await?;
        Ok(match answer.dyn_ref::<Uint8Array>() {
            Some(png) => Answer::Png(png.to_vec()),
            None => {
                let json = JSON::stringify(&answer).map_err(failure)?.as_string().unwrap_or_default();
                Answer::Json(serde_json::from_str(&json).unwrap_or_default())
            }
        })
    }

    fn close(&self) {
        let _ = start(&self.file.take(), "close", &[]);
    }
}

fn start(target: &JsValue, method: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    field(target, method).dyn_into::<Function>()?.apply(target, &Array::from_iter(arguments))
}

async fn call(target: &JsValue, method: &str, arguments: &[JsValue]) -> Result<JsValue, Failure> {
    JsFuture::from(Promise::resolve(&start(target, method, arguments).map_err(failure)?)).await.map_err(failure)
}

fn failure(error: JsValue) -> Failure {
    let words = words(&error);
    if field(&error, "code").as_string().is_some_and(|code| code.ends_with("-limit")) {
        Failure::TooLarge(words)
    } else if words.contains("Failed to fetch") {
        Failure::NotLoaded(words)
    } else {
        Failure::Other(words)
    }
}

fn words(error: &JsValue) -> String {
    field(error, "message").as_string().or_else(|| error.as_string()).unwrap_or_default()
}

fn field(target: &JsValue, name: &str) -> JsValue {
    Reflect::get(target, &name.into()).unwrap_or_default()
}
