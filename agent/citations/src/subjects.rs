//! Whether a passage is about what a claim is about.

use crate::claims::Claim;
use crate::facts::periods_differ;
use crate::page::{Page, is_chinese};
use crate::reading::{Class, Clause, Fact, Role, Term, Unit, Value};

/// The share of a claim's terms that a passage needs: with a figure, with only a date, and with neither.
const WITH_FIGURE: f32 = 0.3;
const WITH_DATE: f32 = 0.45;
pub const SAME_WORDS: f32 = 0.6;

/// One claim and one of the pages that it cites.
pub struct Search<'a> {
    pub claim: &'a Claim<'a>,
    pub page: &'a Page<'a>,
    pub related: Vec<usize>,
    pub is_translated: bool,
    /// Whether any page that was read capitalises a term within a sentence.
    pub is_known_name: &'a dyn Fn(&Term) -> bool,
}

impl<'a> Search<'a> {
    pub fn new(claim: &'a Claim<'a>, page: &'a Page<'a>, is_known_name: &'a dyn Fn(&Term) -> bool) -> Self {
        let is_translated = is_chinese(claim.text) != page.is_chinese;
        Self { claim, page, related: page.related(&claim.reading.terms), is_translated, is_known_name }
    }

    /// The share of `terms` that the passage has. One that is only around it counts for `around`.
    pub fn overlap(&self, terms: &[Term], at: usize, around: f32) -> f32 {
        let own = &self.page.passages[at].reading.terms;
        let weight = |term: &Term| match term.is_in(own) {
            true => 1.0,
            false if self.page.sets(at, term) || term.is_in(&self.page.imprint.terms) => around,
            false => 0.0,
        };
        if terms.is_empty() { 1.0 } else { terms.iter().map(weight).sum::<f32>() / terms.len() as f32 }
    }

    /// The overlap for a figure, which may be told from the buyer's side or the seller's.
    pub fn bearing(&self, terms: &[Term], at: usize) -> f32 {
        let own = &self.page.passages[at].reading.terms;
        let as_told = |term: &Term| *own.iter().find(|other| term.kin() == Some(other.id)).unwrap_or(term);
        self.overlap(&terms.iter().map(as_told).collect::<Vec<_>>(), at, 0.8)
    }

    pub fn is_related(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let overlap = self.bearing(&claimed.about, at);
        let Some(amount) = claimed.amount() else {
            let date = claimed.date().unwrap_or_default();
            // A date that opens a sentence is about all of it.
            let is_opening = claimed.about.len() < 2 && self.claim.reading.facts.len() == 1;
            let overlap = if is_opening { overlap.max(self.bearing(&self.claim.reading.terms, at)) } else { overlap };
            let is_telling = date.year > 0 && date.month > 0;
            return overlap >= WITH_DATE
                || self.has_claimed_amount(at, stated)
                || overlap > 0.1 && (self.is_translated || is_telling)
                || self.is_translated && is_telling;
        };
        // The more digits agree, the less likely it is that they do so by chance.
        let is_telling = amount.has_digits(3) || amount.has_digits(2) && amount.unit.is_some();
        // Many things are some per cent, but few are 1.32 million.
        let is_rare = amount.has_digits(3)
            || amount.has_digits(2) && amount.scale.is_some()
            || amount.unit.is_some() && !amount.is(Unit::PERCENT);
        let is_same_year = claimed.year().is_some() && claimed.year() == stated.year();
        match self.is_translated {
            true => {
                overlap > 0.0
                    || is_telling
                    || is_same_year
                    || (is_rare || amount.unit.is_some()) && self.is_sole(claimed)
            }
            false => {
                overlap >= WITH_FIGURE
                    || overlap > 0.1 && (is_telling || is_same_year)
                    || amount.has_digits(3) && is_same_year
                    || is_rare && self.is_sole(claimed)
            }
        }
    }

    pub fn is_about_another(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        self.names_another(&claimed.about, at, &stated.about)
            || self.measures_another(claimed, at, stated)
            || self.has_rival(claimed, at, stated)
    }

    /// Each side names something that the other does not.
    pub fn names_another(&self, ours: &[Term], at: usize, theirs: &[Term]) -> bool {
        let is_name = |term: &&Term| match term.class {
            Class::Place => true,
            Class::Name => !self.is_translated,
            Class::Opening => !self.is_translated && (self.is_known_name)(term),
            _ => false,
        };
        // A first word may be a name that no page has, if it is all that sets the claim apart.
        let is_swapped = |term: &Term| {
            term.class == Class::Opening
                && !self.is_translated
                && ours.iter().any(|other| other.class == Class::Plain)
                && ours.iter().all(|other| other == term || other.is_in(theirs))
        };
        let mut names = ours
            .iter()
            .filter(|term| is_name(term) || is_swapped(term))
            .filter(|term| !term.is_in(&self.page.imprint.terms))
            .peekable();
        names.peek().is_some()
            && names.all(|name| !name.is_in(theirs) && !self.page.sets(at, name))
            && theirs.iter().filter(is_name).any(|name| !name.is_in(&self.claim.reading.terms))
    }

    /// Profit is not revenue.
    fn measures_another(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let is_metric = |term: &&Term| term.class == Class::Metric;
        let (ours, theirs) = (claimed.about.iter().filter(is_metric), stated.about.iter().filter(is_metric));
        let caption = self.page.passages[at].caption.map(|at| &self.page.passages[at].reading.terms[..]);
        ours.clone().next().is_some()
            && !claimed.is_measure_assumed
            && theirs.clone().next().is_some()
            && !ours.into_iter().any(|term| term.is_akin(&stated.about) || term.is_in(caption.unwrap_or_default()))
    }

    /// Whether the page gives another value for just what the claim is about.
    fn has_rival(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let page = self.page;
        let passage = &page.passages[at];
        let heading = passage.heading.map_or(&[][..], |at| &page.passages[at].reading.terms);
        let mut others = self.related.iter().chain([&at]).flat_map(|other| page.facts(*other));
        others.any(|(other, rival)| {
            let is_alike = match (&stated.value, &rival.value) {
                (Value::Amount(ours), Value::Amount(theirs)) => {
                    ours.is_same_kind(theirs) && ours.number != theirs.number
                }
                (Value::Date(ours), Value::Date(theirs)) => ours.contradicts(*theirs) && !theirs.is_base,
                _ => false,
            };
            // In "expected to grow from 5 to 8" the verb is the end's, which is no rival of the start.
            let is_end = |end: &Fact| {
                end.role == Some(Role::To)
                    && end.amount().zip(rival.amount()).is_some_and(|(ours, theirs)| ours.admits(theirs.number.value))
            };
            let is_start = claimed.role == Some(Role::From) && self.claim.reading.facts.iter().any(is_end);
            if !is_alike || is_start || periods_differ(claimed, rival) {
                return false;
            }
            let gained: Vec<_> =
                claimed.about.iter().filter(|term| term.is_in(&rival.about) && !term.is_akin(&stated.about)).collect();
            let is_foreign = |term: &&Term| !term.is_in(&claimed.about) && !term.is_in(&rival.about);
            let foreign: Vec<_> = stated.about.iter().filter(is_foreign).collect();
            // A subject is named once: at the start of a sentence, or for an event in the sentence beside it.
            let subject = &stated.about[..stated.about.iter().position(|term| is_foreign(&term)).unwrap_or(0)];
            let is_shared = |term: &Term| match other == at {
                true => rival.span.start > stated.span.start && term.is_in(subject),
                false => rival.date().is_some() && claimed.about.last() != Some(term) && page.sets(other, term),
            };
            let is_rivals = |term: &&Term| term.is_in(&rival.about) || term.class == Class::Plain && is_shared(term);
            let lost = claimed.about.iter().filter(|term| term.is_in(&stated.about) && !is_rivals(term));
            if gained.len() <= lost.count() * 2 || foreign.is_empty() {
                return false;
            }
            // Values side by side differ in just the words that tell them apart. Distant ones differ in any way.
            let is_new = |term: &&Term| !term.is_in(heading) && !term.is_in(&page.title.terms);
            let is_renamed = [&gained, &foreign].iter().all(|terms| terms.iter().any(|term| term.is_name()));
            let tenths = claimed.about.iter().filter(is_rivals).count() * 10 / claimed.about.len();
            passage.is_row && page.passages[other].block == passage.block
                || other == at && (is_renamed || tenths >= 5)
                || gained.iter().any(is_new) && (is_renamed || tenths >= 8)
        })
    }

    /// The passage that has the most of `terms`, and its share of them.
    pub fn closest(&self, terms: &[Term]) -> Option<(usize, f32)> {
        let scored = self.related.iter().rev().map(|at| (*at, self.overlap(terms, *at, 0.6)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether a clause of the claim denies or reverses the clause of the passage that is most like it.
    pub fn is_contradicted(&self, clauses: &[Clause], at: usize) -> bool {
        clauses.iter().take(32).any(|ours| {
            let shared = |theirs: &Clause| ours.terms.iter().filter(|term| term.is_in(&theirs.terms)).count();
            let all = self.page.passages[at].reading.clauses.iter().take(64);
            // The subject may stand in a clause of its own, so a tie goes to the later one.
            all.clone().max_by_key(|theirs| shared(theirs)).is_some_and(|theirs| {
                // "A tried it, but none made a profit" denies in a clause of its own.
                let is_new = |term: &&Term| term.is_in(&ours.terms) && !term.is_in(&theirs.terms);
                let denies = |other: &Clause| other.tone.is_denied && other.terms.iter().filter(is_new).count() > 1;
                if ours.tone.is_denied && all.clone().any(denies) {
                    return false;
                }
                let is_reversed = ours.tone.is_rising.zip(theirs.tone.is_rising).is_some_and(|(a, b)| a != b);
                shared(theirs) * 2 >= ours.terms.len().max(1)
                    && (ours.tone.is_denied != theirs.tone.is_denied) != is_reversed
            })
        })
    }
}
