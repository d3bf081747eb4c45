//! Testing an Office file that a turn has written. Only what the turn added counts: the user's file may have had faults
//! and figures of its own.

use std::collections::HashSet;

use deskhand_process::{FileOp, Job, ROOT, TMP};
use deskhand_tools::read::office_read;
use deskhand_workspace::{Actor, path};

use crate::Host;

/// The formats whose figures are prose. A workbook's are data.
const PROSE: [&str; 3] = ["docx", "pptx", "pdf"];

pub fn is_checked(file: &str) -> bool {
    let extension = path::extension(file);
    path::is_under(file, ROOT) && ["xlsx", "xlsm"].iter().chain(&PROSE).any(|checked| *checked == extension)
}

#[derive(Default)]
pub struct Inspection {
    pub opens: bool,
    pub faults: Vec<String>,
    pub text: String,
}

/// What is new in `file` since before `turn`.
pub async fn inspect(host: &dyn Host, file: &str, turn: &str) -> Inspection {
    // Not as the conversation, which has not seen what this reads.
    let actor = Actor::new("evidence", "");
    let mut now = examine(host, &actor, file).await;
    let workspace = host.workspace();
    let copy = format!("{TMP}/.before.{}", path::extension(file));
    if let Some(bytes) = workspace.before_turn(file, turn).await
        && workspace.file(&actor, FileOp::Write(copy.clone(), bytes)).await.is_ok()
    {
        let before = examine(host, &actor, &copy).await;
        let _ = workspace.file(&actor, FileOp::Remove { path: copy, recursive: false }).await;
        let known: HashSet<_> = before.text.lines().chain(before.faults.iter().map(String::as_str)).collect();
        now.faults.retain(|fault| !now.opens || !known.contains(fault.as_str()));
        now.text = now.text.lines().filter(|line| !known.contains(line)).collect::<Vec<_>>().join("\n");
    }
    workspace.forget_reads(&actor.author);
    now
}

async fn examine(host: &dyn Host, actor: &Actor, file: &str) -> Inspection {
    let check = host.run(actor, Job { args: vec!["check".into(), file.into()], ..office_read(file, None) }).await;
    // Faults are listed on stdout. A file that cannot be opened at all gives only an error.
    let mut inspection =
        Inspection { opens: check.exit_code == 0 || !check.stdout.is_empty(), ..Inspection::default() };
    if check.exit_code != 0 {
        let report = String::from_utf8_lossy(if inspection.opens { &check.stdout } else { &check.stderr });
        inspection.faults = report.lines().map(|line| line.replace(&format!("{file}: "), "")).collect();
    }
    if PROSE.contains(&path::extension(file).as_str()) {
        inspection.text = String::from_utf8_lossy(&host.run(actor, office_read(file, None)).await.stdout).into();
    }
    inspection
}
