//! A shell with the package managers, over the real workspace on a simulated machine.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{
    FileError, FileOp, FileReply, Job, NpmConfig, Output, Progress, ROOT, RegistryRequest, Response, System, WebError,
};
use deskhand_protocol::ProjectSettings;
use deskhand_shell_bash::{Shell, Start};
use deskhand_shell_kit::{Device, Failure, Host, Outcome, Process, Stream, command};
use deskhand_workspace::memory::Machine;
use deskhand_workspace::{Actor, Workspace};
use futures::executor::block_on;
use serde_json::Value;

use crate::registry::{ADDRESS, Registry};

pub struct Desk {
    pub machine: Rc<Machine>,
    pub workspace: Workspace,
    pub npmrc: RefCell<BTreeMap<String, String>>,
    pub progress: RefCell<Vec<Progress>>,
    /// Stands in for a full disk.
    pub refuses: Cell<fn(&FileOp) -> bool>,
    registry: Rc<Registry>,
}

#[derive(Debug)]
pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    pub status: i32,
}

impl Desk {
    pub fn new(registry: Rc<Registry>, files: &[(&str, &str)]) -> Rc<Self> {
        Self::on(Machine::with_files(files), registry)
    }

    fn on(machine: Rc<Machine>, registry: Rc<Registry>) -> Rc<Self> {
        let workspace = block_on(machine.open()).unwrap().0;
        workspace.configure(&ProjectSettings::default());
        Rc::new(Self {
            machine,
            workspace,
            npmrc: RefCell::default(),
            progress: RefCell::default(),
            refuses: Cell::new(|_| false),
            registry,
        })
    }

    pub fn reloaded(&self) -> Rc<Self> {
        block_on(self.workspace.save());
        Self::on(self.machine.clone(), self.registry.clone())
    }

    pub fn run(self: &Rc<Self>, script: &str) -> Ran {
        let [stdout, stderr] = [(); 2].map(|()| Rc::new(RefCell::new(Vec::new())));
        let streams =
            [(0, Stream::null()), (1, Stream::new(Capture(stdout.clone()))), (2, Stream::new(Capture(stderr.clone())))];
        let machine = deskhand_shell_kit::Machine::new(self.clone(), self.clone());
        let env = [("PATH".into(), "/usr/bin:/bin".into())].into();
        let start = Start { cwd: ROOT.into(), env, streams: streams.into(), machine: machine.clone() };
        let commands = [
            deskhand_npm::COMMANDS,
            deskhand_shell_files::COMMANDS,
            deskhand_shell_search::COMMANDS,
            deskhand_shell_system::COMMANDS,
            deskhand_shell_text::COMMANDS,
            &[command!("node", node)],
        ];
        self.workspace.refresh();
        let status = block_on(Shell { commands: commands.concat(), advice: |_| None }.run(script, None, start)).status;
        block_on(machine.system());
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes.take()).into_owned());
        Ran { stdout, stderr, status }
    }

    /// The stdout of a script that must succeed.
    #[track_caller]
    pub fn ok(self: &Rc<Self>, script: &str) -> String {
        let ran = self.run(script);
        assert_eq!(ran.status, 0, "{script}: {ran:?}");
        ran.stdout
    }

    #[track_caller]
    pub fn fails(self: &Rc<Self>, script: &str, words: &str) {
        let ran = self.run(script);
        assert!(ran.status != 0 && ran.stderr.contains(words), "{script}: {ran:?}");
    }

    /// Writes to the draft, as the agent would.
    pub fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        let path = format!("{ROOT}/{path}");
        let dir = FileOp::MakeDir { path: path.rsplit_once('/').unwrap().0.into(), parents: true };
        for op in [dir, FileOp::Write(path, bytes.into())] {
            block_on(self.workspace.file(&Actor::new("model", "turn"), op)).unwrap();
        }
    }

    pub fn text(&self, path: &str) -> Option<String> {
        let bytes = block_on((self as &dyn System).read(&format!("{ROOT}/{path}"))).ok()?;
        Some(String::from_utf8(bytes).unwrap())
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path).expect(path)).unwrap()
    }

    /// Each installed package and link, with `node_modules/` left out: `a@1.0.0 a/b@2.0.0 c->packages/c`.
    pub fn layout(&self) -> String {
        let snapshot = block_on((self as &dyn System).snapshot(ROOT)).unwrap();
        let version =
            |location: &str| self.json(&format!("{location}/package.json"))["version"].as_str().unwrap().to_string();
        let packages = snapshot.packages.keys().map(|location| format!("{location}@{}", version(location)));
        let links = snapshot.links.iter().filter(|(location, _)| !location.contains("/.bin/"));
        let links = links.map(|(location, target)| format!("{location}->{target}"));
        packages.chain(links).collect::<Vec<_>>().join(" ").replace("node_modules/", "")
    }
}

/// Stands in for Node, and prints what it was given.
async fn node(process: &Process) -> Outcome {
    let script = process.machine.system().await.real_path(&process.absolute(&process.args[0])).await;
    let script = script.map_err(Failure::about(&process.args[0]))?;
    process.out.print(&format!("node {script} {:?}\n", &process.args[1..])).await.map(|()| 0)
}

struct Capture(Rc<RefCell<Vec<u8>>>);

#[async_trait(?Send)]
impl Device for Capture {
    async fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.0.borrow_mut().extend_from_slice(bytes);
        Ok(())
    }
}

#[async_trait(?Send)]
impl System for Desk {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        if self.refuses.get()(&op) {
            return Err(deskhand_process::FileErrorKind::Full.into());
        }
        self.workspace.file(&Actor::new("model", "turn"), op).await
    }

    async fn spawn(&self, job: Job) -> Output {
        Output::failure(127, job.program)
    }

    fn progress(&self, progress: Progress) {
        self.progress.borrow_mut().push(progress);
    }

    async fn npm_config(&self, _root: &str) -> NpmConfig {
        NpmConfig { registry: ADDRESS.into(), npmrc: self.npmrc.borrow().clone() }
    }

    async fn fetch_registry(&self, request: RegistryRequest) -> Result<Response, WebError> {
        self.registry.get(request)
    }
}

#[async_trait(?Send)]
impl Host for Desk {
    fn now_ms(&self) -> u64 {
        0
    }

    async fn sleep(&self, _ms: u32) {}

    fn time_zone(&self) -> String {
        "UTC".into()
    }

    fn random(&self, bytes: &mut [u8]) {
        fastrand::Rng::with_seed(1).fill(bytes);
    }
}
