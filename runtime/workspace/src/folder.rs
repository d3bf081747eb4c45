//! The folder under the draft, by absolute path and exact spelling, with a cache that lasts for one job.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use deskhand_process::{FileError, FileErrorKind, ROOT, Stat};
use deskhand_protocol::Message;
use futures::lock::{Mutex, MutexGuard};

use crate::state::Fingerprint;
use crate::{Disk, MAX_FILE_BYTES, path};

const LARGE_BYTES: u64 = 8 << 20;
pub const DIR: Stat = Stat { is_dir: true, size: 0, modified_ms: 0, mode: 0o755 };

#[derive(Default)]
pub struct Listing {
    /// Each name, and whether it is a directory.
    pub names: BTreeMap<String, bool>,
    /// Names by their folded form, on a disk that ignores case.
    spellings: HashMap<String, String>,
}

pub struct Folder {
    pub disk: Rc<dyn Disk>,
    pub ignores_case: bool,
    one_large_file: Mutex<()>,
    listings: RefCell<HashMap<String, Rc<Listing>>>,
    stats: RefCell<HashMap<String, Option<Stat>>>,
    /// Outlives a job, since an entry is used only while the file's size and time are the same.
    prints: RefCell<HashMap<String, (Stat, Fingerprint)>>,
}

impl Folder {
    pub async fn open(disk: Rc<dyn Disk>) -> Result<Self, Message> {
        let names = disk.list("").await.map_err(|error| Message::new("folder-unreadable").detail(error))?;
        let flip = |name: &str| {
            if name.contains(|c: char| c.is_ascii_lowercase()) {
                name.to_ascii_uppercase()
            } else {
                name.to_ascii_lowercase()
            }
        };
        let ignores_case = match names.iter().find(|(name, _)| flip(name) != *name).map(|(name, _)| flip(name)) {
            Some(twin) => !names.iter().any(|(name, _)| *name == twin) && disk.stat(&twin).await.is_ok(),
            None => disk.likely_ignores_case(),
        };
        Ok(Self {
            disk,
            ignores_case,
            one_large_file: Mutex::new(()),
            listings: RefCell::default(),
            stats: RefCell::default(),
            prints: RefCell::default(),
        })
    }

    pub fn forget(&self) {
        self.listings.take();
        self.stats.take();
        self.disk.forget();
    }

    /// Empty if there is no such directory.
    pub async fn list(&self, dir: &str) -> Result<Rc<Listing>, FileError> {
        if let Some(listing) = self.listings.borrow().get(dir) {
            return Ok(listing.clone());
        }
        let mut listing = Listing::default();
        if let Some(relative) = path::in_project(dir).filter(|_| dir == ROOT || !self.is_known_missing(dir)) {
            let names = missing_as_none(self.disk.list(relative).await)?.unwrap_or_default();
            listing.names = names.into_iter().filter(|(name, _)| !name.ends_with(".crswap")).collect();
        }
        if self.ignores_case {
            listing.spellings = listing.names.keys().map(|name| (path::fold(name), name.clone())).collect();
        }
        let listing = Rc::new(listing);
        self.listings.borrow_mut().insert(dir.into(), listing.clone());
        Ok(listing)
    }

    /// How a disk that ignores case spells the last name of `path`.
    pub async fn spelling(&self, path: &str) -> Result<Option<String>, FileError> {
        if !self.ignores_case {
            return Ok(None);
        }
        let dir = path::parent(path);
        let (listing, name) = (self.list(dir).await?, path::name(path));
        let exact = listing.names.get_key_value(name).map(|(name, _)| name);
        Ok(exact.or_else(|| listing.spellings.get(&path::fold(name))).map(|name| path::join(dir, name)))
    }

    pub async fn stat(&self, path: &str) -> Result<Option<Stat>, FileError> {
        let Some(relative) = path::in_project(path) else { return Ok(None) };
        if let Some(stat) = self.stats.borrow().get(path) {
            return Ok(*stat);
        }
        let stat = if path == ROOT {
            Some(DIR)
        } else if self.is_known_missing(path) || !self.is_spelled_right(path).await? {
            None
        } else if self.listed(path) == Some(Some(true)) {
            Some(DIR)
        } else {
            missing_as_none(self.disk.stat(relative).await)?.map(|stat| if stat.is_dir { DIR } else { stat })
        };
        self.stats.borrow_mut().insert(path.into(), stat);
        Ok(stat)
    }

    /// All of a file. A cloud placeholder can read short, and that must never pass for its content.
    pub async fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let stat = self.stat(path).await?.ok_or(FileErrorKind::NotFound)?;
        check_size(stat.size)?;
        let _turn = self.turn_for(stat.size).await;
        let (listed, bytes) = self.disk.read(path::display(path)).await?;
        if bytes.len() as u64 != listed {
            let message = format!(
                "Only {} of its {listed} bytes could be read. If it is kept in the cloud, make it available offline",
                bytes.len()
            );
            return Err(FileError::new(FileErrorKind::Other, message));
        }
        Ok(bytes)
    }

    /// `None` unless it is a small file that could be read whole. [`Self::read`] would say why.
    pub async fn read_small(&self, path: &str) -> Option<Vec<u8>> {
        if self.is_known_missing(path) || !self.is_spelled_right(path).await.ok()? {
            return None;
        }
        let (stat, bytes) = self.disk.read_small(path::in_project(path)?).await.ok()?;
        self.stats.borrow_mut().insert(path.into(), Some(if stat.is_dir { DIR } else { stat }));
        bytes.filter(|bytes| bytes.len() as u64 == stat.size).map(|bytes| bytes.to_vec())
    }

    /// Large files move one at a time, as many at once would not fit in memory.
    pub async fn turn_for(&self, size: u64) -> Option<MutexGuard<'_, ()>> {
        if size > LARGE_BYTES { Some(self.one_large_file.lock().await) } else { None }
    }

    /// What is at `path`, with a file's bytes.
    pub async fn inspect(&self, path: &str) -> Result<(Fingerprint, Vec<u8>), FileError> {
        Ok(match self.stat(path).await? {
            None => (Fingerprint::Absent, Vec::new()),
            Some(stat) if stat.is_dir => (Fingerprint::Dir, Vec::new()),
            Some(stat) => {
                let bytes = self.read(path).await?;
                let print = Fingerprint::of(&bytes);
                self.prints.borrow_mut().insert(path.into(), (stat, print.clone()));
                (print, bytes)
            }
        })
    }

    /// What is at `path` this instant, past every cache.
    pub async fn fresh_fingerprint(&self, path: &str) -> Result<Fingerprint, FileError> {
        let Some(stat) = missing_as_none(self.disk.stat(path::display(path)).await)? else {
            return Ok(Fingerprint::Absent);
        };
        if stat.is_dir {
            return Ok(Fingerprint::Dir);
        }
        check_size(stat.size)?;
        let _turn = self.turn_for(stat.size).await;
        Ok(Fingerprint::of(&self.disk.read(path::display(path)).await?.1))
    }

    /// Trusts an unchanged size and time, so it is good for warnings but never for deciding to overwrite.
    pub async fn likely_fingerprint(&self, path: &str) -> Result<Fingerprint, FileError> {
        let stat = self.stat(path).await?;
        let known = self.prints.borrow().get(path).filter(|(known, _)| Some(*known) == stat).cloned();
        match known {
            Some((_, print)) => Ok(print),
            None => Ok(self.inspect(path).await?.0),
        }
    }

    /// What the cached listing of its directory, if there is one, says of `path`.
    fn listed(&self, path: &str) -> Option<Option<bool>> {
        self.listings.borrow().get(path::parent(path)).map(|listing| listing.names.get(path::name(path)).copied())
    }

    fn is_known_missing(&self, path: &str) -> bool {
        self.listed(path) == Some(None) || self.stats.borrow().get(path::parent(path)) == Some(&None)
    }

    async fn is_spelled_right(&self, path: &str) -> Result<bool, FileError> {
        if self.ignores_case {
            for step in [path].into_iter().chain(path::ancestors(path)).filter(|step| *step != ROOT) {
                if !self.list(path::parent(step)).await?.names.contains_key(path::name(step)) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

pub fn check_size(size: u64) -> Result<(), FileError> {
    if size <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("File too large: the limit is {} MB. Split it with another program", MAX_FILE_BYTES >> 20);
    Err(FileError::new(FileErrorKind::Other, message))
}

fn missing_as_none<T>(result: Result<T, FileError>) -> Result<Option<T>, FileError> {
    match result {
        Err(error)
            if matches!(error.kind, FileErrorKind::NotFound | FileErrorKind::NotDir | FileErrorKind::InvalidName) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}
