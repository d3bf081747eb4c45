//! Figures that a source has under other words, which are no evidence of another subject.

use crate::facts::has_other_noun;
use crate::reading::{Cue, Fact, Role, Unit};
use crate::subjects::Search;

impl Search<'_> {
    /// Whether only the number and the unit show that `stated` is what `claimed` means.
    pub fn is_bare(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let is_renamed = claimed.amount().zip(stated.amount()).is_some_and(|(a, b)| has_other_noun(a, b, stated));
        self.is_translated
            || is_renamed
            || self.bearing(&claimed.about, at) == 0.0
            || !self.is_related(claimed, at, stated)
            || claimed.tone.is_denied != stated.tone.is_denied
    }

    /// Whether `stated` may be `claimed`, though their words do not show it.
    pub fn may_be_reworded(&self, claimed: &Fact, stated: &Fact) -> bool {
        let (Some(ours), Some(theirs)) = (claimed.amount(), stated.amount()) else { return false };
        // A bare digit is on any page, and a cell's percentage has too few words to be told from another.
        let is_telling =
            if ours.is(Unit::PERCENT) { !self.claim.is_row } else { ours.unit.is_some() || ours.has_digits(2) };
        is_telling && ours.is_same_kind(theirs) && (!is_change(claimed) || is_change(stated))
    }

    /// "Fell 46%", where the page has a share of 46% and little else of the claim.
    pub fn takes_level_for_change(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let passage = &self.page.passages[at];
        let tells_of_change = passage.is_row
            || passage.reading.cues.contains(&Cue::Gap)
            || stated.tone.is_rising.is_some()
            || stated.role == Some(Role::By);
        claimed.role == Some(Role::By) && is_change(claimed) && !tells_of_change && self.is_bare(claimed, at, stated)
    }
}

/// A percentage by which something rose or fell.
fn is_change(fact: &Fact) -> bool {
    fact.amount().is_some_and(|amount| amount.is(Unit::PERCENT))
        && fact.tone.is_rising.is_some()
        && !matches!(fact.role, Some(Role::From | Role::To))
}
