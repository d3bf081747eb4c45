//! The default view: open dialogs, and what is in and near the viewport.

use super::{Detail, View, cost};
use crate::Outline;
use crate::outline::{Entry, Kind};

const LEAST_BYTES: usize = 1_450;
const MOST_BYTES: usize = 5_000;

pub fn near_viewport(outline: &Outline) -> View {
    let (page, entries) = (&outline.page, &outline.entries);
    let screen = page.viewport.height.max(200.0);
    let mut ranked: Vec<_> = entries.iter().enumerate().map(|(at, entry)| (rank(outline, entry, screen), at)).collect();
    // Nothing behind a modal dialog can be used. The lists that its fields open come after it.
    let is_modal = |entry: &Entry| {
        let node = &page.nodes[entry.node];
        let has_backdrop = || page.children(entry.node).any(|child| page.nodes[child].tag == "::backdrop");
        let place = outline.place_of(entry.node);
        let is_on_screen = place.height > 1.0
            && place.y < screen
            && (0.0..page.viewport.width).contains(&(place.x + place.width / 2.0));
        entry.kind == Kind::Region
            && node.frame == 0
            && is_on_screen
            && (node.has("aria-modal", "true") || has_backdrop())
    };
    let modal = entries.iter().position(is_modal).unwrap_or(0);
    ranked.drain(..modal);
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let budget = budget(outline);
    let (mut used, mut chosen) = (0, Vec::new());
    for (rank, at) in ranked {
        used += cost(outline, &entries[at], Detail::Brief);
        // A short page is shown whole, however tall it is.
        if used > budget || (used > LEAST_BYTES && rank > screen * 3.0) {
            break;
        }
        chosen.push(at);
    }
    chosen.sort_unstable();
    let mut left_out = [0; 3];
    for (at, entry) in entries.iter().enumerate() {
        if entry.kind == Kind::Element && chosen.binary_search(&at).is_err() {
            let place = outline.place_of(entry.node);
            left_out[usize::from(place.y + place.height >= 0.0) + usize::from(place.y > screen)] += 1;
        }
    }
    let counts = left_out.iter().zip(["above", "on screen", "below"]).filter(|(count, _)| **count > 0);
    let counts: Vec<_> = counts.map(|(count, side)| format!("{count} {side}")).collect();
    let note = match counts.join(", ") {
        _ if chosen.len() == entries.len() => String::new(),
        _ if modal > 0 => "The page behind the dialog is left out. Use find or part: 1 for it.".into(),
        counts if counts.is_empty() => "Some text is left out. Use mode \"text\" for it.".into(),
        counts => format!("Elements left out: {counts}. Use find, scroll, or part: 1 to page through all."),
    };
    View { entries: chosen.into_iter().map(|at| entries[at].clone()).collect(), detail: Detail::Brief, note }
}

/// A fifth of what it would take to spell out the whole page.
fn budget(outline: &Outline) -> usize {
    let size = |entry: &Entry| {
        let address = outline.page.nodes[entry.node].attribute("href").map_or(0, |href| href.len() + 30);
        entry.text.chars().count() + address + 25
    };
    (outline.entries.iter().map(size).sum::<usize>() / 5).clamp(LEAST_BYTES, MOST_BYTES)
}

/// Lower comes first. It is roughly a distance in pixels from the top of the viewport.
fn rank(outline: &Outline, entry: &Entry, screen: f32) -> f32 {
    let (page, place) = (&outline.page, outline.place_of(entry.node));
    let is_beside = place.x + place.width < 0.0 || place.x > page.viewport.width;
    let is_above = place.y + place.height < 0.0;
    let mut rank = if is_above { screen - place.y * 2.0 } else { place.y.max(0.0) };
    let is_on_screen = !is_beside && !is_above && place.y < screen;
    let is_within = |roles: &[&str]| page.ancestry(entry.node).any(|id| roles.contains(&page.nodes[id].role()));
    if is_beside {
        rank += screen * 2.0;
    }
    if rank > screen * 4.0 {
        return rank;
    }
    if is_on_screen && is_within(&["dialog", "alertdialog", "alert", "menu", "listbox"]) {
        return rank - screen * 2.0;
    }
    // Long menus must not crowd out what the page is about.
    if page.nodes[entry.node].role() == "link" && is_within(&["navigation", "complementary"]) {
        rank += screen * 0.6;
    }
    if page.nodes[entry.node].is_field() || entry.kind == Kind::Heading { rank - screen * 0.5 } else { rank }
}
