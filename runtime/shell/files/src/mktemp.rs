//! `mktemp`.

use deskhand_shell_kit::system::TMP;
use deskhand_shell_kit::walk::join;
use deskhand_shell_kit::{FileErrorKind, Outcome, Process};

use crate::chmod::set_mode;
use crate::mkdir::make;
use crate::names::quoted;

const TRIES: usize = 100;

pub async fn run(process: &Process) -> Outcome {
    let options = process.options("[TEMPLATE]", "d|directory u|dry-run q|quiet suffix= p= tmpdir=? t").await?;
    let template = match &options.operands[..] {
        [] => "tmp.XXXXXXXXXX",
        [template] => template,
        _ => return Err("too many templates".into()),
    };
    let (pattern, ending) = template.split_at(template.rfind('X').map_or(0, |at| at + 1));
    let stem = pattern.trim_end_matches('X');
    let suffix = options.value("suffix").unwrap_or(ending);
    if options.has("suffix") && !ending.is_empty() {
        return Err(format!("with --suffix, template {} must end in X", quoted(template)).into());
    } else if suffix.contains('/') {
        return Err(format!("invalid suffix {}, contains directory separator", quoted(suffix)).into());
    } else if pattern.len() - stem.len() < 3 {
        return Err(format!("too few X's in template {}", quoted(template)).into());
    }
    let is_placed = options.operands.is_empty() || options.last_of(&["p", "tmpdir", "t"]).is_some();
    if is_placed && template.starts_with('/') {
        return Err(format!("invalid template, {}; with --tmpdir, it may not be absolute", quoted(template)).into());
    }
    let dirs = [options.value("p"), options.value("tmpdir"), process.variable("TMPDIR")];
    let stem =
        join(if is_placed { dirs.into_iter().flatten().find(|dir| !dir.is_empty()).unwrap_or(TMP) } else { "" }, stem);
    let count = pattern.bytes().rev().take_while(|byte| *byte == b'X').count();
    let mut made = Err(FileErrorKind::Exists.into());
    for _ in 0..TRIES {
        let letters: String = (0..count).map(|_| process.machine.random().alphanumeric()).collect();
        let path = format!("{stem}{letters}{suffix}");
        if process.stat(&path).await.is_err() {
            made = match options.last_of(&["u"]).or(options.last_of(&["d"])) {
                Some("u") => Ok(()),
                Some(_) => make(process, &path, false).await,
                None => process.write(&path, Vec::new()).await,
            }
            .map(|()| path);
            break;
        }
    }
    match made {
        Ok(path) => {
            if !options.has("u") {
                set_mode(process, &path, if options.has("d") { 0o700 } else { 0o600 }).await?;
            }
            process.out.print(&(path + "\n")).await.map(|()| 0)
        }
        Err(_) if options.has("q") => Ok(1),
        Err(error) => {
            let kind = if options.has("d") { "directory" } else { "file" };
            Err(format!("failed to create {kind} via template '{stem}{}{suffix}': {error}", "X".repeat(count)).into())
        }
    }
}
