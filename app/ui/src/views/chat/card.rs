//! The approval or question that a run is waiting on.

use deskhand_protocol::Card;
use yew::prelude::*;

use crate::{
    actions::conversations::respond,
    logic::{
        catalogue::{Text, t},
        highlight::reveal_hidden,
    },
    store::use_app,
    views::widgets::{Button, Icon, button, code, submitted, typed},
};

#[component]
pub fn WaitingCard() -> Html {
    match &use_app().activity.card {
        None => Html::default(),
        Some(Card::Approval { title, subject }) => html! {
            <form class="card" data-approval="" aria-labelledby="card-title">
                <h2 id="card-title">{ Icon::SHIELD.html() }{ title.text() }</h2>
                { code("bash", &reveal_hidden(subject)) }
                <div class="buttons">
                    { verdict("deny", "button", t("card-deny")) }
                    { verdict("allow", "button primary", t("card-allow")) }
                </div>
            </form>
        },
        Some(Card::Question { question, options }) => {
            html! { <Question key={question.as_str()} question={question.clone()} options={options.clone()} /> }
        }
    }
}

fn verdict(value: &'static str, class: &'static str, label: String) -> Html {
    // The second half of a double click must not answer a card that has not been read.
    let onclick = move |event: MouseEvent| {
        if event.detail() < 2 {
            respond(value);
        }
    };
    html! { <button type="button" {value} {class} {onclick}>{ label }</button> }
}

#[derive(PartialEq, Properties)]
struct QuestionProps {
    question: String,
    options: Vec<String>,
}

#[component]
fn Question(props: &QuestionProps) -> Html {
    let own_words = use_state(String::new);
    let (answer, setter) = (own_words.trim().to_string(), own_words.setter());
    let send = Button::submit(t("card-answer")).disabled(answer.is_empty());
    let option = |option: &String| {
        let answer = option.clone();
        button(option.clone(), move || respond(&answer)).look("row").html()
    };
    html! {
        <form class="card" aria-labelledby="card-title" onsubmit={submitted(move || respond(&answer))}>
            <h2 id="card-title">{ Icon::CHAT.html() }{ &props.question }</h2>
            <div class="suggestions">{ for props.options.iter().map(option) }</div>
            <div class="inline">
                <input type="text" placeholder={t("card-own-words")} aria-label={t("card-own-words")}
                    value={(*own_words).clone()} oninput={typed(move |text| setter.set(text))} />
                { send.html() }
            </div>
        </form>
    }
}
