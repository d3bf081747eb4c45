//! npm's commands by name.

mod exec;
mod init;
mod list;
mod outdated;
mod pkg;
mod scripts;
mod settings;
mod view;

use deskhand_shell_kit::Process;

use crate::call::Call;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::install::{self, Task};
use crate::location;
use crate::project::Tool;

const USAGE: &str = "\
install [PACKAGE...]     add packages (-D, -E, -O), or install all of package.json (--omit=dev, --legacy-peer-deps)
ci                       install just what the lock file says
uninstall PACKAGE...     remove packages
update [PACKAGE...]      move to the newest versions that the ranges allow
run [SCRIPT] [-- ARG...] run a script of package.json, or list them; also test and start
exec, npx COMMAND        run a package's command, fetching the package if the project lacks it
ls [PACKAGE...]          show what is installed (--all, --depth, --json)
outdated, view PACKAGE   ask the registry about versions
init -y, pkg get|set|delete, config get|list, root, prefix

-w NAME and --workspaces choose workspaces, and --prefix DIR a project.
Packages are kept in the browser, not in the folder. Install scripts never run, and native code cannot.
";

pub struct Order {
    pub command: String,
    pub operands: Vec<String>,
    pub flags: Flags,
}

impl Order {
    pub fn of(mut words: Vec<String>, flags: Flags) -> Self {
        let command = if words.is_empty() { String::new() } else { words.remove(0) };
        Self { command, operands: words, flags }
    }
}

pub async fn run(process: &Process, tool: Tool, Order { command, operands, flags }: Order) -> Result<i32> {
    let command = full_name(&command);
    if flags.is_on("version") {
        process.out.print(&format!("{}\n", tool.version())).await?;
        return Ok(0);
    }
    if flags.is_on("help") || command == "help" || (command.is_empty() && flags.unknown.is_empty()) {
        process.out.print(&format!("Usage: {} COMMAND\n\n{USAGE}", tool.name())).await?;
        return Ok(i32::from(command.is_empty() && !flags.is_on("help")));
    }
    if flags.is_on("global") || flags.get("location") == Some("global") {
        return Err(Error::unsupported(
            "there are no global packages here. Use `npx PACKAGE`, or install it in the project",
        ));
    }
    if let Some(reason) = refusal(command) {
        return Err(Error::unsupported(format!("`{} {command}` is not available here. {reason}", tool.name())));
    }
    let is_script = ["run", "test", "start", "stop", "restart"].contains(&command);
    if let Some(name) = flags.unknown.first().filter(|_| !is_script) {
        let advice = if command == "exec" { "Put -- before a command's own options" } else { "See --help" };
        return Err(Error::usage(format!("unknown option --{name}. {advice}")));
    }
    let call = &Call::open(process, tool, flags, command == "init" && operands.is_empty()).await?;
    match command {
        "install" => install::run(call, Task::Add(&operands)).await,
        "ci" if operands.is_empty() => install::run(call, Task::Clean).await,
        "ci" => Err(Error::usage("ci takes no packages. Use `npm install PACKAGE`")),
        "prune" => install::run(call, Task::Add(&[])).await,
        "uninstall" => install::run(call, Task::Remove(&operands)).await,
        "update" => install::run(call, Task::Update(&operands)).await,
        "install-test" | "install-ci-test" => {
            install::run(call, if command == "install-test" { Task::Add(&operands) } else { Task::Clean }).await?;
            scripts::run(call, "test", &["test".into()]).await
        }
        "run" => scripts::run(call, command, &operands).await,
        _ if is_script => scripts::run(call, command, &[&[command.into()], &operands[..]].concat()).await,
        "exec" => exec::run(call, &operands).await,
        "init" => init::run(call, &operands).await,
        "ls" => list::run(call, &operands).await,
        "outdated" => outdated::run(call, &operands).await,
        "view" => view::run(call, &operands).await,
        "pkg" => pkg::run(call, &operands).await,
        "config" => settings::run(call, &operands).await,
        "get" | "set" => settings::run(call, &[&[command.into()], &operands[..]].concat()).await,
        "prefix" => print_path(call, "").await,
        "root" => print_path(call, location::MODULES).await,
        "bin" => print_path(call, &location::child("", ".bin")).await,
        _ => Err(Error::usage(format!(
            "Unknown command: \"{command}\". For a script, use `npm run {command}`. See `npm help`"
        ))),
    }
}

async fn print_path(call: &Call<'_>, location: &str) -> Result<i32> {
    call.print(&format!("{}\n", call.project.path(location))).await.map(|()| 0)
}

fn full_name(command: &str) -> &str {
    match command {
        "i" | "in" | "add" | "isntall" => "install",
        "clean-install" | "ic" => "ci",
        "it" => "install-test",
        "cit" => "install-ci-test",
        "remove" | "rm" | "r" | "un" | "unlink" => "uninstall",
        "up" | "upgrade" => "update",
        "run-script" => "run",
        "t" | "tst" => "test",
        "x" | "dlx" => "exec",
        "create" => "init",
        "list" | "ll" | "la" | "why" | "explain" => "ls",
        "info" | "show" | "v" => "view",
        "c" => "config",
        other => other,
    }
}

fn refusal(command: &str) -> Option<&'static str> {
    Some(match command {
        "publish" | "unpublish" | "deprecate" | "dist-tag" | "owner" | "access" | "login" | "adduser" | "logout"
        | "whoami" | "token" => "The registry is only ever read. Ask the user to run it on their computer",
        "audit" => "Nothing has been checked for advisories. Ask the user to run it on their computer",
        "link" | "ln" => "Use `npm install ./FOLDER`, which makes a link",
        "rebuild" | "rb" => "Install scripts never run, and native code cannot",
        "version" => "Use `npm pkg set version=VERSION`, and then `npm install` for the lock file",
        "dedupe" | "ddp" => "`npm update` chooses every version and place afresh",
        "cache" => "The cache holds only checked archives and needs no cleaning. `npm ci` installs afresh",
        "search" => "Use `npm view NAME` for a name that you know",
        "pack" | "fund" | "doctor" | "diff" | "query" | "sbom" | "shrinkwrap" | "ping" => {
            "Ask the user to run it on their computer"
        }
        _ => return None,
    })
}
