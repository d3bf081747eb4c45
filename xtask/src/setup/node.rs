//! Node and the npm packages. The site takes its fonts from them; the rest are for tests and benchmarks.

use std::fs;

use anyhow::{Context, Result};

use super::Tools;
use super::system::System;
use crate::command::Run;

/// The same as `engines` in package.json.
const OLDEST: (u32, u32) = (20, 19);
const CONDA_ENVIRONMENT: &str = "node-22";

impl Tools<'_> {
    pub fn need_npm_packages(&mut self) -> Result<()> {
        self.need_node()?;
        let modified = |path| fs::metadata(self.repo.root.join(path)).and_then(|file| file.modified()).ok();
        // npm writes the first of these when it has finished installing.
        if modified("node_modules/.package-lock.json") >= modified("package-lock.json") {
            return Ok(());
        }
        // `npm ci` refuses the lock file, which lists the OOXML validator's optional binary for one platform only.
        self.command("npm").args(["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"]).run()
    }

    fn need_node(&mut self) -> Result<()> {
        if !self.has_node() {
            self.prefer_conda(CONDA_ENVIRONMENT)?;
        }
        if self.has_node() {
            return Ok(());
        }
        let advice = match self.system() {
            System::Windows => "run `winget install OpenJS.NodeJS.LTS`",
            System::Mac => "run `brew install node`",
            // Stable distributions often have one that is too old.
            System::Debian | System::Other => "get it from https://nodejs.org/en/download",
        };
        self.install_from_conda(CONDA_ENVIRONMENT, &["nodejs=22"]).with_context(|| {
            format!("Deskhand is built with Node {}.{} or later, with npm; {advice}", OLDEST.0, OLDEST.1)
        })
    }

    fn has_node(&self) -> bool {
        self.find("npm").is_some() && self.probe("node", &["--version"]).is_some_and(|version| is_recent(&version))
    }
}

fn is_recent(version: &str) -> bool {
    let mut numbers = version.trim_start_matches('v').split('.').map_while(|number| number.parse().ok());
    numbers.next().zip(numbers.next()).is_some_and(|version| version >= OLDEST)
}

#[cfg(test)]
mod tests {
    use super::is_recent;

    #[test]
    fn versions_compare_as_numbers() {
        assert_eq!(["v20.19.0", "v22.1.0", "v100.0.0"].map(is_recent), [true; 3]);
        assert_eq!(["v20.9.0", "v18.20.4", "v8.17.0", "nonsense"].map(is_recent), [false; 4]);
    }
}
