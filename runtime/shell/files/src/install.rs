//! `install`.

use deskhand_shell_formats::mode;
use deskhand_shell_kit::{FileOp, Outcome, Process};

use crate::chmod::set_mode;
use crate::mkdir::make_all;
use crate::names::{is_same_file, parent, quoted};
use crate::report::{cannot, each, line_if, required, tell};
use crate::transfer::{Backup, copy_bytes, pairs};

const SPEC: &str = "b backup=? c C|compare d|directory D m|mode= p|preserve-timestamps S|suffix= \
                    t|target-directory= T|no-target-directory v|verbose";

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("SOURCE... TARGET, or -d DIRECTORY...", SPEC).await?;
    let change = options.value("m").unwrap_or("755");
    let mode = mode::changed(0, change, options.has("d")).ok_or(format!("invalid mode {}", quoted(change)))?;
    let announcement = options.has("v").then_some("install: creating directory");
    let operands = required(&options.operands)?;
    if options.has("d") {
        let one = async |path: &String| {
            let told = make_all(process, path, announcement).await?;
            set_mode(process, path, mode).await.map(|()| told)
        };
        return each(process, 1, operands.iter().map(&one)).await;
    }
    if options.has("D") {
        let dir = options.value("t").unwrap_or(parent(&operands[operands.len() - 1]));
        tell(process, Ok(make_all(process, dir, announcement).await?)).await?;
    }
    let backup = Backup::asked(&options)?;
    let one = async |(from, to): &(String, String)| {
        let source = process.stat(from).await.map_err(cannot("cannot stat", from))?;
        let mut told = String::new();
        if source.is_dir {
            return Err(format!("omitting directory {}", quoted(from)));
        }
        let mut note = String::new();
        if let Ok(target) = process.stat(to).await {
            if is_same_file(process, from, to).await {
                return Err(format!("{} and {} are the same file", quoted(from), quoted(to)));
            } else if options.has("C") && target.mode == mode && process.read(from).await == process.read(to).await {
                return Ok(told);
            }
            match &backup {
                Some(backup) if !target.is_dir => note = backup.make(process, from, to).await?,
                _ => told = line_if(options.has("v"), format!("removed {}", quoted(to))),
            }
        }
        copy_bytes(process, from, to).await.map_err(cannot("cannot create regular file", to))?;
        set_mode(process, to, mode).await?;
        if options.has("p") {
            let change = FileOp::SetModified { path: process.absolute(to), ms: source.modified_ms };
            process.change(change).await.map_err(cannot("cannot set timestamps for", to))?;
        }
        Ok(told + &line_if(options.has("v"), format!("{} -> {}{note}", quoted(from), quoted(to))))
    };
    each(process, 1, pairs(process, &options, false).await?.iter().map(&one)).await
}
