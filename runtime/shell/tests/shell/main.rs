//! The whole shell, over the real workspace on a simulated machine.

mod cases;
mod limits;
mod links;
mod sessions;

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use deskhand_process::{Channel, FileError, FileOp, FileReply, Job, Output, ROOT, ShellState, System};
use deskhand_protocol::ProjectSettings;
use deskhand_workspace::memory::Machine;
use deskhand_workspace::{Actor, Workspace};
use futures::channel::oneshot;
use futures::executor::block_on;

/// A model's shell.
struct Desk {
    machine: Rc<Machine>,
    workspace: Workspace,
    printed: RefCell<Output>,
    session: RefCell<Option<ShellState>>,
}

#[derive(Debug)]
struct Ran {
    stdout: String,
    stderr: String,
    status: i32,
}

impl Desk {
    fn new(files: &[(&str, &str)]) -> Rc<Self> {
        let machine = Machine::with_files(files);
        let workspace = block_on(machine.open()).unwrap().0;
        workspace.configure(&ProjectSettings::default());
        Rc::new(Self { machine, workspace, printed: RefCell::default(), session: RefCell::default() })
    }

    fn run(self: &Rc<Self>, script: &str) -> Ran {
        let job = Job {
            args: vec![script.into()],
            cwd: ROOT.into(),
            session: self.session.borrow().clone(),
            ..Job::default()
        };
        self.workspace.refresh();
        let end = block_on(deskhand_shell::run(&job, self.clone(), self.clone()));
        if end.session.is_some() {
            self.session.replace(end.session);
        }
        let Output { stdout, stderr, .. } = self.printed.take();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { stdout: text(&stdout), stderr: text(&[stderr, end.stderr].concat()), status: end.exit_code }
    }
}

#[async_trait(?Send)]
impl System for Desk {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        self.machine.now_ms.set(deskhand_shell::Host::now_ms(self));
        self.workspace.file(&Actor::new("model", "turn"), op).await
    }

    /// Stands in for `office`, and prints what it was given.
    async fn spawn(&self, job: Job) -> Output {
        Output::success(format!("{} <{}>\n", job.args.join(" "), String::from_utf8_lossy(&job.stdin)))
    }

    fn print(&self, channel: Channel, bytes: &[u8]) {
        let mut printed = self.printed.borrow_mut();
        if channel == Channel::Stdout { &mut printed.stdout } else { &mut printed.stderr }.extend_from_slice(bytes);
    }
}

#[async_trait(?Send)]
impl deskhand_shell::Host for Desk {
    fn now_ms(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64
    }

    async fn sleep(&self, ms: u32) {
        let (wake, woken) = oneshot::channel();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(ms.into()));
            wake.send(())
        });
        woken.await.unwrap();
    }

    fn time_zone(&self) -> String {
        "UTC".into()
    }

    fn random(&self, bytes: &mut [u8]) {
        fastrand::Rng::with_seed(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64).fill(bytes);
    }
}
