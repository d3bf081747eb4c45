use deskhand_kernel::Event;
use deskhand_protocol::{Access, Answer, Item};
use futures::executor::block_on;

use crate::host::Next::Say;
use crate::host::{Desk, bash};

const SALES: [(&str, &str); 1] = [("sales.csv", "1200.5\n34\n7")];

fn findings(answer: &Answer) -> Vec<(&str, bool)> {
    answer.ending.evidence.iter().map(|evidence| (evidence.finding.id.as_str(), evidence.holds)).collect()
}

#[test]
fn a_true_answer_holds_and_lists_what_was_read() {
    let desk = Desk::new(&SALES);
    let script = [
        bash("sum sales.csv"),
        bash("save Summary.docx PKThe total is 1,241.50."),
        bash("cat Summary.docx"),
        Say("I wrote Summary.docx from sales.csv: $1,242 in all."),
    ];
    let answer = desk.ask("Total it.", &script);
    assert_eq!(
        findings(&answer),
        [
            ("evidence-opens", true),
            ("evidence-exists", true),
            ("evidence-figures", true),
            ("evidence-figures-in", true)
        ]
    );
    assert_eq!(answer.ending.files_read, ["sales.csv"]);
}

#[test]
fn a_false_claim_goes_back_twice_and_is_then_shown_as_unverified() {
    let desk = Desk::new(&SALES);
    let answer = desk.ask("Make it.", &[Say("I created report.xlsx.")]);
    assert_eq!((findings(&answer), desk.requests.borrow().len()), (vec![("evidence-missing", false)], 3));
    assert!(desk.last_message().contains("report.xlsx does not exist"));
    let withdrawn = |item: &Item| if let Item::Reply { withdrawn, .. } = item { Some(*withdrawn) } else { None };
    assert_eq!(desk.conversation.items().iter().filter_map(withdrawn).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_model_that_then_does_the_work_passes() {
    let desk = Desk::new(&SALES);
    let answer = desk.ask("Make it.", &[Say("I created out.txt."), bash("save out.txt x"), Say("I created out.txt.")]);
    assert_eq!(findings(&answer), [("evidence-written", true)]);
}

#[test]
fn claims_of_changing_or_deleting_need_the_deed() {
    let desk = Desk::new(&SALES);
    assert_eq!(findings(&desk.ask("Go.", &[Say("I deleted sales.csv.")])), [("evidence-not-deleted", false)]);
    desk.ask("Go.", &[bash("save sales.csv 1"), Say("Done.")]);
    assert_eq!(findings(&desk.ask("Again.", &[Say("I updated sales.csv.")])), [("evidence-not-written", false)]);
}

#[test]
fn an_office_file_that_does_not_open_fails_even_unnamed() {
    let answer = Desk::new(&[]).ask("Go.", &[bash("save book.xlsx text"), Say("All done.")]);
    assert_eq!(findings(&answer), [("evidence-broken", false)]);
}

#[test]
fn an_edit_answers_only_for_the_faults_and_figures_that_it_adds() {
    for access in [Access::Review, Access::Auto] {
        let desk = Desk::new(&[("a.docx", "PK#old fault\nWorth 4,321.\n")]);
        desk.configure(|project| project.access = access);
        let edit = |added: &str| {
            desk.ask("Edit.", &[bash(&format!("save a.docx PK#old fault\nWorth 4,321.\n{added}")), Say("Done.")])
        };
        assert_eq!(findings(&edit("More words.")), [("evidence-opens", true)]);
        assert_eq!(
            findings(&edit("#new fault\nUp 55%.")),
            [("evidence-faults", false), ("evidence-figure-unfound-in", false)]
        );
    }
}

#[test]
fn a_figure_that_a_program_put_in_a_document_is_not_the_models() {
    let answer = Desk::new(&SALES).ask("Chart it.", &[bash("chart a.pdf"), Say("Done.")]);
    assert_eq!(findings(&answer), [("evidence-opens", true)]);
}

#[test]
fn a_moved_or_copied_document_is_not_the_models_work() {
    for access in [Access::Review, Access::Auto] {
        let desk = Desk::new(&[("a.docx", "PKWorth 4,321."), ("b.docx", "never opened")]);
        desk.configure(|project| project.access = access);
        let answer = desk.ask("Tidy.", &[bash("mv a.docx c.docx"), bash("mv b.docx d.docx"), Say("See c.docx.")]);
        assert_eq!(findings(&answer), [("evidence-exists", true)]);
    }
}

#[test]
fn a_figure_does_not_become_true_by_being_echoed() {
    for laundering in [vec![bash("echo 1300.5")], vec![bash("save note.txt 1300.5"), bash("cat note.txt")]] {
        let script = [laundering, vec![Say("The total is 1,300.5.")]].concat();
        assert_eq!(findings(&Desk::new(&SALES).ask("Total it.", &script)), [("evidence-figure-unfound", false)]);
    }
}

#[test]
fn a_guessed_figure_holds_once_it_is_computed() {
    let script = [bash("save a.docx PK1241.5"), bash("sum sales.csv"), Say("It is 1241.5.")];
    assert!(Desk::new(&SALES).ask("Total it.", &script).ending.evidence.iter().all(|evidence| evidence.holds));
}

#[test]
fn in_a_plain_chat_a_figure_is_marked_without_another_call() {
    let desk = Desk::new(&[]);
    let answer = desk.ask("How high is Everest?", &[Say("8,849 metres.")]);
    assert_eq!((findings(&answer), desk.requests.borrow().len()), (vec![("evidence-figure-unfound", false)], 1));
}

#[test]
fn the_tests_pass_only_if_the_last_run_did_and_nothing_changed_since() {
    let desk = Desk::new(&[("package.json", "{}"), ("sum.js", "wrong")]);
    let claim = |steps: &[&str], finding: &str, holds: bool| {
        let script: Vec<_> = steps.iter().map(|step| bash(step)).chain([Say("The tests pass.")]).collect();
        assert_eq!(findings(&desk.ask("Fix it.", &script)), [(finding, holds)], "{steps:?}");
    };
    claim(&[], "evidence-tests-not-run", false);
    claim(&["npm test", "save sum.js right"], "evidence-tests-failed", false);
    claim(&["npm test", "save /tmp/note x"], "evidence-tests-pass", true);
    claim(&[], "evidence-tests-pass", true);
    claim(&["save other.js x"], "evidence-tests-stale", false);
    assert!(desk.last_message().contains("You changed other.js after the last test run"));
    claim(&["npm test"], "evidence-tests-pass", true);
    block_on(desk.conversation.append(&desk, Event::Noted { text: "The user undid it.".into() })).unwrap();
    claim(&[], "evidence-tests-reverted", false);
}

#[test]
fn tests_in_a_project_without_code_are_not_the_kind_that_is_run() {
    assert_eq!(findings(&Desk::new(&SALES).ask("How is the water?", &[Say("All tests passed.")])), []);
}
