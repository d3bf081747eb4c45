//! Testing an answer against the log and the files.

mod citations;
mod claims;
mod figures;
mod files;
mod office;
mod prose;
mod sources;
mod submissions;
mod test_runs;

use std::collections::{BTreeSet, HashSet};

use deskhand_process::TMP;
use deskhand_protocol::{Citation, Evidence, Message};
use deskhand_workspace::path;

use crate::{Conversation, Event, Host};
pub use citations::{confirm_citation, confirm_in, mark_reports};
use sources::Sources;

/// Failing figures that are listed one by one, for each text.
const LISTED: usize = 12;

#[derive(Default)]
pub struct Report {
    pub evidence: Vec<Evidence>,
    /// The failures that the model can do something about, in words for it.
    faults: Vec<String>,
    pub citations: Vec<Citation>,
    /// The reports whose citations were checked.
    documents: Vec<citations::Document>,
    /// The figures that the check of citations has answered for, as they are spelled.
    cited_figures: HashSet<String>,
}

impl Report {
    pub fn feedback(&self, is_last: bool) -> Option<String> {
        let warning = if is_last {
            " This is your last chance to correct it: what still fails is shown to the user as unverified."
        } else {
            ""
        };
        (!self.faults.is_empty()).then(|| {
            format!(
                "Your answer failed these checks:\n- {}\nDo the missing work or correct the claim, then give your whole answer again. \
                 The user will not see the earlier one, so do not mention it.{warning}",
                self.faults.join("\n- ")
            )
        })
    }

    fn holds(&mut self, finding: Message, file: Option<&str>) {
        self.evidence.push(Evidence { finding, holds: true, path: file.map(String::from) });
    }

    fn fails(&mut self, finding: Message, file: Option<&str>, fault: String) {
        self.evidence.push(Evidence { finding, holds: false, path: file.map(String::from) });
        self.faults.push(fault);
    }

    /// `file` is the document that `text` is from, if it is not the answer.
    fn check_figures(&mut self, sources: &Sources, text: &str, file: Option<&str>) {
        let uncited = figures::claimed(text).into_iter().filter(|figure| !self.cited_figures.contains(&figure.text));
        let (found, mut missing): (Vec<_>, Vec<_>) = uncited.partition(|figure| sources.support(figure));
        // What a program put in a document, such as a chart's scale or a piped table, is not the model's invention.
        missing.retain(|figure| file.is_none() || sources.was_typed(figure));
        let list = |figures: &[figures::Figure]| {
            figures.iter().map(|figure| figure.text.as_str()).collect::<Vec<_>>().join("; ")
        };
        if !found.is_empty() {
            let finding = file.map_or_else(
                || Message::new("evidence-figures"),
                |file| Message::new("evidence-figures-in").with("path", file),
            );
            self.holds(finding.count("count", found.len()).detail(list(&found)), file);
        }
        for figure in missing.iter().take(LISTED) {
            let finding = file.map_or_else(
                || Message::new("evidence-figure-unfound"),
                |file| Message::new("evidence-figure-unfound-in").with("path", file),
            );
            self.evidence.push(Evidence {
                finding: finding.with("figure", &figure.text),
                holds: false,
                path: file.map(String::from),
            });
        }
        if let Some(rest) = missing.get(LISTED..).filter(|rest| !rest.is_empty()) {
            let finding = Message::new("evidence-figures-unfound-more").count("count", rest.len()).detail(list(rest));
            self.evidence.push(Evidence { finding, holds: false, path: file.map(String::from) });
        }
        // In a plain chat the figures are shown as the model's own, and asking again would only cost a call.
        if !missing.is_empty() && sources.has_results {
            self.faults.push(format!(
                "These figures in {} came from no tool result: {}. Print each from the data in a call of its own, which neither contains it nor reads a file that you typed it into. Otherwise remove it or call it an estimate or a proposal.{}",
                file.unwrap_or("your answer"),
                list(&missing),
                if sources.has_snippets { " A search snippet does not count: read its page, and cite that." } else { "" }
            ));
        }
    }
}

pub async fn check(host: &dyn Host, conversation: &Conversation, answer: &str) -> Report {
    host.workspace().refresh();
    let (sources, history, test_runs) = {
        let events = conversation.events();
        let turn = conversation.turn().unwrap_or_default();
        (Sources::from_log(&events), files::History::from_log(&events, turn), test_runs::History::from_log(&events))
    };
    let mut report = Report::default();
    let documents = files::check(host, &history, answer, &mut report).await;
    test_runs::check(host, &test_runs, answer, &mut report).await;
    submissions::check(&conversation.events(), answer, &mut report);
    let is_research = citations::check(host, conversation, &history, answer, &mut report).await;
    let prose = |text: &str| if is_research { citations::without_references(text) } else { text.into() };
    report.check_figures(&sources, &prose(answer), None);
    for (file, text) in documents {
        report.check_figures(&sources, &prose(&text), Some(&file));
    }
    report
}

/// The user's files that the latest turn read: not scratch files, and not its own work.
pub fn files_read(events: &[Event]) -> Vec<String> {
    let (mut read, mut written) = (BTreeSet::new(), BTreeSet::new());
    for event in this_turn(events) {
        if let Event::ToolEnded(ended) = event {
            let is_scratch = |file: &str| path::is_under(file, TMP) && !file.contains("/attachments/");
            let is_own = |file: &String| written.contains(file);
            read.extend(ended.read.iter().filter(|file| !is_scratch(file) && !is_own(file)).collect::<Vec<_>>());
            written.extend(&ended.written);
        }
    }
    read.into_iter().map(|file| path::display(file).into()).collect()
}

fn this_turn(events: &[Event]) -> &[Event] {
    let turn_of = |event: &Event| if let Event::Asked { turn, .. } = event { Some(turn.clone()) } else { None };
    let latest = events.iter().rev().find_map(turn_of);
    &events[events.iter().position(|event| turn_of(event) == latest).unwrap_or(0)..]
}
