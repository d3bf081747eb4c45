//! Keeps the cache of packages and the layer's items in a pair of packs, as the draft is kept in another.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use deskhand_process::{FileError, FileErrorKind, Package};
use deskhand_protocol::Message;
use serde::{Deserialize, Serialize};

use super::contents::{self, Cached, Index};
use super::items::{Changes, Items, Kind};
use crate::PackFile;
use crate::pack::{Extent, Pair, checksum, encode, unreadable};
use crate::state::Content;

/// Packages that no snapshot names are dropped beyond this size, those longest unused first.
const MAX_UNUSED_BYTES: u64 = 256 << 20;
/// An install that is under way may yet name a package that was asked for this recently.
const IN_USE_MS: u64 = 60 * 60 * 1000;
/// Dead bytes that are never worth compacting.
const SLACK: u64 = 8 << 20;
const DAMAGED: &str = "The browser's copy of this package is damaged. Run npm install to fetch it again";

#[derive(Serialize, Deserialize)]
enum Record {
    Cache(Vec<(String, Option<Cached>)>),
    Items { changes: Changes, ms: u64 },
    Append { path: String, extent: Extent, ms: u64 },
}

#[derive(Clone, Default)]
struct State {
    items: Items,
    cache: BTreeMap<String, Cached>,
}

pub struct Layer {
    state: State,
    packs: Pair,
    indexes: HashMap<String, Rc<Index>>,
    /// Packages that are stored but in no record yet. One record for many makes opening faster.
    unrecorded: Vec<String>,
    is_flushed: bool,
    /// The pack's size at which its dead bytes are next counted.
    next_count: u64,
}

impl State {
    fn fold(&mut self, record: Record) {
        match record {
            Record::Cache(packages) => packages.into_iter().for_each(|(integrity, cached)| match cached {
                Some(cached) => drop(self.cache.insert(integrity, cached)),
                None => drop(self.cache.remove(&integrity)),
            }),
            Record::Items { changes, ms } => {
                for (path, item) in changes {
                    let old = match item {
                        Some(item) => self.items.0.insert(path, item),
                        None => self.items.0.remove(&path),
                    };
                    if let Some(cached) = old.and_then(|old| self.cache.get_mut(old.integrity()?)) {
                        cached.used_ms = ms;
                    }
                }
            }
            Record::Append { path, extent, ms } => {
                if let Some(item) = self.items.0.get_mut(&path)
                    && let Kind::File(content) = &mut item.kind
                {
                    content.size += extent.1;
                    content.extents.push(extent);
                    item.ms = ms;
                }
            }
        }
    }
}

impl Layer {
    pub fn open(files: [Box<dyn PackFile>; 2]) -> Result<Self, Message> {
        let (mut packs, mut state) = (Pair::open(files)?, State::default());
        let fold = |bytes: &[u8]| serde_json::from_slice(bytes).into_iter().for_each(|record| state.fold(record));
        packs.current.replay(fold).map_err(unreadable)?;
        Ok(Self { state, packs, indexes: HashMap::new(), unrecorded: Vec::new(), is_flushed: true, next_count: SLACK })
    }

    pub fn items(&self) -> &Items {
        &self.state.items
    }

    pub fn has(&self, integrity: &str) -> bool {
        self.state.cache.contains_key(integrity)
    }

    /// As [`Self::has`], and keeps the package for the install that asks.
    pub fn claim(&mut self, integrity: &str, ms: u64) -> bool {
        self.state.cache.get_mut(integrity).map(|cached| cached.used_ms = ms).is_some()
    }

    pub fn store(&mut self, Package { integrity, files }: Package, ms: u64) -> Result<(), FileError> {
        if !self.claim(&integrity, ms) {
            let (bytes, index_bytes) = contents::pack(&files)?;
            let (extent, index_checksum) = (self.packs.current.append_data(&bytes)?, checksum(&bytes[..index_bytes]));
            let cached = Cached { extent, index_bytes: index_bytes as u64, index_checksum, used_ms: ms };
            self.state.cache.insert(integrity.clone(), cached);
            self.unrecorded.push(integrity);
        }
        Ok(())
    }

    pub fn change(&mut self, changes: Changes, ms: u64) -> Result<(), FileError> {
        if changes.is_empty() { Ok(()) } else { self.record(Record::Items { changes, ms }) }
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<Content, FileError> {
        self.packs.current.put(bytes)
    }

    pub fn append(&mut self, path: String, bytes: &[u8], ms: u64) -> Result<(), FileError> {
        let extent = self.packs.current.append_data(bytes)?;
        self.record(Record::Append { path, extent, ms })
    }

    pub fn get(&self, content: &Content, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        self.packs.current.read_range(content, range)
    }

    /// Makes everything so far outlive a power cut.
    pub fn flush(&mut self) -> Result<(), FileError> {
        if !self.unrecorded.is_empty() {
            self.packs.current.flush()?;
            let stored = |integrity: &String| (integrity.clone(), self.state.cache.get(integrity).cloned());
            self.record(Record::Cache(self.unrecorded.iter().map(stored).collect()))?;
            self.unrecorded.clear();
        }
        if !self.is_flushed {
            self.packs.current.flush()?;
            self.is_flushed = true;
        }
        Ok(())
    }

    pub fn index(&mut self, integrity: &str) -> Result<Rc<Index>, FileError> {
        if let Some(index) = self.indexes.get(integrity) {
            return Ok(index.clone());
        }
        let Some(cached) = self.state.cache.get(integrity) else { return Err(damaged()) };
        let bytes = self.packs.current.read(&[Extent(cached.extent.0, cached.index_bytes)])?;
        let index = (checksum(&bytes) == cached.index_checksum).then(|| Index::parse(&bytes)).flatten();
        let index = Rc::new(index.ok_or_else(|| self.discard(integrity))?);
        self.indexes.insert(integrity.into(), index.clone());
        Ok(index)
    }

    /// `range` must be within the file. The whole file is checked the first time that any of it is read.
    pub fn read(&mut self, integrity: &str, inner: &str, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        let index = self.index(integrity)?;
        let file = index.file(inner).ok_or(FileErrorKind::NotFound)?;
        let start = self.state.cache.get(integrity).ok_or_else(damaged)?.extent.0 + file.offset;
        if !file.is_verified.get() {
            let bytes = self.packs.current.read(&[Extent(start, file.size)])?;
            if checksum(&bytes) != file.checksum {
                return Err(self.discard(integrity));
            }
            file.is_verified.set(true);
            if range == (0..file.size) {
                return Ok(bytes);
            }
        }
        self.packs.current.read(&[Extent(start + range.start, range.end - range.start)])
    }

    pub fn is_due_for_tidying(&self) -> bool {
        self.packs.current.size() >= self.next_count
    }

    /// Drops unused packages and reclaims space. The state is whole even if it fails.
    pub fn tidy(&mut self, now_ms: u64) -> Result<(), FileError> {
        self.next_count = self.packs.current.size() + SLACK;
        let dropped = surplus(&self.state, now_ms, MAX_UNUSED_BYTES);
        if !dropped.is_empty() {
            self.indexes.clear();
            self.record(Record::Cache(dropped.into_iter().map(|integrity| (integrity, None)).collect()))?;
        }
        let written = self.state.items.0.values().map(|item| match &item.kind {
            Kind::File(content) => content.size,
            _ => 0,
        });
        let live: u64 = self.state.cache.values().map(|cached| cached.extent.1).chain(written).sum();
        if self.packs.current.size() > live + live / 2 + SLACK {
            self.compact(now_ms).inspect_err(|_| drop(self.packs.spare.clear()))?;
            self.next_count = self.packs.current.size() + SLACK;
        }
        Ok(())
    }

    fn compact(&mut self, ms: u64) -> Result<(), FileError> {
        let (mut state, Pair { current, spare, .. }) = (self.state.clone(), &mut self.packs);
        spare.clear()?;
        for cached in state.cache.values_mut() {
            cached.extent = spare.append_data(&current.read(&[cached.extent])?)?;
        }
        for item in state.items.0.values_mut() {
            if let Kind::File(content) = &mut item.kind {
                *content = spare.put(&current.read(&content.extents)?)?;
            }
        }
        let cache = state.cache.iter().map(|(integrity, cached)| (integrity.clone(), Some(cached.clone()))).collect();
        let changes = state.items.0.iter().map(|(path, item)| (path.clone(), Some(item.clone()))).collect();
        spare.append_record(&encode(&Record::Cache(cache))?)?;
        spare.append_record(&encode(&Record::Items { changes, ms })?)?;
        self.packs.switch()?;
        self.state = state;
        self.packs.spare.clear()
    }

    fn record(&mut self, record: Record) -> Result<(), FileError> {
        self.packs.current.append_record(&encode(&record)?)?;
        self.state.fold(record);
        self.is_flushed = false;
        Ok(())
    }

    /// Takes a damaged package out of the cache, so that the next install fetches it.
    fn discard(&mut self, integrity: &str) -> FileError {
        // If this cannot be recorded, the damage is found again after a reload.
        let _ = self.record(Record::Cache(vec![(integrity.into(), None)]));
        self.state.cache.remove(integrity);
        self.indexes.remove(integrity);
        damaged()
    }
}

fn damaged() -> FileError {
    FileError::new(FileErrorKind::Other, DAMAGED)
}

/// The unused packages that do not fit in `room`.
fn surplus(state: &State, now_ms: u64, mut room: u64) -> Vec<String> {
    let used: HashSet<_> = state.items.0.values().filter_map(|item| item.integrity()).collect();
    let mut unused: Vec<_> = state.cache.iter().filter(|(integrity, _)| !used.contains(integrity)).collect();
    unused.sort_by_key(|(_, cached)| std::cmp::Reverse(cached.used_ms));
    unused.retain(|(_, cached)| {
        let fits = cached.extent.1 <= room;
        room = room.saturating_sub(cached.extent.1);
        !fits && cached.used_ms + IN_USE_MS < now_ms
    });
    unused.into_iter().map(|(integrity, _)| integrity.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::items::{Item, Source};
    use super::*;

    #[test]
    fn the_longest_unused_packages_go_first() {
        let mut state = State::default();
        for (used_ms, name) in (0..).zip(["installed", "oldest", "old", "removed", "new"]) {
            let cached = Cached { extent: Extent(0, 10), index_bytes: 0, index_checksum: [0; 4], used_ms };
            state.cache.insert(name.into(), cached);
        }
        let place = |name: &str| {
            let source = Source::Package { integrity: name.into(), inner: String::new() };
            (format!("/tmp/node_modules/{name}"), Some(Item::new(Kind::Dir(Some(source)), 0)))
        };
        state.fold(Record::Items { changes: vec![place("installed"), place("removed")], ms: 0 });
        state.fold(Record::Items { changes: vec![(place("removed").0, None)], ms: 9 });
        assert_eq!(surplus(&state, 2 * IN_USE_MS, 15), ["new", "old", "oldest"]);
        assert_eq!(surplus(&state, IN_USE_MS + 2, 0), ["oldest"]);
        assert!(surplus(&state, 2 * IN_USE_MS, 40).is_empty());
    }
}
