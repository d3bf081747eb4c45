//! Reading the folder as the draft makes it look.

use std::collections::BTreeMap;

use deskhand_process::{Entry, FileError, FileErrorKind, ROOT, SMALL_FILE_BYTES, Stat, TMP, absolute};
use futures::{StreamExt, TryStreamExt, stream};

use crate::folder::DIR;
use crate::state::{Fingerprint, Node};
use crate::{Actor, PARALLEL, Workspace, is_in_packages, layer, path};

impl Workspace {
    pub async fn stat(&self, path: &str) -> Result<Stat, FileError> {
        let stat = self.existing(&self.resolve(path).await?).await?;
        Ok(if self.is_command_link(path) { Stat { mode: stat.mode | 0o111, ..stat } } else { stat })
    }

    /// Each name in a directory, and whether it is a directory. Unlike [`Self::list`] it opens no file.
    ///
    /// A link never counts as a directory, so no walk goes through one.
    pub async fn names(&self, dir: &str) -> Result<BTreeMap<String, bool>, FileError> {
        let dir = self.resolve(dir).await?;
        if !self.existing(&dir).await?.is_dir {
            return Err(FileErrorKind::NotDir.into());
        }
        if dir == "/" {
            return Ok([TMP, ROOT].map(|mount| (path::name(mount).into(), true)).into());
        }
        if is_in_packages(&dir) {
            return self.names_in_layer(&dir).await;
        }
        let on_disk = self.folder.stat(&dir).await?.is_some_and(|stat| stat.is_dir);
        let mut names = if on_disk { self.folder.list(&dir).await?.names.clone() } else { BTreeMap::new() };
        let store = self.store.borrow();
        for (child, entry) in path::below(&store.state.draft, &dir).filter(|(child, _)| path::parent(child) == dir) {
            match entry.now {
                Node::Absent => names.remove(path::name(child)),
                _ => names.insert(path::name(child).into(), entry.now == Node::Dir),
            };
        }
        self.add_layer_name(&dir, &mut names);
        Ok(names)
    }

    pub async fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        let dir = &self.resolve(dir).await?;
        let entry = |(name, is_dir): (String, bool)| async move {
            // One file that cannot be opened must not hide its neighbours.
            let stat = self.existing(&path::join(dir, &name)).await.unwrap_or(Stat { is_dir, ..Stat::default() });
            Entry { name, stat }
        };
        Ok(stream::iter(self.names(dir).await?).map(entry).buffered(PARALLEL).collect().await)
    }

    /// Everything below `dir`, each directory before what it holds. `enter` says which directories to look in.
    pub async fn walk(
        &self,
        dir: &str,
        enter: &dyn Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Vec<(String, bool)>, FileError> {
        let mut found = Vec::new();
        let mut level = vec![self.resolve(dir).await?];
        while !level.is_empty() && found.len() < limit {
            let children = |dir: String| async move {
                let names = self.names(&dir).await?;
                Ok::<Vec<_>, FileError>(
                    names.into_iter().map(|(name, is_dir)| (path::join(&dir, &name), is_dir)).collect(),
                )
            };
            let next: Vec<_> = stream::iter(level).map(children).buffered(PARALLEL).try_concat().await?;
            level = next.iter().filter(|(path, is_dir)| *is_dir && enter(path)).map(|(path, _)| path.clone()).collect();
            found.extend(next);
        }
        found.truncate(limit);
        Ok(found)
    }

    /// Reads for `actor`, who may go on to write something based on it.
    pub async fn read(&self, actor: &Actor, path: &str) -> Result<Vec<u8>, FileError> {
        let path = self.resolve(path).await?;
        self.existing(&path).await?;
        self.check_not_private(actor, &path)?;
        if is_in_packages(&path) {
            // Nothing here can be in conflict, and a program reads thousands of these files, so none is noted.
            return self.read_in_layer(&path, None).await;
        }
        let bytes = self.peek(&path).await?;
        actor.note_read(&path);
        if self.drafted(&path).is_none() {
            self.note_seen(actor, &path, &Fingerprint::of(&bytes));
        }
        Ok(bytes)
    }

    /// As [`Self::read`], with one trip to the disk in place of two. `None` for a file over [`SMALL_FILE_BYTES`].
    pub async fn read_small(&self, actor: &Actor, path: &str) -> Result<Option<Vec<u8>>, FileError> {
        let path = self.resolve(path).await?;
        if !path::is_mount(&path)
            && !is_in_packages(&path)
            && self.lookup_in_draft(&path).is_none()
            && self.check_not_private(actor, &path).is_ok()
            && let Some(bytes) = self.folder.read_small(&path).await
        {
            actor.note_read(&path);
            self.note_seen(actor, &path, &Fingerprint::of(&bytes));
            return Ok(Some(bytes));
        }
        if self.existing(&path).await?.size > SMALL_FILE_BYTES {
            Ok(None)
        } else {
            self.read(actor, &path).await.map(Some)
        }
    }

    /// Part of a file is too little to base a write on, so it does not count as seen.
    pub async fn read_range(&self, actor: &Actor, path: &str, at: u64, length: u32) -> Result<Vec<u8>, FileError> {
        let path = self.resolve(path).await?;
        // First, so that `git` learns that a deleted file is private too.
        self.check_not_private(actor, &path)?;
        let stat = self.existing(&path).await?;
        let range = at.min(stat.size)..at.saturating_add(length.into()).min(stat.size);
        match self.drafted(&path) {
            _ if stat.is_dir => Err(FileErrorKind::IsDir.into()),
            _ if is_in_packages(&path) => self.read_in_layer(&path, Some(range)).await,
            Some(Node::File(content)) => self.store.borrow().get_range(&content, range),
            _ => self.folder.disk.read_range(path::display(&path), range).await,
        }
    }

    /// Reads for Deskhand's own use, such as a preview. Private files are not hidden.
    pub async fn peek(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let path = self.resolve(path).await?;
        if self.existing(&path).await?.is_dir {
            return Err(FileErrorKind::IsDir.into());
        }
        match self.drafted(&path) {
            _ if is_in_packages(&path) => self.read_in_layer(&path, None).await,
            Some(Node::File(content)) => self.store.borrow().get(&content),
            _ => self.folder.read(&path).await,
        }
    }

    /// Reads the folder's own version, whatever the draft has.
    pub async fn applied_bytes(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.folder.read(&self.spell(path::from_project(path)).await?).await
    }

    /// Cleans a path, follows its links and, on a disk that ignores case, spells it as the existing file does.
    pub async fn resolve(&self, path: &str) -> Result<String, FileError> {
        self.follow_links(absolute(ROOT, path), false).await
    }

    /// Inside `node_modules` case always matters, as it does to a registry.
    pub(crate) async fn spell(&self, path: String) -> Result<String, FileError> {
        let Some(relative) =
            path::in_project(&path).filter(|relative| self.folder.ignores_case && !relative.is_empty())
        else {
            return Ok(path);
        };
        let mut resolved = ROOT.to_string();
        let mut names = relative.split('/');
        while let Some(name) = names.next() {
            if let Some(top) = layer::spelling(name) {
                return Ok([resolved.as_str(), top].into_iter().chain(names).collect::<Vec<_>>().join("/"));
            }
            let asked = path::join(&resolved, name);
            let drafted = self.store.borrow().state.spelling(&asked).cloned();
            resolved = match drafted {
                Some(spelling) => spelling,
                None => {
                    self.folder.spelling(&asked).await?.filter(|found| self.drafted(found).is_none()).unwrap_or(asked)
                }
            };
        }
        Ok(resolved)
    }

    pub(crate) fn note_seen(&self, actor: &Actor, path: &str, print: &Fingerprint) {
        self.store.borrow_mut().state.seen.set(&actor.author, path, print);
    }

    pub(crate) fn check_not_private(&self, actor: &Actor, path: &str) -> Result<(), FileError> {
        if actor.is_model() && self.is_private(path) {
            let message = "Permission denied: the user keeps this file private. Work without it, or ask them";
            return Err(FileError::new(FileErrorKind::Denied, message));
        }
        Ok(())
    }

    pub(crate) fn drafted(&self, path: &str) -> Option<Node> {
        self.store.borrow().state.draft.get(path).map(|entry| entry.now.clone())
    }

    pub(crate) async fn existing(&self, path: &str) -> Result<Stat, FileError> {
        self.lookup(path).await?.ok_or_else(|| FileErrorKind::NotFound.into())
    }

    /// What is at a resolved path.
    pub(crate) async fn lookup(&self, path: &str) -> Result<Option<Stat>, FileError> {
        let stat = match path {
            _ if path::is_mount(path) => Some(DIR),
            _ if is_in_packages(path) => self.lookup_in_layer(path).await?,
            _ => self.lookup_outside_layer(path).await?,
        };
        Ok(stat.map(|stat| {
            let guessed = if stat.is_dir || path.ends_with(".sh") { 0o755 } else { 0o644 };
            let usual = if stat.mode == 0 { guessed } else { stat.mode };
            // The browser gives no time for a directory, and 1970 would mislead.
            let modified_ms = if stat.is_dir && stat.modified_ms == 0 { self.clock.now_ms() } else { stat.modified_ms };
            Stat { modified_ms, mode: self.modes.borrow().get(path).copied().unwrap_or(usual), ..stat }
        }))
    }

    pub(crate) async fn lookup_outside_layer(&self, path: &str) -> Result<Option<Stat>, FileError> {
        match self.lookup_in_draft(path) {
            _ if path::is_mount(path) => Ok(Some(DIR)),
            Some(stat) => Ok(stat),
            None => self.folder.stat(path).await,
        }
    }

    /// `None` if the draft leaves it to the folder.
    fn lookup_in_draft(&self, path: &str) -> Option<Option<Stat>> {
        let draft = &self.store.borrow().state.draft;
        let Some(entry) = draft.get(path) else {
            return path::ancestors(path)
                .any(|dir| draft.get(dir).is_some_and(|entry| entry.now != Node::Dir))
                .then_some(None);
        };
        let stat = Stat {
            is_dir: entry.now == Node::Dir,
            size: entry.now.size().unwrap_or(0),
            modified_ms: entry.stamp.ms,
            mode: 0,
        };
        Some((entry.now != Node::Absent).then_some(stat))
    }
}
