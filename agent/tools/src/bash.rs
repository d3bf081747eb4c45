use std::pin::pin;

use deskhand_process::{Job, ROOT};
use deskhand_protocol::Message;
use futures::future::{Either, select};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::output::excerpt;
use crate::{Context, Description, Effect, Outcome, Tool};

const USUAL_SECONDS: u32 = 120;
const MAX_SECONDS: u32 = 3600;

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
    const ABOUT: &str = "Run a Bash script in the project folder. Each call is a fresh shell. It has awk, sed, grep, jq, \
        sort, find, diff, tar and the usual utilities, and `office` for tables, XLSX, DOCX, PPTX and PDF. \
        There is no Python, Node, git or network.";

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

    async fn run(self, Context { host, actor }: Context<'_>) -> Result<Outcome, Outcome> {
        let seconds = self.timeout.unwrap_or(USUAL_SECONDS).clamp(1, MAX_SECONDS);
        let job = Job { program: "bash".into(), args: vec![self.script], cwd: ROOT.into(), ..Job::default() };
        let Either::Left((output, _)) = select(pin!(host.run(actor, job)), host.sleep(seconds * 1000)).await else {
            return Err(Outcome::error(format!(
                "The script was stopped after {seconds} seconds. Files that it wrote are kept. Do less at once, or raise `timeout`."
            )));
        };
        let mut parts = vec![String::from_utf8_lossy(&output.stdout).into_owned()];
        if !output.stderr.is_empty() {
            parts.push(format!("[stderr]\n{}", String::from_utf8_lossy(&output.stderr)));
        }
        if output.exit_code != 0 {
            parts.push(format!("[exit code {}]", output.exit_code));
        }
        let lines: Vec<_> =
            parts.iter().filter(|part| !part.is_empty()).map(|part| part.strip_suffix('\n').unwrap_or(part)).collect();
        let text = if lines.is_empty() { "[no output]".into() } else { lines.join("\n") };
        if output.exit_code == 0 { Ok(Outcome::ok(text)) } else { Err(Outcome::error(text)) }
    }
}
