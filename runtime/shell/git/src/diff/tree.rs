//! `git diff-tree`.

use deskhand_shell_kit::Outcome;

use super::{Differ, diff_options};
use crate::arguments::{parse_with_paths, preceded};
use crate::repo::Repo;

const OPTIONS: &str = concat!(diff_options!(), "r root no-commit-id");

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let (given, paths) = parse_with_paths(repo, args, OPTIONS).await?;
    if given.last_of(&["r", "p", "U", "stat", "numstat", "shortstat"]).is_none() {
        return Err("diff-tree needs -r here".into());
    }
    let asked = Differ::new(repo, &given, false)?;
    let mut defaults = vec!["--no-renames"];
    defaults.extend((!asked.has_output && !given.has("s")).then_some("--raw"));
    defaults.extend((!asked.wants_patch).then_some("--abbrev=40"));
    let (options, _) = parse_with_paths(repo, &preceded(&defaults, args), OPTIONS).await?;
    let differ = Differ::new(repo, &options, false)?;
    let (from, to) = match &options.operands[..] {
        [from, to] => (Some(repo.resolve(from).await?), repo.commit(repo.resolve(to).await?).await?),
        [word] => {
            let commit = repo.commit(repo.resolve(word).await?).await?;
            if commit.parents.len() > 1 || (commit.parents.is_empty() && !options.has("root")) {
                return Ok(0);
            }
            (commit.parents.first().copied(), commit)
        }
        _ => return Err("diff-tree takes one or two commits".into()),
    };
    let changes = differ.refine(repo.between(from.as_ref(), to.tree, &paths).await?).await?;
    if options.operands.len() == 1 && !options.has("no-commit-id") && !changes.is_empty() {
        repo.process.out.print(&format!("{}{}", to.id, if options.has("z") { '\0' } else { '\n' })).await?;
    }
    repo.finish(&differ.report(&changes, differ.wants_patch, 0).await?.text).await
}
