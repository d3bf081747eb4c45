//! Messages between the engine and a program's worker. Both come from one build, so they carry no version.

use serde::{Deserialize, Serialize};

use crate::{FileError, FileOp, FileReply, Job, Output};

#[derive(Debug, Serialize, Deserialize)]
pub enum ToProgram {
    Run(Job),
    File { call: u32, result: Result<FileReply, FileError> },
    Spawned { call: u32, output: Output },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromProgram {
    Ready,
    File { call: u32, op: FileOp },
    Spawn { call: u32, job: Job },
    Done(Output),
    Crashed(String),
}
