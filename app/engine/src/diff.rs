//! The difference between two versions of a file, by line and by word.

use std::time::Duration;

use async_trait::async_trait;
use deskhand_process::{FileError, FileErrorKind, FileOp, FileReply, Job, Output, Stat, System};
use deskhand_protocol::{Diff, DiffLine, Message};
use deskhand_tools::read::{is_office_file, office_read};
use deskhand_workspace::text::Text;
use deskhand_workspace::{Versions, path};
use similar::TextDiff;

use crate::browser::programs::Programs;
use crate::files::unreadable;
use crate::session::Session;

const MAX_LINES: usize = 2_000;
const MAX_SPAN_BYTES: usize = 2_000;
const CONTEXT_LINES: usize = 3;

impl Session {
    pub async fn diff(&self, file: &str, entry: Option<&str>) -> Result<Diff, Message> {
        let Versions { before, after } = self.workspace.versions(file, entry).await.map_err(unreadable(file))?;
        Ok(match (self.text_of(file, before.as_deref()).await, self.text_of(file, after.as_deref()).await) {
            (Some(old), Some(new)) if old != new => lines(&old, &new),
            _ => Diff::Binary {
                before: before.map(|bytes| bytes.len() as u64),
                after: after.map(|bytes| bytes.len() as u64),
            },
        })
    }

    /// `None` if the bytes have no text.
    async fn text_of(&self, file: &str, bytes: Option<&[u8]>) -> Option<String> {
        let Some(bytes) = bytes else { return Some(String::new()) };
        if !is_office_file(file) {
            return Text::decode(bytes).map(|text| text.content);
        }
        let output = self
            .common
            .programs
            .run(office_read(&path::from_project(file), None), &OneFile(bytes, &self.common.programs))
            .await;
        (output.exit_code == 0).then(|| String::from_utf8_lossy(&output.stdout).into())
    }
}

fn lines(old: &str, new: &str) -> Diff {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let (mut hunks, mut room) = (Vec::new(), MAX_LINES + 1);
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let line = |change: similar::InlineChange<'_, str>| DiffLine {
            old: change.old_index().map(|index| index + 1),
            new: change.new_index().map(|index| index + 1),
            spans: change.iter_strings_lossy().map(|(changed, text)| (changed, span(&text))).collect(),
        };
        let hunk: Vec<_> = group.iter().flat_map(|op| diff.iter_inline_changes(op)).map(line).take(room).collect();
        room -= hunk.len();
        hunks.push(hunk);
        if room == 0 {
            break;
        }
    }
    Diff::Lines { hunks, cut: room == 0 }
}

fn span(text: &str) -> String {
    let text = text.trim_end_matches(['\r', '\n']);
    if text.len() <= MAX_SPAN_BYTES {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(MAX_SPAN_BYTES)])
    }
}

/// A system in which every path is the same file: a version that the workspace no longer shows.
struct OneFile<'a>(&'a [u8], &'a Programs);

#[async_trait(?Send)]
impl System for OneFile<'_> {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        match op {
            FileOp::Read(_) => Ok(FileReply::Bytes(self.0.into())),
            FileOp::Stat(_) => Ok(FileReply::Stat(Stat { size: self.0.len() as u64, ..Stat::default() })),
            _ => Err(FileErrorKind::Denied.into()),
        }
    }

    async fn spawn(&self, job: Job) -> Output {
        self.1.run(job, self).await
    }
}
