//! `git status`.

mod long;
mod operation;
mod short;

use deskhand_shell_kit::Outcome;

use crate::arguments::parse;
use crate::changes::{Change, Source, compare};
use crate::color::Palette;
use crate::history::Tracking;
use crate::objects::{File, Id};
use crate::others::{Others, Scope};
use crate::renames::USUAL_PERCENT;
use crate::repo::Repo;

pub use operation::Operation;

const OPTIONS: &str = "s|short long porcelain=? z|null b|branch u|untracked-files=? ignored=? show-stash no-renames";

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

struct Conflict<'a> {
    path: &'a String,
    stages: [File; 3],
    mode_on_disk: u32,
    code: &'static str,
    label: &'static str,
}

struct Status<'a> {
    repo: &'a Repo<'a>,
    head: Option<Id>,
    tracking: Option<Tracking>,
    staged: Vec<Change>,
    unstaged: Vec<Change>,
    conflicts: Vec<Conflict<'a>>,
    others: Others,
    lists_untracked: bool,
    /// Counted only if asked for.
    stashes: usize,
    palette: Palette,
    is_for_people: bool,
    is_relative: bool,
    uses_nul: bool,
}

pub async fn run(repo: &Repo<'_>, args: &[String]) -> Outcome {
    let options = parse(args, OPTIONS)?;
    let (paths, head) = (repo.paths(&options.operands)?, repo.refs.get("HEAD"));
    let form = match (options.last_of(&["s", "long", "porcelain"]), options.value("porcelain")) {
        (Some("porcelain"), None | Some("1" | "v1")) => "v1",
        (Some("porcelain"), Some("2" | "v2")) => "v2",
        (Some("porcelain"), Some(other)) => return Err(format!("unsupported porcelain version '{other}'").into()),
        (None, _) if options.has("z") => "v1",
        (None, _) if repo.config.flag("status.short") == Some(true) => "s",
        (form, _) => form.unwrap_or("long"),
    };
    let configured = repo.config.get("status.showuntrackedfiles").unwrap_or("normal");
    let mode = options.value("u").unwrap_or(if options.has("u") { "all" } else { configured });
    if !["no", "normal", "all"].contains(&mode) {
        return Err(format!("Invalid untracked files mode '{mode}'").into());
    } else if options.value("ignored").is_some_and(|mode| mode != "traditional") {
        return Err("only --ignored=traditional is available".into());
    }
    let (mut committed, mut index) = (repo.committed(head, &paths).await?, repo.staged(&paths));
    let (mut on_disk, mut conflicts) = (repo.work_files(&paths).await?, Vec::new());
    on_disk.values_mut().for_each(|file| file.has_untracked &= mode != "no");
    for (path, stages) in repo.conflicts(&paths) {
        let present: usize = (0..3).map(|stage| usize::from(stages[stage].mode != 0) << stage).sum();
        let (code, label) = CONFLICTS[present.saturating_sub(1)];
        let [.., file] = [&mut committed, &mut index, &mut on_disk].map(|files| files.remove(path));
        conflicts.push(Conflict { path, stages, mode_on_disk: file.unwrap_or_default().mode, code, label });
    }
    let mut staged = compare(&committed, &index, Source::Objects);
    let finds_renames = repo.config.flag("status.renames").or(repo.config.flag("diff.renames")) != Some(false);
    if finds_renames && !options.has("no-renames") {
        staged = repo.with_renames(staged, USUAL_PERCENT).await?;
    }
    let scope = Scope { lists_each: mode == "all", wants_ignored: options.has("ignored"), ..Scope::default() };
    let is_for_people = ["s", "long"].contains(&form);
    let status = Status {
        head: head.copied(),
        tracking: if let Some(branch) = repo.branch() { repo.tracking(branch).await? } else { None },
        unstaged: compare(&index, &on_disk, Source::WorkTree),
        others: if mode == "no" { Others::default() } else { repo.others(&paths, scope).await },
        lists_untracked: mode != "no",
        stashes: if options.has("show-stash") { repo.reflog("refs/stash").await.len() } else { 0 },
        palette: if is_for_people { Palette::of_settings(repo, "status") } else { Palette::default() },
        is_relative: form != "v1" && !options.has("z") && repo.config.flag("status.relativepaths") != Some(false),
        uses_nul: options.has("z"),
        is_for_people,
        repo,
        staged,
        conflicts,
    };
    let shows_branch = options.has("b") || (is_for_people && repo.config.flag("status.branch") == Some(true));
    let text = match form {
        "long" if status.uses_nul => return Err("options '--long' and '-z' cannot be used together".into()),
        "long" => status.long().await?,
        "v2" => status.version_2(shows_branch),
        _ => status.short(shows_branch),
    };
    repo.finish(&text).await
}

impl Status<'_> {
    fn name(&self, path: &str) -> String {
        let path = if self.is_relative { self.repo.relative(path) } else { path.into() };
        if self.uses_nul { path } else { self.repo.quote(&path) }
    }
}
