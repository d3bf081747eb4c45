//! The model-written reports of `whole/`, in which each mark that should fail is spelled `[n unverified]`.
//! `--nocapture` prints the scores and each mistake.

use deskhand_citations::{Checker, Finding, Remark, mark_unverified};
use deskhand_protocol::{Check, Source, SourceState};

const BIKES: &str = include_str!("whole/bikes-sources.md");
const PUMPS: &str = include_str!("whole/pumps-sources.md");
const FLU: (&str, &str) = (include_str!("whole/flu-sources.md"), include_str!("whole/flu-en.md"));
const FREIGHT: (&str, &str) = (include_str!("whole/freight-sources.md"), include_str!("whole/freight-zh.md"));
const DATABASES: (&str, &str) = (include_str!("whole/databases-sources.md"), include_str!("whole/databases-en.md"));

/// A source starts with `=== Title`, or `=== Title @ date`.
fn check(sources: &str, report: &str) -> Vec<Finding> {
    let pages: Vec<_> = sources.split("=== ").filter_map(|page| page.split_once('\n')).collect();
    let source = |((head, _), number): (&(&str, &str), usize)| {
        let (title, date) = head.split_once(" @ ").map_or((*head, None), |(title, date)| (title, Some(date.into())));
        Source { number, title: title.into(), date, state: SourceState::Read, ..Source::default() }
    };
    let sources: Vec<_> = pages.iter().zip(1..).map(source).collect();
    Checker::new(sources.iter().zip(pages.iter().map(|page| page.1))).check(report)
}

/// How many wrong marks passed, and how many sound ones were flagged.
fn mistakes(name: &str, sources: &str, labelled: &str) -> (usize, usize) {
    let findings = check(sources, &mark_unverified(labelled, &|_, _| Some(false)));
    let marks = deskhand_citations::cited_marks(labelled);
    let labels = marks.iter().flat_map(|(span, all)| all.iter().map(|_| labelled[span.clone()].contains("unverified")));
    let labels: Vec<_> = labels.collect();
    assert_eq!(labels.len(), findings.len());
    let (mut passed, mut flagged) = (0, 0);
    for (finding, is_wrong) in findings.iter().zip(&labels) {
        if (finding.check == Check::Unverified) != *is_wrong {
            println!("{name}: [{}] {} {:?} {:?}", finding.number, finding.claim, finding.check, finding.remark);
            *if *is_wrong { &mut passed } else { &mut flagged } += 1;
        }
    }
    let wrong = labels.iter().filter(|is_wrong| **is_wrong).count();
    println!("{name}: flagged {} of {wrong} wrong and {flagged} of {} sound", wrong - passed, labels.len() - wrong);
    (passed, flagged)
}

fn only(claim: &str) -> Finding {
    check(BIKES, claim).remove(0)
}

#[test]
fn a_market_report_is_flagged_only_where_it_is_wrong() {
    let all = [
        mistakes("bikes, English", BIKES, include_str!("whole/bikes-en.md")),
        mistakes("bikes, Chinese", BIKES, include_str!("whole/bikes-zh.md")),
        mistakes("bikes, redrafted", BIKES, include_str!("whole/bikes-redrafted.md")),
    ];
    assert_eq!(all, [(0, 0); 3]);
}

#[test]
fn a_changed_figure_fails_wherever_the_true_one_is_computed() {
    let report = include_str!("whole/bikes-en.md");
    let failures = |report: &str| check(BIKES, report).iter().filter(|found| found.check == Check::Unverified).count();
    for (old, new) in [
        ("rose 20%", "rose 25%"),
        ("fell 10%", "fell 12%"),
        ("China fell", "China rose"),
        ("52.87", "53.87"),
        ("9.2% fewer", "8.2% fewer"),
        ("93.6%", "91.6%"),
        ("China accounts", "Germany accounts"),
        ("$2.4bn", "$2.9bn"),
        ("dealers, 70%", "dealers, 80%"),
        ("14.9%", "16.9%"),
        ("two thirds", "half"),
        ("February 2027", "February 2026"),
        ("Revisit Germany", "Germany banned them"),
        ("primer [5]", "primer [2]"),
    ] {
        assert!(failures(&report.replacen(old, new, 1)) > failures(report), "{new}");
    }
}

#[test]
fn the_nearest_passage_is_about_the_claims_subject() {
    for claim in ["E-bikes made up 37% of all bicycles sold [2].", "电动自行车占自行车总销量的37%[2]。"] {
        let finding = only(claim);
        assert_eq!(finding.remark, Some(Remark::OtherSubject("37%".into())));
        assert_eq!(finding.passage.as_deref(), Some("E-bikes made up 53% of all bicycles sold."));
    }
    assert!(only("The US market grew to 1.9 million [3].").passage.unwrap().starts_with("Americans bought"));
    assert_eq!(only("China fell 12% [4].").passage.filter(|passage| passage.contains("回顾")), None);
}

#[test]
fn the_label_says_when_subjects_were_not_compared() {
    assert_eq!(only("Some 350 million e-bikes are on the road [4].").check, Check::Numbers);
    assert_eq!(only("社会保有量为3.5亿辆[4]。").check, Check::Figures);
    assert_eq!(only("The primer [5] has no date.").check, Check::Dating);
    assert_eq!(only("The outlook [6] was published in April 2025.").check, Check::Dating);
    assert_eq!(only("The outlook [6] was published in April 2023.").check, Check::Unverified);
}

#[test]
fn so_is_a_second_report_over_other_sources() {
    let all = [
        mistakes("pumps, English", PUMPS, include_str!("whole/pumps-en.md")),
        mistakes("pumps, Chinese", PUMPS, include_str!("whole/pumps-zh.md")),
    ];
    assert_eq!(all, [(0, 0); 2]);
}

#[test]
fn and_a_third() {
    let sources = include_str!("whole/meals-sources.md");
    let all = [
        mistakes("meals, English", sources, include_str!("whole/meals-en.md")),
        mistakes("meals, Chinese", sources, include_str!("whole/meals-zh.md")),
    ];
    // The gross margin is a ratio of two rows that the report does not give.
    assert_eq!(all, [(0, 1), (0, 0)]);
}

#[test]
fn so_are_reports_on_other_subjects() {
    let all = [("flu", FLU), ("freight", FREIGHT), ("databases", DATABASES)];
    assert_eq!(all.map(|(name, (sources, report))| mistakes(name, sources, report)), [(0, 0); 3]);
}

/// The hardest wrong figure is one that the source has for something else.
#[test]
fn most_percentages_taken_from_elsewhere_in_the_source_fail() {
    let percentages = |text: &str| -> Vec<_> {
        let start = |end: usize| text[..end].trim_end_matches(|sign: char| sign.is_ascii_digit() || sign == '.').len();
        text.match_indices('%').map(|(end, _)| start(end)..end).filter(|span| !span.is_empty()).collect()
    };
    let (mut count, mut passed) = (0, 0);
    for (sources, report) in [FLU, FREIGHT, (PUMPS, include_str!("whole/pumps-en.md"))] {
        for found in check(sources, report).iter().filter(|found| found.check != Check::Unverified) {
            let page = sources.split("=== ").nth(found.number).unwrap();
            let holds =
                |claim: &str| check(&format!("=== {page}"), &format!("{claim} [1]"))[0].check != Check::Unverified;
            let Some(span) = percentages(&found.claim).pop().filter(|_| holds(&found.claim)) else { continue };
            for other in percentages(page).into_iter().map(|span| &page[span]).filter(|it| !found.claim.contains(it)) {
                count += 1;
                let swapped = [&found.claim[..span.start], other, &found.claim[span.end..]].concat();
                if holds(&swapped) {
                    passed += 1;
                    println!("swapped: {swapped}");
                }
            }
        }
    }
    println!("swapped: flagged {} of {count}", count - passed);
    assert!(count > 50 && passed * 5 <= count);
}

/// Looser rules for sound claims must not let wrong figures through by chance.
#[test]
fn few_changed_figures_pass() {
    let (mut count, mut passed) = (0, 0);
    for (sources, report) in [
        (BIKES, include_str!("whole/bikes-en.md")),
        (BIKES, include_str!("whole/bikes-zh.md")),
        (PUMPS, include_str!("whole/pumps-en.md")),
        (PUMPS, include_str!("whole/pumps-zh.md")),
        FLU,
        FREIGHT,
        DATABASES,
    ] {
        let (before, marks) = (check(sources, report), deskhand_citations::cited_marks(report));
        let is_start = |at: &usize| {
            !report[..*at].ends_with(|last: char| last.is_ascii_digit() || ".,".contains(last))
                && !marks.iter().any(|(span, _)| span.contains(at))
        };
        for at in report.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).filter(is_start) {
            let digits = report[at..].bytes().take_while(u8::is_ascii_digit).count();
            // The first digit changes, or the last of a year.
            let at = at + if digits == 4 && report[at..].starts_with("202") { 3 } else { 0 };
            let digit = (report.as_bytes()[at] - b'0' + 2) % 9 + 1;
            let after = check(sources, &format!("{}{digit}{}", &report[..at], &report[at + 1..]));
            let changed: Vec<_> = before.iter().zip(&after).filter(|(old, new)| old.claim != new.claim).collect();
            if changed.is_empty() || changed.iter().any(|(old, _)| old.check == Check::Unverified) {
                continue;
            }
            count += 1;
            if changed.iter().all(|(_, new)| new.check != Check::Unverified) {
                passed += 1;
                println!("changed: {} {:?}", changed[0].1.claim, changed[0].1.remark);
            }
        }
    }
    println!("changed: flagged {} of {count}", count - passed);
    assert!(count > 100 && passed * 20 <= count);
}
