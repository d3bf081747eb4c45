//! `du` and `df`.

use std::collections::HashSet;

use deskhand_shell_formats::{size, time};
use deskhand_shell_kit::walk::{Detail, Found, Step, walk};
use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};
use deskhand_shell_patterns::Wildcard;
use futures::StreamExt;

use crate::report::{cannot, tell};
use crate::units::{Unit, on_disk};

const USAGE: &str = "[FILE]...\nA file counts as whole blocks of 4 KB, and a directory itself as nothing. -b is exact.";
const SPEC: &str = "0|null a|all apparent-size B|block-size= b|bytes c|total d|max-depth= h|human-readable inodes k m \
                    S|separate-dirs si s|summarize t|threshold= time exclude= X|exclude-from= files0-from= \
                    x|one-file-system L|dereference P|no-dereference D|H|dereference-args l|count-links";

pub async fn df(_: &Process) -> Outcome {
    Err("the browser does not tell the size or free space of a disk. `du -sh DIRECTORY` shows what files take".into())
}

#[derive(Clone, Copy, Default)]
struct Usage {
    amount: u64,
    newest_ms: u64,
}

impl Usage {
    fn add(&mut self, other: Self) {
        *self = Self { amount: self.amount + other.amount, newest_ms: self.newest_ms.max(other.newest_ms) };
    }
}

fn unit(options: &Options) -> Result<Unit, Failure> {
    Ok(match options.last_of(&["B", "b", "h", "k", "m", "si"]) {
        Some("h") => Unit::Human,
        Some("si") => Unit::Si,
        _ if options.has("inodes") => Unit::of(1),
        Some("B") => Unit::parse(options.value("B").unwrap_or_default())?,
        Some("b") => Unit::of(1),
        Some("m") => Unit::of(1 << 20),
        _ => Unit::of(1024),
    })
}

async fn read_list(process: &Process, path: &str, end: char) -> Result<Vec<String>, Failure> {
    let bytes = process.input(path).await.map_err(Failure::about(path))?.all().await?;
    Ok(text::decode(&bytes).split_terminator(end).map(String::from).collect())
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, SPEC).await?;
    if options.has("s") && options.has("a") {
        return Err("cannot both summarize and show all entries".into());
    }
    let deepest = match (options.has("s"), options.number("d")?) {
        (true, Some(depth @ 1..)) => {
            return Err(format!("warning: summarizing conflicts with --max-depth={depth}").into());
        }
        (true, _) => 0,
        (false, depth) => depth.unwrap_or(usize::MAX),
    };
    let threshold = options.value("t").unwrap_or("0");
    let bound = size::parse(threshold.trim_start_matches('-')).ok_or(format!("invalid -t argument '{threshold}'"))?;
    let shown = if threshold.starts_with('-') { 0..=bound } else { bound..=u64::MAX };
    let mut excluded: Vec<_> = options.values("exclude").map(Wildcard::new).collect();
    for path in options.values("X") {
        excluded.extend(read_list(process, path, '\n').await?.iter().map(|line| Wildcard::new(line)));
    }
    let is_excluded = |found: &Found| {
        let starts = || [0].into_iter().chain(found.path.match_indices('/').map(|(at, _)| at + 1));
        excluded.iter().any(|pattern| starts().any(|at| pattern.is_match(&found.path[at..])))
    };
    let roots = match options.value("files0-from") {
        Some(path) => read_list(process, path, '\0').await?,
        None if options.operands.is_empty() => vec![".".into()],
        None => options.operands.clone(),
    };
    let (unit, zone) = (unit(&options)?, time::zone(process));
    let print = async |usage: Usage, name: &str| {
        let when = options.has("time").then(|| time::strftime("%F %R\t", &time::at_ms(usage.newest_ms, &zone)));
        let end = if options.has("0") { '\0' } else { '\n' };
        process.out.print(&format!("{}\t{}{name}{end}", unit.show(usage.amount), when.unwrap_or_default())).await
    };
    let (counts, is_exact) = (options.has("inodes"), options.has("b") || options.has("apparent-size"));
    let own = |found: &Found| {
        let stat = found.stat.unwrap_or_default();
        let bytes = if is_exact { stat.size } else { on_disk(stat.size) };
        Usage { amount: if counts { 1 } else { bytes }, newest_ms: stat.modified_ms }
    };
    let (mut total, mut seen, mut status) = (Usage::default(), HashSet::new(), 0);
    for root in &roots {
        let mut steps = walk(process, root, Detail::Stats, |dir| !is_excluded(dir)).await;
        let mut open = Vec::new();
        while let Some(step) = steps.next().await {
            let (found, usage) = match step {
                Step::Failed(path, error) => {
                    status |= tell(process, Err(cannot("cannot access", &path)(error))).await?;
                    continue;
                }
                Step::Found(found) => {
                    let is_repeat = roots.len() > 1 && !options.has("l") && !seen.insert(process.absolute(&found.path));
                    if is_repeat || is_excluded(&found) {
                        steps.prune();
                        continue;
                    }
                    let usage = own(&found);
                    total.add(usage);
                    if found.is_dir {
                        open.push(usage);
                        continue;
                    }
                    (found, usage)
                }
                Step::Left(dir) => (dir, open.pop().unwrap_or_default()),
            };
            if let Some(holder) = open.last_mut().filter(|_| !(found.is_dir && options.has("S"))) {
                holder.add(usage);
            }
            let is_listed = found.depth == 0 || (found.depth <= deepest && (found.is_dir || options.has("a")));
            if is_listed && shown.contains(&usage.amount) {
                print(usage, &found.path).await?;
            }
        }
    }
    if options.has("c") {
        print(total, "total").await?;
    }
    Ok(status)
}
