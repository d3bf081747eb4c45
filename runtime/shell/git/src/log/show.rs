//! `git show`.

use deskhand_shell_kit::Outcome;

use super::pretty::{Visit, pretty_options};
use super::printer::Printer;
use super::{OPTIONS, history};
use crate::arguments::{parse, parse_with_paths};
use crate::color::YELLOW;
use crate::diff::diff_options;
use crate::objects::{Commit, Id, Kind};
use crate::paths::Paths;
use crate::repo::Repo;
use crate::{Result, damaged};

/// The options that mean something without a walk.
const ALONE: &str = concat!(pretty_options!(), diff_options!(), "first-parent m c cc");

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let args: Vec<String> = args.iter().map(|arg| if arg == "--quiet" { "-s".into() } else { arg.clone() }).collect();
    let (options, paths) = parse_with_paths(repo, &args, OPTIONS).await?;
    let mut printer = Printer::new(repo, &options, true).await?;
    let is_range = |word: &String| !word.contains(':') && (word.contains("..") || word.starts_with('^'));
    if options.has("L") {
        return Err("-L is an option of `git log` here".into());
    } else if options.operands.iter().any(is_range) || options.last_of(&["#", "n"]).is_some() {
        return history(printer, &paths).await;
    }
    parse(&args, ALONE)?;
    let (head, mut shown) = (["HEAD".to_string()], Vec::new());
    for word in if options.operands.is_empty() { &head[..] } else { &options.operands } {
        let mut named = repo.object(word).await?;
        let (target, kind) = repo.peel(named.id).await?;
        while named.id != target {
            named.id = tag(&mut printer, named.id).await?;
        }
        if kind == Kind::Blob {
            repo.check_readable(&named).await?;
            repo.process.out.write(&repo.store.read(target).await?.data).await?;
        } else if kind == Kind::Tree {
            let names: String = repo.tree(target).await?.into_keys().map(|name| name + "\n").collect();
            let title = title(&mut printer, &format!("tree {word}"));
            repo.process.out.print(&format!("{title}\n{names}")).await?;
        } else if !shown.contains(&target) {
            shown.push(target);
            let visit = Visit { commit: repo.commit(target).await?, ..Visit::default() };
            let is_idle = !paths.0.is_empty() && !touches(repo, &visit.commit, &paths).await?;
            if let Some(entry) = printer.entry(visit, &paths, None).await?.filter(|_| !is_idle) {
                printer.print(&entry, &[]).await?;
            }
        }
    }
    Ok(0)
}

/// Whether the paths differ from those of every parent.
async fn touches(repo: &Repo<'_>, commit: &Commit, paths: &Paths) -> Result<bool> {
    for parent in 0..commit.parents.len().max(1) {
        if repo.between(commit.parents.get(parent), commit.tree, paths).await?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn title(printer: &mut Printer, text: &str) -> String {
    let gap = if std::mem::replace(&mut printer.has_printed, true) { "\n" } else { "" };
    format!("{gap}{}\n", printer.differ.palette.paint(YELLOW, text))
}

/// Prints an annotated tag, and gives what it points to.
async fn tag(printer: &mut Printer<'_>, id: Id) -> Result<Id> {
    let repo = printer.differ.repo;
    let tag = Commit::parse(id, &repo.store.read(id).await?.data).ok_or_else(|| damaged(&format!("the tag {id}")))?;
    let title = title(printer, &format!("tag {}", tag.tag_name));
    let tagger = printer.pretty.person_lines("Tagger", &tag.author)?;
    repo.process.out.print(&format!("{title}{tagger}\n{}", tag.message)).await?;
    Ok(tag.tree)
}
