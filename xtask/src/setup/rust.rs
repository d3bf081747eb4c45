//! A Rust toolchain that can build for the browser.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::Run;
use crate::repo::Repo;

pub struct Rust {
    root: PathBuf,
    /// Where this toolchain's programs are looked for.
    search_path: OsString,
}

impl Rust {
    pub const WASM: &str = "wasm32-unknown-unknown";

    /// The user's own toolchain if it has or can get the wasm target, and otherwise conda-forge's.
    pub fn with_wasm(repo: &Repo) -> Result<Self> {
        let own = Self { root: repo.root.clone(), search_path: env::var_os("PATH").unwrap_or_default() };
        if own.has_wasm() {
            return Ok(own);
        }
        let prefix = repo.cache.join("conda-rust");
        let conda = own.preferring(&prefix.join(if cfg!(windows) { "Library/bin" } else { "bin" }))?;
        if conda.has_wasm() {
            return Ok(conda);
        }
        if own.command("rustup").args(["target", "add", Self::WASM]).run().is_ok() && own.has_wasm() {
            return Ok(own);
        }
        let advice = format!("Rust has no wasm target. Run:\n\n    rustup target add {}", Self::WASM);
        let installer = ["micromamba", "mamba", "conda"].iter().find_map(|name| which::which(name).ok());
        let version = env!("CARGO_PKG_RUST_VERSION");
        Command::new(installer.with_context(|| advice.clone())?)
            .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(&prefix)
            .args([format!("rust={version}"), format!("rust-std-{}={version}", Self::WASM)])
            .run()
            .with_context(|| advice.clone())?;
        ensure!(conda.has_wasm(), advice);
        Ok(conda)
    }

    pub fn cargo(&self) -> Command {
        self.command("cargo")
    }

    fn preferring(&self, bin: &Path) -> Result<Self> {
        let search_path = env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&self.search_path)))?;
        Ok(Self { root: self.root.clone(), search_path })
    }

    fn has_wasm(&self) -> bool {
        let libraries = self.command("rustc").args(["--print", "target-libdir", "--target", Self::WASM]).read();
        libraries.is_ok_and(|path| Path::new(path.trim()).is_dir())
    }

    fn command(&self, name: &str) -> Command {
        let program = which::which_in(name, Some(&self.search_path), &self.root).unwrap_or_else(|_| name.into());
        let mut command = Command::new(program);
        // `CARGO` names the cargo that started this task, which may belong to the other toolchain.
        command.current_dir(&self.root).env("PATH", &self.search_path).env_remove("CARGO");
        command
    }
}
