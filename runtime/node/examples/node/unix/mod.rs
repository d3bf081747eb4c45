//! The computer as the engine's `System` and `Host`.

mod disk;
mod lender;
mod processes;

use std::fs::File;
use std::io::{IsTerminal, Read, Write, stderr, stdin, stdout};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Wake};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use deskhand_node::{Builtins, Failure, Host};
use deskhand_process::{
    FileError, FileOp, FileReply, Job, Output, ParentError, ParentOp, ParentReply, Request, Response, System, WebError,
};

use lender::Lender;
use processes::Processes;

const SETTINGS_PREFIX: &str = "DESKHAND_NODE_";
const STACK_BYTES: usize = 32 << 20;

struct Computer {
    started: Instant,
    processes: Processes,
    lender: Lender,
}

pub fn main() -> ! {
    let running = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run().map_err(|error| error.to_string()));
    let status = running.expect("a thread can start").join().expect("the engine does not panic");
    std::process::exit(status.inspect_err(|cause| eprintln!("node: {cause}")).unwrap_or(1))
}

fn run() -> Result<i32, Box<dyn std::error::Error>> {
    let processes = Processes::new();
    let builtins = Rc::new(Builtins::parse(&std::fs::read(setting("BUNDLE")?)?)?);
    let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let env = std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value)));
    let job = Job {
        program: "node".into(),
        args: std::env::args_os().skip(1).map(lossy).collect(),
        cwd: lossy(std::env::current_dir()?.into()),
        env: env.filter(|(name, _)| !name.starts_with(SETTINGS_PREFIX)).collect(),
        terminals: [stdin().is_terminal(), stdout().is_terminal(), stderr().is_terminal()],
        ..Job::default()
    };
    let computer = Rc::new(Computer { started: Instant::now(), processes, lender: Lender::default() });
    let output = deskhand_node::run(&job, computer.clone(), computer, &builtins);
    stderr().write_all(&output.stderr)?;
    Ok(output.exit_code)
}

fn setting(name: &str) -> Result<String, String> {
    std::env::var(format!("{SETTINGS_PREFIX}{name}")).map_err(|_| format!("Set {SETTINGS_PREFIX}{name}"))
}

#[async_trait(?Send)]
impl System for Computer {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        disk::perform(op)
    }

    async fn spawn(&self, job: Job) -> Output {
        Output::failure(126, format!("{}: only the shell starts programs\n", job.program))
    }

    async fn parent(&self, op: ParentOp) -> Result<ParentReply, ParentError> {
        self.processes.serve(op).await
    }

    async fn fetch(&self, request: Request) -> Result<Response, WebError> {
        self.lender.fetch(request).await
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

#[async_trait(?Send)]
impl Host for Computer {
    fn block_on(&self, mut future: Pin<&mut dyn Future<Output = ()>>, limit_ms: f64) {
        let (waker, deadline_ms) = (Arc::new(Unpark(thread::current())).into(), self.now_ms() + limit_ms);
        while future.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
            match (deadline_ms - self.now_ms()) / 1000.0 {
                ..=0.0 => return,
                seconds => thread::park_timeout(Duration::from_secs_f64(seconds.min(3600.0))),
            }
        }
    }

    fn now_ms(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    #[allow(unsafe_code)]
    fn set_time_zone(&self, name: Option<&str>) {
        unsafe extern "C" {
            fn tzset();
        }
        // SAFETY: the other threads only move bytes, and never read the environment.
        unsafe {
            name.map_or_else(|| std::env::remove_var("TZ"), |name| std::env::set_var("TZ", name.replace('\0', "")));
            tzset();
        }
    }

    fn random(&self, bytes: &mut [u8]) {
        File::open("/dev/urandom").and_then(|mut source| source.read_exact(bytes)).expect("Unix has /dev/urandom");
    }

    async fn borrow(&self, service: &str, json: &str, bytes: Vec<u8>) -> Result<(String, Vec<u8>), Failure> {
        self.lender.ask(service, json, &bytes).await
    }
}
