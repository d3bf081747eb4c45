//! `rm` and `rmdir`.

use deskhand_shell_kit::walk::{Detail, Step, walk};
use deskhand_shell_kit::{FileError, FileErrorKind, FileOp, Outcome, Process};
use futures::StreamExt;

use crate::names::{base, parent, quoted};
use crate::report::{Done, IN_FLIGHT, cannot, confirms, each, line_if, required};

const USAGE: &str = "FILE...\nA directory is removed whole or not at all.";
const SPEC: &str = "f|force i I interactive=? r|R|recursive d|dir v|verbose one-file-system preserve-root=?";

struct Removal<'a> {
    process: &'a Process,
    recursive: bool,
    empty_dirs: bool,
    force: bool,
    asks: bool,
    verbose: bool,
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options(USAGE, SPEC).await?;
    let manner = match (options.last_of(&["f", "i", "I", "interactive"]), options.value("interactive")) {
        (Some("interactive"), None | Some("always" | "yes")) => Some("i"),
        (Some("interactive"), Some("once")) => Some("I"),
        (Some("interactive"), Some("never" | "no" | "none")) => options.last_of(&["f"]),
        (Some("interactive"), Some(when)) => {
            return Err(format!("invalid argument '{when}' for '--interactive'").into());
        }
        (manner, _) => manner,
    };
    let (recursive, empty_dirs, verbose) = (options.has("r"), options.has("d"), options.has("v"));
    let (force, asks) = (manner == Some("f"), manner == Some("i"));
    let paths = if force { &options.operands } else { required(&options.operands)? };
    if manner == Some("I") && (recursive || paths.len() > 3) {
        let (plural, how) = (if paths.len() == 1 { "" } else { "s" }, if recursive { " recursively" } else { "" });
        if !confirms(process, &format!("remove {} argument{plural}{how}", paths.len())).await {
            return Ok(0);
        }
    }
    let removal = Removal { process, recursive, empty_dirs, force, asks, verbose };
    // Among directories the order matters.
    let at_once = if recursive || empty_dirs || asks { 1 } else { IN_FLIGHT };
    each(process, at_once, paths.iter().map(|path| removal.operand(path))).await
}

async fn remove(process: &Process, path: &str, recursive: bool) -> Result<(), FileError> {
    process.change(FileOp::Remove { path: process.path(path)?, recursive }).await
}

impl Removal<'_> {
    async fn operand(&self, path: &str) -> Done {
        let process = self.process;
        let failed = |error: FileError| match error.kind {
            FileErrorKind::NotFound | FileErrorKind::NotDir if self.force => Ok(String::new()),
            _ => Err(cannot("cannot remove", path)(error)),
        };
        let is_dir = match process.stat(path).await {
            Ok(stat) => stat.is_dir,
            Err(error) => return failed(error),
        };
        // `missing/../a` is no file, though joining its names would give `a`.
        if let Some((before, _)) = path.split_once("/..").filter(|(_, after)| after.starts_with('/'))
            && let Err(error) = process.stat(&format!("{before}/")).await
        {
            return failed(error);
        }
        if is_dir && !self.recursive && !self.empty_dirs {
            return failed(FileErrorKind::IsDir.into());
        } else if matches!(base(path), "." | "..") {
            return Err(format!("refusing to remove '.' or '..' directory: skipping {}", quoted(path)));
        } else if process.absolute(path) == "/" {
            return Err("it is dangerous to operate recursively on '/'".into());
        }
        let (mut told, mut spared) = (String::new(), Vec::<String>::new());
        if self.verbose || self.asks {
            let mut steps = walk(process, path, Detail::Names, |_| self.recursive).await;
            while let Some(step) = steps.next().await {
                let found = match step {
                    Step::Found(dir) if dir.is_dir && self.recursive => {
                        let is_full = self.asks && process.names(&dir.path).await.is_ok_and(|names| !names.is_empty());
                        if is_full && !confirms(process, &format!("descend into directory {}", quoted(&dir.path))).await
                        {
                            steps.prune();
                            spared.push(dir.path);
                        }
                        continue;
                    }
                    Step::Found(found) | Step::Left(found) => found,
                    Step::Failed(path, error) => return Err(cannot("cannot remove", &path)(error)),
                };
                let name = format!("{}{}", if found.is_dir { "directory " } else { "" }, quoted(&found.path));
                if self.asks {
                    let holds_spared = found.is_dir && spared.last().is_some_and(|last| last.starts_with(&found.path));
                    if holds_spared || !confirms(process, &format!("remove {name}")).await {
                        spared.push(found.path);
                        continue;
                    }
                    remove(process, &found.path, false).await.map_err(cannot("cannot remove", &found.path))?;
                }
                told += &line_if(self.verbose, format!("removed {name}"));
            }
        }
        if self.asks {
            Ok(told)
        } else {
            remove(process, path, self.recursive).await.map_or_else(failed, |()| Ok(told))
        }
    }
}

pub async fn rmdir(process: &Process) -> Outcome {
    let options = process.options("DIRECTORY...", "p|parents v|verbose ignore-fail-on-non-empty").await?;
    let one = async |mut path: &str| loop {
        let line = line_if(options.has("v"), format!("rmdir: removing directory, {}", quoted(path)));
        process.out.print(&line).await.map_err(|_| String::new())?;
        let removed = match process.stat(path).await {
            Ok(_) if base(path) == "." => Err(FileErrorKind::InvalidName.into()),
            Ok(stat) if stat.is_dir => remove(process, path, false).await,
            other => other.and(Err(FileErrorKind::NotDir.into())),
        };
        match removed {
            Ok(()) if options.has("p") && path.trim_matches('/').contains('/') => path = parent(path),
            Err(error) if error.kind != FileErrorKind::NotEmpty || !options.has("ignore-fail-on-non-empty") => {
                return Err(cannot("failed to remove", path)(error));
            }
            _ => return Ok(String::new()),
        }
    };
    each(process, 1, required(&options.operands)?.iter().map(|path| one(path))).await
}
