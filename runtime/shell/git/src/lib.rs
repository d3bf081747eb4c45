//! The parts of git that read. The repository is reached through the process's files, so the draft is seen.

mod blame;
mod changes;
mod diff;
mod history;
mod listings;
mod log;
mod objects;
mod repo;
mod report;
mod status;
mod store;

use deskhand_shell_kit::{Command, Failure, Options, Outcome, Process, command};

use repo::{Paths, Repo};

pub const COMMANDS: &[Command] = &[command!("git", run, 128)];

type Result<T> = std::result::Result<T, Failure>;

const USAGE: &str = "This git only reads, with status, diff, log, show, blame, ls-files, branch, tag, remote, \
    merge-base, rev-list and rev-parse.\n\
    The user commits with their own tools. To restore a file use `git show HEAD:FILE > FILE`, and to apply a patch `patch -p1`.\n";

fn damaged(what: &str) -> Failure {
    format!("{what} is damaged. The user can check the repository with `git fsck`").into()
}

async fn run(process: &Process) -> Outcome {
    let global = Options::parse(&process.args, "+ C= P|no-pager no-optional-locks")?;
    let mut files = process.context.clone();
    for dir in global.values("C") {
        files.names(dir).await.map_err(Failure::about(dir))?;
        files.cwd = files.absolute(dir).into();
    }
    let outcome = match global.operands.split_first().map(|(name, args)| (name.as_str(), args)) {
        _ if global.has("version") => process.out.print("git version 2.47.0 (Deskhand, read-only)\n").await.map(|()| 0),
        None | Some(("help", _)) => process.out.print(USAGE).await.map(|()| 0),
        Some((name, args)) => subcommand(Repo::open(process, files).await, name, args).await,
    };
    let Err(Failure::Said(message)) = outcome else { return outcome };
    process.print_error(&format!("fatal: {}\n", message.trim_end())).await;
    Ok(128)
}

async fn subcommand(repo: Result<Repo<'_>>, name: &str, args: &[String]) -> Outcome {
    match name {
        "status" => status::run(&repo?, args).await,
        "diff" => diff::run(&repo?, args).await,
        "blame" => blame::run(&repo?, args).await,
        "log" | "show" => log::run(&repo?, args, name == "show").await,
        "ls-files" => listings::files(&repo?, args).await,
        "tag" => listings::tags(&repo?, args).await,
        "remote" => listings::remotes(&repo?, args).await,
        "merge-base" => listings::merge_base(&repo?, args).await,
        "rev-list" => log::list(&repo?, args).await,
        "branch" => listings::branches(&repo?, args).await,
        "rev-parse" => listings::revisions(&repo?, args).await,
        _ => Err(format!("`git {name}` is not available. {USAGE}").into()),
    }
}

fn parse(args: &[String], spec: &'static str) -> Result<Options> {
    let options = Options::parse(args, spec)?;
    if options.has("help") || options.has("version") { Err(USAGE.into()) } else { Ok(options) }
}

/// Leaves the revisions as the operands. Without `--`, the paths start at the first operand that is no revision.
async fn parse_with_paths(repo: &Repo<'_>, args: &[String], spec: &'static str) -> Result<(Options, Paths)> {
    let dashes = args.iter().position(|arg| arg == "--");
    let mut options = parse(&args[..dashes.unwrap_or(args.len())], spec)?;
    let mut paths = dashes.map_or(Vec::new(), |at| args[at + 1..].to_vec());
    while let Some(last) = options.operands.last().filter(|_| dashes.is_none())
        && repo.resolve(last).await.is_err()
        && (last.contains('*') || last.starts_with(":!") || repo.files.stat(last).await.is_ok())
    {
        paths.extend(options.operands.pop());
    }
    Ok((options, repo.paths(&paths)?))
}
