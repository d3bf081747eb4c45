//! Dates as people spell them: `2026-04-03`, `3/4/26 2:30 PM`, `3. März 2026`, `2026年4月3日`.

use chrono::{NaiveDate, NaiveTime};

use super::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: [&str; 13] = ["st", "nd", "rd", "th", "er", "of", "de", "年", "月", "日", "년", "월", "일"];

/// What `text` means with the day first and with the month first. At least one of the two is there.
/// A time with a zone is not read: a cell cannot hold the zone, so it is safer as text.
pub fn read(text: &str) -> Option<[Option<Value>; 2]> {
    if !(6..=48).contains(&text.len()) {
        return None;
    }
    if let Some(day) = iso_day(text) {
        return Some([Some(Value::Date(day)), Some(Value::Date(day))]);
    }
    // Most text is not a date, and this spares it the search through the names.
    text.as_bytes().split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty()).nth(1)?;
    let (day, time) = match text.find(':') {
        None => (text, None),
        Some(colon) => {
            let day = text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
            (day.strip_suffix(['T', ' '])?, Some(time(&text[day.len()..])?))
        }
    };
    let readings =
        days(day)?.map(|day| day.map(|day| time.map_or(Value::Date(day), |time| Value::DateTime(day.and_time(time)))));
    readings.iter().any(Option::is_some).then_some(readings)
}

/// `20260403`, as text or as a sheet's number. It may be an amount, so it counts only in a column with other dates.
pub fn compact(cell: &Value) -> Option<NaiveDate> {
    let digits: u32 = match cell {
        Value::Text(text) if text.len() == 8 => text.parse().ok()?,
        Value::Number(number) if number.value.fract() == 0.0 => number.value as u32,
        _ => return None,
    };
    let year = Some(digits / 10_000).filter(|year| (1900..2200).contains(year))?;
    NaiveDate::from_ymd_opt(year as i32, digits / 100 % 100, digits % 100)
}

/// A short cut for the commonest spelling.
fn iso_day(text: &str) -> Option<NaiveDate> {
    let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes() else { return None };
    let number =
        |digits: &str| digits.bytes().try_fold(0, |sum, digit| Some(sum * 10 + char::from(digit).to_digit(10)?));
    let year = number(&text[..4]).filter(|&year| year >= 1000)?;
    NaiveDate::from_ymd_opt(year as i32, number(&text[5..7])?, number(&text[8..])?)
}

fn days(text: &str) -> Option<[Option<NaiveDate>; 2]> {
    let (mut numbers, mut found) = ([""; 3], 0);
    let mut named_month = None;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
        let length = if first.is_ascii_digit() {
            let length = run(|letter| letter.is_ascii_digit());
            *numbers.get_mut(found)? = &rest[..length];
            found += 1;
            length
        } else if first.is_alphabetic() {
            let length = run(char::is_alphabetic);
            let word = rest[..length].to_lowercase();
            if !FILLERS.contains(&word.as_str()) && !abbreviates(&word, WEEKDAYS) {
                named_month.replace(month(&word)?).is_none().then_some(())?;
            }
            length
        } else {
            matches!(first, '-' | '/' | '.' | ',' | ' ').then_some(1)?
        };
        rest = &rest[length..];
    }
    let small = |digits: &str| digits.parse().ok().filter(|_| digits.len() <= 2);
    let date =
        |year: &str, month: Option<u32>, day: &str| NaiveDate::from_ymd_opt(full_year(year)?, month?, small(day)?);
    let [first, second, third] = numbers;
    match (found, named_month) {
        (2, Some(_)) if first.len() == 4 => Some([date(first, named_month, second); 2]),
        (2, Some(_)) => Some([date(second, named_month, first); 2]),
        (3, None) if !is_evenly_separated(text, numbers) => None,
        (3, None) if first.len() == 4 => Some([date(first, small(second), third); 2]),
        (3, None) => Some([date(third, small(second), first), date(third, small(first), second)]),
        _ => None,
    }
}

/// Keeps out amounts such as `1,2.30`, versions such as `1.2.10` and lists such as `1, 2, 10`.
fn is_evenly_separated(text: &str, numbers: [&str; 3]) -> bool {
    let twice = |separator: char| text.matches(separator).count() >= 2;
    let is_version = numbers.iter().all(|part| part.len() <= 2) && numbers.iter().any(|part| part.len() == 1);
    twice('/') || ((twice('-') || twice('.')) && !is_version) || (numbers[0].len() == 4 && text.contains(['年', '년']))
}

/// Two-digit years turn where Excel's do.
fn full_year(digits: &str) -> Option<i32> {
    let year: i32 = digits.parse().ok()?;
    match digits.len() {
        4 if year >= 1000 => Some(year),
        2 => Some(year + if year < 50 { 2000 } else { 1900 }),
        _ => None,
    }
}

fn abbreviates(word: &str, names: &str) -> bool {
    word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word))
}

fn month(word: &str) -> Option<u32> {
    let mut matches = (1..).zip(MONTHS).filter(|(_, names)| abbreviates(word, names));
    matches.next().filter(|_| matches.next().is_none()).map(|(month, _)| month)
}

fn time(text: &str) -> Option<NaiveTime> {
    ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"]
        .into_iter()
        .find_map(|format| NaiveTime::parse_from_str(text, format).ok())
}

#[cfg(test)]
mod tests {
    use chrono::Days;

    use super::*;

    fn spelled(text: &str) -> [String; 2] {
        read(text).unwrap_or_default().map(|reading| reading.unwrap_or_default().to_string())
    }

    #[test]
    fn a_spelling_gives_each_reading_that_it_allows() {
        assert_eq!(spelled("3/4/26"), ["2026-04-03", "2026-03-04"]);
        assert_eq!(spelled("4/25/2026 2:30 PM"), ["", "2026-04-25 14:30:00"]);
        for text in ["3. März 2026", "Tue, March 3rd, 2026", "03-Mar-26", "2026年3月3日", "3 de marzo de 2026"] {
            assert_eq!(spelled(text), ["2026-03-03", "2026-03-03"], "{text}");
        }
    }

    #[test]
    fn near_misses_are_not_dates() {
        for text in ["2026-02-30", "1.2.10", "March 2026", "1, 2, 2026", "2026-04-03T10:00:00Z", "12-34-56", "14:30:00"]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn any_day_survives_any_spelling() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let day = NaiveDate::from_ymd_opt(1950, 1, 1).unwrap() + Days::new(random.u64(..36_000));
            let day_first = ["%F", "%Y/%-m/%-d", "%d.%m.%Y", "%d.%m.%y", "%-d/%-m/%y", "%-d %B %Y", "%d-%b-%y"];
            let month_first = ["%-m/%-d/%Y", "%m-%d-%Y", "%A, %B %-d, %Y"];
            let side = random.usize(..2);
            let format = random.choice([&day_first[..], &month_first[..]][side]).unwrap();
            let text = day.format(format).to_string();
            assert_eq!(spelled(&text)[side], day.to_string(), "{text}");
        }
    }
}
