//! Running one tool call or script, then saving the draft and, under automatic access, applying it.

use deskhand_process::{Job, Output};
use deskhand_protocol::{Access, Message, Remedy, ToolStatus};
use deskhand_tools::{Outcome, Print, Printed};
use deskhand_workspace::{Actor, Conflicts, path};

use crate::browser::Errand;
use crate::context::UNFINISHED;
use crate::{Host, StopSignal};

/// The exit status of a script that Ctrl+C ends.
const INTERRUPTED: i32 = 130;

/// A call of the scripting API, which belongs to no conversation.
pub async fn call_tool(host: &dyn Host, actor: &Actor, name: &str, arguments: &str, stop: &StopSignal) -> Outcome {
    let errand = Errand::new(host, actor, None);
    let outcome = call_on(&errand, name, arguments, stop).await;
    let touched = actor.take_touched();
    errand.task.seen.borrow_mut().add(name, &outcome, &touched.read);
    errand.task.script.borrow_mut().add(name, &outcome, &touched);
    if !outcome.sources.is_empty() {
        errand.mirror_sources().await;
    }
    outcome
}

pub(crate) async fn call_on(errand: &Errand<'_>, name: &str, arguments: &str, stop: &StopSignal) -> Outcome {
    let Errand { host, actor, .. } = *errand;
    host.workspace().begin_job();
    let mut outcome = stop
        .guard(deskhand_tools::call(host, errand, actor, name, arguments))
        .await
        .unwrap_or_else(|| Outcome::error(UNFINISHED));
    if let Some(trouble) = finish(host, actor).await {
        outcome.status = ToolStatus::Error;
        outcome.text = format!("{}\n[{trouble}]", outcome.text);
    }
    outcome
}

/// Runs a script as the user: private files are open to it, and its output is not cut.
pub async fn exec(host: &dyn Host, turn: &str, script: String, cwd: &str, stop: &StopSignal) -> Output {
    let job = Job { program: "bash".into(), args: vec![script], cwd: path::from_project(cwd), ..Job::default() };
    let printed = Printed::default();
    let end = exec_printing(host, turn, job, &|channel, bytes| printed.add(channel, bytes), stop).await;
    printed.with(end)
}

/// As [`exec`], for a terminal.
pub async fn exec_printing(host: &dyn Host, turn: &str, job: Job, print: Print<'_>, stop: &StopSignal) -> Output {
    let actor = Actor::new(Actor::USER, turn);
    host.workspace().begin_job();
    let mut output = stop
        .guard(host.run_printing(&actor, job, print))
        .await
        .unwrap_or_else(|| Output::failure(INTERRUPTED, "Stopped\n"));
    if let Some(trouble) = finish(host, &actor).await {
        output.stderr.extend(format!("deskhand: {trouble}\n").bytes());
        output.exit_code = output.exit_code.max(1);
    }
    host.workspace().forget_reads(Actor::USER);
    output
}

/// Stop never interrupts this. Returns what kept changes from reaching the folder, in words for a model or a script.
pub(crate) async fn finish(host: &dyn Host, actor: &Actor) -> Option<String> {
    let workspace = host.workspace();
    let due = workspace.drafted_by(&actor.turn);
    let mut trouble = None;
    if host.project_settings().access == Access::Auto && !due.is_empty() && actor.has_written() {
        match workspace.apply(&actor.turn, Some(&due), Conflicts::Leave).await {
            Ok(outcome) => {
                outcome_notices(&outcome).for_each(|notice| host.notify(notice));
                if !outcome.conflicts.is_empty() {
                    trouble = Some(format!(
                        "Changed outside Deskhand, so your version waits in the draft for the user to decide: {}",
                        outcome.conflicts.join(", ")
                    ));
                } else if !outcome.kept_dirs.is_empty() {
                    trouble = Some(format!(
                        "Not removed, as it holds files that the browser cannot see: {}",
                        outcome.kept_dirs.join(", ")
                    ));
                }
            }
            Err(problem) => {
                let cause = problem.detail.as_deref().unwrap_or("It changed meanwhile");
                trouble = Some(format!(
                    "The changes are in the draft but could not be written to the folder, and the user has been told. {cause}"
                ));
                host.notify(problem);
            }
        }
    }
    workspace.save().await;
    host.files_changed();
    trouble
}

/// What the user should know about an apply or undo that succeeded.
pub fn outcome_notices(outcome: &deskhand_workspace::Outcome) -> impl Iterator<Item = Message> {
    let kept = outcome.kept_dirs.first().map(|dir| Message::new("apply-folder-kept").with("path", dir));
    let conflict = outcome
        .conflicts
        .first()
        .map(|file| Message::new("apply-conflict-left").with("path", file).remedy(Remedy::ReviewChanges));
    kept.into_iter().chain(conflict)
}
