//! Keeps stored results in step with their inputs.

mod criteria;
mod dependents;
mod engine;
mod functions;
mod lookups;
mod mend;
mod plan;
mod syntax;
mod trust;
mod typed;

use std::collections::{BTreeMap, BTreeSet};

use deskhand_office_core::error::{Error, Result};

pub use syntax::stored_function_name;
pub use typed::{checked_formula, store_typed_formulas};

use crate::address::{Area, Position};
use crate::book::{Book, Sheet};
use crate::value::Value;
use engine::{Inputs, Outcome, Results, Shape};
use lookups::Vectors;
use mend::Mender;
use plan::{Need, Planned, READS_ANYWHERE};
use syntax::{Syntax, Unreadable};

/// A spill that grows can reach the inputs of further formulas, which may spill in their turn.
const MOST_ROUNDS: usize = 10;
/// Each computes the workbook once more.
const MOST_DISPUTES: usize = 3;
/// The errors that a file can hold as such. Excel stores newer ones as `#VALUE!`.
const CLASSIC_ERRORS: [&str; 7] = ["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"];

pub type Place = (usize, Position);
/// By the index of a formula in the plan.
type Reasons = BTreeMap<usize, String>;

#[derive(Default)]
pub struct Calculation {
    /// The result that each cell had before it got another.
    pub replaced: BTreeMap<Place, Value>,
    /// The formulas that were computed and gave an error.
    pub errors: BTreeMap<Place, String>,
    /// Those that could not be computed, and why.
    pub failures: BTreeMap<Place, String>,
    /// Those that got a new result of which Excel's might differ, and why.
    pub unconfirmed: BTreeMap<Place, String>,
    /// The new formulas among the failures, which give a function too many or too few arguments.
    pub malformed: BTreeSet<Place>,
    /// For each sheet, how many of its changes have been dealt with.
    handled: BTreeMap<usize, usize>,
}

impl Calculation {
    /// Computes what has been affected since the last call.
    pub fn run(&mut self, book: &mut Book) -> Result<()> {
        let unhandled = book.sheets.iter().enumerate().flat_map(|(index, sheet)| {
            sheet.changes[self.handled.get(&index).copied().unwrap_or(0)..].iter().map(move |area| (index, *area))
        });
        let mut changes: Vec<_> = unhandled.collect();
        for _ in 0..MOST_ROUNDS {
            changes = self.round(book, &changes)?;
            book.doubts_results = false;
            if changes.is_empty() {
                self.handled = book.sheets.iter().map(|sheet| sheet.changes.len()).enumerate().collect();
                return Ok(());
            }
        }
        Err(Error::new("the spilled ranges keep changing one another's size", "Make them depend on one another less"))
    }

    /// Returns the areas that spills have newly taken.
    fn round(&mut self, book: &mut Book, changes: &[(usize, Area)]) -> Result<Vec<(usize, Area)>> {
        let mut all = plan::plan(book, changes);
        if all.iter().all(|planned| planned.need == Need::None) {
            return Ok(Vec::new());
        }
        let (mut failures, mut doubts) = (BTreeMap::new(), BTreeMap::new());
        let mut results = compute(book, &all, &mut failures, &mut doubts)?;
        // A stored result that stands is what the formulas after it must be computed from.
        for attempt in 1..=MOST_DISPUTES {
            let disputed = trust::disputed(book, &all, &results, &doubts, attempt == MOST_DISPUTES);
            if disputed.is_empty() {
                break;
            }
            for (index, reason) in disputed {
                all[index].need = Need::None;
                failures.insert(index, reason);
            }
            results = compute(book, &all, &mut failures, &mut doubts)?;
        }
        // Others can rely on the stored result of a formula that is merely beyond the engine.
        let has_result = |planned: &Planned| *book.sheets[planned.sheet].value(planned.at) != Value::Empty;
        let mut unusable: Vec<_> = failures
            .keys()
            .copied()
            .filter(|index| all[*index].need == Need::Certain || !has_result(&all[*index]))
            .collect();
        let mut computed = BTreeMap::new();
        for (index, planned) in all.iter().enumerate() {
            if planned.need == Need::None || failures.contains_key(&index) {
                continue;
            }
            let reason = match results.of(planned.sheet, planned.at) {
                Outcome::Values(area, values) => {
                    computed.insert(index, (area, values));
                    continue;
                }
                Outcome::Failed(reason) => reason,
                Outcome::Malformed => {
                    let is_new = book.sheets[planned.sheet]
                        .cell(planned.at)
                        .and_then(|cell| cell.formula.as_ref())
                        .is_some_and(|formula| formula.is_stale);
                    self.malformed.extend(is_new.then_some((planned.sheet, planned.at)));
                    "a function has too many or too few arguments"
                }
            };
            failures.insert(index, reason.into());
            unusable.push(index);
        }
        if !unusable.is_empty() {
            for index in plan::downstream(&all, &mut plan::index(&all), unusable) {
                if computed.remove(&index).is_some() {
                    failures.insert(index, "it depends on a formula that could not be computed".into());
                }
            }
        }
        let mut grown = Vec::new();
        for (index, reason) in failures {
            let planned = &all[index];
            self.failures.insert((planned.sheet, planned.at), reason);
            if planned.need == Need::Certain {
                // No result is better than one that is known to be out of date.
                self.store(&mut book.sheets[planned.sheet], planned, planned.area(), Vec::new());
            }
        }
        for (index, (area, values)) in computed {
            let planned = &all[index];
            self.failures.remove(&(planned.sheet, planned.at));
            let is_new_result = !book.sheets[planned.sheet].value(planned.at).agrees_with(&values[0]);
            let doubt = doubts.remove(&index).filter(|_| is_new_result);
            self.unconfirmed.extend(doubt.map(|reason| ((planned.sheet, planned.at), reason)));
            grown.extend((!planned.area().holds(area)).then_some((planned.sheet, area)));
            self.store(&mut book.sheets[planned.sheet], planned, area, values);
        }
        Ok(grown)
    }

    fn store(&mut self, sheet: &mut Sheet, planned: &Planned, area: Area, values: Vec<Value>) {
        let place = (planned.sheet, planned.at);
        match values.iter().find(|value| matches!(value, Value::Error(_))) {
            Some(error) => drop(self.errors.insert(place, error.to_string())),
            None => drop(self.errors.remove(&place)),
        }
        let old_cells =
            sheet.cells(planned.area()).map(|(at, _)| at).filter(|at| values.is_empty() || !area.holds(at.area()));
        let emptied: Vec<_> = old_cells.map(|at| (at, Value::Empty)).collect();
        for (at, value) in area.positions().zip(values).chain(emptied) {
            let value = match value {
                Value::Error(name) if !CLASSIC_ERRORS.contains(&&*name) => Value::Error("#VALUE!".into()),
                value => value,
            };
            let old = sheet.value(at);
            // A new input can change a result by less than two engines differ.
            if *old != value && (planned.need == Need::Certain || !old.agrees_with(&value)) {
                self.replaced.entry((planned.sheet, at)).or_insert_with(|| old.clone());
                sheet.cell_mut(at).set_value(value);
                sheet.changes.push(at.area());
            }
        }
        if area != planned.area() {
            sheet.arrays.insert(planned.at, area);
            sheet.is_edited = true;
        }
        sheet
            .cells_mut(planned.at.area())
            .filter_map(|(_, cell)| cell.formula.as_mut())
            .for_each(|formula| formula.is_stale = false);
    }
}

/// Adds the formulas that the engine cannot take to `failures`, and those that it may get wrong to `doubts`.
fn compute(book: &Book, all: &[Planned], failures: &mut Reasons, doubts: &mut Reasons) -> Result<Results> {
    let needed_calls =
        |functions| all.iter().any(|planned| planned.need > Need::None && planned.formula.calls(functions));
    // Some functions look at the formula in a cell, or at how far it spills, and not only at its result.
    let (sees_all, sees_subtotals, sees_spills) = (
        needed_calls(&["ISFORMULA", "FORMULATEXT"]),
        needed_calls(&["SUBTOTAL", "AGGREGATE"]),
        needed_calls(&["ANCHORARRAY"]),
    );
    let is_live = |planned: &Planned| {
        planned.need > Need::None
            || sees_all
            || (sees_subtotals && planned.formula.calls(&["SUBTOTAL", "AGGREGATE"]))
            || (sees_spills && matches!(planned.shape, Shape::Spilling(_)))
    };
    let mut is_read = vec![false; book.sheets.len()];
    for planned in all.iter().filter(|planned| is_live(planned)) {
        is_read[planned.sheet] = true;
        planned.formula.inputs.iter().for_each(|(sheet, _)| is_read[*sheet] = true);
        if planned.formula.calls(READS_ANYWHERE) {
            is_read.fill(true);
        }
    }
    let (mut inputs, mut syntax) = (Inputs::new(&book.sheets)?, Syntax::new(&book.scope().sheets));
    book.sheets
        .iter()
        .enumerate()
        .filter(|(index, _)| is_read[*index])
        .for_each(|(index, sheet)| inputs.add_values(index, sheet));
    let mut vectors = Vectors::new(&book.sheets);
    for (index, planned) in all.iter().enumerate().filter(|(_, planned)| is_live(planned)) {
        match syntax.parse(&planned.formula, &book.sheets[planned.sheet].name, planned.at) {
            Ok(mut node) => {
                if planned.shape == Shape::Single {
                    syntax::intersect_implicitly(&mut node);
                }
                let mut mender = Mender::new(planned.at, &mut vectors);
                inputs.add_formula(
                    planned.sheet,
                    planned.at,
                    mender.formula(node, planned.shape == Shape::Single),
                    planned.shape,
                );
                let doubt = mender.doubt.map(String::from).or_else(|| trust::doubt(&planned.formula));
                doubts.extend(doubt.map(|reason| (index, reason)));
            }
            Err(_) if planned.need == Need::None => {}
            Err(Unreadable::Unsupported(reason)) => drop(failures.insert(index, reason)),
            Err(Unreadable::Malformed(_)) => drop(failures.insert(index, "its syntax is not supported here".into())),
        }
    }
    inputs.compute()
}
