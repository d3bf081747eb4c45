//! The user's word that an unverified citation holds.

use std::collections::BTreeSet;

use deskhand_protocol::{Check, Citation, Ending, Item, Message};
use deskhand_workspace::{Actor, path};

use super::{Document, findings, marking};
use crate::browser::Errand;
use crate::{Conversation, Event, Host, act, sources};

/// `index` is into the citations of that turn's ending.
pub async fn confirm_citation(
    host: &dyn Host,
    conversation: &Conversation,
    turn: &str,
    index: usize,
) -> Result<(), Message> {
    let cited = |item: &Item| match item {
        Item::End(ending) if ending.turn == turn => Some(ending.citations.clone()),
        _ => None,
    };
    let citations = conversation.items().iter().rev().find_map(cited).unwrap_or_default();
    let confirmed = citations.get(index).ok_or_else(|| Message::new("citation-gone"))?;
    if confirmed.check != Check::Unverified {
        return Ok(());
    }
    conversation.append(host, Event::Confirmed { turn: turn.into(), index }).await?;
    let alike = citations.iter().filter(|citation| is_same(citation, confirmed));
    let files: BTreeSet<_> = alike.filter_map(|citation| citation.file.as_deref()).collect();
    if files.is_empty() {
        return Ok(());
    }
    let actor = Actor::new(&conversation.id, turn);
    let sources = sources::latest(&conversation.events()).iter().map(|kept| kept.source.clone()).collect::<Vec<_>>();
    let is_confirmed = |number, claim: &str| (number == confirmed.number && claim == confirmed.claim).then_some(false);
    host.workspace().begin_job();
    Errand::new(host, &actor, Some(conversation)).mirror_sources().await;
    let mut outcome = Ok(());
    for file in files {
        if let Some(document) = Document::load(host, &path::from_project(file), &sources).await
            && !marking::write(host, &actor, &document, &is_confirmed).await
        {
            outcome = Err(Message::new("citation-still-marked").with("path", file));
        }
    }
    act::finish(host, &actor).await;
    outcome
}

/// One claim often stands in the answer and in each form of its report.
fn is_same(citation: &Citation, other: &Citation) -> bool {
    (citation.number, &citation.claim, citation.check) == (other.number, &other.claim, other.check)
}

pub fn confirm_in(ending: &mut Ending, index: usize) {
    let Some(confirmed) = ending.citations.get(index).cloned() else { return };
    for citation in ending.citations.iter_mut().filter(|citation| is_same(citation, &confirmed)) {
        (citation.check, citation.remark) = (Check::Confirmed, None);
    }
    let at = ending.evidence.iter().position(findings::is_one).unwrap_or(ending.evidence.len());
    ending.evidence.retain(|evidence| !findings::is_one(evidence));
    ending.evidence.splice(at..at, findings::of(&ending.citations));
}
