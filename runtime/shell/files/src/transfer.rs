//! `cp`, `mv` and `ln`.

mod backup;
mod copy;

use std::cell::RefCell;
use std::collections::HashMap;

pub use backup::Backup;
pub use copy::copy_bytes;
use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{Failure, FileErrorKind, FileOp, Options, Outcome, Process, Stat};

use crate::names::{base, is_same_file, quoted};
use crate::report::{Done, cannot, confirms, line_if, tell};

const USAGE: &str =
    "SOURCE... TARGET\nIn /workspace a backup is NAME.N.bak, since the browser refuses names that end in ~.";
const CP: &str = "a|archive b backup=? f|force i|interactive n|no-clobber p preserve=? no-preserve= parents \
                  r|R|recursive remove-destination S|suffix= strip-trailing-slashes t|target-directory= \
                  T|no-target-directory u|update v|verbose d H L|dereference P|no-dereference reflink=? sparse= \
                  x|one-file-system l|link s|symbolic-link";
const MV: &str = "b backup=? f|force i|interactive n|no-clobber S|suffix= strip-trailing-slashes \
                  t|target-directory= T|no-target-directory u|update v|verbose";
const NO_LINKS: &str = "the browser has no links. Copy the file with cp, or use its path directly";

struct Transfer<'a> {
    process: &'a Process,
    options: &'a Options,
    /// `i` or `n`, if one of them protects targets.
    guard: Option<&'static str>,
    backup: Option<Backup>,
    /// Targets written so far and their sources, by the target's path in lower case.
    made: RefCell<HashMap<String, (String, String)>>,
}

pub async fn ln(_: &Process) -> Outcome {
    Err(NO_LINKS.into())
}

pub async fn cp(process: &Process) -> Outcome {
    let options = process.options(USAGE, CP).await?;
    if options.last_of(&["l", "s"]).is_some() {
        return Err(NO_LINKS.into());
    }
    let transfer = Transfer::new(process, &options, &["i", "n"])?;
    let mut status = 0;
    for (from, to) in pairs(process, &options, options.has("parents")).await? {
        status |= transfer.copy(&from, &to).await?;
    }
    Ok(status)
}

pub async fn mv(process: &Process) -> Outcome {
    let options = process.options(USAGE, MV).await?;
    let transfer = Transfer::new(process, &options, &["f", "i", "n"])?;
    let mut status = 0;
    for (from, to) in pairs(process, &options, false).await? {
        status |= tell(process, transfer.rename(&from, &to).await).await?;
    }
    Ok(status)
}

/// Each source with its target, as they are to be shown.
pub async fn pairs(
    process: &Process,
    options: &Options,
    keeps_parents: bool,
) -> Result<Vec<(String, String)>, Failure> {
    let (target, sources) = match (options.value("t"), &options.operands[..]) {
        (_, []) => return Err("missing file operand".into()),
        (Some(_), _) if options.has("T") => {
            return Err("cannot combine --target-directory (-t) and --no-target-directory (-T)".into());
        }
        (Some(target), sources) => (target, sources),
        (None, [source]) => return Err(format!("missing destination file operand after {}", quoted(source)).into()),
        (None, [_, _, extra, ..]) if options.has("T") => return Err(format!("extra operand {}", quoted(extra)).into()),
        (None, [sources @ .., target]) => (target.as_str(), sources),
    };
    let is_dir =
        process.stat(target).await.and_then(|stat| stat.is_dir.then_some(()).ok_or(FileErrorKind::NotDir.into()));
    if let [source] = sources
        && !options.has("t")
        && !keeps_parents
        && (is_dir.is_err() || options.has("T") || is_respelling(process, source, target).await)
    {
        return Ok(vec![(source.clone(), target.into())]);
    }
    is_dir.map_err(cannot(if options.has("t") { "target directory" } else { "target" }, target))?;
    let inside = |source: &str| match base(source) {
        _ if keeps_parents => join(target, source.trim_start_matches('/')),
        ".." | "/" => join(target, "."),
        name => join(target, name),
    };
    Ok(sources.iter().map(|source| (source.clone(), inside(source))).collect())
}

/// Whether `to` is `from` in another case, on a disk that ignores case.
async fn is_respelling(process: &Process, from: &str, to: &str) -> bool {
    process.absolute(from) != process.absolute(to) && is_same_file(process, from, to).await
}

impl<'a> Transfer<'a> {
    fn new(process: &'a Process, options: &'a Options, guards: &[&str]) -> Result<Self, Failure> {
        let (guard, backup) = (options.last_of(guards), Backup::asked(options)?);
        if guard == Some("n") && backup.is_some() {
            return Err("options --backup and --no-clobber are mutually exclusive".into());
        }
        Ok(Self { process, options, guard, backup, made: RefCell::default() })
    }

    /// Decides about a target that exists. `None` keeps it; otherwise gives the note on its backup.
    async fn clear(&self, from: &str, source: Stat, to: &str, target: Stat) -> Result<Option<String>, String> {
        let process = self.process;
        let [source_name, target_name] = [from, to].map(quoted);
        let earlier = self.made.borrow().get(&process.absolute(to).to_lowercase()).cloned();
        let is_up_to_date = self.options.has("u") && !source.is_dir && target.modified_ms >= source.modified_ms;
        if self.guard == Some("n") {
            return Ok(None);
        } else if is_same_file(process, from, to).await {
            return Err(format!("{source_name} and {target_name} are the same file"));
        } else if is_up_to_date
            || (self.guard == Some("i") && !confirms(process, &format!("overwrite {target_name}")).await)
        {
            return Ok(None);
        } else if self.backup.is_none() && source.is_dir && !target.is_dir {
            return Err(format!("cannot overwrite non-directory {target_name} with directory {source_name}"));
        } else if target.is_dir && !source.is_dir {
            return Err(format!("cannot overwrite directory {target_name} with non-directory"));
        } else if let Some((path, origin)) = earlier
            && !matches!(self.backup, Some(Backup::Numbered))
            && is_same_file(process, &path, to).await
        {
            if origin == process.absolute(from) {
                process.warn(&format!("warning: source file {source_name} specified more than once")).await;
                return Ok(None);
            }
            return Err(format!("will not overwrite just-created {target_name} with {source_name}"));
        }
        match &self.backup {
            Some(backup) => backup.make(process, from, to).await.map(Some),
            None => Ok(Some(String::new())),
        }
    }

    fn note_made(&self, from: &str, to: &str) {
        let [from, to] = [from, to].map(|path| self.process.absolute(path));
        self.made.borrow_mut().insert(to.to_lowercase(), (to, from));
    }

    async fn rename(&self, from: &str, to: &str) -> Done {
        let process = self.process;
        let (source, target) = futures::join!(process.stat(from), process.stat(to));
        let source = source.map_err(cannot("cannot stat", from))?;
        let failed = |error| format!("cannot move {} to {}: {error}", quoted(from), quoted(to));
        if matches!(base(from), "." | "..") {
            return Err(failed(FileErrorKind::Locked.into()));
        } else if !source.is_dir && to.ends_with('/') && target.is_err() {
            return Err(failed(FileErrorKind::NotDir.into()));
        } else if source.is_dir && process.absolute(to).starts_with(&join(&process.absolute(from), "")) {
            return Err(format!("cannot move {} to a subdirectory of itself, {}", quoted(from), quoted(to)));
        }
        let note = match target {
            Ok(target) if !is_respelling(process, from, to).await => self.clear(from, source, to, target).await?,
            _ => Some(String::new()),
        };
        let Some(note) = note else { return Ok(String::new()) };
        let rename = FileOp::Rename { from: process.absolute(from), to: process.path(to).map_err(failed)? };
        process.change(rename).await.map_err(failed)?;
        self.note_made(from, to);
        Ok(line_if(self.options.has("v"), format!("renamed {} -> {}{note}", quoted(from), quoted(to))))
    }
}
