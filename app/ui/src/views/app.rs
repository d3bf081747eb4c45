//! The frame of the page, and what listens to the whole window.

use deskhand_protocol::Command;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::{
    chat::Chat,
    dialogs::Dialogs,
    pane::SidePane,
    sidebar::Sidebar,
    toasts::Toasts,
    welcome::Welcome,
    widgets::{Icon, logo},
};
use crate::{
    actions,
    browser::{dom, storage::Place},
    logic::{catalogue::t, state::Dialog},
    store::{self, use_app},
};

#[component]
pub fn App() -> Html {
    let app = use_app();
    use_memo((), |()| listen());
    let place =
        app.project().map(|project| Place { project: project.id.clone(), conversation: app.conversation.clone() });
    // While starting, the stored place is still ahead of the one on show.
    use_effect_with(place.filter(|_| !app.starting), |place| place.iter().for_each(actions::projects::remember_place));
    let titles =
        [app.summary().map(|summary| summary.title.clone()), app.project().map(|project| project.name.clone())];
    let title = titles.into_iter().flatten().chain([t("app-name")]).collect::<Vec<_>>().join(" · ");
    use_effect_with(title, |title| dom::document().set_title(title));

    let screen = match app.project() {
        _ if app.starting => html! { <main class="splash" aria-busy="true">{ logo() }{ Icon::SPINNER.html() }</main> },
        None => html! { <Welcome /> },
        Some(project) => {
            let class =
                classes!("app", app.pane.is_some().then_some("with-pane"), app.sidebar_open.then_some("with-sidebar"));
            html! { <div key={project.id.as_str()} {class}><Sidebar /><Chat /><SidePane /></div> }
        }
    };
    html! {
        <>
            { screen }
            <Dialogs />
            if app.shown_dialog().is_none() { <Toasts /> }
        </>
    }
}

fn listen() -> [EventListener; 5] {
    let window = dom::window();
    let cancelling = |name: &'static str, handle: fn(&Event)| {
        EventListener::new_with_options(&window, name, EventListenerOptions::enable_prevent_default(), handle)
    };
    [
        EventListener::new(&window, "focus", |_| {
            actions::files::refresh();
            actions::extension::catch_up();
        }),
        EventListener::new(&window, "storage", |_| actions::settings::follow_other_tabs()),
        // Autofill sends key events that are not from a keyboard.
        cancelling("keydown", |event| event.dyn_ref().into_iter().for_each(shortcut)),
        cancelling("dragover", keep_files_from_opening),
        cancelling("drop", keep_files_from_opening),
    ]
}

/// Left to itself, the browser would show a dropped file in place of the app.
fn keep_files_from_opening(event: &Event) {
    if event.dyn_ref().is_some_and(dom::drags_files) {
        event.prevent_default();
    }
}

fn shortcut(event: &KeyboardEvent) {
    if event.default_prevented() || dom::is_composing(event) {
        return;
    }
    let app = store::state();
    let is_command = if dom::is_apple() { event.meta_key() } else { event.ctrl_key() };
    if is_command && !event.shift_key() && !event.alt_key() && event.key().eq_ignore_ascii_case("k") {
        event.prevent_default();
        match app.shown_dialog() {
            None => actions::show_dialog(Dialog::Palette),
            Some(Dialog::Palette) => actions::close_dialog(),
            Some(_) => {}
        }
    } else if event.key() == "Escape" && dom::find("dialog[open], :popover-open").is_none() {
        if app.sidebar_open {
            actions::show_sidebar(false);
        } else if app.activity.running.is_some() && dom::around(event, ".pane").is_none() {
            actions::send(Command::Stop);
        } else if app.pane.is_some() {
            actions::show_pane(None);
        }
    }
}
