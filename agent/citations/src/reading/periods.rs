//! Which of a sentence's dates each of its amounts belongs to.

use std::ops::Range;

use super::{Date, Fact, Role, Unit};

const MOST: usize = 4;

/// The part of a clause between words such as "from" and "to".
#[derive(Default)]
pub struct Stretch {
    pub facts: Range<usize>,
    /// It says "a year earlier".
    pub is_earlier: bool,
    pub has_words: bool,
}

pub fn assign(facts: &mut [Fact], stretches: &[Stretch], is_respective: bool) {
    let dates_in = |facts: &[Fact]| facts.iter().filter_map(Fact::date).take(MOST).collect::<Vec<_>>();
    let has_amount = |facts: &[Fact]| facts.iter().any(|fact| fact.amount().is_some());
    let all = dates_in(facts);
    if is_respective && all.len() > 1 {
        if facts.len() == all.len() * 2 {
            let amounts = facts.iter_mut().filter(|fact| fact.amount().is_some());
            amounts.zip(all).for_each(|(fact, date)| fact.periods = vec![Date { is_base: false, ..date }]);
        }
        return;
    }
    let (mut carried, mut bases) = (Vec::<Date>::new(), Vec::new());
    for (index, stretch) in stretches.iter().enumerate() {
        let (compared, mut own): (Vec<_>, Vec<_>) =
            dates_in(&facts[stretch.facts.clone()]).into_iter().partition(|date| date.is_base);
        let has_amounts = has_amount(&facts[stretch.facts.clone()]);
        if !compared.is_empty() {
            bases = compared;
        }
        // "Founded in 1998, it has 300 staff" does not date the staff, and "up from 5 in 2024" dates nothing after it.
        let is_aside = facts[stretch.facts.clone()].iter().any(|fact| fact.role == Some(Role::From));
        let carries = if has_amounts { !is_aside } else { !stretch.has_words };
        if carries && !own.is_empty() {
            carried.clone_from(&own);
        }
        if own.is_empty() {
            own.clone_from(&carried);
        }
        // In "48,300 containers and 900 ships in 2025" the date comes last.
        let next = stretches[index + 1..].iter().take(MOST).find(|next| !next.facts.is_empty());
        if let Some(next) = next.filter(|next| own.is_empty() && !next.has_words) {
            let later = &facts[next.facts.clone()];
            let kind = |facts: &[Fact]| facts.iter().find_map(|fact| fact.amount().copied());
            let is_rival =
                kind(later).zip(kind(&facts[stretch.facts.clone()])).is_some_and(|(a, b)| a.is_same_kind(&b));
            if !is_rival && later.iter().all(|fact| fact.role != Some(Role::From)) {
                own = dates_in(later).into_iter().filter(|date| !date.is_base).collect();
            }
        }
        // So does the span in "grew 40% between 2020 and 2025".
        if let Some([from, to]) = facts.get(stretch.facts.end..stretch.facts.end + 2).filter(|_| has_amounts)
            && let (Some(Role::From), Some(from), Some(to)) = (from.role, from.date(), to.date())
            && own.is_empty()
        {
            (own, bases) = (vec![to], vec![from]);
        }
        for fact in facts[stretch.facts.clone()].iter_mut() {
            let Some(amount) = fact.amount() else { continue };
            let is_change = amount.unit.is_some_and(Unit::is_relative) && fact.role != Some(Role::From);
            fact.periods = match (own == carried, stretch.is_earlier) {
                (true, true) if !(is_change && fact.tone.is_rising.is_some()) => {
                    own.iter().map(|date| Date { year: date.year.saturating_sub(1), ..*date }).collect()
                }
                (true, false) if fact.role == Some(Role::From) => Vec::new(),
                _ => own.clone(),
            };
            fact.periods.extend(&bases);
        }
        if has_amounts {
            bases.clear();
        }
    }
}
