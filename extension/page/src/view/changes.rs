//! What an action did to a page.

use std::collections::HashMap;

use super::{Detail, View, cost, cut};
use crate::outline::{Entry, Kind};
use crate::{Id, Outline};

const SHOWN_BYTES: usize = 1_400;

pub struct Changes {
    /// What is new or different, as far as it is shown.
    pub added: View,
    pub added_count: usize,
    /// Nothing came or went, and `added` is what has moved.
    pub is_reordered: bool,
    /// The words of the first that went, and how many did.
    pub removed: Option<(String, usize)>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.added_count == 0 && self.removed.is_none()
    }
}

/// `reported` is a node of `after` whose new state the caller gives itself.
pub fn changes(before: &Outline, after: &Outline, reported: Option<Id>) -> Changes {
    let state = |outline: &Outline, entry: &Entry| match entry.kind {
        Kind::Element => outline.line(entry, Detail::Brief, None),
        _ => entry.text.clone(),
    };
    let name = |_: &Outline, entry: &Entry| entry.text.clone();
    let mut added = only_in(after, before, &state);
    let is_reordered = added.is_empty() && before.entries.len() == after.entries.len();
    if is_reordered {
        added.extend(
            after.entries.iter().zip(&before.entries).filter(|(now, then)| now.text != then.text).map(|(now, _)| now),
        );
    }
    let added_count = added.len();
    added.retain(|entry| entry.kind != Kind::Element || Some(entry.node) != reported);
    let removed = only_in(before, after, &name);
    let removed = removed.first().map(|first| (cut(&first.text, 60), removed.len()));
    let mut used = 0;
    let fits = |entry: &&&Entry| {
        used += cost(after, entry, Detail::Brief);
        used <= SHOWN_BYTES
    };
    let entries: Vec<_> = added.iter().take_while(fits).map(|entry| (*entry).clone()).collect();
    let rest = added.len() - entries.len();
    let note = if rest > 0 { format!("… and {rest} more lines are new") } else { String::new() };
    let is_reordered = is_reordered && added_count > 0;
    Changes { is_reordered, added: View { entries, detail: Detail::Brief, note }, added_count, removed }
}

fn only_in<'a>(these: &'a Outline, those: &Outline, key: &dyn Fn(&Outline, &Entry) -> String) -> Vec<&'a Entry> {
    let mut counts = HashMap::<_, isize>::new();
    those.entries.iter().for_each(|entry| *counts.entry(key(those, entry)).or_default() += 1);
    let is_extra = |entry: &&Entry| {
        let count = counts.entry(key(these, entry)).or_default();
        *count -= 1;
        *count < 0
    };
    these.entries.iter().filter(is_extra).collect()
}
