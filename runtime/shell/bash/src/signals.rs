//! Signals by name and number, and the traps that catch them.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use futures::future::LocalBoxFuture;

use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;

pub const NAMES: [&str; 35] = [
    "EXIT", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
    "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH",
    "IO", "PWR", "SYS", "DEBUG", "ERR", "RETURN",
];
pub const EXIT: u8 = 0;
pub const KILL: u8 = 9;
pub const PIPE: u8 = 13;
pub const TERM: u8 = 15;
/// This and those after it are only traps.
pub const DEBUG: u8 = 32;
pub const ERR: u8 = 33;
pub const RETURN: u8 = 34;

pub type Traps = Rc<BTreeMap<u8, Rc<str>>>;

pub fn number(name: &str) -> Option<u8> {
    if let Ok(number) = name.parse() {
        return (number < DEBUG).then_some(number);
    }
    let name = name.to_ascii_uppercase();
    NAMES.iter().position(|known| *known == name.strip_prefix("SIG").unwrap_or(&name)).map(|number| number as u8)
}

pub fn status(signal: u8) -> i32 {
    128 + i32::from(signal)
}

impl Interpreter {
    /// Waits, unless a signal or a budget ends the process first.
    pub async fn wait_for<T>(&self, work: impl Future<Output = T>) -> Ran<T> {
        let mut work = pin!(work);
        poll_fn(|context| {
            if let Poll::Ready(result) = work.as_mut().poll(context) {
                return Poll::Ready(Ok(result));
            }
            self.process.waker.register(context.waker());
            self.must_end().map_or(Poll::Pending, |flow| Poll::Ready(Err(flow)))
        })
        .await
    }

    fn must_end(&self) -> Option<Flow> {
        if self.shared.is_stopped() {
            return Some(Flow::Stop);
        }
        let is_harmless = |signal: &u8| matches!(signal, 17..=23 | 28);
        let is_fatal = |signal: &u8| *signal == KILL || !(self.traps.contains_key(signal) || is_harmless(signal));
        self.process.signals.borrow().iter().copied().find(is_fatal).map(Flow::Killed)
    }

    /// A signal that has come, and has a trap to run.
    pub fn caught_signal(&self) -> Option<u8> {
        let is_caught = |signal: &u8| self.traps.get(signal).is_some_and(|trap| !trap.is_empty());
        self.process.signals.borrow().iter().copied().find(is_caught)
    }

    pub fn needs_attention(&self) -> bool {
        !self.outbox.is_empty() || !self.process.signals.borrow().is_empty() || self.shared.is_stopped()
    }

    /// Sends waiting output, and acts on signals.
    pub fn attend(&mut self) -> LocalBoxFuture<'_, Ran<()>> {
        Box::pin(async {
            self.deliver().await?;
            if let Some(flow) = self.must_end() {
                return Err(flow);
            }
            for signal in self.process.signals.take() {
                self.run_trap(signal).await?;
            }
            Ok(())
        })
    }

    pub fn run_trap(&mut self, signal: u8) -> LocalBoxFuture<'_, Ran<()>> {
        Box::pin(async move {
            let bit = 1 << signal;
            let is_barred = self.running_traps & bit != 0;
            let Some(script) = self.traps.get(&signal).cloned().filter(|_| !is_barred) else { return Ok(()) };
            let (status, line, statuses) = (self.status, self.line, self.pipe_statuses.clone());
            let outer = self.status_before_trap.replace(status);
            self.running_traps |= bit;
            let ran = self.run_script(&script, if signal >= DEBUG { line } else { 1 }, "trap").await;
            self.running_traps &= !bit;
            (self.status, self.line, self.pipe_statuses, self.status_before_trap) = (status, line, statuses, outer);
            ran.map(drop)
        })
    }

    pub fn is_inherited(&self, trap: u8) -> bool {
        match trap {
            ERR => self.options.has(Flag::ERRTRACE),
            DEBUG | RETURN => self.options.has(Flag::FUNCTRACE),
            _ => false,
        }
    }

    pub fn traps_of_subshell(&self) -> Traps {
        let kept = self.traps.iter().filter(|(signal, script)| script.is_empty() || self.is_inherited(**signal));
        Rc::new(kept.map(|(signal, script)| (*signal, script.clone())).collect())
    }

    /// Ends the process: runs its `EXIT` trap and gives its status.
    pub async fn finish(&mut self, ending: Ran) -> i32 {
        self.status = self.status_of(ending);
        self.process.signals.take();
        if self.traps.contains_key(&EXIT) && !matches!(ending, Err(Flow::Stop | Flow::Killed(KILL))) {
            self.ignores_errors = false;
            if let Err(flow) = self.run_trap(EXIT).await {
                self.status = self.status_of(Err(flow));
            }
            Rc::make_mut(&mut self.traps).remove(&EXIT);
        }
        let _ = self.deliver().await;
        self.status
    }

    fn status_of(&self, ending: Ran) -> i32 {
        let is_top = self.subshells == 0 && self.options.has(Flag::COMMAND);
        match ending {
            Ok(status) | Err(Flow::Exit(status) | Flow::Return(status) | Flow::Refused(status)) => status,
            Err(Flow::Break(_) | Flow::Continue(_)) => 0,
            Err(Flow::Killed(signal)) => status(signal),
            Err(Flow::Fatal) if is_top && !self.options.has(Flag::ERREXIT) => 127,
            Err(Flow::Fatal | Flow::Discard | Flow::Stop) => 1,
        }
    }
}
