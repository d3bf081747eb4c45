//! The link to `app/viewer/pane.js`, which is fetched when a file is first drawn.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;

use super::{dom, js};
use crate::logic::viewer::Status;

#[wasm_bindgen]
extern "C" {
    fn import(address: &JsValue) -> Promise;
}

/// Draws in its element until it is dropped.
pub struct Viewer {
    handle: JsValue,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl Viewer {
    pub async fn mount(element: Element, label: &str, listener: impl Fn(Status) + 'static) -> Result<Self, JsValue> {
        // The build puts the content-hashed address in the page's script.
        let script = JsFuture::from(import(&js::get(&dom::window(), "deskhandViewer"))).await?;
        let listener = Closure::<dyn Fn(JsValue)>::new(move |status| {
            serde_json::from_str(&js::to_json(&status).to_string()).into_iter().for_each(&listener);
        });
        let options = [("element", element.into()), ("label", label.into()), ("listener", listener.as_ref().clone())];
        Ok(Self { handle: js::call(&script, "mount", &js::object(&options)).await?, _listener: listener })
    }

    pub fn show(&self, format: &str, bytes: &JsValue) {
        self.tell("show", js::object(&[("format", format.into()), ("bytes", bytes.clone())]));
    }

    /// `None` fits the width.
    pub fn zoom(&self, scale: Option<f64>) {
        self.tell("zoom", scale.map_or(JsValue::NULL, JsValue::from));
    }

    pub fn go_to_sheet(&self, index: usize) {
        self.tell("goTo", index.into());
    }

    fn tell(&self, method: &str, argument: JsValue) {
        let _ = js::get(&self.handle, method).unchecked_into::<Function>().call1(&self.handle, &argument);
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.tell("close", JsValue::UNDEFINED);
    }
}
