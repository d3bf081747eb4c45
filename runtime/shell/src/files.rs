//! The system's files, as bashkit's file system.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bashkit::time::{SystemTime, UNIX_EPOCH};
use bashkit::{DirEntry, FileSystem, FileSystemExt, FileType, Metadata, Result, async_trait};
use deskhand_process::{FileError, FileErrorKind, FileOp, Stat};
use send_wrapper::SendWrapper;

use crate::Shared;
use crate::encoding::EncodingWatch;

pub struct Files {
    pub system: Shared,
    pub encodings: EncodingWatch,
}

impl Files {
    async fn change(&self, op: FileOp) -> Result<()> {
        let bytes = if let FileOp::Write(_, bytes) | FileOp::Append(_, bytes) = &op { &bytes[..] } else { &[] };
        if let Some(refusal) = self.encodings.refusal(bytes) {
            return Err(io::Error::other(refusal).into());
        }
        SendWrapper::new(self.system.file(op)).await.map(drop).map_err(to_bashkit)
    }
}

impl FileSystemExt for Files {}

#[async_trait]
impl FileSystem for Files {
    async fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = SendWrapper::new(self.system.read(&text(path))).await.map_err(to_bashkit)?;
        self.encodings.note_read(&text(path), &bytes);
        Ok(bytes)
    }

    async fn write_file(&self, path: &Path, content: &[u8]) -> Result<()> {
        self.change(FileOp::Write(text(path), content.into())).await
    }

    async fn append_file(&self, path: &Path, content: &[u8]) -> Result<()> {
        self.change(FileOp::Append(text(path), content.into())).await
    }

    async fn mkdir(&self, path: &Path, parents: bool) -> Result<()> {
        self.change(FileOp::MakeDir { path: text(path), parents }).await
    }

    async fn remove(&self, path: &Path, recursive: bool) -> Result<()> {
        self.change(FileOp::Remove { path: text(path), recursive }).await
    }

    async fn stat(&self, path: &Path) -> Result<Metadata> {
        SendWrapper::new(self.system.stat(&text(path))).await.map(metadata).map_err(to_bashkit)
    }

    async fn read_dir(&self, path: &Path) -> Result<Vec<DirEntry>> {
        let entries = SendWrapper::new(self.system.list(&text(path))).await.map_err(to_bashkit)?;
        Ok(entries.into_iter().map(|entry| DirEntry { name: entry.name, metadata: metadata(entry.stat) }).collect())
    }

    async fn exists(&self, path: &Path) -> Result<bool> {
        Ok(self.stat(path).await.is_ok())
    }

    async fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.change(FileOp::Rename { from: text(from), to: text(to) }).await
    }

    async fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.change(FileOp::Copy { from: text(from), to: text(to) }).await
    }

    async fn symlink(&self, _target: &Path, _link: &Path) -> Result<()> {
        Err(io::Error::other("The browser cannot make links. Copy the file instead").into())
    }

    async fn read_link(&self, _path: &Path) -> Result<PathBuf> {
        Err(io::Error::new(ErrorKind::InvalidInput, "Invalid argument").into())
    }

    async fn chmod(&self, path: &Path, mode: u32) -> Result<()> {
        self.change(FileOp::SetMode { path: text(path), mode }).await
    }

    async fn set_modified_time(&self, path: &Path, time: SystemTime) -> Result<()> {
        let ms = time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64);
        self.change(FileOp::SetModified { path: text(path), ms }).await
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}

fn metadata(stat: Stat) -> Metadata {
    let modified = UNIX_EPOCH + Duration::from_millis(stat.modified_ms);
    let file_type = if stat.is_dir { FileType::Directory } else { FileType::File };
    Metadata { file_type, size: stat.size, mode: stat.mode, modified, created: modified }
}

fn to_bashkit(error: FileError) -> bashkit::Error {
    let kind = match error.kind {
        FileErrorKind::NotFound => ErrorKind::NotFound,
        FileErrorKind::Exists => ErrorKind::AlreadyExists,
        FileErrorKind::IsDir => ErrorKind::IsADirectory,
        FileErrorKind::NotDir => ErrorKind::NotADirectory,
        FileErrorKind::NotEmpty => ErrorKind::DirectoryNotEmpty,
        _ => ErrorKind::Other,
    };
    io::Error::new(kind, error.message).into()
}

/// An error's words, without bashkit's prefix.
pub fn reason(error: bashkit::Error) -> String {
    if let bashkit::Error::Io(error) = error { error.to_string() } else { error.to_string() }
}
