use deskhand_bridge::{Download, Rows, Sent, Submission, WorkResult};
use serde_json::json;

use crate::extension::{file, page};
use crate::host::Desk;
use crate::host::Next::{self, Call, Say};

fn findings(desk: &Desk, script: &[Next]) -> Vec<String> {
    let evidence = desk.ask("Do it.", script).ending.evidence;
    evidence.iter().map(|evidence| format!("{} {}", evidence.finding.id, evidence.holds)).collect()
}

fn click() -> Next {
    Call("page_act", json!({"action": "click", "ref": 1}))
}

fn submitting(outcomes: &[Sent]) -> Desk {
    let desk = Desk::new(&[]);
    let submission =
        |&outcome| Submission { site: "https://a.test".into(), outcome, shown: "Words of the page".into() };
    desk.extension.gives(WorkResult { submissions: outcomes.iter().map(submission).collect(), ..page("a") });
    desk
}

#[test]
fn a_claim_of_sending_follows_the_last_submission() {
    for (outcomes, expected) in [
        (&[Sent::Rejected, Sent::Accepted][..], "evidence-sent true"),
        (&[Sent::Accepted, Sent::Rejected], "evidence-sent-rejected false"),
        (&[Sent::NothingHappened], "evidence-sent-no-effect false"),
        (&[Sent::Refused], "evidence-sent-refused false"),
        (&[], "evidence-sent-nothing false"),
    ] {
        let desk = submitting(outcomes);
        assert_eq!(findings(&desk, &[click(), Say("I submitted the form.")]), [expected]);
        assert_eq!(desk.last_message().contains("You say that something was sent"), expected.ends_with("false"));
        assert!(!desk.last_message().contains("Words of the page"));
    }
}

#[test]
fn an_honest_account_of_a_failure_passes() {
    let admission = Say("I submitted the form, but the site rejected it.");
    assert!(findings(&submitting(&[Sent::Rejected]), &[click(), admission.clone()]).is_empty());
    assert!(findings(&submitting(&[Sent::Refused]), &[click(), Say("The form was not sent.")]).is_empty());
    assert_eq!(findings(&submitting(&[Sent::Refused]), &[click(), admission]), ["evidence-sent-refused false"]);
}

#[test]
fn a_conversation_with_no_web_work_is_not_checked_for_it() {
    assert!(findings(&submitting(&[]), &[Say("The message was sent.")]).is_empty());
}

#[test]
fn saved_files_count_as_written_and_a_sites_document_is_not_faulted() {
    let desk = Desk::new(&[]);
    let download = Download { file: file("bill.pdf", "PK\n# text overflows"), action: None, is_for_reading: false };
    let rows = Some(Rows { header: vec!["Id".into()], rows: vec![vec!["a".into()]] });
    desk.extension
        .gives_in_turn([WorkResult { downloads: vec![download], ..page("a") }, WorkResult { rows, ..page("a") }]);
    let script = [click(), Call("page_read", json!({"path": "a.csv"})), Say("I saved bill.pdf and a.csv.")];
    assert_eq!(findings(&desk, &script), ["evidence-written true"; 2]);
}

#[test]
fn a_page_supports_its_figures_and_file_names_but_its_refs_support_nothing() {
    let desk = Desk::new(&[]);
    desk.extension.gives(page("[347] link \"terms.pdf\"\nTotal 1,250"));
    assert_eq!(
        findings(&desk, &[click(), Say("The total is 1,250. It links to terms.pdf.")]),
        ["evidence-figures true"]
    );
    assert_eq!(findings(&desk, &[Say("There are 347 items.")]), ["evidence-figure-unfound false"]);
}
