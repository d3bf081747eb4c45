//! Decides whether to believe the engine or the file, where they differ about a formula whose inputs have not changed.

use super::Reasons;
use super::engine::{Outcome, Results};
use super::functions::COMPARED;
use super::plan::{self, Need, Planned};
use crate::book::Book;
use crate::formula::Expanded;
use crate::value::Value;

pub fn doubt(formula: &Expanded) -> Option<String> {
    let function = formula.functions.iter().find(|name| !COMPARED.has(name))?;
    Some(format!("{function} may give another result here than in Excel"))
}

/// The formulas whose stored results stand although the engine gives others. Unless `is_final`, one that follows
/// another difference is left out, since that one may explain it.
pub fn disputed(book: &Book, all: &[Planned], results: &Results, doubts: &Reasons, is_final: bool) -> Reasons {
    let (mut disputed, mut differing) = (Reasons::new(), Vec::new());
    for (index, planned) in all.iter().enumerate().filter(|(_, planned)| planned.need == Need::Doubtful) {
        let sheet = &book.sheets[planned.sheet];
        let Outcome::Values(area, values) = results.of(planned.sheet, planned.at) else { continue };
        let Some((at, new)) = area.positions().zip(&values).find(|(at, new)| !sheet.value(*at).agrees_with(new)) else {
            continue;
        };
        differing.push(index);
        let reason = match (sheet.value(at), new) {
            (Value::Empty, _) => None,
            (Value::Number(0.0), _) if book.may_store_zeros => None,
            (stored, Value::Error(name)) if is_also_for_gaps(name) && !matches!(stored, Value::Error(_)) => {
                Some("it gives an error here, though its stored result is not one".into())
            }
            _ => doubts.get(&index).cloned(),
        };
        disputed.extend(reason.map(|reason| (index, reason)));
    }
    if !disputed.is_empty() {
        let (mut dependents, mut readers) = (plan::index(all), Vec::new());
        for index in differing.into_iter().filter(|index| !is_final || !disputed.contains_key(index)) {
            dependents.take(all[index].sheet, all[index].area(), &mut readers);
        }
        plan::downstream(all, &mut dependents, readers).iter().for_each(|index| drop(disputed.remove(index)));
    }
    disputed
}

/// These errors are also what the engine gives for a use that it lacks.
fn is_also_for_gaps(error: &str) -> bool {
    ["#VALUE!", "#REF!", "#NAME?", "#NUM!"].contains(&error)
}
