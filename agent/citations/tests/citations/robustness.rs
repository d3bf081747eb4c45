use std::time::Instant;

use deskhand_citations::{citations, mark_unverified, without_references};
use deskhand_protocol::Check;

use crate::check;

#[test]
fn no_text_panics_and_marking_keeps_the_citations() {
    let pieces: Vec<_> = "[1]¦[1, 2]¦【1】¦[2 unverified]¦[¦]¦(¦)¦](¦|¦|---|¦\n¦\n\n¦\r\n¦\t¦ ¦ ¦. ¦。¦,¦，¦\"¦“¦”¦'¦…¦`¦```¦# ¦- ¦\\¦*¦0¦1¦48,300¦2025¦\
        99999999999999999999¦.5¦%¦$¦m¦万¦亿¦十¦点¦年¦月¦百分之¦March¦forty¦hundred¦ to ¦from ¦ and ¦rose¦not ¦港¦İ¦é¦😀¦ies¦http://¦A¦-¦/¦respectively¦total¦３"
        .split('¦')
        .collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..6_000 {
        let mut text = || (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let (page, other) = (text(), text());
        for claim in [format!("{other} [1]"), format!("{page} [1]")] {
            let findings = check(&[(&other, &page)], &claim);
            assert_eq!(findings.len(), citations(&claim).len());
            assert!(findings.iter().flat_map(|finding| &finding.passage).all(|passage| page.contains(passage)));
            assert_eq!(mark_unverified(&claim, &|_, _| None), claim);
            without_references(&mark_unverified(&claim, &|_, _| Some(true)));
        }
    }
}

/// `--release --nocapture` prints the time.
#[test]
fn a_page_of_two_megabytes_and_two_hundred_citations_are_checked_at_once() {
    let fact = |n: usize| format!("In {} the depot handled {} containers", 1990 + n % 30, 100_003 + n * 7);
    let page: String = (0..21_000)
        .map(|n| format!("{}, and its staff said that trade was \"steady in week {n}\".\n\n", fact(n)))
        .collect();
    let claim = |n: usize| format!("{} [1]. Trade was \"steady in week {n}\" [1].\n", fact(n));
    let claims: String = (0..100).map(|n| claim(n * 200)).collect();
    let start = Instant::now();
    let findings = check(&[("Depots", &page)], &claims);
    println!("{} bytes, {} citations: {:?}", page.len(), findings.len(), start.elapsed());
    assert!(page.len() > 2_000_000 && findings.iter().all(|finding| finding.check != Check::Unverified));
    assert!(start.elapsed().as_secs() < 60);
}

#[test]
fn a_long_run_of_one_piece_takes_no_longer_than_prose() {
    for piece in ["1 ", "1,", "[", "[1]", "\"", "| 5 ", "一", "one ", "a. ", "”", "`", "](", "2025 and "] {
        let (text, start) = (piece.repeat(30_000), Instant::now());
        check(&[("", &text)], &format!("It was 5 [1]. {text} [1]"));
        assert!(start.elapsed().as_secs() < 20, "{piece}");
    }
}
