//! The `Operations` of `js/host.d.ts`: from a script's arguments to a request, and from its reply to a value.

use deskhand_process::{
    FileError, FileErrorKind, FileOp, FileReply, Launch, ParentError, ParentOp, ParentReply, Request, Response, Stdio,
    WebError,
};
use rquickjs::{Object, Result, Value};

use crate::arguments::{Arguments, Text};
use crate::engine::Engine;
use crate::quickjs::new_bytes;

/// Becomes an `Error` with a `code`.
#[derive(Clone, Debug)]
pub struct Failure {
    pub code: String,
    pub message: String,
}

pub enum Operation {
    File(FileOp),
    Parent(ParentOp),
    Fetch(Request),
    Borrow { service: String, json: String, bytes: Vec<u8> },
}

pub enum Reply {
    File(FileReply),
    Parent(ParentReply),
    Fetched(Response),
    Borrowed((String, Vec<u8>)),
}

pub fn call<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    match engine.scheduler.call(parse(engine, args)?) {
        Ok(reply) => to_value(engine, reply),
        Err(failure) => Err(engine.throw(&failure)),
    }
}

pub fn start<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    engine.value(engine.scheduler.start(parse(engine, args)?))
}

pub fn wait<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Value<'js>> {
    let finished = engine.scheduler.wait(args.get::<f64>(0)?.max(0.0)).into_iter().map(|(id, outcome)| {
        Ok(match outcome {
            Ok(reply) => vec![engine.value(id)?, engine.value(())?, to_value(engine, reply)?],
            Err(failure) => vec![engine.value(id)?, engine.error(&failure)?, engine.value(())?],
        })
    });
    engine.value(finished.collect::<Result<Vec<_>>>()?)
}

fn parse<'js>(engine: &Engine<'js>, args: Arguments<'_, 'js>) -> Result<Operation> {
    use Operation::{File, Parent};
    let (name, args) = (args.text(0)?, args.after_first());
    let number = |index| args.get::<f64>(index);
    Ok(match name.as_str() {
        "read" => File(FileOp::Read(args.text(0)?)),
        "readRange" => {
            File(FileOp::ReadRange { path: args.text(0)?, at: number(1)? as u64, length: number(2)? as u32 })
        }
        "write" => File(FileOp::Write(args.text(0)?, args.bytes(1)?)),
        "append" => File(FileOp::Append(args.text(0)?, args.bytes(1)?)),
        "stat" => File(FileOp::Stat(args.text(0)?)),
        "names" => File(FileOp::Names(args.text(0)?)),
        "makeDirectory" => File(FileOp::MakeDir { path: args.text(0)?, parents: args.flag(1)? }),
        "remove" => File(FileOp::Remove { path: args.text(0)?, recursive: args.flag(1)? }),
        "rename" => File(FileOp::Rename { from: args.text(0)?, to: args.text(1)? }),
        "copy" => File(FileOp::Copy { from: args.text(0)?, to: args.text(1)? }),
        "setMode" => File(FileOp::SetMode { path: args.text(0)?, mode: number(1)? as u32 }),
        "setModified" => File(FileOp::SetModified { path: args.text(0)?, ms: number(1)? as u64 }),
        "realPath" => File(FileOp::RealPath(args.text(0)?)),
        "readStream" => Parent(ParentOp::Read(args.get(0)?)),
        "writeStream" => Parent(ParentOp::Write(args.get(0)?, args.bytes(1)?)),
        "closeStream" => Parent(ParentOp::Close(args.get(0)?)),
        "launch" => Parent(ParentOp::Launch(launch(args)?)),
        "waitFor" => Parent(ParentOp::Wait(args.get(0)?)),
        "kill" => Parent(ParentOp::Kill(args.get(0)?)),
        "fetch" => Operation::Fetch(request(args)?),
        "borrow" => Operation::Borrow { service: args.text(0)?, json: args.text(1)?, bytes: args.bytes(2)? },
        _ => return Err(engine.throw(&Failure::new("ENOSYS", format!("The host has no operation `{name}`")))),
    })
}

fn launch(args: Arguments) -> Result<Launch> {
    let stdio = args.get::<Vec<Value>>(3)?.into_iter().map(|choice| match choice.as_string() {
        Some(word) if word.to_string()? == "pipe" => Ok(Stdio::Pipe),
        Some(_) => Ok(Stdio::Ignore),
        None => choice.get().map(Stdio::Share),
    });
    let env = args.get::<Object>(2)?.props::<String, Text>().map(|pair| pair.map(|(name, value)| (name, value.0)));
    Ok(Launch {
        command_line: args.get::<Vec<Text>>(0)?.into_iter().map(|word| word.0).collect(),
        cwd: args.text(1)?,
        env: env.collect::<Result<_>>()?,
        stdio: stdio.collect::<Result<_>>()?,
    })
}

fn request(args: Arguments) -> Result<Request> {
    let header = |pair: rquickjs::Array| Ok((pair.get::<Text>(0)?.0, pair.get::<Text>(1)?.0));
    Ok(Request {
        method: args.text(0)?,
        url: args.text(1)?,
        headers: args.get::<Vec<_>>(2)?.into_iter().map(header).collect::<Result<_>>()?,
        body: args.bytes(3)?,
        follows_redirects: args.flag(4)?,
    })
}

fn to_value<'js>(engine: &Engine<'js>, reply: Reply) -> Result<Value<'js>> {
    let ctx = &engine.ctx;
    match reply {
        Reply::File(FileReply::Bytes(bytes)) | Reply::Parent(ParentReply::Bytes(bytes)) => new_bytes(ctx, &bytes),
        Reply::File(FileReply::Path(path)) => engine.value(path),
        Reply::File(FileReply::Names(names)) => {
            engine.value(names.into_iter().map(rquickjs::convert::List).collect::<Vec<_>>())
        }
        Reply::File(FileReply::Stat(stat)) => engine.object([
            ("isDirectory", engine.value(stat.is_dir)?),
            ("size", engine.value(stat.size as f64)?),
            ("modifiedMs", engine.value(stat.modified_ms as f64)?),
            ("mode", engine.value(stat.mode)?),
        ]),
        Reply::File(_) | Reply::Parent(ParentReply::Done) => engine.value(()),
        Reply::Parent(ParentReply::Launched { pid, descriptors }) => {
            engine.object([("pid", engine.value(pid)?), ("descriptors", engine.value(descriptors)?)])
        }
        Reply::Parent(ParentReply::Exited(status)) => engine.value(status),
        Reply::Fetched(response) => engine.object([
            ("status", engine.value(response.status)?),
            ("reason", engine.value(response.reason)?),
            ("url", engine.value(response.url)?),
            ("headers", engine.value(response.headers.into_iter().map(rquickjs::convert::List).collect::<Vec<_>>())?),
            ("body", new_bytes(ctx, &response.body)?),
        ]),
        Reply::Borrowed((json, bytes)) => {
            engine.object([("json", engine.value(json)?), ("bytes", new_bytes(ctx, &bytes)?)])
        }
    }
}

impl Failure {
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        let code = match error.kind {
            FileErrorKind::NotFound => "ENOENT",
            FileErrorKind::Exists => "EEXIST",
            FileErrorKind::IsDir => "EISDIR",
            FileErrorKind::NotDir => "ENOTDIR",
            FileErrorKind::NotEmpty => "ENOTEMPTY",
            FileErrorKind::Denied => "EACCES",
            FileErrorKind::InvalidName => "EINVAL",
            FileErrorKind::Locked => "EBUSY",
            FileErrorKind::Full => "ENOSPC",
            FileErrorKind::Other => "EIO",
        };
        Self::new(code, error.message)
    }
}

impl From<ParentError> for Failure {
    fn from(error: ParentError) -> Self {
        match error {
            ParentError::BadDescriptor => Self::new("EBADF", "Bad file descriptor"),
            ParentError::BrokenPipe => Self::new("EPIPE", "Broken pipe"),
            ParentError::NotFound => Self::new("ENOENT", "No such file or directory"),
            ParentError::NotExecutable => Self::new("EACCES", "Permission denied"),
            ParentError::NoSuchProcess => Self::new("ESRCH", "No such process"),
            ParentError::NoParent => Self::new("EIO", "No shell is serving this program"),
            ParentError::Other(message) => Self::new("EIO", message),
        }
    }
}

impl From<WebError> for Failure {
    fn from(error: WebError) -> Self {
        match error {
            WebError::BadRequest(message) => Self::new("EINVAL", message),
            WebError::Denied(message) => Self::new("EACCES", message),
            WebError::Hidden(message) => Self::new("EPERM", message),
            WebError::Unreachable(message) => Self::new("ECONNREFUSED", message),
            WebError::TooLarge(message) => Self::new("EMSGSIZE", message),
        }
    }
}
