//! Copies of the sources in `/tmp`, for the shell and for `office`. No check trusts them.

use std::collections::BTreeMap;

use deskhand_process::{FileError, FileOp};
use deskhand_protocol::{SOURCES_DIR, SOURCES_FILE, SourceState, SourceText};
use deskhand_workspace::{Actor, Workspace, path};
use serde_json::Value;

/// Not the model, so that nothing here is logged as its work.
const AUTHOR: &str = "sources";
/// `office` keeps its recipes there.
const REPORTS: &str = "reports";

/// The content of each file, by its path.
pub struct Mirror(BTreeMap<String, String>);

impl Mirror {
    pub fn of(sources: &[&SourceText]) -> Self {
        let copy = |SourceText { source, text }: &SourceText| {
            let content = format!("# {}\n{}\n\n{}\n", source.title, source.address, text.trim_end());
            (format!("{SOURCES_DIR}/{}.md", source.number), content)
        };
        let read = sources.iter().copied().filter(|kept| kept.source.state == SourceState::Read);
        let items: Value = sources.iter().map(|kept| kept.source.csl()).collect();
        let list = (!sources.is_empty()).then(|| (SOURCES_FILE.into(), format!("{items:#}\n")));
        Self(read.map(copy).chain(list).collect())
    }

    /// Whether this absolute path is one that [`Self::write`] looks after.
    pub fn covers(file: &str) -> bool {
        file == SOURCES_DIR || path::parent(file) == SOURCES_DIR && path::name(file) != REPORTS
    }

    /// Whatever else is there goes, such as another conversation's sources.
    pub async fn write(self, workspace: &Workspace, turn: &str) {
        // With storage full the sources are still in the log, and the next save tells the user.
        let _ = self.try_write(workspace, &Actor::new(AUTHOR, turn)).await;
    }

    async fn try_write(self, workspace: &Workspace, actor: &Actor) -> Result<(), FileError> {
        let remove = async |path: String| workspace.file(actor, FileOp::Remove { path, recursive: true }).await;
        match workspace.stat(SOURCES_DIR).await {
            Ok(stat) if !stat.is_dir => drop(remove(SOURCES_DIR.into()).await?),
            _ => {}
        }
        for (name, is_dir) in workspace.names(SOURCES_DIR).await.unwrap_or_default() {
            let file = path::join(SOURCES_DIR, &name);
            if Self::covers(&file) && (is_dir || !self.0.contains_key(&file)) {
                remove(file).await?;
            }
        }
        for (file, content) in self.0 {
            if workspace.peek(&file).await.ok().as_deref() != Some(content.as_bytes()) {
                workspace.file(actor, FileOp::MakeDir { path: SOURCES_DIR.into(), parents: true }).await?;
                workspace.file(actor, FileOp::Write(file, content.into())).await?;
            }
        }
        Ok(())
    }
}
