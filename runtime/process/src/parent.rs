//! What a program can ask of the shell that started it: its streams, and child processes.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

/// The descriptors of pipes to children are numbered from here, clear of any that a script could redirect.
pub const FIRST_PIPE: u32 = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParentOp {
    /// Gives the next bytes of a descriptor, and none at its end.
    Read(u32),
    /// Writes to one descriptor happen in the order of asking, and so do those to stdout and stderr together.
    Write(u32, #[serde(with = "serde_bytes")] Vec<u8>),
    /// Earlier writes are still carried out.
    Close(u32),
    Launch(Launch),
    Wait(u32),
    Kill(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub command_line: Vec<String>,
    pub cwd: String,
    pub env: Vec<(String, String)>,
    /// What each of the child's descriptors is, from 0 up.
    pub stdio: Vec<Stdio>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stdio {
    /// Beyond the first three, it carries bytes both ways.
    Pipe,
    Ignore,
    Share(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParentReply {
    Done,
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    /// With the caller's end of each pipe.
    Launched {
        pid: u32,
        descriptors: Vec<Option<u32>>,
    },
    /// `None` if it was killed.
    Exited(Option<i32>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParentError {
    BadDescriptor,
    BrokenPipe,
    /// The command, or the directory that it was to start in.
    NotFound,
    NotExecutable,
    NoSuchProcess,
    NoParent,
    Other(String),
}

#[async_trait(?Send)]
pub trait Parent {
    async fn serve(&self, op: ParentOp) -> Result<ParentReply, ParentError>;
}
