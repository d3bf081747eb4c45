//! The subcommands that list files, refs or ids.

use std::collections::BTreeSet;

use deskhand_shell_kit::Outcome;
use deskhand_shell_patterns::Wildcard;

use crate::repo::{Repo, short_name};
use crate::report::quote;

pub async fn files(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let mut options = crate::parse(args, "c|cached o|others exclude-standard z")?;
    if options.has("o") && !options.has("exclude-standard") {
        return Err("--others needs --exclude-standard here".into());
    }
    options.operands.extend(options.operands.is_empty().then(|| ".".into()));
    let paths = repo.paths(&options.operands)?;
    let others = if options.has("o") { repo.untracked(&paths, true).await } else { Default::default() };
    let tracked = repo.index.keys().filter(|path| (options.has("c") || !options.has("o")) && paths.matches(path));
    let line =
        |path: &String| if options.has("z") { repo.relative(path) + "\0" } else { quote(&repo.relative(path)) + "\n" };
    repo.process.out.print(&others.iter().chain(tracked).map(line).collect::<String>()).await.map(|()| 0)
}

pub async fn branches(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "a|all r|remotes l|list show-current no-color")?;
    if !options.operands.is_empty() {
        return Err(format!("branch only lists every branch here. {}", crate::USAGE).into());
    } else if options.has("show-current") {
        return repo
            .process
            .out
            .print(&repo.branch().map_or(String::new(), |name| format!("{name}\n")))
            .await
            .map(|()| 0);
    }
    for (name, id) in &repo.refs {
        let link = repo.links.get(name).map_or(String::new(), |target| format!(" -> {}", short_name(target)));
        let line = match name.split('/').nth(1) {
            None if link.is_empty() && !options.has("r") => {
                format!("* (HEAD detached at {})\n", repo.store.short(*id).await?)
            }
            Some("heads") if !options.has("r") => {
                format!("{} {}\n", if repo.branch() == Some(short_name(name)) { '*' } else { ' ' }, short_name(name))
            }
            Some("remotes") if options.has("a") => format!("  remotes/{}{link}\n", short_name(name)),
            Some("remotes") if options.has("r") => format!("  {}{link}\n", short_name(name)),
            _ => continue,
        };
        repo.process.out.print(&line).await?;
    }
    Ok(0)
}

pub async fn revisions(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "show-toplevel show-prefix git-dir is-inside-work-tree abbrev-ref short verify")?;
    let mut lines = Vec::new();
    for (name, _) in &options.given {
        lines.push(match *name {
            "show-toplevel" => repo.root.clone(),
            "show-prefix" => repo.prefix.clone(),
            "git-dir" if repo.prefix.is_empty() => ".git".into(),
            "git-dir" => repo.on_disk(".git"),
            "is-inside-work-tree" => "true".into(),
            _ => continue,
        });
    }
    for word in &options.operands {
        let id = repo.resolve(word).await?;
        lines.push(match repo.full_name(word) {
            Some(name) if options.has("abbrev-ref") => short_name(repo.links.get(&name).unwrap_or(&name)).into(),
            _ if options.has("short") => repo.store.short(id).await?,
            _ => id.to_string(),
        });
    }
    repo.process.out.print(&lines.into_iter().map(|line| line + "\n").collect::<String>()).await.map(|()| 0)
}

pub async fn tags(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "l|list")?;
    if !options.has("l") && !options.operands.is_empty() {
        return Err(format!("tag only lists here. {}", crate::USAGE).into());
    }
    let is_wanted = |name: &&str| {
        options.operands.is_empty() || options.operands.iter().any(|pattern| Wildcard::new(pattern).is_match(name))
    };
    let names = repo.refs.keys().filter_map(|name| name.strip_prefix("refs/tags/")).filter(is_wanted);
    repo.process.out.print(&names.flat_map(|name| [name, "\n"]).collect::<String>()).await.map(|()| 0)
}

pub async fn remotes(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "v|verbose")?;
    if !options.operands.is_empty() {
        return Err(format!("remote only lists here. {}", crate::USAGE).into());
    }
    let names: BTreeSet<&str> =
        repo.config.lines().filter_map(|line| line.trim().strip_prefix("[remote \"")?.strip_suffix("\"]")).collect();
    for name in names {
        let address = |key| repo.config(&format!("remote \"{name}\""), key).map(without_credentials);
        let fetch = address("url").unwrap_or_default();
        let push = address("pushurl").unwrap_or(fetch.clone());
        let lines = if options.has("v") {
            format!("{name}\t{fetch} (fetch)\n{name}\t{push} (push)\n")
        } else {
            format!("{name}\n")
        };
        repo.process.out.print(&lines).await?;
    }
    Ok(0)
}

/// A token may stand where the user's name does, so all that precedes the host goes.
fn without_credentials(address: &str) -> String {
    match address.split_once("://") {
        Some((scheme, rest)) => format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or_default()),
        None => address.into(),
    }
}

pub async fn merge_base(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "is-ancestor")?;
    let [left, right] = &options.operands[..] else { return Err("merge-base takes two commits".into()) };
    let left = repo.commit(repo.resolve(left).await?).await?.id;
    match repo.sides(left, repo.resolve(right).await?).await?.1 {
        base if options.has("is-ancestor") => Ok((base != Some(left)).into()),
        Some(base) => repo.process.out.print(&format!("{base}\n")).await.map(|()| 0),
        None => Ok(1),
    }
}
