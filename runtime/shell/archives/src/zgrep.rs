//! `zgrep`: `gzip -cdfq FILE | grep` for each file.

use deskhand_shell_kit::{Outcome, Process, pipe};

const USAGE: &str = "Usage: zgrep [GREP'S OPTIONS] PATTERN [FILE]...";
const SHORT_WITH_VALUE: &str = "ABCDXdefm";
const LONG_WITH_VALUE: [&str; 7] =
    ["--regexp", "--file", "--max-count", "--context", "--after-context", "--before-context", "--binary-files"];

pub async fn run(process: &Process) -> Outcome {
    let (mut flags, mut paths, mut has_pattern) = (Vec::new(), Vec::new(), false);
    let mut args = process.args.iter().cloned();
    while let Some(arg) = args.next() {
        if arg == "--help" {
            return process.out.print(&format!("{USAGE}\n")).await.map(|()| 0);
        } else if arg == "--" {
            paths.extend(args.by_ref());
        } else if arg == "-" || !arg.starts_with('-') {
            paths.push(arg);
        } else {
            let valued =
                arg.find(|c| SHORT_WITH_VALUE.contains(c)).filter(|_| !arg.starts_with("--")).map(|at| &arg[at..]);
            has_pattern |= valued.is_some_and(|rest| rest.starts_with(['e', 'f']))
                || matches!(arg.split('=').next(), Some("--regexp" | "--file"));
            let takes_next = valued.is_some_and(|rest| rest.len() == 1) || LONG_WITH_VALUE.contains(&arg.as_str());
            flags.push(arg);
            flags.extend(if takes_next { args.next() } else { None });
        }
    }
    if !has_pattern && paths.is_empty() {
        return Err(format!("missing pattern. {USAGE}").into());
    } else if !has_pattern {
        flags.extend(["-e".into(), paths.remove(0)]);
    }
    match paths.len() {
        0 => paths.push("-".into()),
        1 => {}
        _ => flags.insert(0, "-H".into()),
    }
    let mut statuses = Vec::new();
    for path in paths {
        let (read_end, write_end) = pipe();
        let expand = ["gzip", "-cdfq", "--", &path].map(String::from).to_vec();
        let search = [&["grep".into(), format!("--label={path}")], &flags[..]].concat();
        let (expanded, found) = futures::join!(
            process.context.clone().with_stream(1, write_end).launch(expand),
            process.context.clone().with_stream(0, read_end).launch(search),
        );
        statuses.push(if expanded == 1 { 2 } else { found });
    }
    Ok(statuses.iter().copied().find(|status| *status > 1).unwrap_or((!statuses.contains(&0)).into()))
}
