//! Which cited figures a computed one may draw on.

use crate::arithmetic::{Derivation, Goal, Operand};
use crate::reading::{Cue, Role};
use crate::support::{Part, Support};
use crate::tables::Tables;

/// How many claims on each side, and how many figures in all, a computed figure may draw on.
const NEARBY: usize = 2;
const ROWS_ABOVE: usize = 12;
const OPERANDS: usize = 12;

/// Tries arithmetic on each figure that no cited page has.
pub fn derive_missing(supports: &mut [Support]) {
    let tables = Tables::new(supports);
    for index in 0..supports.len() {
        for at in 0..supports[index].parts.len() {
            let (support, part) = (&supports[index], &supports[index].parts[at]);
            let Some(fact) = part.fact.filter(|_| !part.holds() && !part.is_contradicted) else { continue };
            let Some(amount) = fact.amount().filter(|_| !support.searches.is_empty()) else { continue };
            let goal = Goal { fact, cues: &support.claim.reading.cues, is_row: support.claim.is_row };
            let cited: Vec<_> = support.searches.iter().map(|(number, _)| *number).collect();
            let own: Vec<_> = support.operands().take(OPERANDS).collect();
            let derivation = goal.derive(&own).or_else(|| unannounced(&goal, &own, support)).or_else(|| {
                let around = &supports[index.saturating_sub(NEARBY)..supports.len().min(index + NEARBY + 1)];
                let nearby: Vec<_> = around.iter().flat_map(Support::operands).take(OPERANDS).collect();
                let above =
                    supports[..index].iter().rev().take(ROWS_ABOVE).take_while(|row| goal.is_row && row.claim.is_row);
                let column: Vec<_> = above.filter_map(|row| row.parts.get(at)?.operand).collect();
                let series = support.searches.iter().flat_map(|(number, search)| search.series(*number, &goal, &own));
                let pools = [nearby, column].into_iter().filter(|_| amount.has_digits(2)).chain(series);
                let mut derived = pools.filter_map(|pool| goal.derive(&pool));
                derived.find(|derivation| derivation.operands.iter().any(|operand| cited.contains(&operand.origin.0)))
            });
            let Some(derivation) = derivation.or_else(|| tables.derive(&goal, &cited)) else { continue };
            let part = &mut supports[index].parts[at];
            part.found = derivation.operands.iter().map(|operand| operand.origin).collect();
            part.operand =
                part.found.first().map(|origin| Operand { amount: *amount, year: fact.year(), origin: *origin });
            part.working = Some(derivation.working);
        }
    }
}

/// Few figures in one sentence seldom give an exact result by chance, so no word need name the operation.
fn unannounced(goal: &Goal, own: &[Operand], support: &Support) -> Option<Derivation> {
    let amount = goal.fact.amount()?;
    // "From 18 to 12" announces a change between just those two, and in that order.
    let end = |part: &Part, role| part.operand.filter(|_| part.fact.is_some_and(|fact| fact.role == Some(role)));
    let ends = |pair: &[Part]| end(&pair[0], Role::From).zip(end(&pair[1], Role::To));
    let spans: Vec<_> = support.parts.windows(2).filter_map(ends).collect();
    let is_telling =
        own.len() == 2 && amount.has_digits(2) && spans.is_empty() || own.len() <= 4 && amount.has_digits(3);
    let any = Goal { cues: &[Cue::Sum, Cue::Gap, Cue::Each, Cue::Product], ..*goal };
    let change = Goal { cues: &[Cue::Gap], ..*goal };
    (spans.into_iter().find_map(|(from, to)| change.derive_change(from, to)))
        .or_else(|| is_telling.then(|| any.derive(own))?)
        .or_else(|| own.iter().filter(|_| own.len() <= 2).find_map(|part| goal.remainder(part)))
}
