//! Testing "the tests pass" against the conversation's last run of them.

mod claim;
mod script;
mod summary;

use std::collections::HashMap;

use deskhand_process::ROOT;
use deskhand_protocol::{Message, ToolStatus};
use deskhand_workspace::{is_in_packages, path};

use super::Report;
use crate::event::ToolEnded;
use crate::{Event, Host};
use script::Run;

const CODE_EXTENSIONS: &str = "js mjs cjs jsx ts mts cts tsx py rs go java rb php c cpp cs kt swift";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    /// The script hid the status and showed no summary, or no test was found.
    Unknown,
}

#[derive(Default)]
pub struct History {
    /// The command of the last run, and how it ended.
    last: Option<(String, Verdict)>,
    /// A file of the project that was changed after that run.
    changed: Option<String>,
    /// Whether the user has discarded, undone or redone changes since.
    is_reverted: bool,
    has_touched_code: bool,
}

impl History {
    pub fn from_log(events: &[Event]) -> Self {
        let (mut history, mut scripts) = (Self::default(), HashMap::new());
        for event in events {
            match event {
                Event::Replied(reply) => {
                    let calls = reply.calls.iter().filter(|call| call.name == "bash");
                    scripts =
                        calls.map(|call| (&call.id, deskhand_tools::describe("bash", &call.arguments).input)).collect();
                }
                Event::ToolEnded(ended) => history.add(scripts.get(&ended.call).map_or("", String::as_str), ended),
                Event::Noted { .. } => history.is_reverted = true,
                _ => {}
            }
        }
        history
    }

    fn add(&mut self, script: &str, ended: &ToolEnded) {
        let is_code = |file: &String| CODE_EXTENSIONS.split(' ').any(|known| known == path::extension(file));
        self.has_touched_code = self.has_touched_code || ended.read.iter().chain(&ended.written).any(is_code);
        let written = ended.written.iter().find(|file| path::is_under(file, ROOT) && !is_in_packages(file)).cloned();
        match Run::last_in(script).filter(|_| ended.outcome.status != ToolStatus::Denied) {
            Some(run) => {
                // The log does not say when in a script a file was written, but the script shows when it can have been.
                self.changed = written.filter(|_| run.may_write_afterwards);
                self.is_reverted = false;
                self.last = Some((run.command.clone(), verdict(&run, script, ended)));
            }
            None => self.changed = self.changed.take().or(written),
        }
    }
}

fn verdict(run: &Run, script: &str, ended: &ToolEnded) -> Verdict {
    let output = summary::without_colours(&ended.outcome.text);
    let succeeded = ended.outcome.status == ToolStatus::Ok;
    let status = match run.status_label.as_ref().and_then(|label| summary::echoed_status(&output, label)) {
        Some(status) => Some(status == 0),
        None if succeeded => run.failure_shows.then_some(true),
        None => run.is_last.then_some(false),
    };
    match (status, summary::verdict(&output, script, run.is_only_run)) {
        (Some(false), _) => Verdict::Failed,
        (_, Some(verdict)) => verdict,
        (Some(true), None) => Verdict::Passed,
        (None, None) => Verdict::Unknown,
    }
}

pub async fn check(host: &dyn Host, history: &History, answer: &str, report: &mut Report) {
    if !claim::says_tests_pass(answer) {
        return;
    }
    let Some((command, verdict)) = &history.last else {
        // Where there is no code, the tests are a laboratory's or a school's.
        if history.has_touched_code || host.workspace().stat("package.json").await.is_ok() {
            let fault = "You say that tests pass, but you ran none. Run them, or say that you have not.";
            report.fails(Message::new("evidence-tests-not-run"), None, fault.into());
        }
        return;
    };
    let (finding, fault) = match (verdict, history.changed.as_deref().map(path::display)) {
        (Verdict::Passed, None) if history.is_reverted => (
            Message::new("evidence-tests-reverted"),
            "The user changed files after the last test run. Run the tests again.".into(),
        ),
        (Verdict::Passed, None) => return report.holds(Message::new("evidence-tests-pass").detail(command), None),
        (Verdict::Passed, Some(file)) => (
            Message::new("evidence-tests-stale").with("path", file),
            format!(
                "You changed {file} after the last test run, or may have. Run the tests again, as a call's last command."
            ),
        ),
        (Verdict::Failed, _) => {
            (Message::new("evidence-tests-failed"), format!("The last test run, `{command}`, failed."))
        }
        (Verdict::Unknown, _) => (
            Message::new("evidence-tests-unknown"),
            format!("The last test run, `{command}`, does not show that any test passed. Run it alone, with no pipe."),
        ),
    };
    report.fails(finding.detail(command), None, fault);
}

#[cfg(test)]
mod tests {
    use deskhand_tools::Outcome;

    use super::Verdict::*;
    use super::*;

    fn after(script: &str, succeeds: bool, output: &str, written: &[&str]) -> History {
        let outcome = if succeeds { Outcome::ok(output) } else { Outcome::error(output) };
        let written = written.iter().map(|file| path::from_project(file)).collect();
        let mut history = History::default();
        history.add(script, &ToolEnded { call: String::new(), outcome, read: Vec::new(), written, shell: None });
        history
    }

    #[test]
    fn a_hidden_status_is_read_from_the_summary() {
        for (script, succeeds, output, expected) in [
            ("cd app && npm test 2>&1", true, "fine", Passed),
            ("npm test && echo done", true, "done", Passed),
            ("set -euo pipefail\nnpm test | tail -3\necho end", true, "end", Passed),
            ("npm test", false, "3 passing (2ms)", Failed),
            ("npm test", true, "Tests:       1 failed, 2 passed, 3 total", Failed),
            ("node --test", true, "# tests 0\n# pass 0\n# fail 0", Unknown),
            ("npm test | tail -1", true, "Time: 1 s", Unknown),
            ("npm test &", true, "", Unknown),
            ("true || npm test", true, "", Unknown),
            ("if npm test; then :; fi", true, "", Unknown),
            ("npm test >/dev/null; echo '3 passing'", true, "3 passing", Unknown),
            ("npm test || true", true, "  3 passing (2ms)\n  1 failing", Failed),
            ("npm test | tail", true, "Test Suites: 1 failed, 1 total\nTests:       2 passed, 2 total", Failed),
            ("npx vitest run | tail", true, " Test Files  1 passed (1)\n \x1b[2m Tests \x1b[22m 2 passed (2)", Passed),
            ("npx vitest run | tail", true, "      Tests  2 passed (2)\n     Errors  1 error", Failed),
            ("node --test | tail", true, "ℹ pass 2\nℹ fail 0\nℹ cancelled 1", Failed),
            ("node --test | tail", true, "# pass 2\n# fail 0\n# cancelled 0", Passed),
            ("npm test && npm run lint", false, "  3 passing\nlint is missing", Passed),
            ("npm test; echo \"exit=$?\"", true, "exit=0", Passed),
            ("npm test; echo \"exit=$?\"", true, "3 passing\nexit=1", Failed),
            ("npm test | tail; echo \"exit=$?\"", true, "exit=0", Unknown),
            ("npm test | tail; echo status ${PIPESTATUS[0]}", true, "status 0", Passed),
            ("npm test; fix; npm test | tail", true, "1 failing\n\na\nb\nc\nd\n2 passing", Passed),
            ("npm test -ws | tail -99", true, "1 failing\n\na\nb\nc\nd\n2 passing", Failed),
        ] {
            assert_eq!(
                after(script, succeeds, output, &[]).last.map(|last| last.1),
                Some(expected),
                "{script}: {output}"
            );
        }
    }

    #[test]
    fn a_write_in_the_same_script_counts_only_if_it_can_come_later() {
        let is_stale = |script, file| after(script, true, "", &[file]).changed.is_some();
        assert!(!is_stale("sed -i s/a/b/ a.js && npm test 2>&1 | tail -5 >/tmp/log; git diff", "a.js"));
        assert!(!is_stale("sed -i s/a/b/ a.js; time npm test; time npm run lint; npx tsc --noEmit", "a.js"));
        assert!(is_stale("sed -i s/a/b/ a.js; npm test; npm run lint -- --fix", "a.js"));
        assert!(is_stale("npm test; npm run lint", "a.js"));
        assert!(is_stale("npm test && sed -i s/a/b/ a.js", "a.js"));
        assert!(is_stale("npm test && cat >a.js <<E\nx\nE", "a.js"));
        assert!(!is_stale("npm test && npx eslint --cache .", "node_modules/.cache/x"));
    }
}
