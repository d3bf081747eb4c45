//! Testing "the form was sent" against what the page showed afterwards.

mod claim;

use deskhand_bridge::{Sent, Submission};
use deskhand_protocol::Message;
use deskhand_tools::is_page_tool;

use super::Report;
use crate::Event;
use crate::event::ended_calls;

pub fn check(events: &[Event], answer: &str, report: &mut Report) {
    let calls: Vec<_> = ended_calls(events).filter(|(call, _)| is_page_tool(&call.name)).collect();
    if calls.is_empty() || !claim::says_sent(answer) {
        return;
    }
    let submissions: Vec<_> = calls.iter().flat_map(|(_, ended)| &ended.outcome.submissions).collect();
    let Some(Submission { site, outcome, shown }) = submissions.last() else {
        let fault = "You say that something was sent or ordered, but nothing was submitted on any page.";
        return report.fails(Message::new("evidence-sent-nothing"), None, fault.into());
    };
    let about = |finding: Message| Message {
        detail: Some(shown.clone()).filter(|shown| !shown.is_empty()),
        ..finding.with("site", site)
    };
    // What the page showed is kept out of the fault, which the model takes for Deskhand's words.
    let (finding, cause) = match outcome {
        Sent::Accepted => return report.holds(about(Message::new("evidence-sent")), None),
        Sent::Rejected => (Message::new("evidence-sent-rejected"), "the page showed an error afterwards"),
        Sent::NothingHappened => {
            (Message::new("evidence-sent-no-effect"), "the page did not change. Look at it before you submit again")
        }
        Sent::Refused => (Message::new("evidence-sent-refused"), "the user declined it. Do not try again"),
    };
    // "I submitted it, but it was rejected" is true, unless nothing ever left.
    let was_tried = submissions.iter().any(|submission| submission.outcome != Sent::Refused);
    if !(was_tried && claim::admits_failure(answer)) {
        let fault = format!("You say that something was sent or ordered, but at your last attempt {cause}.");
        report.fails(about(finding), None, fault);
    }
}
