//! The lines of evidence that a turn's citations come to.

use deskhand_protocol::{Check, Citation, Evidence, Message};

const CHECKS: [(Check, &str); 8] = [
    (Check::Quotation, "evidence-citations-quotation"),
    (Check::Figures, "evidence-citations-figures"),
    (Check::Numbers, "evidence-citations-numbers"),
    (Check::Dating, "evidence-citations-dating"),
    (Check::Derived, "evidence-citations-derived"),
    (Check::Wording, "evidence-citations-wording"),
    (Check::Judged, "evidence-citations-judged"),
    (Check::Confirmed, "evidence-citations-confirmed"),
];
const CLAIM_CHARS: usize = 120;

/// A line for each check that any passed, then one for each that passed none.
pub fn of(citations: &[Citation]) -> Vec<Evidence> {
    let passed = CHECKS.iter().filter_map(|(check, id)| {
        let count = citations.iter().filter(|citation| citation.check == *check).count();
        (count > 0).then(|| Evidence { finding: Message::new(id).count("count", count), holds: true, path: None })
    });
    let failed = citations.iter().filter(|citation| citation.check == Check::Unverified).map(|citation| {
        let finding = match &citation.file {
            Some(file) => Message::new("evidence-citation-unverified-in").with("path", file),
            None => Message::new("evidence-citation-unverified"),
        };
        let finding = finding.with("number", citation.number).with("claim", shortened(&citation.claim));
        Evidence { finding, holds: false, path: citation.file.clone() }
    });
    passed.chain(failed).collect()
}

pub fn is_one(evidence: &Evidence) -> bool {
    evidence.finding.id.starts_with("evidence-citation")
}

fn shortened(claim: &str) -> String {
    claim.char_indices().nth(CLAIM_CHARS).map_or_else(|| claim.into(), |(end, _)| format!("{}…", &claim[..end]))
}
