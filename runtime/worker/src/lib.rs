//! A program's side of its Web Worker: it takes jobs from the engine, and asks the engine for files.
//!
//! The worker holds no state between jobs, so the engine may end it at any moment.

mod children;
mod outbox;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::pin::pin;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{
    Channel, FileError, FileErrorKind, FileOp, FileReply, FromProgram, Job, NpmConfig, Output, Parent, ParentError,
    ParentOp, ParentReply, Progress, RegistryRequest, Request, System, ToProgram, WebError,
};
use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::{ArrayBuffer, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Response};

use children::Children;
pub use outbox::send_now;
use outbox::{post, post_soon};

/// A worker whose memory has grown past this is not kept for another job.
const RETIRE_BYTES: usize = 512 << 20;

/// Runs `program` for each job that the engine sends.
pub fn serve(program: impl AsyncFn(Job, Rc<dyn System>) -> Output + Copy + 'static) {
    std::panic::set_hook(Box::new(|panic| post(FromProgram::Crashed(panic.to_string()))));
    let engine = Rc::new(Engine::default());
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let messages = postcard::from_bytes(&event.data().unchecked_into::<Uint8Array>().to_vec());
        for message in messages.map_err(|error| post(FromProgram::Crashed(error.to_string()))).unwrap_or(Vec::new()) {
            match message {
                ToProgram::Run(job) => {
                    let engine = engine.clone();
                    wasm_bindgen_futures::spawn_local(async move { engine.finish(program(job, engine.clone()).await) });
                }
                ToProgram::ChildAsks { spawn, question, op } => engine.children.ask(spawn, question, op),
                ToProgram::File { call, .. }
                | ToProgram::Spawned { call, .. }
                | ToProgram::Fetched { call, .. }
                | ToProgram::ParentAnswered { call, .. }
                | ToProgram::NpmConfig { call, .. } => {
                    engine.answer(call, message);
                }
            }
        }
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    // A stack overflow is thrown by the browser, past Rust, and arrives as a rejected promise.
    let on_rejection = Closure::<dyn Fn()>::new(|| post(FromProgram::Crashed("it ran out of stack or memory".into())));
    let _ =
        scope().add_event_listener_with_callback("unhandledrejection", on_rejection.into_js_value().unchecked_ref());
    post(FromProgram::Ready);
}

/// For a program whose state can no longer be trusted. The engine ends the worker.
pub async fn crash(cause: String) -> Output {
    post(FromProgram::Crashed(cause));
    std::future::pending().await
}

#[derive(Default)]
struct Engine {
    calls: Cell<u32>,
    waiting: RefCell<HashMap<u32, oneshot::Sender<ToProgram>>>,
    children: Children,
}

impl Engine {
    async fn call(&self, request: impl FnOnce(u32) -> FromProgram) -> Option<ToProgram> {
        self.call_as(self.next_call(), request).await
    }

    fn next_call(&self) -> u32 {
        self.calls.replace(self.calls.get().wrapping_add(1))
    }

    async fn call_as(&self, call: u32, request: impl FnOnce(u32) -> FromProgram) -> Option<ToProgram> {
        let (sender, reply) = oneshot::channel();
        self.waiting.borrow_mut().insert(call, sender);
        post_soon(request(call));
        reply.await.ok()
    }

    fn finish(&self, output: Output) {
        self.waiting.take();
        let memory: WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
        if memory.buffer().unchecked_into::<ArrayBuffer>().byte_length() as usize > RETIRE_BYTES {
            post_soon(FromProgram::Retire);
        }
        post(FromProgram::Done(output));
    }

    fn answer(&self, call: u32, reply: ToProgram) {
        if let Some(sender) = self.waiting.borrow_mut().remove(&call) {
            let _ = sender.send(reply);
        }
    }
}

#[async_trait(?Send)]
impl System for Engine {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        match self.call(|call| FromProgram::File { call, op }).await {
            Some(ToProgram::File { result, .. }) => result,
            _ => Err(FileErrorKind::Other.into()),
        }
    }

    async fn spawn(&self, job: Job) -> Output {
        self.spawn_child(job, &children::Nobody).await
    }

    async fn spawn_child(&self, job: Job, parent: &dyn Parent) -> Output {
        let call = self.next_call();
        let serving = self.children.serve(call, parent);
        match select(pin!(self.call_as(call, |call| FromProgram::Spawn { call, job })), pin!(serving)).await {
            Either::Left((Some(ToProgram::Spawned { output, .. }), _)) => output,
            _ => Output::failure(126, "The program could not be started\n"),
        }
    }

    async fn parent(&self, op: ParentOp) -> Result<ParentReply, ParentError> {
        match self.call(|call| FromProgram::AskParent { call, op }).await {
            Some(ToProgram::ParentAnswered { result, .. }) => result,
            _ => Err(ParentError::NoParent),
        }
    }

    fn print(&self, channel: Channel, bytes: &[u8]) {
        outbox::print(channel, bytes);
    }

    fn progress(&self, progress: Progress) {
        post(FromProgram::Progress(progress));
    }

    async fn fetch(&self, request: Request) -> Result<deskhand_process::Response, WebError> {
        match self.call(|call| FromProgram::Fetch { call, request }).await {
            Some(ToProgram::Fetched { result, .. }) => result,
            _ => Err(WebError::Unreachable("the request could not be made".into())),
        }
    }

    async fn npm_config(&self, root: &str) -> NpmConfig {
        match self.call(|call| FromProgram::NpmConfig { call, root: root.into() }).await {
            Some(ToProgram::NpmConfig { config, .. }) => config,
            _ => NpmConfig::default(),
        }
    }

    async fn fetch_registry(&self, request: RegistryRequest) -> Result<deskhand_process::Response, WebError> {
        match self.call(|call| FromProgram::FetchRegistry { call, request }).await {
            Some(ToProgram::Fetched { result, .. }) => result,
            _ => Err(WebError::Unreachable("the request could not be made".into())),
        }
    }

    async fn asset(&self, name: &str) -> Option<Vec<u8>> {
        // The build puts the content-hashed addresses in the script that starts this worker.
        let addresses = Reflect::get(&scope(), &"assets".into()).ok()?;
        let address = Reflect::get(&addresses, &name.into()).ok()?.as_string()?;
        let response: Response = JsFuture::from(scope().fetch_with_str(&address)).await.ok()?.unchecked_into();
        let body = JsFuture::from(response.array_buffer().ok()?).await.ok()?;
        response.ok().then(|| Uint8Array::new(&body).to_vec())
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
