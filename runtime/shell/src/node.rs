//! `node` and `esbuild`, which run in a worker of their own, on this shell's streams.

use deskhand_process::Job;
use deskhand_shell_kit::{Outcome, Process};

use crate::parent;

pub async fn run(process: &Process) -> Outcome {
    start(process, process.args.clone()).await
}

pub async fn esbuild(process: &Process) -> Outcome {
    start(process, ["--deskhand-run=esbuild".into()].into_iter().chain(process.args.clone()).collect()).await
}

async fn start(process: &Process, args: Vec<String>) -> Outcome {
    let job = Job {
        program: "node".into(),
        args,
        cwd: process.cwd.to_string(),
        env: process.env.iter().map(|(name, value)| (name.clone(), value.clone())).collect(),
        terminals: [0, 1, 2].map(|descriptor| process.stream(descriptor).device().is_terminal()),
        ..Job::default()
    };
    let output = parent::spawn(job, &process.context).await;
    process.print_error(&String::from_utf8_lossy(&output.stderr)).await;
    Ok(output.exit_code)
}
