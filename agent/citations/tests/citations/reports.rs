//! The ways in which reports are written.

use deskhand_citations::{Remark, citations, mark_unverified, unescape_marks};
use deskhand_protocol::Check;

use crate::check;

const PAGES: [(&str, &str); 2] = [
    (
        "Harbour report",
        "In 2025 the port handled 48,300 containers, up from 41,200 in 2024. Revenue was $12.4 million in 2025. \
         The port employs 310 people. The port opened a second terminal for cruise ships.",
    ),
    (
        "港口年报",
        "2025年，该港口完成集装箱吞吐量4.83万标箱，同比增长17.2%。全年营业收入1240万元。我国港口共有泊位2150个。",
    ),
];

fn flagged(markdown: &str) -> Option<Option<Remark>> {
    let findings = check(&PAGES, markdown);
    assert!(!findings.is_empty(), "{markdown}");
    findings.into_iter().find(|finding| finding.check == Check::Unverified).map(|finding| finding.remark)
}

#[test]
fn whatever_the_converter_prints_as_a_citation_is_checked() {
    let texts = [
        "The best is Acme's[1].",
        "It is 5 m[1] deep.",
        "It runs at 5 km/h[1].",
        "It is cheeper [sic][1].",
        "The total[1] = 5.",
        "It grew [1](p.4 of it).",
        "It grew【1】(p.4).",
        "It grew [1 未核实].",
        "A \\` sign, and it grew [1], says `x`.",
        "Use ``a`b``. It grew [1], says `x`.",
        "```x``` is code.\n\nIt grew [1].",
        "````\n```\n````\n\nIt grew [1].",
        "| a ` | It grew [1] | ` |\n|---|---|---|",
        "**Notes**\nIt grew [1].",
        "## Notes\n\nIt grew [1], says https://a.example.",
        "Text.[^a]\n\n[^a]: It grew [1].",
    ];
    let missed: Vec<_> = texts.iter().filter(|text| citations(text).len() != 1).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn only_marks_lose_their_escapes() {
    assert_eq!(unescape_marks(r"Up \[1\], \[2] \[a\] a\[1\] `\[1]`"), r"Up [1], [2] \[a\] a\[1\] `\[1]`");
}

#[test]
fn a_subject_that_the_source_never_names_fails() {
    let claims = [
        "The port of Rotterdam handled 48,300 containers in 2025 [1].",
        "Rotterdam handled 48,300 containers in 2025 [1].",
        "Rotterdam's revenue was $12.4 million [1].",
        "In Germany the port handled 48,300 containers in 2025 [1].",
        "The port of Rotterdam opened a second terminal for cruise ships [1].",
        "| Country | Containers |\n|---|---|\n| Japan | 48,300 [1] |",
    ];
    let passed: Vec<_> = claims.iter().filter(|claim| flagged(claim) != Some(Some(Remark::Unnamed))).collect();
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn a_line_of_credit_answers_for_the_table_above_it() {
    let table = "| Year | Containers |\n|---|---|\n| 2024 | 41,200 |\n| 2025 | 48,300 |\n\n*Source: [1]*";
    assert_eq!(flagged(table), None);
    assert!(flagged(&table.replace("41,200", "42,100")).is_some());
    assert!(flagged(&table.replace("41,200", "X").replace("48,300", "41,200").replace('X', "48,300")).is_some());
    assert_eq!(mark_unverified(table, &|_, _| Some(true)), table.replace("[1]", "[1 unverified]"));
}

#[test]
fn ordinary_sound_writing_passes() {
    let claims = [
        "According to the port authority, it handled 48,300 containers in 2025 [1].",
        "According to the Maritime Office, the port handled 48,300 containers in 2025 [1].",
        "Revenue was $12.4 million in Fiscal 2025 [1].",
        "Meanwhile, the port handled about 48,000 containers in 2025 [1].",
        "Traffic reached 48,300 containers in 2025 [1].",
        "Volumes climbed to nearly 50,000 containers in 2025 [1].",
        "- **Cargo Volume:** 48,300 containers in 2025 [1]",
        "- **Staff:** 310 [1]",
        "1. Revenue: $12.4m (2025) [1]",
        "## Throughput rose 17% in 2025 [1]",
        "| Metric | Latest Value | Source |\n|---|---|---|\n| Container Volume | 48,300 | [1] |\n| Revenue | $12.4M | [1] |",
        "| Metric | 2024 | 2025 | Change |\n|---|---|---|---|\n| Containers | 41,200 | 48,300 | +17.2% [1] |",
        "With 310 employees [1], the port is small.",
        "The port's 2025 annual report puts revenue at $12.4 million [1].",
        "We recommend this port, since it handled 48,300 containers in 2025 and is not congested [1].",
        "据港务局统计，2025年该港集装箱吞吐量约4.8万标箱[2]。",
        "- **营收**：1240万元[2]",
        "中国港口共有2150个泊位[2]。",
        "| 指标 | 2025年 |\n|---|---|\n| 吞吐量 | 4.83万标箱 |\n| 营业收入 | 1240万元 |\n\n数据来源：[2]",
        "Throughput grew 17.2% in 2025 [2].",
    ];
    let failed: Vec<_> = claims.iter().filter_map(|claim| Some((claim, flagged(claim)?))).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn an_entry_that_ends_in_its_mark_claims_nothing() {
    assert_eq!(citations("## Sources\n\n- Harbour report, https://a.example [1]"), []);
}

#[test]
fn two_subjects_may_be_compared_but_not_swapped() {
    let pages = [
        ("Northport review", "Northport handled 48,300 containers in 2025. The ECB cut its rate to 2.5%."),
        ("Southbay facts", "Southbay handled 31,000 containers in 2025."),
    ];
    let holds = |text: &str| check(&pages, text).iter().all(|finding| finding.check != Check::Unverified);
    let table = |north, south| {
        format!("| Port | Containers |\n|---|---|\n| Northport | {north} |\n| Southbay | {south} |\n\nSources: [1][2]")
    };
    assert!(holds("Northport handled 56% more containers than Southbay (48,300 vs 31,000) [1][2]."));
    assert!(holds("The European Central Bank cut its rate to 2.5% [1]."));
    assert!(holds(&table(48_300, 31_000)) && !holds(&table(31_000, 48_300)));
}
