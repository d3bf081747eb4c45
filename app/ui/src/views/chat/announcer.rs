//! Tells a screen reader about finished answers and waiting cards, never about single tokens.

use deskhand_protocol::{Card, Item, Message};
use yew::prelude::*;

use crate::{
    logic::{
        catalogue::{Text, t},
        rows,
        state::State,
    },
    store::use_app,
};

#[component]
pub fn Announcer() -> Html {
    let app = use_app();
    // Opening an old conversation is not news.
    let watched = use_mut_ref(|| None);
    if app.is_running_here() {
        *watched.borrow_mut() = Some(app.conversation.clone());
    }
    watched.borrow_mut().take_if(|id| *id != app.conversation);
    let news = match &app.activity.card {
        Some(Card::Approval { title, .. }) => Some(title.text()),
        Some(Card::Question { question, .. }) => Some(question.clone()),
        None if app.is_running_here() => Some(t("working")),
        None => watched.borrow().as_ref().and_then(|_| outcome(&app)),
    };
    html! { <div class="unseen" role="status" id="announcer">{ news }</div> }
}

fn outcome(app: &State) -> Option<String> {
    let Item::End(ending) = &**app.items.last()? else { return None };
    let answer = rows::answer_before(&app.items, app.items.len() - 1).map(String::from);
    let said = ending.reason.as_ref().map(Text::text).or(answer)?;
    Some(match ending.evidence.iter().filter(|claim| !claim.holds).count() {
        0 => said,
        count => format!("{said} {}", Message::new("claims-unverified").count("count", count).text()),
    })
}
