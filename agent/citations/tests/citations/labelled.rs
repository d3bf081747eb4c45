//! The model-labelled claims of `set/`. `--nocapture` prints the scores and each mistake.

use deskhand_protocol::Check;

/// The shares of the damaged claims and of the sound ones that are flagged.
fn score(name: &str, sources: &str, pairs: &str) -> (f64, f64) {
    let pages: Vec<_> = sources.split("=== ").filter_map(|page| page.split_once('\n')).collect();
    let (mut count, mut flagged) = (0, [0, 0]);
    for line in pairs.lines().filter(|line| !line.starts_with('#')) {
        let (sound, change) = line.split_once(" => ").unwrap();
        let (old, new) = change.split_once(" -> ").unwrap();
        assert!(sound.contains(old), "{line}");
        count += 1;
        for (is_sound, claim) in [(false, sound.replacen(old, new, 1)), (true, sound.into())] {
            let findings = crate::check(&pages, &claim.replace("\\n", "\n"));
            assert!(!findings.is_empty(), "{claim}");
            let failure = findings.iter().find(|finding| finding.check == Check::Unverified);
            flagged[usize::from(is_sound)] += u32::from(failure.is_some());
            if failure.is_some() == is_sound {
                println!("{name}: {claim} {:?}", failure.map(|finding| &finding.remark));
            }
        }
    }
    println!("{name}: flagged {} of {count} damaged and {} of {count} sound", flagged[0], flagged[1]);
    (f64::from(flagged[0]) / f64::from(count), f64::from(flagged[1]) / f64::from(count))
}

const SOURCES: &str = include_str!("set/sources.md");

#[test]
fn damaged_claims_are_flagged_and_sound_ones_are_not() {
    let (damaged, sound) = score("first", SOURCES, include_str!("set/first.txt"));
    assert!(damaged >= 0.95 && sound <= 0.05);
}

#[test]
fn so_are_those_of_a_second_batch_over_other_sources() {
    let (damaged, sound) = score("second", include_str!("set/second-sources.md"), include_str!("set/second.txt"));
    assert!(damaged >= 0.95 && sound <= 0.05);
}

#[test]
fn most_plain_negations_are_flagged() {
    let (damaged, sound) = score("negations", SOURCES, include_str!("set/negations.txt"));
    assert!(damaged >= 0.8 && sound <= 0.1);
}

#[test]
fn a_false_paraphrase_is_seldom_passed() {
    assert!(score("paraphrases", SOURCES, include_str!("set/paraphrases.txt")).0 >= 0.8);
}
