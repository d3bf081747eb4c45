//! A disk that remembers listings and small files between jobs, for as long as a watcher reports no change to them.
//!
//! A watcher's reports lag a little. So the first moments and the first operations of each job go to the disk, which
//! also means that a job on a few files never rests on the watcher.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{FileError, Stat};

use crate::{Clock, Disk};

const REPORT_LAG_MS: u64 = 60;
const DIRECT_OPERATIONS: u32 = 32;
/// A network drive may report nothing at all.
const MAX_AGE_MS: u64 = 2 * 60 * 1000;
const MAX_BYTES: usize = 128 << 20;

pub struct Watched {
    disk: Rc<dyn Disk>,
    clock: Rc<dyn Clock>,
    known: RefCell<BTreeMap<String, Known>>,
    /// When `known` was last empty, and the bytes put in it since.
    filled: Cell<(u64, usize)>,
    /// Goes up at each change, so that an answer which was on its way is not kept.
    changes: Cell<u64>,
    /// When the job began, and how many operations it has asked for.
    job: Cell<Option<(u64, u32)>>,
    is_blind: Cell<bool>,
}

#[derive(Default)]
struct Known {
    names: Option<Vec<(String, bool)>>,
    stat: Option<Stat>,
    bytes: Option<Rc<[u8]>>,
}

impl Watched {
    pub fn new(disk: Rc<dyn Disk>, clock: Rc<dyn Clock>) -> Self {
        let filled = Cell::new((clock.now_ms(), 0));
        Self {
            disk,
            clock,
            known: RefCell::default(),
            filled,
            changes: Cell::new(0),
            job: Cell::new(None),
            is_blind: Cell::new(false),
        }
    }

    /// Something happened at `path` or below it. `""` is the whole folder.
    pub fn changed(&self, path: &str) {
        self.changes.set(self.changes.get() + 1);
        let mut known = self.known.borrow_mut();
        if path.is_empty() {
            self.filled.set((self.clock.now_ms(), 0));
            return known.clear();
        }
        // `0` is the character after `/`.
        known.extract_if(format!("{path}/")..format!("{path}0"), |_, _| true).for_each(drop);
        known.remove(path);
        known.remove(path.rsplit_once('/').map_or("", |(dir, _)| dir));
    }

    /// The watcher has stopped, so nothing that is remembered can be used again.
    pub fn give_up(&self) {
        self.is_blind.set(true);
    }

    fn recall<T>(&self, path: &str, part: impl FnOnce(&Known) -> Option<T>) -> Option<T> {
        let (began_ms, operations) = self.job.get().filter(|_| !self.is_blind.get())?;
        self.job.set(Some((began_ms, operations.saturating_add(1))));
        let is_trusted = operations >= DIRECT_OPERATIONS && self.clock.now_ms() >= began_ms + REPORT_LAG_MS;
        self.known.borrow().get(path).filter(|_| is_trusted).and_then(part)
    }

    async fn learn<T>(
        &self,
        path: &str,
        answer: impl Future<Output = Result<T, FileError>>,
        keep: impl FnOnce(&mut Known, &T),
    ) -> Result<T, FileError> {
        let changes = self.changes.get();
        let answer = answer.await;
        match &answer {
            Ok(answer) if changes == self.changes.get() => {
                keep(self.known.borrow_mut().entry(path.into()).or_default(), answer);
            }
            _ => drop(self.known.borrow_mut().remove(path)),
        }
        answer
    }

    async fn change(&self, path: &str, work: impl Future<Output = Result<(), FileError>>) -> Result<(), FileError> {
        let result = work.await;
        self.changed(path);
        result
    }
}

#[async_trait(?Send)]
impl Disk for Watched {
    async fn list(&self, dir: &str) -> Result<Vec<(String, bool)>, FileError> {
        match self.recall(dir, |known| known.names.clone()) {
            Some(names) => Ok(names),
            None => self.learn(dir, self.disk.list(dir), |known, names| known.names = Some(names.clone())).await,
        }
    }

    async fn stat(&self, path: &str) -> Result<Stat, FileError> {
        if let Some(stat) = self.recall(path, |known| known.stat) {
            return Ok(stat);
        }
        let keep = |known: &mut Known, stat: &Stat| {
            if known.stat.replace(*stat) != Some(*stat) {
                known.bytes = None;
            }
        };
        self.learn(path, self.disk.stat(path), keep).await
    }

    async fn read_small(&self, path: &str) -> Result<(Stat, Option<Rc<[u8]>>), FileError> {
        if let Some((stat, bytes)) = self.recall(path, |known| known.stat.zip(known.bytes.clone())) {
            return Ok((stat, Some(bytes)));
        }
        let keep = |known: &mut Known, (stat, bytes): &(Stat, Option<Rc<[u8]>>)| {
            let (since_ms, held) = self.filled.get();
            let size = |bytes: &Option<Rc<[u8]>>| bytes.as_ref().map_or(0, |bytes| bytes.len());
            let held = held.saturating_sub(size(&known.bytes));
            (known.stat, known.bytes) = (Some(*stat), bytes.clone().filter(|bytes| held + bytes.len() <= MAX_BYTES));
            self.filled.set((since_ms, held + size(&known.bytes)));
        };
        self.learn(path, self.disk.read_small(path), keep).await
    }

    async fn read(&self, file: &str) -> Result<(u64, Vec<u8>), FileError> {
        self.disk.read(file).await
    }

    async fn read_range(&self, file: &str, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        self.disk.read_range(file, range).await
    }

    async fn write(&self, file: &str, bytes: &[u8]) -> Result<(), FileError> {
        self.change(file, self.disk.write(file, bytes)).await
    }

    async fn make_dir(&self, dir: &str) -> Result<(), FileError> {
        self.change(dir, self.disk.make_dir(dir)).await
    }

    async fn rename(&self, from: &str, to: &str) -> Result<(), FileError> {
        self.change(from, self.change(to, self.disk.rename(from, to))).await
    }

    async fn remove(&self, path: &str) -> Result<(), FileError> {
        self.change(path, self.disk.remove(path)).await
    }

    fn likely_ignores_case(&self) -> bool {
        self.disk.likely_ignores_case()
    }

    fn forget(&self) {
        self.job.set(None);
        self.disk.forget();
    }

    fn begin_job(&self) {
        let now_ms = self.clock.now_ms();
        if now_ms.abs_diff(self.filled.get().0) > MAX_AGE_MS {
            self.changed("");
        }
        self.job.set(Some((now_ms, 0)));
    }
}
