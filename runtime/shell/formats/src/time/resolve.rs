//! Turns a written date into an instant.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, Zoned};

use super::items::{Items, SECOND};
use super::words::{self, Number, Token};

/// Reads a date as `date -d` does. The result is in the zone of `now`, which also supplies what the text leaves out.
pub fn parse_date(text: &str, now: &Zoned) -> Option<Zoned> {
    let instant = match text.trim_start().strip_prefix("TZ=\"").and_then(|rest| rest.split_once('"')) {
        Some((zone, text)) => instant(text, &now.with_time_zone(super::known_zone(zone)?)),
        None => instant(text, now),
    };
    Some(instant?.to_zoned(now.time_zone().clone()))
}

/// Year, month, day, hour, minute and second, each of which may overflow into the next, as with C's `mktime`.
pub fn from_fields([year, month, day, hour, minute, second]: [i64; 6], zone: &TimeZone) -> Option<Zoned> {
    let seconds = hour.checked_mul(3600)?.checked_add(minute.checked_mul(60)?)?.checked_add(second)?;
    let time = overflowing(year, month, day)?.at(0, 0, 0, 0).checked_add(SignedDuration::from_secs(seconds)).ok()?;
    zone.to_zoned(time).ok()
}

fn overflowing(year: i64, month: i64, day: i64) -> Option<Date> {
    let months = year.checked_mul(12)?.checked_add(month)?.checked_sub(1)?;
    let first = Date::new(months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as i8 + 1, 1).ok()?;
    first.checked_add(Span::new().try_days(day.checked_sub(1)?).ok()?).ok()
}

fn from_nanoseconds(nanoseconds: i128) -> Option<Timestamp> {
    let whole = Timestamp::from_second(nanoseconds.div_euclid(SECOND).try_into().ok()?).ok()?;
    whole.checked_add(SignedDuration::from_nanos(nanoseconds.rem_euclid(SECOND) as i64)).ok()
}

fn instant(text: &str, now: &Zoned) -> Option<Timestamp> {
    let items = match words::split(text, now)?[..] {
        [Token::Mark('@'), Token::Plain(seconds)] => return Timestamp::from_second(seconds.value).ok(),
        [Token::Mark('@'), Token::Signed(seconds, sign)] => return Timestamp::from_second(seconds.value * sign).ok(),
        [Token::Mark('@'), Token::Decimal(nanoseconds)] => return from_nanoseconds(nanoseconds),
        ref tokens => Items::read(tokens)?,
    };
    let names_day = items.month_and_day.is_some() || items.weekday.is_some();
    let time = match items.time {
        Some((hour, minute, nanoseconds)) => {
            let second = (nanoseconds / SECOND).try_into().ok()?;
            Time::new(hour.try_into().ok()?, minute.try_into().ok()?, second, (nanoseconds % SECOND) as i32).ok()?
        }
        None if items.is_shifted && !names_day => now.time(),
        None => Time::midnight(),
    };
    let zone = match items.zone {
        Some(seconds) => TimeZone::fixed(Offset::from_seconds(seconds as i32).ok()?),
        None if items.is_shifted && !names_day && items.time.is_none() => TimeZone::fixed(now.offset()),
        None => now.time_zone().clone(),
    };
    let date = day(&items, now)?;
    // A time that the clocks skip is no time.
    zone.to_zoned(date.to_datetime(time)).ok().filter(|start| start.time() == time)?;
    let month = items.months.checked_add(date.month().into())?;
    let date = overflowing(date.year().into(), month, items.days.checked_add(date.day().into())?)?;
    from_nanoseconds(zone.to_timestamp(DateTime::from_parts(date, time)).ok()?.as_nanosecond() + items.nanoseconds)
}

fn day(items: &Items, now: &Zoned) -> Option<Date> {
    if let Some((month, day)) = items.month_and_day {
        let year = match items.year {
            Some(Number { value, digits: 2 }) => value + if value < 69 { 2000 } else { 1900 },
            Some(year) => year.value,
            None => now.year().into(),
        };
        return Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
    }
    let Some((which, weekday)) = items.weekday else { return Some(now.date()) };
    let ahead = (weekday - i64::from(now.weekday().to_sunday_zero_offset())).rem_euclid(7);
    let weeks = which - i64::from(which > 0 && ahead > 0);
    now.date().checked_add(Span::new().try_days(ahead + 7 * weeks).ok()?).ok()
}
