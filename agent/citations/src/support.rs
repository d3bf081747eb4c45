//! Where each figure, date and quotation of a claim was found, among the pages that it cites.

use std::ops::Range;

use crate::Remark;
use crate::arithmetic::Operand;
use crate::asides::is_advice;
use crate::claims::{Claim, plain};
use crate::facts::Miss;
use crate::quotations;
use crate::reading::{Date, Fact, Term, read};
use crate::subjects::Search;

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
    pub operand: Option<Operand>,
    /// Its number was found, but no word shows that the passage is about the same thing.
    pub is_bare: bool,
    /// A page has it, and says the opposite.
    pub is_contradicted: bool,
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
                && (claim.is_row || !is_advice(claim.text, &fact.span))
                && !fact.date().is_some_and(|date| periods.contains(&date))
                && !quoted.iter().any(|span| span.contains(&fact.span.start))
        };
        support.parts = facts.iter().filter(is_tested).map(|fact| support.find_fact(fact)).collect();
        support.date_by_figures();
        let quotations: Vec<_> = quoted.iter().map(|span| support.find_quotation(span.clone())).collect();
        support.parts.splice(0..0, quotations);
        support
    }

    fn find_fact(&self, fact: &'a Fact) -> Part<'a> {
        let mut part = Part { span: fact.span.clone(), fact: Some(fact), ..Part::default() };
        let written = plain(&self.claim.text[fact.span.clone()]);
        // A short figure turns up by chance, so only the marks of its own clause may answer for it.
        let is_short = fact.amount().is_some_and(|amount| !amount.has_digits(3));
        let own = self.claim.stretches().into_iter().find(|(_, stretch)| stretch.contains(&fact.span.start));
        let is_own =
            |number| own.as_ref().is_none_or(|(marks, _)| marks.iter().any(|mark| mark.numbers.contains(number)));
        for (number, search) in self.searches.iter().filter(|(number, _)| !is_short || is_own(number)) {
            match search.find(fact) {
                Ok((at, stated)) => {
                    part.found.push((*number, at));
                    part.is_bare |= search.is_bare(fact, at, stated);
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
                    let nearest = search.related.iter().copied().find(|at| !search.page.is_heading(*at));
                    part.misses.push((*number, Remark::Misquoted(plain(quotation)), nearest))
                }
            }
        }
        part
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        self.parts.iter().filter_map(|part| part.operand)
    }

    /// A year that stands apart, as in "it grew in 2024, from 5 to 6", is the year of the figures.
    fn date_by_figures(&mut self) {
        let operands: Vec<_> = self.operands().collect();
        for part in self.parts.iter_mut().filter(|part| !part.holds() && !part.is_contradicted) {
            let date = part.fact.filter(|fact| fact.tone.is_rising.is_some()).and_then(Fact::date);
            let year = date.filter(|date| date.month + date.part == 0).map(|date| date.year);
            let latest = operands.iter().filter(|operand| operand.year.is_some()).max_by_key(|operand| operand.year);
            part.found.extend(latest.filter(|operand| operand.year == year).map(|operand| operand.origin));
        }
    }
}
