//! The extension's own pages. They share nothing with its service worker but `chrome.storage`.

mod card;
mod chrome;
mod dom;
mod settings;
mod widgets;
mod words;

fn main() {
    let location = dom::window().location();
    if location.pathname().is_ok_and(|path| path == "/card.html") {
        yew::Renderer::<card::CardPage>::new().render();
    } else {
        yew::Renderer::<settings::SettingsPage>::new().render();
    }
}
