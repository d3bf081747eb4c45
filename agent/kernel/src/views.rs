//! When old views of pages leave the model's context. Each time costs its cache and its thinking, so they go in batches.

use crate::Event;

const KEPT_VIEWS: usize = 2;
const BATCH_BYTES: usize = 24_000;
/// The text that costs about as many tokens as a screenshot.
const IMAGE_BYTES: usize = 6_000;

/// The index of the first event whose view the model still gets.
pub fn kept_from(events: &[Event]) -> usize {
    let dropped = |event: &Event| if let Event::ViewsDropped { before } = event { Some(*before) } else { None };
    events.iter().rev().find_map(dropped).unwrap_or(0)
}

/// The index below which views should now be dropped, if enough would be saved.
pub fn due(events: &[Event]) -> Option<usize> {
    let saving = |(index, event): (usize, &Event)| {
        let Event::ToolEnded(ended) = event else { return None };
        let text = ended.outcome.text.len().saturating_sub(ended.outcome.stub.as_ref()?.len());
        Some((index, text + ended.outcome.images.len() * IMAGE_BYTES))
    };
    let views: Vec<_> = events.iter().enumerate().skip(kept_from(events)).filter_map(saving).collect();
    // The model has yet to see what its last calls gave.
    let unseen = events.iter().rposition(|event| matches!(event, Event::Replied(_)))?;
    let before = unseen.min(views[views.len().checked_sub(KEPT_VIEWS)?].0);
    let saved: usize = views.iter().filter(|(index, _)| *index < before).map(|(_, bytes)| bytes).sum();
    (saved > BATCH_BYTES).then_some(before)
}
