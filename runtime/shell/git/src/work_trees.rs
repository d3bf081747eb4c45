//! The work trees that share a repository.

use deskhand_shell_kit::Outcome;

use crate::arguments::parse;
use crate::objects::Id;
use crate::repo::{Repo, short_name};
use crate::writes;

pub struct WorkTree {
    pub path: String,
    /// The full name of the branch that it has checked out, or else an id.
    pub head: String,
    is_locked: bool,
}

impl Repo<'_> {
    /// The main one first.
    pub async fn work_trees(&self) -> Vec<WorkTree> {
        let linked = self.files.names(&format!("{}/worktrees", self.common_dir)).await.unwrap_or_default();
        let mut trees = Vec::new();
        for dir in [String::new()].into_iter().chain(linked.iter().map(|(name, _)| format!("worktrees/{name}/"))) {
            let marker =
                if dir.is_empty() { &self.common_dir } else { &self.read_shared(&format!("{dir}gitdir")).await };
            trees.push(WorkTree {
                path: marker.trim_end().trim_end_matches("/.git").into(),
                head: self.read_shared(&format!("{dir}HEAD")).await.trim_start_matches("ref:").trim().into(),
                is_locked: self.files.stat(&format!("{}/{dir}locked", self.common_dir)).await.is_ok(),
            });
        }
        trees[1..].sort_by(|a, b| a.path.cmp(&b.path));
        trees
    }
}

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    match args.split_first() {
        Some((verb, rest)) if verb == "list" && parse(rest, "")?.operands.is_empty() => {}
        other => return Err(writes(&format!("worktree {}", other.map_or("", |(verb, _)| verb)))),
    }
    let (trees, mut out) = (repo.work_trees().await, String::new());
    let width = trees.iter().map(|tree| tree.path.chars().count() + 1).max().unwrap_or(0);
    for WorkTree { path, head, is_locked } in &trees {
        let (id, state) = match Id::parse(head) {
            Some(id) => (id, "(detached HEAD)".into()),
            None => (repo.refs.get(head).copied().unwrap_or_default(), format!("[{}]", short_name(head))),
        };
        let lock = if *is_locked { " locked" } else { "" };
        out += &format!("{path:width$} {} {state}{lock}\n", repo.store.short(id).await?);
    }
    repo.finish(&out).await
}
