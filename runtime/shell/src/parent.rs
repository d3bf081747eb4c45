//! Serves a program in another worker with a process's streams, and launches its children.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::pin::pin;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{FIRST_PIPE, Job, Launch, Output, Parent, ParentError, ParentOp, ParentReply, Stdio};
use deskhand_shell_kit::{Context, Device, Failure, Reader, Stream, pipe};
use futures::channel::{mpsc, oneshot};
use futures::future::{AbortHandle, LocalBoxFuture, Shared, abortable};
use futures::{FutureExt, StreamExt};

const FIRST_PID: u32 = 20_000;
const MAX_READ_BYTES: usize = 1 << 20;

/// `None` if it was killed.
type Status = Shared<LocalBoxFuture<'static, Option<i32>>>;

struct Server<'a> {
    context: &'a Context,
    streams: RefCell<BTreeMap<u32, Stream>>,
    next_pipe: Cell<u32>,
    /// For each queue of writes, what ends with the last one.
    last_writes: RefCell<HashMap<u32, oneshot::Receiver<()>>>,
    children: RefCell<Vec<(Status, AbortHandle)>>,
    launched: mpsc::UnboundedSender<Status>,
}

/// Children that are still running when the program ends are ended with it.
pub async fn spawn(job: Job, context: &Context) -> Output {
    let (launched, children) = mpsc::unbounded();
    let server = Server {
        context,
        streams: context.streams.clone().into(),
        next_pipe: FIRST_PIPE.into(),
        last_writes: RefCell::default(),
        children: RefCell::default(),
        launched,
    };
    let mut children = pin!(children.for_each_concurrent(None, |child: Status| child.map(drop)).fuse());
    let mut program = context.machine.system().await.spawn_child(job, &server).fuse();
    loop {
        futures::select_biased! {
            output = program => return output,
            () = children => {}
        }
    }
}

#[async_trait(?Send)]
impl Parent for Server<'_> {
    async fn serve(&self, op: ParentOp) -> Result<ParentReply, ParentError> {
        let reply = match op {
            ParentOp::Write(descriptor, bytes) => {
                return self.write(descriptor, &bytes).await.map(|()| ParentReply::Done);
            }
            ParentOp::Read(descriptor) => ParentReply::Bytes(read(self.stream(descriptor)?).await.map_err(error_of)?),
            ParentOp::Close(descriptor) => {
                self.streams.borrow_mut().remove(&descriptor).ok_or(ParentError::BadDescriptor)?;
                ParentReply::Done
            }
            ParentOp::Launch(launch) => self.launch(launch).await?,
            ParentOp::Wait(pid) => ParentReply::Exited(self.child(pid)?.0.await),
            ParentOp::Kill(pid) => {
                self.child(pid)?.1.abort();
                ParentReply::Done
            }
        };
        // The program reads files past the shell, which may still hold what another command wrote to them.
        self.context.machine.system().await;
        Ok(reply)
    }
}

impl Server<'_> {
    fn stream(&self, descriptor: u32) -> Result<Stream, ParentError> {
        self.streams.borrow().get(&descriptor).cloned().ok_or(ParentError::BadDescriptor)
    }

    fn child(&self, pid: u32) -> Result<(Status, AbortHandle), ParentError> {
        self.children.borrow().get(pid.wrapping_sub(FIRST_PID) as usize).cloned().ok_or(ParentError::NoSuchProcess)
    }

    async fn write(&self, descriptor: u32, bytes: &[u8]) -> Result<(), ParentError> {
        let stream = self.stream(descriptor)?;
        let (queue, (turn, end)) = (if descriptor == 2 { 1 } else { descriptor }, oneshot::channel());
        let earlier = self.last_writes.borrow_mut().insert(queue, end);
        if let Some(earlier) = earlier {
            let _ = earlier.await;
        }
        stream.write(bytes).await.map_err(error_of)?;
        // A file gets its bytes now, so that they outlive a stop, unless more are already waiting.
        if self.last_writes.borrow().get(&queue).is_some_and(|last| turn.is_connected_to(last)) {
            stream.device().flush().await.map_err(error_of)?;
        }
        Ok(())
    }

    async fn launch(&self, Launch { command_line, cwd, env, stdio }: Launch) -> Result<ParentReply, ParentError> {
        let is_elsewhere = *cwd != *self.context.cwd;
        if is_elsewhere && !self.context.stat(&cwd).await.is_ok_and(|stat| stat.is_dir) {
            return Err(ParentError::NotFound);
        }
        let env = Rc::new(env.into_iter().collect());
        let mut context = Context { cwd: cwd.into(), env, streams: BTreeMap::new(), ..self.context.clone() };
        let name = command_line.first().ok_or(ParentError::NotFound)?;
        if !context.launcher.finds(name, &context).await {
            let is_directory = name.contains('/') && context.stat(name).await.is_ok();
            return Err(if is_directory { ParentError::NotExecutable } else { ParentError::NotFound });
        }
        let mut our_ends = Vec::new();
        for (descriptor, stdio) in (0..).zip(stdio) {
            let (ours, theirs) = match stdio {
                Stdio::Ignore => (None, Stream::null()),
                Stdio::Share(shared) => (None, self.stream(shared)?),
                Stdio::Pipe => {
                    let (ours, theirs) = pipe_to(descriptor);
                    (Some(ours), theirs)
                }
            };
            context.streams.insert(descriptor, theirs);
            our_ends.push(ours);
        }
        let (life, handle) = abortable(context.launch(command_line));
        let status = async move { life.await.ok() }.boxed_local().shared();
        let _ = self.launched.unbounded_send(status.clone());
        let pid = FIRST_PID + self.children.borrow().len() as u32;
        self.children.borrow_mut().push((status, handle));
        Ok(ParentReply::Launched { pid, descriptors: our_ends.into_iter().map(|end| Some(self.keep(end?))).collect() })
    }

    fn keep(&self, stream: Stream) -> u32 {
        let descriptor = self.next_pipe.replace(self.next_pipe.get() + 1);
        self.streams.borrow_mut().insert(descriptor, stream);
        descriptor
    }
}

async fn read(stream: Stream) -> Result<Vec<u8>, Failure> {
    let mut reader = Reader::new(stream);
    if reader.is_at_end().await? {
        return Ok(Vec::new());
    }
    let bytes = reader.buffered()[..reader.buffered().len().min(MAX_READ_BYTES)].to_vec();
    reader.consume(bytes.len());
    Ok(bytes)
}

fn error_of(failure: Failure) -> ParentError {
    match failure {
        Failure::Said(message) if message.ends_with("Bad file descriptor") => ParentError::BadDescriptor,
        Failure::Said(message) => ParentError::Other(message),
        Failure::BrokenPipe | Failure::Status(_) => ParentError::BrokenPipe,
    }
}

/// The parent's end and the child's, of a pipe that is the child's `descriptor`.
fn pipe_to(descriptor: u32) -> (Stream, Stream) {
    let (reader, writer) = pipe();
    match descriptor {
        0 => (writer, reader),
        1 | 2 => (reader, writer),
        _ => {
            let (other_reader, other_writer) = pipe();
            (Stream::new(Duplex(reader, other_writer)), Stream::new(Duplex(other_reader, writer)))
        }
    }
}

/// Reads the first stream, and writes the second.
struct Duplex(Stream, Stream);

#[async_trait(?Send)]
impl Device for Duplex {
    async fn read(&self) -> Result<Vec<u8>, Failure> {
        self.0.device().read().await
    }

    async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.1.write(bytes).await
    }
}
