//! Puts what was built in place all at once, and never over someone's files.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};

use super::site::Files;
use crate::repo;

/// A kind of folder that is built.
#[derive(Clone, Copy)]
pub struct Kind {
    name: &'static str,
    /// What every such folder holds.
    marks: &'static [&'static str],
}

pub const SITE: Kind = Kind { name: "site", marks: &["_headers", "assets"] };
pub const EXTENSION: Kind = Kind { name: "extension", marks: &["card.html", "views.wasm", "worker.wasm"] };

/// Makes `out` hold `files` and nothing else. A failure leaves it as it was.
pub fn replace(out: &Path, kind: Kind, files: &Files) -> Result<()> {
    check_replaceable(out, kind)?;
    let out = path::absolute(out)?;
    let parent = out.parent().with_context(|| format!("the {} needs a folder of its own", kind.name))?;
    fs::create_dir_all(parent)?;
    let staging = tempfile::tempdir_in(parent)?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    for (path, bytes) in files {
        let file = new.join(path);
        fs::create_dir_all(file.parent().unwrap_or(&new))?;
        fs::write(&file, bytes).with_context(|| format!("could not write {}", file.display()))?;
    }
    let in_use = || format!("could not replace {}; close any program that has it open", out.display());
    if out.exists() {
        fs::rename(&out, &old).with_context(in_use)?;
    }
    fs::rename(&new, &out).inspect_err(|_| drop(fs::rename(&old, &out))).with_context(in_use)?;
    eprintln!("Wrote {}", out.display());
    Ok(())
}

/// Keeps a mistyped `--out` from deleting someone's files.
pub fn check_replaceable(out: &Path, kind: Kind) -> Result<()> {
    ensure!(
        kind.marks.iter().all(|mark| out.join(mark).exists()) || !out.exists() || repo::list(out)?.is_empty(),
        "{} holds something other than a built {}; choose another place with --out",
        out.display(),
        kind.name
    );
    Ok(())
}
