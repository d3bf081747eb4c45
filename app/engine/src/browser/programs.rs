//! The disposable workers in which programs run, and the serving of their requests.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use deskhand_process::{FromProgram, Job, Output, System, ToProgram};
use futures::channel::mpsc;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::children::Children;
use super::js::{scope, words};

/// Wasm memory never shrinks, so a worker that has moved this many bytes is not kept.
const RETIRE_BYTES: usize = 128 << 20;
/// A script that starts itself without end would otherwise take the tab with it.
const MAX_RUNNING: usize = 48;
/// `node` often starts `node`.
const IDLE_NODES: usize = 3;
const CANNOT_RUN: i32 = 126;
const CRASHED: i32 = 134;

thread_local! {
    /// An error that is left alone rises to the page as the engine's own, even after its worker has been dropped.
    static SWALLOW: Closure<dyn Fn(Event)> = Closure::new(|event: Event| event.prevent_default());
}

/// Keeps idle workers for each program.
#[derive(Default)]
pub struct Programs {
    idle: RefCell<HashMap<String, Vec<ProgramWorker>>>,
    running: Cell<usize>,
}

/// Counts a job as running until it is dropped.
struct Running<'a>(&'a Cell<usize>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

impl Programs {
    /// Starts loading a program that is about to be needed.
    pub fn warm(&self, program: &str) {
        if let Ok(worker) = self.take(program) {
            self.keep(program, worker);
        }
    }

    /// Dropping the future ends the worker, which stops even a loop that never yields.
    pub async fn run(&self, job: Job, system: &dyn System) -> Output {
        let program = job.program.clone();
        self.running.set(self.running.get() + 1);
        let _running = Running(&self.running);
        if self.running.get() > MAX_RUNNING {
            let advice = "Start fewer at once, or look for one that starts itself";
            return Output::failure(CANNOT_RUN, format!("{program}: {MAX_RUNNING} programs are running. {advice}\n"));
        }
        let worker = async {
            let mut worker = self.take(&program)?;
            worker.ready().await.map(|()| worker)
        };
        let mut worker = match worker.await {
            Ok(worker) => worker,
            Err(cause) => {
                return Output::failure(
                    CANNOT_RUN,
                    format!("{program}: could not be loaded ({cause}). Check the connection, or reload Deskhand\n"),
                );
            }
        };
        match worker.serve(job, system).await {
            Ok(output) => {
                if worker.bytes_sent < RETIRE_BYTES && !worker.has_retired {
                    self.keep(&program, worker);
                }
                output
            }
            Err(cause) => Output::failure(
                CRASHED,
                format!("{program}: crashed: {cause}\nFiles written so far are kept. Try it another way\n"),
            ),
        }
    }

    fn take(&self, program: &str) -> Result<ProgramWorker, String> {
        self.idle.borrow_mut().get_mut(program).and_then(Vec::pop).map_or_else(|| ProgramWorker::start(program), Ok)
    }

    fn keep(&self, program: &str, worker: ProgramWorker) {
        let mut idle = self.idle.borrow_mut();
        let workers = idle.entry(program.into()).or_default();
        if workers.len() == if program == "node" { IDLE_NODES } else { 1 } {
            workers.remove(0);
        }
        workers.push(worker);
    }
}

struct ProgramWorker {
    worker: Worker,
    messages: mpsc::UnboundedReceiver<FromProgram>,
    is_ready: bool,
    has_retired: bool,
    bytes_sent: usize,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

impl ProgramWorker {
    fn start(program: &str) -> Result<Self, String> {
        // The page names this worker with the addresses of the content-hashed modules.
        let assets: HashMap<String, String> = serde_json::from_str(&scope().name()).unwrap_or_default();
        let url = assets.get(if program == "bash" { "shell" } else { program }).ok_or("no such program")?;
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(url, &options).map_err(|error| words(&error))?;
        let (sender, messages) = mpsc::unbounded();
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            let messages =
                event.data().dyn_into::<Uint8Array>().ok().and_then(|bytes| postcard::from_bytes(&bytes.to_vec()).ok());
            for message in messages.unwrap_or_else(|| vec![FromProgram::Crashed(words(&event))]) {
                let _ = sender.unbounded_send(message);
            }
        });
        let _ =
            SWALLOW.with(|swallow| worker.add_event_listener_with_callback("error", swallow.as_ref().unchecked_ref()));
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Ok(Self { worker, messages, is_ready: false, has_retired: false, bytes_sent: 0, _listener: listener })
    }

    async fn ready(&mut self) -> Result<(), String> {
        if !self.is_ready
            && let Some(FromProgram::Crashed(cause)) = self.messages.next().await
        {
            return Err(cause);
        }
        self.is_ready = true;
        Ok(())
    }

    async fn serve(&mut self, job: Job, system: &dyn System) -> Result<Output, String> {
        self.post(&[ToProgram::Run(job)])?;
        let (children, mut questions) = Children::new();
        let mut requests = FuturesUnordered::new();
        loop {
            futures::select_biased! {
                // Messages come first, so that the requests of one post are answered by one post.
                message = self.messages.select_next_some() => match message {
                    FromProgram::File { call, op } => requests.push(system.file(op).map(move |result| ToProgram::File { call, result }).boxed_local()),
                    FromProgram::Spawn { call, job } => requests.push(children.spawn(call, job, system).map(move |output| ToProgram::Spawned { call, output }).boxed_local()),
                    FromProgram::Cancel { spawn } => children.cancel(spawn),
                    FromProgram::AskParent { call, op } => requests.push(system.parent(op).map(move |result| ToProgram::ParentAnswered { call, result }).boxed_local()),
                    FromProgram::AnswerChild { question, result } => children.answer(question, result),
                    FromProgram::Fetch { call, request } => requests.push(system.fetch(request).map(move |result| ToProgram::Fetched { call, result }).boxed_local()),
                    FromProgram::FetchRegistry { call, request } => requests.push(system.fetch_registry(request).map(move |result| ToProgram::Fetched { call, result }).boxed_local()),
                    FromProgram::NpmConfig { call, root } => requests.push(async move { ToProgram::NpmConfig { call, config: system.npm_config(&root).await } }.boxed_local()),
                    FromProgram::Print(channel, bytes) => system.print(channel, &bytes),
                    FromProgram::Progress(progress) => system.progress(progress),
                    FromProgram::Retire => self.has_retired = true,
                    FromProgram::Done(output) => return Ok(output),
                    FromProgram::Crashed(cause) => return Err(cause),
                    FromProgram::Ready => {}
                },
                reply = requests.select_next_some() => {
                    let also_ready = std::iter::from_fn(|| requests.next().now_or_never().flatten());
                    self.post(&[reply].into_iter().chain(also_ready).collect::<Vec<_>>())?;
                }
                question = questions.select_next_some() => {
                    let also_asked = std::iter::from_fn(|| questions.next().now_or_never().flatten());
                    self.post(&[question].into_iter().chain(also_asked).collect::<Vec<_>>())?;
                }
            }
        }
    }

    fn post(&mut self, messages: &[ToProgram]) -> Result<(), String> {
        let bytes = postcard::to_stdvec(messages).map_err(|error| error.to_string())?;
        self.bytes_sent = self.bytes_sent.saturating_add(bytes.len());
        let bytes = Uint8Array::from(bytes.as_slice());
        self.worker.post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).map_err(|error| words(&error))
    }
}

impl Drop for ProgramWorker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
