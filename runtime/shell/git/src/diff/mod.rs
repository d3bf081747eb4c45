//! `git diff`.

mod combined;
mod functions;
mod hunks;
mod no_index;
mod report;
mod settings;
mod stat;
mod tree;
mod words;

use deskhand_shell_kit::{Options, Outcome};

pub use functions::is_landmark;
pub(crate) use settings::diff_options;
pub use settings::{Differ, comparison};

use crate::Result;
use crate::arguments::parse_with_paths;
use crate::changes::{Change, Source, compare};
use crate::objects::{File, Files, Id, Kind};
use crate::paths::Paths;
use crate::repo::Repo;

pub use no_index::run as without_index;
pub use tree::run as of_trees;

const OPTIONS: &str = concat!(diff_options!(), "cached|staged merge-base no-index R quiet exit-code");

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let (options, paths) = parse_with_paths(repo, args, OPTIONS).await?;
    let differ = Differ::new(repo, &options, true)?;
    if options.operands.iter().any(|word| word.contains(':')) {
        return differ.finish(between_blobs(repo, &options.operands).await?, String::new(), false).await;
    }
    let (mut conflicts, ids) = (String::new(), commits(repo, &options).await?);
    let changes = match &ids[..] {
        [] | [_] if options.has("cached") => staged(repo, ids.first().or(repo.refs.get("HEAD")), &paths).await?,
        [] => unstaged(&differ, &paths, &mut conflicts).await?,
        [id] => compare(&repo.committed(Some(id), &paths).await?, &work_files(repo, &paths).await?, Source::WorkTree),
        [from, to] if !options.has("cached") => repo.between(Some(from), repo.tree_of(Some(to)).await?, &paths).await?,
        _ => return Err("diff takes at most two commits, and one with --cached".into()),
    };
    differ.finish(changes, conflicts, false).await
}

impl Differ<'_> {
    async fn finish(mut self, mut changes: Vec<Change>, conflicts: String, always_tells: bool) -> Outcome {
        if self.options.has("R") {
            self.prefixes.reverse();
            changes.iter_mut().for_each(Change::reverse);
        }
        let report = self.report(&self.refine(changes).await?, self.wants_patch, 0).await?;
        let differs = report.has_changes || !conflicts.is_empty();
        if !self.options.has("quiet") {
            self.repo.process.out.print(&(conflicts + &report.text)).await?;
        }
        let tells = always_tells || self.options.last_of(&["quiet", "exit-code"]).is_some();
        Ok(i32::from(differs && tells) + 2 * i32::from(report.fails_check))
    }
}

async fn commits(repo: &Repo<'_>, options: &Options) -> Result<Vec<Id>> {
    let mut ids = Vec::new();
    for word in &options.operands {
        if let Some(commit) = word.strip_suffix("^!") {
            ids.extend([repo.resolve(&format!("{commit}^")).await?, repo.resolve(commit).await?]);
            continue;
        }
        for end in word.replace("...", "..").split("..") {
            ids.push(repo.resolve(end.trim_end_matches("^{tree}")).await?);
        }
    }
    if options.has("merge-base") || options.operands.iter().any(|word| word.contains("...")) {
        let other = ids.get(1).or(repo.refs.get("HEAD"));
        let (from, to) = ids.first().zip(other).ok_or("--merge-base needs a commit")?;
        ids[0] = *repo.sides(&[*from], &[*to]).await?.1.first().ok_or("no merge base")?;
    }
    Ok(ids)
}

/// A diff does not count the untracked files of a submodule.
async fn work_files(repo: &Repo<'_>, paths: &Paths) -> Result<Files> {
    let mut files = repo.work_files(paths).await?;
    files.values_mut().for_each(|file| file.has_untracked = false);
    Ok(files)
}

fn unmerged(path: &str, files: [File; 2]) -> Change {
    Change { is_unmerged: true, ..Change::new(path, files, Source::Objects) }
}

async fn staged(repo: &Repo<'_>, commit: Option<&Id>, paths: &Paths) -> Result<Vec<Change>> {
    let (mut old, mut new, mut changes) = (repo.committed(commit, paths).await?, repo.staged(paths), Vec::new());
    for (path, _) in repo.conflicts(paths) {
        new.remove(path);
        changes.push(unmerged(path, [old.remove(path).unwrap_or_default(), File::default()]));
    }
    changes.extend(compare(&old, &new, Source::Objects));
    changes.sort_by(|a, b| a.paths.cmp(&b.paths));
    Ok(changes)
}

/// A conflict is compared with both sides in a patch, and otherwise with ours.
async fn unstaged(differ: &Differ<'_>, paths: &Paths, conflicts: &mut String) -> Result<Vec<Change>> {
    let repo = differ.repo;
    let (mut old, mut new, mut changes) = (repo.staged(paths), work_files(repo, paths).await?, Vec::new());
    for (path, [_, ours, theirs]) in repo.conflicts(paths) {
        old.remove(path);
        let on_disk = new.remove(path).unwrap_or_default();
        let sides = [ours, theirs].map(|side| Change::new(path, [side, on_disk], Source::WorkTree));
        if differ.wants_patch && ours.mode != 0 && theirs.mode != 0 {
            *conflicts += &differ.combined(&sides, true, true).await?;
            continue;
        }
        changes.push(unmerged(path, [File::default(), File::new(on_disk.mode, Id::default())]));
        changes.extend((ours.mode != 0 && ours != on_disk).then(|| sides[0].clone()));
    }
    changes.extend(compare(&old, &new, Source::WorkTree));
    changes.sort_by(|a, b| a.paths.cmp(&b.paths));
    Ok(changes)
}

async fn between_blobs(repo: &Repo<'_>, words: &[String]) -> Result<Vec<Change>> {
    let usage = "to compare two versions of files, name both as REVISION:PATH";
    let mut change = Change::default();
    for (side, word) in <&[String; 2]>::try_from(words).map_err(|_| usage)?.iter().enumerate() {
        let named = repo.object(word).await?;
        let is_blob = repo.store.read(named.id).await?.kind == Kind::Blob;
        change.paths[side] = named.path.filter(|_| is_blob).ok_or(usage)?;
        change.files[side] = File::new(0o100644, named.id);
    }
    Ok((change.files[0] != change.files[1]).then_some(change).into_iter().collect())
}
