//! A cached package as it is stored: an index of its files, then their bytes.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use deskhand_process::{FileError, FileErrorKind, PackageFile};
use serde::{Deserialize, Serialize};

use crate::folder::check_size;
use crate::pack::{Extent, checksum, encode};

pub const MAX_PATH_BYTES: usize = 4096;

/// Where a package is in the pack. It is all that is read of it before one of its files is wanted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cached {
    pub extent: Extent,
    pub index_bytes: u64,
    pub index_checksum: [u8; 4],
    /// When it was last asked for, or taken out of a snapshot.
    pub used_ms: u64,
}

/// A file's path, size, whether it is executable, and its checksum.
#[derive(Serialize, Deserialize)]
struct Row(String, u64, bool, u32);

pub struct File {
    /// From the start of the package, so that compaction does not change it.
    pub offset: u64,
    pub size: u64,
    pub is_executable: bool,
    pub checksum: [u8; 4],
    pub is_verified: Cell<bool>,
}

/// Each directory's names, with `None` for a directory. The package itself is `""`, and other paths start with a slash.
pub struct Index(HashMap<String, BTreeMap<String, Option<File>>>);

/// The bytes to store, and how many of them are the index.
pub fn pack(files: &[PackageFile]) -> Result<(Vec<u8>, usize), FileError> {
    let files: BTreeMap<_, _> = files.iter().map(|file| (file.path.as_str(), file)).collect();
    for path in files.keys() {
        let is_clean = path.len() <= MAX_PATH_BYTES && path.split('/').all(|name| !matches!(name, "" | "." | ".."));
        if !is_clean || path.match_indices('/').any(|(slash, _)| files.contains_key(&path[..slash])) {
            let message = format!("The package has a file at {path:?}, where none can be. Try another version of it");
            return Err(FileError::new(FileErrorKind::InvalidName, message));
        }
    }
    let size: u64 = files.values().map(|file| file.bytes.len() as u64).sum();
    check_size(size)?;
    let row = |file: &&PackageFile| {
        Row(file.path.clone(), file.bytes.len() as u64, file.is_executable, u32::from_le_bytes(checksum(&file.bytes)))
    };
    let mut bytes = encode(&files.values().map(row).collect::<Vec<_>>())?;
    let index_bytes = bytes.len();
    bytes.reserve_exact(size as usize);
    files.values().for_each(|file| bytes.extend_from_slice(&file.bytes));
    Ok((bytes, index_bytes))
}

impl Index {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut dirs = HashMap::from([(String::new(), BTreeMap::new())]);
        let mut offset = bytes.len() as u64;
        for Row(path, size, is_executable, checksum) in serde_json::from_slice::<Vec<Row>>(bytes).ok()? {
            let checksum = checksum.to_le_bytes();
            let mut entry = Some(File { offset, size, is_executable, checksum, is_verified: Cell::new(false) });
            offset += size;
            let path = format!("/{path}");
            let mut rest = path.as_str();
            while let Some((dir, name)) = rest.rsplit_once('/') {
                let is_known = dirs.contains_key(dir);
                dirs.entry(dir.into()).or_default().insert(name.into(), entry.take());
                rest = if is_known { "" } else { dir };
            }
        }
        Some(Self(dirs))
    }

    pub fn dir(&self, inner: &str) -> Option<&BTreeMap<String, Option<File>>> {
        self.0.get(inner)
    }

    pub fn file(&self, inner: &str) -> Option<&File> {
        let (dir, name) = inner.rsplit_once('/')?;
        self.0.get(dir)?.get(name)?.as_ref()
    }
}
