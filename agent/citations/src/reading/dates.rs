//! Dates, from a year alone to a day.

use super::lexicon::{Class, Sense, Term};
use super::tokens::{Kind, Token};

/// What is not stated is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
    /// Quarters are 1 to 4, and halves 5 and 6.
    pub part: u8,
    /// `03/04/2025` may have its day first or second.
    pub may_swap: bool,
    /// What something is compared with, as in "up on 2024".
    pub is_base: bool,
}

impl Date {
    fn readings(self) -> [[u16; 4]; 2] {
        let fields = |month: u8, day: u8| [self.year, month.into(), day.into(), self.part.into()];
        [
            fields(self.month, self.day),
            if self.may_swap { fields(self.day, self.month) } else { fields(self.month, self.day) },
        ]
    }

    fn compare(self, other: Self, agree: fn(u16, u16) -> bool) -> bool {
        let all = |ours: &[u16; 4], theirs: &[u16; 4]| ours.iter().zip(theirs).all(|(our, their)| agree(*our, *their));
        self.readings().iter().any(|ours| other.readings().iter().any(|theirs| all(ours, theirs)))
    }

    pub fn contradicts(self, other: Self) -> bool {
        !self.compare(other, |ours, theirs| ours == theirs || ours == 0 || theirs == 0)
    }

    /// Whether it says all that `claimed` does.
    pub fn states(self, claimed: Self) -> bool {
        self.compare(claimed, |ours, theirs| ours == theirs || theirs == 0)
    }
}

/// The date at `tokens[at]`, and how many tokens it takes.
pub fn read(tokens: &[Token], at: usize) -> Option<(Date, usize)> {
    let kind = |at: usize| tokens.get(at).map(|token| token.kind);
    let is = |at: usize, texts: &[&str]| tokens.get(at).is_some_and(|token| texts.contains(&token.text));
    let whole = |at: usize, digits: usize, low: f64, high: f64| match kind(at)? {
        Kind::Number(number) if (1..=digits).contains(&number.bare_digits) && (low..=high).contains(&number.value) => {
            Some(number.value as u16)
        }
        _ => None,
    };
    let year = |at| whole(at, 4, 1500.0, 2150.0);
    let month = |at| whole(at, 2, 1.0, 12.0).map(|month| month as u8);
    let day = |at| whole(at, 2, 1.0, 31.0).map(|day| day as u8);
    let named = |at| if let Kind::Sense(Sense::Month(month)) = kind(at)? { Some(month) } else { None };
    let part = |at| if let Kind::Sense(Sense::Part(part)) = kind(at)? { Some(part) } else { None };
    let skip = |at: usize, texts: &[&str]| at + usize::from(is(at, texts));
    let ordinal = |at: usize| skip(at, &["st", "nd", "rd", "th"]);
    let is_measured = |at: usize| matches!(kind(at), Some(Kind::Sense(Sense::Unit(_) | Sense::Scale(_))));
    let mut date = Date::default();
    let mut end = at;
    if let Some(found) = year(at) {
        (date.year, end) = (found, at + 1);
        if let (true, Some(found)) = (is(end, &["-", "/"]), month(end + 1)) {
            (date.month, end) = (found, end + 2);
            if let (true, Some(found)) = (is(end, &["-", "/"]), day(end + 1)) {
                (date.day, end) = (found, end + 2);
            }
            return Some((date, end - at));
        } else if is(end, &["-", "–", "/"]) && whole(end + 1, 2, 13.0, 99.0) == Some((found + 1) % 100) {
            return Some((date, 3));
        } else if is(end, &["年"]) {
            end += 1;
        } else {
            let before = at.wrapping_sub(1);
            let is_counted = matches!(kind(end), Some(Kind::Sense(Sense::Term(Term { class: Class::Counted, .. }))));
            let is_money = matches!(kind(before), Some(Kind::Sense(Sense::Unit(unit))) if unit.family.is_some());
            let is_amount = is_counted && at > 0 && !is(before, &["in", "In", "its", "Its", "the", "The", "s", "of"])
                || is_measured(end) && (tokens[end].is_glued || !is(before, &["in", "In"]))
                || kind(end) == Some(Kind::Sense(Sense::Classifier));
            if is_amount || is_money {
                return None;
            }
        }
    }
    if let Some(found) = part(end) {
        (date.part, end) = (found, end + 1);
    } else if let (Some(found), true) = (month(end), is(end + 1, &["月"])) {
        (date.month, end) = (found, end + 2);
        if let (Some(found), true) = (day(end), is(end + 1, &["日", "号"])) {
            (date.day, end) = (found, end + 2);
        }
    } else if end > at {
    } else if let (Some(first), true, Some(second), true, Some(year)) =
        (day(at), is(at + 1, &["/", "-"]), day(at + 2), is(at + 3, &["/", "-"]), year(at + 4))
    {
        let (month, day) = if second > 12 { (first, second) } else { (second, first) };
        return Some((Date { year, month, day, may_swap: day <= 12, ..date }, 5));
    } else if let (Some(day), Some(month)) = (day(at), named(skip(ordinal(at + 1), &["of"]))) {
        (date.day, date.month, end) = (day, month, skip(ordinal(at + 1), &["of"]) + 1);
    } else {
        (date.month, end) = (named(at)?, at + 1);
        let next = skip(end, &["."]);
        if let Some(day) = day(next).filter(|_| !is_measured(next + 1)) {
            (date.day, end) = (day, ordinal(next + 1));
        }
    }
    let next = skip(end, if date.day > 0 { &[",", "."] } else { &["of", "."] });
    if let (0, Some(year)) = (date.year, year(next)) {
        (date.year, end) = (year, next + 1);
    }
    Some((date, end - at))
}
