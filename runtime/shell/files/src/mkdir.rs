//! `mkdir`.

use deskhand_shell_formats::mode;
use deskhand_shell_kit::{FileError, FileErrorKind, FileOp, Outcome, Process};

use crate::chmod::set_mode;
use crate::names::{prefixes, quoted};
use crate::report::{Done, each, line_if, required};

fn failed(path: &str) -> impl Fn(FileError) -> String {
    move |error| format!("cannot create directory ‘{path}’: {error}")
}

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("DIRECTORY...", "m|mode= p|parents v|verbose").await?;
    let mode = |change| mode::changed(0o777, change, true).ok_or(format!("invalid mode {}", quoted(change)));
    let mode = options.value("m").map(mode).transpose()?;
    let announcement = options.has("v").then_some("mkdir: created directory");
    let one = async |path: &String| {
        let new_mode = if mode.is_some() && process.stat(path).await.is_err() { mode } else { None };
        let told = if options.has("p") {
            make_all(process, path, announcement).await?
        } else {
            make(process, path, false).await.map_err(failed(path))?;
            line_if(options.has("v"), format!("mkdir: created directory {}", quoted(path)))
        };
        if let Some(mode) = new_mode {
            set_mode(process, path, mode).await?;
        }
        Ok(told)
    };
    each(process, 1, required(&options.operands)?.iter().map(&one)).await
}

pub async fn make(process: &Process, path: &str, parents: bool) -> Result<(), FileError> {
    process.change(FileOp::MakeDir { path: process.path(path)?, parents }).await
}

/// Makes `path` and what leads to it. Gives a line for each new directory, if there is an `announcement`.
pub async fn make_all(process: &Process, path: &str, announcement: Option<&str>) -> Done {
    let mut told = String::new();
    if announcement.is_none() && !path.contains("..") && make(process, path, true).await.is_ok() {
        return Ok(told);
    }
    for dir in prefixes(path) {
        match process.stat(dir).await {
            Ok(stat) if stat.is_dir => continue,
            Ok(_) if dir != path => return Err(failed(dir)(FileErrorKind::NotDir.into())),
            _ => make(process, dir, false).await.map_err(failed(dir))?,
        }
        told.extend(announcement.map(|words| format!("{words} {}\n", quoted(dir))));
    }
    Ok(told)
}
