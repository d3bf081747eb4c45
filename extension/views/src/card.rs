//! `card.html#ID`: shows what the service worker asks, and stores the user's answer.

use deskhand_bridge::stored::{Answer, Card, Choice, answer_key, card_key};
use deskhand_protocol::Message;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::{
    chrome::{self, Storage},
    dom,
    widgets::{callout, logo},
    words::{plain, t, text},
};

/// The window opens unannounced, so a click or a key within this time was meant for something else.
const ARMING_MS: u32 = 400;

#[derive(PartialEq)]
enum Shown {
    Loading,
    Gone,
    Card(Box<FormProps>),
}

#[derive(Clone, PartialEq, Properties)]
struct FormProps {
    id: String,
    card: Card,
}

#[component]
pub fn CardPage() -> Html {
    let shown = use_state_eq(|| Shown::Loading);
    let setter = shown.setter();
    use_effect_with((), move |()| {
        let refresh = move || {
            let setter = setter.clone();
            spawn_local(async move { setter.set(read().await.map_or(Shown::Gone, |form| Shown::Card(form.into()))) });
        };
        chrome::follow(refresh.clone());
        EventListener::new(&dom::window(), "hashchange", move |_| refresh()).forget();
    });
    match &*shown {
        Shown::Loading => Html::default(),
        Shown::Gone => html! { <main class="splash">{ logo() }<p role="status">{ t("approval-gone") }</p></main> },
        // With this key, another question starts unarmed and with an empty field.
        Shown::Card(form) => {
            html! { <main><Form key={format!("{}{:?}", form.id, form.card)} ..(**form).clone() /></main> }
        }
    }
}

async fn read() -> Option<FormProps> {
    let id = dom::window().location().hash().ok()?.strip_prefix('#')?.to_owned();
    let card = serde_json::from_str(&Storage::Session.read(&card_key(&id)).await.ok()??).ok()?;
    Some(FormProps { id, card })
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Arming,
    Waiting,
    Answered,
}

impl Phase {
    fn accepts(self, choice: Choice) -> bool {
        self == Self::Waiting || (self == Self::Arming && choice == Choice::Deny)
    }
}

#[component]
fn Form(FormProps { id, card }: &FormProps) -> Html {
    let (phase, redraw, password) = (use_mut_ref(|| Phase::Arming), use_force_update(), use_node_ref());
    let answer = {
        let (id, phase, redraw, password) = (id.clone(), phase.clone(), redraw.clone(), password.clone());
        Callback::from(move |(choice, event): (Choice, Event)| {
            if event.is_trusted() && phase.borrow().accepts(choice) {
                phase.replace(Phase::Answered);
                let field = password.cast::<HtmlInputElement>().filter(|_| choice != Choice::Deny);
                store(&id, &Answer { choice, password: field.map(|field| field.value()).unwrap_or_default() });
                redraw.force_update();
            }
        })
    };
    let (title, armed, escaped) = (text(&card.title), phase.clone(), answer.clone());
    use_effect_with(title.clone(), move |title| {
        dom::document().set_title(title);
        dom::focus("#password, button[value=deny]");
        let arming = Timeout::new(ARMING_MS, move || {
            armed.replace_with(|phase| if *phase == Phase::Arming { Phase::Waiting } else { *phase });
            redraw.force_update();
        });
        let escape = EventListener::new(&dom::window(), "keydown", move |event| {
            if is_key(event, "Escape") {
                escaped.emit((Choice::Deny, event.clone()));
            }
        });
        move || drop((arming, escape))
    });

    let phase = *phase.borrow();
    let buttons = |wanted: [Choice; 2]| {
        let offered = wanted.iter().filter_map(|wanted| card.choices.iter().find(|(choice, _)| choice == wanted));
        let buttons: Vec<_> = offered.map(|(choice, label)| button(*choice, label, phase, &answer)).collect();
        html! { if !buttons.is_empty() { <div class="buttons">{ for buttons }</div> } }
    };
    let entered = answer.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if is_key(&event, "Enter") {
            entered.emit((Choice::Allow, event.into()));
        }
    };
    html! {
        <form class="approval" data-approval="" aria-labelledby="title" aria-describedby="warning details"
            onsubmit={|event: SubmitEvent| event.prevent_default()}>
            <p class="brand">{ logo() }{ t("manifest-name") }</p>
            <h1 id="title">{ title }</h1>
            if let Some(warning) = &card.warning {
                <div id="warning" role="alert">{ callout("warning", text(warning)) }</div>
            }
            { details(card) }
            if card.takes_password {
                <div class="field">
                    <label for="password">{ t("approval-password") }</label>
                    <input ref={password} id="password" type="password" autocomplete="off"
                        disabled={phase == Phase::Answered} {onkeydown} />
                </div>
            }
            <footer>{ buttons([Choice::Task, Choice::Always]) }{ buttons([Choice::Deny, Choice::Allow]) }</footer>
        </form>
    }
}

fn details(card: &Card) -> Html {
    let fact = |(label, value): &(Message, String)| {
        html! { <div><dt>{ text(label) }</dt><dd><bdi>{ plain(value) }</bdi></dd></div> }
    };
    html! {
        <div id="details" class="scroller">
            if let Some(explanation) = &card.explanation { <p class="explanation">{ text(explanation) }</p> }
            if !card.facts.is_empty() { <dl>{ for card.facts.iter().map(fact) }</dl> }
        </div>
    }
}

fn button(choice: Choice, label: &Message, phase: Phase, answer: &Callback<(Choice, Event)>) -> Html {
    let value = serde_json::json!(choice).as_str().unwrap_or_default().to_owned();
    let class = classes!("button", (choice == Choice::Allow).then_some("primary"));
    let onclick = answer.reform(move |event: MouseEvent| (choice, event.into()));
    html! { <button type="button" {value} {class} disabled={!phase.accepts(choice)} {onclick}>{ text(label) }</button> }
}

/// Not a key that was already held down, nor one that belongs to an input method.
fn is_key(event: &Event, name: &str) -> bool {
    event
        .dyn_ref::<KeyboardEvent>()
        .is_some_and(|event| event.key() == name && !event.repeat() && !event.is_composing())
}

fn store(id: &str, answer: &Answer) {
    let (key, json) = (answer_key(id), serde_json::to_string(answer).unwrap_or_default());
    spawn_local(async move {
        if Storage::Session.write(&key, &json).await.is_err() {
            // A closed window is a denial, which is better than a task that waits for good.
            let _ = dom::window().close();
        }
    });
}
