//! Under each answer: why the run ended, the evidence, the files read and the files changed.

use deskhand_protocol::{Command, Ending, Evidence, Item, Message, Remedy, RunStatus};
use yew::prelude::*;

use super::{
    row::{file_chips, fold},
    turn_changes,
};
use crate::{
    actions::{self, files},
    logic::{
        catalogue::{Text, t},
        rows,
        state::Tone,
    },
    store::use_app,
    views::{
        citations::{SourceList, reports},
        widgets::{Icon, button, callout, message_callout},
    },
};

/// A longer list of claims that hold starts folded.
const CLAIMS_SHOWN: usize = 4;
const SOURCES_SHOWN: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Of its item in the transcript.
    pub index: usize,
}

#[component]
pub fn EndingView(&Props { index }: &Props) -> Html {
    let app = use_app();
    let Some(Item::End(ending)) = app.items.get(index).map(|item| &**item) else { return Html::default() };
    let is_latest = index + 1 == app.items.len() && app.activity.running.is_none();
    // A turn that was resumed ends again further down, and its changes are shown there.
    let is_same_turn = |item: &Item| matches!(item, Item::End(later) if later.turn == ending.turn);
    let was_resumed = app.items[index + 1..].iter().any(|item| is_same_turn(item));
    let (verified, unverified): (Vec<_>, Vec<_>) = ending.evidence.iter().partition(|claim| claim.holds);
    let title = |message: Message, count| Html::from(message.count("count", count).text());
    let tally = match unverified.len() {
        0 => Message::new("claims-verified"),
        failed => Message::new("claims-mixed").count("failed", failed),
    };
    let copy = rows::answer_before(&app.items, index).map(String::from).map(|answer| {
        button(t("copy-answer"), move || actions::copy(answer.clone())).only_icon(Icon::COPY).look("quiet small").html()
    });
    html! {
        <div class="ending">
            { reason(ending, is_latest) }
            if !unverified.is_empty() {
                { callout(Tone::Warning, html! {
                    <>
                        <strong>{ title(Message::new("claims-unverified"), unverified.len()) }</strong>
                        { claims(&unverified) }
                    </>
                }, vec![]) }
            }
            <div class="footnotes">
                <div>
                    { reports(ending) }
                    { sources(ending) }
                    if !verified.is_empty() {
                        { fold("verified", Icon::SHIELD, title(tally, verified.len()),
                            verified.len() <= CLAIMS_SHOWN, claims(&verified)) }
                    }
                    if !ending.files_read.is_empty() {
                        { fold("sources", Icon::EYE, title(Message::new("answer-files-read"), ending.files_read.len()),
                            false, file_chips(&ending.files_read)) }
                    }
                </div>
                { copy }
            </div>
            if !was_resumed { { turn_changes::view(&app, &ending.turn) } }
        </div>
    }
}

/// The list grows over a conversation, so it starts open only under an answer that draws on it.
fn sources(ending: &Ending) -> Option<Html> {
    let open = !ending.citations.is_empty() && ending.sources.len() <= SOURCES_SHOWN;
    (!ending.sources.is_empty()).then(|| html! { <SourceList sources={ending.sources.clone()} {open} /> })
}

/// Only the latest ending can be acted on.
fn reason(ending: &Ending, is_latest: bool) -> Option<Html> {
    let mut reason = ending.reason.clone()?;
    reason.remedy.take_if(|remedy| !is_latest || *remedy == Remedy::Resume);
    let (tone, label) = match ending.status {
        RunStatus::Failed => (Tone::Error, t("retry")),
        RunStatus::Paused => (Tone::Warning, t("resume")),
        RunStatus::Stopped | RunStatus::Done => (Tone::Info, t("resume")),
    };
    Some(message_callout(tone, &reason, is_latest.then(|| button(label, || actions::send(Command::Resume)))))
}

fn claims(claims: &[&Evidence]) -> Html {
    let claim = |claim: &&Evidence| {
        let finding = match claim.path.clone() {
            Some(path) => html! {
                <button type="button" onclick={move |_| files::preview(path.clone())}>{ claim.finding.text() }</button>
            },
            None => html! { <span>{ claim.finding.text() }</span> },
        };
        html! { <li>{ if claim.holds { Icon::CHECK } else { Icon::CLOSE }.html() }{ finding }</li> }
    };
    html! { <ul class="claims">{ for claims.iter().map(claim) }</ul> }
}
