//! Commands that are not the shell's own: those that run in another worker, and those that cannot run at all.

use std::sync::Arc;

use bashkit::{Builtin, BuiltinContext, CommandResolver, ExecResult, Result, async_trait};
use deskhand_process::Job;
use send_wrapper::SendWrapper;

use crate::Shared;

pub struct Spawned {
    pub program: &'static str,
    pub system: Shared,
}

#[async_trait]
impl Builtin for Spawned {
    async fn execute(&self, context: BuiltinContext<'_>) -> Result<ExecResult> {
        let job = Job {
            program: self.program.into(),
            args: context.args.to_vec(),
            cwd: context.cwd.to_string_lossy().into(),
            stdin: context.stdin.map(|stdin| stdin.as_bytes().to_vec()).unwrap_or_default(),
            ..Job::default()
        };
        let output = SendWrapper::new(self.system.spawn(job)).await;
        Ok(ExecResult {
            stdout: output.stdout.into(),
            stderr: output.stderr.into(),
            exit_code: output.exit_code,
            ..ExecResult::default()
        })
    }
}

/// What to use in place of a command that people reach for and that is not here.
pub fn advice(command: &str) -> Option<&'static str> {
    Some(match command {
        "python" | "python3" | "pip" | "pip3" | "perl" | "ruby" | "node" | "npm" | "npx" | "sqlite3" => {
            "Use awk, sed and jq, and `office` for tables and documents"
        }
        "libreoffice" | "soffice" | "pandoc" | "xlsx2csv" | "ssconvert" | "in2csv" => "See `office --help`",
        "curl" | "wget" | "ssh" | "http" => "This shell has no network. Ask the user to put the file in the folder",
        "git" => "The user reviews and commits changes with their own tools",
        "apt" | "apt-get" | "brew" | "docker" | "sudo" => "Programs cannot be installed here",
        _ => return None,
    })
}

pub struct Missing;

impl CommandResolver for Missing {
    fn resolve(&self, name: &str) -> Option<Arc<dyn Builtin>> {
        let message = format!("bash: {name}: command not found. {}.\n", advice(name)?);
        Some(Arc::new(NotFound(message)))
    }
}

struct NotFound(String);

#[async_trait]
impl Builtin for NotFound {
    async fn execute(&self, _context: BuiltinContext<'_>) -> Result<ExecResult> {
        Ok(ExecResult::err(self.0.clone(), 127))
    }
}
