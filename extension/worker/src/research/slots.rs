//! A limit on how many pages load at once.

use std::cell::Cell;

use crate::chrome;

const POLL_MS: u32 = 10;

/// How many are free.
pub struct Slots(Cell<usize>);

/// Dropping it frees the slot.
pub struct Slot<'a>(&'a Slots);

impl Slots {
    pub fn new(count: usize) -> Self {
        Self(Cell::new(count))
    }

    pub async fn take(&self) -> Slot<'_> {
        while self.0.get() == 0 {
            chrome::sleep(POLL_MS).await;
        }
        self.0.set(self.0.get() - 1);
        Slot(self)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.0.0.set(self.0.0.get() + 1);
    }
}
