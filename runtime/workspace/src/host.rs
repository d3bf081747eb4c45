//! What the workspace needs from its host.

use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{FileError, FileErrorKind, SMALL_FILE_BYTES, Stat};

/// The user's folder. Paths are relative to it, and `""` is the folder itself.
#[async_trait(?Send)]
pub trait Disk {
    /// Each name, and whether it is a directory. The browser leaves out symlinks and some names.
    async fn list(&self, dir: &str) -> Result<Vec<(String, bool)>, FileError>;

    async fn stat(&self, path: &str) -> Result<Stat, FileError>;

    /// The size that the disk lists, and the bytes that could be read.
    async fn read(&self, file: &str) -> Result<(u64, Vec<u8>), FileError>;

    /// For reading many files: what is at `path`, with its bytes if it is a file of up to [`SMALL_FILE_BYTES`].
    async fn read_small(&self, path: &str) -> Result<(Stat, Option<Rc<[u8]>>), FileError> {
        let stat = self.stat(path).await?;
        let is_small = !stat.is_dir && stat.size <= SMALL_FILE_BYTES;
        Ok((stat, if is_small { Some(self.read(path).await?.1.into()) } else { None }))
    }

    async fn read_range(&self, file: &str, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        let (_, bytes) = self.read(file).await?;
        Ok(bytes.get(range.start as usize..range.end as usize).ok_or(FileErrorKind::Other)?.into())
    }

    /// Replaces the content in one step. A failure may leave a new file empty.
    async fn write(&self, file: &str, bytes: &[u8]) -> Result<(), FileError>;

    async fn make_dir(&self, dir: &str) -> Result<(), FileError>;

    /// Moves a file to a name that is free.
    async fn rename(&self, from: &str, to: &str) -> Result<(), FileError>;

    /// Removes a file or an empty directory.
    async fn remove(&self, path: &str) -> Result<(), FileError>;

    /// Whether disks on this platform usually ignore case. It is asked only when the folder cannot show it.
    fn likely_ignores_case(&self) -> bool;

    /// From now on, answers must be true to the disk as it is.
    fn forget(&self) {}

    /// Until [`Self::forget`], answers need only be true to the disk as it was at this call.
    fn begin_job(&self) {}
}

/// A private file that stays open, with cheap random access.
pub trait PackFile {
    fn size(&self) -> Result<u64, FileError>;
    fn read_at(&self, at: u64, into: &mut [u8]) -> Result<(), FileError>;
    fn write_at(&self, at: u64, bytes: &[u8]) -> Result<(), FileError>;
    fn truncate(&self, size: u64) -> Result<(), FileError>;
    fn flush(&self) -> Result<(), FileError>;
}

pub trait Clock {
    fn now_ms(&self) -> u64;
}
