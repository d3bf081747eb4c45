//! `chmod`.

use deskhand_shell_formats::mode::{changed, letters};
use deskhand_shell_kit::walk::{Detail, Step, walk};
use deskhand_shell_kit::{FileOp, Outcome, Process};
use futures::StreamExt;

use crate::names::quoted;
use crate::report::{IN_FLIGHT, cannot, line_if, required, tell};

const USAGE: &str = "MODE FILE...\nA mode lasts until the project is closed: the browser cannot set one on disk.";

pub async fn set_mode(process: &Process, path: &str, mode: u32) -> Result<(), String> {
    let change = FileOp::SetMode { path: process.absolute(path), mode };
    process.change(change).await.map_err(cannot("changing permissions of", path))
}

pub async fn run(process: &Process) -> Outcome {
    // `-x` is a mode, not an option.
    let is_removal = |arg: &String| {
        arg.len() > 1 && arg.starts_with('-') && !arg.starts_with("--") && changed(0, arg, false).is_some()
    };
    let (flags, rest) = process.args.split_at(process.args.iter().take_while(|arg| *arg != "--").count());
    let (removals, flags): (Vec<_>, Vec<_>) = flags.iter().cloned().partition(is_removal);
    let (args, out, context) = ([&flags, rest].concat(), process.out.clone(), process.context.clone());
    let spec = "c|changes f|silent|quiet v|verbose R|recursive reference= preserve-root no-preserve-root";
    let options = &Process { name: process.name, args, out, context }.options(USAGE, spec).await?;
    let operands = required(&options.operands)?;
    let (change, paths) = match options.value("reference") {
        Some(path) => {
            let stat = process.stat(path).await.map_err(cannot("failed to get attributes of", path))?;
            (format!("{:o}", stat.mode), operands)
        }
        None if removals.is_empty() => (operands[0].clone(), required(&operands[1..])?),
        None => (removals.join(","), operands),
    };
    changed(0, &change, false).ok_or(format!("invalid mode: {}", quoted(&change)))?;
    let one = async |step| {
        let (path, stat) = match step {
            Step::Found(found) => (found.path, found.stat.unwrap_or_default()),
            Step::Failed(path, error) => return Err(cannot("cannot access", &path)(error)),
            Step::Left(_) => return Ok(String::new()),
        };
        let new = changed(stat.mode, &change, stat.is_dir).unwrap_or(stat.mode);
        let [before, after] = [stat.mode, new].map(|mode| format!("{mode:04o} ({})", &letters('-', mode)[1..]));
        if new == stat.mode {
            return Ok(line_if(options.has("v"), format!("mode of {} retained as {before}", quoted(&path))));
        }
        set_mode(process, &path, new).await?;
        let is_verbose = options.has("v") || options.has("c");
        Ok(line_if(is_verbose, format!("mode of {} changed from {before} to {after}", quoted(&path))))
    };
    let mut status = 0;
    for path in paths {
        let steps = walk(process, path, Detail::Stats, |_| options.has("R")).await;
        let mut results = steps.map(&one).buffered(IN_FLIGHT);
        while let Some(done) = results.next().await {
            status |= tell(process, done.map_err(|error| if options.has("f") { String::new() } else { error })).await?;
        }
    }
    Ok(status)
}
