//! A number with its scale, unit and hedge.

use std::ops::Range;

use super::lexicon::{Class, Hedge, Sense, Unit};
use super::numerals::Number;
use super::tokens::{Kind, Token};

/// How far a rounded figure may be from the true one, without and with a word such as "about".
const ROUNDING: f64 = 0.06;
const HEDGED_ROUNDING: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    pub number: Number,
    /// Already part of `number`.
    pub scale: Option<f64>,
    pub unit: Option<Unit>,
    /// The thing that it counts, if that is a known one.
    pub counts: Option<u64>,
    /// The plural that follows it, known or not.
    pub noun: Option<u64>,
    pub hedge: Option<Hedge>,
}

impl Amount {
    pub fn factor(&self) -> f64 {
        self.unit.map_or(1.0, |unit| unit.factor)
    }

    pub fn is(&self, unit: Unit) -> bool {
        self.unit.is_some_and(|own| own.is_like(unit))
    }

    pub fn values(&self) -> impl Iterator<Item = f64> + use<> {
        [self.number.value].into_iter().chain(self.number.other)
    }

    /// The worth of its last digit that is not a trailing zero.
    fn coarse_step(&self) -> f64 {
        let Number { value, mut step, .. } = self.number;
        let is_whole = step >= self.scale.unwrap_or(1.0);
        while is_whole && step * 10.0 <= value && step < 1e15 && (value / step).round() % 10.0 == 0.0 {
            step *= 10.0;
        }
        step
    }

    pub fn has_digits(&self, digits: i32) -> bool {
        self.number.value / self.coarse_step() >= 10f64.powi(digits - 1) - 1e-9
    }

    /// The lowest and highest values, in its own unit, that it is an honest way to state.
    pub fn range(&self) -> (f64, f64) {
        let (value, coarse) = (self.number.value, self.coarse_step());
        let (most, slack) = (value * HEDGED_ROUNDING, value * 1e-9);
        let (below, above) = match self.hedge {
            None => {
                let step = if value >= 1e3 && self.has_digits(2) { coarse } else { self.number.step };
                ((step / 2.0).min(value * ROUNDING), (step / 2.0).min(value * ROUNDING))
            }
            Some(Hedge::About) => ((coarse / 2.0).min(most), (coarse / 2.0).min(most)),
            Some(Hedge::Over) => (0.0, coarse.min(most * 1.5)),
            Some(Hedge::Under) => (coarse.min(most), 0.0),
            Some(Hedge::Nearly) => (coarse.min(most / 2.0), 0.0),
        };
        (value - below - slack, value + above + slack)
    }

    pub fn admits(&self, value: f64) -> bool {
        let (low, high) = self.range();
        (low..=high).contains(&value) || self.number.other.is_some_and(|other| (other - value).abs() <= other * 1e-9)
    }

    pub fn is_same_kind(&self, other: &Self) -> bool {
        match (self.unit, other.unit) {
            (Some(ours), Some(theirs)) => ours.is_like(theirs),
            (None, None) => self.counts.zip(other.counts).is_none_or(|(ours, theirs)| ours == theirs),
            _ => false,
        }
    }

    /// Takes what it lacks from the head of its column, or from the other end of its range.
    pub fn inherit(&mut self, scale: Option<f64>, unit: Option<Unit>) {
        if self.unit.is_some_and(Unit::is_relative) {
            return;
        }
        if let (None, Some(scale)) = (self.scale, scale) {
            (self.number, self.scale) = (self.number.scaled(scale), Some(scale));
        }
        self.unit = self.unit.or(unit.filter(|_| self.counts.is_none()));
    }
}

fn starts_amount(token: Option<&Token>) -> bool {
    token.is_some_and(|token| {
        matches!(token.kind, Kind::Number(_) | Kind::Sense(Sense::Unit(Unit { family: Some(_), .. })))
    })
}

/// The whole of "seven in ten", "one firm in three" or "9 out of 10", and how many tokens follow the part.
fn out_of(tokens: &[Token], at: usize) -> Option<(f64, usize)> {
    let noun = usize::from(matches!(tokens.get(at + 1)?.kind, Kind::Sense(Sense::Term(_))));
    let joint = &tokens[at + 1 + noun..];
    let length =
        noun + 1 + joint.iter().take(3).take_while(|token| ["in", "out", "of", "every"].contains(&token.text)).count();
    let (Kind::Number(part), Kind::Number(whole)) = (tokens[at].kind, tokens.get(at + length)?.kind) else {
        return None;
    };
    let is_measured = tokens
        .get(at + length + 1)
        .is_some_and(|next| matches!(next.kind, Kind::Sense(Sense::Unit(_) | Sense::Scale(_) | Sense::Month(_))));
    let is_share = ["in", "out"].contains(&joint.first()?.text)
        && (noun == 0 || part.value == 1.0)
        && part.step == 1.0
        && part.value < whole.value;
    (is_share && !is_measured && [3.0, 4.0, 5.0, 10.0].contains(&whole.value)).then_some((whole.value, length))
}

/// The amount whose number is `tokens[at]`, and the tokens that spell it. None before `floor` is taken.
pub fn read(tokens: &[Token], at: usize, floor: usize) -> Option<(Amount, Range<usize>)> {
    let sense = |at: usize| if let Kind::Sense(sense) = tokens.get(at)?.kind { Some(sense) } else { None };
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let (mut amount, mut start, mut end) = (Amount::default(), at, at + 1);
    match tokens[at].kind {
        Kind::Number(number) => amount.number = number,
        Kind::Sense(Sense::Fraction(value)) => {
            amount.number = Number { value, step: 4.0, is_spelled: true, ..Number::default() };
            amount.unit = Some(Unit::PERCENT);
        }
        _ => return None,
    }
    if let Some((whole, length)) = out_of(tokens, at) {
        amount.number =
            Number { value: amount.number.value * 100.0 / whole, step: 4.0, is_spelled: true, ..Number::default() };
        (amount.unit, end) = (Some(Unit::PERCENT), end + length);
    }
    match sense(at.wrapping_sub(1)).filter(|_| at > floor) {
        Some(Sense::Unit(unit)) if unit.family.is_some() => (amount.unit, start) = (Some(unit), at - 1),
        Some(Sense::PercentOf) => (amount.unit, start) = (Some(Unit::PERCENT), at - 1),
        _ => {}
    }
    if let Some(Sense::Hedge(hedge)) = sense(start.wrapping_sub(1)).filter(|_| start > floor) {
        (amount.hedge, start) = (Some(hedge), start - 1);
    }
    while let Some(next) = tokens.get(end).filter(|_| end < at + 6) {
        let scale = match sense(end) {
            Some(Sense::Scale(scale)) => scale,
            _ if next.text.eq_ignore_ascii_case("m") && (next.is_glued || amount.unit.is_some()) => 1e6,
            _ => 1.0,
        };
        match sense(end) {
            _ if scale > 1.0 => {
                let metres = (next.text == "m" && amount.unit.is_none()).then_some(amount.number.value);
                amount.number = amount.number.scaled(scale);
                amount.number.other = metres.or(amount.number.other);
                amount.scale = Some(scale * amount.scale.unwrap_or(1.0));
                // 4万8千 and 1亿2000万 are one number each.
                if let Some(Kind::Number(rest)) = tokens.get(end + 1).map(|token| token.kind)
                    && !next.text.is_ascii()
                    && tokens[end + 1].is_glued
                {
                    let lesser = if let Some(Sense::Scale(lesser)) = sense(end + 2) { Some(lesser) } else { None };
                    let rest = rest.scaled(lesser.unwrap_or(1.0));
                    if rest.value < scale {
                        amount.number = Number { value: amount.number.value + rest.value, ..rest };
                        end += 1 + usize::from(lesser.is_some());
                    }
                }
            }
            // In "5 × $8" the sign multiplies.
            Some(Sense::Unit(Unit::TIMES)) if starts_amount(tokens.get(end + 1)) => break,
            Some(Sense::Unit(unit)) if amount.unit.is_none_or(|own| own.family.is_some() && own.is_like(unit)) => {
                amount.unit = Some(unit)
            }
            Some(Sense::Hedge(hedge)) if ["多", "余", "以上", "以下", "左右"].contains(&next.text) => {
                amount.hedge = Some(hedge)
            }
            Some(Sense::Classifier) => {}
            _ if next.text == "m" && amount.unit.is_none() => amount.unit = Some(Unit::METRE),
            _ if next.text == "成" && amount.unit.is_none() && amount.number.value < 10.0 => {
                (amount.number, amount.unit) = (amount.number.scaled(10.0), Some(Unit::PERCENT))
            }
            _ if next.text == "+" && next.is_glued => amount.hedge = Some(Hedge::Over),
            _ if next.text == "-" && next.is_glued && matches!(sense(end + 1), Some(Sense::Unit(_))) => {}
            // 5G and 3rd are words.
            Some(Sense::Term(_)) if end == at + 1 && next.is_glued && next.text.len() < 3 && start == at => {
                return None;
            }
            _ => break,
        }
        end += 1;
    }
    let terms = (end..end + 3).map_while(|at| if let Sense::Term(term) = sense(at)? { Some(term) } else { None });
    let counted =
        terms.clone().zip(end..).filter(|(term, at)| term.class == Class::Counted && !text(*at).ends_with("ed")).last();
    amount.counts = counted.filter(|_| amount.unit.is_none()).map(|(term, _)| term.id);
    let plural = terms.zip(end..).find(|(term, at)| !term.is_name() && text(*at).ends_with('s'));
    amount.noun = plural.filter(|_| amount.unit.is_none()).map(|(term, _)| term.id);
    let is_article = amount.number.is_spelled && amount.number.value == 1.0 && amount.unit.is_none();
    (!is_article && amount.number.value.is_finite() && text(at).len() < 200).then_some((amount, start..end))
}
