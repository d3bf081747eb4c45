//! Each tool's command line, turned into npm's.

use deskhand_shell_kit::{Outcome, Process};

use crate::call::finish;
use crate::commands::{self, Order};
use crate::error::{Error, Result};
use crate::flags::{Aliases, Flags};
use crate::project::Tool;

const NPX_ALIASES: Aliases = &[("-p", "--package"), ("--no-install", "--no-yes")];
const YARN_ALIASES: Aliases = &[
    ("-A", "--workspaces"),
    ("-P", "--save-peer"),
    ("-p", "--package"),
    ("-T", "--save-prefix=~"),
    ("-W", "--workspace-root"),
    ("--cwd", "--prefix"),
    ("--dev", "--save-dev"),
    ("--exact", "--save-exact"),
    ("--ignore-optional", "--omit=optional"),
    ("--ignore-workspace-root-check", "--workspace-root"),
    ("--immutable", "--frozen-lockfile"),
    ("--optional", "--save-optional"),
    ("--peer", "--save-peer"),
    ("--tilde", "--save-prefix=~"),
];
/// Scripts run one at a time, each after those of the workspaces that it depends on, which suits any of these.
const FOREACH_ALIASES: Aliases = &[
    ("-A", "--workspaces"),
    ("-p", "--workspaces"),
    ("-t", "--workspaces"),
    ("--parallel", "--workspaces"),
    ("--topological", "--workspaces"),
    ("--topological-dev", "--workspaces"),
];
const PNPM_ALIASES: Aliases = &[
    ("-F", "--filter"),
    ("-P", "--production"),
    ("-r", "--recursive"),
    ("-w", "--workspace-root"),
    ("--dev", "--save-dev"),
    ("--dir", "--prefix"),
    ("--lockfile-only", "--package-lock-only"),
    ("--parallel", "--recursive"),
    ("--reporter", "--loglevel"),
];
/// Any other word is a script or a package's command.
const SHARED_COMMANDS: &str = "add audit bin cache ci config create dedupe dlx exec global help i info init install \
    link list login ls outdated pack pkg prune publish rebuild remove rm root run uninstall up update upgrade version \
    view why";

pub async fn npm(process: &Process) -> Outcome {
    let mut flags = Flags::default();
    let words = flags.read(&process.args, &[], |_| false);
    carry_out(process, Tool::Npm, words.map(|words| Order::of(words, flags))).await
}

pub async fn npx(process: &Process) -> Outcome {
    let mut flags = Flags::default();
    let operands = flags.read(&process.args, NPX_ALIASES, |operands| !operands.is_empty());
    carry_out(process, Tool::Npm, operands.map(|operands| Order { command: "exec".into(), operands, flags })).await
}

pub async fn yarn(process: &Process) -> Outcome {
    carry_out(process, Tool::Yarn, yarn_order(&process.args)).await
}

pub async fn pnpm(process: &Process) -> Outcome {
    carry_out(process, Tool::Pnpm, shared_order(&process.args, PNPM_ALIASES, Flags::default())).await
}

async fn carry_out(process: &Process, tool: Tool, order: Result<Order>) -> Outcome {
    finish(process, tool, async { commands::run(process, tool, order?).await }.await).await
}

fn yarn_order(args: &[String]) -> Result<Order> {
    let mut flags = Flags::default();
    let mut words = flags.read(args, YARN_ALIASES, |words| !words.is_empty())?;
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] if !flags.is_on("version") && !flags.is_on("help") => words.push("install".into()),
        ["workspace", name, _, ..] => {
            flags.set("workspace", name);
            words.drain(..2);
        }
        ["workspaces", "run", _, ..] => {
            flags.set("workspaces", "true");
            words.remove(0);
        }
        ["workspaces", "foreach", _, ..] => {
            flags.set("recursive", "true");
            words = flags.read(&words[2..], FOREACH_ALIASES, |words| !words.is_empty())?;
        }
        ["workspace" | "workspaces", ..] => {
            return Err(Error::usage(
                "Use `workspace NAME COMMAND`, `workspaces run SCRIPT` or `workspaces foreach COMMAND`",
            ));
        }
        _ => {}
    }
    shared_order(&words, YARN_ALIASES, flags)
}

/// Unlike npm, these hand all that follows a script's name to the script.
fn shared_order(args: &[String], aliases: Aliases, mut flags: Flags) -> Result<Order> {
    let is_own = |word: &str| SHARED_COMMANDS.split_whitespace().any(|command| command == word);
    let is_end = |words: &[String]| match words {
        [command] => !is_own(command),
        [command, _] => ["run", "exec", "dlx", "create"].contains(&command.as_str()),
        _ => false,
    };
    let mut words = flags.read(args, aliases, is_end)?;
    match words.first().map(String::as_str) {
        Some("exec") => flags.set("yes", "false"),
        Some("dlx") => flags.set("yes", "true"),
        Some("global") => flags.set("global", "true"),
        Some("init") => flags.set("yes", "true"),
        Some("t") => drop(words.splice(..1, ["run".into(), "test".into()])),
        Some(word) if !is_own(word) => words.insert(0, "run".into()),
        _ => {}
    }
    if words.first().is_some_and(|command| command == "run") && words.get(2).is_some_and(|word| word == "--") {
        words.remove(2);
    }
    Ok(Order::of(words, flags))
}
