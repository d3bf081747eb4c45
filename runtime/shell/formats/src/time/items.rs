//! Groups the words of a date into a calendar day, a time, a zone, a weekday and shifts.

use super::words::Token::{self, *};
use super::words::{Number, Unit};

pub const SECOND: i128 = 1_000_000_000;

#[derive(Default)]
pub struct Items {
    pub year: Option<Number>,
    pub month_and_day: Option<(i64, i64)>,
    /// Hour, minute and nanoseconds.
    pub time: Option<(i64, i64, i128)>,
    pub zone: Option<i64>,
    /// Which one, and the day from Sunday.
    pub weekday: Option<(i64, i64)>,
    pub is_shifted: bool,
    pub months: i64,
    pub days: i64,
    pub nanoseconds: i128,
}

/// Fails if the item was given before.
fn once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}

impl Items {
    pub fn read(mut tokens: &[Token]) -> Option<Self> {
        let mut items = Self::default();
        while !tokens.is_empty() {
            tokens = items.take(tokens)?;
        }
        Some(items)
    }

    fn take<'a>(&mut self, tokens: &'a [Token]) -> Option<&'a [Token]> {
        match tokens {
            [Plain(year), Signed(month, -1), Signed(day, -1), rest @ ..] => {
                self.date(Some(*year), month.value, day.value)?;
                match rest {
                    [T, rest @ ..] => self.time(rest),
                    _ => Some(rest),
                }
            }
            [Plain(number), rest @ ..] if matches!(rest, [Signed(..), Unit(_), ..]) => {
                self.bare(*number).and(Some(rest))
            }
            [Plain(_), Mark(':') | Meridian(_) | Signed(..), ..] => self.time(tokens),
            [Plain(year), Mark('/'), Plain(month), Mark('/'), Plain(day), rest @ ..] if year.digits >= 4 => {
                self.date(Some(*year), month.value, day.value).and(Some(rest))
            }
            [Plain(month), Mark('/'), Plain(day), Mark('/'), Plain(year), rest @ ..] => {
                self.date(Some(*year), month.value, day.value).and(Some(rest))
            }
            [Plain(month), Mark('/'), Plain(day), rest @ ..] => self.date(None, month.value, day.value).and(Some(rest)),
            [Plain(day), Month(month), Plain(year) | Signed(year, -1), rest @ ..]
            | [Month(month), Signed(day, -1), Signed(year, -1), rest @ ..]
            | [Month(month), Plain(day), Mark(','), Plain(year), rest @ ..] => {
                self.date(Some(*year), *month, day.value).and(Some(rest))
            }
            [Plain(day), Month(month), rest @ ..] | [Month(month), Plain(day), rest @ ..] => {
                self.date(None, *month, day.value).and(Some(rest))
            }
            [Weekday(day), Mark(','), rest @ ..] | [Weekday(day), rest @ ..] => {
                once(&mut self.weekday, (0, *day)).and(Some(rest))
            }
            [Ordinal(which) | Plain(Number { value: which, .. }), Weekday(day), rest @ ..] => {
                once(&mut self.weekday, (*which, *day)).and(Some(rest))
            }
            [Ordinal(count) | Plain(Number { value: count, .. }), Unit(unit), rest @ ..] => {
                self.shift(*count, *unit, rest)
            }
            [Signed(count, sign), Unit(unit), rest @ ..] => self.shift(count.value * sign, *unit, rest),
            [Unit(unit), rest @ ..] => self.shift(1, *unit, rest),
            [DayShift(days), rest @ ..] => self.shift(*days, Unit::Days(1), rest),
            [Decimal(nanoseconds), Unit(Unit::Seconds(1)), rest @ ..] => {
                let (direction, rest) = direction(rest);
                self.nanoseconds += nanoseconds * i128::from(direction);
                self.shift(0, Unit::Days(1), rest)
            }
            [Zone(zone), Summer, rest @ ..] => once(&mut self.zone, zone + 3600).and(Some(rest)),
            [Zone(zone), rest @ ..] => {
                let (more, rest) = if matches!(rest, [_, Unit(_), ..]) { (None, rest) } else { offset(rest)? };
                once(&mut self.zone, zone + more.unwrap_or(0)).and(Some(rest))
            }
            [T, rest @ ..] => once(&mut self.zone, -7 * 3600).and(Some(rest)),
            [Plain(number), rest @ ..] => self.bare(*number).and(Some(rest)),
            _ => None,
        }
    }

    fn date(&mut self, year: Option<Number>, month: i64, day: i64) -> Option<()> {
        self.year = year;
        once(&mut self.month_and_day, (month, day))
    }

    fn time<'a>(&mut self, tokens: &'a [Token]) -> Option<&'a [Token]> {
        let [Plain(Number { value: hour, .. }), rest @ ..] = tokens else { return None };
        let (minute, nanoseconds, rest) = match rest {
            [Mark(':'), Plain(minute), Mark(':'), Plain(second), rest @ ..] => {
                (minute.value, i128::from(second.value) * SECOND, rest)
            }
            [Mark(':'), Plain(minute), Mark(':'), Decimal(nanoseconds), rest @ ..] => {
                (minute.value, *nanoseconds, rest)
            }
            [Mark(':'), Plain(minute), rest @ ..] => (minute.value, 0, rest),
            [Meridian(_) | Signed(..), ..] => (0, 0, rest),
            _ => return None,
        };
        if let [Meridian(more), rest @ ..] = rest {
            once(&mut self.time, (hour % 12 + more, minute, nanoseconds))?;
            return (1..=12).contains(hour).then_some(rest);
        }
        // As in GNU, a signed number after a time is its zone, even in `10:00 +1 day`.
        let (zone, rest) = offset(rest)?;
        zone.map_or(Some(()), |zone| once(&mut self.zone, zone))?;
        once(&mut self.time, (*hour, minute, nanoseconds)).and(Some(rest))
    }

    fn shift<'a>(&mut self, count: i64, unit: Unit, rest: &'a [Token]) -> Option<&'a [Token]> {
        let (direction, rest) = direction(rest);
        let count = count * direction;
        match unit {
            Unit::Months(months) => self.months = self.months.checked_add(count * months)?,
            Unit::Days(days) => self.days = self.days.checked_add(count * days)?,
            Unit::Seconds(seconds) => self.nanoseconds += i128::from(count * seconds) * SECOND,
        }
        self.is_shifted = true;
        Some(rest)
    }

    /// A number on its own is a year, a whole date or a time.
    fn bare(&mut self, number: Number) -> Option<()> {
        let Number { value, digits } = number;
        let lacks_year = self.month_and_day.is_some() && self.year.is_none() && !self.is_shifted;
        if lacks_year && (self.time.is_some() || digits > 2) {
            once(&mut self.year, number)
        } else if digits > 4 {
            self.date(Some(Number { value: value / 10_000, digits: digits - 4 }), value / 100 % 100, value % 100)
        } else {
            once(&mut self.time, if digits <= 2 { (value, 0, 0) } else { (value / 100, value % 100, 0) })
        }
    }
}

fn direction(tokens: &[Token]) -> (i64, &[Token]) {
    match tokens {
        [Direction(direction), rest @ ..] => (*direction, rest),
        _ => (1, tokens),
    }
}

/// `+2`, `+0200` or `+02:00` in seconds, if one comes next. Fails if it is over a day.
fn offset(tokens: &[Token]) -> Option<(Option<i64>, &[Token])> {
    let (minutes, rest) = match tokens {
        [Signed(hours, sign), Mark(':'), Plain(minutes), rest @ ..] => {
            (sign * (hours.value * 60 + minutes.value), rest)
        }
        [Signed(hours, sign), rest @ ..] if hours.digits <= 2 => (sign * hours.value * 60, rest),
        [Signed(both, sign), rest @ ..] => (sign * (both.value / 100 * 60 + both.value % 100), rest),
        _ => return Some((None, tokens)),
    };
    (minutes.abs() <= 24 * 60).then_some((Some(minutes * 60), rest))
}
