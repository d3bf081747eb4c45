//! The passage that is most about a figure's subject, whatever value it gives.

use crate::facts::periods_differ;
use crate::reading::{Class, Fact, Term};
use crate::subjects::Search;

/// How many of a claim's amounts, and how many places for each, are tried for its dates.
const BESIDE: usize = 8;

impl Search<'_> {
    /// The passages about `claimed`, then those about its whole claim. No heading is among them.
    pub fn around(&self, claimed: &Fact) -> Vec<usize> {
        let mut all = self.page.related(&claimed.about);
        let more: Vec<_> = self.related.iter().filter(|at| !all.contains(at)).collect();
        all.extend(more);
        all.retain(|at| !self.page.is_heading(*at));
        all
    }

    /// What the model should read when the page lacks `claimed`: best of all, a like figure for its subject.
    pub fn nearest(&self, claimed: &Fact) -> Option<usize> {
        let around = self.around(claimed);
        let facts = around.iter().flat_map(|at| self.page.facts(*at));
        let like = facts.filter(|(_, stated)| is_like(claimed, stated) && shared(claimed, stated).next().is_some());
        let closeness = |stated: &Fact| {
            shared(claimed, stated).map(|term| 1 + usize::from(term.is_in(&stated.about))).sum::<usize>()
        };
        let best = like.min_by_key(|(_, stated)| std::cmp::Reverse(closeness(stated)));
        best.map(|(at, _)| at).or(around.first().copied())
    }

    /// Whether `stated` has nothing of what `claimed` is about, while another value of its kind has.
    pub fn is_outdone(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let own = &self.page.passages[at].reading.terms;
        let is_met = |term: &Term| term.is_akin(own) || term.is_akin(&stated.about);
        if claimed.amount().is_none() || claimed.about.iter().any(is_met) {
            return false;
        }
        let is_claimed = |rival: &Fact| {
            let mut ours = self.claim.reading.facts.iter().filter_map(Fact::amount);
            rival.amount().is_some_and(|theirs| ours.any(|ours| ours.admits(theirs.number.value)))
        };
        self.around(claimed).into_iter().flat_map(|other| self.page.facts(other)).any(|(_, rival)| {
            let weight = |term: &Term| if term.is_measure() { 2 } else { usize::from(term.class != Class::Place) };
            is_like(claimed, rival)
                && !periods_differ(claimed, rival)
                && !is_claimed(rival)
                && shared(claimed, rival).map(weight).sum::<usize>() >= 2
        })
    }

    /// The passages that have one of the claim's amounts, whatever their words.
    pub fn beside_amounts(&self) -> impl Iterator<Item = usize> {
        let amounts = self.claim.reading.facts.iter().filter_map(Fact::amount).take(BESIDE);
        amounts.flat_map(|amount| self.page.near_in_value(amount).into_iter().take(BESIDE).map(|(at, _)| at))
    }

    /// Whether `stated` is the date of an amount that the claim has too.
    pub fn has_claimed_amount(&self, at: usize, stated: &Fact) -> bool {
        let ours = || self.claim.reading.facts.iter().filter_map(Fact::amount).filter(|ours| ours.has_digits(2));
        let dated = self.page.facts(at).filter(|(_, fact)| stated.date().is_some_and(|it| fact.periods.contains(&it)));
        let mut theirs = dated.filter_map(|(_, fact)| fact.amount());
        theirs.any(|theirs| ours().any(|ours| ours.is_same_kind(theirs) && ours.admits(theirs.number.value)))
    }

    /// Whether the page has this value only once, so that the claim can mean no other.
    pub fn is_sole(&self, claimed: &Fact) -> bool {
        claimed.amount().is_some_and(|amount| {
            let mut near = self.page.near_in_value(amount);
            near.retain(|(_, stated)| is_like(claimed, stated));
            near.iter().all(|(_, stated)| std::ptr::eq(*stated, near[0].1))
        })
    }
}

fn is_like(claimed: &Fact, stated: &Fact) -> bool {
    match (claimed.amount(), stated.amount()) {
        (Some(ours), Some(theirs)) => ours.is_same_kind(theirs),
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    }
}

fn shared<'a>(claimed: &'a Fact, stated: &'a Fact) -> impl Iterator<Item = &'a Term> {
    claimed.about.iter().filter(|term| term.is_akin(&stated.about))
}
