//! What differs between trees, the index and the disk.

use std::collections::BTreeSet;
use std::rc::Rc;

use deskhand_shell_kit::{Failure, FileErrorKind};
use futures::{FutureExt, StreamExt, TryStreamExt, stream};

use crate::objects::{Entry, File, Files, Id, LINK, SUBMODULE, TREE, parse_tree};
use crate::others::Scope;
use crate::paths::Paths;
use crate::repo::Repo;
use crate::{Result, damaged};

pub const IN_FLIGHT: usize = 32;
pub const MAX_PATH_BYTES: usize = 4096;

/// Where the contents of a change are.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    #[default]
    Objects,
    /// The new side is on disk.
    WorkTree,
    /// The old side is on disk.
    ReversedWorkTree,
    /// Both sides are on disk, and need not be in the repository.
    Files,
}

/// Each array holds the old side, then the new.
#[derive(Clone, Default)]
pub struct Change {
    pub paths: [String; 2],
    pub files: [File; 2],
    pub source: Source,
    /// For a rename or a copy, in percent.
    pub similarity: Option<u64>,
    pub is_copy: bool,
    pub is_unmerged: bool,
}

impl Change {
    pub fn new(path: &str, files: [File; 2], source: Source) -> Self {
        Self { paths: [path.into(), path.into()], files, source, ..Self::default() }
    }

    /// The name that lists give, which for a deleted file is the old one.
    pub fn path(&self) -> &String {
        &self.paths[usize::from(self.files[1].mode != 0)]
    }

    pub fn reverse(&mut self) {
        self.paths.reverse();
        self.files.reverse();
        if self.source == Source::WorkTree {
            self.source = Source::ReversedWorkTree;
        }
    }

    pub fn is_on_disk(&self, side: usize) -> bool {
        self.source == Source::Files || self.source == [Source::ReversedWorkTree, Source::WorkTree][side]
    }

    pub fn letter(&self) -> char {
        match self.files.map(|file| file.mode) {
            _ if self.is_unmerged => 'U',
            _ if self.is_copy => 'C',
            _ if self.similarity.is_some() => 'R',
            [0, _] => 'A',
            [_, 0] => 'D',
            [old, new] if old >> 12 != new >> 12 => 'T',
            _ => 'M',
        }
    }
}

pub fn compare(old: &Files, new: &Files, source: Source) -> Vec<Change> {
    let change = |path: &String| {
        let files = [old, new].map(|files| files.get(path).copied().unwrap_or_default());
        (files[0] != files[1]).then(|| Change::new(path, files, source))
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(change).collect()
}

impl Repo<'_> {
    /// The files of two trees, but for the directories that they share.
    pub async fn differing(&self, trees: [Id; 2], paths: &Paths) -> Result<[Files; 2]> {
        let (mut found, mut dirs) = ([Files::new(), Files::new()], vec![(String::new(), trees)]);
        while let Some((dir, trees)) = dirs.pop() {
            let mut listed = [Files::new(), Files::new()];
            for side in (0..2).filter(|side| trees[*side] != Id::default()) {
                let parsed =
                    parse_tree(&self.store.read(trees[side]).await?.data).filter(|_| dir.len() < MAX_PATH_BYTES);
                listed[side] = parsed.ok_or_else(|| damaged(&format!("the tree {}", trees[side])))?;
            }
            for Change { paths: [name, _], files, .. } in compare(&listed[0], &listed[1], Source::Objects) {
                let path = format!("{dir}{name}");
                if files.iter().any(|file| file.mode == TREE) {
                    dirs.extend(paths.enters(&path).then(|| (path, files.map(|file| file.id))));
                } else if paths.matches(&path) {
                    (0..2).for_each(|side| {
                        found[side].extend((files[side].mode != 0).then(|| (path.clone(), files[side])))
                    });
                }
            }
        }
        Ok(found)
    }

    /// Without renames.
    pub async fn between(&self, commit: Option<&Id>, tree: Id, paths: &Paths) -> Result<Vec<Change>> {
        let [old, new] = self.differing([self.tree_of(commit).await?, tree], paths).await?;
        Ok(compare(&old, &new, Source::Objects))
    }

    pub async fn committed(&self, commit: Option<&Id>, paths: &Paths) -> Result<Files> {
        let [files, _] = self.differing([self.tree_of(commit).await?, Id::default()], paths).await?;
        Ok(files)
    }

    pub fn staged(&self, paths: &Paths) -> Files {
        self.index
            .iter()
            .filter(|(path, entry)| paths.matches(path) && !entry.is_intended)
            .map(|(path, entry)| (path.clone(), entry.file))
            .collect()
    }

    /// Each unmerged path with its base, ours and theirs.
    pub fn conflicts(&self, paths: &Paths) -> Vec<(&String, [File; 3])> {
        let all = self.index.iter().filter_map(|(path, entry)| Some((path, **entry.conflict.as_ref()?)));
        all.filter(|(path, _)| paths.matches(path)).collect()
    }

    pub async fn work_files(&self, paths: &Paths) -> Result<Files> {
        let inspect = async |(path, entry): (&String, &Entry)| {
            if entry.file.mode == SUBMODULE {
                return Ok(Some((path.clone(), self.submodule(path).await.unwrap_or(entry.file))));
            }
            Result::Ok(self.work_id(path, entry).await?.map(|id| (path.clone(), File { id, ..entry.file })))
        };
        let found = stream::iter(self.index.iter().filter(|(path, _)| paths.matches(path)))
            .map(inspect)
            .buffer_unordered(IN_FLIGHT);
        Ok(found.try_collect::<Vec<_>>().await?.into_iter().flatten().collect())
    }

    async fn work_id(&self, path: &str, entry: &Entry) -> Result<Option<Id>> {
        // The browser does not show links.
        if entry.is_unwatched || entry.file.mode == LINK {
            return Ok(Some(entry.file.id));
        }
        let stat = match self.files.stat(&self.on_disk(path)).await {
            Ok(stat) if stat.is_dir => return Ok(None),
            Err(error) if matches!(error.kind, FileErrorKind::NotFound | FileErrorKind::NotDir) => return Ok(None),
            stat => stat.map_err(Failure::about(path))?,
        };
        // A file written in the same instant as the index may have changed again unseen.
        let is_settled = stat.modified_ms == entry.modified_ms && entry.modified_ms < self.index_ms;
        let has_same_size = stat.size as u32 == entry.size;
        if is_settled && has_same_size && !entry.is_intended {
            return Ok(Some(entry.file.id));
        }
        match self.read_work_file(path).await {
            Err(_) if self.is_private(path).await => {
                Ok(Some(if has_same_size { entry.file.id } else { Id::default() }))
            }
            data => Ok(Some(Id::of_blob(&data?))),
        }
    }

    /// What a submodule has checked out, unless it is not there to be read.
    async fn submodule(&self, path: &str) -> Option<File> {
        let mut files = self.files.clone();
        files.cwd = self.on_disk(path).into();
        files.stat(".git").await.ok()?;
        let (inner, all) = (Repo::open(self.process, files).await.ok()?, Paths::default());
        let (head, staged) = (inner.refs.get("HEAD")?, inner.staged(&all));
        let has_edits = inner.committed(Some(head), &all).await.ok()? != staged
            || inner.work_files(&all).boxed_local().await.ok()? != staged;
        let has_untracked = !inner.others(&all, Scope::default()).await.untracked.is_empty();
        Some(File { mode: SUBMODULE, id: *head, has_edits, has_untracked })
    }

    pub async fn content(&self, change: &Change, side: usize) -> Result<Rc<Vec<u8>>> {
        let (file, path) = (change.files[side], &change.paths[side]);
        let is_staged = || self.index.get(path).is_some_and(|entry| entry.file == file);
        Ok(match (file.mode, change.source) {
            (0, _) => Rc::default(),
            (SUBMODULE, _) => format!("Subproject commit {}{}\n", file.id, if file.has_edits { "-dirty" } else { "" })
                .into_bytes()
                .into(),
            (_, Source::Files) => self.files.read(path).await.map_err(Failure::about(path))?.into(),
            _ if change.is_on_disk(side) && !is_staged() => self.read_work_file(path).await?.into(),
            _ => self.store.read(file.id).await?.data,
        })
    }
}
