//! `git status`.

use std::collections::BTreeMap;

use deskhand_shell_diffs::quoting;
use deskhand_shell_kit::Outcome;

use crate::changes::{Change, compare};
use crate::history::{LEFT, RIGHT};
use crate::repo::{Repo, short_name};
use crate::report::{counted, quote};

/// By the stages that the index has, from 1.
const CONFLICTS: [(&str, &str); 7] = [
    ("DD", "both deleted:"),
    ("AU", "added by us:"),
    ("UD", "deleted by them:"),
    ("UA", "added by them:"),
    ("DU", "deleted by us:"),
    ("AA", "both added:"),
    ("UU", "both modified:"),
];

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = crate::parse(args, "s|short b|branch porcelain=? u|untracked-files=?")?;
    if options.value("porcelain").is_some_and(|version| !version.ends_with('1')) {
        return Err("only --porcelain=v1 is available".into());
    }
    let (paths, head) = (repo.paths(&options.operands)?, repo.refs.get("HEAD"));
    let conflicts: BTreeMap<_, _> = repo
        .index
        .iter()
        .filter(|(path, entry)| entry.stages != 0 && paths.matches(path))
        .map(|(path, entry)| (path, CONFLICTS[usize::from(entry.stages) - 1]))
        .collect();
    let index = repo.staged(&paths);
    let mut staged = compare(&repo.committed(head, &paths).await?, &index, false);
    let mut unstaged = compare(&index, &repo.work_files(&paths).await?, true);
    [&mut staged, &mut unstaged]
        .into_iter()
        .for_each(|changes| changes.retain(|change| !conflicts.contains_key(&change.paths[1])));
    let staged = repo.with_renames(staged).await?;
    let mode = options.value("u").unwrap_or(if options.has("u") { "all" } else { "normal" });
    let untracked = if mode == "no" { Default::default() } else { repo.untracked(&paths, mode == "all").await };
    let (upstream, mut distance) = (repo.upstream().filter(|_| head.is_some()), None);
    if let Some((head, theirs)) = head.zip(upstream.as_ref().and_then(|name| repo.refs.get(name))) {
        let marks = repo.sides(*head, *theirs).await?.0;
        distance = Some([LEFT, RIGHT].map(|side| marks.values().filter(|mark| **mark == side).count()));
    }
    let (upstream, is_short) = (upstream.as_deref().map(short_name), options.has("s") || options.has("porcelain"));
    let name = |path: &str| {
        let path = if options.has("porcelain") { path.into() } else { repo.relative(path) };
        if is_short { quoting::quote(&path, path.contains(' '), false) } else { quote(&path) }
    };
    let names = |change: &Change| {
        change.similarity.map_or(String::new(), |_| name(&change.paths[0]) + " -> ") + &name(&change.paths[1])
    };
    let mut out = String::new();
    if is_short {
        if options.has("b") {
            let gap = match distance {
                None => " [gone]".into(),
                Some([0, 0]) => String::new(),
                Some([ahead, 0]) => format!(" [ahead {ahead}]"),
                Some([0, behind]) => format!(" [behind {behind}]"),
                Some([ahead, behind]) => format!(" [ahead {ahead}, behind {behind}]"),
            };
            let tracking = upstream.map_or(String::new(), |upstream| format!("...{upstream}{gap}"));
            out += &format!(
                "## {}{}{tracking}\n",
                if head.is_none() { "No commits yet on " } else { "" },
                repo.branch().unwrap_or("HEAD (no branch)")
            );
        }
        let mut rows: BTreeMap<_, _> =
            conflicts.iter().map(|(path, (code, _))| (*path, format!("{code} {}\n", name(path)))).collect();
        for (column, changes) in [&staged, &unstaged].into_iter().enumerate() {
            for change in changes {
                rows.entry(&change.paths[1])
                    .or_insert(format!("   {}\n", names(change)))
                    .replace_range(column..=column, &change.letter().to_string());
            }
        }
        out.extend(rows.into_values().chain(untracked.iter().map(|path| format!("?? {}\n", name(path)))));
        return repo.process.out.print(&out).await.map(|()| 0);
    }

    out += &match repo.branch() {
        Some(branch) => format!("On branch {branch}\n{}", if head.is_none() { "\nNo commits yet\n\n" } else { "" }),
        None => format!("HEAD detached at {}\n", repo.store.short(head.copied().unwrap_or_default()).await?),
    };
    out.extend(upstream.map(|upstream| match distance {
        None => format!("Your branch is based on '{upstream}', but the upstream is gone.\n\n"),
        Some([0, 0]) => format!("Your branch is up to date with '{upstream}'.\n\n"),
        Some([ahead, 0]) => format!("Your branch is ahead of '{upstream}' by {}.\n\n", counted(ahead, "commit")),
        Some([0, behind]) => format!("Your branch is behind '{upstream}' by {}, and can be fast-forwarded.\n\n", counted(behind, "commit")),
        Some([ahead, behind]) => format!("Your branch and '{upstream}' have diverged,\nand have {ahead} and {behind} different commits each, respectively.\n\n"),
    }));
    let row = |change: &Change| {
        let label = [('A', "new file:"), ('D', "deleted:"), ('R', "renamed:")]
            .into_iter()
            .find(|(letter, _)| *letter == change.letter());
        format!("\t{:12}{}\n", label.map_or("modified:", |(_, label)| label), names(change))
    };
    let sections: [(&str, String); 4] = [
        ("Changes to be committed", staged.iter().map(row).collect()),
        (
            "Unmerged paths",
            conflicts.iter().map(|(path, (_, label))| format!("\t{label:17}{}\n", name(path))).collect(),
        ),
        ("Changes not staged for commit", unstaged.iter().map(row).collect()),
        ("Untracked files", untracked.iter().map(|path| format!("\t{}\n", name(path))).collect()),
    ];
    // Git's hints are left out, since each names a command that writes.
    out.extend(sections.iter().filter(|(_, rows)| !rows.is_empty()).map(|(title, rows)| format!("{title}:\n{rows}\n")));
    out += match sections.iter().position(|(_, rows)| !rows.is_empty()) {
        Some(0) => "",
        Some(3) => "nothing added to commit but untracked files present\n",
        Some(_) => "no changes added to commit\n",
        None if head.is_none() || mode == "no" => "nothing to commit\n",
        None => "nothing to commit, working tree clean\n",
    };
    repo.process.out.print(&out).await.map(|()| 0)
}
