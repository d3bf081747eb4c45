//! The engine of `node`: QuickJS, and the host object of `js/host.d.ts` on which Node's built-in modules stand.
//!
//! A script waits for files without returning, so [`run`] is an ordinary function that blocks through its [`Host`].

mod arguments;
mod builtins;
mod codec;
mod encodings;
mod engine;
mod hasher;
mod hooks;
mod host_object;
mod memory;
mod operations;
mod printer;
mod quickjs;
mod scheduler;
mod scripts;

use std::pin::Pin;
use std::rc::Rc;

use async_trait::async_trait;
use deskhand_process::{Job, Output, System};
use rquickjs::{Context, Runtime};

pub use builtins::Builtins;
use engine::{Ending, Engine};
use memory::{BUDGET_BYTES, Budgeted, Usage};
pub use operations::Failure;

/// Node's status when it aborts.
const ABORTED: i32 = 134;

/// About 11,000 calls of a small function, as in Node. Native frames are larger, so there the same depth takes more.
/// In a browser that is far more than one stack holds: see `xtask/src/dist/stacks.rs`.
const STACK_BYTES: usize = if cfg!(target_family = "wasm") { 3 << 20 } else { 7 << 20 };

/// What the engine needs from its surroundings, beyond the [`System`].
#[async_trait(?Send)]
pub trait Host {
    /// Returns once the future is done, or the time is up. With a limit of 0 it still takes in what has arrived.
    fn block_on(&self, future: Pin<&mut dyn Future<Output = ()>>, limit_ms: f64);

    /// Sends off what has been asked of the [`System`], though the script is not about to wait.
    fn send_requests(&self) {}

    /// A clock that never goes back.
    fn now_ms(&self) -> f64;

    /// Sets the zone of C's `localtime_r`, by its name in `TZ`. `None` is the computer's own.
    fn set_time_zone(&self, name: Option<&str>);

    fn random(&self, bytes: &mut [u8]);

    /// Calls a service of `borrowed/`, with and for JSON and bytes.
    async fn borrow(&self, service: &str, json: &str, bytes: Vec<u8>) -> Result<(String, Vec<u8>), Failure>;
}

/// Runs `node`. What the script prints goes to the job's parent; the output holds only the engine's own failure.
pub fn run(job: &Job, system: Rc<dyn System>, host: Rc<dyn Host>, builtins: &Rc<Builtins>) -> Output {
    host.set_time_zone(job.env.iter().find_map(|(name, value)| (name == "TZ").then_some(value.as_str())));
    let usage = Rc::new(Usage::default());
    let context = Runtime::new_with_alloc(Budgeted(usage.clone())).and_then(|runtime| {
        runtime.set_max_stack_size(STACK_BYTES);
        Context::full(&runtime)
    });
    let ending = match context {
        Ok(context) => context.with(|ctx| Engine::new(ctx, system, host, builtins.clone(), usage).run(job)),
        Err(_) => Ending::OutOfMemory,
    };
    match ending {
        Ending::Exited(status) => Output { exit_code: status & 0xff, ..Output::default() },
        Ending::OutOfMemory => Output::failure(
            ABORTED,
            format!(
                "node: JavaScript heap out of memory: a script may use {} MB here. Work on less at a time\n",
                BUDGET_BYTES >> 20
            ),
        ),
        Ending::Failed(cause) => Output::failure(1, format!("node: {cause}\n")),
    }
}
