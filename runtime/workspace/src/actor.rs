//! Who acts on the workspace, and which files they touch.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use deskhand_process::ShellState;

#[derive(Clone, Debug)]
pub struct Actor {
    /// A conversation's id, or [`Actor::USER`].
    pub author: String,
    pub turn: String,
    /// Where its shell was left.
    pub shell: Rc<RefCell<ShellState>>,
    pub(crate) touched: Rc<RefCell<Touched>>,
}

/// Absolute paths. What is deleted counts as written.
#[derive(Debug, Default)]
pub struct Touched {
    pub read: BTreeSet<String>,
    pub written: BTreeSet<String>,
}

impl Actor {
    pub const USER: &str = "user";

    pub fn new(author: &str, turn: &str) -> Self {
        Self { author: author.into(), turn: turn.into(), shell: Rc::default(), touched: Rc::default() }
    }

    pub fn is_model(&self) -> bool {
        self.author != Self::USER
    }

    pub fn has_written(&self) -> bool {
        !self.touched.borrow().written.is_empty()
    }

    /// What this actor and its clones have touched since the last call.
    pub fn take_touched(&self) -> Touched {
        self.touched.take()
    }

    pub fn note_read(&self, path: &str) {
        let mut touched = self.touched.borrow_mut();
        // Reading back what was just written tells nothing new.
        if !touched.written.contains(path) {
            touched.read.insert(path.into());
        }
    }

    pub(crate) fn note_written(&self, path: &str) {
        self.touched.borrow_mut().written.insert(path.into());
    }
}
