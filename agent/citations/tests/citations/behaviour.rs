use deskhand_citations::{Checker, Remark, citations, mark_unverified, without_references};
use deskhand_protocol::{Check, Source, SourceState};

use crate::check;

const PORT: [(&str, &str); 1] = [(
    "Harbour report",
    "The harbour serves the islands all year.\n\nIn 2025 it handled 48,300 containers. In 2024 it handled 41,200.",
)];

fn numbers(markdown: &str) -> Vec<usize> {
    citations(markdown).into_iter().map(|(number, _)| number).collect()
}

#[test]
fn marks_are_found_in_prose_only() {
    assert_eq!(
        numbers("Up [1][2]. Down.[3, 4] Flat [5-7]，平【8】 and growth[9 unverified]."),
        [1, 2, 3, 4, 5, 6, 7, 8, 9]
    );
    let others =
        "`x [1]` a[1][2] [1](https://a.example) \\[1] [2024] [0, 1]\n\n```\n[1]\n```\n## Sources\n- [1] A title";
    assert_eq!(numbers(others), [0; 0]);
}

#[test]
fn a_mark_after_a_full_stop_belongs_to_the_sentence_before() {
    let claims = citations("- **Dr. Holm** left the U.S. in May. [1] She came back [2].");
    assert_eq!(claims, [(1, "Dr. Holm left the U.S. in May.".into()), (2, "She came back.".into())]);
}

#[test]
fn marking_changes_only_the_marks_that_fail_and_can_be_taken_back() {
    let marked = mark_unverified("Up [1, 2]. Down 【1】.", &|number, _| Some(number == 2));
    assert_eq!(marked, "Up [1][2 unverified]. Down 【1】.");
    assert_eq!(mark_unverified(&marked, &|_, _| None), marked);
    assert_eq!(mark_unverified(&marked, &|_, _| Some(false)), "Up [1][2]. Down 【1】.");
}

#[test]
fn references_hold_no_figures() {
    assert_eq!(without_references("Up 5 [14].\n\n**References**\n\n[14] Review 73\n\n[^2]: Page 88").trim(), "Up 5  .");
}

#[test]
fn each_check_is_named_and_a_derived_figure_shows_its_arithmetic() {
    let text = "The harbour handled 48300 containers in 2025 [1]. It \"serves the islands\" [1]. \
        The harbour serves the islands [1]. Containers rose from 41,200 to 48,300, up 17% [1].";
    let findings = check(&PORT, text);
    let checks: Vec<_> = findings.iter().map(|finding| finding.check).collect();
    assert_eq!(checks, [Check::Figures, Check::Quotation, Check::Wording, Check::Derived]);
    assert_eq!(findings[0].passage.as_deref(), Some("In 2025 it handled 48,300 containers."));
    assert_eq!(findings[3].remark, Some(Remark::Working("(48,300 − 41,200) ÷ 41,200 = 17.23%".into())));
}

#[test]
fn few_figures_are_derived_by_chance() {
    let holds = |percent: &u32| {
        let claim = format!("It handled 48,300 containers in 2025 and 41,200 in 2024, a rise of {percent}% [1].");
        check(&PORT, &claim)[0].check != Check::Unverified
    };
    assert_eq!((1..200).filter(holds).collect::<Vec<_>>(), [17]);
}

#[test]
fn a_snippet_or_a_failed_page_supports_nothing() {
    for (state, remark) in [(SourceState::Listed, Remark::OnlyListed), (SourceState::Failed, Remark::FailedSource)] {
        let source = Source { number: 1, state, ..Source::default() };
        let finding = Checker::new([(&source, PORT[0].1)]).check("It handled 48,300 containers [1].").remove(0);
        assert_eq!((finding.check, finding.remark, finding.to_judge), (Check::Unverified, Some(remark), None));
    }
}

#[test]
fn a_number_of_other_things_fails_whether_or_not_the_word_is_known() {
    for things in ["ships", "cranes", "tonnes"] {
        assert_eq!(check(&PORT, &format!("It handled 48,300 {things} [1]."))[0].check, Check::Unverified, "{things}");
    }
    assert_eq!(check(&PORT, "It handled 48,300 units.\n[1]")[0].check, Check::Figures);
}

#[test]
fn a_figure_under_other_words_passes_with_the_weaker_label() {
    let page = [("Trial", "Pharmacies gave 4.1 million jabs and took 900 calls. Some 14% of recipients opted out.")];
    for (claim, expected) in [
        ("Pharmacies gave 4.1m doses [1].", Check::Numbers),
        ("Pharmacies gave 4.1m calls [1].", Check::Unverified),
        ("Withdrawals were 14% [1].", Check::Numbers),
        ("Withdrawals were 15% [1].", Check::Unverified),
        ("Withdrawals fell 14% [1].", Check::Unverified),
    ] {
        assert_eq!(check(&page, claim)[0].check, expected, "{claim}");
    }
}

#[test]
fn shown_inputs_give_their_change_and_their_remainder_and_little_else() {
    let page = [("Bank", "Latency dropped from 80 ms to 60 ms. Tools converted 85% of procedures.")];
    for (claim, expected) in [
        // The one is also 75% of the other.
        ("Latency went from 80 ms to 60 ms, an improvement of #% [1].", vec![25, 75]),
        ("Tools converted 85% of procedures, leaving #% for staff [1].", vec![15]),
    ] {
        let holds = |it: &u32| check(&page, &claim.replace('#', &it.to_string()))[0].check == Check::Derived;
        assert_eq!((1..100).filter(holds).collect::<Vec<_>>(), expected, "{claim}");
    }
}
