//! The extension's service worker. It offers the paired app verbs, never raw debugger commands, and judges each itself.

mod act;
mod browser_data;
mod cards;
mod chrome;
mod events;
mod failure;
mod guard;
mod journal;
mod link;
mod read;
mod research;
mod secrets;
mod settings;
mod state;
mod tab;
mod tabs;
mod work;

fn main() {
    std::panic::set_hook(Box::new(|panic| chrome::fire("console.error", serde_json::json!([panic.to_string()]))));
    wasm_bindgen_futures::spawn_local(async {
        state::restore().await;
        guard::resume().await;
        chrome::listen(events::route);
    });
}
