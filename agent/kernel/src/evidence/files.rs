//! Testing what an answer says about files, and that the Office files of this turn open.

use std::collections::{BTreeSet, HashMap};

use deskhand_process::ROOT;
use deskhand_protocol::Message;
use deskhand_tools::read::{MAX_ENTRIES, is_searched};
use deskhand_tools::{is_page_tool, is_research_tool};
use deskhand_workspace::path;

use super::claims::{Claim, Said, claims};
use super::{Report, office, this_turn};
use crate::event::ended_calls;
use crate::{Event, Host};

/// Office files of one turn that are reopened without being named.
const REOPENED: usize = 20;

/// Absolute paths.
pub struct History {
    turn: String,
    written: BTreeSet<String>,
    written_now: BTreeSet<String>,
    /// Last written by a page tool, so their content is a site's.
    from_pages: BTreeSet<String>,
    read: BTreeSet<String>,
    /// Tool output, in which a name may have been seen without being a file here.
    outputs: String,
}

impl History {
    pub fn from_log(events: &[Event], turn: String) -> Self {
        let calls = |events| ended(events).flat_map(|ended| ended.written.iter().cloned()).collect();
        let (mut from_pages, mut outputs) = (BTreeSet::new(), String::new());
        for (call, ended) in ended_calls(events) {
            let is_page = is_page_tool(&call.name);
            if is_page {
                from_pages.extend(ended.written.iter().cloned());
            } else {
                ended.written.iter().for_each(|file| _ = from_pages.remove(file));
            }
            if ended.written.is_empty() && (is_page || is_research_tool(&call.name) || !ended.read.is_empty()) {
                outputs += &ended.outcome.text;
            }
        }
        Self {
            turn,
            written: calls(events),
            written_now: calls(this_turn(events)),
            read: ended(events).flat_map(|ended| ended.read.iter().cloned()).collect(),
            from_pages,
            outputs,
        }
    }

    /// The project's files that this turn wrote, but not from a page.
    pub fn composed(&self) -> impl Iterator<Item = &String> {
        self.written_now.iter().filter(|file| path::is_under(file, ROOT) && !self.from_pages.contains(*file))
    }
}

fn ended(events: &[Event]) -> impl Iterator<Item = &crate::event::ToolEnded> {
    events.iter().filter_map(|event| if let Event::ToolEnded(ended) = event { Some(ended) } else { None })
}

/// Returns the text of what this turn wrote in each document, deck or PDF, for its figures to be checked.
pub async fn check(host: &dyn Host, history: &History, answer: &str, report: &mut Report) -> Vec<(String, String)> {
    let mut named = locate(host, history, answer).await;
    let unnamed: Vec<_> = history
        .written_now
        .iter()
        .filter(|file| !history.from_pages.contains(*file))
        .filter(|file| office::is_checked(file) && !named.iter().any(|(name, _)| name == *file))
        .take(REOPENED)
        .collect();
    named.extend(unnamed.into_iter().map(|file| (file.clone(), Said::Nothing)));
    let mut documents = Vec::new();
    for (file, said) in named {
        let shown = path::display(&file);
        let finding = |message: Message| message.with("path", shown);
        let is_written = if said == Said::Changed { &history.written_now } else { &history.written }.contains(&file);
        // What a moved or copied file says, and whether it opens, is not the model's doing.
        let is_composed = history.written_now.contains(&file) && !host.workspace().is_copy(&file).await;
        match (host.workspace().stat(&file).await.is_ok(), said) {
            (false, Said::Nothing) => {}
            (false, Said::Exists) if is_written || history.outputs.contains(shown) => {}
            (false, Said::Deleted) if is_written => report.holds(finding(Message::new("evidence-deleted")), None),
            (false, _) => report.fails(
                finding(Message::new("evidence-missing")),
                None,
                format!("{shown} does not exist, and you did not delete it."),
            ),
            (true, Said::Deleted) => report.fails(
                finding(Message::new("evidence-not-deleted")),
                Some(shown),
                format!("{shown} still exists."),
            ),
            (true, Said::Made | Said::Changed) if !is_written => {
                report.fails(
                    finding(Message::new("evidence-not-written")),
                    Some(shown),
                    format!("You did not write {shown}."),
                );
            }
            (true, _) if is_composed && history.from_pages.contains(&file) => {
                report.holds(finding(Message::new("evidence-written")), Some(shown))
            }
            (true, _) if is_composed && office::is_checked(&file) && !host.workspace().is_private(&file) => {
                let found = office::inspect(host, &file, &history.turn).await;
                let faults = found.faults.join("\n");
                let fault = format!("`office check` fails on {shown}: {faults}");
                match (found.opens, found.faults.len()) {
                    (true, 0) => report.holds(finding(Message::new("evidence-opens")), Some(shown)),
                    (true, count) => report.fails(
                        finding(Message::new("evidence-faults")).count("count", count).detail(faults),
                        Some(shown),
                        fault,
                    ),
                    (false, _) => {
                        report.fails(finding(Message::new("evidence-broken")).detail(faults), Some(shown), fault)
                    }
                }
                documents.push((shown.to_string(), found.text));
            }
            (true, _) if is_composed => report.holds(finding(Message::new("evidence-written")), Some(shown)),
            (true, Said::Nothing) => {}
            (true, _) => report.holds(finding(Message::new("evidence-exists")), Some(shown)),
        }
    }
    documents
}

/// The absolute path of each file that the answer names, with each distinct thing said of it.
async fn locate(host: &dyn Host, history: &History, answer: &str) -> Vec<(String, Said)> {
    let mut index = Index::default();
    index.add(history.written_now.iter().chain(&history.written).chain(&history.read));
    // Walking a large project takes seconds, so it is done only for a name that the conversation has not touched.
    if claims(answer, &|name| index.find(name).is_some()).iter().any(|claim| index.find(&claim.name).is_none()) {
        let tree = host.workspace().walk(ROOT, &is_searched, MAX_ENTRIES).await.unwrap_or_default();
        index.add(tree.iter().map(|(file, _)| file));
    }
    let mut named = Vec::<(String, Said)>::new();
    for Claim { name, said } in claims(answer, &|name| index.find(name).is_some()) {
        let file = index.find(&name).cloned().unwrap_or_else(|| path::from_project(&name));
        match named.iter_mut().find(|(known, _)| *known == file) {
            Some((_, weaker @ (Said::Nothing | Said::Exists))) if said != Said::Nothing => *weaker = said,
            Some(_) => {}
            None => named.push((file, said)),
        }
    }
    named
}

/// Files by their name, since an answer often leaves out the directory.
#[derive(Default)]
struct Index(HashMap<String, Vec<String>>);

impl Index {
    fn add<'a>(&mut self, files: impl Iterator<Item = &'a String>) {
        files.for_each(|file| self.0.entry(path::name(file).into()).or_default().push(file.clone()));
    }

    fn find(&self, name: &str) -> Option<&String> {
        let candidates = self.0.get(path::name(name))?;
        let (exact, ending) = (path::from_project(name), format!("/{name}"));
        // A scratch file is no deliverable, so it answers only to its whole path.
        let is_alike =
            |file: &&String| path::is_under(file, ROOT) && file.ends_with(&ending) || file.contains("/attachments/");
        candidates.iter().find(|file| **file == exact).or_else(|| candidates.iter().find(is_alike))
    }
}
