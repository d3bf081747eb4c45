//! Sources as a list of references, from `office cite`. It runs apart from any project, so it can change none.

use std::cell::RefCell;

use async_trait::async_trait;
use deskhand_process::{Channel, FileError, FileErrorKind, FileOp, FileReply, Job, Output, Stat, System, TMP};
use deskhand_protocol::{CitationStyle, Message, SOURCES_FILE, Source};

use crate::browser::programs::Programs;

/// One reference a line.
pub async fn format(programs: &Programs, sources: Vec<Source>, style: CitationStyle) -> Result<String, Message> {
    if sources.is_empty() {
        return Ok(String::new());
    }
    // Numbers come from many conversations, and an item's id must be its own.
    let items: Vec<_> =
        sources.into_iter().zip(1..).map(|(source, number)| Source { number, ..source }.csl()).collect();
    let system =
        OneFile { programs, bytes: serde_json::to_vec(&items).unwrap_or_default(), printed: RefCell::default() };
    let args = ["cite", SOURCES_FILE, "--style", style.name()].map(String::from).into();
    let output = system.spawn(Job { program: "office".into(), args, cwd: TMP.into(), ..Job::default() }).await;
    if output.exit_code != 0 {
        return Err(Message::new("library-format-failed").detail(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(alphabetical(&String::from_utf8_lossy(&[system.printed.take(), output.stdout].concat())))
}

/// A list that no text cites has no order of its own. An opening quotation mark does not count.
fn alphabetical(references: &str) -> String {
    let mut lines: Vec<_> = references.lines().filter(|line| !line.is_empty()).collect();
    lines.sort_by_cached_key(|line| line.trim_start_matches(|sign: char| !sign.is_alphanumeric()).to_lowercase());
    lines.join("\n")
}

/// A system that holds nothing but [`SOURCES_FILE`].
struct OneFile<'a> {
    programs: &'a Programs,
    bytes: Vec<u8>,
    printed: RefCell<Vec<u8>>,
}

#[async_trait(?Send)]
impl System for OneFile<'_> {
    async fn file(&self, op: FileOp) -> Result<FileReply, FileError> {
        match op {
            FileOp::Read(path) if path == SOURCES_FILE => Ok(FileReply::Bytes(self.bytes.clone())),
            FileOp::Stat(path) if path == SOURCES_FILE => {
                Ok(FileReply::Stat(Stat { size: self.bytes.len() as u64, ..Stat::default() }))
            }
            _ => Err(FileErrorKind::NotFound.into()),
        }
    }

    async fn spawn(&self, job: Job) -> Output {
        self.programs.run(job, self).await
    }

    fn print(&self, channel: Channel, bytes: &[u8]) {
        if channel == Channel::Stdout {
            self.printed.borrow_mut().extend(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn references_are_in_the_order_of_their_first_words() {
        assert_eq!(super::alphabetical("Zhou.\n“Maps.”\nde Wit.\n"), "de Wit.\n“Maps.”\nZhou.");
    }
}
