//! Dates as git prints and reads them.

use deskhand_shell_formats::time::{self, TimeZone, jiff::tz::Offset};

use crate::objects::Person;
use crate::repo::Repo;
use crate::{Result, counted};

pub fn date(repo: &Repo, person: &Person, style: &str) -> Result<String> {
    let (style, is_local) = match style.split_once("-local") {
        Some((start, end)) if !start.contains(':') => (format!("{start}{end}"), true),
        _ if style == "local" => ("default".into(), true),
        _ => (style.into(), false),
    };
    let offset = Offset::from_seconds(i32::from(person.zone / 100) * 3600 + i32::from(person.zone % 100) * 60);
    let zone = if is_local { time::zone(&repo.files) } else { TimeZone::fixed(offset.unwrap_or(Offset::UTC)) };
    let Some(at) = time::at_seconds(person.seconds, &zone) else { return Ok(String::new()) };
    let format = match style.as_str() {
        "relative" => return Ok(age(repo, person)),
        "default" if is_local => "%a %b %-d %T %Y",
        "default" => "%a %b %-d %T %Y %z",
        "iso" | "iso8601" => "%F %T %z",
        "iso-strict" | "iso8601-strict" if at.offset().is_zero() => "%FT%TZ",
        "iso-strict" | "iso8601-strict" => "%FT%T%:z",
        "rfc" | "rfc2822" => "%a, %-d %b %Y %T %z",
        "short" => "%F",
        "unix" => "%s",
        "raw" => "%s %z",
        other => other.strip_prefix("format:").ok_or(
            "the date formats here are default, relative, local, iso, iso-strict, rfc, short, raw, unix and format:…",
        )?,
    };
    Ok(time::strftime(format, &at))
}

/// The time that `--since` or `--until` names.
pub fn seconds_at(repo: &Repo, typed: &str) -> Result<i64> {
    const UNITS: [&str; 7] = ["second", "minute", "hour", "day", "week", "month", "year"];
    let (now, text) = (time::now(&repo.files), typed.replace('.', " "));
    let text = match text.as_bytes() {
        b"midnight" => "00:00".into(),
        // A day alone stands for this time on that day.
        [_, _, _, _, b'-', _, _, b'-', _, _] => format!("{text} {}", time::strftime("%T", &now)),
        _ if text.contains(' ') && UNITS.iter().any(|unit| text.trim_end_matches('s').ends_with(unit)) => text + " ago",
        _ => text,
    };
    Ok(time::parse_date(&text, &now).ok_or(format!("invalid date '{typed}'"))?.timestamp().as_second())
}

fn age(repo: &Repo, person: &Person) -> String {
    let elapsed = ((repo.files.machine.host.now_ms() / 1000) as i64).saturating_sub(person.seconds);
    let Ok(seconds) = usize::try_from(elapsed.min(i32::MAX.into())) else { return "in the future".into() };
    let minutes = (seconds + 30) / 60;
    let hours = (minutes + 30) / 60;
    let days = (hours + 12) / 24;
    let months = (days * 24 + 365) / 730;
    let span = match days {
        _ if seconds < 90 => counted(seconds, "second"),
        _ if minutes < 90 => counted(minutes, "minute"),
        _ if hours < 36 => counted(hours, "hour"),
        ..14 => counted(days, "day"),
        14..70 => counted((days + 3) / 7, "week"),
        70..365 => counted((days + 15) / 30, "month"),
        365..1825 if !months.is_multiple_of(12) => {
            format!("{}, {}", counted(months / 12, "year"), counted(months % 12, "month"))
        }
        _ => counted((days + 183) / 365, "year"),
    };
    span + " ago"
}
