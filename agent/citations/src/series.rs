//! The figures of a source that a change or a share may be computed from, which its claim need not repeat.

use std::sync::LazyLock;

use crate::arithmetic::{Goal, Operand};
use crate::reading::{Cue, Fact, Role, Term, read};
use crate::subjects::{SAME_WORDS, Search};

/// How far into a page its leading figures are sought, and how far down a table its years.
const LEAD: usize = 12;
const ROWS: usize = 24;
const POOL: usize = 4;
/// Model-written. "Volumes fell" names no measure, and so means a page's first.
static VAGUE: LazyLock<Vec<Term>> = LazyLock::new(|| read("volume, market, demand, peak, total, domestic").terms);

type Stated<'a> = (usize, &'a Fact);

impl Search<'_> {
    /// Pools of operands for `goal`. `own` were found for the same sentence.
    pub fn series(&self, number: usize, goal: &Goal, own: &[Operand]) -> Vec<Vec<Operand>> {
        let (page, fact) = (self.page, goal.fact);
        let operand = |(at, stated): Stated| {
            Some(Operand { amount: *stated.amount()?, year: stated.year(), origin: (number, at) })
        };
        let mut pools = Vec::new();
        // One end is given, and the other stands beside it in the source.
        for given in own.iter().filter(|given| given.origin.0 == number).take(POOL) {
            let is_share = goal.cues.contains(&Cue::Share) && fact.tone.is_rising.is_none();
            let is_other_end = |(_, stated): &Stated| match is_share {
                true => fact.about.iter().any(|term| term.is_in(&stated.about)),
                false => {
                    fact.tone.is_rising.is_some() && stated.year().zip(given.year).is_some_and(|(a, b)| a + 1 == b)
                }
            };
            let beside = page.facts(given.origin.1).filter(is_other_end).filter_map(operand);
            pools.extend(beside.take(POOL).map(|other| vec![*given, other]));
        }
        if fact.tone.is_rising.is_none() {
            return pools;
        }
        let mut about = fact.about.clone();
        about.retain(|term| !self.is_translated || term.is_measure() || page.has(term));
        let is_vague = !about.is_empty() && about.iter().all(|term| term.is_in(&VAGUE));
        about.retain(|term| !term.is_in(&VAGUE));
        let is_of_claim = |(at, stated): &Stated| {
            stated.amount().is_some()
                && self.bearing(&about, *at) >= SAME_WORDS - 0.01
                && !self.is_about_another(fact, *at, stated)
        };
        let around = self.around(fact);
        let mut lead = (0..page.passages.len().min(LEAD)).filter(|_| is_vague || !about.is_empty());
        let of_passage = |at: usize| -> Vec<Vec<Stated>> {
            if !page.passages[at].is_row {
                return vec![page.facts(at).filter(is_of_claim).collect()];
            }
            let has_measure = about.iter().any(Term::is_measure);
            let is_column = |stated: &Stated| {
                !has_measure || about.iter().any(|term| term.is_measure() && term.is_akin(&stated.1.about))
            };
            let is_in_table = |other: &usize| page.passages[*other].block == page.passages[at].block;
            let rows = (at.saturating_sub(ROWS)..page.passages.len().min(at + ROWS)).filter(is_in_table);
            let cells: Vec<_> = page.facts(at).filter(is_of_claim).filter(is_column).collect();
            let down = cells.first().map(|(_, head)| {
                rows.flat_map(|row| page.facts(row))
                    .filter(|(_, cell)| cell.amount().is_some() && cell.about == head.about)
                    .collect()
            });
            down.into_iter().chain([cells]).collect()
        };
        let first = lead.find(|at| of_passage(*at).into_iter().any(|all| in_time(fact, all).len() > 1));
        let apart = around.iter().take(2).flat_map(|at| page.facts(*at)).filter(is_of_claim).collect();
        let found = around.iter().copied().take(3).chain(first).flat_map(of_passage).chain([apart]);
        pools.extend(found.map(|all| in_time(fact, all).into_iter().filter_map(operand).take(POOL).collect()));
        pools
    }
}

/// Those that are the ends of the change that `claimed` is.
fn in_time<'a>(claimed: &Fact, mut all: Vec<Stated<'a>>) -> Vec<Stated<'a>> {
    let years = || all.iter().filter_map(|(_, stated)| stated.year());
    let latest = years().max();
    let before = years().filter(|year| Some(*year) < latest).max();
    let is_end = |year: u16| match &claimed.periods[..] {
        [] => [latest, before].contains(&Some(year)),
        [only] if only.is_base => year == only.year || Some(year) == latest,
        [only] => year == only.year || year + 1 == only.year,
        periods => periods.iter().any(|date| date.year == year),
    };
    // Without years, only "from" and "to" tell which way it went.
    let value = |role| Some(all.iter().find(|(_, stated)| stated.role == Some(role))?.1.amount()?.number.value);
    let agrees = value(Role::To).zip(value(Role::From)).map(|(to, from)| to > from) == claimed.tone.is_rising;
    all.retain(|(_, stated)| {
        stated.year().map_or(agrees && matches!(stated.role, Some(Role::From | Role::To)), is_end)
    });
    all
}
