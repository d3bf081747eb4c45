//! `cp` and `mv`. bashkit's own accept the options that protect a file, and then overwrite it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bashkit::{Builtin, BuiltinContext, Error, ExecResult, FileSystem, Result, async_trait};
use deskhand_process::absolute;
use lexopt::{Arg, Parser, ValueExt};

use crate::files::reason;

#[derive(Clone, Copy, PartialEq)]
pub enum Transfer {
    Copy,
    Move,
}

/// What to do when the target exists.
#[derive(Clone, Copy, Default, PartialEq)]
enum Clash {
    #[default]
    Replace,
    Keep,
    ReplaceOlder,
    /// Keep it as `NAME.N.bak`. The browser refuses GNU's names, which end in `~`.
    BackUp,
}

#[derive(Default)]
struct Options {
    clash: Clash,
    recursive: bool,
    verbose: bool,
    parents: bool,
    into: Option<String>,
    never_into: bool,
    paths: Vec<String>,
}

struct Job<'a> {
    transfer: Transfer,
    options: &'a Options,
    files: &'a dyn FileSystem,
    cwd: String,
    made: HashSet<PathBuf>,
    printed: String,
}

type Outcome = std::result::Result<(), String>;

#[async_trait]
impl Builtin for Transfer {
    async fn execute(&self, context: BuiltinContext<'_>) -> Result<ExecResult> {
        let name = if *self == Self::Copy { "cp" } else { "mv" };
        let options = match self.parse(context.args) {
            Ok(options) => options,
            Err(error) => return Ok(ExecResult::err(format!("{name}: {error}\n"), 1)),
        };
        let cwd = context.cwd.to_string_lossy().into();
        let mut job = Job {
            transfer: *self,
            options: &options,
            files: &*context.fs,
            cwd,
            made: HashSet::new(),
            printed: String::new(),
        };
        let mut errors = Vec::new();
        match job.pairs().await {
            Ok(pairs) => {
                for (from, to) in pairs {
                    errors.extend(job.one(&from, &to).await.err());
                }
            }
            Err(error) => errors.push(error),
        }
        let stderr: String = errors.iter().map(|error| format!("{name}: {error}\n")).collect();
        Ok(ExecResult {
            stdout: job.printed.into_bytes().into(),
            ..ExecResult::err(stderr, i32::from(!errors.is_empty()))
        })
    }
}

impl Transfer {
    fn parse(self, args: &[String]) -> std::result::Result<Options, lexopt::Error> {
        let (mut parser, mut options, is_copy) = (Parser::from_args(args), Options::default(), self == Self::Copy);
        while let Some(arg) = parser.next()? {
            match arg {
                Arg::Value(path) => options.paths.push(path.string()?),
                Arg::Short('f') | Arg::Long("force") if !is_copy && options.clash == Clash::Keep => {
                    options.clash = Clash::Replace
                }
                Arg::Short('f') | Arg::Long("force") => {}
                // Nobody is there to answer `-i`, and GNU takes that as no.
                Arg::Short('n' | 'i') | Arg::Long("no-clobber" | "interactive") => options.clash = Clash::Keep,
                Arg::Short('u') | Arg::Long("update") => options.clash = Clash::ReplaceOlder,
                Arg::Short('b') => options.clash = Clash::BackUp,
                Arg::Long("backup") => {
                    parser.optional_value();
                    options.clash = Clash::BackUp;
                }
                Arg::Short('v') | Arg::Long("verbose") => options.verbose = true,
                Arg::Short('t') | Arg::Long("target-directory") => options.into = Some(parser.value()?.string()?),
                Arg::Short('T') | Arg::Long("no-target-directory") => options.never_into = true,
                Arg::Short('r' | 'R' | 'a') | Arg::Long("recursive" | "archive") if is_copy => options.recursive = true,
                Arg::Long("parents") if is_copy => options.parents = true,
                // There are no links here, and the browser can set neither owners nor times.
                Arg::Short('p' | 'L' | 'P' | 'd') if is_copy => {}
                Arg::Long("preserve") if is_copy => drop(parser.optional_value()),
                arg => return Err(arg.unexpected()),
            }
        }
        Ok(options)
    }
}

impl Job<'_> {
    fn resolve(&self, path: &str) -> PathBuf {
        absolute(&self.cwd, path).into()
    }

    /// Each source with its target, as they are to be shown.
    async fn pairs(&self) -> std::result::Result<Vec<(String, String)>, String> {
        let Options { into, paths, never_into, parents, .. } = self.options;
        let (target, sources) = match into.as_ref().map(|into| (into, &paths[..])).or(paths.split_last()) {
            Some((target, sources)) if !sources.is_empty() => (target, sources),
            _ => return Err("missing file operand".into()),
        };
        let is_dir = self.files.stat(&self.resolve(target)).await.is_ok_and(|found| found.file_type.is_dir());
        if is_dir && !never_into {
            let name = |source: &'_ str| {
                if *parents { source } else { source.trim_end_matches('/').rsplit('/').next().unwrap_or(source) }
                    .to_string()
            };
            return Ok(sources
                .iter()
                .map(|source| (source.clone(), format!("{}/{}", target.trim_end_matches('/'), name(source))))
                .collect());
        }
        match sources {
            [source] if into.is_none() && !parents => Ok(vec![(source.clone(), target.clone())]),
            _ => Err(format!("target '{target}': Not a directory")),
        }
    }

    async fn one(&mut self, from: &str, to: &str) -> Outcome {
        let (source, target) = (self.resolve(from), self.resolve(to));
        let verb = if self.transfer == Transfer::Copy { "copy" } else { "move" };
        let failed = |error: Error| format!("cannot {verb} '{from}' to '{to}': {}", reason(error));
        let found =
            self.files.stat(&source).await.map_err(|error| format!("cannot stat '{from}': {}", reason(error)))?;
        let (is_dir, existing) = (found.file_type.is_dir(), self.files.stat(&target).await.ok());
        if source == target {
            return Err(format!("'{from}' and '{to}' are the same file"));
        } else if is_dir && target.starts_with(&source) {
            return Err(format!("cannot {verb} '{from}' into itself, '{to}'"));
        } else if !is_dir && to.ends_with('/') {
            return Err(format!("cannot {verb} '{from}' to '{to}': Not a directory"));
        }
        if let Some(dir) = target.parent().filter(|_| self.options.parents) {
            self.files.mkdir(dir, true).await.map_err(failed)?;
        }
        if is_dir && self.transfer == Transfer::Copy {
            return self.copy_dir(from, to, existing.is_none()).await;
        }
        match (existing, self.options.clash) {
            (None, _) => {}
            (Some(_), Clash::Keep) => return Ok(()),
            (Some(existing), Clash::ReplaceOlder) if existing.modified >= found.modified => return Ok(()),
            (Some(_), Clash::BackUp) => self.back_up(&target).await.map_err(failed)?,
            _ if self.made.contains(&target) => {
                return Err(format!("will not overwrite just-created '{to}' with '{from}'"));
            }
            _ => {}
        }
        match self.transfer {
            Transfer::Copy => self.files.copy(&source, &target).await,
            Transfer::Move => self.files.rename(&source, &target).await,
        }
        .map_err(failed)?;
        if self.transfer == Transfer::Copy && found.mode & 0o111 != 0 {
            self.files.chmod(&target, found.mode).await.map_err(failed)?;
        }
        self.made.insert(target);
        self.report(from, to);
        Ok(())
    }

    /// Goes on after a failure, as GNU does, and reports the first.
    async fn copy_dir(&mut self, from: &str, to: &str, is_new: bool) -> Outcome {
        if !self.options.recursive {
            return Err(format!("-r not specified; omitting directory '{from}'"));
        }
        let failed = |error: Error| format!("cannot copy '{from}' to '{to}': {}", reason(error));
        self.files.mkdir(&self.resolve(to), !is_new).await.map_err(failed)?;
        if is_new {
            self.report(from, to);
        }
        let mut outcome = Ok(());
        for entry in self.files.read_dir(&self.resolve(from)).await.map_err(failed)? {
            let [from, to] = [from, to].map(|dir| format!("{}/{}", dir.trim_end_matches('/'), entry.name));
            outcome = outcome.and(Box::pin(self.one(&from, &to)).await);
        }
        outcome
    }

    async fn back_up(&self, target: &Path) -> Result<()> {
        let mut number = 1;
        let backup = |number: u32| PathBuf::from(format!("{}.{number}.bak", target.display()));
        while self.files.exists(&backup(number)).await? {
            number += 1;
        }
        self.files.rename(target, &backup(number)).await
    }

    fn report(&mut self, from: &str, to: &str) {
        if self.options.verbose {
            self.printed +=
                &format!("{}'{from}' -> '{to}'\n", if self.transfer == Transfer::Move { "renamed " } else { "" });
        }
    }
}
