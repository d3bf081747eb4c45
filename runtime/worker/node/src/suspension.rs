//! Blocking in a worker, through JSPI. wasm-bindgen marks its support as experimental, so all use of it is here.
#![allow(deprecated)]

use std::cell::Cell;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Wake};

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::now_ms;

thread_local! {
    static WORK: Cell<Option<Box<dyn FnOnce()>>> = Cell::default();
    /// Resumes the one stack that can be suspended.
    static RESUME: Cell<Option<Function>> = Cell::default();
}

#[wasm_bindgen]
extern "C" {
    /// The build gives `run_work` this name. Only a call from JavaScript gets a stack that can be suspended.
    #[wasm_bindgen(js_name = runWork)]
    fn run_work_from_outside() -> Promise;

    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(task: &Function, ms: f64) -> JsValue;

    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);

    /// Unlike a timer of 0 ms, it is never held back to 4.
    #[wasm_bindgen(js_namespace = scheduler, js_name = postTask)]
    fn post_task(task: &Function) -> Promise;
}

#[wasm_bindgen(jspi)]
pub fn run_work() {
    // Lets the caller return first. Otherwise it would at the first change of stack in `stacks.js`, and move the stack
    // pointer back above frames that are in use.
    let _ = js_sys::futures::jspi_block_on_promise(&Promise::resolve(&JsValue::UNDEFINED));
    WORK.take().into_iter().for_each(|work| work());
}

/// Runs `work` where it may call [`block_on`]. The error is what the browser threw through it, past Rust.
pub async fn allow_blocking(work: impl FnOnce() + 'static) -> Result<(), JsValue> {
    WORK.set(Some(Box::new(work)));
    JsFuture::from(run_work_from_outside()).await.map(drop)
}

struct Resume;

impl Wake for Resume {
    fn wake(self: Arc<Self>) {
        RESUME.take().map(|resume| resume.call0(&JsValue::UNDEFINED));
    }
}

pub fn block_on(mut future: Pin<&mut dyn Future<Output = ()>>, limit_ms: f64) {
    let (waker, deadline_ms) = (Arc::new(Resume).into(), now_ms() + limit_ms);
    let mut has_waited = false;
    loop {
        let mut resume = None;
        let woken = Promise::new(&mut |resolve, _| resume = Some(resolve));
        RESUME.set(resume.clone());
        let is_done = future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready();
        let left_ms = deadline_ms - now_ms();
        let Some(resume) = resume.filter(|_| !is_done && (left_ms > 0.0 || !has_waited)) else { return };
        deskhand_worker::send_now();
        let timer =
            (left_ms > 0.0 && left_ms.is_finite()).then(|| set_timeout(&resume, left_ms.ceil().min(i32::MAX.into())));
        if left_ms <= 0.0 {
            drop(post_task(&resume));
        }
        let _ = js_sys::futures::jspi_block_on_promise(&woken);
        timer.inspect(clear_timeout);
        has_waited = true;
    }
}
