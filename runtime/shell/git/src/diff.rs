//! `git diff`.

use deskhand_shell_kit::Outcome;

use crate::changes::compare;
use crate::repo::Repo;
use crate::report::{SUMMARIES, report};

const OPTIONS: &str = "cached|staged p|patch U|unified= stat numstat shortstat name-only name-status w|ignore-all-space \
    b|ignore-space-change M|find-renames no-renames diff-filter= quiet exit-code no-color no-ext-diff";

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let (options, paths) = crate::parse_with_paths(repo, args, OPTIONS).await?;
    let mut ids = Vec::new();
    for word in &options.operands {
        for end in word.replace("...", "..").split("..") {
            ids.push(repo.resolve(end).await?);
        }
        if let ([from, to], true) = (&ids[..], word.contains("...")) {
            ids[0] = repo.sides(*from, *to).await?.1.ok_or(format!("{word}: no merge base"))?;
        }
    }
    let is_cached = options.has("cached");
    let [old, new] = match &ids[..] {
        [] | [_] if is_cached => {
            [repo.committed(ids.first().or(repo.refs.get("HEAD")), &paths).await?, repo.staged(&paths)]
        }
        [] => [repo.staged(&paths), repo.work_files(&paths).await?],
        [id] => [repo.committed(Some(id), &paths).await?, repo.work_files(&paths).await?],
        [from, to] => repo.differing([repo.tree_of(Some(from)).await?, repo.tree_of(Some(to)).await?], &paths).await?,
        _ => return Err("diff takes at most two commits".into()),
    };
    let mut changes = compare(&old, &new, ids.len() < 2 && !is_cached);
    if !options.has("no-renames") {
        changes = repo.with_renames(changes).await?;
    }
    if is_cached || ids.is_empty() {
        for (path, _) in repo.index.iter().filter(|(path, entry)| entry.stages != 0 && paths.matches(path)) {
            repo.process
                .warn(&format!("{path} is unmerged, and is compared as their version. See `git diff HEAD`"))
                .await;
        }
    }
    if let Some(letters) = options.value("diff-filter") {
        if letters.contains('U') {
            return Err("--diff-filter=U is not available. `git status -s` lists the unmerged files".into());
        }
        let only_excludes = !letters.contains(char::is_uppercase);
        changes.retain(|change| {
            (only_excludes || letters.contains(change.letter()))
                && !letters.contains(change.letter().to_ascii_lowercase())
        });
    }
    let text =
        report(repo, &options, &changes, options.has("p") || options.has("U") || options.last_of(&SUMMARIES).is_none())
            .await?;
    if !options.has("quiet") {
        repo.process.out.write(&text).await?;
    }
    Ok((!text.is_empty() && (options.has("quiet") || options.has("exit-code"))).into())
}
