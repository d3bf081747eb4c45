//! Changing the draft. Each operation is one record, so it happens whole or not at all.

use deskhand_process::{FileError, FileErrorKind, FileOp, ROOT, TMP, absolute};
use futures::{StreamExt, TryStreamExt, stream};

use crate::folder::check_size;
use crate::layer::MAX_PATH_BYTES;
use crate::state::{Drafted, Fingerprint, Node, Record, Stamp};
use crate::{Actor, PARALLEL, Workspace, is_in_packages, names, path};

impl Workspace {
    pub(crate) async fn edit(&self, actor: &Actor, op: FileOp) -> Result<(), FileError> {
        let _writing = self.writing.lock().await;
        if self.settle().await.is_err() && self.store.borrow().state.pending.is_some() {
            return Err(denied("An earlier apply is unfinished. Give Deskhand access to the folder again"));
        }
        if let FileOp::Write(target, _) | FileOp::Copy { to: target, .. } | FileOp::Rename { to: target, .. } = &op {
            // The model cannot see what it would replace.
            let target = self.resolve(target).await?;
            if self.is_private(&target) && self.folder.stat(&target).await?.is_some_and(|stat| stat.size > 0) {
                self.check_not_private(actor, &target)?;
            }
        }
        match op {
            FileOp::Write(path, bytes) => self.write(actor, self.resolve(&path).await?, &bytes).await,
            FileOp::Append(path, bytes) => self.append(actor, self.resolve(&path).await?, &bytes).await,
            FileOp::MakeDir { path, parents } => self.make_dir(actor, self.resolve(&path).await?, parents).await,
            FileOp::Remove { path, recursive } => {
                self.remove(actor, self.resolve_for_removal(&path).await?, recursive).await
            }
            FileOp::Rename { from, to } => self.rename(actor, self.resolve_for_removal(&from).await?, &to).await,
            FileOp::Copy { from, to } => self.copy(actor, self.resolve(&from).await?, self.resolve(&to).await?).await,
            FileOp::SetMode { path, mode } => self.set_mode(self.resolve(&path).await?, mode).await,
            FileOp::SetModified { path, ms } => self.set_modified(self.resolve(&path).await?, ms).await,
            FileOp::Read(_) | FileOp::ReadSmall(_) | FileOp::ReadRange { .. } => Ok(()),
            FileOp::Stat(_) | FileOp::List(_) | FileOp::Names(_) | FileOp::RealPath(_) | FileOp::Packages(_) => Ok(()),
        }
    }

    async fn write(&self, actor: &Actor, path: String, bytes: &[u8]) -> Result<(), FileError> {
        self.check_file_target(&path).await?;
        check_size(bytes.len() as u64)?;
        if is_in_packages(&path) {
            return self.write_in_layer(actor, &path, bytes);
        }
        let base = self.base(actor, &path).await?;
        let is_unchanged = matches!(base, Fingerprint::File(_)) && base == Fingerprint::of(bytes);
        let mut store = self.store.borrow_mut();
        let entry = if is_unchanged {
            None
        } else {
            Some(Drafted { base, now: Node::File(store.put(bytes)?), stamp: self.stamp(actor) })
        };
        store.record(Record::Draft(vec![(path.clone(), entry)])).inspect(|()| actor.note_written(&path))
    }

    async fn append(&self, actor: &Actor, path: String, bytes: &[u8]) -> Result<(), FileError> {
        self.check_file_target(&path).await?;
        let Some(stat) = self.lookup(&path).await? else { return self.write(actor, path, bytes).await };
        check_size(stat.size + bytes.len() as u64)?;
        if is_in_packages(&path) {
            return self.append_in_layer(actor, path, bytes).await;
        }
        if !self.store.borrow().state.draft.contains_key(&path) {
            let (print, old) = self.folder.inspect(&path).await?;
            self.note_seen(actor, &path, &print);
            return self.write(actor, path, &[&old, bytes].concat()).await;
        }
        let mut store = self.store.borrow_mut();
        let extent = store.put(bytes)?.extents[0];
        store
            .record(Record::Append { path: path.clone(), extent, stamp: self.stamp(actor) })
            .inspect(|()| actor.note_written(&path))
    }

    async fn make_dir(&self, actor: &Actor, path: String, parents: bool) -> Result<(), FileError> {
        let mut missing = Vec::new();
        for dir in [path.as_str()].into_iter().chain(path::ancestors(&path)) {
            match self.lookup(dir).await? {
                Some(stat) if dir == path && !(parents && stat.is_dir) => return Err(FileErrorKind::Exists.into()),
                Some(stat) if !stat.is_dir => return Err(FileErrorKind::NotDir.into()),
                Some(_) => break,
                None => self.check_creatable(dir)?,
            }
            missing.push(dir);
        }
        if missing.len() > 1 && !parents {
            return Err(FileErrorKind::NotFound.into());
        }
        let (in_layer, drafted): (Vec<_>, Vec<_>) = missing.into_iter().rev().partition(|dir| is_in_packages(dir));
        self.furnish(actor, &drafted.iter().map(|dir| (None, *dir)).collect::<Vec<_>>()).await?;
        self.stage(actor, drafted.into_iter().map(|dir| (dir.into(), Node::Dir)).collect()).await?;
        self.make_dirs_in_layer(&in_layer)
    }

    pub(crate) async fn remove(&self, actor: &Actor, path: String, recursive: bool) -> Result<(), FileError> {
        if self.existing(&path).await?.is_dir && !recursive && !self.names(&path).await?.is_empty() {
            return Err(FileErrorKind::NotEmpty.into());
        }
        if is_in_packages(&path) {
            self.check_writable(&path)?;
            return self.remove_in_layer(actor, &path).await;
        }
        let tree = self.removable_tree(path).await?;
        self.stage(actor, tree.into_iter().map(|(path, _)| (path, Node::Absent)).collect()).await
    }

    async fn rename(&self, actor: &Actor, from: String, asked: &str) -> Result<(), FileError> {
        let is_dir = self.existing(&from).await?.is_dir;
        let mut to = self.follow_links(absolute(ROOT, asked), true).await?;
        if to == from {
            // Only the case differs, if anything does.
            to = path::join(path::parent(&from), path::name(&absolute(ROOT, asked)));
            if to == from || is_in_packages(&from) {
                return Ok(());
            }
        }
        if path::is_under(&to, &from) {
            return Err(FileError::new(FileErrorKind::InvalidName, "A directory cannot be moved into itself"));
        }
        self.check_parent(&to).await?;
        match self.lookup(&to).await? {
            Some(stat) if stat.is_dir && !is_dir => return Err(FileErrorKind::IsDir.into()),
            Some(stat) if !stat.is_dir && is_dir => return Err(FileErrorKind::NotDir.into()),
            Some(stat) if stat.is_dir && !self.names(&to).await?.is_empty() => {
                return Err(FileErrorKind::NotEmpty.into());
            }
            _ => {}
        }
        let (from, to) = (&from, &to);
        if is_in_packages(from) || is_in_packages(to) {
            self.check_writable(from)?;
            self.check_creatable(to)?;
            self.rename_in_layer(actor, from, to).await?;
        } else {
            self.rename_in_draft(actor, from, to).await?;
        }
        let mut modes = self.modes.borrow_mut();
        if let Some(mode) = modes.remove(from) {
            modes.insert(to.clone(), mode);
        }
        Ok(())
    }

    async fn rename_in_draft(&self, actor: &Actor, from: &str, to: &str) -> Result<(), FileError> {
        let relocate = |(source, is_dir): (String, bool)| async move {
            let target = format!("{to}{}", &source[from.len()..]);
            self.check_creatable(&target)?;
            let node = if is_dir { Node::Dir } else { self.duplicate(actor, &source, &target).await? };
            Ok::<_, FileError>(vec![(source, Node::Absent), (target, node)])
        };
        let tree = self.removable_tree(from.into()).await?;
        let nodes: Vec<_> = stream::iter(tree).map(relocate).buffered(PARALLEL).try_concat().await?;
        let dirs = nodes.chunks_exact(2).filter(|ends| ends[1].1 == Node::Dir);
        self.furnish(actor, &dirs.map(|ends| (Some(ends[0].0.as_str()), ends[1].0.as_str())).collect::<Vec<_>>())
            .await?;
        self.stage(actor, nodes).await
    }

    pub(crate) async fn copy(&self, actor: &Actor, from: String, to: String) -> Result<(), FileError> {
        if self.existing(&from).await?.is_dir {
            return Err(FileErrorKind::IsDir.into());
        }
        self.check_file_target(&to).await?;
        if is_in_packages(&to) {
            return self.write_in_layer(actor, &to, &self.read(actor, &from).await?);
        }
        let node = self.duplicate(actor, &from, &to).await?;
        self.stage(actor, vec![(to, node)]).await
    }

    async fn set_mode(&self, path: String, mode: u32) -> Result<(), FileError> {
        self.existing(&path).await?;
        self.modes.borrow_mut().insert(path, mode);
        Ok(())
    }

    /// Only a file in the draft can be given a time: the browser cannot set one on disk.
    async fn set_modified(&self, path: String, ms: u64) -> Result<(), FileError> {
        self.existing(&path).await?;
        if is_in_packages(&path) {
            return self.set_modified_in_layer(path, ms);
        }
        let mut store = self.store.borrow_mut();
        let Some(mut entry) = store.state.draft.get(&path).cloned() else { return Ok(()) };
        entry.stamp.ms = ms;
        store.record(Record::Draft(vec![(path, Some(entry))]))
    }

    /// The content of `source`, held in the store so that it can also be at `target`.
    async fn duplicate(&self, actor: &Actor, source: &str, target: &str) -> Result<Node, FileError> {
        if !self.is_private(target) {
            self.check_not_private(actor, source)?;
        }
        if is_in_packages(source) {
            let bytes = self.read_in_layer(source, None).await?;
            return Ok(Node::File(self.store.borrow_mut().put(&bytes)?));
        }
        actor.note_read(source);
        if let Some(node) = self.drafted(source) {
            return Ok(node);
        }
        let (print, bytes) = self.folder.inspect(source).await?;
        self.note_seen(actor, source, &print);
        Ok(Node::File(self.store.borrow_mut().put(&bytes)?))
    }

    /// Leaves out each `node_modules`: the disk's stays where it is, and the layer's is hidden with its directory.
    pub(crate) async fn removable_tree(&self, top: String) -> Result<Vec<(String, bool)>, FileError> {
        self.check_writable(&top)?;
        let is_dir = self.existing(&top).await?.is_dir;
        let enters = |dir: &str| !is_in_git(dir) && !is_in_packages(dir);
        let mut tree = if is_dir { self.walk(&top, &enters, usize::MAX).await? } else { Vec::new() };
        tree.retain(|(path, _)| !is_in_packages(path));
        tree.iter().try_for_each(|(path, _)| self.check_writable(path))?;
        tree.insert(0, (top, is_dir));
        Ok(tree)
    }

    async fn stage(&self, actor: &Actor, nodes: Vec<(String, Node)>) -> Result<(), FileError> {
        let written: Vec<_> = nodes.iter().map(|(path, _)| path.clone()).collect();
        let entry = |(path, now): (String, Node)| async move {
            let base = self.base(actor, &path).await?;
            let is_unchanged = match (&base, &now) {
                (Fingerprint::Absent, Node::File(_)) => false,
                _ => self.store.borrow().version(&now)?.print == base,
            };
            Ok::<_, FileError>((path, (!is_unchanged).then(|| Drafted { base, now, stamp: self.stamp(actor) })))
        };
        let entries: Vec<_> = stream::iter(nodes).map(entry).buffered(PARALLEL).try_collect().await?;
        if !entries.is_empty() {
            self.store.borrow_mut().record(Record::Draft(entries))?;
        }
        written.iter().for_each(|path| actor.note_written(path));
        Ok(())
    }

    /// The version of the folder's file that a change by `actor` means to replace.
    async fn base(&self, actor: &Actor, path: &str) -> Result<Fingerprint, FileError> {
        if let Some(entry) = self.store.borrow().state.draft.get(path) {
            return Ok(entry.base.clone());
        }
        // A file added outside, in a directory that the draft deletes, was never on view.
        if self.lookup(path).await?.is_none() {
            return Ok(Fingerprint::Absent);
        }
        let seen = self.store.borrow().state.seen.get(&actor.author, path).cloned();
        match seen {
            Some(print @ Fingerprint::File(_)) if !self.existing(path).await?.is_dir => Ok(print),
            _ => Ok(self.folder.inspect(path).await?.0),
        }
    }

    fn stamp(&self, actor: &Actor) -> Stamp {
        Stamp { author: actor.author.clone(), turn: actor.turn.clone(), ms: self.clock.now_ms() }
    }

    async fn check_file_target(&self, path: &str) -> Result<(), FileError> {
        if self.lookup(path).await?.is_some_and(|stat| stat.is_dir) {
            return Err(FileErrorKind::IsDir.into());
        }
        self.check_creatable(path)?;
        self.check_parent(path).await
    }

    async fn check_parent(&self, path: &str) -> Result<(), FileError> {
        if self.existing(path::parent(path)).await?.is_dir { Ok(()) } else { Err(FileErrorKind::NotDir.into()) }
    }

    fn check_creatable(&self, path: &str) -> Result<(), FileError> {
        self.check_writable(path)?;
        let refusal = if is_in_packages(path) {
            (path.len() > MAX_PATH_BYTES).then(|| "File name too long".into())
        } else {
            names::refusal(path::name(path)).filter(|_| path::is_under(path, ROOT))
        };
        match refusal {
            Some(reason) => Err(FileError::new(FileErrorKind::InvalidName, reason)),
            None => Ok(()),
        }
    }

    pub(crate) fn check_writable(&self, path: &str) -> Result<(), FileError> {
        if path::is_under(path, TMP) {
            Ok(())
        } else if !path::is_under(path, ROOT) {
            Err(denied("Permission denied: only files in /workspace and /tmp can be changed"))
        } else if self.read_only.get() {
            Err(denied("Read-only file system: the user can allow changes in the project's settings"))
        } else if is_in_git(path) {
            Err(denied("Permission denied: .git is read-only. The user commits with their own tools"))
        } else {
            Ok(())
        }
    }
}

fn is_in_git(path: &str) -> bool {
    path::is_under(path, ROOT) && path.split('/').any(|name| name.eq_ignore_ascii_case(".git"))
}

fn denied(message: &str) -> FileError {
    FileError::new(FileErrorKind::Denied, message)
}
