//! `office`, which runs in a worker of its own.

use deskhand_process::Job;
use deskhand_shell_kit::{Failure, Outcome, Process};

pub async fn run(process: &Process) -> Outcome {
    // Stdin is taken only if it is named, or `office` would swallow the input of a `while read` loop around it.
    let (mut args, mut sources) = (process.args.clone(), Vec::new());
    for arg in &mut args {
        let start = arg.rfind('=').map_or(0, |sign| sign + 1);
        let path = &arg[start..];
        if (path == "-" && start == 0) || path == "/dev/stdin" || path.starts_with("/dev/fd/") {
            sources.push(path.to_string());
            arg.replace_range(start.., "-");
        } else if path == "-" {
            sources.push(path.to_string());
        }
    }
    sources.dedup();
    let stdin = match &sources[..] {
        [] => Vec::new(),
        [source] => process.input(source).await.map_err(Failure::about(source))?.all().await?,
        _ => return Err("only one input can be a pipe. Save the others in /tmp first".into()),
    };
    let job = Job { program: process.name.into(), args, cwd: process.cwd.to_string(), stdin, ..Job::default() };
    let output = process.machine.system().await.spawn(job).await;
    process.out.write(&output.stdout).await?;
    process.out.send().await?;
    process.stream(2).write(&output.stderr).await?;
    Ok(output.exit_code)
}
