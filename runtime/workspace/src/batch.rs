//! Carrying a batch out on the folder. Every step can be repeated, so a batch that was cut short is run again.

use std::collections::{BTreeMap, HashSet};

use deskhand_process::{FileError, FileErrorKind};
use deskhand_protocol::{Message, Remedy};
use futures::{StreamExt, stream};

use crate::apply::naming;
use crate::state::{Batch, Fingerprint, Node, Record, Step};
use crate::{PARALLEL, Workspace, moves, path};

type Steps<'a> = Vec<(&'a String, &'a Step)>;

impl Workspace {
    /// Returns the directories that could not be deleted because something else is in them.
    pub(crate) async fn run(&self, batch: Batch) -> Result<Vec<String>, Message> {
        self.store.borrow_mut().record_durably(Record::Begin(batch)).map_err(storage_problem)?;
        self.settle().await
    }

    /// Finishes or rolls back an apply that was cut short, and says which.
    pub async fn recover(&self) -> Option<Message> {
        let _writing = self.writing.lock().await;
        self.store.borrow().state.pending.as_ref()?;
        Some(match self.settle().await {
            Ok(_) => Message::new("recovery-finished"),
            Err(problem) if self.store.borrow().state.pending.is_some() => problem,
            Err(_) => Message::new("recovery-rolled-back").remedy(Remedy::ReviewChanges),
        })
    }

    /// Finishes the pending batch or else rolls it back. If neither can be done it stays pending.
    pub(crate) async fn settle(&self) -> Result<Vec<String>, Message> {
        let Some(batch) = self.store.borrow().state.pending.clone() else { return Ok(Vec::new()) };
        let mut result = self.carry_out(&batch.steps, true).await;
        if let Err(problem) = &result {
            let reverse = |(path, step): (String, Step)| (path, Step { before: step.after, after: step.before });
            if let Err(second) = self.carry_out(&batch.steps.into_iter().map(reverse).collect(), false).await {
                self.folder.forget();
                let detail =
                    [&problem.detail, &second.detail].into_iter().flatten().cloned().collect::<Vec<_>>().join("\n");
                return Err(Message::new("apply-unfinished").detail(detail).remedy(Remedy::GrantAccess));
            }
        }
        self.folder.forget();
        if let Err(error) =
            self.store.borrow_mut().record_durably(if result.is_ok() { Record::Commit } else { Record::Abort })
        {
            result = Err(storage_problem(error));
        }
        result
    }

    /// A file that someone else has changed is never touched. That is an error if `strict`, and else skipped.
    async fn carry_out(&self, steps: &BTreeMap<String, Step>, strict: bool) -> Result<Vec<String>, Message> {
        let all = steps;
        let steps = self.remaining(all, strict).await?;
        let key = |path: &str| if self.folder.ignores_case { path::fold(path) } else { path.into() };
        let creations = || steps.iter().copied().filter(|(_, step)| step.after.node != Node::Absent);
        let created: HashSet<_> = creations().map(|(path, _)| key(path)).collect();
        let removals = steps
            .iter()
            .copied()
            .filter(|(_, step)| step.before.node != Node::Absent && !step.before.node.is_like(&step.after.node));
        // Whatever is not in the way goes last, once every copy of a moved file has been written and verified.
        let (in_the_way, others): (Steps, Steps) = removals.clone().partition(|(path, _)| {
            let is_replaced = |top: &str| created.contains(&key(top)) && removals.clone().any(|(path, _)| path == top);
            created.contains(&key(path)) || path::ancestors(path).any(is_replaced)
        });
        if let Some(kept) = self.remove_all(in_the_way, strict).await?.first().filter(|_| strict) {
            return Err(Message::new("apply-folder-not-empty").with("path", kept));
        }
        for (path, _) in creations().filter(|(_, step)| step.after.node == Node::Dir) {
            self.folder.disk.make_dir(path::display(path)).await.map_err(|error| file_problem(path, error))?;
        }
        // Every write is awaited, even after a failure, so that none lands during the rollback.
        let moves = moves::in_steps(others.iter().copied().chain(creations()));
        let writes = stream::iter(creations()).map(|(path, step)| {
            self.write_through(path, step, moves.get(path).and_then(|from| all.get_key_value(from)), strict)
        });
        writes.buffer_unordered(PARALLEL).collect::<Vec<_>>().await.into_iter().collect::<Result<(), _>>()?;
        self.remove_all(others, strict).await
    }

    /// The steps that are still to be taken.
    async fn remaining<'a>(&self, steps: &'a BTreeMap<String, Step>, strict: bool) -> Result<Steps<'a>, Message> {
        self.folder.forget();
        let inspect = |(path, step): (&'a String, &'a Step)| async move {
            (path, step, self.folder.inspect(path).await.map(|found| found.0))
        };
        let mut remaining = Vec::new();
        for (path, step, found) in stream::iter(steps).map(inspect).buffered(PARALLEL).collect::<Vec<_>>().await {
            if self.is_due(path, step, found, strict)? {
                remaining.push((path, step));
            }
        }
        Ok(remaining)
    }

    /// Whether a step is still to be taken, given what was `found` at its path.
    fn is_due(
        &self,
        path: &str,
        step: &Step,
        found: Result<Fingerprint, FileError>,
        strict: bool,
    ) -> Result<bool, Message> {
        let found = found.map_err(|error| file_problem(path, error))?;
        // Between removing and creating there is nothing, and a new file is empty until its content lands.
        let is_halfway =
            !step.before.node.is_like(&step.after.node) && [Fingerprint::Absent, Fingerprint::of(b"")].contains(&found);
        if found == step.after.print {
            Ok(false)
        } else if found == step.before.print || is_halfway {
            Ok(true)
        } else if strict {
            self.conflicts.borrow_mut().insert(path.into());
            Err(naming(Message::new("apply-conflict"), &[path.into()]).remedy(Remedy::ReviewChanges))
        } else {
            Ok(false)
        }
    }

    /// A large batch takes seconds, in which the user may save a file. So each is looked at again just before its turn.
    async fn is_still_due(&self, path: &str, step: &Step, strict: bool) -> Result<bool, Message> {
        self.is_due(path, step, self.folder.fresh_fingerprint(path).await, strict)
    }

    async fn write_through(
        &self,
        path: &str,
        step: &Step,
        moved_from: Option<(&String, &Step)>,
        strict: bool,
    ) -> Result<(), Message> {
        let Node::File(content) = &step.after.node else { return Ok(()) };
        if !self.is_still_due(path, step, strict).await? {
            return Ok(());
        }
        if let Some((from, leaving)) = moved_from.filter(|_| moves::is_movable(path))
            && self.is_still_due(from, leaving, strict).await?
            && self.folder.disk.rename(path::display(from), path::display(path)).await.is_ok()
        {
            return Ok(());
        }
        let _turn = self.folder.turn_for(content.size).await;
        let bytes = self.store.borrow().get(content).map_err(storage_problem)?;
        let relative = path::display(path);
        self.folder.disk.write(relative, &bytes).await.map_err(|error| file_problem(path, error))?;
        let written = self.folder.disk.stat(relative).await.map_err(|error| file_problem(path, error))?.size;
        if written != content.size {
            return Err(file_problem(
                path,
                FileError::new(FileErrorKind::Other, format!("{written} of {} bytes were written", content.size)),
            ));
        }
        Ok(())
    }

    /// Removes from the bottom up and never recursively, as a directory may hold what the browser does not list.
    async fn remove_all(&self, steps: Steps<'_>, strict: bool) -> Result<Vec<String>, Message> {
        let (dirs, files): (Steps, Steps) = steps.into_iter().partition(|(_, step)| step.before.node == Node::Dir);
        let removals = stream::iter(files).map(|(path, step)| self.remove_through(path, step, strict));
        let mut results: Vec<_> = removals.buffer_unordered(PARALLEL).collect().await;
        for (path, step) in dirs.into_iter().rev() {
            results.push(self.remove_through(path, step, strict).await);
        }
        results.into_iter().filter_map(Result::transpose).collect()
    }

    /// Returns the path if it is a directory that had to be kept.
    async fn remove_through(&self, path: &str, step: &Step, strict: bool) -> Result<Option<String>, Message> {
        if !self.is_still_due(path, step, strict).await? {
            return Ok(None);
        }
        match self.folder.disk.remove(path::display(path)).await {
            Err(error) if error.kind == FileErrorKind::NotEmpty => Ok(Some(path::display(path).into())),
            Err(error) if error.kind != FileErrorKind::NotFound => Err(file_problem(path, error)),
            _ => Ok(None),
        }
    }
}

pub(crate) fn file_problem(path: &str, error: FileError) -> Message {
    let message = match error.kind {
        FileErrorKind::Locked => Message::new("apply-file-locked"),
        FileErrorKind::Full => Message::new("apply-disk-full"),
        FileErrorKind::Denied => Message::new("apply-denied").remedy(Remedy::GrantAccess),
        _ => Message::new("apply-failed"),
    };
    message.with("path", path::display(path)).detail(error)
}

/// How a failure of the browser's own storage is told to the user.
pub fn storage_problem(error: FileError) -> Message {
    match error.kind {
        FileErrorKind::Full => Message::new("storage-full"),
        _ => Message::new("storage-unreadable"),
    }
    .detail(error)
}
