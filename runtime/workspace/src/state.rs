//! The draft and the journal, as a fold over stored records. These types are the stored format.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::pack::Extent;
use crate::path;
use crate::seen::{ByAuthor, Seen};

/// What is at a path, judged by content alone: a synced folder changes timestamps freely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fingerprint {
    Absent,
    Dir,
    File(String),
}

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self::File(blake3::hash(bytes).to_hex()[..32].into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Absent,
    Dir,
    File(Content),
}

/// Several extents, so that appending to a file does not copy it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Content {
    pub size: u64,
    pub extents: Vec<Extent>,
}

impl Node {
    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    pub fn size(&self) -> Option<u64> {
        if let Self::File(content) = self { Some(content.size) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub author: String,
    pub turn: String,
    pub ms: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drafted {
    /// What the folder held when the change was made.
    pub base: Fingerprint,
    pub now: Node,
    pub stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub node: Node,
    pub print: Fingerprint,
}

impl Version {
    pub const ABSENT: Self = Self { node: Node::Absent, print: Fingerprint::Absent };
    pub const DIR: Self = Self { node: Node::Dir, print: Fingerprint::Dir };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub before: Version,
    pub after: Version,
}

/// Changes to the folder that happen together or not at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The journal entry that it makes, extends, undoes or redoes.
    pub entry: String,
    pub purpose: Purpose,
    /// The paths that the user chose. One that already is as wanted has no step.
    pub paths: Vec<String>,
    pub steps: BTreeMap<String, Step>,
    pub ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Apply,
    Undo,
    Redo,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalEntry {
    pub id: String,
    pub ms: u64,
    pub files: BTreeMap<String, Journalled>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Journalled {
    pub step: Step,
    pub turn: String,
    pub undone: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Record {
    /// Sets or clears draft entries, all at once.
    Draft(Vec<(String, Option<Drafted>)>),
    Append {
        path: String,
        extent: Extent,
        stamp: Stamp,
    },
    Begin(Batch),
    Commit,
    Abort,
    /// Opens a compacted pack.
    Journal(Vec<JournalEntry>),
    Seen(ByAuthor),
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub draft: BTreeMap<String, Drafted>,
    /// Oldest first.
    pub journal: Vec<JournalEntry>,
    /// A batch that has begun to change the folder.
    pub pending: Option<Batch>,
    pub seen: Seen,
    /// The draft's existing paths by their folded form.
    spellings: HashMap<String, String>,
}

impl State {
    pub fn fold(&mut self, record: Record) {
        match record {
            Record::Draft(entries) => entries.into_iter().for_each(|(path, entry)| self.set(path, entry)),
            Record::Append { path, extent, stamp } => {
                if let Some(Drafted { now: Node::File(content), stamp: last, .. }) = self.draft.get_mut(&path) {
                    content.size += extent.1;
                    content.extents.push(extent);
                    *last = stamp;
                }
            }
            Record::Begin(batch) => self.pending = Some(batch),
            Record::Commit => self.pending.take().into_iter().for_each(|batch| self.commit(batch)),
            Record::Abort => self.pending = None,
            Record::Seen(saved) => self.seen.merge(saved),
            Record::Journal(entries) => self.journal = entries,
        }
    }

    /// How the draft spells `path`, whatever its case.
    pub fn spelling(&self, path: &str) -> Option<&String> {
        self.spellings.get(&path::fold(path))
    }

    pub fn contents(&mut self) -> impl Iterator<Item = &mut Content> {
        let steps = self.journal.iter_mut().flat_map(|entry| entry.files.values_mut()).map(|file| &mut file.step);
        let journalled = steps.flat_map(|step| [&mut step.before.node, &mut step.after.node]);
        let nodes = self.draft.values_mut().map(|entry| &mut entry.now).chain(journalled);
        nodes.filter_map(|node| if let Node::File(content) = node { Some(content) } else { None })
    }

    fn set(&mut self, path: String, entry: Option<Drafted>) {
        if entry.as_ref().is_some_and(|entry| entry.now != Node::Absent) {
            self.spellings.insert(path::fold(&path), path.clone());
        } else if self.spelling(&path) == Some(&path) {
            self.spellings.remove(&path::fold(&path));
        }
        match entry {
            Some(entry) => self.draft.insert(path, entry),
            None => self.draft.remove(&path),
        };
    }

    fn commit(&mut self, batch: Batch) {
        let index = self.journal.iter().position(|entry| entry.id == batch.entry);
        if batch.purpose != Purpose::Apply {
            let Some(entry) = index.map(|index| &mut self.journal[index]) else { return };
            for path in &batch.paths {
                entry.files.entry(path.clone()).and_modify(|file| file.undone = batch.purpose == Purpose::Undo);
            }
            return;
        }
        let mut files = index.map(|index| self.journal.remove(index).files).unwrap_or_default();
        for (path, mut step) in batch.steps {
            // Steps join up only if nothing came between them. Otherwise undo would lose what did.
            if let Some(earlier) =
                files.remove(&path).filter(|file| !file.undone && file.step.after.print == step.before.print)
            {
                step.before = earlier.step.before;
            }
            if step.before.print != step.after.print {
                let turn = self.draft.get(&path).map(|entry| entry.stamp.turn.clone()).unwrap_or_default();
                files.insert(path, Journalled { step, turn, undone: false });
            }
        }
        if !files.is_empty() {
            self.journal.push(JournalEntry { id: batch.entry, ms: batch.ms, files });
        }
        batch.paths.into_iter().for_each(|path| self.set(path, None));
    }
}
