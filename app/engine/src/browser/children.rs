//! The programs that one worker has started. Workers cannot reach each other, so their questions pass through here.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use async_trait::async_trait;
use deskhand_process::{Job, Output, Parent, ParentError, ParentOp, ParentReply, System, ToProgram};
use futures::channel::{mpsc, oneshot};
use futures::future::{AbortHandle, Abortable};

type Answer = Result<ParentReply, ParentError>;

pub struct Children {
    /// By the call that started each.
    running: RefCell<HashMap<u32, AbortHandle>>,
    questions: mpsc::UnboundedSender<ToProgram>,
    asked: Cell<u32>,
    /// With the call that started the asker.
    unanswered: RefCell<HashMap<u32, (u32, oneshot::Sender<Answer>)>>,
}

impl Children {
    /// Also gives their questions, which are for the worker.
    pub fn new() -> (Self, mpsc::UnboundedReceiver<ToProgram>) {
        let (questions, asked) = mpsc::unbounded();
        (Self { running: RefCell::default(), questions, asked: Cell::new(0), unanswered: RefCell::default() }, asked)
    }

    /// It can be cancelled before its first poll, as one post may hold both messages.
    pub fn spawn<'a>(&'a self, spawn: u32, job: Job, system: &'a dyn System) -> impl Future<Output = Output> + 'a {
        let (handle, registration) = AbortHandle::new_pair();
        self.running.borrow_mut().insert(spawn, handle);
        async move {
            let output = Abortable::new(system.spawn_child(job, &Relay { children: self, spawn }), registration).await;
            self.running.borrow_mut().remove(&spawn);
            self.unanswered.borrow_mut().retain(|_, (asker, _)| *asker != spawn);
            // Nothing waits for the output of a cancelled program.
            output.unwrap_or_default()
        }
    }

    pub fn cancel(&self, spawn: u32) {
        self.running.borrow().get(&spawn).inspect(|handle| handle.abort());
    }

    pub fn answer(&self, question: u32, answer: Answer) {
        self.unanswered.borrow_mut().remove(&question).map(|(_, sender)| sender.send(answer));
    }
}

struct Relay<'a> {
    children: &'a Children,
    spawn: u32,
}

#[async_trait(?Send)]
impl Parent for Relay<'_> {
    async fn serve(&self, op: ParentOp) -> Answer {
        let Self { children, spawn } = *self;
        let (question, (sender, answer)) = (children.asked.get(), oneshot::channel());
        children.asked.set(question.wrapping_add(1));
        children.unanswered.borrow_mut().insert(question, (spawn, sender));
        let _ = children.questions.unbounded_send(ToProgram::ChildAsks { spawn, question, op });
        answer.await.unwrap_or(Err(ParentError::NoParent))
    }
}
