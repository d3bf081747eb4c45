//! Messages for the engine, gathered so that those of one moment go as one post.

use std::cell::RefCell;

use deskhand_process::{Channel, FromProgram};
use js_sys::{Array, Uint8Array};

const MAX_UNSENT_BYTES: usize = 256 << 10;

thread_local! {
    static UNSENT: RefCell<Vec<FromProgram>> = RefCell::default();
}

pub fn post(message: FromProgram) {
    let mut messages = take();
    messages.push(message);
    send(&messages);
}

/// Posts once the running task has to wait.
pub fn post_soon(message: FromProgram) {
    UNSENT.with_borrow_mut(|unsent| {
        if unsent.is_empty() {
            wasm_bindgen_futures::spawn_local(async { send_now() });
        }
        unsent.push(message);
    });
}

/// For a program that is not about to wait.
pub fn send_now() {
    send(&take());
}

pub fn print(channel: Channel, bytes: &[u8]) {
    let joined = UNSENT.with_borrow_mut(|unsent| match unsent.last_mut() {
        Some(FromProgram::Print(last, earlier)) if *last == channel => {
            earlier.extend_from_slice(bytes);
            Some(earlier.len())
        }
        _ => None,
    });
    match joined {
        None => post_soon(FromProgram::Print(channel, bytes.into())),
        Some(MAX_UNSENT_BYTES..) => send_now(),
        Some(_) => {}
    }
}

/// A panic is posted too, and may have struck while the list was borrowed.
fn take() -> Vec<FromProgram> {
    UNSENT.with(|unsent| unsent.try_borrow_mut().map(|mut unsent| std::mem::take(&mut *unsent)).unwrap_or_default())
}

fn send(messages: &[FromProgram]) {
    if !messages.is_empty()
        && let Ok(bytes) = postcard::to_stdvec(messages)
    {
        let bytes = Uint8Array::from(bytes.as_slice());
        let _ = crate::scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer()));
    }
}
