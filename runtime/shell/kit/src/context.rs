//! What a process inherits, and the files as it sees them: relative to its directory, and with `/dev`.

use std::collections::BTreeMap;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{Entry, FileError, FileErrorKind, FileOp, FileReply, Stat, absolute};
use futures::stream::{self, LocalBoxStream, StreamExt};

use crate::{Failure, Machine, Reader, Stream};

/// Files that are asked for ahead of the one in use.
const READ_AHEAD: usize = 128;
const HEAD_BYTES: u32 = 32 << 10;

pub type Environment = BTreeMap<String, String>;

/// Starts other programs, as `execvp` would. The shell provides it.
#[async_trait(?Send)]
pub trait Launcher {
    /// Gives the exit status. One that is not found is reported on the context's stderr, with status 127.
    /// Dropping the future kills the program.
    async fn launch(&self, command_line: Vec<String>, context: Context) -> i32;

    /// Whether there is a program of that name, for a caller that must know before it starts one.
    async fn finds(&self, _name: &str, _context: &Context) -> bool {
        true
    }
}

#[derive(Clone)]
pub struct Context {
    pub cwd: Rc<str>,
    pub env: Rc<Environment>,
    pub streams: BTreeMap<u32, Stream>,
    pub machine: Rc<Machine>,
    pub launcher: Rc<dyn Launcher>,
}

impl Context {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str)
    }

    pub fn stream(&self, descriptor: u32) -> Stream {
        self.streams.get(&descriptor).cloned().unwrap_or_else(Stream::closed)
    }

    pub fn with_stream(mut self, descriptor: u32, stream: Stream) -> Self {
        self.streams.insert(descriptor, stream);
        self
    }

    pub async fn launch(self, command_line: Vec<String>) -> i32 {
        self.launcher.clone().launch(command_line, self).await
    }

    pub fn absolute(&self, path: &str) -> String {
        absolute(&self.cwd, path)
    }

    /// What `path` names if it is in `/dev`, as a substituted process is.
    pub fn device(&self, path: &str) -> Option<Stream> {
        let descriptor = match path.strip_prefix("/dev/")? {
            "null" => return Some(Stream::null()),
            "zero" => return Some(self.machine.endless(false)),
            "random" | "urandom" => return Some(self.machine.endless(true)),
            "stdin" => 0,
            "stdout" => 1,
            "stderr" | "tty" => 2,
            name => name.strip_prefix("fd/")?.parse().ok()?,
        };
        self.streams.get(&descriptor).cloned()
    }

    pub async fn open(&self, path: &str) -> Result<Stream, FileError> {
        match self.device(path) {
            Some(stream) => Ok(stream),
            None => self.read(path).await.map(Stream::of_file),
        }
    }

    /// Opens a file as `>` does, or as `>>`.
    pub async fn create(&self, path: &str, appends: bool) -> Result<Stream, FileError> {
        if let Some(stream) = self.device(path) {
            return Ok(stream);
        }
        let path = self.file_path(path)?;
        let open = if appends { FileOp::Append } else { FileOp::Write };
        self.machine.file(open(path.clone(), Vec::new())).await?;
        Ok(self.machine.sink(path, !appends))
    }

    pub async fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        match self.device(path) {
            Some(stream) => Reader::new(stream).all().await.map_err(device_error),
            None => self.machine.system().await.read(&self.path(path)?).await,
        }
    }

    pub async fn read_range(&self, path: &str, at: u64, length: u32) -> Result<Vec<u8>, FileError> {
        match self.machine.file(FileOp::ReadRange { path: self.path(path)?, at, length }).await? {
            FileReply::Bytes(bytes) => Ok(bytes),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    /// Opens files in order, with many in flight, which is several times faster than one by one. `-` is stdin.
    pub fn open_each<'a>(
        &'a self,
        paths: impl futures::Stream<Item = String> + 'a,
    ) -> LocalBoxStream<'a, (String, Result<Stream, FileError>)> {
        self.open_each_text(paths, |_| false)
    }

    /// As [`Self::open_each`], for a search that stops at a NUL in the files for which `skips_binary` holds. Of a large
    /// one that has a NUL near its start, such as a video, only that start is read.
    pub fn open_each_text<'a>(
        &'a self,
        paths: impl futures::Stream<Item = String> + 'a,
        skips_binary: impl Fn(&str) -> bool + Copy + 'a,
    ) -> LocalBoxStream<'a, (String, Result<Stream, FileError>)> {
        let if_small = move |path: String| async move {
            let reply = match self.path(&path) {
                Ok(file) if path != "-" && !path.starts_with("/dev/") => {
                    match self.machine.file(FileOp::ReadSmall(file)).await {
                        Ok(FileReply::Done) if skips_binary(&path) => {
                            Ok(self.binary_head(&path).await.map_or(FileReply::Done, FileReply::Bytes))
                        }
                        reply => reply,
                    }
                }
                _ => Ok(FileReply::Done),
            };
            (path, reply)
        };
        let in_turn = move |(path, reply): (String, Result<FileReply, FileError>)| async move {
            let opened = match reply {
                Ok(FileReply::Bytes(bytes)) => Ok(Stream::of_file(bytes)),
                Ok(_) if path == "-" => Ok(self.stream(0)),
                Ok(_) => self.open(&path).await,
                Err(error) => Err(error),
            };
            (path, opened)
        };
        stream::StreamExt::map(paths, if_small).buffered(READ_AHEAD).then(in_turn).boxed_local()
    }

    async fn binary_head(&self, path: &str) -> Option<Vec<u8>> {
        let head = self.read_range(path, 0, HEAD_BYTES).await.ok()?;
        let is_utf16 = head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff");
        (head.contains(&0) && !is_utf16).then_some(head)
    }

    /// Replaces a file in one step.
    pub async fn write(&self, path: &str, bytes: Vec<u8>) -> Result<(), FileError> {
        match self.device(path) {
            Some(stream) => stream.write(&bytes).await.map_err(device_error),
            None => self.change(FileOp::Write(self.file_path(path)?, bytes)).await,
        }
    }

    pub async fn stat(&self, path: &str) -> Result<Stat, FileError> {
        if self.device(path).is_some() {
            return Ok(Stat { mode: 0o666, modified_ms: self.machine.host.now_ms(), ..Stat::default() });
        }
        let stat = self.machine.system().await.stat(&self.path(path)?).await?;
        if path.ends_with('/') && !stat.is_dir { Err(FileErrorKind::NotDir.into()) } else { Ok(stat) }
    }

    /// Each name in byte order, and whether it is a directory. It is far cheaper than [`Self::list`].
    pub async fn names(&self, dir: &str) -> Result<Vec<(String, bool)>, FileError> {
        match self.machine.file(FileOp::Names(self.path(dir)?)).await? {
            FileReply::Names(names) => Ok(names),
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    pub async fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.machine.system().await.list(&self.path(dir)?).await
    }

    /// The absolute path with its links followed, as far as it exists.
    pub async fn real_path(&self, path: &str) -> String {
        let path = self.absolute(path);
        if !path.contains("/node_modules/") {
            return path;
        }
        self.machine.system().await.real_path(&path).await.unwrap_or(path)
    }

    /// Where `path` leads if it is a link. Only npm makes them, so any place but its three costs nothing to ask about.
    pub async fn link_target(&self, path: &str) -> Option<String> {
        let path = self.absolute(path);
        let (dir, name) = path.rsplit_once('/')?;
        let (_, inner) = dir.rsplit_once("/node_modules")?;
        if !(inner.is_empty() || inner == "/.bin" || inner.starts_with("/@") && !inner[1..].contains('/')) {
            return None;
        }
        let real = self.real_path(&path).await;
        (real != path && real != format!("{}/{name}", self.real_path(dir).await)).then_some(real)
    }

    /// Any other operation. Its paths must be absolute.
    pub async fn change(&self, op: FileOp) -> Result<(), FileError> {
        self.machine.file(op).await.map(drop)
    }

    /// As [`Self::absolute`], but an empty name is no file, where joining it would give the directory.
    pub fn path(&self, path: &str) -> Result<String, FileError> {
        if path.is_empty() { Err(FileErrorKind::NotFound.into()) } else { Ok(self.absolute(path)) }
    }

    fn file_path(&self, path: &str) -> Result<String, FileError> {
        if path.ends_with('/') { Err(FileErrorKind::IsDir.into()) } else { self.path(path) }
    }
}

fn device_error(failure: Failure) -> FileError {
    match failure {
        Failure::Said(message) => FileError::new(FileErrorKind::Other, message),
        _ => FileError::new(FileErrorKind::Other, "Broken pipe"),
    }
}
