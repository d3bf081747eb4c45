//! Installs what a task needs or, where it may not, says which command to run.

mod clang;
mod conda;
mod node;
mod rust;
mod system;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub use self::rust::WASM;
use crate::repo::Repo;

/// The programs that tasks run. Each `need_…` method makes sure that some of them are there.
pub struct Tools<'a> {
    repo: &'a Repo,
    /// The user's `PATH`, behind any toolchain that had to be installed.
    search_path: OsString,
    /// Variables that name the C tools for wasm.
    variables: Vec<(&'static str, PathBuf)>,
}

impl<'a> Tools<'a> {
    pub fn new(repo: &'a Repo) -> Self {
        Self { repo, search_path: env::var_os("PATH").unwrap_or_default(), variables: Vec::new() }
    }

    /// A command that runs in the root of the checkout.
    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.find(name).unwrap_or_else(|| name.into()));
        // `CARGO` names the cargo that started this task, which may belong to another toolchain.
        command.current_dir(&self.repo.root).env("PATH", &self.search_path).env_remove("CARGO");
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Unlike `Command`, this knows that on Windows `npm` is `npm.cmd`.
    fn find(&self, name: &str) -> Option<PathBuf> {
        which::which_in(name, Some(&self.search_path), &self.repo.root).ok()
    }

    /// What a program prints, if it exists and succeeds.
    fn probe(&self, name: &str, args: &[&str]) -> Option<String> {
        let output = self.command(name).args(args).stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
