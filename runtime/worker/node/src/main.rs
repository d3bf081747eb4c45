#[cfg(target_family = "wasm")]
mod clock;
mod suspension;

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_node::{Builtins, Failure};
use deskhand_process::{Job, Output, System};
use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

/// The most that `getRandomValues` gives at once.
const RANDOM_BYTES: usize = 65_536;

thread_local! {
    static BUILTINS: RefCell<Option<Rc<Builtins>>> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &Uint8Array);

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn now_ms() -> f64;

    /// From `glue.js`, like the next.
    #[wasm_bindgen(js_name = setTimeZone)]
    fn set_time_zone(name: Option<&str>);

    #[wasm_bindgen(catch, js_name = borrow)]
    async fn call_service(service: &str, json: &str, bytes: Uint8Array) -> Result<JsValue, JsValue>;
}

struct Browser;

#[async_trait(?Send)]
impl deskhand_node::Host for Browser {
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>, limit_ms: f64) {
        suspension::block_on(future, limit_ms);
    }

    fn send_requests(&self) {
        deskhand_worker::send_now();
    }

    fn now_ms(&self) -> f64 {
        now_ms()
    }

    fn set_time_zone(&self, name: Option<&str>) {
        set_time_zone(name);
    }

    fn random(&self, bytes: &mut [u8]) {
        for part in bytes.chunks_mut(RANDOM_BYTES) {
            let random = Uint8Array::new_with_length(part.len() as u32);
            fill_randomly(&random);
            random.copy_to(part);
        }
    }

    async fn borrow(&self, service: &str, json: &str, bytes: Vec<u8>) -> Result<(String, Vec<u8>), Failure> {
        // A service may be slow, and holds the thread meanwhile.
        self.send_requests();
        let answer = call_service(service, json, bytes.as_slice().into()).await.map_err(|error| failure_of(&error))?;
        let answer: Array = answer.unchecked_into();
        Ok((answer.get(0).as_string().unwrap_or_default(), answer.get(1).unchecked_into::<Uint8Array>().to_vec()))
    }
}

fn failure_of(error: &JsValue) -> Failure {
    let field = |name: &str| Reflect::get(error, &name.into()).ok()?.as_string();
    Failure::new(field("code").unwrap_or_else(|| "EIO".into()), field("message").unwrap_or_else(|| "it failed".into()))
}

async fn builtins(system: &dyn System) -> Option<Rc<Builtins>> {
    if BUILTINS.with_borrow(Option::is_none) {
        BUILTINS.set(Some(Rc::new(Builtins::parse(&system.asset("builtins").await?).ok()?)));
    }
    BUILTINS.with_borrow(Clone::clone)
}

async fn run(job: Job, system: Rc<dyn System>) -> Output {
    let Some(builtins) = builtins(&*system).await else {
        return Output::failure(126, "node: could not be loaded. Check the connection, or reload Deskhand\n");
    };
    let output = Rc::new(Cell::new(Output::default()));
    let kept = output.clone();
    let work = move || kept.set(deskhand_node::run(&job, system, Rc::new(Browser), &builtins));
    if let Err(error) = suspension::allow_blocking(work).await {
        let cause = match failure_of(&error).message {
            message if message.contains("call stack") => {
                "the browser's stack overflowed, on code or data that is nested too deeply".into()
            }
            message => message,
        };
        return deskhand_worker::crash(cause).await;
    }
    output.take()
}

fn main() {
    deskhand_worker::serve(run);
}
