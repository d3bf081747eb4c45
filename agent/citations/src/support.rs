//! Where each figure, date and quotation of a claim was found, among the pages that it cites.

use std::ops::Range;

use crate::Remark;
use crate::arithmetic::{Goal, Operand};
use crate::claims::{Claim, plain};
use crate::facts::Miss;
use crate::quotations;
use crate::reading::{Date, Fact, Term, read};
use crate::subjects::Search;

/// How many claims on each side, and how many figures in all, a computed figure may draw on.
const NEARBY: usize = 2;
const ROWS_ABOVE: usize = 12;
const OPERANDS: usize = 12;
/// A claim with more figures or quotations than this cannot be tested in bounded time, and is unverified.
const MOST_PARTS: usize = 64;

pub struct Support<'a> {
    pub claim: &'a Claim<'a>,
    /// By the source's number.
    pub searches: Vec<(usize, Search<'a>)>,
    pub parts: Vec<Part<'a>>,
}

/// A figure, a date or a quotation.
#[derive(Default)]
pub struct Part<'a> {
    pub span: Range<usize>,
    /// `None` for a quotation.
    pub fact: Option<&'a Fact>,
    /// Sources' numbers, each with a passage.
    pub found: Vec<(usize, usize)>,
    pub working: Option<String>,
    /// Why each source that lacks it does, and its nearest passage.
    pub misses: Vec<(usize, Remark, Option<usize>)>,
    operand: Option<Operand>,
    /// A page has it, and says the opposite.
    is_contradicted: bool,
}

impl Part<'_> {
    pub fn holds(&self) -> bool {
        !self.found.is_empty() || self.working.is_some()
    }
}

impl<'a> Support<'a> {
    pub fn new(claim: &'a Claim<'a>, searches: Vec<(usize, Search<'a>)>) -> Self {
        let mut quoted = quotations::find(&claim.text[..claim.cited_end]);
        // A term in quotation marks is often a translation of one.
        let is_translated = searches.iter().all(|(_, search)| search.is_translated);
        quoted.retain(|span| !is_translated || quotations::word_count(&claim.text[span.clone()]) > 3);
        let mut support = Self { claim, searches, parts: Vec::new() };
        let facts = &claim.reading.facts;
        if facts.len() + quoted.len() > MOST_PARTS {
            support.parts.push(Part::default());
            return support;
        }
        let periods: Vec<Date> = facts.iter().flat_map(|fact| fact.periods.iter().copied()).collect();
        let is_tested = |fact: &&Fact| {
            // "The two markets" counts the writer's own subjects.
            let is_loose = fact.amount().is_some_and(|amount| {
                amount.number.is_spelled
                    && amount.number.value <= 12.0
                    && amount.unit.is_none()
                    && amount.counts.is_none()
            });
            !is_loose
                && !fact.date().is_some_and(|date| periods.contains(&date))
                && !quoted.iter().any(|span| span.contains(&fact.span.start))
        };
        support.parts = facts.iter().filter(is_tested).map(|fact| support.find_fact(fact)).collect();
        let quotations: Vec<_> = quoted.iter().map(|span| support.find_quotation(span.clone())).collect();
        support.parts.splice(0..0, quotations);
        support
    }

    fn find_fact(&self, fact: &'a Fact) -> Part<'a> {
        let mut part = Part { span: fact.span.clone(), fact: Some(fact), ..Part::default() };
        let written = plain(&self.claim.text[fact.span.clone()]);
        for (number, search) in &self.searches {
            match search.find(fact) {
                Ok((at, stated)) => {
                    part.found.push((*number, at));
                    let (Some(ours), Some(theirs)) = (fact.amount(), stated.amount()) else { continue };
                    let amount =
                        if ours.is_same_kind(theirs) && theirs.number.other.is_none() { *theirs } else { *ours };
                    part.operand = Some(Operand { amount, year: fact.year().or(stated.year()), origin: (*number, at) });
                    let magnitude = (theirs.factor() / ours.factor()).log10();
                    if ours.is_same_kind(theirs) && (magnitude - magnitude.round()).abs() > 1e-6 {
                        let passage = &search.page.text[search.page.passages[at].span.clone()];
                        part.working = Some(format!("{} ≈ {written}", plain(&passage[stated.span.clone()])));
                    }
                }
                Err((miss, at)) => {
                    part.is_contradicted |= miss >= Miss::OtherPeriod;
                    part.misses.push((*number, miss.remark(&written), at));
                }
            }
        }
        part
    }

    fn find_quotation(&self, span: Range<usize>) -> Part<'a> {
        let text = self.claim.text;
        let quotation = &text[span.clone()];
        let speaker: Vec<Term> = read(&format!("{} {}", &text[..span.start], &text[span.end..])).terms;
        let mut part = Part { span, ..Part::default() };
        for (number, search) in &self.searches {
            match search.page.letters().find(quotation) {
                Some([first, _])
                    if search.names_another(&speaker, first, &search.page.passages[first].reading.terms) =>
                {
                    part.misses.push((*number, Remark::OtherSubject(format!("“{}”", plain(quotation))), Some(first)))
                }
                Some(passages) => part.found.extend(passages.map(|at| (*number, at))),
                None => {
                    part.misses.push((*number, Remark::Misquoted(plain(quotation)), search.related.first().copied()))
                }
            }
        }
        part
    }

    fn operands(&self) -> impl Iterator<Item = Operand> {
        self.parts.iter().filter_map(|part| part.operand)
    }

    /// The values over time in the passage that is most about a change, which the claim need not repeat.
    fn series(&self, fact: &Fact) -> Vec<Operand> {
        let mut series = Vec::new();
        for (number, search) in self.searches.iter().filter(|_| fact.tone.is_rising.is_some()) {
            let is_of_claim = |(at, stated): &(usize, &Fact)| {
                let is_in_time = |year: u16| match &fact.periods[..] {
                    [only] if !only.is_base => year == only.year || year + 1 == only.year,
                    periods => periods.is_empty() || periods.iter().any(|date| date.year == year),
                };
                stated.year().is_some_and(is_in_time)
                    && search.overlap(&fact.about, *at, 0.8) >= crate::subjects::SAME_WORDS
                    && !search.is_about_another(fact, *at, stated)
            };
            let stated = search.related.iter().take(2).flat_map(|at| search.page.facts(*at)).filter(is_of_claim);
            series.extend(stated.filter_map(|(at, stated)| {
                Some(Operand { amount: *stated.amount()?, year: stated.year(), origin: (*number, at) })
            }));
        }
        series.truncate(4);
        series
    }
}

/// Tries arithmetic on each figure that no cited page has.
pub fn derive_missing(supports: &mut [Support]) {
    for index in 0..supports.len() {
        for at in 0..supports[index].parts.len() {
            let (support, part) = (&supports[index], &supports[index].parts[at]);
            let Some(fact) = part.fact.filter(|_| !part.holds() && !part.is_contradicted) else { continue };
            let Some(amount) = fact.amount().filter(|_| !support.searches.is_empty()) else { continue };
            let goal = Goal { fact, cues: &support.claim.reading.cues, is_row: support.claim.is_row };
            let own: Vec<_> = support.operands().take(OPERANDS).collect();
            let derivation = goal.derive(&own).or_else(|| {
                let around = &supports[index.saturating_sub(NEARBY)..supports.len().min(index + NEARBY + 1)];
                let nearby: Vec<_> = around.iter().flat_map(Support::operands).take(OPERANDS).collect();
                let is_cited =
                    |operand: &Operand| support.searches.iter().any(|(number, _)| *number == operand.origin.0);
                let above =
                    supports[..index].iter().rev().take(ROWS_ABOVE).take_while(|row| goal.is_row && row.claim.is_row);
                let column: Vec<_> = above.filter_map(|row| row.parts.get(at)?.operand).collect();
                let pools = [nearby, column].into_iter().filter(|_| amount.has_digits(2)).chain([support.series(fact)]);
                let mut derived = pools.filter_map(|pool| goal.derive(&pool));
                derived.find(|derivation| derivation.operands.iter().any(is_cited))
            });
            let Some(derivation) = derivation else { continue };
            let part = &mut supports[index].parts[at];
            part.found = derivation.operands.iter().map(|operand| operand.origin).collect();
            part.operand =
                part.found.first().map(|origin| Operand { amount: *amount, year: fact.year(), origin: *origin });
            part.working = Some(derivation.working);
        }
    }
}
