//! What a sentence or a table row states: its figures and dates, each with what it is about and when.
//!
//! Claims and sources are read by the same rules, so that two spellings of one fact come out alike.

mod amounts;
pub mod atoms;
mod clauses;
mod dates;
mod lexicon;
mod numerals;
mod periods;
pub mod rows;
mod tokens;

use std::ops::Range;
use std::sync::LazyLock;

pub use amounts::Amount;
pub use clauses::read;
pub use dates::Date;
pub use lexicon::{Class, Cue, Hedge, Role, Term, Unit};

#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    pub clauses: Vec<Clause>,
    pub terms: Vec<Term>,
    pub cues: Vec<Cue>,
    /// Named without a number, as in a column's head.
    pub scale: Option<f64>,
    pub unit: Option<Unit>,
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub terms: Vec<Term>,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tone {
    pub is_denied: bool,
    pub is_rising: Option<bool>,
    /// An hour, a day, a week, a month or a year.
    pub per: Option<u8>,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub value: Value,
    pub span: Range<usize>,
    /// The terms of its clause, with the subject or measure that the clause takes over from those before it.
    pub about: Vec<Term>,
    /// When an amount holds.
    pub periods: Vec<Date>,
    pub role: Option<Role>,
    pub tone: Tone,
    /// What its clause denies, if that may be something other than the fact: "68% came because no booking is needed".
    pub denied: Vec<Term>,
    /// Its clause has a subject of its own, so the measure that it takes over is a guess.
    pub is_measure_assumed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Amount(Amount),
    Date(Date),
}

impl Fact {
    pub fn amount(&self) -> Option<&Amount> {
        if let Value::Amount(amount) = &self.value { Some(amount) } else { None }
    }

    pub fn date(&self) -> Option<Date> {
        if let Value::Date(date) = self.value { Some(date) } else { None }
    }

    pub fn year(&self) -> Option<u16> {
        self.periods.iter().find(|date| !date.is_base && date.year > 0).map(|date| date.year)
    }
}

impl Reading {
    pub fn dates(&self) -> impl Iterator<Item = Date> {
        self.facts.iter().filter_map(Fact::date)
    }
}

impl Term {
    pub fn is_in(&self, terms: &[Term]) -> bool {
        terms.iter().any(|term| term.id == self.id)
    }

    /// Whether `terms` have it, or the other side of the same deal: what is bought is sold.
    pub fn is_akin(&self, terms: &[Term]) -> bool {
        self.is_in(terms) || self.kin().is_some_and(|kin| terms.iter().any(|term| term.id == kin))
    }

    pub fn kin(&self) -> Option<u64> {
        static DEAL: LazyLock<Vec<Term>> = LazyLock::new(|| read("sold bought").terms);
        let at = DEAL.iter().position(|term| term.id == self.id)?;
        DEAL.get(1 - at).map(|term| term.id)
    }

    pub fn is_name(&self) -> bool {
        matches!(self.class, Class::Opening | Class::Name | Class::Place)
    }

    pub fn is_measure(&self) -> bool {
        matches!(self.class, Class::Metric | Class::Counted)
    }
}

/// Adds those that are new. A list stays short, whatever the text.
pub fn add_terms<'a>(terms: &mut Vec<Term>, more: impl IntoIterator<Item = &'a Term>) {
    const MOST: usize = 96;
    for term in more {
        if terms.len() < MOST && !term.is_in(terms) {
            terms.push(*term);
        }
    }
}
