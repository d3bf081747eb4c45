//! Messages to and from the page, in the envelope that `deskhand_protocol` describes.

use deskhand_protocol::{Command, Message, Update};
use js_sys::{Object, Reflect, Uint8Array};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use crate::browser::js::{field, scope};

pub struct Reply {
    value: Value,
    payload: JsValue,
}

impl Reply {
    pub fn of(value: impl Serialize) -> Self {
        Self { value: serde_json::to_value(value).unwrap_or_default(), payload: JsValue::UNDEFINED }
    }

    pub fn with(self, payload: impl Into<JsValue>) -> Self {
        Self { payload: payload.into(), ..self }
    }

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        self.with(Uint8Array::from(bytes))
    }
}

pub fn serve<F>(handle: impl Fn(Command, JsValue) -> F + 'static)
where
    F: Future<Output = Result<Reply, Message>> + 'static,
{
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        post(&"crashed".into());
    }));
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let (id, json) = (field(&event.data(), "id"), field(&event.data(), "json").as_string().unwrap_or_default());
        let work = serde_json::from_str(&json).map(|command| handle(command, field(&event.data(), "payload")));
        wasm_bindgen_futures::spawn_local(async move {
            let result = match work {
                Ok(work) => work.await,
                Err(error) => Err(Message::new("command-invalid").detail(error)),
            };
            let payload = result.as_ref().map_or(JsValue::UNDEFINED, |reply| reply.payload.clone());
            post(&envelope(&result.map(|reply| reply.value), &[("id", id), ("payload", payload)]));
        });
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&"ready".into());
}

pub fn send(update: &Update) {
    post(&envelope(update, &[]));
}

fn envelope(body: &impl Serialize, fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    let json = ("json", serde_json::to_string(body).unwrap_or_default().into());
    for (name, value) in fields.iter().chain([&json]).filter(|(_, value)| !value.is_undefined()) {
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

fn post(message: &JsValue) {
    let _ = scope().post_message(message);
}
