//! A count of the bytes in strings and arrays. All the awks of a thread share it, as they share the memory.

use std::cell::Cell;

use deskhand_shell_kit::{Failure, MAX_HELD_BYTES};

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
}

pub fn hold(bytes: usize) {
    HELD.set(HELD.get() + bytes);
}

pub fn release(bytes: usize) {
    HELD.set(HELD.get() - bytes);
}

/// Fails if `more` bytes would not fit.
#[inline]
pub fn check(more: usize) -> Result<(), Failure> {
    if HELD.get().saturating_add(more) > MAX_HELD_BYTES { Err(exhausted()) } else { Ok(()) }
}

#[cold]
fn exhausted() -> Failure {
    Failure::too_large("what the program holds in strings and arrays")
}
