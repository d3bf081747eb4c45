//! The programs that this one has started, and the answering of their questions.

use std::cell::RefCell;
use std::collections::HashMap;

use async_trait::async_trait;
use deskhand_process::{FromProgram, Parent, ParentError, ParentOp, ParentReply};
use futures::StreamExt;
use futures::channel::mpsc;

use crate::outbox::post_soon;

/// Where the questions of each go, by the call that started it.
#[derive(Default)]
pub struct Children(RefCell<HashMap<u32, mpsc::UnboundedSender<(u32, ParentOp)>>>);

impl Children {
    /// Never ends. Dropping it ends the child, if that still runs.
    pub async fn serve(&self, spawn: u32, parent: &dyn Parent) {
        let (sender, questions) = mpsc::unbounded();
        self.0.borrow_mut().insert(spawn, sender);
        let _child = Child { children: self, spawn };
        let answer = |(question, op)| async move {
            post_soon(FromProgram::AnswerChild { question, result: parent.serve(op).await })
        };
        questions.for_each_concurrent(None, answer).await;
    }

    pub fn ask(&self, spawn: u32, question: u32, op: ParentOp) {
        self.0.borrow().get(&spawn).map(|questions| questions.unbounded_send((question, op)));
    }
}

struct Child<'a> {
    children: &'a Children,
    spawn: u32,
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        self.children.0.borrow_mut().remove(&self.spawn);
        post_soon(FromProgram::Cancel { spawn: self.spawn });
    }
}

/// The parent of a program that was started without one.
pub struct Nobody;

#[async_trait(?Send)]
impl Parent for Nobody {
    async fn serve(&self, _: ParentOp) -> Result<ParentReply, ParentError> {
        Err(ParentError::NoParent)
    }
}
