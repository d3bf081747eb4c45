//! clang and llvm-ar, which compile QuickJS for wasm.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Tools;
use super::system::{System, advice};

const COMPILER: &str = "CC_wasm32_unknown_unknown";
const ARCHIVER: &str = "AR_wasm32_unknown_unknown";
const CONDA_ENVIRONMENT: &str = "clang";
/// Installers leave these off the search path. Apple's own clang has no wasm target.
const FOLDERS: [&str; 3] =
    ["/opt/homebrew/opt/llvm/bin/", "/usr/local/opt/llvm/bin/", "C:\\Program Files\\LLVM\\bin\\"];

impl Tools<'_> {
    pub fn need_clang(&mut self) -> Result<()> {
        if env::var_os(COMPILER).is_some() {
            return Ok(());
        }
        let packages: &[&str] = match self.system() {
            System::Debian | System::Other => &["clang", "llvm"],
            System::Mac => &["llvm"],
            System::Windows => &["LLVM.LLVM"],
        };
        let needed = format!("`node` is built with clang and llvm-ar. {}", advice(self.system(), packages));
        if self.find_clang().is_none() {
            self.prefer_conda(CONDA_ENVIRONMENT)?;
        }
        if self.find_clang().is_none() && !(self.may_use_apt() && self.install_from_apt(packages).is_ok()) {
            self.install_from_conda(CONDA_ENVIRONMENT, &["clang", "llvm-tools"]).context(needed.clone())?;
        }
        let (compiler, archiver) = self.find_clang().context(needed)?;
        self.variables = vec![(COMPILER, compiler), (ARCHIVER, archiver)];
        Ok(())
    }

    fn find_clang(&self) -> Option<(PathBuf, PathBuf)> {
        [""].into_iter().chain(FOLDERS).find_map(|folder| {
            let compiler = format!("{folder}clang");
            self.probe(&compiler, &["--print-targets"]).filter(|targets| targets.contains("wasm32"))?;
            Some((self.find(&compiler)?, self.find(&format!("{folder}llvm-ar"))?))
        })
    }
}
