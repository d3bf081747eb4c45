//! The subcommands that turn names into ids or into other names.

use deskhand_shell_kit::Outcome;

use crate::arguments::parse;
use crate::repo::{Repo, short_name};
use crate::writes;

const OPTIONS: &str = "show-toplevel show-prefix show-cdup git-dir absolute-git-dir git-common-dir is-inside-work-tree \
    is-inside-git-dir is-bare-repository is-shallow-repository abbrev-ref symbolic-full-name short=? verify q|quiet";

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let all = parse(args, OPTIONS)?;
    if all.has("verify") && all.operands.len() != 1 {
        return if all.has("q") { Ok(1) } else { Err("Needed a single revision".into()) };
    } else if let Some(digits) = all.number("short")? {
        repo.store.digits.set(Some(digits));
    }
    let is_in_git_dir = repo.prefix.starts_with(".git/");
    let ups = "../".repeat(repo.prefix.matches('/').count());
    for (at, word) in args.iter().enumerate() {
        // An option bears on the names after it, or on the one name that is verified.
        let options = if all.has("verify") || all.has("short") { &all } else { &parse(&args[..at], OPTIONS)? };
        let line = match word.as_str() {
            "--show-toplevel" => repo.root.clone(),
            "--show-prefix" => repo.prefix.clone(),
            "--show-cdup" => ups.clone(),
            "--git-dir" if repo.prefix.is_empty() && repo.git_dir == repo.on_disk(".git") => ".git".into(),
            "--git-dir" | "--absolute-git-dir" => repo.git_dir.clone(),
            "--git-common-dir" if repo.common_dir == repo.on_disk(".git") => format!("{ups}.git"),
            "--git-common-dir" => repo.common_dir.clone(),
            "--is-inside-work-tree" => (!is_in_git_dir).to_string(),
            "--is-inside-git-dir" => is_in_git_dir.to_string(),
            "--is-bare-repository" => "false".into(),
            "--is-shallow-repository" => (!repo.shallow.is_empty()).to_string(),
            _ if word.starts_with('-') => continue,
            _ => {
                let id = match repo.object(word).await {
                    Err(_) if all.has("verify") && all.has("q") => return Ok(1),
                    Err(_) if all.has("verify") || all.has("short") => return Err("Needed a single revision".into()),
                    // Git echoes a word that it does not know.
                    Err(failure) => return repo.finish(&format!("{word}\n")).await.and(Err(failure)),
                    Ok(named) => named.id,
                };
                let full = repo.full_name(word).map(|name| repo.links.get(&name).cloned().unwrap_or(name));
                match full {
                    Some(name) if options.has("abbrev-ref") => short_name(&name).into(),
                    Some(name) if options.has("symbolic-full-name") => name,
                    None if options.last_of(&["abbrev-ref", "symbolic-full-name"]).is_some() => continue,
                    _ if options.has("short") => repo.store.short(id).await?,
                    _ => id.to_string(),
                }
            }
        };
        repo.process.out.print(&(line + "\n")).await?;
    }
    Ok(0)
}

pub async fn symbolic_ref(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, "short q|quiet")?;
    let [name] = &options.operands[..] else { return Err(writes("symbolic-ref NAME REF")) };
    match repo.links.get(name) {
        Some(target) => {
            repo.finish(&format!("{}\n", if options.has("short") { short_name(target) } else { target })).await
        }
        None if options.has("q") => Ok(1),
        None => Err(format!("ref {name} is not a symbolic ref").into()),
    }
}

pub async fn merge_base(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, "is-ancestor a|all")?;
    let [left, right] = &options.operands[..] else { return Err("merge-base takes two commits".into()) };
    let (left, right) = (repo.resolve(left).await?, repo.resolve(right).await?);
    if options.has("is-ancestor") {
        return Ok((!repo.is_ancestor(left, right).await?).into());
    }
    let bases = repo.sides(&[left], &[right]).await?.1.into_iter().take(if options.has("a") { usize::MAX } else { 1 });
    repo.finish_search(&bases.map(|id| format!("{id}\n")).collect::<String>()).await
}
