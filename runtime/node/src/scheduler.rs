//! Carries out operations, either while the script waits or beside it.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;

use deskhand_process::{FileErrorKind, FileOp, FileReply, ParentOp, ParentReply, System};
use futures::future::LocalBoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};

use crate::Host;
use crate::operations::{Failure, Operation, Reply};
use crate::printer::Printer;

type Outcome = Result<Reply, Failure>;

pub struct Scheduler {
    system: Rc<dyn System>,
    host: Rc<dyn Host>,
    pub printer: Printer,
    last_id: Cell<u32>,
    running: RefCell<FuturesUnordered<LocalBoxFuture<'static, (u32, Outcome)>>>,
    finished: RefCell<Vec<(u32, Outcome)>>,
}

/// Blocks for as long as it takes.
pub fn finish<T>(host: &dyn Host, future: impl Future<Output = T>) -> T {
    let (mut future, mut result) = (pin!(future), None);
    loop {
        host.block_on(pin!(async { result = Some(future.as_mut().await) }), f64::INFINITY);
        if let Some(result) = result {
            return result;
        }
    }
}

impl Scheduler {
    pub fn new(system: Rc<dyn System>, host: Rc<dyn Host>) -> Self {
        let printer = Printer::new(system.clone(), host.clone());
        Self { system, host, printer, last_id: Cell::new(0), running: RefCell::default(), finished: RefCell::default() }
    }

    pub fn call(&self, operation: Operation) -> Outcome {
        if let Operation::Parent(ParentOp::Write(descriptor @ (1 | 2), bytes)) = operation {
            self.printer.print(descriptor, bytes)?;
            return Ok(Reply::Parent(ParentReply::Done));
        }
        finish(&*self.host, self.perform(operation))
    }

    pub fn start(&self, operation: Operation) -> u32 {
        let id = self.last_id.get().wrapping_add(1);
        self.last_id.set(id);
        // The first poll makes the request, which keeps it ahead of later ones.
        let mut future = self.perform(operation).map(move |outcome| (id, outcome)).boxed_local();
        match (&mut future).now_or_never() {
            Some(finished) => self.finished.borrow_mut().push(finished),
            None => self.running.borrow_mut().push(future),
        }
        id
    }

    pub fn wait(&self, limit_ms: f64) -> Vec<(u32, Outcome)> {
        let (mut running, mut finished) = (self.running.borrow_mut(), self.finished.take());
        let limit_ms = if finished.is_empty() { limit_ms } else { 0.0 };
        if limit_ms > 0.0 || !running.is_empty() {
            self.printer.send();
            let first = async {
                match running.next().await {
                    Some(first) => finished.push(first),
                    None => std::future::pending().await,
                }
            };
            self.host.block_on(pin!(first), limit_ms);
            finished.extend(std::iter::from_fn(|| running.next().now_or_never().flatten()));
        }
        finished
    }

    fn perform(&self, operation: Operation) -> LocalBoxFuture<'static, Outcome> {
        match operation {
            // A child may share stdout, and must write after what has been printed.
            Operation::Parent(ParentOp::Launch(_)) => self.printer.drain(),
            _ => self.printer.send(),
        }
        let (system, host) = (self.system.clone(), self.host.clone());
        Box::pin(async move {
            Ok(match operation {
                Operation::File(op @ FileOp::Stat(_)) => Reply::File(match system.file(op).await {
                    Err(error) if matches!(error.kind, FileErrorKind::NotFound | FileErrorKind::NotDir) => {
                        FileReply::Done
                    }
                    result => result?,
                }),
                Operation::File(op) => Reply::File(system.file(op).await?),
                Operation::Parent(op) => Reply::Parent(system.parent(op).await?),
                Operation::Fetch(request) => Reply::Fetched(system.fetch(request).await?),
                Operation::Borrow { service, json, bytes } => {
                    Reply::Borrowed(host.borrow(&service, &json, bytes).await?)
                }
            })
        })
    }
}
