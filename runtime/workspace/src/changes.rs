//! Describing the draft and the journal.

use std::collections::{BTreeMap, HashMap};

use deskhand_process::{FileError, FileErrorKind, ROOT};
use deskhand_protocol::{Applied, Change, ChangeKind, Changes};
use futures::{StreamExt, stream};

use crate::state::{Fingerprint, JournalEntry, Node};
use crate::{PARALLEL, Workspace, moves, path};

/// Journal entries that are listed. Older ones can be reached by undoing these.
const LISTED: usize = 50;

/// A changed file's bytes before and after. `None` is a file that does not exist.
pub struct Versions {
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Workspace {
    pub fn changes(&self) -> Changes {
        let state = &self.store.borrow().state;
        let conflicts = self.conflicts.borrow();
        let drafted = path::below(&state.draft, ROOT).filter_map(|(path, entry)| {
            let change = describe(&state.draft, path, &entry.base, &entry.now, &entry.stamp.turn)?;
            Some(Change { conflict: conflicts.contains(path), ..change })
        });
        let applied = |entry: &JournalEntry| {
            let changes = entry.files.iter().filter_map(|(path, file)| {
                let change = describe(&entry.files, path, &file.step.before.print, &file.step.after.node, &file.turn)?;
                Some(Change { undone: file.undone, ..change })
            });
            Applied {
                id: entry.id.clone(),
                at_ms: entry.ms,
                changes: join_moves(
                    changes.collect(),
                    &moves::in_steps(entry.files.iter().map(|(path, file)| (path, &file.step))),
                ),
            }
        };
        Changes {
            draft: join_moves(drafted.collect(), &self.drafted_moves()),
            applied: state.journal.iter().rev().take(LISTED).map(applied).collect(),
        }
    }

    pub fn is_drafted(&self, path: &str) -> bool {
        self.store.borrow().state.draft.contains_key(path)
    }

    /// The draft's paths in the project that `turn` wrote last.
    pub fn drafted_by(&self, turn: &str) -> Vec<String> {
        let store = self.store.borrow();
        path::below(&store.state.draft, ROOT)
            .filter(|(_, entry)| entry.stamp.turn == turn)
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// Finds the draft's files that have also changed outside, so that [`Self::changes`] can mark them.
    pub async fn check_conflicts(&self) {
        let bases: Vec<_> = path::below(&self.store.borrow().state.draft, ROOT)
            .map(|(path, entry)| (path.clone(), entry.base.clone()))
            .collect();
        let check = |(path, base): (String, Fingerprint)| async move {
            let found = self.folder.likely_fingerprint(&path).await.ok().filter(|found| *found != base)?;
            let now = self.store.borrow().version(&self.drafted(&path)?).ok()?;
            (found != now.print).then_some(path)
        };
        let conflicts: Vec<_> = stream::iter(bases).map(check).buffered(PARALLEL).collect().await;
        self.conflicts.replace(conflicts.into_iter().flatten().collect());
    }

    /// What the folder held at `file` before `turn` changed it, in the draft or under automatic access.
    pub async fn before_turn(&self, file: &str, turn: &str) -> Option<Vec<u8>> {
        match self.versions(file, Some(turn)).await {
            Ok(versions) => versions.before,
            Err(_) => self.versions(file, None).await.ok()?.before,
        }
    }

    /// For a file in the draft, `before` is what the folder holds now: that is what Apply would replace.
    pub async fn versions(&self, path: &str, entry: Option<&str>) -> Result<Versions, FileError> {
        let path = path::from_project(path);
        let bytes = |node: &Node| match node {
            Node::File(content) => self.store.borrow().get(content).map(Some),
            _ => Ok(None),
        };
        if let Some(id) = entry {
            let store = self.store.borrow();
            let entry = store.state.journal.iter().find(|entry| entry.id == id);
            let step = &entry.and_then(|entry| entry.files.get(&path)).ok_or(FileErrorKind::NotFound)?.step;
            return Ok(Versions { before: bytes(&step.before.node)?, after: bytes(&step.after.node)? });
        }
        let after = bytes(&self.drafted(&path).ok_or(FileErrorKind::NotFound)?)?;
        let (print, before) = self.folder.inspect(&path).await?;
        Ok(Versions { before: matches!(print, Fingerprint::File(_)).then_some(before), after })
    }
}

/// Makes one change of the two ends of each move.
fn join_moves(changes: Vec<Change>, moves: &moves::Moves) -> Vec<Change> {
    let targets: HashMap<_, _> = moves.iter().map(|(to, from)| (path::display(from), path::display(to))).collect();
    let (sources, mut changes): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| targets.contains_key(change.path.as_str()));
    let mut sources: HashMap<_, _> =
        sources.into_iter().map(|source| (targets[source.path.as_str()], source)).collect();
    for change in &mut changes {
        if let Some(source) = sources.remove(change.path.as_str()) {
            change.conflict |= source.conflict;
            (change.kind, change.moved_from) = (ChangeKind::Moved, Some(source.path));
        }
    }
    changes
}

/// `None` for a directory whose change is implied by the changes in it.
fn describe<T>(
    all: &BTreeMap<String, T>,
    path: &str,
    before: &Fingerprint,
    after: &Node,
    turn: &str,
) -> Option<Change> {
    let kind = match (matches!(before, Fingerprint::File(_)), after) {
        (true, Node::File(_)) => ChangeKind::Modified,
        (true, _) | (false, Node::Absent) => ChangeKind::Deleted,
        (false, _) => ChangeKind::Added,
    };
    let is_dir = !matches!(before, Fingerprint::File(_)) && after.size().is_none();
    (!is_dir || path::below(all, path).next().is_none()).then(|| Change {
        path: path::display(path).into(),
        kind,
        moved_from: None,
        is_dir,
        size: after.size().unwrap_or(0),
        turn: turn.into(),
        conflict: false,
        undone: false,
    })
}
