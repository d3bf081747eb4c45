//! Keeps the state in one of two packs. Compaction fills the other, then switches to it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use deskhand_process::{FileError, TMP};
use deskhand_protocol::Message;

use crate::pack::{Pair, encode, unreadable};
use crate::state::{Content, Fingerprint, Node, Record, State, Version};
use crate::{PackFile, path};

const DAY_MS: u64 = 24 * 60 * 60 * 1000;
/// The journal keeps 30 days of changes, and the last 20 however old.
const JOURNAL_MS: u64 = 30 * DAY_MS;
const JOURNAL_ENTRIES: usize = 20;
pub const SCRATCH_MS: u64 = 30 * DAY_MS;
/// Dead bytes that are never worth compacting.
const SLACK: u64 = 8 << 20;

pub struct Store {
    pub state: State,
    packs: Pair,
    /// The pack's size at which its dead bytes are next counted.
    next_count: u64,
    prints: RefCell<HashMap<Content, Fingerprint>>,
}

impl Store {
    pub fn open(files: [Box<dyn PackFile>; 2]) -> Result<Self, Message> {
        let mut packs = Pair::open(files)?;
        let mut state = State::default();
        packs
            .current
            .replay(|bytes| serde_json::from_slice(bytes).into_iter().for_each(|record| state.fold(record)))
            .map_err(unreadable)?;
        Ok(Self { state, packs, next_count: SLACK, prints: RefCell::default() })
    }

    pub fn record(&mut self, record: Record) -> Result<(), FileError> {
        self.packs.current.append_record(&encode(&record)?)?;
        self.state.fold(record);
        Ok(())
    }

    /// Records something that must outlive a power cut, with all that came before it.
    pub fn record_durably(&mut self, record: Record) -> Result<(), FileError> {
        self.packs.current.flush()?;
        self.record(record)?;
        self.packs.current.flush()
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<Content, FileError> {
        self.packs.current.put(bytes)
    }

    pub fn get(&self, content: &Content) -> Result<Vec<u8>, FileError> {
        self.packs.current.read(&content.extents)
    }

    pub fn get_range(&self, content: &Content, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        self.packs.current.read_range(content, range)
    }

    pub fn version(&self, node: &Node) -> Result<Version, FileError> {
        Ok(match node {
            Node::Absent => Version::ABSENT,
            Node::Dir => Version::DIR,
            Node::File(content) => {
                let known = self.prints.borrow().get(content).cloned();
                let print = known.map_or_else(|| self.get(content).map(|bytes| Fingerprint::of(&bytes)), Ok)?;
                self.prints.borrow_mut().insert(content.clone(), print.clone());
                Version { node: node.clone(), print }
            }
        })
    }

    /// Failures are ignored: the state is whole either way, and the next write reports a full disk.
    pub fn tidy(&mut self, now_ms: u64) {
        let unsaved = self.state.seen.take_unsaved(now_ms);
        if !unsaved.is_empty() {
            let _ = self.record(Record::Seen(unsaved));
        }
        let _ = self.packs.current.flush();
        if self.state.pending.is_some() || self.packs.current.size() < self.next_count {
            return;
        }
        let mut kept = self.unexpired(now_ms);
        let live: u64 =
            kept.contents().map(|content| &*content).collect::<HashSet<_>>().iter().map(|content| content.size).sum();
        if self.packs.current.size() > 2 * live + SLACK && self.compact(kept).is_err() {
            let _ = self.packs.spare.clear();
        }
        self.next_count = self.packs.current.size() + SLACK;
    }

    fn unexpired(&self, now_ms: u64) -> State {
        let mut state = self.state.clone();
        let spare_entries = state.journal.len().saturating_sub(JOURNAL_ENTRIES);
        let expired = state.journal[..spare_entries].iter().take_while(|entry| entry.ms + JOURNAL_MS < now_ms).count();
        state.journal.drain(..expired);
        state.seen.all.retain(|_, sightings| sightings.ms + JOURNAL_MS >= now_ms);
        let old = path::below(&state.draft, TMP)
            .filter(|(_, entry)| entry.now != Node::Dir && entry.stamp.ms + SCRATCH_MS < now_ms);
        let old = old.map(|(path, _)| (path.clone(), None)).collect();
        state.fold(Record::Draft(old));
        state
    }

    fn compact(&mut self, mut state: State) -> Result<(), FileError> {
        self.packs.spare.clear()?;
        let mut moved = HashMap::<Content, Content>::new();
        for content in state.contents() {
            if !moved.contains_key(content) {
                moved.insert(content.clone(), self.packs.spare.put(&self.packs.current.read(&content.extents)?)?);
            }
            *content = moved[content].clone();
        }
        let draft = state.draft.iter().map(|(path, entry)| (path.clone(), Some(entry.clone()))).collect();
        self.packs.spare.append_record(&encode(&Record::Draft(draft))?)?;
        self.packs.spare.append_record(&encode(&Record::Journal(state.journal.clone()))?)?;
        self.packs.spare.append_record(&encode(&Record::Seen(state.seen.all.clone()))?)?;
        self.packs.switch()?;
        self.prints.take();
        self.state = state;
        self.packs.spare.clear()
    }
}
