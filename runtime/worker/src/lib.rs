//! A program's side of its Web Worker: it takes jobs from the engine, and asks the engine for files.
//!
//! The worker holds no state between jobs, so the engine may end it at any moment.

mod outbox;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{
    Channel, FileError, FileErrorKind, FileOp, FileReply, FromProgram, Job, NpmConfig, Output, Progress,
    RegistryRequest, Request, System, ToProgram, WebError,
};
use futures::channel::oneshot;
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Response};

use outbox::{post, post_soon};

/// Runs `program` for each job that the engine sends.
pub fn serve(program: impl AsyncFn(Job, Rc<dyn System>) -> Output + Copy + 'static) {
    std::panic::set_hook(Box::new(|panic| post(FromProgram::Crashed(panic.to_string()))));
    let engine = Rc::new(Engine::default());
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let messages = postcard::from_bytes(&event.data().unchecked_into::<Uint8Array>().to_vec());
        for message in messages.map_err(|error| post(FromProgram::Crashed(error.to_string()))).unwrap_or(Vec::new()) {
            match message {
                ToProgram::Run(job) => {
                    let system = engine.clone();
                    wasm_bindgen_futures::spawn_local(
                        async move { post(FromProgram::Done(program(job, system).await)) },
                    );
                }
                ToProgram::File { call, .. }
                | ToProgram::Spawned { call, .. }
                | ToProgram::Fetched { call, .. }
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

#[derive(Default)]
struct Engine {
    calls: Cell<u32>,
    waiting: RefCell<HashMap<u32, oneshot::Sender<ToProgram>>>,
}

impl Engine {
    async fn call(&self, request: impl FnOnce(u32) -> FromProgram) -> Option<ToProgram> {
        let call = self.calls.replace(self.calls.get().wrapping_add(1));
        let (sender, reply) = oneshot::channel();
        self.waiting.borrow_mut().insert(call, sender);
        post_soon(request(call));
        reply.await.ok()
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
        match self.call(|call| FromProgram::Spawn { call, job }).await {
            Some(ToProgram::Spawned { output, .. }) => output,
            _ => Output::failure(126, "The program could not be started\n"),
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
