//! `git blame`.

use std::collections::BTreeMap;

use deskhand_shell_diffs::edits::{Comparison, Ignoring, Spaces, Style, lines, without_end};
use deskhand_shell_diffs::put;
use deskhand_shell_kit::{Outcome, text};

use crate::Result;
use crate::changes::compare;
use crate::objects::{Commit, Id, Person};
use crate::repo::Repo;

/// The path and the blob that `parent` has for a file of `tree`, which may have been renamed between them.
async fn earlier(repo: &Repo<'_>, parent: &Id, tree: Id, path: &str) -> Result<Option<(String, Id)>> {
    if let Some(file) = repo.committed(Some(parent), &repo.paths(&[repo.on_disk(path)])?).await?.get(path) {
        return Ok(Some((path.into(), file.id)));
    }
    let [old, new] = repo.differing([repo.tree_of(Some(parent)).await?, tree], &Default::default()).await?;
    let mut changes = repo.with_renames(compare(&old, &new, false)).await?.into_iter();
    Ok(changes
        .find(|change| change.similarity.is_some() && change.paths[1] == path)
        .map(|change| (change.paths[0].clone(), change.files[0].id)))
}

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "L= s e|show-email w date=")?;
    let (revision, path) = match &options.operands[..] {
        [path] => (None, repo.path_of(path)?),
        [revision, path] => (Some(repo.resolve(revision).await?), repo.path_of(path)?),
        _ => return Err("usage: git blame [-L FIRST,LAST] [REVISION] [--] FILE".into()),
    };
    if repo.is_private(&path).await {
        return Err(format!("{path} is private, so its contents are not shown").into());
    }
    let start = revision.unwrap_or(repo.resolve("HEAD").await?);
    let (_, blob) =
        earlier(repo, &start, Id::default(), &path).await?.ok_or(format!("no such path '{path}' in the commit"))?;
    let data =
        if revision.is_some() { repo.store.read(blob).await?.data } else { repo.read_work_file(&path).await?.into() };
    let shown = lines(&data);
    let mut wanted = vec![!options.has("L"); shown.len()];
    for range in options.values("L") {
        let (first, last) = range.split_once(',').unwrap_or((range, ""));
        let first = first.parse().ok().filter(|first| (1..=shown.len()).contains(first));
        let first =
            first.ok_or(format!("-L takes FIRST,LAST or FIRST,+COUNT, and {path} has {} lines", shown.len()))?;
        let number = if last.is_empty() { usize::MAX } else { last.parse().map_err(|_| "invalid -L")? };
        let last = if last.starts_with('+') { number.saturating_add(first - 1) } else { number };
        wanted[first.min(last).max(1) - 1..first.max(last).min(shown.len())].fill(true);
    }
    let spaces = if options.has("w") { Spaces::All } else { Spaces::None };
    let comparison = Comparison {
        style: Style::Git { by_indent: true },
        ignoring: Ignoring { spaces, ..Ignoring::default() },
        is_minimal: false,
    };

    // By version, the lines still to place: each one's number there, and in the result.
    let (mut suspects, mut blamed) = (BTreeMap::<_, Vec<(usize, usize)>>::new(), BTreeMap::new());
    let everything = (0..shown.len()).filter(|at| wanted[*at]).map(|at| (at, at)).collect();
    suspects.insert((i64::MAX, revision.unwrap_or_default(), path.clone(), Id::of_blob(&data)), everything);
    while let Some(((_, id, path, blob), mut open)) = suspects.pop_last() {
        let commit = if id == Id::default() {
            let seconds = (repo.files.machine.host.now_ms() / 1000) as i64;
            let author =
                Person { name: "Not Committed Yet".into(), email: "not.committed.yet".into(), seconds, zone: 0 };
            Commit { parents: vec![start], author, ..Commit::default() }
        } else {
            repo.commit(id).await?
        };
        let mut versions = Vec::new();
        for parent in &commit.parents {
            let found = earlier(repo, parent, commit.tree, &path).await?;
            let key = repo.commit(*parent).await?.committer.seconds;
            versions.extend(found.map(|(path, blob)| (key, *parent, path, blob)));
        }
        versions.sort_by_key(|version| version.3 != blob);
        for version in versions {
            let mut edits = Vec::new();
            if version.3 != blob && !open.is_empty() {
                let new = if id == Id::default() { data.clone() } else { repo.store.read(blob).await?.data };
                edits = comparison.edits(&lines(&repo.store.read(version.3).await?.data), &lines(&new));
            }
            let mut passed = Vec::new();
            open.retain(|&(at, line)| {
                let before = edits[..edits.partition_point(|edit| edit.new.start <= at)].last();
                let was = before.map_or(Some(at), |edit| Some(at.checked_sub(edit.new.end)? + edit.old.end));
                passed.extend(was.map(|was| (was, line)));
                was.is_none()
            });
            if !passed.is_empty() {
                suspects.entry(version).or_default().extend(passed);
            }
        }
        let origin = std::rc::Rc::new((commit, path));
        blamed.extend(open.into_iter().map(|(_, line)| (line, origin.clone())));
    }

    let who = |commit: &Commit| {
        if options.has("e") { format!("<{}>", commit.author.email) } else { commit.author.name.clone() }
    };
    let who_width = blamed.values().map(|origin| who(&origin.0).chars().count()).max().unwrap_or(0);
    let path_width =
        blamed.values().map(|origin| origin.1.len()).max().filter(|_| blamed.values().any(|origin| origin.1 != path));
    let (digits, id_width) =
        (blamed.keys().last().map_or(1, |last| (last + 1).to_string().len()), repo.store.short(start).await?.len() + 1);
    let mut out = Vec::new();
    for (line, origin) in &blamed {
        let (commit, path) = &**origin;
        put!(out, "{:.id_width$} ", format!("{}{}", if commit.parents.is_empty() { "^" } else { "" }, commit.id));
        path_width.inspect(|width| put!(out, "{path:width$} "));
        if !options.has("s") {
            put!(
                out,
                "({:who_width$} {} ",
                who(commit),
                crate::log::date(&commit.author, options.value("date").unwrap_or("iso"))?
            );
        }
        put!(out, "{:digits$}) {}\n", line + 1, text::decode(without_end(shown[*line])));
    }
    repo.process.out.write(&out).await.map(|()| 0)
}
