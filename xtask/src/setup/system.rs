//! The browser, and the programs that judge what Deskhand makes.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Tools;
use crate::command::Run;

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    /// Anything with `apt-get`.
    Debian,
    Mac,
    Windows,
    Other,
}

/// A program, by its name in tests/support/programs.mjs, and its package for apt, Homebrew and winget.
/// GNU Bash judges the shell only on Linux, so its helpers are needed only there, as is a virtual screen.
const PROGRAMS: [(&str, &str, Option<&str>, Option<&str>); 7] = [
    ("chromium", "chromium", Some("google-chrome"), Some("Google.Chrome")),
    ("libreoffice", "libreoffice-common", Some("libreoffice"), Some("TheDocumentFoundation.LibreOffice")),
    ("pdftotext", "poppler-utils", Some("poppler"), Some("oschwartz10612.Poppler")),
    ("git", "git", Some("git"), Some("Git.Git")),
    ("gawk", "gawk", None, None),
    ("jq", "jq", None, None),
    ("xvfb", "xvfb", None, None),
];

/// Debian splits LibreOffice up. The fonts have the metrics of Arial and Calibri, and cover Chinese and Japanese.
const DEBIAN_EXTRAS: [&str; 6] = [
    "libreoffice-calc",
    "libreoffice-impress",
    "libreoffice-writer",
    "fonts-liberation",
    "fonts-crosextra-carlito",
    "fonts-noto-cjk",
];

/// The tests find their own programs, so asking them keeps the places to look in one file.
const PRINT_PROGRAMS: &str =
    "import('./tests/support/programs.mjs').then(({ programs }) => console.log(JSON.stringify(programs)))";

impl Tools<'_> {
    pub fn need_test_programs(&mut self) -> Result<()> {
        self.need_npm_packages()?;
        let system = self.system();
        let found = serde_json::from_str(&self.command("node").args(["--eval", PRINT_PROGRAMS]).read()?)?;
        let mut missing = missing_packages(system, &found);
        if system == System::Debian {
            missing.extend(DEBIAN_EXTRAS.into_iter().filter(|package| !self.has_debian_package(package)));
        }
        if missing.is_empty() {
            return Ok(());
        }
        ensure!(self.may_use_apt(), "tests need more programs. {}", advice(system, &missing));
        self.install_from_apt(&missing)
    }

    pub(super) fn may_use_apt(&self) -> bool {
        self.system() == System::Debian && self.probe("id", &["-u"]).as_deref() == Some("0")
    }

    pub(super) fn install_from_apt(&self, packages: &[&str]) -> Result<()> {
        self.command("apt-get").arg("update").run()?;
        self.command("apt-get")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .args(["install", "--yes", "--no-install-recommends"])
            .args(packages)
            .run()
    }

    pub(super) fn system(&self) -> System {
        match std::env::consts::OS {
            "windows" => System::Windows,
            "macos" => System::Mac,
            _ if self.find("apt-get").is_some() => System::Debian,
            _ => System::Other,
        }
    }

    fn has_debian_package(&self, package: &str) -> bool {
        self.probe("dpkg-query", &["--show", "--showformat=${db:Status-Status}", package]).as_deref()
            == Some("installed")
    }
}

fn missing_packages(system: System, found: &Value) -> Vec<&'static str> {
    let missing = PROGRAMS.into_iter().filter(|(name, ..)| found[name].is_null());
    let packages = missing.filter_map(|(name, apt, brew, winget)| match system {
        System::Debian => Some(apt),
        System::Mac => brew,
        System::Windows => winget,
        System::Other => Some(name),
    });
    packages.collect()
}

pub(super) fn advice(system: System, packages: &[&str]) -> String {
    let start = match system {
        System::Debian => "Run:\n\n    sudo apt-get install --no-install-recommends",
        System::Mac => "Run:\n\n    brew install",
        System::Windows => "Run this, then open a new terminal:\n\n    winget install",
        System::Other => "Install these with your package manager:",
    };
    format!("{start} {}\n", packages.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_command_installs_just_what_is_missing() {
        let found = serde_json::json!({ "chromium": "/somewhere/chrome", "git": "/somewhere/git" });
        let command = |system| advice(system, &missing_packages(system, &found)).lines().last().unwrap().to_owned();
        assert_eq!(command(System::Mac), "    brew install libreoffice poppler");
        assert_eq!(
            command(System::Windows),
            "    winget install TheDocumentFoundation.LibreOffice oschwartz10612.Poppler"
        );
        assert!(command(System::Debian).ends_with("recommends libreoffice-common poppler-utils gawk jq xvfb"));
    }
}
