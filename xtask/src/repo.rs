//! Where the checkout and the caches are.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::command::Run;

pub struct Repo {
    pub root: PathBuf,
    /// In cargo's build directory, so it outlives the checkout and `cargo clean` empties it.
    pub cache: PathBuf,
}

impl Repo {
    /// Asks cargo. A path fixed at compile time could be that of another clone, since clones share their builds.
    pub fn find() -> Result<Self> {
        let metadata = Command::new("cargo").args(["metadata", "--no-deps", "--format-version=1"]).read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let path =
            |key: &str| metadata[key].as_str().map(PathBuf::from).with_context(|| format!("cargo gave no {key}"));
        Ok(Self { root: path("workspace_root")?, cache: path("build_directory")?.join("xtask") })
    }

    pub fn site(&self) -> PathBuf {
        self.root.join("dist").join("site")
    }
}

/// The entries of `dir` in name order.
pub fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir).with_context(|| format!("could not list {}", dir.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("could not read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("could not read {}", path.display()))
}
