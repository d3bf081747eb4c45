//! Copying files and trees.

use deskhand_shell_formats::mode::UMASK;
use deskhand_shell_kit::walk::{Detail, Step, join, walk};
use deskhand_shell_kit::{FileError, FileErrorKind, FileOp, Outcome, Process, Stat};
use futures::StreamExt;

use super::Transfer;
use crate::chmod::set_mode;
use crate::mkdir::{make, make_all};
use crate::names::{is_same_file, parent, prefixes, quoted};
use crate::report::{Done, IN_FLIGHT, cannot, each, line_if, tell};

/// Bytes pass through the shell only to or from a device.
pub async fn copy_bytes(process: &Process, from: &str, to: &str) -> Result<(), FileError> {
    if to.ends_with('/') {
        Err(FileErrorKind::NotDir.into())
    } else if process.device(from).or(process.device(to)).is_some() {
        process.out.send().await.map_err(|_| FileErrorKind::Other)?;
        process.write(to, process.read(from).await?).await
    } else {
        process.change(FileOp::Copy { from: process.path(from)?, to: process.path(to)? }).await
    }
}

impl Transfer<'_> {
    pub(super) async fn copy(&self, from: &str, to: &str) -> Outcome {
        let process = self.process;
        let source = match self.prepare(from, to).await {
            Ok(source) => source,
            Err(message) => return tell(process, Err(message)).await,
        };
        if !source.is_dir {
            return tell(process, self.copy_file(from, source, to, false).await).await;
        }
        // The whole tree is listed first, so that nothing that is copied can turn up in it.
        let steps: Vec<_> = walk(process, from, Detail::Stats, |_| true).await.collect().await;
        let target = |path: &str| match path[from.len()..].trim_start_matches('/') {
            "" => to.to_string(),
            below => join(to, below),
        };
        let is_file = |step: &Step| matches!(step, Step::Found(found) if !found.is_dir);
        let (is_new, mut status, mut refused) = (process.stat(to).await.is_err(), 0, None);
        for run in steps.chunk_by(|one, next| is_file(one) && is_file(next)) {
            match &run[0] {
                Step::Left(dir) if refused == Some(dir.depth) => refused = None,
                _ if refused.is_some() => {}
                Step::Left(_) => {}
                Step::Failed(path, error) => {
                    status |= tell(process, Err(cannot("cannot access", path)(error.clone()))).await?
                }
                Step::Found(dir) if dir.is_dir => {
                    let done = self.copy_dir(&dir.path, dir.stat.unwrap_or_default(), &target(&dir.path)).await;
                    refused = done.is_err().then_some(dir.depth);
                    status |= tell(process, done).await?;
                }
                Step::Found(_) => {
                    let one = async |step: &Step| match step {
                        Step::Found(file) => {
                            self.copy_file(&file.path, file.stat.unwrap_or_default(), &target(&file.path), is_new).await
                        }
                        _ => Ok(String::new()),
                    };
                    let at_once = if self.guard == Some("i") { 1 } else { IN_FLIGHT };
                    status |= each(process, at_once, run.iter().map(|step| one(step))).await?;
                }
            }
        }
        Ok(status)
    }

    async fn prepare(&self, from: &str, to: &str) -> Result<Stat, String> {
        let process = self.process;
        let source = process.stat(from).await.map_err(cannot("cannot stat", from))?;
        if source.is_dir && self.options.last_of(&["r", "a"]).is_none() {
            return Err(format!("-r not specified; omitting directory {}", quoted(from)));
        }
        let whole = process.absolute(to);
        for dir in prefixes(&whole).filter(|_| source.is_dir) {
            if is_same_file(process, from, dir).await && process.stat(dir).await.is_ok() {
                return Err(if dir == whole {
                    format!("{} and {} are the same file", quoted(from), quoted(to))
                } else {
                    format!("cannot copy a directory, {}, into itself, {}", quoted(from), quoted(to))
                });
            }
        }
        if self.options.has("parents") {
            let top = to.len() - from.trim_start_matches('/').len();
            for dir in prefixes(parent(to)).filter(|dir| self.options.has("v") && dir.len() > top) {
                if process.stat(dir).await.is_err() {
                    process.out.print(&format!("{} -> {dir}\n", &dir[top..])).await.map_err(|_| String::new())?;
                }
            }
            make_all(process, parent(to), None).await?;
        }
        Ok(source)
    }

    async fn copy_dir(&self, from: &str, source: Stat, to: &str) -> Done {
        match self.process.stat(to).await {
            Ok(target) if target.is_dir => return Ok(String::new()),
            Ok(_) => {
                return Err(format!("cannot overwrite non-directory {} with directory {}", quoted(to), quoted(from)));
            }
            Err(_) => make(self.process, to, false).await.map_err(cannot("cannot create directory", to))?,
        }
        self.carry_over(source, to, None).await?;
        Ok(line_if(self.options.has("v"), format!("{} -> {}", quoted(from), quoted(to))))
    }

    async fn copy_file(&self, from: &str, source: Stat, to: &str, is_new: bool) -> Done {
        let process = self.process;
        let is_device = process.device(to).is_some();
        let target = if is_new || is_device { None } else { process.stat(to).await.ok() };
        let note = match target {
            Some(target) => self.clear(from, source, to, target).await?,
            None => Some(String::new()),
        };
        let Some(note) = note else { return Ok(String::new()) };
        copy_bytes(process, from, to).await.map_err(|error| match error.kind {
            FileErrorKind::Denied => format!("cannot copy {} to {}: {error}", quoted(from), quoted(to)),
            _ => cannot("cannot create regular file", to)(error),
        })?;
        if !is_device {
            self.note_made(from, to);
            self.carry_over(source, to, target.filter(|_| note.is_empty())).await?;
        }
        Ok(line_if(self.options.has("v"), format!("{} -> {}{note}", quoted(from), quoted(to))))
    }

    fn preserves(&self, attribute: &str) -> bool {
        let lists = |list: &str| list.split(',').any(|item| item == attribute || item == "all");
        self.options.given.iter().fold(false, |kept, (name, list)| match *name {
            "a" | "p" => true,
            "preserve" => kept || list.as_deref().is_none_or(lists),
            "no-preserve" => kept && !list.as_deref().is_some_and(lists),
            _ => kept,
        })
    }

    /// Gives the copy its mode and time. `replaced` is the file that was there.
    async fn carry_over(&self, source: Stat, to: &str, replaced: Option<Stat>) -> Result<(), String> {
        let process = self.process;
        let now = replaced.map_or(if source.is_dir { 0o755 } else { 0o644 }, |old| old.mode);
        let mode = match replaced {
            _ if self.preserves("mode") => source.mode,
            Some(old) => old.mode,
            None => source.mode & 0o777 & !UMASK,
        };
        if mode != now {
            set_mode(process, to, mode).await?;
        }
        if self.preserves("timestamps") && !source.is_dir {
            let change = FileOp::SetModified { path: process.absolute(to), ms: source.modified_ms };
            process.change(change).await.map_err(cannot("preserving times for", to))?;
        }
        Ok(())
    }
}
