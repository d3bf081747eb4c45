//! Numbers in digits, English words and Chinese characters. Each reader returns how many atoms it took.

use super::atoms::{Atom, Shape};
use super::lexicon::{Sense, look_up};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Number {
    pub value: f64,
    /// The worth of its last digit.
    pub step: f64,
    /// `48.300` is also 48,300.
    pub other: Option<f64>,
    /// How many digits it has, if it has nothing else. Only such a number can be part of a date.
    pub bare_digits: usize,
    pub is_spelled: bool,
}

impl Number {
    pub fn scaled(self, scale: f64) -> Self {
        let other = self.other.map(|other| other * scale);
        Self { value: self.value * scale, step: self.step * scale, other, bare_digits: 0, ..self }
    }
}

pub fn digits(atoms: &[Atom]) -> Option<(Number, usize)> {
    let Shape::Digits { mut value, count: lead } = atoms.first()?.shape else { return None };
    let after = |at: usize| match atoms.get(at..)? {
        [Atom { shape: Shape::Sign(sign), is_glued: true, .. }, next, ..] if next.is_glued => match next.shape {
            Shape::Digits { value, count } => Some((*sign, value, count, 2)),
            _ => None,
        },
        // One space, or one narrow space.
        [Atom { shape: Shape::Digits { value, count }, span, .. }, ..] if span.start - atoms[at - 1].span.end <= 3 => {
            Some((' ', *value, *count, 1))
        }
        _ => None,
    };
    let (mut at, mut groups, mut separator) = (1, 0, None);
    while let Some((sign, group, count, length)) = after(at)
        && (count == 3 || count == 2 && sign == ',' && after(at + 2).is_some_and(|next| (next.0, next.2) == (',', 3)))
        && lead <= 3
        && value > 0.0
        && ",.' ".contains(sign)
        && *separator.get_or_insert(sign) == sign
    {
        (value, at, groups) = (value * 10f64.powi(count as i32) + group, at + length, groups + 1);
    }
    let mut number = Number { value, step: 1.0, bare_digits: if at == 1 { lead } else { 0 }, ..Number::default() };
    match after(at) {
        Some((sign, fraction, count, length))
            if (sign == '.' || sign == ',' && count <= 2 && (lead <= 3 || groups > 0)) && separator != Some(sign) =>
        {
            let step = 10f64.powi(-(count.min(20) as i32));
            (number, at) = (Number { value: value + fraction * step, step, ..Number::default() }, at + length);
        }
        _ if groups == 1 && separator == Some('.') => {
            number = Number { value: value / 1e3, step: 1e-3, other: Some(value), ..number }
        }
        _ => {}
    }
    Some((number, at))
}

pub fn english(atoms: &[Atom]) -> Option<(Number, usize)> {
    let (mut total, mut group, mut step, mut at, mut taken) = (0.0, 0.0, 1.0, 0, 0);
    let mut room = 100.0;
    while let Some(atom) = atoms.get(at) {
        match (look_up(&atoms[at..]), atom.shape) {
            (Some((Sense::Numeral(value), _)), _) if value < room => {
                (group, step, room) = (group + value, 1.0, if value >= 20.0 { 10.0 } else { 0.0 })
            }
            (Some((Sense::Scale(scale), _)), Shape::Word { .. }) if group > 0.0 => {
                (total, group) = if scale == 1e2 { (total, group * scale) } else { (total + group * scale, 0.0) };
                (step, room) = (scale, 100.0);
            }
            (Some((Sense::Break, _)), _) | (_, Shape::Sign('-')) if at == taken && at > 0 && room > 0.0 => {
                at += 1;
                continue;
            }
            _ => break,
        }
        at += 1;
        taken = at;
    }
    (taken > 0).then_some((Number { value: total + group, step, is_spelled: true, ..Number::default() }, taken))
}

pub fn chinese(atoms: &[Atom]) -> Option<(Number, usize)> {
    const LONGEST: usize = 24;
    let han = |at: usize| if let Shape::Han(letter) = atoms.get(at)?.shape { Some(letter) } else { None };
    let digit = |at: usize| match han(at)? {
        '〇' => Some(0.0),
        '两' => Some(2.0),
        letter => "零一二三四五六七八九".chars().position(|digit| digit == letter).map(|digit| digit as f64),
    };
    let (mut total, mut section, mut pending, mut place, mut at, mut run) = (0.0, 0.0, 0.0, 1.0, 0, 0);
    let mut step = 1.0;
    while at < LONGEST {
        if let Some(digit) = digit(at) {
            (pending, run, step) = (pending * 10.0 + digit, run + 1, 1.0);
            at += 1;
            continue;
        }
        // The 千 of 千瓦 belongs to the unit.
        if matches!(look_up(&atoms[at..]), Some((Sense::Unit(_), _))) {
            break;
        }
        place = match han(at) {
            Some('十') => 10.0,
            Some('百') if run > 0 => 1e2,
            Some('千') if run > 0 => 1e3,
            Some('万') if at > 0 => 1e4,
            Some('亿') if at > 0 => 1e8,
            _ => break,
        };
        (total, section) = match place {
            1e8 => ((total + section + pending) * place, 0.0),
            1e4 => (total + (section + pending) * place, 0.0),
            _ => (total, section + pending.max(1.0) * place),
        };
        (pending, run, step, at) = (0.0, 0, if place >= 1e4 { place } else { 1.0 }, at + 1);
    }
    // 四万八 is 48,000.
    if run == 1 && place >= 1e2 {
        (pending, step) = (pending * place / 10.0, place / 10.0);
    }
    let bare_digits = if run == at { run } else { 2 * usize::from(place == 10.0 && total + section < 40.0) };
    let mut number = Number { value: total + section + pending, step, other: None, bare_digits, is_spelled: true };
    if at > 0 && han(at) == Some('点') && digit(at + 1).is_some() {
        at += 1;
        while let Some(digit) = digit(at).filter(|_| at < LONGEST) {
            number = Number { value: number.value + digit * number.step / 10.0, step: number.step / 10.0, ..number };
            (number.bare_digits, at) = (0, at + 1);
        }
    }
    (at > 0).then_some((number, at))
}
