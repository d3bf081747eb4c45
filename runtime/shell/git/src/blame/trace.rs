//! Finds the commit that wrote each line.

use std::collections::BTreeMap;
use std::rc::Rc;

use deskhand_shell_diffs::edits::{Comparison, lines};

use crate::Result;
use crate::changes::{Source, compare};
use crate::objects::{Commit, Id, Kind};
use crate::paths::Paths;
use crate::renames::USUAL_PERCENT;
use crate::repo::Repo;

/// A file as one commit has it. The newest is the greatest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub seconds: i64,
    pub commit: Id,
    pub path: String,
    pub blob: Id,
}

pub struct Origin {
    pub commit: Commit,
    pub path: String,
    pub previous: Option<Version>,
}

/// By line of the result: where it came from, and its number there.
pub type Blamed = BTreeMap<usize, (Rc<Origin>, usize)>;

/// What `parent` has for a file of `child`, which may have been renamed between them.
pub async fn earlier(repo: &Repo<'_>, parent: Id, child: &Commit, path: &str) -> Result<Option<Version>> {
    let parent = repo.commit(parent).await?;
    let version =
        |path: &str, blob| Version { seconds: parent.committer.seconds, commit: parent.id, path: path.into(), blob };
    if let Some(file) = repo.find(parent.tree, path).await?.filter(|file| file.kind() == Kind::Blob) {
        return Ok(Some(version(path, file.id)));
    }
    let all = Paths::default();
    let mut changes = match child.id == Id::default() {
        true => {
            let committed = repo.committed(Some(&parent.id), &all).await?;
            compare(&committed, &repo.staged(&all), Source::Objects)
        }
        false => repo.between(Some(&parent.id), child.tree, &all).await?,
    };
    changes.retain(|change| change.letter() == 'D' || change.paths[1] == path);
    let rename =
        repo.with_renames(changes, USUAL_PERCENT).await?.into_iter().find(|change| change.similarity.is_some());
    Ok(rename.map(|change| version(&change.paths[0], change.files[0].id)))
}

/// `start` has the file as `data`. For the file on disk, it is a commit without an id.
pub async fn trace(
    repo: &Repo<'_>,
    start: &Commit,
    path: &str,
    data: &Rc<Vec<u8>>,
    wanted: Vec<usize>,
    comparison: Comparison,
) -> Result<Blamed> {
    // By version, the lines still to place: each one's number there, and in the result.
    let (mut suspects, mut blamed) = (BTreeMap::<_, Vec<(usize, usize)>>::new(), Blamed::new());
    let first = Version { seconds: i64::MAX, commit: start.id, path: path.into(), blob: Id::of_blob(data) };
    suspects.insert(first, wanted.into_iter().map(|at| (at, at)).collect());
    while let Some((Version { commit: id, path, blob, .. }, mut open)) = suspects.pop_last() {
        let commit = if id == start.id { start.clone() } else { repo.commit(id).await? };
        let mut versions = Vec::new();
        for parent in &commit.parents {
            versions.extend(earlier(repo, *parent, &commit, &path).await?);
        }
        versions.sort_by_key(|version| version.blob != blob);
        let previous = versions.first().cloned();
        for version in versions {
            let mut edits = Vec::new();
            if version.blob != blob && !open.is_empty() {
                let new = if id == start.id { data.clone() } else { repo.store.read(blob).await?.data };
                edits = comparison.edits(&lines(&repo.store.read(version.blob).await?.data), &lines(&new));
            }
            let mut passed = Vec::new();
            open.retain(|&(at, line)| {
                let before = edits[..edits.partition_point(|edit| edit.new.start <= at)].last();
                let was = before.map_or(Some(at), |edit| Some(at.checked_sub(edit.new.end)? + edit.old.end));
                passed.extend(was.map(|was| (was, line)));
                was.is_none()
            });
            if !passed.is_empty() {
                suspects.entry(version).or_default().extend(passed);
            }
        }
        let origin = Rc::new(Origin { commit, path, previous });
        blamed.extend(open.into_iter().map(|(at, line)| (line, (origin.clone(), at))));
    }
    Ok(blamed)
}
