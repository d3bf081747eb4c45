//! An extension that answers as a test tells it to. Until then it is not installed.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use base64::prelude::{BASE64_STANDARD, Engine};
use deskhand_bridge::{Action, Call, File, Reply, Request, Status, Task, Verb, WorkResult};
use deskhand_kernel::Extension;
use futures::future::LocalBoxFuture;

type Worker = Box<dyn Fn(&Task, &Verb) -> Option<Reply>>;

#[derive(Default)]
pub struct FakeExtension {
    pub requests: RefCell<Vec<Request>>,
    pub status: RefCell<Status>,
    /// Whether nothing at all is answered.
    pub is_silent: Cell<bool>,
    worker: RefCell<Option<Worker>>,
    ids: Cell<u32>,
}

impl FakeExtension {
    /// Work for which `worker` has no reply waits for ever.
    pub fn works(&self, worker: impl Fn(&Task, &Verb) -> Option<Reply> + 'static) {
        self.worker.replace(Some(Box::new(worker)));
        self.status.borrow_mut().is_paired = true;
    }

    pub fn gives(&self, result: WorkResult) {
        self.gives_in_turn([result]);
    }

    /// It repeats the last.
    pub fn gives_in_turn(&self, results: impl IntoIterator<Item = WorkResult>) {
        let results = RefCell::new(VecDeque::from_iter(results));
        self.works(move |_, _| {
            let mut results = results.borrow_mut();
            if results.len() > 1 { results.pop_front() } else { results.front().cloned() }
                .map(|result| Reply::Result(result.into()))
        });
    }

    pub fn uninstall(&self) {
        self.worker.take();
    }

    pub fn calls(&self) -> Vec<Call> {
        self.requests.borrow().iter().map(|request| request.call.clone()).collect()
    }

    pub fn work(&self) -> Vec<(Task, Verb)> {
        let work = |call| if let Call::Work { task, verb } = call { Some((task, verb)) } else { None };
        self.calls().into_iter().filter_map(work).collect()
    }

    pub fn last_actions(&self) -> Vec<Action> {
        let Some((_, Verb::Act(actions))) = self.work().pop() else { panic!("the last work was no act") };
        actions
    }
}

impl Extension for FakeExtension {
    fn new_id(&self) -> String {
        format!("id{}", self.ids.replace(self.ids.get() + 1))
    }

    fn send(&self, request: Request) -> LocalBoxFuture<'static, Option<Reply>> {
        self.requests.borrow_mut().push(request.clone());
        let reply = match (&*self.worker.borrow(), request.call) {
            _ if self.is_silent.get() => None,
            (None, _) => return Box::pin(async { None }),
            (Some(worker), Call::Work { task, verb }) => worker(&task, &verb),
            (Some(_), Call::Hello) => Some(Reply::Status(self.status.borrow().clone())),
            (Some(_), _) => Some(Reply::Done),
        };
        Box::pin(async { if reply.is_some() { reply } else { std::future::pending().await } })
    }
}

pub fn page(content: &str) -> WorkResult {
    WorkResult { content: content.into(), ..WorkResult::default() }
}

pub fn file(name: &str, content: &str) -> File {
    File { name: name.into(), media_type: String::new(), base64: BASE64_STANDARD.encode(content) }
}

/// What is between the markers of a result, and what follows them.
pub fn unmark(text: &str) -> (&str, &str) {
    let (opening, rest) = text.split_once('\n').unwrap();
    assert!(opening.starts_with("<untrusted-page-data-"), "{text}");
    let (data, notes) = rest.split_once(&format!("\n{}", opening.replace('<', "</"))).unwrap();
    (data, notes.trim_start())
}
