//! `git log`, and the subcommands that are forms of it.

mod counts;
mod filter;
mod graph;
mod lines;
mod order;
mod placeholders;
mod pretty;
mod printer;
mod show;
mod walk;

use deskhand_shell_kit::{Options, Outcome};

pub use counts::{rev_list, shortlog};
pub use filter::syntax;
pub use show::run as show;

use crate::arguments::{parse_with_paths, preceded};
use crate::changes::{Change, Source, compare};
use crate::diff::{self, diff_options};
use crate::objects::{Commit, Files};
use crate::paths::Paths;
use crate::renames::USUAL_PERCENT;
use crate::repo::Repo;
use crate::{Result, writes};
use filter::Filter;
use pretty::{Visit, pretty_options};
use printer::Printer;
use walk::{Walk, limit, walk_options};

const OPTIONS: &str =
    concat!(walk_options!(), pretty_options!(), diff_options!(), "reverse graph follow g|walk-reflogs m c cc L=");

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let (options, paths) = parse_with_paths(repo, args, OPTIONS).await?;
    let printer = Printer::new(repo, &options, false).await?;
    match options.last_of(&["L", "g"]) {
        Some("L") => lines::run(printer, &paths).await,
        Some(_) => moves(printer, &paths).await,
        None => history(printer, &paths).await,
    }
}

fn refuse_together(options: &Options, one: &str, others: &[&str]) -> Result<()> {
    match options.last_of(others).filter(|_| options.has(one)) {
        Some(other) => Err(format!("the options '{one}' and '{other}' cannot be used together here").into()),
        None => Ok(()),
    }
}

async fn history(mut printer: Printer<'_>, paths: &Paths) -> Outcome {
    let (repo, options, everything) = (printer.differ.repo, printer.differ.options, Paths::default());
    refuse_together(options, "graph", &["reverse", "follow", "S", "G", "diff-filter", "m", "z", "no-walk"])?;
    let mut followed = match &paths.0[..] {
        _ if !options.has("follow") => None,
        [pattern] => Some(pattern.text.clone()),
        _ => return Err("--follow requires exactly one pathspec".into()),
    };
    let pruning = if followed.is_some() { &everything } else { paths };
    let is_connected = options.has("graph") || (options.has("parents") && !pruning.0.is_empty());
    if is_connected && options.has("full-history") {
        return Err("--full-history is not available with --graph or --parents".into());
    }
    let mut walk = Walk::new(repo, options, pruning, is_connected).await?;
    let (mut left, mut held) = (limit(options)?, Vec::new());
    while left > 0
        && let Some(commit) = walk.next().await?
    {
        let lanes = if options.has("graph") { walk.shown_parents(&commit) } else { Vec::new() };
        let visit = Visit { is_left: walk.is_left(commit.id), commit, reflog: None };
        let Some(entry) = printer.entry(visit, paths, followed.as_mut()).await? else { continue };
        left -= 1;
        if options.has("reverse") { held.push(entry) } else { printer.print(&entry, &lanes).await? }
    }
    for entry in held.iter().rev() {
        printer.print(entry, &[]).await?;
    }
    Ok(0)
}

/// What a commit did to one file. If it came from another, `path` becomes that one's.
async fn follow(repo: &Repo<'_>, commit: &Commit, path: &mut String) -> Result<Vec<Change>> {
    let changes = repo.between(commit.parents.first(), commit.tree, &Paths::exactly(path)).await?;
    let [added] = &changes[..] else { return Ok(changes) };
    if added.letter() != 'A' {
        return Ok(changes);
    }
    // Any file of the parent may be the source, whether or not it stayed.
    let earlier = repo.committed(commit.parents.first(), &Paths::default()).await?;
    let candidates = [compare(&earlier, &Files::new(), Source::Objects), vec![added.clone()]].concat();
    let paired = repo.with_renames(candidates, USUAL_PERCENT).await?;
    let Some(mut change) = paired.into_iter().find(|change| change.similarity.is_some()) else { return Ok(changes) };
    change.is_copy = repo.find(commit.tree, &change.paths[0]).await?.is_some();
    path.clone_from(&change.paths[0]);
    Ok(vec![change])
}

/// Walks a reflog.
async fn moves(mut printer: Printer<'_>, paths: &Paths) -> Outcome {
    let (repo, options) = (printer.differ.repo, printer.differ.options);
    refuse_together(
        options,
        "g",
        &["reverse", "graph", "follow", "all", "branches", "tags", "remotes", "since", "until", "L"],
    )?;
    let name = match &options.operands[..] {
        [] if paths.0.is_empty() => "HEAD",
        [name] if paths.0.is_empty() => name,
        _ => return Err("a reflog is of one ref here, and takes no paths".into()),
    };
    let full = repo.full_name(name).ok_or(format!("ambiguous argument '{name}': unknown ref"))?;
    let (filter, mut visits) = (Filter::new(repo, options).await?, Vec::new());
    for (number, step) in repo.reflog(&full).await.into_iter().enumerate() {
        // The commits of old entries may have been pruned.
        if let Ok(commit) = repo.commit(step.to).await
            && filter.passes(&commit)?
        {
            visits.push(Visit { commit, is_left: false, reflog: Some((name.into(), number, step)) });
        }
    }
    for visit in visits.into_iter().skip(options.number("skip")?.unwrap_or(0)).take(limit(options)?) {
        if let Some(entry) = printer.entry(visit, paths, None).await? {
            printer.print(&entry, &[]).await?;
        }
    }
    Ok(0)
}

pub async fn reflog(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let args = match args.first().map(String::as_str) {
        Some("show") => &args[1..],
        Some(verb @ ("expire" | "delete")) => return Err(writes(&format!("reflog {verb}"))),
        _ => args,
    };
    run(repo, &preceded(&["-g", "--oneline"], args)).await
}

pub async fn stash(repo: &Repo<'_>, args: &[String]) -> Outcome {
    match args.split_first().map(|(verb, rest)| (verb.as_str(), rest)) {
        Some(("list", _)) if !repo.refs.contains_key("refs/stash") => Ok(0),
        Some(("list", rest)) => {
            run(repo, &preceded(&["--format=%gd: %gs", "-g", "--first-parent", "refs/stash"], rest)).await
        }
        Some(("show", rest)) => {
            let (flags, names): (Vec<_>, Vec<_>) = rest.iter().cloned().partition(|arg| arg.starts_with('-'));
            if flags.iter().any(|flag| flag == "-u") {
                return Err("stash show -u is not available. The untracked files are in `git show stash^3`".into());
            }
            let name = match &names[..] {
                [] if repo.refs.contains_key("refs/stash") => "refs/stash".into(),
                [] => return Err("No stash entries found.".into()),
                [number] if number.parse::<u16>().is_ok() => format!("refs/stash@{{{number}}}"),
                [name] => name.clone(),
                _ => return Err("stash show takes one stash".into()),
            };
            let flags = if flags.is_empty() { vec!["--stat".into()] } else { flags };
            diff::run(repo, &preceded(&[&format!("{name}^"), &name], &flags)).await
        }
        other => Err(writes(&format!("stash {}", other.map_or("push", |(verb, _)| verb)))),
    }
}
