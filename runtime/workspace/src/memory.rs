//! A host that lives in memory, with the faults of a real one, for the native tests of this and other crates.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{FileError, FileErrorKind, Stat};
use deskhand_protocol::Message;

use crate::{Clock, Disk, PackFile, Workspace, path};

/// Each path's bytes, or `None` for a directory.
pub type Tree = BTreeMap<String, Option<Vec<u8>>>;

#[derive(Default)]
pub struct Machine {
    pub tree: RefCell<Tree>,
    pub packs: [RefCell<Vec<u8>>; 4],
    /// How often the packs have been read.
    pub pack_reads: Cell<usize>,
    pub now_ms: Cell<u64>,
    pub ignores_case: Cell<bool>,
    /// Files that another program holds open.
    pub locked: RefCell<BTreeSet<String>>,
    /// Files that the browser does not list, such as symlinks.
    pub hidden: RefCell<BTreeSet<String>>,
    /// Cloud placeholders, which read short.
    pub placeholders: RefCell<BTreeSet<String>>,
    /// A file that the user saves as soon as anything else is written to the disk.
    pub saved_meanwhile: RefCell<Option<(String, Vec<u8>)>>,
    /// The number of writes before the machine dies. From then on every write fails.
    pub writes_left: Cell<Option<usize>>,
}

impl Machine {
    pub fn with_files(files: &[(&str, &str)]) -> Rc<Self> {
        let machine = Rc::new(Self::default());
        files.iter().for_each(|(path, text)| machine.put(path, text.as_bytes()));
        machine
    }

    /// Opens the workspace, as after a restart.
    pub async fn open(self: &Rc<Self>) -> Result<(Workspace, Option<Message>), Message> {
        let packs = [0, 1, 2, 3].map(|index| Box::new(MemoryPack(self.clone(), index)) as Box<dyn PackFile>);
        Workspace::open(self.clone(), packs, self.clone()).await
    }

    /// Writes a file from outside.
    pub fn put(&self, file: &str, bytes: &[u8]) {
        let mut tree = self.tree.borrow_mut();
        tree.extend(file.match_indices('/').map(|(slash, _)| (file[..slash].into(), None)));
        tree.insert(file.into(), Some(bytes.into()));
        self.now_ms.set(self.now_ms.get() + 1);
    }

    pub fn text(&self, file: &str) -> Option<String> {
        self.tree.borrow().get(file)?.as_ref().map(|bytes| String::from_utf8_lossy(bytes).into())
    }

    /// The spelling that the disk uses for `path`.
    fn spell(&self, path: &str) -> String {
        if !self.ignores_case.get() || self.tree.borrow().contains_key(path) {
            return path.into();
        }
        let (dir, name) = split(path);
        let asked = if dir.is_empty() { name.into() } else { format!("{}/{name}", self.spell(dir)) };
        let tree = self.tree.borrow();
        tree.keys().find(|known| path::fold(known) == path::fold(&asked)).cloned().unwrap_or(asked)
    }

    fn node(&self, path: &str) -> Result<Option<Vec<u8>>, FileError> {
        let found = if path.is_empty() { Some(None) } else { self.tree.borrow().get(&self.spell(path)).cloned() };
        found.filter(|_| !self.hidden.borrow().contains(path)).ok_or_else(|| FileErrorKind::NotFound.into())
    }

    fn spend_write(&self) -> Result<(), FileError> {
        match self.writes_left.get() {
            Some(0) => return Err(FileErrorKind::Other.into()),
            left => self.writes_left.set(left.map(|left| left - 1)),
        }
        Ok(())
    }

    fn begin_change(&self, path: &str) -> Result<String, FileError> {
        self.spend_write()?;
        if self.node(split(path).0)?.is_some() {
            return Err(FileErrorKind::NotDir.into());
        }
        if self.locked.borrow().contains(path) { Err(FileErrorKind::Locked.into()) } else { Ok(self.spell(path)) }
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

#[async_trait(?Send)]
impl Disk for Machine {
    async fn list(&self, dir: &str) -> Result<Vec<(String, bool)>, FileError> {
        if self.node(dir)?.is_some() {
            return Err(FileErrorKind::NotDir.into());
        }
        let (dir, tree, hidden) = (self.spell(dir), self.tree.borrow(), self.hidden.borrow());
        let children = tree.iter().filter(|(path, _)| split(path).0 == dir && !hidden.contains(*path));
        Ok(children.map(|(path, bytes)| (split(path).1.into(), bytes.is_none())).collect())
    }

    async fn stat(&self, path: &str) -> Result<Stat, FileError> {
        let node = self.node(path)?;
        Ok(Stat {
            is_dir: node.is_none(),
            size: node.map_or(0, |bytes| bytes.len() as u64),
            modified_ms: self.now_ms.get(),
            mode: 0,
        })
    }

    async fn read(&self, file: &str) -> Result<(u64, Vec<u8>), FileError> {
        let bytes = self.node(file)?.ok_or(FileErrorKind::IsDir)?;
        Ok((bytes.len() as u64, if self.placeholders.borrow().contains(file) { Vec::new() } else { bytes }))
    }

    async fn write(&self, file: &str, bytes: &[u8]) -> Result<(), FileError> {
        let file = self.begin_change(file)?;
        self.tree.borrow_mut().entry(file.clone()).or_insert(Some(Vec::new())).as_ref().ok_or(FileErrorKind::IsDir)?;
        self.spend_write()?;
        self.put(&file, bytes);
        self.saved_meanwhile.take().into_iter().for_each(|(file, bytes)| self.put(&file, &bytes));
        Ok(())
    }

    async fn make_dir(&self, dir: &str) -> Result<(), FileError> {
        let dir = self.begin_change(dir)?;
        if self.tree.borrow_mut().entry(dir).or_insert(None).is_some() {
            Err(FileErrorKind::NotDir.into())
        } else {
            Ok(())
        }
    }

    async fn rename(&self, from: &str, to: &str) -> Result<(), FileError> {
        let (from, to) = (self.begin_change(from)?, self.begin_change(to)?);
        let mut tree = self.tree.borrow_mut();
        let bytes = tree.get(&from).cloned().flatten().ok_or(FileErrorKind::NotFound)?;
        tree.remove(&from);
        tree.insert(to, Some(bytes));
        Ok(())
    }

    async fn remove(&self, path: &str) -> Result<(), FileError> {
        let path = self.begin_change(path)?;
        let mut tree = self.tree.borrow_mut();
        if path::below(&tree, &path).next().is_some() {
            return Err(FileErrorKind::NotEmpty.into());
        }
        tree.remove(&path).map(drop).ok_or_else(|| FileErrorKind::NotFound.into())
    }

    fn likely_ignores_case(&self) -> bool {
        self.ignores_case.get()
    }
}

impl Clock for Machine {
    fn now_ms(&self) -> u64 {
        self.now_ms.get()
    }
}

struct MemoryPack(Rc<Machine>, usize);

impl PackFile for MemoryPack {
    fn size(&self) -> Result<u64, FileError> {
        Ok(self.0.packs[self.1].borrow().len() as u64)
    }

    fn read_at(&self, at: u64, into: &mut [u8]) -> Result<(), FileError> {
        self.0.pack_reads.set(self.0.pack_reads.get() + 1);
        let pack = self.0.packs[self.1].borrow();
        into.copy_from_slice(pack.get(at as usize..at as usize + into.len()).ok_or(FileErrorKind::Other)?);
        Ok(())
    }

    fn write_at(&self, at: u64, bytes: &[u8]) -> Result<(), FileError> {
        self.0.spend_write()?;
        // The write during which the machine dies is torn. The header fits in a sector, so it is not.
        let is_torn = self.0.writes_left.get() == Some(0) && at > 0;
        let bytes = if is_torn { &bytes[..bytes.len() / 2] } else { bytes };
        let mut pack = self.0.packs[self.1].borrow_mut();
        let (start, end) = (at as usize, at as usize + bytes.len());
        if pack.len() < end {
            pack.resize(end, 0);
        }
        pack[start..end].copy_from_slice(bytes);
        if is_torn { Err(FileErrorKind::Other.into()) } else { Ok(()) }
    }

    fn truncate(&self, size: u64) -> Result<(), FileError> {
        self.0.spend_write()?;
        self.0.packs[self.1].borrow_mut().resize(size as usize, 0);
        Ok(())
    }

    fn flush(&self) -> Result<(), FileError> {
        Ok(())
    }
}
