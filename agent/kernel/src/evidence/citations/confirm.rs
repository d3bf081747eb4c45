//! The user's word that an unverified citation holds.

use deskhand_protocol::{Check, Ending, Item, Message};

use super::findings;
use crate::{Conversation, Event, Host};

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
    if citations.get(index).ok_or_else(|| Message::new("citation-gone"))?.check != Check::Unverified {
        return Ok(());
    }
    conversation.append(host, Event::Confirmed { turn: turn.into(), index }).await
}

pub fn confirm_in(ending: &mut Ending, index: usize) {
    let Some(citation) = ending.citations.get_mut(index) else { return };
    (citation.check, citation.remark) = (Check::Confirmed, None);
    let at = ending.evidence.iter().position(findings::is_one).unwrap_or(ending.evidence.len());
    ending.evidence.retain(|evidence| !findings::is_one(evidence));
    ending.evidence.splice(at..at, findings::of(&ending.citations));
}
