//! The memory budget. QuickJS's own limit leaves no trace of having been met, and a script could carry on past it.

use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;

use rquickjs::allocator::{Allocator, RustAllocator};

pub const BUDGET_BYTES: usize = 1536 << 20;

#[derive(Default)]
pub struct Usage {
    pub bytes: Cell<usize>,
    pub is_exhausted: Cell<bool>,
}

pub struct Budgeted(pub Rc<Usage>);

#[allow(unsafe_code)]
impl Budgeted {
    /// Replaces a block of `old` bytes by the one that `allocate` gives, if `new` bytes are within the budget.
    fn resize(&self, old: usize, new: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let others = self.0.bytes.get() - old;
        let block = if others.saturating_add(new) <= BUDGET_BYTES { allocate() } else { null_mut() };
        if !block.is_null() {
            // SAFETY: `RustAllocator` has just made the block.
            self.0.bytes.set(others + unsafe { RustAllocator::usable_size(block) });
        } else if new > 0 {
            self.0.is_exhausted.set(true);
        }
        block
    }
}

// SAFETY: every block comes from `RustAllocator` and goes back to it, under the same contract.
#[allow(unsafe_code)]
unsafe impl Allocator for Budgeted {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        self.resize(0, size, || RustAllocator.alloc(size))
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        self.resize(0, count.saturating_mul(size), || RustAllocator.calloc(count, size))
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        self.0.bytes.set(self.0.bytes.get() - unsafe { Self::usable_size(block) });
        unsafe { RustAllocator.dealloc(block) }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(size);
        }
        self.resize(unsafe { Self::usable_size(block) }, size, || unsafe { RustAllocator.realloc(block, size) })
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        unsafe { RustAllocator::usable_size(block) }
    }
}
