//! The parts of git that read. The repository is reached through the process's files, so the draft is seen.

mod arguments;
mod attributes;
mod blame;
mod cat_file;
mod changes;
mod color;
mod config;
mod dates;
mod describe;
mod diff;
mod grep;
mod history;
mod line_ranges;
mod listings;
mod log;
mod mailmap;
mod objects;
mod others;
mod paths;
mod privacy;
mod refs;
mod renames;
mod repo;
mod rev_parse;
mod revisions;
mod settings;
mod status;
mod store;
mod work_trees;

use deskhand_shell_kit::{Command, Failure, Options, Outcome, Process, command};

use repo::Repo;

pub const COMMANDS: &[Command] = &[command!("git", run, 128)];

type Result<T> = std::result::Result<T, Failure>;

const USAGE: &str = "\
This git only reads. The user commits with their own tools.
  Changes   status, diff, diff-tree, stash list, stash show
  History   log, show, blame, shortlog, reflog, describe, rev-list, merge-base
  Files     grep, ls-files, ls-tree, cat-file, check-ignore
  Refs      branch, tag, rev-parse, for-each-ref, show-ref, symbolic-ref
  Settings  config --get, config --list, remote, worktree list
An option that it lacks is an error, which lists those that it has.
To restore a file use `git show HEAD:FILE > FILE`, and to apply a patch `patch -p1`.
";

fn damaged(what: &str) -> Failure {
    format!("{what} is damaged. The user can check the repository with `git fsck`").into()
}

/// For what would write.
fn writes(words: &str) -> Failure {
    format!("`git {words}` is not available. {USAGE}").into()
}

/// For a subcommand that we lack. One that only reads is told what to use instead.
fn unavailable(name: &str) -> Failure {
    let instead = match name {
        "format-patch" => "`git show REVISION` or `git log -p RANGE`, which `patch -p1` can apply",
        "archive" => "`git ls-files | tar -czf FILE -T -`, or `git show REVISION:PATH` for an older file",
        "apply" => "`patch -p1`, with --dry-run to check",
        "whatchanged" => "`git log --raw`",
        "name-rev" => "`git describe` or `git branch --contains`",
        "cherry" | "range-diff" => "`git log --left-right A...B`",
        "annotate" => "`git blame`",
        _ => return writes(name),
    };
    format!("`git {name}` is not available here. Use {instead}").into()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

async fn run(process: &Process) -> Outcome {
    let outcome = start(process).await;
    let Err(Failure::Said(message)) = outcome else { return outcome };
    process.print_error(&format!("fatal: {}\n", message.trim_end())).await;
    Ok(128)
}

async fn start(process: &Process) -> Outcome {
    let global = Options::parse(&process.args, "+ C= c= P|no-pager no-optional-locks")?;
    let mut files = process.context.clone();
    for dir in global.values("C") {
        files.names(dir).await.map_err(Failure::about(dir))?;
        files.cwd = files.absolute(dir).into();
    }
    let (name, args) = global.operands.split_first().map_or(("help", &[][..]), |(name, args)| (name.as_str(), args));
    if global.has("version") || name == "version" {
        return process.out.print("git version 2.47.0 (Deskhand, read-only)\n").await.map(|()| 0);
    } else if global.has("help") || name == "help" || args.first().is_some_and(|arg| arg == "--help") {
        return process.out.print(USAGE).await.map(|()| 0);
    }
    let overrides = settings::overrides(global.values("c"))?;
    let needs_none = name == "diff" && args.iter().any(|arg| arg == "--no-index");
    let repo = if needs_none { Ok(Repo::empty(process, files).await) } else { Repo::open(process, files).await };
    let repo = repo.map(|mut repo| {
        repo.configure(overrides);
        repo
    });
    match name {
        "diff" if needs_none => diff::without_index(&repo?, args).await,
        "blame" => blame::run(&repo?, args).await,
        "branch" => refs::branches(&repo?, args).await,
        "cat-file" => cat_file::run(&repo?, args).await,
        "check-ignore" => listings::check_ignore(&repo?, args).await,
        "config" => settings::config(&repo?, args).await,
        "describe" => describe::run(&repo?, args).await,
        "diff" => diff::run(&repo?, args).await,
        "diff-tree" => diff::of_trees(&repo?, args).await,
        "for-each-ref" => refs::for_each(&repo?, args).await,
        "grep" => grep::run(&repo?, args).await,
        "log" => log::run(&repo?, args).await,
        "ls-files" => listings::files(&repo?, args).await,
        "ls-tree" => listings::tree(&repo?, args).await,
        "merge-base" => rev_parse::merge_base(&repo?, args).await,
        "reflog" => log::reflog(&repo?, args).await,
        "remote" => settings::remotes(&repo?, args).await,
        "rev-list" => log::rev_list(&repo?, args).await,
        "rev-parse" => rev_parse::run(&repo?, args).await,
        "shortlog" => log::shortlog(&repo?, args).await,
        "show" => log::show(&repo?, args).await,
        "show-ref" => refs::show(&repo?, args).await,
        "stash" => log::stash(&repo?, args).await,
        "status" => status::run(&repo?, args).await,
        "symbolic-ref" => rev_parse::symbolic_ref(&repo?, args).await,
        "tag" => refs::tags(&repo?, args).await,
        "worktree" => work_trees::run(&repo?, args).await,
        _ => Err(unavailable(name)),
    }
}
