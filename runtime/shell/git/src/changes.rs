//! What differs between trees, the index and the disk.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use deskhand_shell_diffs::edits::lines;
use deskhand_shell_kit::{Failure, FileErrorKind};
use deskhand_shell_patterns::Ignore;
use futures::future::join_all;
use futures::{StreamExt, TryStreamExt, stream};

use crate::objects::{Entry, File, Files, Id, LINK, SUBMODULE, TREE, is_binary, parse_tree};
use crate::repo::{Paths, Repo};
use crate::{Result, damaged};

const IN_FLIGHT: usize = 32;
const MAX_PATH_BYTES: usize = 4096;
const MAX_RENAME_PAIRS: usize = 250_000;

/// Each array holds the old side, then the new.
pub struct Change {
    pub paths: [String; 2],
    pub files: [File; 2],
    pub is_on_disk: bool,
    /// For a rename, in percent.
    pub similarity: Option<u64>,
}

impl Change {
    pub fn letter(&self) -> char {
        match self.files.map(|file| file.mode) {
            _ if self.similarity.is_some() => 'R',
            [0, _] => 'A',
            [_, 0] => 'D',
            _ => 'M',
        }
    }
}

pub fn compare(old: &Files, new: &Files, is_on_disk: bool) -> Vec<Change> {
    let change = |path: &String| {
        let files = [old, new].map(|files| files.get(path).copied().unwrap_or_default());
        (files[0] != files[1]).then(|| Change {
            paths: [path.clone(), path.clone()],
            files,
            is_on_disk,
            similarity: None,
        })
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
            for Change { paths: [name, _], files, .. } in compare(&listed[0], &listed[1], false) {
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

    pub async fn work_files(&self, paths: &Paths) -> Result<Files> {
        let inspect = async |(path, entry): (&String, &Entry)| {
            Result::Ok(self.work_id(path, entry).await?.map(|id| (path.clone(), File { id, ..entry.file })))
        };
        let found = stream::iter(self.index.iter().filter(|(path, _)| paths.matches(path)))
            .map(inspect)
            .buffer_unordered(IN_FLIGHT);
        Ok(found.try_collect::<Vec<_>>().await?.into_iter().flatten().collect())
    }

    async fn work_id(&self, path: &str, entry: &Entry) -> Result<Option<Id>> {
        // The browser shows neither links nor what a submodule has checked out.
        if entry.is_unwatched || [LINK, SUBMODULE].contains(&entry.file.mode) {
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
        if is_settled && has_same_size {
            return Ok(Some(entry.file.id));
        }
        match self.read_work_file(path).await {
            Err(_) if self.is_private(path).await => {
                Ok(Some(if has_same_size { entry.file.id } else { Id::default() }))
            }
            data => Ok(Some(Id::of_blob(&data?))),
        }
    }

    /// With its line ends as git would store them. The setting for that is usually global, and so unseen, but it
    /// shows in a file that was larger than its blob.
    pub async fn read_work_file(&self, path: &str) -> Result<Vec<u8>> {
        let data = self.files.read(&self.on_disk(path)).await.map_err(Failure::about(path))?;
        let Some(entry) = self.index.get(path).filter(|_| data.contains(&b'\r') && !is_binary(&data)) else {
            return Ok(data);
        };
        let stored = self.store.read(entry.file.id).await?.data;
        let converts =
            entry.size as usize > stored.len() || matches!(self.config("core", "autocrlf"), Some("true" | "input"));
        if !converts || stored.contains(&b'\r') {
            return Ok(data);
        }
        Ok(lines(&data)
            .into_iter()
            .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |body| [body, b"\n"]))
            .flatten()
            .copied()
            .collect())
    }

    pub async fn content(&self, change: &Change, side: usize) -> Result<Rc<Vec<u8>>> {
        let (file, path) = (change.files[side], &change.paths[side]);
        Ok(match file.mode {
            0 => Rc::default(),
            SUBMODULE => format!("Subproject commit {}\n", file.id).into_bytes().into(),
            _ if side == 1 && change.is_on_disk && self.index[path].file != file => {
                self.read_work_file(path).await?.into()
            }
            _ => self.store.read(file.id).await?.data,
        })
    }

    /// A directory with nothing tracked in it stands for its files, unless `lists_each` is set.
    pub async fn untracked(&self, paths: &Paths, lists_each: bool) -> BTreeSet<String> {
        let read = async |path: String| self.files.read(&self.on_disk(&path)).await.unwrap_or_default();
        let fold = |path: &str| {
            if self.config("core", "ignorecase") == Some("true") { path.to_lowercase() } else { path.into() }
        };
        let tracked: BTreeSet<String> = self.index.keys().map(|path| fold(path)).collect();
        let is_new = |dir: &str| tracked.range(fold(dir)..).next().is_none_or(|path| !path.starts_with(&fold(dir)));
        let (mut found, mut level) = (
            BTreeSet::new(),
            vec![(String::new(), Ignore::default().with("", &read(".git/info/exclude".into()).await))],
        );
        while !level.is_empty() {
            let listed = join_all(
                level.iter().map(async |(dir, _)| self.files.names(&self.on_disk(dir)).await.unwrap_or_default()),
            )
            .await;
            for ((dir, mut rules), mut names) in std::mem::take(&mut level).into_iter().zip(listed) {
                if !dir.is_empty() && names.iter().any(|(name, _)| name == ".git") && is_new(&dir) {
                    names = vec![(String::new(), false)];
                } else if names.iter().any(|(name, _)| name == ".gitignore") {
                    rules = rules.with(dir.trim_end_matches('/'), &read(format!("{dir}.gitignore")).await);
                }
                for (name, is_dir) in names {
                    let path = format!("{dir}{name}");
                    if name == ".git" || tracked.contains(&fold(&path)) || rules.is_ignored(&path, is_dir) {
                        continue;
                    } else if is_dir {
                        level.extend(Some((path + "/", rules.clone())).filter(|(dir, _)| paths.enters(dir)));
                    } else if paths.matches(&path) {
                        let whole = path
                            .match_indices('/')
                            .map(|(at, _)| &path[..=at])
                            .find(|dir| !lists_each && is_new(dir) && paths.matches(dir));
                        found.insert(whole.unwrap_or(&path).to_string());
                    }
                }
            }
        }
        found
    }

    /// Pairs deleted files with added ones that share at least half their bytes.
    pub async fn with_renames(&self, mut changes: Vec<Change>) -> Result<Vec<Change>> {
        let [sources, targets] = ['D', 'A']
            .map(|letter| (0..changes.len()).filter(|at| changes[*at].letter() == letter).collect::<Vec<_>>());
        let (mut sketches, mut candidates) = (HashMap::new(), Vec::new());
        for &at in sources
            .iter()
            .chain(&targets)
            .filter(|_| (1..=MAX_RENAME_PAIRS).contains(&sources.len().saturating_mul(targets.len())))
        {
            let (data, mut pieces) = (
                self.content(&changes[at], usize::from(changes[at].letter() == 'A')).await?,
                HashMap::<Vec<u8>, u64>::new(),
            );
            lines(&data)
                .iter()
                .flat_map(|line| line.chunks(64))
                .for_each(|piece| *pieces.entry(piece.into()).or_default() += piece.len() as u64);
            sketches.insert(at, (data.len() as u64, pieces));
        }
        for (&source, &target) in sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target))) {
            let score = match (sketches.get(&source), sketches.get(&target)) {
                _ if changes[source].files[0].id == changes[target].files[1].id => 60_001,
                (Some(a), Some(b)) if 2 * a.0.min(b.0) >= a.0.max(b.0) => {
                    a.1.iter().filter_map(|(piece, bytes)| Some(*bytes.min(b.1.get(piece)?))).sum::<u64>() * 60_000
                        / a.0.max(b.0).max(1)
                }
                _ => 0,
            };
            let [from, to] = [source, target].map(|at| changes[at].paths[0].rsplit('/').next());
            candidates.extend((score >= 30_000).then_some((std::cmp::Reverse(score), from != to, target, source)));
        }
        candidates.sort_unstable();
        for (score, _, target, source) in candidates {
            if changes[source].files[0].mode != 0 && changes[target].similarity.is_none() {
                changes[target].files[0] = std::mem::take(&mut changes[source].files[0]);
                (changes[target].paths[0], changes[target].similarity) =
                    (changes[source].paths[0].clone(), Some(score.0 / 600));
            }
        }
        changes.retain(|change| change.files[0] != change.files[1] || change.similarity.is_some());
        Ok(changes)
    }
}
