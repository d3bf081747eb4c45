//! Real descriptors and child processes, in place of those that the shell would serve.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::thread;

use deskhand_process::{FIRST_PIPE, Launch, ParentError, ParentOp, ParentReply, Stdio};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared};

const INHERITED: u32 = 10;
const READ_BYTES: usize = 64 << 10;
const SIGKILL: i32 = 9;
const F_DUPFD_CLOEXEC: i32 = if cfg!(target_os = "linux") { 1030 } else { 67 };
/// Copies are kept from here up, clear of the numbers that they are given in a child.
const FIRST_COPY: i32 = 64;

#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn kill(pid: i32, signal: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
    fn fcntl(descriptor: i32, command: i32, ...) -> i32;
}

type Task = Box<dyn FnOnce() + Send>;

/// A thread that does blocking work in order. It starts on first use.
#[derive(Default)]
struct Queue(Option<mpsc::Sender<Task>>);

struct Descriptor {
    file: Arc<File>,
    reads: Queue,
    writes: Queue,
}

pub struct Processes {
    descriptors: RefCell<HashMap<u32, Descriptor>>,
    next_pipe: Cell<u32>,
    children: RefCell<HashMap<u32, Shared<LocalBoxFuture<'static, Option<i32>>>>>,
}

impl Processes {
    /// Must come before any file is opened, which would pass for an inherited one.
    pub fn new() -> Self {
        let inherited = (0..INHERITED).filter_map(|number| Some((number, Descriptor::new(copy(number as i32).ok()?))));
        Self {
            descriptors: RefCell::new(inherited.collect()),
            next_pipe: FIRST_PIPE.into(),
            children: RefCell::default(),
        }
    }

    pub async fn serve(&self, op: ParentOp) -> Result<ParentReply, ParentError> {
        let child = |pid| self.children.borrow().get(&pid).cloned().ok_or(ParentError::NoSuchProcess);
        let result = match op {
            ParentOp::Read(number) => self.with(number, Descriptor::read)?.await.map(ParentReply::Bytes),
            ParentOp::Write(number @ (1 | 2), bytes) => {
                self.with(number, |descriptor| descriptor.file.write_all(&bytes))?.map(|()| ParentReply::Done)
            }
            ParentOp::Write(number, bytes) => {
                self.with(number, |descriptor| descriptor.write(bytes))?.await.map(|()| ParentReply::Done)
            }
            // Writes that are queued hold the file open.
            ParentOp::Close(number) => {
                return self
                    .descriptors
                    .borrow_mut()
                    .remove(&number)
                    .map(|_| ParentReply::Done)
                    .ok_or(ParentError::BadDescriptor);
            }
            ParentOp::Launch(launch) => self.launch(launch),
            ParentOp::Wait(pid) => Ok(ParentReply::Exited(child(pid)?.await)),
            ParentOp::Kill(pid) => {
                if child(pid)?.now_or_never().is_none() {
                    kill(pid as i32, SIGKILL);
                }
                Ok(ParentReply::Done)
            }
        };
        result.map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => ParentError::BrokenPipe,
            ErrorKind::NotFound | ErrorKind::NotADirectory => ParentError::NotFound,
            ErrorKind::PermissionDenied => ParentError::NotExecutable,
            _ => ParentError::Other(error.to_string()),
        })
    }

    fn with<T>(&self, number: u32, act: impl FnOnce(&mut Descriptor) -> T) -> Result<T, ParentError> {
        self.descriptors.borrow_mut().get_mut(&number).map(act).ok_or(ParentError::BadDescriptor)
    }

    fn launch(&self, launch: Launch) -> io::Result<ParentReply> {
        let (program, args) = launch.command_line.split_first().ok_or(ErrorKind::NotFound)?;
        // `process.execPath` names the shell's `node`, which on this disk would be another program.
        let is_node = program.rsplit('/').next() == Some("node");
        let mut command = Command::new(if is_node { std::env::current_exe()? } else { program.into() });
        let settings =
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(super::SETTINGS_PREFIX));
        command.args(args).current_dir(launch.cwd).env_clear().envs(launch.env).envs(settings.filter(|_| is_node));

        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (number, stdio) in launch.stdio.into_iter().enumerate() {
            let (our_end, their_end): (Option<OwnedFd>, OwnedFd) = match (stdio, number) {
                (Stdio::Pipe, 0) => io::pipe().map(|(reader, writer)| (Some(writer.into()), reader.into()))?,
                (Stdio::Pipe, 1 | 2) => io::pipe().map(|(reader, writer)| (Some(reader.into()), writer.into()))?,
                (Stdio::Pipe, _) => UnixStream::pair().map(|(one, other)| (Some(one.into()), other.into()))?,
                (Stdio::Ignore, _) => (None, File::options().read(true).write(true).open("/dev/null")?.into()),
                (Stdio::Share(shared), _) => {
                    let file = self.with(shared, |descriptor| descriptor.file.try_clone());
                    (None, file.map_err(|_| io::Error::other("Bad file descriptor"))??.into())
                }
            };
            ours.push(our_end);
            theirs.push(copy(their_end.as_raw_fd())?);
        }
        // SAFETY: `dup2` may be called between fork and exec, and the closure owns what it copies.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(move || {
                let has_failed = theirs.iter().zip(0..).any(|(file, number)| dup2(file.as_raw_fd(), number) < 0);
                if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
            });
        }
        let mut child = command.spawn()?;
        let pid = child.id();
        let exited = Queue::default().run(move || child.wait()).map(|status| status.ok()?.code());
        self.children.borrow_mut().insert(pid, exited.boxed_local().shared());
        Ok(ParentReply::Launched { pid, descriptors: ours.into_iter().map(|end| Some(self.keep(end?))).collect() })
    }

    fn keep(&self, end: OwnedFd) -> u32 {
        let number = self.next_pipe.replace(self.next_pipe.get() + 1);
        self.descriptors.borrow_mut().insert(number, Descriptor::new(end.into()));
        number
    }
}

#[allow(unsafe_code)]
fn copy(descriptor: i32) -> io::Result<File> {
    // SAFETY: the call fails for a descriptor that is not open, and otherwise gives one that nothing else owns.
    match unsafe { fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_COPY) } {
        ..0 => Err(io::Error::last_os_error()),
        copy => Ok(unsafe { File::from_raw_fd(copy) }),
    }
}

impl Descriptor {
    fn new(file: File) -> Self {
        Self { file: Arc::new(file), reads: Queue::default(), writes: Queue::default() }
    }

    fn read(&mut self) -> LocalBoxFuture<'static, io::Result<Vec<u8>>> {
        let mut file = self.file.clone();
        self.reads.run(move || {
            let mut bytes = vec![0; READ_BYTES];
            let length = file.read(&mut bytes)?;
            bytes.truncate(length);
            Ok(bytes)
        })
    }

    fn write(&mut self, bytes: Vec<u8>) -> LocalBoxFuture<'static, io::Result<()>> {
        let mut file = self.file.clone();
        self.writes.run(move || file.write_all(&bytes))
    }
}

impl Queue {
    fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> LocalBoxFuture<'static, io::Result<T>> {
        let tasks = self.0.get_or_insert_with(|| {
            let (tasks, queued) = mpsc::channel::<Task>();
            thread::spawn(|| queued.into_iter().for_each(|task| task()));
            tasks
        });
        let (sender, result) = oneshot::channel();
        let _ = tasks.send(Box::new(|| drop(sender.send(work()))));
        result.map(|result| result.map_err(io::Error::other)?).boxed_local()
    }
}
