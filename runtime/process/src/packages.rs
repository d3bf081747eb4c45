//! Installed packages. They live in a layer of the workspace, never in the user's folder or the draft.
//!
//! An installer stores each package in the cache, then switches a project's [`Snapshot`]. From then on they are read
//! like any file. Whatever is written or removed under a `node_modules` goes to the layer too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{FileError, FileErrorKind, FileOp, FileReply, System};

/// One unpacked package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Package {
    /// Its key in the cache, such as `sha512-…`. The installer has checked it against the archive.
    pub integrity: String,
    /// Of two files with one path, the later is kept.
    pub files: Vec<PackageFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PackageFile {
    /// Such as `lib/index.js`. An empty name, `.` or `..` in it is refused. Directories are implied.
    pub path: String,
    pub is_executable: bool,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What is installed for one project. Each key is a path from the project's root to somewhere below a `node_modules`:
/// `node_modules/@a/b`, `node_modules/a/node_modules/c`, `packages/app/node_modules/d`, `node_modules/.bin/tsc`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The integrity of the cached package at each place. It replaces all that the disk has there.
    pub packages: BTreeMap<String, String>,
    /// Where each link leads, also from the project's root: `packages/app`, `node_modules/typescript/bin/tsc`,
    /// `../sibling`. What a link in `.bin` leads to counts as executable. No key may lie below a link.
    pub links: BTreeMap<String, String>,
    /// Whether the user's own `node_modules` is hidden, at the root and wherever a key names one. Otherwise it shows
    /// wherever the snapshot has nothing. It reads back as `true` after `rm -r node_modules`.
    pub hides_disk: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PackageOp {
    Cached(Vec<String>),
    Store(Package),
    Snapshot { root: String },
    Switch { root: String, snapshot: Snapshot, is_clean: bool },
}

impl dyn System + '_ {
    /// Whether the cache has each of these integrities.
    pub async fn cached_packages(&self, integrities: Vec<String>) -> Result<Vec<bool>, FileError> {
        match self.file(FileOp::Packages(PackageOp::Cached(integrities))).await? {
            FileReply::Cached(cached) => Ok(cached),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    /// Puts a package in the cache, whole or not at all. Nothing shows until a snapshot names it.
    pub async fn store_package(&self, package: Package) -> Result<(), FileError> {
        self.file(FileOp::Packages(PackageOp::Store(package))).await.map(drop)
    }

    /// What is installed for the directory `root`, less any package or link that has since been removed or damaged.
    /// It is empty if nothing is.
    pub async fn snapshot(&self, root: &str) -> Result<Snapshot, FileError> {
        match self.file(FileOp::Packages(PackageOp::Snapshot { root: root.into() })).await? {
            FileReply::Snapshot(snapshot) => Ok(snapshot),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    /// Replaces the snapshot of the directory `root`, in one step that outlives a crash. Each package must be cached.
    ///
    /// Files written in `node_modules` stay, except in a package that changes or goes. With `is_clean` none stays, as
    /// for `npm ci`.
    pub async fn switch_snapshot(&self, root: &str, snapshot: Snapshot, is_clean: bool) -> Result<(), FileError> {
        self.file(FileOp::Packages(PackageOp::Switch { root: root.into(), snapshot, is_clean })).await.map(drop)
    }
}
