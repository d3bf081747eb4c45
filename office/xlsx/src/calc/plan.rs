//! Decides which formulas to compute. One that an edit cannot have affected keeps the result that Excel gave it.

use super::dependents::Dependents;
use super::engine::Shape;
use crate::address::{Area, Position};
use crate::book::Book;
use crate::formula::Expanded;
use crate::value::{Epoch, Value};

/// What these read cannot be told from the formula.
pub const READS_ANYWHERE: &[&str] = &["INDIRECT", "OFFSET"];
/// These give another result each time, so a stored one is never wrong.
const VOLATILE: &[&str] = &["NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "CELL", "INFO"];
#[rustfmt::skip]
const USES_CALENDAR: &[&str] = &[
    "DATE", "DATEDIF", "DATEVALUE", "DAY", "DAYS360", "EDATE", "EOMONTH", "ISOWEEKNUM", "MONTH", "NETWORKDAYS",
    "NETWORKDAYS.INTL", "NOW", "TEXT", "TODAY", "WEEKDAY", "WEEKNUM", "WORKDAY", "WORKDAY.INTL", "YEAR", "YEARFRAC",
];
/// An array formula is held cell by cell while it is computed.
const LARGEST_ARRAY: u64 = 5_000_000;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Need {
    None,
    /// Its stored result may be wrong.
    Doubtful,
    /// One of its inputs has changed.
    Certain,
}

pub struct Planned {
    pub sheet: usize,
    pub at: Position,
    pub shape: Shape,
    pub formula: Expanded,
    pub need: Need,
}

impl Planned {
    pub fn area(&self) -> Area {
        match self.shape {
            Shape::Single => self.at.area(),
            Shape::Fixed(area) | Shape::Spilling(area) => area,
        }
    }
}

/// `changes` are the cells that have changed, each with its sheet.
pub fn plan(book: &Book, changes: &[(usize, Area)]) -> Vec<Planned> {
    let (scope, mut all, mut stale, mut doubtful) = (book.scope(), Vec::new(), Vec::new(), Vec::new());
    for (index, sheet) in book.sheets.iter().enumerate() {
        for (at, stored) in sheet.formulas() {
            let shape = match sheet.arrays.get(&at) {
                None => Shape::Single,
                Some(area) if stored.spill_mark.is_some() => Shape::Spilling(*area),
                Some(area) => Shape::Fixed(*area),
            };
            let mut planned =
                Planned { sheet: index, at, shape, formula: scope.expand(&stored.text, index, at), need: Need::None };
            let obstacle = if stored.is_data_table() {
                Some("it is a what-if data table")
            } else if book.epoch == Epoch::From1904 && planned.formula.calls(USES_CALENDAR) {
                Some("the workbook counts its dates from 1904")
            } else {
                (planned.area().size() > LARGEST_ARRAY).then_some("its array is too large")
            };
            planned.formula.obstacle = obstacle.map(String::from).or(planned.formula.obstacle);
            let may_be_blocked = matches!((shape, sheet.value(at)), (Shape::Spilling(_), Value::Error(_)));
            let has_unknown_inputs = stored.is_data_table() || planned.formula.calls(READS_ANYWHERE);
            if stored.is_stale {
                stale.push(all.len());
            } else if *sheet.value(at) == Value::Empty || may_be_blocked || (has_unknown_inputs && !changes.is_empty())
            {
                doubtful.push(all.len());
            }
            all.push(planned);
        }
    }
    let mut dependents = index(&all);
    changes.iter().for_each(|(sheet, area)| dependents.take(*sheet, *area, &mut stale));
    for (seeds, need) in [(stale, Need::Certain), (doubtful, Need::Doubtful)] {
        for found in downstream(&all, &mut dependents, seeds) {
            all[found].need = if all[found].need == Need::None { need } else { all[found].need };
        }
    }
    if book.doubts_results {
        let unaffected =
            all.iter_mut().filter(|planned| planned.need == Need::None && !planned.formula.calls(VOLATILE));
        unaffected.for_each(|planned| planned.need = Need::Doubtful);
    }
    all
}

pub fn index(all: &[Planned]) -> Dependents {
    let mut dependents = Dependents::default();
    for (index, planned) in all.iter().enumerate() {
        planned.formula.inputs.iter().for_each(|(sheet, area)| dependents.add(*sheet, *area, index));
    }
    dependents
}

/// The formulas in `pending`, and all that depend on them.
pub fn downstream(all: &[Planned], dependents: &mut Dependents, mut pending: Vec<usize>) -> Vec<usize> {
    let (mut is_found, mut found) = (vec![false; all.len()], Vec::new());
    while let Some(next) = pending.pop() {
        if !std::mem::replace(&mut is_found[next], true) {
            found.push(next);
            dependents.take(all[next].sheet, all[next].area(), &mut pending);
        }
    }
    found
}
