//! `git log -L`: the history of some lines.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use deskhand_shell_diffs::edits::{Comparison, Edit, Line, Spaces, Style, lines};
use deskhand_shell_kit::Outcome;

use super::pretty::Visit;
use super::printer::Printer;
use super::refuse_together;
use super::walk::{Walk, limit};
use crate::blame::earlier;
use crate::color::{CYAN, GREEN, PLAIN, RED};
use crate::diff::{Differ, comparison};
use crate::objects::{Commit, Id, Kind};
use crate::paths::Paths;
use crate::privacy::refusal;
use crate::repo::Repo;
use crate::{Result, line_ranges};

/// The lines that are followed in one commit, by file.
type Followed = BTreeMap<String, Vec<Range<usize>>>;

/// What a commit did to the lines, against one parent.
#[derive(Default)]
struct Step {
    before: Followed,
    patch: String,
}

pub async fn run(mut printer: Printer<'_>, paths: &Paths) -> Outcome {
    let (repo, options) = (printer.differ.repo, printer.differ.options);
    let listings = ["stat", "numstat", "shortstat", "summary", "raw", "name-only", "name-status", "check"];
    refuse_together(options, "L", &listings)?;
    refuse_together(options, "L", &["graph", "follow", "g", "S", "G", "diff-filter", "word-diff", "color-words"])?;
    if !paths.0.is_empty() {
        return Err("-L<range>:<file> cannot be used with pathspec".into());
    }
    let nodes = Walk::new(repo, options, paths, true).await?.into_nodes();
    let mut followed = HashMap::<Id, Followed>::new();
    if let Some(tip) = nodes.front() {
        followed.insert(tip.commit.id, requested(&printer.differ, &tip.commit).await?);
    }
    let (skipped, mut found) = (options.number("skip")?.unwrap_or(0), Vec::new());
    let enough = limit(options)?.saturating_add(skipped);
    for node in nodes {
        if followed.is_empty() || found.len() >= enough {
            break;
        }
        let Some(ranges) = followed.remove(&node.commit.id) else { continue };
        let mut steps = Vec::new();
        for parent in (0..node.followed.len().max(1)).map(|number| node.followed.get(number).copied()) {
            steps.push((parent, step(&printer.differ, &node.commit, parent, &ranges).await?));
        }
        // Where one parent has the same lines, their history is that parent's.
        if let Some(same) = steps.iter().position(|(_, step)| step.patch.is_empty()) {
            steps = vec![steps.swap_remove(same)];
        } else if node.is_shown {
            found.push((node.commit, if let [(_, only)] = &steps[..] { only.patch.clone() } else { String::new() }));
        }
        for (parent, step) in steps.into_iter().filter_map(|(parent, step)| Some((parent?, step))) {
            for (path, ranges) in step.before {
                let known = followed.entry(parent).or_default().entry(path).or_default();
                *known = line_ranges::joined([std::mem::take(known), ranges].concat());
            }
        }
    }
    found.drain(..skipped.min(found.len()));
    if options.has("reverse") {
        found.reverse();
    }
    for (commit, patch) in found {
        let message = printer.message(&Visit { commit, ..Visit::default() }, None, &[]).await?;
        let has_patch = options.last_of(&["s", "p"]) != Some("s");
        repo.process.out.print(&if has_patch { format!("{message}\n{patch}") } else { message }).await?;
    }
    Ok(0)
}

async fn requested(differ: &Differ<'_>, tip: &Commit) -> Result<Followed> {
    let (repo, mut specs, mut followed) = (differ.repo, BTreeMap::<_, Vec<_>>::new(), Followed::new());
    for argument in differ.options.values("L") {
        let parts = argument.rsplit_once(':').filter(|(spec, _)| !spec.is_empty());
        let (spec, typed) = parts.ok_or(format!("-L takes FIRST,LAST:FILE or :FUNCTION:FILE, not '{argument}'"))?;
        specs.entry(repo.path_of(typed)?).or_default().push(spec);
    }
    for (path, specs) in specs {
        let data = contents(repo, tip, &path).await?;
        followed.insert(path.clone(), line_ranges::parse(specs.into_iter(), &lines(&data), &path)?);
    }
    Ok(followed)
}

async fn contents(repo: &Repo<'_>, commit: &Commit, path: &str) -> Result<std::rc::Rc<Vec<u8>>> {
    if repo.is_private(path).await {
        return Err(refusal(path));
    }
    let file = repo.find(commit.tree, path).await?.filter(|file| file.kind() == Kind::Blob);
    Ok(repo.store.read(file.ok_or(format!("There is no path {path} in the commit"))?.id).await?.data)
}

async fn step(differ: &Differ<'_>, commit: &Commit, parent: Option<Id>, followed: &Followed) -> Result<Step> {
    let (repo, mut step) = (differ.repo, Step::default());
    for (path, ranges) in followed {
        let version = if let Some(parent) = parent { earlier(repo, parent, commit, path).await? } else { None };
        let blob = repo.find(commit.tree, path).await?.map(|file| file.id);
        let old = match &version {
            Some(version) if Some(version.blob) == blob => {
                step.before.insert(version.path.clone(), ranges.clone());
                continue;
            }
            Some(version) => contents(repo, &repo.commit(version.commit).await?, &version.path).await?,
            None => Default::default(),
        };
        let new = contents(repo, commit, path).await?;
        let (old, new) = (lines(&old), lines(&new));
        let edits = Comparison { style: Style::Git { by_indent: false }, ..comparison(Spaces::None) }.edits(&old, &new);
        let hunks: String = ranges.iter().map(|range| hunk(differ, &edits, range, [&old, &new])).collect();
        if !hunks.is_empty() {
            let from = version.as_ref().map_or(path, |version| &version.path);
            let label = if version.is_some() { format!("a/{from}") } else { "/dev/null".into() };
            step.patch += &differ.heading(&format!("diff --git a/{from} b/{path}\n--- {label}\n+++ b/{path}"));
            step.patch += &hunks;
        }
        let before = line_ranges::joined(ranges.iter().map(|range| as_it_was(&edits, range)).collect());
        step.before.extend(version.filter(|_| !before.is_empty()).map(|version| (version.path, before)));
    }
    Ok(step)
}

/// The places in `edits` of those that reach into `range`.
fn touching(edits: &[Edit], range: &Range<usize>) -> Range<usize> {
    edits.partition_point(|edit| edit.new.end <= range.start)..edits.partition_point(|edit| edit.new.start < range.end)
}

/// It grows to hold all that a touching edit replaced.
fn as_it_was(edits: &[Edit], range: &Range<usize>) -> Range<usize> {
    let Range { start: first, end: after } = touching(edits, range);
    let past = |count: usize, line: usize| match edits[..count].last() {
        Some(edit) => edit.old.end + line.saturating_sub(edit.new.end),
        None => line,
    };
    let straddling = edits[first..after].first().filter(|edit| edit.new.start <= range.start);
    straddling.map_or(past(first, range.start), |edit| edit.old.start)..past(after, range.end)
}

fn hunk(differ: &Differ, edits: &[Edit], range: &Range<usize>, [old, new]: [&[Line]; 2]) -> String {
    let (was, edits) = (as_it_was(edits, range), &edits[touching(edits, range)]);
    if edits.is_empty() {
        return String::new();
    }
    let start = if was.end == 0 { 0 } else { was.start + 1 };
    let numbers = format!("@@ -{start},{} +{},{} @@", was.len(), range.start + 1, range.len());
    let (mut out, mut at) = (differ.palette.paint(CYAN, &numbers) + "\n", range.start);
    let mut add = |color, sign, lines: &[Line]| {
        for line in lines {
            out += &differ.signed(color, sign, line);
            out.extend((!line.ends_with(b"\n")).then_some("\\ No newline at end of file\n"));
        }
    };
    for edit in edits {
        let added = edit.new.start.max(at)..edit.new.end.min(range.end);
        add(PLAIN, " ", &new[at..added.start]);
        add(RED, "-", &old[edit.old.clone()]);
        at = added.end;
        add(GREEN, "+", &new[added]);
    }
    add(PLAIN, " ", &new[at..range.end]);
    out
}
