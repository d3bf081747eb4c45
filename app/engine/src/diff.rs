//! The difference between two versions of a file, by line and by word, or as `office compare` finds it.

use std::time::Duration;

use async_trait::async_trait;
use deskhand_process::{FileError, FileErrorKind, FileOp, FileReply, Job, Output, ROOT, Stat, System};
use deskhand_protocol::{Diff, DiffLine, Message};
use deskhand_tools::read::{is_office_file, office_read};
use deskhand_workspace::text::Text;
use deskhand_workspace::{Versions, path};
use similar::TextDiff;

use crate::browser::programs::Programs;
use crate::files::{PREVIEW_ROWS, start, unreadable};
use crate::session::Session;

const MAX_LINES: usize = 2_000;
const MAX_SPAN_BYTES: usize = 2_000;
const CONTEXT_LINES: usize = 3;

impl Session {
    pub async fn diff(&self, file: &str, entry: Option<&str>) -> Result<Diff, Message> {
        let Versions { before, after } = self.workspace.versions(file, entry).await.map_err(unreadable(file))?;
        let diff = if is_office_file(file) {
            let files =
                TwoFiles { before: before.as_deref(), after: after.as_deref(), programs: &self.common.programs };
            files.compare(path::name(file)).await
        } else {
            let text = |bytes: Option<&[u8]>| Text::decode(bytes.unwrap_or_default()).map(|text| text.content);
            let texts = text(before.as_deref()).zip(text(after.as_deref()));
            texts.filter(|(old, new)| old != new).map(|(old, new)| lines(&old, &new))
        };
        let size = |bytes: Vec<u8>| bytes.len() as u64;
        Ok(diff.unwrap_or_else(|| Diff::Binary { before: before.map(size), after: after.map(size) }))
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

/// A system that holds only the two versions of a file, in `/before` and `/after`. The workspace shows neither for sure.
struct TwoFiles<'a> {
    before: Option<&'a [u8]>,
    after: Option<&'a [u8]>,
    programs: &'a Programs,
}

impl TwoFiles<'_> {
    /// `None` if `office` cannot read a version.
    async fn compare(&self, name: &str) -> Option<Diff> {
        let (before, after) = (format!("/before/{name}"), format!("/after/{name}"));
        let printed =
            async |job| Some(self.spawn(job).await).filter(|output| output.exit_code == 0).map(|ran| ran.stdout);
        if self.before.is_some() && self.after.is_some() {
            let args = vec!["compare".into(), before, after];
            let json = printed(Job { program: "office".into(), args, cwd: ROOT.into(), ..Job::default() }).await?;
            return serde_json::from_slice(&json).ok().map(Diff::Office);
        }
        let only = if self.after.is_some() { after } else { before };
        let (text, cut) = start(&String::from_utf8_lossy(&printed(office_read(&only, Some(PREVIEW_ROWS))).await?));
        Some(Diff::Whole { text, cut })
    }
}

#[async_trait(?Send)]
impl System for TwoFiles<'_> {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        let version = |file: &str| {
            if file.starts_with("/before/") { self.before } else { self.after }.ok_or(FileErrorKind::NotFound)
        };
        match op {
            FileOp::Read(file) => Ok(FileReply::Bytes(version(&file)?.into())),
            FileOp::Stat(file) => Ok(FileReply::Stat(Stat { size: version(&file)?.len() as u64, ..Stat::default() })),
            _ => Err(FileErrorKind::Denied.into()),
        }
    }

    async fn spawn(&self, job: Job) -> Output {
        self.programs.run(job, self).await
    }
}
