//! `find`.

mod actions;
mod format;
mod mode;
mod parser;
mod primaries;
mod program;
mod tree;

use deskhand_shell_kit::walk::Step;
use deskhand_shell_kit::{Outcome, Process};
use futures::StreamExt;

use actions::Finder;

const HELP: &str = "Usage: find [PATH]... [EXPRESSION]
As GNU find, in sorted order. There are no links, one user, and one time for each file.
Operators: ( ) ! -not -a -and -o -or ,
Options: -maxdepth -mindepth -depth -regextype -daystart
Tests: -name -iname -path -ipath -regex -iregex -type -empty -size -perm -newer -newermt -mtime -mmin -samefile
  -readable -writable -executable -user -group -true -false
Actions: -print -print0 -printf -fprint -fprint0 -fprintf -ls -fls -delete -exec -execdir -prune -quit
";

pub async fn run(process: &Process) -> Outcome {
    let is_about_links =
        |arg: &&String| matches!(arg.as_str(), "-H" | "-L" | "-P" | "-O0" | "-O1" | "-O2" | "-O3" | "--");
    let args = &process.args[process.args.iter().take_while(is_about_links).count()..];
    let is_path = |arg: &&String| !(arg.starts_with('-') && arg.len() > 1 || *arg == "!" || *arg == "(");
    let (roots, expression) = args.split_at(args.iter().take_while(is_path).count());
    match expression.first().map(|first| first.trim_start_matches('-')) {
        Some("help") => return process.out.print(HELP).await.map(|()| 0),
        Some("version") => return process.out.print("find (Deskhand), as GNU findutils 4.9\n").await.map(|()| 0),
        _ => {}
    }
    let program = parser::parse(process, expression).await?;
    let mut finder = Finder::new(process, &program);
    let here = [".".to_string()];
    'roots: for root in program.roots.as_deref().unwrap_or(if roots.is_empty() { &here } else { roots }) {
        let mut walk = tree::walk(process, &program, root).await;
        while let Some(step) = walk.next().await {
            let found = match step {
                Step::Failed(path, error) => {
                    finder.complain(&format!("‘{path}’: {error}")).await;
                    continue;
                }
                Step::Found(found) if !(program.is_depth_first && program.may_enter(&found)) => found,
                Step::Left(found) if program.is_depth_first => found,
                _ => continue,
            };
            if found.depth >= program.min_depth {
                let verdict = finder.visit(root, found).await?;
                if verdict.quits {
                    break 'roots;
                } else if verdict.prunes {
                    walk.prune();
                }
            }
        }
    }
    finder.finish().await
}
