//! A project's private directory, `projects/ID`: its packs and, if it has no folder, its `files`.

use deskhand_process::{FileError, FileErrorKind};
use deskhand_workspace::PackFile;
use wasm_bindgen::prelude::*;
use web_sys::{
    FileSystemDirectoryHandle, FileSystemFileHandle, FileSystemReadWriteOptions, FileSystemSyncAccessHandle,
};

use super::disk::{file_error, settled};
use super::js::{call, object, scope, sleep};

const PROJECTS: &str = "projects";
/// A worker that has just died lets go of its files a moment after its lock.
const OPEN_TRIES: usize = 40;

pub async fn files(project: &str) -> Result<FileSystemDirectoryHandle, FileError> {
    directory(&[PROJECTS, project, "files"]).await
}

pub async fn packs(project: &str) -> Result<[Box<dyn PackFile>; 4], FileError> {
    let dir = directory(&[PROJECTS, project]).await?;
    let open = async |name| SyncFile::open(&dir, name).await.map(|file| Box::new(file) as Box<dyn PackFile>);
    let (a, b, c, d) = futures::join!(open("a.pack"), open("b.pack"), open("packages-a.pack"), open("packages-b.pack"));
    Ok([a?, b?, c?, d?])
}

pub async fn remove(project: &str) -> Result<(), FileError> {
    let projects = directory(&[PROJECTS]).await?;
    match call(&projects, "removeEntry", &[project.into(), object(&[("recursive", true.into())])])
        .await
        .map_err(file_error)
    {
        Err(error) if error.kind != FileErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

async fn directory(names: &[&str]) -> Result<FileSystemDirectoryHandle, FileError> {
    let mut dir: FileSystemDirectoryHandle = settled(scope().navigator().storage().get_directory()).await?;
    for name in names {
        dir = settled(dir.get_directory_handle_with_options(name, creating().unchecked_ref())).await?;
    }
    Ok(dir)
}

fn creating() -> JsValue {
    object(&[("create", true.into())])
}

struct SyncFile(FileSystemSyncAccessHandle);

impl SyncFile {
    async fn open(dir: &FileSystemDirectoryHandle, name: &str) -> Result<Self, FileError> {
        let file: FileSystemFileHandle =
            settled(dir.get_file_handle_with_options(name, creating().unchecked_ref())).await?;
        for _ in 0..OPEN_TRIES {
            match settled(file.create_sync_access_handle()).await {
                Err(error) if error.kind == FileErrorKind::Locked => sleep(100).await,
                result => return result.map(Self),
            }
        }
        Err(FileErrorKind::Locked.into())
    }
}

impl PackFile for SyncFile {
    fn size(&self) -> Result<u64, FileError> {
        self.0.get_size().map(|size| size as u64).map_err(file_error)
    }

    fn read_at(&self, at: u64, into: &mut [u8]) -> Result<(), FileError> {
        let count = self.0.read_with_u8_array_and_options(into, &position(at)).map_err(file_error)?;
        if count as usize == into.len() { Ok(()) } else { Err(FileErrorKind::Other.into()) }
    }

    fn write_at(&self, at: u64, bytes: &[u8]) -> Result<(), FileError> {
        let count = self.0.write_with_u8_array_and_options(bytes, &position(at)).map_err(file_error)?;
        if count as usize == bytes.len() { Ok(()) } else { Err(FileErrorKind::Full.into()) }
    }

    fn truncate(&self, size: u64) -> Result<(), FileError> {
        self.0.truncate_with_f64(size as f64).map_err(file_error)
    }

    fn flush(&self) -> Result<(), FileError> {
        self.0.flush().map_err(file_error)
    }
}

impl Drop for SyncFile {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn position(at: u64) -> FileSystemReadWriteOptions {
    object(&[("at", (at as f64).into())]).unchecked_into()
}
