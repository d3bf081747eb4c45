//! What a number format says about a cell's value, beyond how it looks.

use std::collections::HashMap;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use crate::table::{Number, Unit, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Nothing,
    Percent,
    /// A format such as `00000` makes an identifier of the number.
    Padded(usize),
    Moment,
    Duration,
}

/// The meaning of each of a workbook's cell styles.
#[derive(Default)]
pub struct Styles {
    pub counts_from_1904: bool,
    formats: HashMap<u32, Meaning>,
    styles: Vec<Meaning>,
}

impl Styles {
    pub fn add_format(&mut self, id: u32, code: &str) {
        self.formats.insert(id, Meaning::of(code));
    }

    pub fn add_style(&mut self, format: u32) {
        self.styles.push(match (self.formats.get(&format), format) {
            (Some(meaning), _) => *meaning,
            (_, 9 | 10) => Meaning::Percent,
            (_, 14..=22 | 27..=36 | 45 | 47 | 50..=58) => Meaning::Moment,
            (_, 46) => Meaning::Duration,
            _ => Meaning::Nothing,
        });
    }

    pub fn number(&self, style: usize, number: f64) -> Value {
        self.styles.get(style).unwrap_or(&Meaning::Nothing).apply(number, self.counts_from_1904)
    }
}

impl Meaning {
    fn of(code: &str) -> Self {
        if (2..=30).contains(&code.len()) && code.bytes().all(|byte| byte == b'0') {
            return Self::Padded(code.len());
        }
        let code = code.to_ascii_lowercase().replace("general", "").replace("e+", "").replace("e-0", "");
        let (mut letters, mut meaning) = (code.chars(), Self::Nothing);
        while let Some(letter) = letters.next() {
            match letter {
                ';' => break,
                '"' => drop(letters.find(|letter| *letter == '"')),
                '\\' | '_' | '*' => drop(letters.next()),
                '[' => {
                    let inside: String = letters.by_ref().take_while(|letter| *letter != ']').collect();
                    if !inside.is_empty() && ['h', 'm', 's'].iter().any(|unit| inside.trim_matches(*unit).is_empty()) {
                        return Self::Duration;
                    }
                }
                '%' => meaning = Self::Percent,
                // The Buddhist year, and the Japanese era, its year and the weekday, are among these.
                'd' | 'm' | 'y' | 'h' | 's' | 'b' | 'e' | 'g' => return Self::Moment,
                'a' if letters.as_str().starts_with("aa") => return Self::Moment,
                _ => {}
            }
        }
        meaning
    }

    pub fn apply(self, number: f64, counts_from_1904: bool) -> Value {
        const LAST_DAY: f64 = 2_958_465.0;
        let plain = Number::plain(number);
        match self {
            _ if !number.is_finite() => Value::from_text("#NUM!"),
            Self::Percent => Value::Number(Number { unit: Unit::Percent, ..plain }),
            Self::Padded(width) if number >= 0.0 && number.fract() == 0.0 => {
                Value::from_text(&format!("{number:0width$}"))
            }
            Self::Moment if (1.0..=LAST_DAY).contains(&number) => {
                moment(number, counts_from_1904).map_or(Value::Number(plain), day_or_moment)
            }
            Self::Moment | Self::Duration if (0.0..=LAST_DAY).contains(&number) => {
                let seconds = (number * 86_400.0).round() as u64;
                Value::from_text(&format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60))
            }
            _ => Value::Number(plain),
        }
    }
}

/// `None` for the 29th of February 1900, which Excel counts although there was none.
fn moment(serial: f64, counts_from_1904: bool) -> Option<NaiveDateTime> {
    let seconds = (serial * 86_400.0).round() as i64;
    let day_zero = match seconds / 86_400 {
        _ if counts_from_1904 => 695_056,
        60 => return None,
        ..60 => 693_595,
        _ => 693_594,
    };
    let day = NaiveDate::from_num_days_from_ce_opt(day_zero + (seconds / 86_400) as i32)?;
    Some(day.and_time(NaiveTime::from_num_seconds_from_midnight_opt((seconds % 86_400) as u32, 0)?))
}

fn day_or_moment(moment: NaiveDateTime) -> Value {
    if moment.time() == NaiveTime::MIN { Value::Date(moment.date()) } else { Value::DateTime(moment) }
}

pub fn iso_date(text: &str) -> Value {
    let parsed = text.trim_end_matches('Z').parse().map(day_or_moment).or_else(|_| text.parse().map(Value::Date));
    parsed.unwrap_or_else(|_| Value::from_text(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_outside_quotes_and_brackets_gives_a_meaning() {
        for (codes, meaning) in [
            (
                &["General", "0.00E+00", "#,##0 \"days\"", "[Red]0;[Blue]-0", r"0\%", "[$€-de-DE] 0_m"][..],
                Meaning::Nothing,
            ),
            (&["yyyy-mm-dd", "[$-411]ge.m.d", "h:mm AM/PM", "aaa"], Meaning::Moment),
            (&["[h]:mm", "[mm]:ss"], Meaning::Duration),
            (&["0.0%", "[Green]0%;-0%"], Meaning::Percent),
        ] {
            codes.iter().for_each(|code| assert_eq!(Meaning::of(code), meaning, "{code}"));
        }
    }

    #[test]
    fn days_are_counted_as_calamine_counts_them() {
        for (serial, is_1904) in [(1.0, false), (59.5, false), (61.0, false), (46_023.75, false), (1.0, true)] {
            let known = calamine::ExcelDateTime::new(serial, calamine::ExcelDateTimeType::DateTime, is_1904);
            let (year, month, day, hour, ..) = known.to_ymd_hms_milli();
            let day = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()).unwrap();
            assert_eq!(moment(serial, is_1904), day.and_hms_opt(hour.into(), 0, 0));
        }
    }
}
