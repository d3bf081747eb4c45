//! Testing each `[n]` of an answer and its reports against the stored text of its source.

mod confirm;
mod documents;
mod findings;
mod marking;
mod remarks;
mod second_look;
mod unread;

use std::collections::HashSet;

use deskhand_citations::{Checker, Finding};
use deskhand_protocol::{Check, Citation, Item, Message};
use deskhand_tools::is_research_tool;
use deskhand_workspace::path;

use super::files::History;
use super::{Report, figures};
use crate::event::ended_calls;
use crate::{Conversation, Host, sources};
pub use confirm::{confirm_citation, confirm_in};
pub use documents::Document;
pub use marking::mark_reports;

/// Failures that go back to the model one by one.
const LISTED: usize = 30;

/// Returns whether the conversation has done research. Elsewhere `[1]` is no citation, and is left alone.
pub async fn check(
    host: &dyn Host,
    conversation: &Conversation,
    history: &History,
    answer: &str,
    report: &mut Report,
) -> bool {
    let sources: Vec<_> = sources::latest(&conversation.events()).iter().map(|kept| kept.source.clone()).collect();
    if sources.is_empty() && !ended_calls(&conversation.events()).any(|(call, _)| is_research_tool(&call.name)) {
        return false;
    }
    unread::check(&conversation.events(), answer, report);
    let cited = |item: &Item| if let Item::End(ending) = item { ending.citations.clone() } else { Vec::new() };
    let earlier: Vec<_> = conversation.items().iter().flat_map(cited).collect();
    let turn = conversation.turn().unwrap_or_default();
    for file in history.composed() {
        if let Some(document) = Document::written(host, file, &turn, &sources, &earlier).await {
            if matches!(document.form, documents::Form::Opaque) {
                let shown = path::display(file);
                let fault = format!(
                    "The citations in {shown} cannot be checked. Make it with `office convert` from Markdown with [n] marks, as the last step."
                );
                report.fails(Message::new("evidence-unchecked").with("path", shown), Some(shown), fault);
            }
            report.documents.push(document);
        }
    }
    let (files, mut found) = find(conversation, answer, &report.documents);
    let confirmed = earlier.iter().filter(|citation| citation.check == Check::Confirmed);
    let confirmed: HashSet<_> = confirmed.map(|citation| (citation.number, citation.claim.as_str())).collect();
    for finding in &mut found {
        if confirmed.contains(&(finding.number, finding.claim.as_str())) {
            (finding.check, finding.remark, finding.to_judge) = (Check::Confirmed, None, None);
        }
        report.cited_figures.extend(figures::claimed(&finding.tested).into_iter().map(|figure| figure.text));
    }
    let verdicts = second_look::judge(host, &conversation.id, &found).await;
    let mut failed = Vec::new();
    for ((finding, file), verdict) in found.into_iter().zip(files).zip(verdicts) {
        let Finding { number, claim, passage, check, remark, .. } = finding;
        let (check, remark) = match (verdict, check) {
            (Some(true), Check::Unverified | Check::Wording | Check::Numbers) => (Check::Judged, None),
            (Some(false), _) => (Check::Unverified, Some(remarks::rejected())),
            _ => (check, remark.as_ref().map(remarks::worded)),
        };
        let (remark, reason): (Option<Message>, Option<String>) = remark.unzip();
        let citation = Citation { number, claim, file, passage, check, remark };
        if check == Check::Unverified {
            failed.push((citation.clone(), reason.unwrap_or_default()));
        }
        report.citations.push(citation);
    }
    let mut faults = remarks::faults(&conversation.id, &failed);
    let unlisted = faults.split_off(faults.len().min(LISTED)).len();
    report.faults.extend(faults);
    report
        .faults
        .extend((unlisted > 0).then(|| format!("{unlisted} more claims fail. Check each against its source.")));
    report.evidence.extend(findings::of(&report.citations));
    true
}

/// Each finding, and the report that it is from.
fn find(conversation: &Conversation, answer: &str, documents: &[Document]) -> (Vec<Option<String>>, Vec<Finding>) {
    let events = conversation.events();
    let checker = Checker::new(sources::latest(&events).into_iter().map(|kept| (&kept.source, kept.text.as_str())));
    let in_documents = documents.iter().flat_map(|document| {
        let is_new = |finding: &Finding| !document.inherited.contains(&(finding.number, finding.claim.clone()));
        let found = checker.check(&document.markdown).into_iter().filter(is_new);
        found.map(|finding| (Some(path::display(&document.file).to_string()), finding))
    });
    checker.check(answer).into_iter().map(|finding| (None, finding)).chain(in_documents).unzip()
}

/// The text whose figures are left for the check of figures.
pub fn without_references(text: &str) -> String {
    deskhand_citations::without_references(&documents::unescaped(text))
}
