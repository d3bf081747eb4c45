//! The senses of the phrases in `words.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::atoms::{Atom, atoms, hash, mix};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sense {
    Stop,
    Break,
    Role(Role),
    Respectively,
    Earlier,
    Not,
    Hedge(Hedge),
    Rising(bool),
    Cue(Cue),
    Per(u8),
    Classifier,
    Scale(f64),
    Numeral(f64),
    Fraction(f64),
    PercentOf,
    Month(u8),
    Part(u8),
    Unit(Unit),
    Term(Term),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    From,
    To,
    By,
    Against,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hedge {
    About,
    Over,
    Under,
    Nearly,
}

/// A word that announces arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Sum,
    Gap,
    Share,
    Compound,
    Each,
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub dimension: u64,
    pub factor: f64,
    /// For money: the dimension of the bare sign, as `$` is to US and Canadian dollars.
    pub family: Option<u64>,
}

impl Unit {
    pub const PERCENT: Self = Self::base("percent");
    pub const POINTS: Self = Self::base("points");
    pub const TIMES: Self = Self::base("times");
    pub const METRE: Self = Self::base("length");

    const fn base(dimension: &str) -> Self {
        Self { dimension: hash(dimension.as_bytes()), factor: 1.0, family: None }
    }

    pub fn is_like(self, other: Self) -> bool {
        self.dimension == other.dimension
            || self.family == Some(other.dimension)
            || other.family == Some(self.dimension)
    }

    pub fn is_relative(self) -> bool {
        [Self::PERCENT, Self::POINTS, Self::TIMES].iter().any(|unit| unit.is_like(self))
    }
}

/// A word that says what a sentence is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub id: u64,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Plain,
    /// Capitalised, but first in its sentence.
    Opening,
    Name,
    /// A name that is known in both languages.
    Place,
    Metric,
    Counted,
}

/// `None` marks the start of a longer phrase.
static PHRASES: LazyLock<HashMap<u64, Option<Sense>>> = LazyLock::new(|| {
    let mut known = HashMap::new();
    let lines = include_str!("words.txt").lines().filter_map(|line| line.split_once(": "));
    for (sense, phrases) in lines.filter_map(|(head, phrases)| Some((sense(head, phrases)?, phrases))) {
        for phrase in phrases.split(", ") {
            let mut key = 0;
            for atom in atoms(phrase) {
                key = mix(key, atom.key);
                known.entry(key).or_insert(None);
            }
            known.insert(key, Some(sense));
        }
    }
    known
});

/// The longest phrase that `atoms` start with, and its length.
pub fn look_up(atoms: &[Atom]) -> Option<(Sense, usize)> {
    let (mut key, mut found) = (0, None);
    for (index, atom) in atoms.iter().enumerate() {
        key = mix(key, atom.key);
        let Some(entry) = PHRASES.get(&key) else { break };
        found = entry.map(|sense| (sense, index + 1)).or(found);
    }
    found
}

fn sense(head: &str, phrases: &str) -> Option<Sense> {
    let term = |class| Sense::Term(Term { id: hash(phrases.as_bytes()), class });
    Some(match head.split(' ').collect::<Vec<_>>()[..] {
        ["stop"] => Sense::Stop,
        ["break"] => Sense::Break,
        ["from"] => Sense::Role(Role::From),
        ["to"] => Sense::Role(Role::To),
        ["by"] => Sense::Role(Role::By),
        ["against"] => Sense::Role(Role::Against),
        ["respectively"] => Sense::Respectively,
        ["earlier"] => Sense::Earlier,
        ["not"] => Sense::Not,
        ["about"] => Sense::Hedge(Hedge::About),
        ["over"] => Sense::Hedge(Hedge::Over),
        ["under"] => Sense::Hedge(Hedge::Under),
        ["nearly"] => Sense::Hedge(Hedge::Nearly),
        ["up"] => Sense::Rising(true),
        ["down"] => Sense::Rising(false),
        ["cue", "sum"] => Sense::Cue(Cue::Sum),
        ["cue", "gap"] => Sense::Cue(Cue::Gap),
        ["cue", "share"] => Sense::Cue(Cue::Share),
        ["cue", "compound"] => Sense::Cue(Cue::Compound),
        ["cue", "each"] => Sense::Cue(Cue::Each),
        ["cue", "product"] => Sense::Cue(Cue::Product),
        ["per", period] => Sense::Per(period.parse().ok()?),
        ["classifier"] => Sense::Classifier,
        ["scale", value] => Sense::Scale(value.parse().ok()?),
        ["numeral", value] => Sense::Numeral(value.parse().ok()?),
        ["fraction", value] => Sense::Fraction(value.parse().ok()?),
        ["percent-of"] => Sense::PercentOf,
        ["month", number] => Sense::Month(number.parse().ok()?),
        ["part", number] => Sense::Part(number.parse().ok()?),
        ["unit", dimension, factor, ref family @ ..] => Sense::Unit(Unit {
            factor: factor.parse().ok()?,
            family: family.first().map(|family| hash(family.as_bytes())),
            ..Unit::base(dimension)
        }),
        ["counted"] => term(Class::Counted),
        ["metric"] => term(Class::Metric),
        ["topic"] => term(Class::Plain),
        ["place"] => term(Class::Place),
        _ => return None,
    })
}
