//! What all the shell processes of one run share, and the flat queue of tasks that runs them.
//!
//! Nested futures are polled and dropped by recursion. A task starts again from the bottom of the stack, and dropping
//! its handle only marks it, so no depth of shell recursion can overflow the native stack.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::{Rc, Weak};
use std::task::Poll;

use deskhand_shell_kit::{Command, Machine};
use futures::future::{LocalBoxFuture, RemoteHandle, select};
use futures::stream::FuturesUnordered;
use futures::task::AtomicWaker;
use futures::{FutureExt, StreamExt};

use crate::Shell;
use crate::expand::Patterns;
use crate::interpreter::Flow;
use crate::limits::GRACE_MS;

const FIRST_PID: u32 = 1000;

pub struct Shared {
    pub commands: BTreeMap<&'static str, Command>,
    pub advice: fn(&str) -> Option<&'static str>,
    pub patterns: Patterns,
    machine: Rc<Machine>,
    spawned: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
    processes: RefCell<HashMap<u32, Weak<Process>>>,
    next_pid: Cell<u32>,
    /// The text of each job that runs with nothing waiting for it.
    background: RefCell<BTreeMap<u32, String>>,
    settling: AtomicWaker,
    /// Why everything must end.
    stopped: OnceCell<String>,
}

/// The side of a shell process that others can reach.
pub struct Process {
    pub pid: u32,
    pub signals: RefCell<Vec<u8>>,
    pub waker: AtomicWaker,
    shared: Weak<Shared>,
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(shared) = self.shared.upgrade() {
            shared.processes.borrow_mut().remove(&self.pid);
        }
    }
}

impl Shared {
    pub fn new(shell: Shell, machine: Rc<Machine>) -> Rc<Self> {
        Rc::new(Self {
            commands: shell.commands.into_iter().map(|command| (command.name, command)).collect(),
            advice: shell.advice,
            patterns: Patterns::default(),
            // Scripts name scratch files after `$$`, so it differs from run to run.
            next_pid: Cell::new(machine.clone().random().u32(FIRST_PID..30 * FIRST_PID)),
            machine,
            spawned: RefCell::default(),
            processes: RefCell::default(),
            background: RefCell::default(),
            settling: AtomicWaker::new(),
            stopped: OnceCell::new(),
        })
    }

    /// Runs `main` and every task. The tasks that are left when it ends are dropped.
    pub async fn drive<T>(&self, main: impl Future<Output = T>) -> T {
        /// Tasks that have not started hold `Shared`, which would otherwise keep itself alive.
        struct Unstarted<'a>(&'a Shared);
        impl Drop for Unstarted<'_> {
            fn drop(&mut self) {
                self.0.spawned.take();
            }
        }
        let (_unstarted, mut main, mut tasks) = (Unstarted(self), Box::pin(main), FuturesUnordered::new());
        poll_fn(|context| {
            if let Poll::Ready(result) = main.as_mut().poll(context) {
                return Poll::Ready(result);
            }
            loop {
                tasks.extend(self.spawned.take());
                let has_ended_one = matches!(tasks.poll_next_unpin(context), Poll::Ready(Some(())));
                if !has_ended_one && self.spawned.borrow().is_empty() {
                    return Poll::Pending;
                }
            }
        })
        .await
    }

    /// Dropping the handle ends the task.
    pub fn spawn<T: 'static>(&self, task: impl Future<Output = T> + 'static) -> RemoteHandle<T> {
        let (task, handle) = task.remote_handle();
        self.spawned.borrow_mut().push(Box::pin(task));
        handle
    }

    pub fn spawn_in_background(self: &Rc<Self>, pid: u32, text: String, task: impl Future<Output = ()> + 'static) {
        let shared = self.clone();
        self.background.borrow_mut().insert(pid, text);
        self.spawned.borrow_mut().push(Box::pin(task.map(move |()| {
            shared.background.borrow_mut().remove(&pid);
            shared.settling.wake();
        })));
    }

    /// Gives background jobs a moment to end, then says what was cut short.
    pub async fn settle(&self) -> String {
        let idle = poll_fn(|context| {
            self.settling.register(context.waker());
            if self.background.borrow().is_empty() || self.is_stopped() { Poll::Ready(()) } else { Poll::Pending }
        });
        self.within_grace(idle).await;
        let jobs = self.background.borrow();
        match (self.stopped.get(), jobs.values().next()) {
            (Some(reason), _) => reason.clone(),
            (None, None) => String::new(),
            (None, Some(first)) => {
                let first: String = first.lines().next().unwrap_or_default().chars().take(80).collect();
                let more = if jobs.len() > 1 { format!(" and {} more", jobs.len() - 1) } else { String::new() };
                format!("bash: ended `{first}'{more}: a background job cannot outlive its script. Add `wait'\n")
            }
        }
    }

    pub async fn within_grace(&self, work: impl Future) {
        select(pin!(work), pin!(async { self.machine.host.sleep(GRACE_MS).await })).await;
    }

    pub fn new_process(self: &Rc<Self>) -> Rc<Process> {
        let pid = self.next_pid.replace(self.next_pid.get().wrapping_add(1));
        let (signals, waker) = Default::default();
        let process = Rc::new(Process { pid, signals, waker, shared: Rc::downgrade(self) });
        self.processes.borrow_mut().insert(pid, Rc::downgrade(&process));
        process
    }

    pub fn process(&self, pid: u32) -> Option<Rc<Process>> {
        self.processes.borrow().get(&pid)?.upgrade()
    }

    pub fn redirect_signals(&self, pid: u32, to: &Rc<Process>) {
        self.processes.borrow_mut().insert(pid, Rc::downgrade(to));
    }

    pub fn process_count(&self) -> usize {
        self.processes.borrow().len()
    }

    /// Ends every process. Ending only the one that is over a budget would let its parents try again without end.
    pub fn stop(&self, reason: String) -> Flow {
        if self.stopped.set(reason).is_ok() {
            self.processes.borrow().values().filter_map(Weak::upgrade).for_each(|process| process.waker.wake());
            self.settling.wake();
        }
        Flow::Stop
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.get().is_some()
    }
}
