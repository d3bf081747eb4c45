//! Bash and its commands, run as one job of a [`System`].

mod advice;
mod console;
mod node;
mod office;
mod parent;

use std::pin::pin;
use std::rc::Rc;

use deskhand_process::{Job, Output, ROOT, ShellState, System, TMP};
use deskhand_shell_bash::{Shell, Start};
pub use deskhand_shell_kit::Host;
use deskhand_shell_kit::{Command, Environment, Machine, Stream, command};
use futures::future::{Either, select};

const COMMANDS: &[&[Command]] = &[
    deskhand_npm::COMMANDS,
    deskhand_shell_archives::COMMANDS,
    deskhand_shell_awk::COMMANDS,
    deskhand_shell_diffs::COMMANDS,
    deskhand_shell_files::COMMANDS,
    deskhand_shell_git::COMMANDS,
    deskhand_shell_jq::COMMANDS,
    deskhand_shell_numbers::COMMANDS,
    deskhand_shell_search::COMMANDS,
    deskhand_shell_system::COMMANDS,
    deskhand_shell_text::COMMANDS,
    deskhand_shell_web::COMMANDS,
    &[command!("esbuild", node::esbuild), command!("node", node::run), command!("office", office::run)],
];

const ENVIRONMENT: [(&str, &str); 6] = [
    ("HOME", ROOT),
    ("LANG", "C.UTF-8"),
    ("PATH", "/usr/bin:/bin"),
    ("SHELL", "/bin/bash"),
    ("TMPDIR", TMP),
    ("USER", "user"),
];

/// Runs the job's script. What it prints goes to [`System::print`].
pub async fn run(job: &Job, system: Rc<dyn System>, host: Rc<dyn Host>) -> Output {
    if job.cwd != ROOT && !system.stat(&job.cwd).await.is_ok_and(|stat| stat.is_dir) {
        return Output::failure(1, format!("bash: cd: {}: No such directory\n", job.cwd));
    }
    let mut env: Environment = ENVIRONMENT.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
    if let Some(columns) = job.columns {
        env.extend([("COLUMNS".into(), columns.to_string()), ("TERM".into(), "xterm".into())]);
    }
    let (stdout, stderr, flooded) = console::open(&system, job.columns.is_some());
    let stdin = if job.stdin.is_empty() { Stream::null() } else { Stream::of_bytes(job.stdin.clone()) };
    let machine = Machine::new(system, host);
    let start = Start {
        cwd: job.cwd.clone(),
        env,
        streams: [(0, stdin), (1, stdout), (2, stderr)].into(),
        machine: machine.clone(),
    };
    let shell = Shell { commands: COMMANDS.concat(), advice: advice::instead_of };
    let (script, session) =
        (job.args.first().map_or("", String::as_str), job.session.as_ref().map(|state| state.script.as_str()));
    let output = match select(pin!(shell.run(script, session, start)), pin!(flooded)).await {
        Either::Left((finished, _)) => Output {
            exit_code: finished.status,
            session: finished.session.map(|script| ShellState { cwd: finished.cwd, script }),
            ..Output::default()
        },
        Either::Right((refusal, _)) => refusal,
    };
    machine.system().await;
    output
}
