//! Messages between the engine and a program's worker. Both come from one build, so they carry no version.
//!
//! Each post is a list of them, since a post costs far more than a small file does.

use serde::{Deserialize, Serialize};

use crate::{
    Channel, FileError, FileOp, FileReply, Job, NpmConfig, Output, Progress, RegistryRequest, Request, Response,
    WebError,
};

#[derive(Debug, Serialize, Deserialize)]
pub enum ToProgram {
    Run(Job),
    File { call: u32, result: Result<FileReply, FileError> },
    Spawned { call: u32, output: Output },
    Fetched { call: u32, result: Result<Response, WebError> },
    NpmConfig { call: u32, config: NpmConfig },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromProgram {
    Ready,
    File { call: u32, op: FileOp },
    Spawn { call: u32, job: Job },
    Fetch { call: u32, request: Request },
    FetchRegistry { call: u32, request: RegistryRequest },
    NpmConfig { call: u32, root: String },
    Print(Channel, #[serde(with = "serde_bytes")] Vec<u8>),
    Progress(Progress),
    Done(Output),
    Crashed(String),
}
