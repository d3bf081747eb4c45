//! The user's own shell. Its state stays in memory, since a variable may hold what the model must not see.

use std::cell::RefCell;
use std::pin::pin;

use deskhand_kernel::StopSignal;
use deskhand_process::{Job, ROOT, ShellState, absolute};
use deskhand_protocol::{Exited, Update, WordKind};
use deskhand_tools::Host;
use deskhand_workspace::Actor;
use futures::channel::oneshot;
use futures::future::{Either, select};

use crate::browser::js::{new_id, sleep};
use crate::session::Session;

const ALIASES: &str = "alias ls='ls --color=auto' grep='grep --color=auto' diff='diff --color=auto' ll='ls -l'\n";
const FRAME_MS: u32 = 30;
/// More than the page keeps of one command.
const MAX_FRAME_BYTES: usize = 512 << 10;

pub struct Terminal {
    state: RefCell<ShellState>,
    running: RefCell<Option<oneshot::Sender<()>>>,
}

impl Default for Terminal {
    fn default() -> Self {
        Self {
            state: ShellState { script: ALIASES.into(), ..ShellState::default() }.into(),
            running: RefCell::default(),
        }
    }
}

impl Terminal {
    pub fn interrupt(&self) {
        self.running.take();
    }

    fn job(&self, script: String) -> Job {
        let session = Some(self.state.borrow().clone());
        Job { program: "bash".into(), args: vec![script], cwd: ROOT.into(), session, ..Job::default() }
    }
}

impl Session {
    pub async fn run_in_terminal(&self, script: String, columns: u16) -> Exited {
        let (sender, stop) = StopSignal::channel();
        self.terminal.running.replace(Some(sender));
        let (job, turn) = (Job { columns: Some(columns), ..self.terminal.job(script) }, new_id());
        let unshown = RefCell::new(Unshown::default());
        let print = |_, bytes: &[u8]| unshown.borrow_mut().add(bytes);
        let show = |is_last| unshown.borrow_mut().take(is_last).into_iter().for_each(|update| self.send(update));
        let mut running = pin!(deskhand_kernel::exec_printing(self, &turn, job, &print, &stop));
        let end = loop {
            match select(running.as_mut(), pin!(sleep(FRAME_MS))).await {
                Either::Left((end, _)) => break end,
                Either::Right(_) => show(false),
            }
        };
        unshown.borrow_mut().add(&[end.stdout, end.stderr].concat());
        show(true);
        if let Some(state) = end.session {
            self.terminal.state.replace(state);
        }
        Exited { exit_code: end.exit_code, cwd: self.terminal.state.borrow().cwd.clone() }
    }

    pub async fn complete(&self, kind: WordKind, prefix: &str) -> Vec<String> {
        let script = match kind {
            WordKind::Path => return self.paths_after(prefix).await,
            WordKind::Command => "compgen -c",
            WordKind::Variable => "compgen -v",
        };
        let listed = self.run(&Actor::new(Actor::USER, &new_id()), self.terminal.job(script.into())).await.stdout;
        let mut words: Vec<_> = String::from_utf8_lossy(&listed)
            .lines()
            .filter(|word| word.starts_with(prefix))
            .map(String::from)
            .collect();
        words.sort();
        words.dedup();
        words
    }

    async fn paths_after(&self, prefix: &str) -> Vec<String> {
        let (dir, start) = prefix.split_at(prefix.rfind('/').map_or(0, |slash| slash + 1));
        let listed = match dir.strip_prefix("~/") {
            Some(in_home) => absolute(ROOT, in_home),
            None => absolute(&self.terminal.state.borrow().cwd, dir),
        };
        self.workspace.refresh();
        let names = self.workspace.names(&listed).await.unwrap_or_default().into_iter();
        names
            .filter(|(name, _)| name.starts_with(start) && (!start.is_empty() || !name.starts_with('.')))
            .map(|(name, is_dir)| format!("{dir}{name}{}", if is_dir { "/" } else { "" }))
            .collect()
    }
}

/// Output that waits for the next frame. Only the end of a flood is kept.
#[derive(Default)]
struct Unshown {
    bytes: Vec<u8>,
    gap: bool,
}

impl Unshown {
    fn add(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * MAX_FRAME_BYTES {
            self.bytes.drain(..self.bytes.len() - MAX_FRAME_BYTES);
            self.gap = true;
        }
    }

    /// A character that has not all arrived waits for the rest.
    fn take(&mut self, is_last: bool) -> Option<Update> {
        let unfinished = self.bytes.utf8_chunks().last().filter(|_| !is_last).map_or(0, |chunk| chunk.invalid().len());
        let ready: Vec<_> = self.bytes.drain(..self.bytes.len() - unfinished).collect();
        (!ready.is_empty()).then(|| Update::Printed {
            text: String::from_utf8_lossy(&ready).into(),
            gap: std::mem::take(&mut self.gap),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_not_split_between_frames() {
        let mut unshown = Unshown::default();
        unshown.add(&"a结".as_bytes()[..3]);
        assert_eq!(unshown.take(false), Some(Update::Printed { text: "a".into(), gap: false }));
        unshown.add(&"结".as_bytes()[2..]);
        assert_eq!(unshown.take(false), Some(Update::Printed { text: "结".into(), gap: false }));
    }
}
