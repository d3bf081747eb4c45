//! What a program (the shell, `office`, `node`) can ask of the system that runs it.
//!
//! Paths are absolute and virtual: the project is at [`ROOT`] and scratch files are in [`TMP`].

mod files;
mod packages;
mod parent;
mod registry;
mod web;
mod wire;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub use files::{Entry, FileError, FileErrorKind, FileOp, FileReply, SMALL_FILE_BYTES, Stat};
pub use packages::{Package, PackageFile, PackageOp, Snapshot};
pub use parent::{FIRST_PIPE, Launch, Parent, ParentError, ParentOp, ParentReply, Stdio};
pub use registry::{NpmConfig, RegistryRequest};
pub use web::{Request, Response, WebError};
pub use wire::{FromProgram, ToProgram};

pub const ROOT: &str = "/workspace";
pub const TMP: &str = "/tmp";

/// One run of a program. For `bash`, the only argument is the script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub program: String,
    pub args: Vec<String>,
    pub cwd: String,
    #[serde(with = "serde_bytes")]
    pub stdin: Vec<u8>,
    /// For `bash`: the state to carry on from. With `None`, none is handed back either.
    pub session: Option<ShellState>,
    /// The width of the terminal that shows the output, if one does.
    pub columns: Option<u16>,
    /// For a program with a [`Parent`]: its variables, and which of stdin, stdout and stderr are terminals.
    pub env: Vec<(String, String)>,
    pub terminals: [bool; 3],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Output {
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    pub exit_code: i32,
    pub session: Option<ShellState>,
}

/// What a shell keeps from one script to the next. It is stored in the event log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShellState {
    pub cwd: String,
    /// Restores the variables, functions and aliases.
    pub script: String,
}

impl Default for ShellState {
    fn default() -> Self {
        Self { cwd: ROOT.into(), script: String::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Channel {
    Stdout,
    Stderr,
}

/// How far a long job has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub action: Action,
    pub file: String,
    /// How many of its parts are done, and how many there are: files, pages or slides.
    pub parts: Option<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Reading,
    Working,
    Drawing,
    Writing,
}

impl Output {
    pub fn success(stdout: impl Into<Vec<u8>>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    pub fn failure(exit_code: i32, stderr: impl Into<Vec<u8>>) -> Self {
        Self { stderr: stderr.into(), exit_code, ..Self::default() }
    }
}

#[async_trait(?Send)]
pub trait System {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError>;

    /// Runs another program with the caller's rights. Dropping the future ends it.
    async fn spawn(&self, job: Job) -> Output;

    /// As [`Self::spawn`], with `parent` to answer what the program asks through [`Self::parent`].
    async fn spawn_child(&self, job: Job, _parent: &dyn Parent) -> Output {
        self.spawn(job).await
    }

    /// Asks the shell that started this program.
    async fn parent(&self, _op: ParentOp) -> Result<ParentReply, ParentError> {
        Err(ParentError::NoParent)
    }

    /// A file that ships with the program, such as a font. `None` if it could not be fetched.
    async fn asset(&self, _name: &str) -> Option<Vec<u8>> {
        None
    }

    /// Hands over output before the job ends, so that it shows at once and outlives a stop. It is not repeated in
    /// the job's [`Output`].
    fn print(&self, _channel: Channel, _bytes: &[u8]) {}

    fn progress(&self, _progress: Progress) {}

    /// Makes an HTTP request, if the user allows that site.
    async fn fetch(&self, _request: Request) -> Result<Response, WebError> {
        Err(WebError::Denied("there is no network here".into()))
    }

    /// The settings for installing in the directory `root`.
    async fn npm_config(&self, _root: &str) -> NpmConfig {
        NpmConfig::default()
    }

    async fn fetch_registry(&self, _request: RegistryRequest) -> Result<Response, WebError> {
        Err(WebError::Denied("there is no network here".into()))
    }
}

/// Joins `path` to `cwd` and removes `.` and `..`. As in Unix, `..` stops at `/`.
pub fn absolute(cwd: &str, path: &str) -> String {
    let base = if path.starts_with('/') { "" } else { cwd };
    let mut names = Vec::new();
    for name in base.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

#[cfg(test)]
mod tests {
    use super::absolute;

    #[test]
    fn paths_are_joined_and_cleaned() {
        assert_eq!(absolute("/workspace/a", "../b//./c/"), "/workspace/b/c");
        assert_eq!(absolute("/workspace", "/tmp/x"), "/tmp/x");
        assert_eq!(absolute("/workspace", "../../../etc"), "/etc");
    }
}
