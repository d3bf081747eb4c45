//! The rows of a conversation, in an area that follows the end only while the reader is there.

use std::{cell::Cell, rc::Rc};

use deskhand_protocol::Item;
use web_sys::Element;
use yew::prelude::*;

use super::{
    ending::EndingView,
    row::{Items, Row},
};
use crate::{
    browser::dom,
    logic::{
        catalogue::{Text, t},
        rows,
        state::State,
    },
    store::use_streaming_app,
    views::widgets::{Icon, button},
};

const NEAR_END_PX: i32 = 32;

#[derive(Clone)]
struct Scroller {
    area: NodeRef,
    /// Set by the reader's scrolling, and read when the content grows.
    follows: Rc<Cell<bool>>,
    last_top: Rc<Cell<i32>>,
    is_away: UseStateHandle<bool>,
}

#[component]
pub fn Transcript() -> Html {
    let app = use_streaming_app();
    let scroller = Scroller {
        area: use_node_ref(),
        follows: use_ref(|| Cell::new(true)),
        last_top: use_ref(Cell::default),
        is_away: use_state_eq(|| false),
    };
    let [sent, grown, resized, scrolled, toggled, jumped] = [(); 6].map(|()| scroller.clone());
    let messages_sent = app.items.iter().filter(|item| matches!(***item, Item::User { .. })).count();
    use_effect_with(messages_sent, move |_| sent.follows.set(true));
    use_effect(move || grown.keep_up());
    use_effect_with((), move |()| {
        let watch = resized.area.cast().and_then(|area| dom::ResizeWatch::new(&area, move || resized.keep_up()));
        move || drop(watch)
    });
    let onclick = move |event: MouseEvent| {
        // Opening a step is reading it, so it must not be scrolled away.
        if dom::around(&event, "summary").is_some() {
            let scroller = toggled.clone();
            dom::next_frame(move || scroller.follows.set(scroller.is_at_end()));
        }
    };
    html! {
        <div class="transcript">
            <section class="scroller" ref={&scroller.area} tabindex="0" aria-label={t("transcript")}
                onscroll={move |_| scrolled.notice_scrolling()} {onclick}>
                <div class="column">
                    <>{ for transcript_rows(&app) }</>
                    // Always a node. Yew pairs siblings from the end, so losing one would redraw every row.
                    { status(&app).unwrap_or_default() }
                </div>
            </section>
            if *scroller.is_away {
                { button(t("jump-to-end"), move || jumped.jump()).only_icon(Icon::DOWN).look("jump").html() }
            }
        </div>
    }
}

impl Scroller {
    fn is_at_end(&self) -> bool {
        let area = self.area.cast::<Element>();
        area.is_none_or(|area| area.scroll_height() - area.scroll_top() - area.client_height() <= NEAR_END_PX)
    }

    fn notice_scrolling(&self) {
        let Some(area) = self.area.cast::<Element>() else { return };
        let went_up = area.scroll_top() < self.last_top.replace(area.scroll_top());
        if self.is_at_end() || went_up {
            self.follows.set(self.is_at_end());
        }
        self.is_away.set(!self.follows.get());
    }

    fn keep_up(&self) {
        // A scroll that has happened but not yet been reported counts too.
        self.notice_scrolling();
        if self.holds_selection() && !self.is_at_end() {
            self.follows.set(false);
            self.is_away.set(true);
        } else if self.follows.get() {
            self.jump();
        }
    }

    fn holds_selection(&self) -> bool {
        let selection = dom::window().get_selection().ok().flatten().filter(|selection| !selection.is_collapsed());
        selection.zip(self.area.get()).is_some_and(|(selection, area)| area.contains(selection.anchor_node().as_ref()))
    }

    fn jump(&self) {
        if let Some(area) = self.area.cast::<Element>() {
            area.set_scroll_top(area.scroll_height());
            self.last_top.set(area.scroll_top());
        }
    }
}

/// Keyed by position, so the streamed reply keeps its elements when it becomes an item.
fn transcript_rows(app: &State) -> Vec<Html> {
    let endings = rows::citing_answers(&app.items);
    let mut drawn: Vec<_> = rows::rows(&app.items)
        .into_iter()
        .map(|range| match *app.items[range.start] {
            Item::End(_) => html! { <EndingView key={range.start} index={range.start} /> },
            _ => {
                let ending = Items(endings.get(&range.start).cloned().into_iter().collect());
                html! { <Row key={range.start} items={Items(app.items[range.clone()].to_vec())} is_live=false {ending} /> }
            }
        })
        .collect();
    if let Some(stream) = app.stream_here() {
        let reply = Item::Reply { thinking: stream.thinking.clone(), text: stream.text.clone(), withdrawn: false };
        drawn.push(html! { <Row key={app.items.len()} items={Items(vec![Rc::new(reply)])} is_live=true /> });
    }
    drawn
}

fn status(app: &State) -> Option<Html> {
    let (icon, words) = match &app.activity.waiting {
        _ if app.activity.card.is_some() => (Icon::CHAT, t("waiting-for-you")),
        Some(reason) => (Icon::SPINNER, reason.text()),
        None => (Icon::SPINNER, t("working")),
    };
    app.is_running_here().then(|| html! { <p class="run-status">{ icon.html() }{ words }</p> })
}
