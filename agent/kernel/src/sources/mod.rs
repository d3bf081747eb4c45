//! A conversation's numbered sources.

mod mirror;

use std::collections::BTreeMap;

use deskhand_protocol::SourceText;
use deskhand_tools::Outcome;

use crate::Event;

pub(crate) use mirror::Mirror;

/// One for each number, in order and in its latest state.
pub fn from_log(events: &[Event]) -> Vec<SourceText> {
    latest(events).into_iter().cloned().collect()
}

/// As [`from_log`], without copying their text.
pub fn latest(events: &[Event]) -> Vec<&SourceText> {
    latest_of(outcomes(events))
}

pub(crate) fn outcomes(events: &[Event]) -> impl Iterator<Item = &Outcome> {
    events.iter().filter_map(|event| if let Event::ToolEnded(ended) = event { Some(&ended.outcome) } else { None })
}

pub(crate) fn latest_of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Vec<&'a SourceText> {
    let mut by_number = BTreeMap::new();
    by_number.extend(outcomes.into_iter().flat_map(|outcome| &outcome.sources).map(|kept| (kept.source.number, kept)));
    by_number.into_values().collect()
}
