//! A conversation's numbered sources.

use std::collections::BTreeMap;

use deskhand_protocol::SourceText;

use crate::Event;

/// One for each number, in order and in its latest state.
pub fn from_log(events: &[Event]) -> Vec<SourceText> {
    latest(events).into_iter().cloned().collect()
}

/// As [`from_log`], without copying their text.
pub fn latest(events: &[Event]) -> Vec<&SourceText> {
    let ended = events.iter().filter_map(|event| if let Event::ToolEnded(ended) = event { Some(ended) } else { None });
    let all = ended.flat_map(|ended| &ended.outcome.sources);
    let mut by_number = BTreeMap::new();
    by_number.extend(all.map(|kept| (kept.source.number, kept)));
    by_number.into_values().collect()
}
