//! Messages between the engine and a program's worker. Both come from one build, so they carry no version.
//!
//! Each post is a list of them, since a post costs far more than a small file does.

use serde::{Deserialize, Serialize};

use crate::{
    Channel, FileError, FileOp, FileReply, Job, NpmConfig, Output, ParentError, ParentOp, ParentReply, Progress,
    RegistryRequest, Request, Response, WebError,
};

#[derive(Debug, Serialize, Deserialize)]
pub enum ToProgram {
    Run(Job),
    File {
        call: u32,
        result: Result<FileReply, FileError>,
    },
    Spawned {
        call: u32,
        output: Output,
    },
    Fetched {
        call: u32,
        result: Result<Response, WebError>,
    },
    NpmConfig {
        call: u32,
        config: NpmConfig,
    },
    ParentAnswered {
        call: u32,
        result: Result<ParentReply, ParentError>,
    },
    /// From the program that the call `spawn` started.
    ChildAsks {
        spawn: u32,
        question: u32,
        op: ParentOp,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromProgram {
    Ready,
    File {
        call: u32,
        op: FileOp,
    },
    Spawn {
        call: u32,
        job: Job,
    },
    /// Ends the program that this call started.
    Cancel {
        spawn: u32,
    },
    AskParent {
        call: u32,
        op: ParentOp,
    },
    AnswerChild {
        question: u32,
        result: Result<ParentReply, ParentError>,
    },
    Fetch {
        call: u32,
        request: Request,
    },
    FetchRegistry {
        call: u32,
        request: RegistryRequest,
    },
    NpmConfig {
        call: u32,
        root: String,
    },
    Print(Channel, #[serde(with = "serde_bytes")] Vec<u8>),
    Progress(Progress),
    /// Its memory has grown large, and would never shrink.
    Retire,
    Done(Output),
    Crashed(String),
}
