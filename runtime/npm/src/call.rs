//! One use of a package manager: what it was told, and where.

use deskhand_shell_kit::{Outcome, Process};

use crate::config::Config;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::project::{Project, Tool};
use crate::registry::Registry;

pub struct Call<'a> {
    pub process: &'a Process,
    /// The one that was typed, which need not be the project's.
    pub tool: Tool,
    pub config: Config,
    pub project: Project,
}

impl<'a> Call<'a> {
    pub async fn open(process: &'a Process, tool: Tool, flags: Flags, is_here: bool) -> Result<Self> {
        let start = process.absolute(flags.get("prefix").unwrap_or("."));
        let project = Project::find(process, &start, is_here || flags.get("prefix").is_some()).await?;
        Ok(Self { process, tool, config: Config::load(process, &project.root().dir, flags).await, project })
    }

    pub fn flags(&self) -> &Flags {
        &self.config.flags
    }

    pub fn registry(&self) -> Registry<'_> {
        Registry::new(self.process, &self.config)
    }

    pub fn selected(&self) -> Result<Vec<usize>> {
        self.project.selected(self.process, self.flags())
    }

    pub async fn print(&self, text: &str) -> Result<()> {
        Ok(self.process.out.print(text).await?)
    }

    /// Prints what `--silent` leaves out.
    pub async fn say(&self, text: &str) -> Result<()> {
        if self.config.is_silent() { Ok(()) } else { self.print(text).await }
    }

    pub async fn warn(&self, message: &str) {
        if !self.config.is_silent() && self.config.get("loglevel") != Some("error") {
            self.process.print_error(&labelled(self.tool, "warn", message)).await;
        }
    }
}

/// Even `--silent` does not hide why a command failed, since nothing else would tell.
pub async fn finish(process: &Process, tool: Tool, result: Result<i32>) -> Outcome {
    match result {
        Ok(status) => Ok(status),
        Err(Error::Shell(failure)) => Err(failure),
        Err(Error::Coded { code, message }) => {
            process.print_error(&labelled(tool, "error", &format!("code {code}\n{message}"))).await;
            Ok(1)
        }
    }
}

fn labelled(tool: Tool, level: &str, message: &str) -> String {
    message.lines().map(|line| format!("{} {level} {line}\n", tool.name())).collect()
}
