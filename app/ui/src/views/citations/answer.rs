//! An answer whose marks show their findings, in one card that moves to the mark under the pointer or the focus.

use std::rc::Rc;

use deskhand_protocol::Ending;
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::finding;
use crate::{
    browser::dom,
    logic::{
        catalogue::Text,
        citations::readable,
        markdown::{self, Mark},
    },
    views::widgets::prose,
};

const MARK: &str = "[data-mark]";
const CARD: &str = ".citation-card";
/// Long enough for the pointer to cross the gap to the card.
const LINGER_MS: u32 = 250;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: String,
    pub ending: Rc<Ending>,
}

#[component]
pub fn CitedAnswer(Props { text, ending }: &Props) -> Html {
    let cited = use_memo((text.clone(), ending.clone()), |(text, ending)| markdown::cited_blocks(text, ending));
    let (blocks, marks) = &*cited;
    let shown = use_state_eq(|| None::<usize>);
    let closing = use_mut_ref(|| None);
    let (root, card) = (use_node_ref(), use_node_ref());
    // A change in the ending draws the mark anew, and the card must then be tied to the new one.
    use_effect_with((*shown, ending.clone(), root.clone(), card.clone()), |(shown, _, root, card)| {
        let mark = || root.cast::<Element>()?.query_selector(&format!("[data-mark='{}']", (*shown)?)).ok()?;
        if let Some((card, mark)) = card.cast::<Element>().zip(mark()) {
            dom::show_popover(&card, &mark);
        }
    });
    let (setter, timer) = (shown.setter(), closing.clone());
    let arrive = move |event: &Event| {
        if let Some(mark) = dom::around(event, MARK).and_then(|mark| mark.get_attribute("data-mark")?.parse().ok()) {
            timer.take();
            setter.set(Some(mark));
        } else if dom::around(event, CARD).is_some() {
            timer.take();
        }
    };
    let setter = shown.setter();
    let leave = move |event: &Event| {
        if dom::around(event, MARK).or_else(|| dom::around(event, CARD)).is_some() {
            let setter = setter.clone();
            let is_in_use =
                || dom::find(".citation-card:is(:hover, :has(:focus-visible)), [data-mark]:hover").is_some();
            closing.replace(Some(Timeout::new(LINGER_MS, move || {
                if !is_in_use() {
                    setter.set(None);
                }
            })));
        }
    };
    let (hovered, unhovered, setter, toggled) = (arrive.clone(), leave.clone(), shown.setter(), card.clone());
    let onfocusin = move |event: FocusEvent| {
        // Escape hands the focus back to the mark, which must not open the card again.
        let from = event.related_target().and_then(|from| from.dyn_into::<Element>().ok()?.closest(CARD).ok()?);
        if from.is_none_or(|card| dom::is_open_popover(&card)) {
            arrive(&event);
        }
    };
    let ontoggle = move |_| {
        if toggled.cast::<Element>().is_some_and(|card| !dom::is_open_popover(&card)) {
            setter.set(None);
        }
    };
    let mark = shown.and_then(|index| marks.get(index));
    html! {
        <div ref={root} {onfocusin} onfocusout={move |event: FocusEvent| leave(&event)}
            onmouseover={move |event: MouseEvent| hovered(&event)} onmouseout={move |event: MouseEvent| unhovered(&event)}>
            { prose(blocks.clone(), String::new()) }
            if let Some(mark) = mark {
                <div ref={card} class="citation-card" popover="auto" role="group" aria-label={mark.name().text()} {ontoggle}>
                    { contents(ending, mark) }
                </div>
            }
            <p class="unseen" aria-live="polite">
                { mark.and_then(|mark| ending.citations.get(mark.citation?)?.passage.as_deref().map(readable)) }
            </p>
        </div>
    }
}

fn contents(ending: &Ending, mark: &Mark) -> Html {
    mark.citation.map_or_else(|| finding::unchecked(ending, mark.number), |index| finding::view(ending, index))
}
