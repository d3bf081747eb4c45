//! The one copy of the state, and the hooks through which views follow it.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use deskhand_protocol::Update;
use yew::prelude::*;

use crate::{
    browser::{dom, storage},
    logic::state::State,
};

/// How much of the page a change affects.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Stream,
    Everything,
}

struct Watcher {
    view: Rc<UseForceUpdateHandle>,
    from: Reach,
}

thread_local! {
    static STATE: RefCell<Rc<State>> =
        RefCell::new(Rc::new(State::new(storage::preferences(), storage::place().is_some())));
    static WATCHERS: RefCell<Vec<Watcher>> = RefCell::default();
    static UNPAINTED: Cell<Option<Reach>> = Cell::default();
}

pub fn state() -> Rc<State> {
    STATE.with_borrow(Rc::clone)
}

/// Changes the state and paints at once, as befits something that the user did.
pub fn change(edit: impl FnOnce(&mut State)) {
    STATE.with_borrow_mut(|state| edit(Rc::make_mut(state)));
    paint(Reach::Everything);
}

/// Applies an update at once, but paints only once a frame.
pub fn receive(update: Update) {
    let reach = if matches!(update, Update::Streamed { .. } | Update::Printed { .. }) {
        Reach::Stream
    } else {
        Reach::Everything
    };
    STATE.with_borrow_mut(|state| Rc::make_mut(state).apply(update));
    if reach == Reach::Everything && dom::document().hidden() {
        // A hidden page gets no frames, and a script may be waiting for a card.
        return paint(reach);
    }
    let earlier = UNPAINTED.get();
    UNPAINTED.set(earlier.filter(|earlier| *earlier > reach).or(Some(reach)));
    if earlier.is_none() {
        dom::next_frame(|| UNPAINTED.take().into_iter().for_each(paint));
    }
}

fn paint(reach: Reach) {
    let views: Vec<_> = WATCHERS.with_borrow(|watchers| {
        watchers.iter().filter(|watcher| reach >= watcher.from).map(|watcher| watcher.view.clone()).collect()
    });
    views.iter().for_each(|view| view.force_update());
}

/// The state. The view is drawn again at each change, except for streamed text.
#[hook]
pub fn use_app() -> Rc<State> {
    use_watcher(Reach::Everything)
}

/// As [`use_app`], for the views that show streamed text.
#[hook]
pub fn use_streaming_app() -> Rc<State> {
    use_watcher(Reach::Stream)
}

#[hook]
fn use_watcher(from: Reach) -> Rc<State> {
    let view = Rc::new(use_force_update());
    let drawn = state();
    let first_drawn = drawn.clone();
    use_effect_with((), move |()| {
        // The state may have moved on between the first render and this effect.
        if !Rc::ptr_eq(&first_drawn, &state()) {
            view.force_update();
        }
        WATCHERS.with_borrow_mut(|watchers| watchers.push(Watcher { view: view.clone(), from }));
        move || WATCHERS.with_borrow_mut(|watchers| watchers.retain(|watcher| !Rc::ptr_eq(&watcher.view, &view)))
    });
    drawn
}
