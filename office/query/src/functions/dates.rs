//! Functions of dates, which are text such as `2026-04-03` or `2026-04-03 14:30:00`.

use std::fmt::Write;

use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use deskhand_office_core::error::{Error, Result};
use rust_decimal::Decimal;

use super::{Function, MANY, strict};
use crate::value::Value;

pub static FUNCTIONS: &[Function] = &[
    strict("date", 1..=MANY, |arguments| Ok(Value::text(&modified(arguments)?.date().to_string()))),
    strict("strftime", 2..=MANY, formatted),
    strict("julianday", 1..=MANY, julian_day),
    strict("date_trunc", 2..=2, truncated),
    strict("year", 1..=1, |only| Ok(Value::whole(moment(&only[0])?.year()))),
    strict("quarter", 1..=1, |only| Ok(Value::whole(moment(&only[0])?.quarter()))),
    strict("month", 1..=1, |only| Ok(Value::whole(moment(&only[0])?.month()))),
    strict("week", 1..=1, |only| Ok(Value::whole(moment(&only[0])?.iso_week().week()))),
    strict("day", 1..=1, |only| Ok(Value::whole(moment(&only[0])?.day()))),
    strict("hour", 1..=1, |only| Ok(Value::whole(moment(&only[0])?.hour()))),
];

fn moment(value: &Value) -> Result<NaiveDateTime> {
    let text = value.to_string();
    let day = text.parse().map(|day: NaiveDate| day.and_time(NaiveTime::MIN));
    day.or_else(|_| text.replacen(' ', "T", 1).parse()).map_err(|_| {
        Error::new(format!("{} is not a date", value.described()), "Write dates as 'YYYY-MM-DD', today's too")
    })
}

/// A date, and changes to it such as '+1 month' or 'start of year'.
fn modified(arguments: &[Value]) -> Result<NaiveDateTime> {
    arguments[1..].iter().try_fold(moment(&arguments[0])?, |moment, change| {
        changed(moment, &change.to_string().to_lowercase()).ok_or_else(|| {
            let next_step = "Use '+3 days', '-1 month', '+1 year' or 'start of month'";
            Error::new(format!("a date cannot be changed by {}", change.described()), next_step)
        })
    })
}

fn changed(moment: NaiveDateTime, change: &str) -> Option<NaiveDateTime> {
    if let Some(unit) = change.strip_prefix("start of ") {
        return Some(start_of(unit, moment.date())?.and_time(NaiveTime::MIN));
    }
    let (amount, unit) = change.split_once(' ')?;
    let amount: i32 = amount.parse().ok()?;
    let months = match unit.trim_end_matches('s') {
        "day" => return moment.checked_add_signed(TimeDelta::try_days(amount.into())?),
        "month" => Months::new(amount.unsigned_abs()),
        "year" => Months::new(amount.unsigned_abs().checked_mul(12)?),
        _ => return None,
    };
    if amount < 0 { moment.checked_sub_months(months) } else { moment.checked_add_months(months) }
}

fn start_of(unit: &str, day: NaiveDate) -> Option<NaiveDate> {
    let first_of = |month| NaiveDate::from_ymd_opt(day.year(), month, 1);
    match unit {
        "day" => Some(day),
        "week" => day.week(chrono::Weekday::Mon).checked_first_day(),
        "month" => first_of(day.month()),
        "quarter" => first_of(day.quarter() * 3 - 2),
        "year" => first_of(1),
        _ => None,
    }
}

fn truncated(pair: &[Value]) -> Result<Value> {
    let start = start_of(&pair[0].to_string().to_lowercase(), moment(&pair[1])?.date()).ok_or_else(|| {
        let next_step = "Use date_trunc('month', x), or 'day', 'week', 'quarter' or 'year'";
        Error::new(format!("{} is not a unit of time", pair[0].described()), next_step)
    })?;
    Ok(Value::text(&start.to_string()))
}

fn formatted(arguments: &[Value]) -> Result<Value> {
    let mut text = String::new();
    write!(text, "{}", modified(&arguments[1..])?.format(&arguments[0].to_string())).map_err(|_| {
        Error::new(format!("{} is not a format for dates", arguments[0].described()), "Use one such as '%Y-%m'")
    })?;
    Ok(Value::text(&text))
}

fn julian_day(arguments: &[Value]) -> Result<Value> {
    const SECONDS_TO_1970: i64 = 210_866_760_000;
    let seconds = modified(arguments)?.and_utc().timestamp() + SECONDS_TO_1970;
    Ok(Value::Number((Decimal::from(seconds) / Decimal::from(86_400)).normalize()))
}
