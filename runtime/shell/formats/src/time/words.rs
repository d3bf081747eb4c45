//! Splits a written date into numbers and known words.

use jiff::{SignedDuration, Zoned};

use super::{MONTHS, WEEKDAYS};

#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub value: i64,
    pub digits: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Months(i64),
    Days(i64),
    Seconds(i64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Plain(Number),
    /// With its sign, which `-0` would lose.
    Signed(Number, i64),
    /// Seconds with a fraction, in nanoseconds.
    Decimal(i128),
    /// The hours that `am` or `pm` adds.
    Meridian(i64),
    Month(i64),
    Weekday(i64),
    /// Seconds east of UTC.
    Zone(i64),
    Summer,
    /// Between a date and a time, or else a military zone.
    T,
    Unit(Unit),
    Ordinal(i64),
    DayShift(i64),
    Direction(i64),
    Mark(char),
}

/// Names, and minutes east of UTC.
const ZONES: [(&str, i64); 26] = [
    ("gmt ut utc wet z", 0),
    ("west bst wat cet met mez", 60),
    ("cest mest mesz eet cat sast", 120),
    ("eest eat msk", 180),
    ("msd", 240),
    ("ist", 330),
    ("sgt", 480),
    ("kst jst", 540),
    ("gst", 600),
    ("nzst", 720),
    ("nzdt", 780),
    ("brst", -120),
    ("ndt", -150),
    ("art brt adt clst", -180),
    ("nst", -210),
    ("ast clt edt", -240),
    ("est cdt", -300),
    ("cst mdt", -360),
    ("mst pdt", -420),
    ("pst akdt", -480),
    ("akst hadt", -540),
    ("hst hast", -600),
    ("sst", -720),
    ("aest", 600),
    ("aedt", 660),
    ("hkt", 480),
];

pub fn split(mut text: &str, now: &Zoned) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return Some(tokens) };
        if first == '+' || first == '-' {
            text = text[1..].trim_start();
            if text.starts_with(|c: char| c.is_ascii_digit()) {
                tokens.push(number(&mut text, Some(if first == '-' { -1 } else { 1 }))?);
            }
        } else if first.is_ascii_digit() {
            tokens.push(number(&mut text, None)?);
        } else if first.is_ascii_alphabetic() {
            tokens.push(word(&take(&mut text, |c| c.is_ascii_alphabetic() || c == '.').to_lowercase(), now)?);
        } else if first == '(' {
            text = text.split_once(')').map_or("", |(_, after)| after);
        } else {
            tokens.push(Token::Mark(first));
            text = &text[first.len_utf8()..];
        }
    }
}

fn take<'a>(text: &mut &'a str, fits: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|c| !fits(c)).unwrap_or(text.len()));
    taken
}

fn number(text: &mut &str, sign: Option<i64>) -> Option<Token> {
    let digits = take(text, |c| c.is_ascii_digit());
    // Larger numbers are in no date, and the bound keeps all later sums from overflowing.
    let value = digits.parse().ok().filter(|value: &i64| *value < 1 << 40)?;
    if let [b'.' | b',', b'0'..=b'9', ..] = text.as_bytes() {
        *text = &text[1..];
        let nanoseconds: i128 = format!("{:0<9.9}", take(text, |c| c.is_ascii_digit())).parse().ok()?;
        return Some(Token::Decimal((i128::from(value) * 1_000_000_000 + nanoseconds) * i128::from(sign.unwrap_or(1))));
    }
    let number = Number { value, digits: digits.len() };
    Some(sign.map_or(Token::Plain(number), |sign| Token::Signed(number, sign)))
}

fn word(word: &str, now: &Zoned) -> Option<Token> {
    let short = word.strip_suffix('.').unwrap_or(word);
    let among = |names: &[&str]| {
        let fits = |name: &&str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(short);
        names.iter().position(fits).map(|at| at as i64)
    };
    let ordinals = "last this next - third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    Some(match word {
        "am" | "a.m." => Token::Meridian(0),
        "pm" | "p.m." => Token::Meridian(12),
        "sept" => Token::Month(9),
        "tues" => Token::Weekday(2),
        "wednes" => Token::Weekday(3),
        "thur" | "thurs" => Token::Weekday(4),
        "dst" => Token::Summer,
        "t" => Token::T,
        "tomorrow" => Token::DayShift(1),
        "yesterday" => Token::DayShift(-1),
        "today" | "now" => Token::DayShift(0),
        "first" => Token::Ordinal(1),
        "ago" => Token::Direction(-1),
        "hence" => Token::Direction(1),
        _ => (among(&MONTHS).map(|at| Token::Month(at + 1)))
            .or_else(|| among(&WEEKDAYS).map(Token::Weekday))
            .or_else(|| unit(word.strip_suffix('s').unwrap_or(word)).map(Token::Unit))
            .or_else(|| ordinals.split(' ').position(|name| name == word).map(|at| Token::Ordinal(at as i64 - 1)))
            .or_else(|| zone(&word.replace('.', ""), now).map(Token::Zone))?,
    })
}

fn unit(word: &str) -> Option<Unit> {
    Some(match word {
        "year" => Unit::Months(12),
        "month" => Unit::Months(1),
        "fortnight" => Unit::Days(14),
        "week" => Unit::Days(7),
        "day" => Unit::Days(1),
        "hour" => Unit::Seconds(3600),
        "minute" | "min" => Unit::Seconds(60),
        "second" | "sec" => Unit::Seconds(1),
        _ => return None,
    })
}

/// The local zone's own names come first: `CST` is China's time in Shanghai.
fn zone(word: &str, now: &Zoned) -> Option<i64> {
    let local = (0..4).find_map(|quarter| {
        let time = now.timestamp().checked_add(SignedDuration::from_hours(quarter * 90 * 24)).ok()?;
        let info = now.time_zone().to_offset_info(time);
        info.abbreviation().eq_ignore_ascii_case(word).then(|| info.offset().seconds().into())
    });
    let named = || ZONES.iter().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|zone| zone.1 * 60);
    let military =
        || "yxwvutsrqponzabcdefghiklm".find(word).filter(|_| word.len() == 1).map(|at| (at as i64 - 12) * 3600);
    local.filter(|_| !matches!(word, "utc" | "gmt")).or_else(named).or_else(military)
}
