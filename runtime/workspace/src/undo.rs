//! Taking back what was applied, and putting it back again.

use deskhand_protocol::Message;

use crate::apply::{Outcome, Wanted, naming, select};
use crate::state::{Batch, JournalEntry, Journalled, Node, Purpose};
use crate::{Workspace, moves};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Workspace {
    /// Undoes or redoes a journal entry, or the part at `paths`. With no `entry` it takes the latest that it can.
    /// If a file has changed since, nothing is done.
    pub async fn revert(
        &self,
        direction: Direction,
        entry: Option<&str>,
        paths: Option<&[String]>,
    ) -> Result<Outcome, Message> {
        let _writing = self.writing.lock().await;
        self.settle().await?;
        self.check_folder_writable()?;
        let (entry, wanted) = self.reverted(direction, entry, paths).ok_or_else(|| Message::new("undo-nothing"))?;
        let (steps, conflicts) = self.plan(&wanted).await?;
        if !conflicts.is_empty() {
            return Err(naming(Message::new("undo-conflict"), &conflicts));
        }
        let purpose = if direction == Direction::Undo { Purpose::Undo } else { Purpose::Redo };
        let paths = wanted.keys().cloned().collect();
        let kept_dirs = self.run(Batch { entry, purpose, paths, steps, ms: self.clock.now_ms() }).await?;
        wanted.iter().for_each(|(path, (_, to))| self.note_changed(path, &to.print));
        Ok(Outcome { kept_dirs, conflicts: Vec::new() })
    }

    fn reverted(&self, direction: Direction, id: Option<&str>, paths: Option<&[String]>) -> Option<(String, Wanted)> {
        let is_due = |file: &Journalled| file.undone == (direction == Direction::Redo);
        let is_chosen = |entry: &&JournalEntry| id.is_none_or(|id| id == entry.id) && entry.files.values().any(is_due);
        let store = self.store.borrow();
        let entry = store.state.journal.iter().rev().find(is_chosen)?;
        let want = |file: &Journalled| match direction {
            Direction::Undo => (file.step.after.print.clone(), file.step.before.clone()),
            Direction::Redo => (file.step.before.print.clone(), file.step.after.clone()),
        };
        let mut wanted: Wanted = entry
            .files
            .iter()
            .filter(|(_, file)| is_due(file))
            .map(|(path, file)| (path.clone(), want(file)))
            .collect();
        let shapes = wanted.iter().map(|(path, (_, to))| (path.clone(), to.node == Node::Dir)).collect();
        let paths =
            moves::with_both_ends(paths, &moves::in_steps(entry.files.iter().map(|(path, file)| (path, &file.step))));
        let selected = select(&shapes, paths.as_deref(), self.folder.ignores_case);
        wanted.retain(|path, _| selected.contains(path));
        (!wanted.is_empty()).then(|| (entry.id.clone(), wanted))
    }
}
