//! Figures that follow from cited ones.
//!
//! Among a few numbers some combination will give almost anything. So an operation is tried only if the units allow it
//! and the claim's words announce it, and a figure of one digit may not draw on its neighbours.

use crate::reading::{Amount, Cue, Fact, Unit};

/// A figure that was found in a source.
#[derive(Clone, Copy)]
pub struct Operand {
    pub amount: Amount,
    pub year: Option<u16>,
    /// Its source's number, and its passage.
    pub origin: (usize, usize),
}

pub struct Derivation {
    pub working: String,
    pub operands: Vec<Operand>,
}

/// A column of a table announces arithmetic by having a figure that no source has.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub fact: &'a Fact,
    pub cues: &'a [Cue],
    pub is_row: bool,
}

impl Operand {
    pub fn value(&self) -> f64 {
        self.amount.number.value * self.amount.factor()
    }
}

impl Goal<'_> {
    pub fn derive(&self, operands: &[Operand]) -> Option<Derivation> {
        let amount = self.fact.amount()?;
        let indexed = || operands.iter().enumerate();
        let mut pairs = indexed().flat_map(|(i, a)| indexed().filter(move |(j, _)| i != *j).map(move |(_, b)| (a, b)));
        let fits = |value: f64| amount.admits(value / amount.factor());
        let from_pair = pairs.find_map(|(a, b)| {
            let (value, working) = self.results(amount, a, b).into_iter().find(|(value, _)| fits(*value))?;
            Some((value, working, vec![*a, *b]))
        });
        let (value, working, operands) = from_pair.or_else(|| {
            let parts: Vec<_> = operands.iter().copied().filter(|part| part.amount.is_same_kind(amount)).collect();
            let mut runs = (3..=parts.len()).flat_map(|length| parts.windows(length));
            runs.find_map(|run| {
                let sum: f64 = run.iter().map(Operand::value).sum();
                let terms =
                    run.iter().map(|part| shown(part.value() / amount.factor())).collect::<Vec<_>>().join(" + ");
                let mean = sum / run.len() as f64;
                match (self.has(Cue::Sum) && fits(sum), self.has(Cue::Each) && fits(mean)) {
                    (true, _) => Some((sum, terms, run.to_vec())),
                    (_, true) => Some((mean, format!("({terms}) ÷ {}", run.len()), run.to_vec())),
                    _ => None,
                }
            })
        })?;
        let sign = if amount.is(Unit::PERCENT) { "%" } else { "" };
        Some(Derivation { working: format!("{working} = {}{sign}", shown(value / amount.factor())), operands })
    }

    /// The change between two ends whose order is known, with or without their years.
    pub fn derive_change(&self, from: Operand, to: Operand) -> Option<Derivation> {
        self.derive(&[Operand { year: Some(1), ..from }, Operand { year: Some(2), ..to }])
    }

    /// What `part` leaves of the whole.
    pub fn remainder(&self, part: &Operand) -> Option<Derivation> {
        let (amount, rest) = (self.fact.amount()?, 100.0 - part.value());
        let is_share = amount.is(Unit::PERCENT) && part.amount.is(Unit::PERCENT) && self.fact.tone.is_rising.is_none();
        let working = || format!("100% − {}% = {}%", shown(part.value()), shown(rest));
        (is_share && amount.admits(rest / amount.factor()))
            .then(|| Derivation { working: working(), operands: vec![*part] })
    }

    fn has(&self, cue: Cue) -> bool {
        self.cues.contains(&cue)
    }

    /// What `a` and `b` may give, in the base unit of `goal`.
    fn results(&self, goal: &Amount, a: &Operand, b: &Operand) -> Vec<(f64, String)> {
        let (x, y) = (a.value(), b.value());
        let scale = if a.amount.is_same_kind(goal) { goal.factor() } else { a.amount.factor() };
        let is_alike = a.amount.is_same_kind(&b.amount);
        let (left, right) = (shown(x / scale), shown(y / if is_alike { scale } else { b.amount.factor() }));
        let (is_rising, years) = (self.fact.tone.is_rising, a.year.zip(b.year).filter(|(a, b)| a != b));
        // A change is from `b` to `a`.
        let is_change = (is_rising.is_some() || self.has(Cue::Gap) || self.is_row)
            && years.is_none_or(|(a, b)| a > b)
            && is_rising.is_none_or(|is_rising| is_rising == (x > y));
        let is_relative = |amount: &Amount| amount.unit.is_some_and(Unit::is_relative);
        let is_money = |amount: &Amount| amount.unit.is_some_and(|unit| unit.family.is_some());
        let mut results = Vec::new();
        let difference =
            || ((x - y).abs(), if x > y { format!("{left} − {right}") } else { format!("{right} − {left}") });
        if is_alike && goal.is(Unit::PERCENT) && !is_relative(&a.amount) {
            let is_yearly = self.has(Cue::Compound) || self.fact.tone.per.is_some();
            match years.filter(|(a, b)| is_yearly && *a > b + 1).map(|(a, b)| a - b) {
                Some(span) if is_rising.is_none_or(|is_rising| is_rising == (x > y)) => results.push((
                    ((x / y).powf(1.0 / f64::from(span)) - 1.0).abs() * 100.0,
                    format!("({left} ÷ {right})^(1/{span}) − 1"),
                )),
                None if is_change => {
                    results.push(((x / y - 1.0).abs() * 100.0, format!("({}) ÷ {right}", difference().1)))
                }
                _ => {}
            }
            if x < y && years.is_none() && is_rising.is_none() {
                results.push((x / y * 100.0, format!("{left} ÷ {right}")));
            }
        } else if is_alike && goal.is(Unit::TIMES) {
            results.push((x / y, format!("{left} ÷ {right}")));
        } else if is_alike && goal.is(Unit::POINTS) && a.amount.is(Unit::PERCENT) {
            // Points are a difference by their nature, so no word need announce one.
            results.extend((is_change || is_rising.is_none()).then(difference));
        } else if is_alike && goal.is(Unit::POINTS) && a.amount.unit.is_none() {
            // An index moves by points too.
            results.extend(is_change.then(difference));
        } else if is_alike && goal.is_same_kind(&a.amount) {
            results.extend(self.has(Cue::Sum).then(|| (x + y, format!("{left} + {right}"))));
            results.extend(self.has(Cue::Each).then(|| ((x + y) / 2.0, format!("({left} + {right}) ÷ 2"))));
            results.extend((is_change && !is_relative(goal)).then(difference));
        }
        if is_relative(goal) || is_relative(&a.amount) {
            return results;
        }
        if self.has(Cue::Product) && goal.is_same_kind(&a.amount) && b.amount.unit.is_none() && years.is_none() {
            results.push((x * y, format!("{left} × {}", shown(y))));
        }
        if b.amount.is(Unit::PERCENT) && goal.is_same_kind(&a.amount) && b.year.is_none_or(|_| years.is_none()) {
            results.extend(goal.has_digits(2).then(|| (x * y / 100.0, format!("{left} × {right}%"))));
        } else if is_money(goal) && is_money(&a.amount) && !goal.is_same_kind(&a.amount) && !is_relative(&b.amount) {
            // A rate is quoted in one of the two currencies, which settles whether it multiplies.
            let is_rate = b.amount.scale.is_none() && y != 1.0;
            let (is_ours, is_theirs) = (b.amount.is_same_kind(goal), b.amount.is_same_kind(&a.amount));
            results.extend((is_rate && !is_theirs).then(|| (x * y, format!("{left} × {right}"))));
            results.extend((is_rate && !is_ours).then(|| (x / y, format!("{left} ÷ {right}"))));
        } else if self.has(Cue::Each) && goal.is_same_kind(&a.amount) && !is_relative(&b.amount) && years.is_none() {
            results.push((x / y, format!("{left} ÷ {right}")));
        }
        results
    }
}

fn shown(value: f64) -> String {
    let text = format!("{value:.*}", if value < 10.0 { 4 } else { 2 });
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}.{fraction}", groups.join(",")).trim_end_matches('0').trim_end_matches('.').into()
}
