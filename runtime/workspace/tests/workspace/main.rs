//! The workspace over a simulated machine.

mod applying;
mod drafting;
mod packages;
mod packages_schedules;
mod schedules;
mod storing;
mod watching;

use std::rc::Rc;

use deskhand_process::{FileError, FileOp, FileReply};
use deskhand_protocol::{Message, ProjectSettings};
use deskhand_workspace::memory::Machine;
use deskhand_workspace::{Actor, Conflicts, Direction, Outcome, Workspace};
use futures::executor::block_on;

/// A workspace with blocking calls, used by a model.
struct Desk {
    machine: Rc<Machine>,
    workspace: Workspace,
    recovery: Option<Message>,
}

impl Desk {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::on(Machine::with_files(files))
    }

    fn on(machine: Rc<Machine>) -> Self {
        let (workspace, recovery) = block_on(machine.open()).unwrap();
        workspace.configure(&ProjectSettings::default());
        Self { machine, workspace, recovery }
    }

    fn restart(self) -> Self {
        self.machine.writes_left.set(None);
        Self::on(self.machine)
    }

    fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        self.workspace.refresh();
        block_on(self.workspace.file(&Actor::new("model", "turn"), op))
    }

    fn read(&self, path: &str) -> Result<String, FileError> {
        let FileReply::Bytes(bytes) = self.file(FileOp::Read(path.into()))? else { panic!("not bytes") };
        Ok(String::from_utf8(bytes).unwrap())
    }

    fn write(&self, path: &str, text: &str) -> Result<FileReply, FileError> {
        self.file(FileOp::Write(path.into(), text.into()))
    }

    fn mkdir(&self, path: &str) -> Result<FileReply, FileError> {
        self.file(FileOp::MakeDir { path: path.into(), parents: true })
    }

    fn remove(&self, path: &str) -> Result<FileReply, FileError> {
        self.file(FileOp::Remove { path: path.into(), recursive: true })
    }

    fn rename(&self, from: &str, to: &str) -> Result<FileReply, FileError> {
        self.file(FileOp::Rename { from: from.into(), to: to.into() })
    }

    fn apply(&self, entry: &str) -> Result<Outcome, Message> {
        block_on(self.workspace.apply(entry, None, Conflicts::Refuse))
    }

    fn undo(&self) -> Result<Outcome, Message> {
        block_on(self.workspace.revert(Direction::Undo, None, None))
    }

    fn draft(&self) -> Vec<String> {
        self.workspace.changes().draft.into_iter().map(|change| change.path).collect()
    }

    /// The disk, as `path=content` and `path/`.
    fn disk(&self) -> Vec<String> {
        let show = |(path, bytes): (&String, &Option<Vec<u8>>)| match bytes {
            Some(bytes) => format!("{path}={}", String::from_utf8_lossy(bytes)),
            None => format!("{path}/"),
        };
        self.machine.tree.borrow().iter().map(show).collect()
    }
}
