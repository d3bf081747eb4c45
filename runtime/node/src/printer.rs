//! Stdout and stderr. A write crosses two workers, so those that come close together go as one, and the script
//! waits only when it is far ahead of its reader.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use deskhand_process::{ParentError, ParentOp, System};
use futures::FutureExt;
use futures::future::LocalBoxFuture;

use crate::Host;
use crate::scheduler::finish;

const BATCH_BYTES: usize = 64 << 10;
const BATCH_MS: f64 = 4.0;
/// So many writes go at once before batching begins. A few lines then never wait behind a long built-in call, during
/// which QuickJS raises no interrupt.
const UNBATCHED_WRITES: u32 = 16;
const MAX_BYTES_AHEAD: usize = 256 << 10;
const MAX_WRITES_AHEAD: usize = 1024;

struct Sent {
    descriptor: u32,
    length: usize,
    reply: LocalBoxFuture<'static, Option<ParentError>>,
}

pub struct Printer {
    system: Rc<dyn System>,
    host: Rc<dyn Host>,
    unsent: RefCell<Vec<(u32, Vec<u8>)>>,
    unsent_bytes: Cell<usize>,
    sent_at_ms: Cell<f64>,
    /// How many writes have come without a pause.
    burst: Cell<u32>,
    printed_at_ms: Cell<f64>,
    unanswered: RefCell<VecDeque<Sent>>,
    unanswered_bytes: Cell<usize>,
    /// What the next write to stdout or stderr is to report.
    errors: [Cell<Option<ParentError>>; 2],
}

impl Printer {
    pub fn new(system: Rc<dyn System>, host: Rc<dyn Host>) -> Self {
        Self {
            system,
            host,
            unsent: RefCell::default(),
            unsent_bytes: Cell::new(0),
            sent_at_ms: Cell::new(0.0),
            burst: Cell::new(0),
            printed_at_ms: Cell::new(0.0),
            unanswered: RefCell::default(),
            unanswered_bytes: Cell::new(0),
            errors: Default::default(),
        }
    }

    pub fn print(&self, descriptor: u32, bytes: Vec<u8>) -> Result<(), ParentError> {
        self.unsent_bytes.set(self.unsent_bytes.get() + bytes.len());
        match &mut *self.unsent.borrow_mut() {
            unsent if unsent.last().is_none_or(|(last, _)| *last != descriptor) => unsent.push((descriptor, bytes)),
            unsent => unsent.last_mut().into_iter().for_each(|(_, earlier)| earlier.extend_from_slice(&bytes)),
        }
        let now_ms = self.host.now_ms();
        let has_paused = now_ms - self.printed_at_ms.replace(now_ms) >= BATCH_MS;
        self.burst.set(if has_paused { 1 } else { self.burst.get().saturating_add(1) });
        if self.burst.get() <= UNBATCHED_WRITES || self.unsent_bytes.get() >= BATCH_BYTES || self.is_due(now_ms) {
            self.send();
            self.host.send_requests();
        }
        self.collect_replies(MAX_BYTES_AHEAD, MAX_WRITES_AHEAD);
        self.error_of(descriptor).take().map_or(Ok(()), Err)
    }

    pub fn send_if_due(&self) {
        if self.unsent_bytes.get() > 0 && self.is_due(self.host.now_ms()) {
            self.send();
            self.host.send_requests();
        }
    }

    pub fn send(&self) {
        if self.unsent_bytes.take() > 0 {
            self.sent_at_ms.set(self.host.now_ms());
        }
        for (descriptor, bytes) in self.unsent.take() {
            let (system, length) = (self.system.clone(), bytes.len());
            let mut reply = async move { system.parent(ParentOp::Write(descriptor, bytes)).await.err() }.boxed_local();
            match (&mut reply).now_or_never() {
                Some(error) => self.note(descriptor, error),
                None => {
                    self.unanswered_bytes.set(self.unanswered_bytes.get() + length);
                    self.unanswered.borrow_mut().push_back(Sent { descriptor, length, reply });
                }
            }
        }
    }

    /// Waits until all has been written.
    pub fn drain(&self) {
        self.send();
        self.collect_replies(0, 0);
    }

    fn is_due(&self, now_ms: f64) -> bool {
        now_ms - self.sent_at_ms.get() >= BATCH_MS
    }

    /// Takes the replies that have come, and waits for more while too much is unanswered.
    fn collect_replies(&self, max_bytes: usize, max_writes: usize) {
        let mut unanswered = self.unanswered.borrow_mut();
        while let Some(mut oldest) = unanswered.pop_front() {
            let error = match (&mut oldest.reply).now_or_never() {
                Some(error) => error,
                None if self.unanswered_bytes.get() > max_bytes || unanswered.len() >= max_writes => {
                    finish(&*self.host, &mut oldest.reply)
                }
                None => return unanswered.push_front(oldest),
            };
            self.unanswered_bytes.set(self.unanswered_bytes.get() - oldest.length);
            self.note(oldest.descriptor, error);
        }
    }

    fn note(&self, descriptor: u32, error: Option<ParentError>) {
        if error.is_some() {
            self.error_of(descriptor).set(error);
        }
    }

    fn error_of(&self, descriptor: u32) -> &Cell<Option<ParentError>> {
        &self.errors[usize::from(descriptor == 2)]
    }
}
