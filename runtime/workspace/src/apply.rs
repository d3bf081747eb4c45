//! Deciding what an apply or a discard covers, and whether the folder still is as expected.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use deskhand_process::{FileError, ROOT};
use deskhand_protocol::{Message, Remedy};
use futures::{StreamExt, TryStreamExt, stream};

use crate::batch::{file_problem, storage_problem};
use crate::moves::with_both_ends;
use crate::state::{Batch, Fingerprint, Node, Purpose, Record, Step, Version};
use crate::{PARALLEL, Workspace, path};

/// What to do with a file that also changed outside Deskhand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conflicts {
    Refuse,
    /// The user chose the draft's version. Theirs is journalled, so undo brings it back.
    Overwrite,
    /// Apply the rest, and leave it in the draft.
    Leave,
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// Directories that were to be deleted, but hold something else: a new file, a symlink or a hidden name.
    pub kept_dirs: Vec<String>,
    /// Files left in the draft under [`Conflicts::Leave`].
    pub conflicts: Vec<String>,
}

/// A path's expected state, and the one to give it.
pub(crate) type Wanted = BTreeMap<String, (Fingerprint, Version)>;

impl Workspace {
    /// Applies the draft, or the part at `paths`. Applies that share a journal `entry` are undone together.
    pub async fn apply(
        &self,
        entry: &str,
        paths: Option<&[String]>,
        on_conflict: Conflicts,
    ) -> Result<Outcome, Message> {
        let _writing = self.writing.lock().await;
        self.settle().await?;
        let mut wanted =
            self.wanted(with_both_ends(paths, &self.drafted_moves()).as_deref()).map_err(storage_problem)?;
        if wanted.is_empty() {
            return Ok(Outcome::default());
        }
        self.check_folder_writable()?;
        let (mut steps, mut conflicts) = self.plan(&wanted).await?;
        self.conflicts.borrow_mut().extend(conflicts.iter().cloned());
        match on_conflict {
            _ if conflicts.is_empty() => {}
            Conflicts::Refuse => {
                return Err(naming(Message::new("apply-conflict"), &conflicts).remedy(Remedy::ReviewChanges));
            }
            Conflicts::Overwrite => conflicts.clear(),
            Conflicts::Leave => {
                let is_related = |path: &str, conflict: &String| {
                    path == conflict || path::is_under(path, conflict) || path::is_under(conflict, path)
                };
                // A file that was moved onto one in conflict stays where it was.
                let arriving: Vec<_> =
                    conflicts.iter().filter_map(|path| wanted.get(path)).map(|(_, to)| to.print.clone()).collect();
                let is_source = |(base, to): &(Fingerprint, Version)| {
                    to.node == Node::Absent && matches!(base, Fingerprint::File(_)) && arriving.contains(base)
                };
                let held: Vec<_> = wanted
                    .iter()
                    .filter(|(_, want)| is_source(want))
                    .map(|(path, _)| path)
                    .chain(&conflicts)
                    .cloned()
                    .collect();
                let clear: Vec<_> =
                    wanted.into_keys().filter(|path| !held.iter().any(|held| is_related(path, held))).collect();
                wanted = self.wanted(Some(&clear)).map_err(storage_problem)?;
                let (rest, late) = self.plan(&wanted).await?;
                if !late.is_empty() {
                    return Err(naming(Message::new("apply-conflict"), &late).remedy(Remedy::ReviewChanges));
                }
                steps = rest;
            }
        }
        let authors: Vec<_> =
            wanted.keys().map(|path| self.store.borrow().state.draft[path].stamp.author.clone()).collect();
        let paths = wanted.keys().cloned().collect();
        let kept_dirs = self
            .run(Batch { entry: entry.into(), purpose: Purpose::Apply, paths, steps, ms: self.clock.now_ms() })
            .await?;
        for ((path, (_, version)), author) in wanted.into_iter().zip(authors) {
            self.note_changed(&path, &version.print);
            self.store.borrow_mut().state.seen.set(&author, &path, &version.print);
        }
        Ok(Outcome { kept_dirs, conflicts: conflicts.iter().map(|path| path::display(path).into()).collect() })
    }

    pub async fn discard(&self, paths: Option<&[String]>) -> Result<(), Message> {
        let _writing = self.writing.lock().await;
        self.settle().await?;
        let paths = with_both_ends(paths, &self.drafted_moves());
        let mut store = self.store.borrow_mut();
        let shapes = path::below(&store.state.draft, ROOT)
            .map(|(path, entry)| (path.clone(), entry.base == Fingerprint::Dir))
            .collect();
        let chosen = select(&shapes, paths.as_deref(), self.folder.ignores_case);
        self.conflicts.borrow_mut().retain(|path| !chosen.contains(path));
        store
            .record_durably(Record::Draft(chosen.into_iter().map(|path| (path, None)).collect()))
            .map_err(storage_problem)
    }

    fn wanted(&self, paths: Option<&[String]>) -> Result<Wanted, FileError> {
        let store = self.store.borrow();
        let shapes =
            path::below(&store.state.draft, ROOT).map(|(path, entry)| (path.clone(), entry.now == Node::Dir)).collect();
        let want = |path: String| {
            let entry = &store.state.draft[&path];
            Ok((path, (entry.base.clone(), store.version(&entry.now)?)))
        };
        select(&shapes, paths, self.folder.ignores_case).into_iter().map(want).collect()
    }

    /// Saves what the folder holds at each path. Returns the steps to take, and the paths that are not as expected.
    pub(crate) async fn plan(&self, wanted: &Wanted) -> Result<(BTreeMap<String, Step>, Vec<String>), Message> {
        self.folder.forget();
        let mut wanted = wanted.clone();
        let mut conflicts = BTreeSet::new();
        let created: Vec<_> =
            wanted.iter().filter(|(_, (_, to))| to.node != Node::Absent).map(|(path, _)| path.clone()).collect();
        for path in &created {
            // A directory that was removed outside is made again.
            for dir in path::ancestors(path).filter(|dir| *dir != ROOT) {
                let stat = self.folder.stat(dir).await.map_err(|error| file_problem(dir, error))?;
                if !wanted.contains_key(dir) && !stat.is_some_and(|stat| stat.is_dir) {
                    conflicts.extend(stat.map(|_| path.clone()));
                    wanted.insert(dir.into(), (Fingerprint::Absent, Version::DIR));
                }
            }
            let twin = self.folder.spelling(path).await.map_err(|error| file_problem(path, error))?;
            if let Some(twin) = twin.filter(|twin| !wanted.contains_key(twin)) {
                conflicts.insert(path.clone());
                wanted.insert(twin, (Fingerprint::Absent, Version::ABSENT));
            }
        }
        let step = |(path, (expected, after)): (String, (Fingerprint, Version))| async move {
            let (print, bytes) = self.folder.inspect(&path).await.map_err(|error| file_problem(&path, error))?;
            let node = match print {
                _ if print == after.print => return Ok(None),
                Fingerprint::Absent => Node::Absent,
                Fingerprint::Dir => Node::Dir,
                Fingerprint::File(_) => Node::File(self.store.borrow_mut().put(&bytes).map_err(storage_problem)?),
            };
            Ok::<_, Message>(Some((path, print != expected, Step { before: Version { node, print }, after })))
        };
        let found: Vec<_> = stream::iter(wanted).map(step).buffered(PARALLEL).try_collect().await?;
        conflicts
            .extend(found.iter().flatten().filter(|(_, is_conflict, _)| *is_conflict).map(|(path, ..)| path.clone()));
        Ok((found.into_iter().flatten().map(|(path, _, step)| (path, step)).collect(), conflicts.into_iter().collect()))
    }

    pub(crate) fn check_folder_writable(&self) -> Result<(), Message> {
        if self.read_only.get() { Err(Message::new("project-read-only")) } else { Ok(()) }
    }

    pub(crate) fn note_changed(&self, path: &str, print: &Fingerprint) {
        self.conflicts.borrow_mut().remove(path);
        self.store.borrow_mut().state.seen.update(path, print);
    }
}

/// The changes at or below `chosen`, with those that they cannot go without.
///
/// `changes` says of each changed path whether it is a directory once the selection is carried out.
pub(crate) fn select(
    changes: &BTreeMap<String, bool>,
    chosen: Option<&[String]>,
    ignores_case: bool,
) -> BTreeSet<String> {
    let Some(chosen) = chosen else { return changes.keys().cloned().collect() };
    let key = |path: &str| if ignores_case { path::fold(path) } else { path.into() };
    // A rename that changes only case is two changes to one file.
    let mut twins = HashMap::<String, Vec<&String>>::new();
    changes.keys().for_each(|path| twins.entry(key(path)).or_default().push(path));
    let mut selected = BTreeSet::new();
    let mut tops: Vec<_> = chosen.iter().map(|path| path::from_project(path)).collect();
    let renamed_dirs = tops
        .iter()
        .flat_map(|top| path::ancestors(top))
        .filter(|dir| twins.get(&key(dir)).is_some_and(|all| all.len() > 1));
    tops.extend(renamed_dirs.map(String::from).collect::<BTreeSet<_>>());
    for top in &tops {
        for top in twins.get(&key(top)).into_iter().flatten().copied().chain([top]) {
            selected.extend(
                changes.get_key_value(top).into_iter().chain(path::below(changes, top)).map(|(path, _)| path.clone()),
            );
        }
    }
    let above: BTreeSet<_> = selected.iter().flat_map(|path| path::ancestors(path)).map(String::from).collect();
    for dir in above.into_iter().rev() {
        let is_emptied = || path::below(changes, &dir).all(|(path, _)| selected.contains(path));
        if changes.get(&dir).is_some_and(|is_dir| *is_dir || is_emptied()) {
            selected.insert(dir);
        }
    }
    selected
}

/// Adds the first of `paths` and their number to a message.
pub(crate) fn naming(message: Message, paths: &[String]) -> Message {
    let names: Vec<_> = paths.iter().map(|path| path::display(path)).collect();
    let message = message.with("path", names.first().unwrap_or(&"")).count("others", names.len().saturating_sub(1));
    if names.len() > 1 { message.detail(names.join("\n")) } else { message }
}
