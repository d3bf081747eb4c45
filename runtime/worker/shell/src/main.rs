use std::rc::Rc;

use async_trait::async_trait;
use js_sys::{Date, Intl, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// The most that `getRandomValues` gives at once.
const RANDOM_BYTES: usize = 65_536;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &Uint8Array);

    /// Unlike a timer of 0 ms, it is never held back to 4.
    #[wasm_bindgen(js_namespace = scheduler, js_name = postTask)]
    fn post_task(task: &js_sys::Function) -> Promise;
}

struct Browser;

#[async_trait(?Send)]
impl deskhand_shell::Host for Browser {
    fn now_ms(&self) -> u64 {
        Date::now() as u64
    }

    async fn sleep(&self, ms: u32) {
        if ms == 0 {
            drop(JsFuture::from(Promise::new(&mut |resolve, _| drop(post_task(&resolve)))).await);
        } else {
            gloo_timers::future::TimeoutFuture::new(ms.min(i32::MAX as u32)).await;
        }
    }

    fn time_zone(&self) -> String {
        let options = Intl::DateTimeFormat::default().resolved_options();
        Reflect::get(&options, &"timeZone".into())
            .ok()
            .and_then(|zone| zone.as_string())
            .unwrap_or_else(|| "UTC".into())
    }

    fn random(&self, bytes: &mut [u8]) {
        for part in bytes.chunks_mut(RANDOM_BYTES) {
            let random = Uint8Array::new_with_length(part.len() as u32);
            fill_randomly(&random);
            random.copy_to(part);
        }
    }
}

fn main() {
    deskhand_worker::serve(async |job, system| deskhand_shell::run(&job, system, Rc::new(Browser)).await);
}
