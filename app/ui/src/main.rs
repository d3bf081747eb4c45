//! The page. `logic` names no browser API, `browser` wraps those APIs, `actions` does what a click or a script
//! asks for, and `views` draws the state.

mod actions;
mod browser;
mod logic;
mod scripting;
mod store;
mod views;

fn main() {
    browser::dom::show_settings(&store::state().preferences.settings);
    let missing = browser::support::missing();
    if !missing.is_empty() {
        yew::Renderer::<views::Unsupported>::with_props(views::UnsupportedProps { missing }).render();
        return;
    }
    yew::Renderer::<views::App>::new().render();
    wasm_bindgen_futures::spawn_local(async {
        futures::future::join(actions::extension::start(), actions::projects::return_to_last()).await;
        scripting::install();
    });
}
