//! A directory handle as the workspace's disk. It is a granted folder, or a directory in OPFS.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{FileError, FileErrorKind, SMALL_FILE_BYTES, Stat};
use deskhand_workspace::Disk;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    File, FileSystemDirectoryHandle, FileSystemFileHandle, FileSystemGetDirectoryOptions, FileSystemGetFileOptions,
    FileSystemHandle, FileSystemHandleKind, FileSystemWritableFileStream,
};

use super::js::{call, field, object, resolved, scope, words};

pub struct HandleDisk {
    root: FileSystemDirectoryHandle,
    is_real_folder: bool,
    /// Getting a handle costs a trip to the browser's main process, and a listing gives them for free.
    handles: RefCell<HashMap<String, FileSystemHandle>>,
}

impl HandleDisk {
    pub fn new(root: FileSystemDirectoryHandle, is_real_folder: bool) -> Self {
        Self { root, is_real_folder, handles: RefCell::default() }
    }

    fn cached(&self, path: &str) -> Option<FileSystemHandle> {
        if path.is_empty() { Some(self.root.clone().into()) } else { self.handles.borrow().get(path).cloned() }
    }

    async fn dir(&self, path: &str) -> Result<FileSystemDirectoryHandle, FileError> {
        let handle = match self.cached(path) {
            Some(handle) => handle,
            None => {
                let (parent, name) = split(path);
                let handle: FileSystemHandle =
                    settled(Box::pin(self.dir(parent)).await?.get_directory_handle(name)).await?;
                self.handles.borrow_mut().insert(path.into(), handle.clone());
                handle
            }
        };
        if is_dir(&handle) { Ok(handle.unchecked_into()) } else { Err(FileErrorKind::NotDir.into()) }
    }

    /// `None` for a directory.
    async fn file(&self, path: &str) -> Result<Option<File>, FileError> {
        let handle = match self.cached(path) {
            Some(handle) => handle,
            None => {
                let (parent, name) = split(path);
                let handle: FileSystemHandle = match settled(self.dir(parent).await?.get_file_handle(name)).await {
                    Err(error) if error.kind == FileErrorKind::NotDir => return Ok(None),
                    handle => handle?,
                };
                self.handles.borrow_mut().insert(path.into(), handle.clone());
                handle
            }
        };
        if is_dir(&handle) {
            Ok(None)
        } else {
            settled(handle.unchecked_into::<FileSystemFileHandle>().get_file()).await.map(Some)
        }
    }
}

#[async_trait(?Send)]
impl Disk for HandleDisk {
    async fn list(&self, dir: &str) -> Result<Vec<(String, bool)>, FileError> {
        let values = self.dir(dir).await?.values();
        let all = call(&field(&js_sys::global(), "Array"), "fromAsync", &[values.into()]).await.map_err(file_error)?;
        let entry = |handle: JsValue| {
            let handle: FileSystemHandle = handle.unchecked_into();
            let entry = (handle.name(), is_dir(&handle));
            self.handles
                .borrow_mut()
                .insert(if dir.is_empty() { entry.0.clone() } else { format!("{dir}/{}", entry.0) }, handle);
            entry
        };
        Ok(all.unchecked_into::<js_sys::Array>().iter().map(entry).collect())
    }

    async fn stat(&self, path: &str) -> Result<Stat, FileError> {
        Ok(stat(self.file(path).await?.as_ref()))
    }

    async fn read_small(&self, path: &str) -> Result<(Stat, Option<Rc<[u8]>>), FileError> {
        let file = self.file(path).await?;
        let stat = stat(file.as_ref());
        let Some(file) = file.filter(|_| stat.size <= SMALL_FILE_BYTES) else { return Ok((stat, None)) };
        Ok((stat, Some(Uint8Array::new(&settled::<JsValue>(file.array_buffer()).await?).to_vec().into())))
    }

    async fn read(&self, path: &str) -> Result<(u64, Vec<u8>), FileError> {
        let file = self.file(path).await?.ok_or(FileErrorKind::IsDir)?;
        let buffer: JsValue = settled(file.array_buffer()).await?;
        Ok((file.size() as u64, Uint8Array::new(&buffer).to_vec()))
    }

    async fn read_range(&self, path: &str, range: Range<u64>) -> Result<Vec<u8>, FileError> {
        let file = self.file(path).await?.ok_or(FileErrorKind::IsDir)?;
        let part = file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(file_error)?;
        Ok(Uint8Array::new(&settled::<JsValue>(part.array_buffer()).await?).to_vec())
    }

    async fn write(&self, path: &str, bytes: &[u8]) -> Result<(), FileError> {
        let (parent, name) = split(path);
        let options: FileSystemGetFileOptions = object(&[("create", true.into())]).unchecked_into();
        let handle: FileSystemFileHandle =
            settled(self.dir(parent).await?.get_file_handle_with_options(name, &options)).await?;
        self.handles.borrow_mut().insert(path.into(), handle.clone().into());
        // The browser writes to a swap file, and replaces the original only on `close`.
        let stream: FileSystemWritableFileStream = settled(handle.create_writable()).await?;
        if let Err(error) = call(&stream, "write", &[Uint8Array::from(bytes).into()]).await {
            let _ = call(&stream, "abort", &[]).await;
            return Err(file_error(error));
        }
        call(&stream, "close", &[]).await.map(drop).map_err(file_error)
    }

    async fn make_dir(&self, dir: &str) -> Result<(), FileError> {
        let (parent, name) = split(dir);
        let options: FileSystemGetDirectoryOptions = object(&[("create", true.into())]).unchecked_into();
        let handle = settled(self.dir(parent).await?.get_directory_handle_with_options(name, &options)).await?;
        self.handles.borrow_mut().insert(dir.into(), handle);
        Ok(())
    }

    async fn rename(&self, from: &str, to: &str) -> Result<(), FileError> {
        let ((source, old_name), (target, name)) = (split(from), split(to));
        self.handles.borrow_mut().remove(from);
        let file: JsValue = settled(self.dir(source).await?.get_file_handle(old_name)).await?;
        call(&file, "move", &[self.dir(target).await?.into(), name.into()]).await.map(drop).map_err(file_error)
    }

    async fn remove(&self, path: &str) -> Result<(), FileError> {
        let (parent, name) = split(path);
        self.handles.borrow_mut().remove(path);
        settled::<JsValue>(self.dir(parent).await?.remove_entry(name)).await.map(drop)
    }

    fn likely_ignores_case(&self) -> bool {
        let agent = scope().navigator().user_agent().unwrap_or_default();
        self.is_real_folder && (agent.contains("Windows") || agent.contains("Macintosh"))
    }

    fn forget(&self) {
        self.handles.take();
    }
}

pub async fn has_permission(folder: &FileSystemDirectoryHandle) -> bool {
    let state = call(folder, "queryPermission", &[object(&[("mode", "readwrite".into())])]).await;
    state.is_ok_and(|state| state == "granted")
}

fn stat(file: Option<&File>) -> Stat {
    match file {
        Some(file) => Stat { size: file.size() as u64, modified_ms: file.last_modified() as u64, ..Stat::default() },
        None => Stat { is_dir: true, ..Stat::default() },
    }
}

fn is_dir(handle: &FileSystemHandle) -> bool {
    handle.kind() == FileSystemHandleKind::Directory
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub async fn settled<T: JsCast>(promise: impl JsCast) -> Result<T, FileError> {
    resolved(promise).await.map_err(file_error)
}

pub fn file_error(error: JsValue) -> FileError {
    let explained = |kind, message: &str| FileError::new(kind, message);
    match field(&error, "name").as_string().unwrap_or_default().as_str() {
        "NotFoundError" => FileErrorKind::NotFound.into(),
        "TypeMismatchError" => FileErrorKind::NotDir.into(),
        "InvalidModificationError" => FileErrorKind::NotEmpty.into(),
        "QuotaExceededError" => FileErrorKind::Full.into(),
        "TypeError" => explained(FileErrorKind::InvalidName, "The browser refuses this name"),
        // Windows reports a file that Excel holds as any of these, depending on the step that fails.
        "NoModificationAllowedError" | "InvalidStateError" | "NotReadableError" => {
            explained(FileErrorKind::Locked, "The file is open in another program, or is read-only")
        }
        "NotAllowedError" | "SecurityError" => {
            explained(FileErrorKind::Denied, "Permission denied: the browser does not allow access to it")
        }
        _ => explained(FileErrorKind::Other, &words(&error)),
    }
}
