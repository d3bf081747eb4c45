//! The document, where views cannot reach it by drawing.

use wasm_bindgen::prelude::*;
use web_sys::{Document, HtmlElement, Window};

pub fn window() -> Window {
    web_sys::window().expect_throw("the page has a window")
}

pub fn document() -> Document {
    window().document().expect_throw("the page has a document")
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}
