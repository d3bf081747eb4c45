//! What each mark of a claim comes to.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_protocol::Check;

use crate::asides::dates_rightly;
use crate::claims::plain;
use crate::quotations::word_count;
use crate::reading::read;
use crate::subjects::{SAME_WORDS, Search};
use crate::support::{Part, Support};
use crate::{Checker, Finding, Remark};

const CLAIM_BYTES: usize = 3_000;
/// With this share of its words in the passage, a claim needs no second look.
const PLAINLY_SAME: f32 = 0.85;
/// A page this short is given whole to a judge, since words alone may not find its passage.
const SHORT_PAGE_BYTES: usize = 3_000;

#[derive(Clone)]
struct Verdict {
    check: Check,
    remark: Option<Remark>,
    passages: Vec<usize>,
    is_open: bool,
}

fn unverified(remark: Remark, passage: Option<usize>) -> Verdict {
    Verdict { check: Check::Unverified, remark: Some(remark), passages: Vec::from_iter(passage), is_open: false }
}

pub fn shown(claim: &str) -> String {
    plain(&claim[..claim.floor_char_boundary(CLAIM_BYTES)])
}

pub fn findings(support: &Support, checker: &Checker) -> Vec<Finding> {
    let claim = support.claim;
    let (text, tested) = (shown(claim.text), shown(&claim.text[..claim.cited_end]));
    let mut findings = Vec::new();
    for (group, stretch) in claim.stretches() {
        let mut verdicts = HashMap::new();
        for number in group.iter().flat_map(|mark| mark.numbers.iter().copied()) {
            let search = support.searches.iter().find(|(cited, _)| *cited == number).map(|(_, search)| search);
            let verdict = verdicts.entry(number).or_insert_with(|| match search {
                Some(search) => match dates_rightly(claim.text, &group[0].span, search.page) {
                    Some(true) => Verdict { check: Check::Dating, remark: None, passages: Vec::new(), is_open: false },
                    Some(false) => unverified(Remark::Dated, None),
                    None => verdict(support, number, search, &stretch),
                },
                None => unverified(checker.page(number).err().unwrap_or(Remark::UnknownSource), None),
            });
            findings.push(Finding {
                number,
                claim: text.clone(),
                tested: tested.clone(),
                passage: search.and_then(|search| search.page.excerpt(&verdict.passages)),
                to_judge: search.filter(|_| verdict.is_open).and_then(|search| to_judge(search, &verdict.passages)),
                check: verdict.check,
                remark: verdict.remark.clone(),
            });
        }
    }
    findings
}

fn verdict(support: &Support, number: usize, search: &Search, stretch: &Range<usize>) -> Verdict {
    let claim = support.claim;
    let is_own = |part: &&Part| stretch.contains(&part.span.start);
    let missed = |part: &Part| match part.misses.iter().find(|miss| miss.0 == number) {
        Some((_, remark, at)) => unverified(remark.clone(), *at),
        None => unverified(Remark::NoPassage, None),
    };
    if let Some(part) = support.parts.iter().filter(is_own).find(|part| !part.holds()) {
        return missed(part);
    }
    let mut given: Vec<_> = support.parts.iter().filter(|part| part.found.iter().any(|at| at.0 == number)).collect();
    given.sort_by_key(|part| !is_own(part));
    if given.is_empty() {
        // Sharing words is not enough for a source that is cited for a figure which it lacks.
        return support.parts.iter().find(is_own).map_or_else(|| by_wording(search, stretch), missed);
    }
    let passages: Vec<_> =
        given.iter().flat_map(|part| &part.found).filter(|at| at.0 == number).map(|at| at.1).collect();
    let workings: Vec<_> = given.iter().filter_map(|part| part.working.as_deref()).collect();
    let overlap = passages.iter().map(|at| search.overlap(&claim.reading.terms, *at, 0.8)).fold(0.0, f32::max);
    let is_quotation = |part: &&Part| part.fact.is_none();
    // A word or two in quotation marks says little for the rest of the sentence.
    if given.iter().all(|part| is_quotation(part) && word_count(&claim.text[part.span.clone()]) < 3) && overlap < 0.4 {
        return by_wording(search, stretch);
    }
    // A computed figure may compare this source's subject with another's.
    let stated = given.iter().filter(|part| part.working.is_none() && is_own(part)).filter_map(|part| part.fact);
    let strangers: Vec<_> = stated.map(|fact| search.is_stranger(&fact.about, &support.searches)).collect();
    if strangers.contains(&true) && (claim.is_row || !strangers.contains(&false)) {
        return Verdict { check: Check::Unverified, remark: Some(Remark::Unnamed), passages, is_open: true };
    }
    let check = match workings.is_empty() {
        false => Check::Derived,
        true if given.iter().any(is_quotation) => Check::Quotation,
        true if given.iter().any(|part| part.is_bare && is_own(part)) => Check::Numbers,
        true => Check::Figures,
    };
    let remark = (!workings.is_empty()).then(|| Remark::Working(workings.join("; ")));
    let is_sole = support.searches.len() == 1;
    let is_open =
        matches!(check, Check::Figures | Check::Numbers) && is_sole && (search.is_translated || overlap < PLAINLY_SAME);
    Verdict { check, remark, passages, is_open }
}

fn by_wording(search: &Search, stretch: &Range<usize>) -> Verdict {
    let text = &search.claim.text[stretch.clone()];
    let mut reading = read(&text[..text.floor_char_boundary(CLAIM_BYTES)]);
    if reading.terms.len() < 2 {
        if let Some(at) = word_for_word(search, text).filter(|at| !search.is_contradicted(&reading.clauses, *at)) {
            return Verdict { check: Check::Wording, remark: None, passages: vec![at], is_open: true };
        }
        reading.terms.clone_from(&search.claim.reading.terms);
    }
    let Some((at, overlap)) = search.closest(&reading.terms).filter(|_| !reading.terms.is_empty()) else {
        return Verdict { is_open: true, ..unverified(Remark::NoPassage, None) };
    };
    let names_another = search.names_another(&reading.terms, at, &search.page.passages[at].reading.terms)
        || reading.terms.iter().any(|term| term.class == crate::reading::Class::Place && !search.page.has(term));
    if overlap < SAME_WORDS || search.is_translated || names_another {
        let nearest = [at].into_iter().chain(search.related.iter().copied()).find(|at| !search.page.is_heading(*at));
        Verdict { is_open: true, ..unverified(Remark::NoPassage, nearest) }
    } else if search.is_stranger(&reading.terms, &[]) {
        Verdict { is_open: true, ..unverified(Remark::Unnamed, Some(at)) }
    } else if search.is_contradicted(&reading.clauses, at) {
        Verdict { is_open: true, ..unverified(Remark::Opposite, Some(at)) }
    } else {
        Verdict { check: Check::Wording, remark: None, passages: vec![at], is_open: overlap < PLAINLY_SAME }
    }
}

/// The passage that has a clause of common words just as it is, but for the word that joins it to its sentence.
fn word_for_word(search: &Search, clause: &str) -> Option<usize> {
    let clause = shown(clause);
    let clause = clause.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    let clause =
        ["and ", "but ", "while ", "但", "而"].iter().find_map(|joint| clause.strip_prefix(joint)).unwrap_or(clause);
    (word_count(clause) > 3).then(|| search.page.letters().find(clause))?.map(|[first, _]| first)
}

fn to_judge(search: &Search, passages: &[usize]) -> Option<String> {
    let page = search.page;
    if page.text.len() <= SHORT_PAGE_BYTES {
        return Some(page.text.into());
    }
    let mut chosen = Vec::new();
    for at in passages.iter().chain(&search.related).take(3).copied() {
        let passage = &page.passages[at];
        let heads = passage.is_row.then(|| page.passages.partition_point(|other| other.block < passage.block));
        chosen.extend(passage.heading.into_iter().chain(passage.caption).chain(heads));
        chosen.extend(at.saturating_sub(1)..page.passages.len().min(at + 2));
    }
    chosen.sort_unstable();
    chosen.dedup();
    let excerpts: Vec<_> = chosen.iter().filter_map(|at| page.excerpt(&[*at])).collect();
    (!excerpts.is_empty()).then(|| excerpts.join("\n"))
}
