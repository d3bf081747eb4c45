//! `tar`: its command line.

mod create;
mod member;
mod read;
mod select;

use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};
use select::{Exclusions, Renaming};

const USAGE: &str = "-c|-x|-t|-r|-u [-f ARCHIVE] [FILE]...\nCompression is recognised when reading. xz and zstd cannot be \
                     written. Links and devices are skipped.";
const SPEC: &str = "+ c|create x|extract|get t|list r|append u|update f|file= C|directory= v|verbose z|gzip|gunzip|ungzip \
    j|bzip2 J|xz zstd a|auto-compress O|to-stdout T|files-from= null verbatim-files-from X|exclude-from= exclude= \
    exclude-vcs anchored no-anchored wildcards no-wildcards ignore-case no-recursion recursion strip-components= \
    transform|xform= show-transformed-names one-top-level=? k|keep-old-files skip-old-files keep-newer-files overwrite \
    m|touch sort= mtime= clamp-mtime owner= group= mode= numeric-owner H|format= posix remove-files N|newer|newer-mtime= \
    ignore-failed-read i|ignore-zeros full-time utc totals P|absolute-names p|preserve-permissions|same-permissions \
    no-same-permissions o|no-same-owner same-owner h|dereference one-file-system no-xattrs no-acls force-local warning=";
const OLD_STYLE_WITH_VALUE: &str = "fCTXHN";

struct Job<'a> {
    process: &'a Process,
    options: Options,
    /// Each operand after the directory that `-C` had chosen by then.
    operands: Vec<(String, String)>,
    /// Where the last `-C` leads.
    dir: String,
    exclusions: Exclusions,
    renaming: Renaming,
}

pub async fn run(process: &Process) -> Outcome {
    let job = Job::read(process).await?;
    let modes: Vec<_> = ["c", "x", "t", "r", "u"].into_iter().filter(|mode| job.options.has(mode)).collect();
    let has_failed = match modes[..] {
        [] => return Err("You must specify one of the '-ctrux' options".into()),
        ["x" | "t"] => read::run(&job).await?,
        [_] => create::run(&job).await?,
        _ => return Err("You may not specify more than one '-ctrux' option".into()),
    };
    if has_failed { Err("Exiting with failure status due to previous errors".into()) } else { Ok(0) }
}

/// `czf a.tgz` as `-c -z -f a.tgz`.
fn dashed(args: &[String]) -> Vec<String> {
    let Some((letters, rest)) = args.split_first().filter(|(first, _)| !first.starts_with('-')) else {
        return args.to_vec();
    };
    let (mut rest, mut dashed) = (rest.iter().cloned(), Vec::new());
    for letter in letters.chars() {
        dashed.push(format!("-{letter}"));
        dashed.extend(if OLD_STYLE_WITH_VALUE.contains(letter) { rest.next() } else { None });
    }
    dashed.into_iter().chain(rest).collect()
}

async fn read_list(process: &Process, path: &str, end: char) -> Result<Vec<String>, Failure> {
    let bytes = process.input(path).await.map_err(Failure::about(path))?.all().await?;
    Ok(text::decode(&bytes).split(end).filter(|line| !line.is_empty()).map(String::from).collect())
}

impl<'a> Job<'a> {
    /// Reads options and operands in turns, since `-C` holds for the operands after it.
    async fn read(process: &'a Process) -> Result<Self, Failure> {
        let (mut args, mut options) = (dashed(&process.args), Options::parse(&[], SPEC)?);
        let (mut operands, mut dir, mut excluded) = (Vec::new(), String::new(), Vec::new());
        while !args.is_empty() {
            let (out, context) = (process.out.clone(), process.context.clone());
            let part = Process { name: process.name, args: args.clone(), out, context }.options(USAGE, SPEC).await?;
            options.given.extend_from_slice(&part.given);
            for (name, value) in &part.given {
                match (*name, value.as_deref().unwrap_or_default()) {
                    ("C", next) => dir = if next.starts_with('/') { next.into() } else { join(&dir, next) },
                    ("T", list) => {
                        let names = read_list(process, list, if options.has("null") { '\0' } else { '\n' }).await?;
                        operands.extend(names.into_iter().map(|name| (dir.clone(), name)));
                    }
                    ("X", list) => excluded.extend(read_list(process, list, '\n').await?),
                    ("exclude", pattern) => excluded.push(pattern.into()),
                    _ => {}
                }
            }
            let is_ended = args[..args.len() - part.operands.len()].last().is_some_and(|arg| arg == "--");
            args = part.operands;
            let count = args.iter().take_while(|arg| is_ended || *arg == "-" || !arg.starts_with('-')).count();
            operands.extend(args.drain(..count).map(|name| (dir.clone(), name)));
        }
        if !dir.is_empty() {
            process.stat(&join(&dir, "")).await.map_err(|error| format!("{dir}: Cannot open: {error}"))?;
        }
        let (exclusions, renaming) = (Exclusions::new(&excluded, &options), Renaming::new(&options)?);
        Ok(Self { process, options, operands, dir, exclusions, renaming })
    }

    fn archive(&self) -> &str {
        self.options.value("f").unwrap_or("-")
    }

    fn verbosity(&self) -> usize {
        self.options.given.iter().filter(|(name, _)| matches!(*name, "v" | "t")).count()
    }
}
