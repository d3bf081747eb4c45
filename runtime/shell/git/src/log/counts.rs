//! `git rev-list` and `git shortlog`.

use std::collections::BTreeMap;

use deskhand_shell_kit::Outcome;

use super::pretty::{Format, Pretty, Visit, pretty_options};
use super::walk::{Walk, names_refs, walk_options};
use crate::arguments::{parse, parse_with_paths};
use crate::color::Palette;
use crate::repo::Repo;

pub async fn rev_list(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let spec = concat!(walk_options!(), "i|regexp-ignore-case reverse count left-right parents oneline abbrev-commit");
    let (options, paths) = parse_with_paths(repo, args, spec).await?;
    if !names_refs(&options) {
        return Err("rev-list needs a revision".into());
    }
    let mut walk = Walk::new(repo, &options, &paths, options.has("parents") && !paths.0.is_empty()).await?;
    let mut commits = walk.all().await?;
    if options.has("count") {
        let (all, left) = (commits.len(), commits.iter().filter(|commit| walk.is_left(commit.id)).count());
        let counts = if options.has("left-right") { format!("{left}\t{}\n", all - left) } else { format!("{all}\n") };
        return repo.finish(&counts).await;
    } else if options.has("reverse") {
        commits.reverse();
    }
    for commit in commits {
        let side = if options.has("left-right") { [">", "<"][usize::from(walk.is_left(commit.id))] } else { "" };
        let is_short = options.last_of(&["oneline", "abbrev-commit"]).is_some();
        let mut words = vec![if is_short { repo.store.short(commit.id).await? } else { commit.id.to_string() }];
        words.extend(commit.parents.iter().filter(|_| options.has("parents")).map(ToString::to_string));
        words.extend(options.has("oneline").then(|| commit.subject()));
        repo.process.out.print(&format!("{side}{}\n", words.join(" "))).await?;
    }
    Ok(0)
}

/// With no revision it takes `HEAD`, as git does at a terminal. It never reads a log from stdin.
pub async fn shortlog(repo: &Repo<'_>, args: &[String]) -> Outcome {
    // Listed first, since `-n` here is not the limit that it is in a log.
    let spec = concat!("numbered|n s|summary e|email c i|regexp-ignore-case format= pretty= date= ", walk_options!());
    let (options, paths) = parse_with_paths(repo, args, spec).await?;
    let (mut walk, mut groups) = (Walk::new(repo, &options, &paths, false).await?, BTreeMap::<_, Vec<_>>::new());
    let styles = ["format", "pretty", "date"].map(|name| Some(format!("--{name}={}", options.value(name)?)));
    let styles = parse(&Vec::from_iter(styles.into_iter().flatten()), pretty_options!())?;
    let pretty = Pretty::new(repo, &styles, Palette::default()).await?;
    for commit in walk.all().await?.into_iter().rev() {
        let person = walk.filter.mailmap.proper(if options.has("c") { &commit.committer } else { &commit.author });
        let line = match pretty.format {
            Format::Template(..) => pretty.text(&Visit { commit, ..Visit::default() }, None, false).await?,
            _ => commit.subject(),
        };
        groups.entry(if options.has("e") { person.identity() } else { person.name }).or_default().push(line);
    }
    let mut groups = Vec::from_iter(groups);
    if options.has("numbered") {
        groups.sort_by_key(|(_, subjects)| std::cmp::Reverse(subjects.len()));
    }
    let section = |(who, subjects): &(String, Vec<String>)| {
        let lines: String = subjects.iter().map(|subject| format!("      {subject}\n")).collect();
        let count = subjects.len();
        if options.has("s") { format!("{count:6}\t{who}\n") } else { format!("{who} ({count}):\n{lines}\n") }
    };
    repo.finish(&groups.iter().map(section).collect::<String>()).await
}
