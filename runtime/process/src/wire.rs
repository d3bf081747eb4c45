//! Messages between the engine and a program's worker. Both come from one build, so they carry no version.
//!
//! Each post is a list of them, since a post costs far more than a small file does.

use serde::{Deserialize, Serialize};

use crate::{Channel, FileError, FileOp, FileReply, Job, Output, Progress, Request, Response, WebError};

#[derive(Debug, Serialize, Deserialize)]
pub enum ToProgram {
    Run(Job),
    File { call: u32, result: Result<FileReply, FileError> },
    Spawned { call: u32, output: Output },
    Fetched { call: u32, result: Result<Response, WebError> },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromProgram {
    Ready,
    File { call: u32, op: FileOp },
    Spawn { call: u32, job: Job },
    Fetch { call: u32, request: Request },
    Print(Channel, #[serde(with = "serde_bytes")] Vec<u8>),
    Progress(Progress),
    Done(Output),
    Crashed(String),
}
