//! What each author last saw of each file, so that a write based on a stale read becomes a conflict.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Actor;
use crate::state::Fingerprint;

/// One author's files. As a stored record it holds only those that are new.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sightings {
    pub ms: u64,
    pub files: BTreeMap<String, Fingerprint>,
}

pub type ByAuthor = BTreeMap<String, Sightings>;

#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub all: ByAuthor,
    unsaved: ByAuthor,
}

impl Seen {
    pub fn get(&self, author: &str, path: &str) -> Option<&Fingerprint> {
        self.all.get(author)?.files.get(path)
    }

    pub fn set(&mut self, author: &str, path: &str, print: &Fingerprint) {
        if self.get(author, path) == Some(print) {
            return;
        }
        // A conversation goes on after a reload. The user's script does not.
        let unsaved = (author != Actor::USER).then_some(&mut self.unsaved);
        for authors in [&mut self.all].into_iter().chain(unsaved) {
            authors.entry(author.into()).or_default().files.insert(path.into(), print.clone());
        }
    }

    /// Deskhand has changed the file itself, which is no outside edit to anyone who had seen it.
    pub fn update(&mut self, path: &str, print: &Fingerprint) {
        let authors: Vec<_> = self.all.keys().filter(|author| self.get(author, path).is_some()).cloned().collect();
        authors.iter().for_each(|author| self.set(author, path, print));
    }

    pub fn forget(&mut self, author: &str) {
        self.all.remove(author);
        self.unsaved.remove(author);
    }

    pub fn take_unsaved(&mut self, now_ms: u64) -> ByAuthor {
        self.unsaved.values_mut().for_each(|sightings| sightings.ms = now_ms);
        std::mem::take(&mut self.unsaved)
    }

    pub fn merge(&mut self, saved: ByAuthor) {
        for (author, sightings) in saved {
            let known = self.all.entry(author).or_default();
            known.ms = sightings.ms;
            known.files.extend(sightings.files);
        }
    }
}
