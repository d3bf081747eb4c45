//! conda-forge, for a toolchain that the computer's own installers cannot supply. It needs no root.

use std::env;

use anyhow::{Context, Result};

use super::Tools;
use crate::command::Run;

impl Tools<'_> {
    /// Puts the environment `name` first on the search path, if it has been installed.
    pub(super) fn prefer_conda(&mut self, name: &str) -> Result<()> {
        let prefix = self.repo.cache.join(name);
        let folders = if cfg!(windows) { vec![prefix.join("Library\\bin"), prefix] } else { vec![prefix.join("bin")] };
        let installed = folders.into_iter().filter(|folder| folder.is_dir());
        self.search_path = env::join_paths(installed.chain(env::split_paths(&self.search_path)))?;
        Ok(())
    }

    pub(super) fn install_from_conda(&mut self, name: &str, packages: &[&str]) -> Result<()> {
        let installer = ["micromamba", "mamba", "conda"].into_iter().find(|name| self.find(name).is_some());
        self.command(installer.context("there is no micromamba, mamba or conda to install it with")?)
            .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(self.repo.cache.join(name))
            .args(packages)
            .run()?;
        self.prefer_conda(name)
    }
}
