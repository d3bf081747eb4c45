//! The document, where views cannot reach it by drawing.

use deskhand_protocol::{Settings, Theme};
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::{Array, Date, Function};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, Document, DragEvent, Element, Event, File, FileList, HtmlElement, HtmlInputElement,
    KeyboardEvent, ResizeObserver, ScrollIntoViewOptions, ScrollLogicalPosition, Url, Window,
};

use super::js;

pub fn window() -> Window {
    web_sys::window().expect_throw("the page has a window")
}

pub fn document() -> Document {
    window().document().expect_throw("the page has a document")
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

/// The nearest element around the target of `event` that matches `selector`.
pub fn around(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// The text of the field that `event` came from.
pub fn value(event: &Event) -> String {
    js::get(&js::get(event, "target"), "value").as_string().unwrap_or_default()
}

pub fn next_frame(then: impl FnOnce() + 'static) {
    let _ = window().request_animation_frame(Closure::once_into_js(then).unchecked_ref());
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        let _ = element.focus();
    }
}

/// Focuses an element that a change of state is about to draw.
pub fn focus_soon(selector: &'static str) {
    next_frame(move || focus(selector));
}

/// Whether the focused element has gone, as when a pressed button is removed.
pub fn focus_is_lost() -> bool {
    document().active_element().is_none_or(|element| element.tag_name() == "BODY" || element.client_width() == 0)
}

/// Shows `popover` beside `source`, which it then also follows in the order of the Tab key.
pub fn show_popover(popover: &Element, source: &Element) {
    for method in ["hidePopover", "showPopover"] {
        let options = js::object(&[("source", source.into())]);
        let _ = js::get(popover, method).dyn_into::<Function>().and_then(|method| method.call1(popover, &options));
    }
}

pub fn is_open_popover(element: &Element) -> bool {
    element.matches(":popover-open").unwrap_or(false)
}

/// Sets the language and theme of the whole page.
pub fn show_settings(settings: &Settings) {
    let Some(root) = document().document_element() else { return };
    let theme = match settings.theme {
        Theme::System => "system",
        Theme::Light => "light",
        Theme::Dark => "dark",
    };
    let _ = root.set_attribute("lang", &settings.language);
    let _ = root.set_attribute("data-theme", theme);
}

pub fn is_apple() -> bool {
    window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}

/// A `blob:` address that lasts as long as this value.
#[derive(PartialEq)]
pub struct BlobUrl(pub String);

impl BlobUrl {
    /// `content` is a string or a `Uint8Array`.
    pub fn new(content: &JsValue, media_type: &str) -> Self {
        let options = BlobPropertyBag::new();
        options.set_type(media_type);
        let blob = Blob::new_with_u8_array_sequence_and_options(&Array::of1(content), &options);
        Self(blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).unwrap_or_default())
    }
}

impl Drop for BlobUrl {
    fn drop(&mut self) {
        let _ = Url::revoke_object_url(&self.0);
    }
}

pub fn download(name: &str, content: &JsValue) {
    let url = BlobUrl::new(content, "application/octet-stream");
    let Ok(link) = document().create_element("a") else { return };
    let _ = link.set_attribute("href", &url.0);
    let _ = link.set_attribute("download", name);
    link.unchecked_ref::<HtmlElement>().click();
    // The browser reads the address only once the user has chosen where to save.
    Timeout::new(60_000, move || drop(url)).forget();
}

/// When today began, in the user's time zone.
pub fn midnight_ms() -> u64 {
    let now = Date::new_0();
    Date::new_with_year_month_day(now.get_full_year(), now.get_month() as i32, now.get_date() as i32).get_time() as u64
}

pub fn date_and_time(at_ms: u64, language: &str) -> String {
    let options = js::from_json(&json!({ "dateStyle": "medium", "timeStyle": "short" }));
    Date::new(&(at_ms as f64).into()).to_locale_string(language, &options).into()
}

pub fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.item(index))).collect()
}

/// Opens the browser's file chooser. `only` is an extension, and limits the choice to one such file.
pub fn choose_files(only: Option<&str>, chosen: impl FnOnce(Vec<File>) + 'static) {
    let Ok(input) = document().create_element("input").map(Element::unchecked_into::<HtmlInputElement>) else { return };
    input.set_type("file");
    input.set_accept(only.unwrap_or(""));
    input.set_multiple(only.is_none());
    let filled = input.clone();
    EventListener::once(&input, "change", move |_| chosen(files(filled.files()))).forget();
    input.click();
}

pub fn drags_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

/// Whether a key belongs to an input method, which uses Enter and Escape for itself.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    const HANDLED_BY_INPUT_METHOD: u32 = 229;
    event.is_composing() || event.key_code() == HANDLED_BY_INPUT_METHOD
}

/// Scrolls to an element that a change of state is about to draw.
pub fn reveal_soon(selector: &'static str) {
    next_frame(move || {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        if let Some(element) = find(selector) {
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
}

pub fn find_all(selector: &str) -> Vec<HtmlElement> {
    let nodes = document().query_selector_all(selector).ok();
    nodes.iter().flat_map(|nodes| Array::from(nodes)).map(JsCast::unchecked_into).collect()
}

/// Reports each change in an element's size, for as long as this value lasts.
pub struct ResizeWatch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl ResizeWatch {
    pub fn new(element: &Element, resized: impl Fn() + 'static) -> Option<Self> {
        let callback = Closure::<dyn Fn()>::new(resized);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for ResizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
