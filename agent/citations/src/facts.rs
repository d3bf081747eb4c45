//! Finding one of a claim's figures or dates in a page.

use crate::Remark;
use crate::page::Page;
use crate::reading::{Amount, Class, Date, Fact, Hedge, Role, Unit, Value};
use crate::subjects::Search;

/// Why a fact of the page that has the right number is still not the claim's. Later ones came closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miss {
    Absent,
    OtherUnit,
    Unrelated,
    OtherSubject,
    OtherPeriod,
    Opposite,
}

impl Miss {
    pub fn remark(self, figure: &str) -> Remark {
        let figure = figure.into();
        match self {
            Self::Absent => Remark::Absent(figure),
            Self::OtherUnit => Remark::OtherUnit(figure),
            Self::Unrelated | Self::OtherSubject => Remark::OtherSubject(figure),
            Self::OtherPeriod => Remark::OtherPeriod(figure),
            Self::Opposite => Remark::Opposite,
        }
    }
}

impl<'a> Search<'a> {
    /// The passage and the fact that support `claimed`, or the nearest miss and its passage.
    pub fn find(&self, claimed: &Fact) -> Result<(usize, &'a Fact), (Miss, Option<usize>)> {
        let page = self.page;
        let mut candidates: Vec<_> = self.related.iter().flat_map(|at| page.facts(*at)).collect();
        if claimed.date().is_some() {
            candidates.extend(page.related(&claimed.about).into_iter().flat_map(|at| page.facts(at)));
            candidates.extend(self.beside_amounts().flat_map(|at| page.facts(at)));
        }
        candidates.extend(claimed.amount().map(|amount| page.near_in_value(amount)).unwrap_or_default());
        let dated = claimed.date().map_or(&[][..], |date| page.of_month(date));
        candidates.extend(dated.iter().flat_map(|at| page.facts(*at)));
        candidates.retain(|(at, stated)| match (&claimed.value, &stated.value) {
            (Value::Amount(ours), Value::Amount(theirs)) => has_number(ours, theirs),
            (Value::Date(ours), Value::Date(theirs)) => states(page, *at, *theirs, *ours),
            _ => false,
        });
        let shared = |stated: &Fact| claimed.about.iter().filter(|term| term.is_in(&stated.about)).count();
        candidates.sort_by_cached_key(|(_, stated)| std::cmp::Reverse(shared(stated)));
        let mut nearest = (Miss::Absent, None);
        candidates.truncate(24);
        for &(at, stated) in &candidates {
            match self.miss(claimed, at, stated) {
                None => return Ok((at, stated)),
                Some(miss) if miss > nearest.0 => nearest = (miss, Some(at)),
                Some(_) => {}
            }
        }
        let (miss, at) = nearest;
        let is_unopposed = |(at, stated): &(usize, &Fact)| {
            self.may_be_reworded(claimed, stated)
                && !self.has_other_unit(claimed, *at, stated)
                && self.objection(claimed, *at, stated).is_none()
        };
        if miss == Miss::Unrelated
            && let Some(found) = candidates.into_iter().find(is_unopposed)
        {
            return Ok(found);
        }
        let is_astray = matches!(miss, Miss::Absent | Miss::Unrelated | Miss::OtherSubject);
        Err((miss, is_astray.then(|| self.nearest(claimed)).flatten().or(at)))
    }

    fn miss(&self, claimed: &Fact, at: usize, stated: &Fact) -> Option<Miss> {
        if self.has_other_unit(claimed, at, stated) {
            Some(Miss::OtherUnit)
        } else if !self.is_related(claimed, at, stated) || self.takes_level_for_change(claimed, at, stated) {
            Some(Miss::Unrelated)
        } else {
            self.objection(claimed, at, stated)
        }
    }

    fn has_other_unit(&self, claimed: &Fact, at: usize, stated: &Fact) -> bool {
        let (Some(ours), Some(theirs)) = (claimed.amount(), stated.amount()) else { return false };
        // Two unknown nouns may be one thing, as doses are jabs, unless the page counts ours apart.
        let is_counted_apart = || {
            let facts = self.around(claimed).into_iter().flat_map(|other| self.page.facts(other));
            facts.filter_map(|(_, other)| other.amount()).any(|other| other.noun == ours.noun)
        };
        !has_unit(ours, theirs, self.page.passages[at].is_row)
            || claimed.tone.per.zip(stated.tone.per).is_some_and(|(ours, theirs)| ours != theirs)
            || counts_another(ours, theirs, stated)
            || has_other_noun(ours, theirs, stated) && (theirs.counts.is_some() || is_counted_apart())
    }

    /// What shows that `stated` is not what `claimed` says.
    fn objection(&self, claimed: &Fact, at: usize, stated: &Fact) -> Option<Miss> {
        if self.is_about_another(claimed, at, stated) || self.is_outdone(claimed, at, stated) {
            Some(Miss::OtherSubject)
        } else if !has_period(self.page, claimed, at, stated) {
            Some(Miss::OtherPeriod)
        } else {
            (is_opposite(claimed, stated) || moved_otherwise(self.page, claimed, at, stated)).then_some(Miss::Opposite)
        }
    }
}

fn has_number(claimed: &Amount, stated: &Amount) -> bool {
    let is_convertible = claimed.unit.zip(stated.unit).is_some_and(|(ours, theirs)| ours.is_like(theirs));
    let factor = if is_convertible { stated.factor() / claimed.factor() } else { 1.0 };
    // "A third" is stated loosely, and so may be matched loosely from either side.
    let is_fraction = stated.number.is_spelled && stated.is(Unit::PERCENT) && stated.admits(claimed.number.value);
    stated.values().any(|value| claimed.admits(value * factor)) || is_fraction && claimed.hedge.is_some()
}

fn has_unit(claimed: &Amount, stated: &Amount, is_row: bool) -> bool {
    match (claimed.unit, stated.unit) {
        (Some(unit), None) => {
            !unit.is_relative() && stated.counts.is_none() && (is_row || stated.number.other.is_some())
        }
        (None, Some(unit)) => !unit.is_relative() && claimed.counts.is_none(),
        _ => claimed.is_same_kind(stated),
    }
}

/// What is counted may stand before its number, or only in the clause before.
fn counts_another(ours: &Amount, theirs: &Amount, stated: &Fact) -> bool {
    let mut counted = stated.about.iter().filter(|term| term.class == Class::Counted).peekable();
    ours.counts
        .is_some_and(|ours| theirs.unit.is_none() && counted.peek().is_some() && counted.all(|term| term.id != ours))
}

pub fn has_other_noun(ours: &Amount, theirs: &Amount, stated: &Fact) -> bool {
    let is_foreign = |noun| theirs.noun.is_some() && stated.about.iter().all(|term| term.id != noun);
    ours.counts.is_none() && ours.noun.is_some_and(is_foreign)
}

/// A day or a quarter may take its year from the text around it.
fn states(page: &Page, at: usize, stated: Date, claimed: Date) -> bool {
    let around = || page.setting(at).flat_map(|reading| reading.dates().take(16)).chain(page.distant_dates(at));
    stated.states(claimed)
        || stated.year == 0
            && Date { year: claimed.year, ..stated }.states(claimed)
            && (claimed.month > 0 || claimed.part > 0)
            && around().any(|date| date.year == claimed.year)
}

pub fn periods_differ(ours: &Fact, theirs: &Fact) -> bool {
    let firm = |fact: &Fact| fact.periods.iter().copied().filter(|date| !date.is_base).collect::<Vec<_>>();
    let (ours, theirs) = (firm(ours), firm(theirs));
    // A quarter's figure is not the year's.
    let differs = |our: &Date, their: &Date| our.contradicts(*their) || their.part > 0 && our.part + our.month == 0;
    !ours.is_empty() && !theirs.is_empty() && ours.iter().all(|our| theirs.iter().all(|their| differs(our, their)))
}

fn has_period(page: &Page, claimed: &Fact, at: usize, stated: &Fact) -> bool {
    let mut known: Vec<_> = page.setting(at).flat_map(|reading| reading.dates().take(16)).collect();
    known.extend(&stated.periods);
    let own = &page.passages[at].reading.facts;
    let is_compared = |date: &Date| date.is_base || own.iter().take(64).any(|other| other.periods.contains(date));
    if stated.year().is_none() && known.iter().all(|date| date.year == 0 || is_compared(date)) {
        known.extend(page.distant_dates(at));
    }
    // "One in six" compares nothing, so a year that it is said to follow must be in the page.
    let is_change = claimed.tone.is_rising.is_some() || claimed.amount().is_some_and(|it| !it.number.is_spelled);
    let is_known = |claimed: &Date| {
        // "Up 5% on 2024" is what a page about 2025 means by "up 5%".
        known.iter().any(|date| {
            states(page, at, *date, *claimed) || is_change && claimed.is_base && date.year == claimed.year + 1
        })
    };
    // In "It was 39, and in 2024 it was 35" the year is taken.
    let is_taken = |(_, other): (usize, &Fact)| {
        let is_alike =
            other.amount().zip(stated.amount()).is_some_and(|(a, b)| a.is_same_kind(b) && a.number != b.number);
        is_alike && other.year() == claimed.year() && other.about.iter().all(|term| term.is_in(&stated.about))
    };
    let is_anothers = stated.year().is_none() && claimed.year().is_some() && page.facts(at).any(is_taken);
    !is_anothers && !periods_differ(claimed, stated) && claimed.periods.iter().all(is_known)
}

/// "Rose to 612", where the passage has 655 for the year before.
fn moved_otherwise(page: &Page, claimed: &Fact, at: usize, stated: &Fact) -> bool {
    let (Some(is_rising), Some(Role::To), Some(now)) = (claimed.tone.is_rising, claimed.role, stated.amount()) else {
        return false;
    };
    let is_before =
        |other: &&Fact| other.about == stated.about && other.year().is_some_and(|year| Some(year + 1) == stated.year());
    let mut before = page.facts(at).map(|(_, other)| other).filter(is_before).filter_map(Fact::amount);
    let has_no_base = claimed.periods.iter().all(|date| !date.is_base);
    has_no_base && before.any(|then| then.unit == now.unit && (now.number.value > then.number.value) != is_rising)
}

fn is_opposite(claimed: &Fact, stated: &Fact) -> bool {
    let hedges = [claimed, stated].map(|fact| fact.amount().and_then(|amount| amount.hedge));
    let is_equal =
        claimed.amount().map(|amount| amount.number.value) == stated.amount().map(|amount| amount.number.value);
    let is_other_side = matches!(
        hedges,
        [Some(Hedge::Over), Some(Hedge::Under | Hedge::Nearly)]
            | [Some(Hedge::Under | Hedge::Nearly), Some(Hedge::Over)]
    );
    let is_dated = claimed.year().is_some() && claimed.year() == stated.year();
    let is_other_role = match (claimed.role, stated.role) {
        // The "by" of "used by 55%" is no change.
        (Some(Role::By), Some(Role::To)) => claimed.tone.is_rising.is_some(),
        (Some(Role::To), Some(Role::By)) => stated.tone.is_rising.is_some(),
        (Some(Role::From), Some(Role::To)) | (Some(Role::To), Some(Role::From)) => !is_dated,
        _ => false,
    };
    let is_reversed = claimed.tone.is_rising.zip(stated.tone.is_rising).is_some_and(|(ours, theirs)| ours != theirs);
    let denies = |one: &Fact, other: &Fact| {
        let is_same_matter = one.denied.is_empty() || one.denied.iter().any(|term| term.is_akin(&other.about));
        one.tone.is_denied && !other.tone.is_denied && is_same_matter
    };
    denies(claimed, stated)
        || denies(stated, claimed)
        || claimed.amount().is_some() && (is_reversed || is_other_role || is_other_side && is_equal)
}
