//! `git describe`.

use std::collections::HashMap;

use deskhand_shell_kit::{Options, Outcome};
use deskhand_shell_patterns::Wildcard;

use crate::Result;
use crate::arguments::parse;
use crate::history::Queue;
use crate::objects::{Commit, Id};
use crate::paths::Paths;
use crate::repo::Repo;

/// Only this many of the newest tags are measured.
const MAX_CANDIDATES: usize = 10;

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let mut options = parse(args, "tags always long exact-match abbrev=? dirty=? match= exclude=")?;
    let mut suffix = "";
    if options.has("dirty") && !options.operands.is_empty() {
        return Err("option '--dirty' and commit-ishes cannot be used together".into());
    }
    options.operands.extend(options.operands.is_empty().then(|| "HEAD".into()));
    if options.has("dirty") && is_dirty(repo).await? {
        suffix = options.value("dirty").unwrap_or("-dirty");
    }
    let (tags, digits) = (tags(repo, &options).await?, options.number::<usize>("abbrev")?);
    repo.store.digits.set(digits.or(repo.store.digits.get()));
    for word in &options.operands {
        let id = repo.commit(repo.resolve(word).await?).await?.id;
        let short = repo.store.short(id).await?;
        let name = match nearest(repo, &tags, id).await? {
            None | Some((1.., _)) if options.has("exact-match") => {
                return Err(format!("no tag exactly matches '{id}'").into());
            }
            Some((distance, tag)) if digits == Some(0) || (distance == 0 && !options.has("long")) => tag.into(),
            Some((distance, tag)) => format!("{tag}-{distance}-g{short}"),
            None if options.has("always") => {
                if digits == Some(0) {
                    id.to_string()
                } else {
                    short
                }
            }
            None if !repo.refs.keys().any(|name| name.starts_with("refs/tags/")) => {
                return Err("No names found, cannot describe anything.".into());
            }
            None => return Err(format!("No tags can describe '{id}'.\nTry --tags or --always.").into()),
        };
        repo.process.out.print(&format!("{name}{suffix}\n")).await?;
    }
    Ok(0)
}

async fn is_dirty(repo: &Repo<'_>) -> Result<bool> {
    let all = Paths::default();
    let (committed, mut on_disk) = (repo.committed(repo.refs.get("HEAD"), &all).await?, repo.work_files(&all).await?);
    on_disk.values_mut().for_each(|file| file.has_untracked = false);
    Ok(committed != on_disk || committed != repo.staged(&all))
}

/// Each commit's best tag: the newest annotated one, or else the first by name.
async fn tags<'a>(repo: &'a Repo<'_>, options: &Options) -> Result<HashMap<Id, &'a str>> {
    let mut found = Vec::new();
    for (name, id) in repo.refs.iter().rev().filter_map(|(name, id)| Some((name.strip_prefix("refs/tags/")?, *id))) {
        let fits = |option| options.values(option).any(|pattern| Wildcard::new(pattern).is_match(name));
        let target = repo.peel(id).await?.0;
        if (target != id || options.has("tags")) && (fits("match") || !options.has("match")) && !fits("exclude") {
            let tag = Commit::parse(id, &repo.store.read(id).await?.data).filter(|_| target != id);
            found.push((tag.map(|tag| tag.author.seconds), target, name));
        }
    }
    found.sort_by_key(|(date, ..)| *date);
    Ok(found.into_iter().map(|(_, target, name)| (target, name)).collect())
}

/// The tag that lacks the fewest of the commits that `id` has.
async fn nearest<'a>(repo: &Repo<'_>, tags: &HashMap<Id, &'a str>, id: Id) -> Result<Option<(usize, &'a str)>> {
    let (mut queue, mut measured, mut passed) = (Queue::default(), Vec::<(usize, &str)>::new(), 0);
    queue.add(repo, id).await?;
    // A tag lacks all the commits that are newer than it, so the search can end once those outnumber the best's.
    while measured.len() < MAX_CANDIDATES.min(tags.len())
        && measured.iter().all(|(distance, _)| *distance > passed)
        && let Some(commit) = queue.next(repo).await?
    {
        if let Some(tag) = tags.get(&commit.id) {
            measured.push((repo.distance(id, commit.id).await?[0], tag));
        }
        passed += 1;
        for parent in commit.parents {
            queue.add(repo, parent).await?;
        }
    }
    Ok(measured.into_iter().min_by_key(|(distance, _)| *distance))
}
