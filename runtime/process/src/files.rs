//! File operations as data, so that they can cross from one worker to another.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{PackageOp, Snapshot, System};

pub const SMALL_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileOp {
    Read(String),
    /// Reads a file of up to [`SMALL_FILE_BYTES`], so that many can be asked for at once. A larger one gives `Done`.
    ReadSmall(String),
    /// Gives fewer bytes at the end of the file.
    ReadRange {
        path: String,
        at: u64,
        length: u32,
    },
    /// Creates or replaces a file. Its directory must exist.
    Write(String, #[serde(with = "serde_bytes")] Vec<u8>),
    Append(String, #[serde(with = "serde_bytes")] Vec<u8>),
    Stat(String),
    List(String),
    /// Far cheaper than `List`, which opens each file for its size.
    Names(String),
    MakeDir {
        path: String,
        parents: bool,
    },
    Remove {
        path: String,
        recursive: bool,
    },
    Rename {
        from: String,
        to: String,
    },
    Copy {
        from: String,
        to: String,
    },
    SetMode {
        path: String,
        mode: u32,
    },
    SetModified {
        path: String,
        ms: u64,
    },
    /// The path of something that exists, with no link in it. The only links are those of a [`Snapshot`].
    ///
    /// Every operation follows them, but `Remove` and `Rename` act on a link itself, and `Names` and `List` never give
    /// one as a directory, so that no walk enters it.
    RealPath(String),
    Packages(PackageOp),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileReply {
    Done,
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Stat(Stat),
    Entries(Vec<Entry>),
    /// Each name in byte order, and whether it is a directory.
    Names(Vec<(String, bool)>),
    Path(String),
    Cached(Vec<bool>),
    Snapshot(Snapshot),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    pub is_dir: bool,
    pub size: u64,
    pub modified_ms: u64,
    pub mode: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub stat: Stat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileErrorKind {
    NotFound,
    Exists,
    IsDir,
    NotDir,
    NotEmpty,
    Denied,
    InvalidName,
    /// Another program holds the file, or it is marked read-only.
    Locked,
    /// The disk or the browser's quota is full.
    Full,
    Other,
}

/// `message` gives the cause and the next step. It leaves out the path, which the caller has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileError {
    pub kind: FileErrorKind,
    pub message: String,
}

impl FileError {
    pub fn new(kind: FileErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

impl From<FileErrorKind> for FileError {
    /// Uses the wording of Unix, which scripts and models expect.
    fn from(kind: FileErrorKind) -> Self {
        let message = match kind {
            FileErrorKind::NotFound => "No such file or directory",
            FileErrorKind::Exists => "File exists",
            FileErrorKind::IsDir => "Is a directory",
            FileErrorKind::NotDir => "Not a directory",
            FileErrorKind::NotEmpty => "Directory not empty",
            FileErrorKind::Denied => "Permission denied",
            FileErrorKind::InvalidName => "Invalid argument",
            FileErrorKind::Locked => "Device or resource busy",
            FileErrorKind::Full => "No space left on device",
            FileErrorKind::Other => "Input/output error",
        };
        Self::new(kind, message)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for FileError {}

impl dyn System + '_ {
    pub async fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        match self.file(FileOp::Read(path.into())).await? {
            FileReply::Bytes(bytes) => Ok(bytes),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    pub async fn write(&self, path: &str, bytes: Vec<u8>) -> Result<(), FileError> {
        self.file(FileOp::Write(path.into(), bytes)).await.map(drop)
    }

    pub async fn stat(&self, path: &str) -> Result<Stat, FileError> {
        match self.file(FileOp::Stat(path.into())).await? {
            FileReply::Stat(stat) => Ok(stat),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    pub async fn list(&self, path: &str) -> Result<Vec<Entry>, FileError> {
        match self.file(FileOp::List(path.into())).await? {
            FileReply::Entries(entries) => Ok(entries),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    pub async fn real_path(&self, path: &str) -> Result<String, FileError> {
        match self.file(FileOp::RealPath(path.into())).await? {
            FileReply::Path(path) => Ok(path),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    /// Makes the directories that `path` is to be written in.
    pub async fn make_parents(&self, path: &str) -> Result<(), FileError> {
        self.file(FileOp::MakeDir { path: crate::absolute(path, ".."), parents: true }).await.map(drop)
    }
}
