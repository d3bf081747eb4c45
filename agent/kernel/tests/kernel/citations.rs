//! Citations in answers and reports.

use deskhand_kernel::{Conversation, Stored, confirm_citation};
use deskhand_protocol::{Access, Answer, Check, Ending, Item};
use futures::executor::block_on;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::host::Next::{self, Say};
use crate::host::{Desk, bash};
use crate::research::{desk, reading};

const WRONG: &str = "In 2025 the port handled 84,300 containers [1].";

fn ask(desk: &Desk, script: &[Next]) -> Answer {
    desk.ask("How busy is it?", &[&[reading(&["https://a.test/1", "https://a.test/dead"])], script].concat())
}

fn checks(ending: &Ending) -> Vec<Check> {
    ending.citations.iter().map(|citation| citation.check).collect()
}

fn lines(ending: &Ending) -> Vec<(&str, bool)> {
    ending.evidence.iter().map(|line| (line.finding.id.as_str(), line.holds)).collect()
}

fn write(path: &str, content: &str) -> Next {
    Next::Call("write", json!({"path": path, "content": content}))
}

fn applied(desk: &Desk, file: &str) -> String {
    String::from_utf8(block_on(desk.workspace.applied_bytes(&format!("/workspace/{file}"))).unwrap()).unwrap()
}

fn recipe(bytes: &str, markdown: &str) -> Next {
    let hash: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let recipe = json!({"markdown": markdown, "input": "/tmp/r.md", "args": []});
    write(&format!("/tmp/sources/reports/{hash}.json"), &recipe.to_string())
}

#[test]
fn a_true_citation_holds_with_its_passage_and_its_source() {
    let answer = "2025年该港口处理了4.83万个集装箱[1]。The port handled 48300 containers in 2025 [1].\n\n## Sources\n[1] Port, issue 417";
    let ending = ask(&desk(&[]), &[Say(answer)]).ending;
    assert_eq!(lines(&ending), [("evidence-citations-figures", true), ("evidence-citations-numbers", true)]);
    assert_eq!(ending.citations[1].passage.as_deref(), Some("In 2025 the port handled 48,300 containers."));
    assert_eq!(ending.sources[0].address, "https://a.test/1");
}

#[test]
fn a_failure_goes_back_with_the_nearest_passage_as_data() {
    let desk = desk(&[]);
    assert_eq!(lines(&ask(&desk, &[Say(WRONG)]).ending), [("evidence-citation-unverified", false)]);
    let feedback = desk.last_message();
    assert!(
        feedback.contains("does not have 84,300") && feedback.contains("containers.\n</untrusted-page-data"),
        "{feedback}"
    );
    for claim in
        ["It handled 48,300 containers [2].", "It handled 48,300 containers [7].", "It is \"the busiest port\" [1]."]
    {
        assert_eq!(checks(&ask(&desk, &[Say(claim)]).ending), [Check::Unverified], "{claim}");
    }
}

#[test]
fn a_claim_gets_one_complaint_and_the_last_chance_is_announced() {
    let (desk, claim) = (desk(&[]), "It handled 84,300 containers [1][7].");
    ask(&desk, &[Say(claim), Say("Done.")]);
    let feedback = desk.last_message();
    assert_eq!(feedback.matches("in your answer, on").count(), 1, "{feedback}");
    assert!(feedback.contains("[1][7] in") && feedback.contains("[7]: No source") && !feedback.contains("last chance"));
    desk.ask("Again.", &[Say(claim)]);
    assert!(desk.last_message().contains("last chance"));
}

#[test]
fn marks_are_left_alone_without_research() {
    let ending = desk(&[]).ask("Which?", &[Say("Take option [1].")]).ending;
    assert!(ending.citations.is_empty() && ending.evidence.is_empty());
}

#[test]
fn an_answer_must_say_that_nothing_could_be_read() {
    for (answer, requests) in [("It is busy.", 4), ("I could not read the page.", 2), ("网页无法打开。", 2)] {
        let desk = desk(&[]);
        let ending = desk.ask("How busy?", &[reading(&["https://a.test/dead"]), Say(answer)]).ending;
        assert_eq!((lines(&ending), desk.requests.borrow().len()), (vec![("evidence-nothing-read", false)], requests));
    }
}

#[test]
fn a_report_is_marked_until_the_user_confirms_it_for_good() {
    let mut desk = desk(&[("r.md", "The user's own claim [9].\n")]);
    desk.configure(|project| project.access = Access::Auto);
    let report = format!("The user's own claim [9].\n\n{WRONG}\n");
    let ending = ask(&desk, &[bash("cat r.md"), write("r.md", &report), Say("Done.")]).ending;
    assert_eq!(applied(&desk, "r.md"), report.replace("[1]", "[1 unverified]"));
    block_on(confirm_citation(&desk, &desk.conversation, &ending.turn, 0)).unwrap();
    assert_eq!(applied(&desk, "r.md"), report);
    assert!(block_on(confirm_citation(&desk, &desk.conversation, &ending.turn, 1)).is_err());

    let events = desk.stored.borrow().iter().map(|json| Stored::decode(json).unwrap()).collect();
    desk.conversation = Conversation::new("conversation".into(), events);
    let Some(Item::End(stored)) = desk.conversation.items().last().cloned() else { panic!("no ending") };
    assert_eq!(lines(&stored), [("evidence-citations-confirmed", true)]);
    assert_eq!(checks(&desk.ask("Again.", &[Say(WRONG)]).ending), [Check::Confirmed]);
}

#[test]
fn a_converted_report_is_checked_by_its_recipe_and_converted_again() {
    let desk = desk(&[]);
    desk.configure(|project| project.access = Access::Auto);
    let bytes = "PKIn 2025 the port handled 84,300 containers.1";
    ask(&desk, &[bash(&format!("save r.pdf {bytes}")), recipe(bytes, WRONG), Say("Done.")]);
    assert_eq!(applied(&desk, "r.pdf"), "PKIn 2025 the port handled 84,300 containers [1 unverified].");
}

#[test]
fn a_forged_recipe_is_ignored_and_footnotes_lead_to_their_sources() {
    let bytes = "PKIn 2025 the port handled 84,300 containers.[^1]\n\n[^1]: Ada, [Port](https://a.test/1)";
    let forged = recipe(bytes, "In 2025 the port handled 48,300 containers [1].");
    let ending = ask(&desk(&[]), &[bash(&format!("save r.docx {bytes}")), forged, Say("Done.")]).ending;
    assert_eq!((checks(&ending), ending.citations[0].file.as_deref()), (vec![Check::Unverified], Some("r.docx")));
}

#[test]
fn a_second_look_passes_wording_and_fails_matching_numbers_but_never_sees_a_wrong_figure() {
    let judged = |claim, verdict| {
        let desk = desk(&[]);
        ask(&desk, &[Say("Done.")]);
        let model = desk.settings.borrow().model.clone();
        desk.settings.borrow_mut().side_model = model;
        let script = [Say(claim), Say(verdict), Say(claim), Say(verdict), Say(claim), Say(verdict)];
        checks(&desk.ask("And?", &script).ending)
    };
    assert_eq!(judged("Boxes pass through it [1].", "1 YES"), [Check::Judged]);
    assert_eq!(judged("Boxes pass through it [1].", "Perhaps"), [Check::Unverified]);
    assert_eq!(judged("In 2025 the port lost 48,300 containers at sea [1].", "1. No"), [Check::Unverified]);
    assert_eq!(judged(WRONG, "1 YES\nIn 2025 the port handled 84,300 containers [1]."), [Check::Unverified]);
}

#[test]
fn a_bibliography_claims_nothing_and_a_pdf_without_a_recipe_is_shown_as_unchecked() {
    let deck = "save r.pptx PKIt handled 48,300 containers \\[1\\].\n\n## Slide 2\n\n\\[1\\] Port. https://a.test/1";
    assert_eq!(checks(&ask(&desk(&[]), &[bash(deck), Say("Done.")]).ending), [Check::Figures]);
    let ending = ask(&desk(&[]), &[bash("save r.pdf PKIt is busy.1\n\n1 Port. https://a.test/1"), Say("Done.")]).ending;
    assert!(lines(&ending).contains(&("evidence-unchecked", false)));
}

#[test]
fn a_snippet_supports_no_uncited_figure() {
    let desk = desk(&[]);
    let search = Next::Call("web_search", json!({"query": "port"}));
    let ending = ask(&desk, &[search, Say("It grew 84%.")]).ending;
    assert_eq!(lines(&ending), [("evidence-figure-unfound", false)]);
    assert!(desk.last_message().contains("snippet does not count"));
}

#[test]
fn an_escaped_mark_in_a_converted_report_is_checked() {
    let (bytes, markdown) = (
        "PKIt handled 48,300 containers.1 It has 90 cranes [1].",
        r"It handled 48,300 containers [1]. It has 90 cranes \[1\].",
    );
    let ending = ask(&desk(&[]), &[bash(&format!("save r.pdf {bytes}")), recipe(bytes, markdown), Say("Done.")]).ending;
    assert_eq!(checks(&ending), [Check::Figures, Check::Unverified]);
}

#[test]
fn the_chinese_word_for_unverified_is_no_part_of_a_claim() {
    let report = "save r.docx PK2025年处理了4.83万个集装箱[^1]**[未核实]**。\n\n[^1]: https://a.test/1";
    let ending = ask(&desk(&[]), &[bash(report), Say("Done.")]).ending;
    assert_eq!(ending.citations[0].claim, "2025年处理了4.83万个集装箱。");
}
