//! `git diff --no-index`, which compares two files or directories anywhere.

use std::collections::BTreeSet;

use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{Failure, Outcome};

use super::{Differ, OPTIONS};
use crate::arguments::parse;
use crate::changes::{Change, Source};
use crate::objects::{File, Id};
use crate::repo::Repo;

const NOTHING: &str = "/dev/null";

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, OPTIONS)?;
    let differ = Differ::new(repo, &options, true)?;
    let mut roots: [String; 2] =
        options.operands.clone().try_into().map_err(|_| "usage: git diff --no-index [OPTIONS] PATH PATH")?;
    let is_dir = async |path: &str| repo.files.stat(path).await.map(|stat| stat.is_dir).map_err(Failure::about(path));
    let are_dirs = [is_dir(&roots[0]).await?, is_dir(&roots[1]).await?];
    if are_dirs[0] != are_dirs[1] && !roots.contains(&NOTHING.into()) {
        let dir = usize::from(are_dirs[1]);
        roots[dir] = join(&roots[dir], roots[1 - dir].rsplit('/').next().unwrap_or_default());
    }
    let (mut pending, mut changes) = (vec![roots], Vec::new());
    while let Some(paths) = pending.pop() {
        let (mut files, mut names) = ([File::default(); 2], [BTreeSet::new(), BTreeSet::new()]);
        for (side, path) in paths.iter().enumerate().filter(|(_, path)| *path != NOTHING) {
            if is_dir(path).await? {
                let listed = repo.files.names(path).await.map_err(Failure::about(path))?;
                names[side] = listed.into_iter().map(|(name, _)| name).collect();
            } else if repo.files.device(path).is_some() {
                return Err(format!("{path} is not a file. Use `diff -u` for a pipe").into());
            } else {
                let data = repo.files.read(path).await.map_err(Failure::about(path))?;
                files[side] = File::new(0o100644, Id::of_blob(&data));
            }
        }
        for name in (&names[0] | &names[1]).iter().rev() {
            let inside =
                |side: usize| if names[side].contains(name) { join(&paths[side], name) } else { NOTHING.into() };
            pending.push([0, 1].map(inside));
        }
        if files[0] != files[1] {
            changes.push(Change { paths, files, source: Source::Files, ..Change::default() });
        }
    }
    differ.finish(changes, String::new(), true).await
}
