//! A draft laid over a folder, with a journal of what was applied to it.
//!
//! Every write goes to the draft. Only `apply` and `undo` touch the folder, and both first record the old bytes.
//! The exception is `node_modules`, which has a layer of its own and never reaches the folder.

mod actor;
mod apply;
mod batch;
mod changes;
mod edit;
mod folder;
mod host;
mod layer;
pub mod memory;
mod moves;
mod names;
mod pack;
pub mod path;
mod private;
mod seen;
mod state;
mod store;
pub mod text;
mod undo;
mod view;
mod watched;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use deskhand_process::{FileError, FileOp, FileReply};
use deskhand_protocol::{Access, Message, ProjectSettings};
use futures::lock::Mutex;

pub use actor::{Actor, Touched};
pub use apply::{Conflicts, Outcome};
pub use batch::storage_problem;
pub use changes::Versions;
pub use host::{Clock, Disk, PackFile};
pub use layer::is_in_packages;
pub use names::refusal as name_refusal;
pub use undo::Direction;
pub use watched::Watched;

use folder::Folder;
use layer::Layer;
use private::PrivateFiles;
use store::Store;

/// The largest file that is read or written. A file is held in memory whole, and wasm has 4 GB.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// Disk operations in flight at once. Each takes milliseconds, mostly spent waiting.
const PARALLEL: usize = 32;

pub struct Workspace {
    folder: Folder,
    store: RefCell<Store>,
    layer: RefCell<Layer>,
    clock: Rc<dyn Clock>,
    /// Held by whatever changes the draft or the folder.
    writing: Mutex<()>,
    read_only: Cell<bool>,
    private: RefCell<PrivateFiles>,
    /// Draft paths that were in conflict when last checked.
    conflicts: RefCell<BTreeSet<String>>,
    /// The browser can neither read nor set modes, so `chmod` lasts until the project is closed.
    modes: RefCell<HashMap<String, u32>>,
}

impl Workspace {
    /// Opens a workspace, and finishes or rolls back an apply that was cut short. The message says which.
    ///
    /// The first two packs are the draft's, and the others hold installed packages.
    pub async fn open(
        disk: Rc<dyn Disk>,
        [draft_a, draft_b, packages_a, packages_b]: [Box<dyn PackFile>; 4],
        clock: Rc<dyn Clock>,
    ) -> Result<(Self, Option<Message>), Message> {
        let workspace = Self {
            store: RefCell::new(Store::open([draft_a, draft_b])?),
            layer: RefCell::new(Layer::open([packages_a, packages_b])?),
            folder: Folder::open(disk).await?,
            clock,
            writing: Mutex::new(()),
            read_only: Cell::new(false),
            private: RefCell::default(),
            conflicts: RefCell::default(),
            modes: RefCell::default(),
        };
        let recovery = workspace.recover().await;
        workspace.save().await;
        Ok((workspace, recovery))
    }

    pub fn configure(&self, settings: &ProjectSettings) {
        self.read_only.set(settings.access == Access::ReadOnly);
        self.private.replace(PrivateFiles::new(&settings.private_files));
    }

    pub fn now_ms(&self) -> u64 {
        self.clock.now_ms()
    }

    /// Forgets what is cached of the folder. Changes made outside are then seen.
    pub fn refresh(&self) {
        self.folder.forget();
    }

    /// As [`Self::refresh`], but a [`Watched`] disk may spare a large job from reading again what has not changed.
    pub fn begin_job(&self) {
        self.folder.forget();
        self.folder.disk.begin_job();
    }

    /// Forgets what `author` has read, once nothing that it writes can be based on that.
    pub fn forget_reads(&self, author: &str) {
        self.store.borrow_mut().state.seen.forget(author);
    }

    /// Makes the draft durable, and reclaims space. Called after each job.
    pub async fn save(&self) {
        let _writing = self.writing.lock().await;
        self.store.borrow_mut().tidy(self.clock.now_ms());
        self.save_layer().await;
    }

    /// Whether the contents of the file at this absolute path are kept from the model.
    pub fn is_private(&self, path: &str) -> bool {
        if is_in_packages(path) { self.is_private_in_layer(path) } else { self.private.borrow().covers(path) }
    }

    pub async fn file(&self, actor: &Actor, op: FileOp) -> Result<FileReply, FileError> {
        match op {
            FileOp::Read(path) => self.read(actor, &path).await.map(FileReply::Bytes),
            FileOp::ReadSmall(path) => {
                Ok(self.read_small(actor, &path).await?.map_or(FileReply::Done, FileReply::Bytes))
            }
            FileOp::ReadRange { path, at, length } => {
                self.read_range(actor, &path, at, length).await.map(FileReply::Bytes)
            }
            FileOp::Names(path) => Ok(FileReply::Names(self.names(&path).await?.into_iter().collect())),
            FileOp::Stat(path) => self.stat(&path).await.map(FileReply::Stat),
            FileOp::List(path) => self.list(&path).await.map(FileReply::Entries),
            FileOp::RealPath(path) => {
                let path = self.resolve(&path).await?;
                self.existing(&path).await.map(|_| FileReply::Path(path))
            }
            FileOp::Packages(op) => self.packages(op).await,
            op => self.edit(actor, op).await.map(|()| FileReply::Done),
        }
    }
}
