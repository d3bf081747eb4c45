use deskhand_process::{Job, Output, ROOT};
use deskhand_protocol::Message;
use futures::future::{Either, select};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::output::excerpt;
use crate::{Context, Description, Effect, Outcome, Printed, Tool};

const USUAL_SECONDS: u32 = 120;
const MAX_SECONDS: u32 = 3600;
/// The status that `timeout` gives.
const TIMED_OUT: i32 = 124;

#[derive(Deserialize)]
pub struct Bash {
    #[serde(alias = "command")]
    script: String,
    #[serde(alias = "description")]
    purpose: Option<String>,
    timeout: Option<u32>,
}

impl Tool for Bash {
    const NAME: &str = "bash";
    const EFFECT: Effect = Effect::Executes;
    const ABOUT: &str = "Run a Bash script. The directory, variables and functions carry over to the next call. It has \
        gawk, sed, grep, rg, jq, find, diff, patch, tar, zip and the GNU utilities, node, npm, npx, read-only git, curl (the \
        user is asked about each site), and `office` for tables, XLSX, DOCX, PPTX and PDF. There is no Python. \
        Node has no servers, native addons or WebAssembly, and is slow: give tests, tsc and lint a timeout of 900.";

    fn parameters() -> Value {
        json!({"type": "object", "required": ["script"], "properties": {
            "script": {"type": "string"},
            "purpose": {"type": "string", "description": "A few plain words that the user sees, such as \"Total the sales by region\""},
            "timeout": {"type": "integer", "description": "Seconds, 120 by default"},
        }})
    }

    fn describe(&self) -> Description {
        let first_line = self.script.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        let title = match self.purpose.as_deref().map(str::trim).filter(|purpose| !purpose.is_empty()) {
            Some(purpose) => Message::new("step-bash-purpose").with("purpose", excerpt(purpose, 160)),
            None => Message::new("step-bash").with("command", excerpt(first_line, 100)),
        };
        Description { title, input: self.script.clone() }
    }

    async fn run(self, Context { host, actor, .. }: Context<'_>) -> Result<Outcome, Outcome> {
        let seconds = self.timeout.unwrap_or(USUAL_SECONDS).clamp(1, MAX_SECONDS);
        let before = actor.shell.borrow().clone();
        let job = Job {
            program: "bash".into(),
            args: vec![self.script],
            cwd: ROOT.into(),
            session: Some(before),
            ..Job::default()
        };
        let printed = Printed::default();
        let print = |channel, bytes: &[u8]| printed.add(channel, bytes);
        let end = match select(host.run_printing(actor, job, &print), host.time_limit(seconds)).await {
            Either::Left((end, _)) => end,
            Either::Right(_) => Output::failure(
                TIMED_OUT,
                format!(
                    "The script was stopped after {seconds} seconds. Files that it wrote are kept. Do less at once, or raise `timeout`.\n"
                ),
            ),
        };
        let output = printed.with(end);
        if let Some(state) = output.session {
            actor.shell.replace(state);
        }
        let mut parts = vec![String::from_utf8_lossy(&output.stdout).into_owned()];
        if !output.stderr.is_empty() {
            parts.push(format!("[stderr]\n{}", String::from_utf8_lossy(&output.stderr)));
        }
        if output.exit_code != 0 {
            parts.push(format!("[exit code {}]", output.exit_code));
        }
        // Other tools take paths from the project's root, and a model soon forgets where it went.
        let cwd = &actor.shell.borrow().cwd;
        if cwd != ROOT {
            parts.push(format!("[the shell is in {cwd}]"));
        }
        if str::from_utf8(&output.stdout).is_err() {
            parts.push("[not all UTF-8: see `file`, and convert with `iconv`]".into());
        }
        let lines: Vec<_> =
            parts.iter().filter(|part| !part.is_empty()).map(|part| part.strip_suffix('\n').unwrap_or(part)).collect();
        let text = if lines.is_empty() { "[no output]".into() } else { lines.join("\n") };
        if output.exit_code == 0 { Ok(Outcome::ok(text)) } else { Err(Outcome::error(text)) }
    }
}
