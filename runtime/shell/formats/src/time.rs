//! Time zones, and dates as GNU `date` reads and prints them.

mod items;
mod resolve;
mod strftime;
mod words;

use deskhand_shell_kit::Context;
pub use jiff::tz::TimeZone;
use jiff::tz::TimeZoneDatabase;
pub use jiff::{self, Timestamp, Zoned};
pub use resolve::{from_fields, parse_date};
pub use strftime::strftime;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// The zone that `TZ` names, or else the user's.
pub fn zone(context: &Context) -> TimeZone {
    context.variable("TZ").map_or_else(|| zone_named(&context.machine.host.time_zone()), zone_named)
}

/// An IANA name or a POSIX rule such as `JST-9`. As in C, an unknown zone is UTC.
pub fn zone_named(name: &str) -> TimeZone {
    known_zone(name).unwrap_or(TimeZone::UTC)
}

pub fn known_zone(name: &str) -> Option<TimeZone> {
    match name.strip_prefix(':').unwrap_or(name) {
        "" | "UTC" | "UTC0" => Some(TimeZone::UTC),
        name => (TimeZoneDatabase::bundled().get(name))
            .or_else(|_| TimeZone::posix(name))
            .or_else(|_| TimeZone::posix(&format!("{name},M3.2.0,M11.1.0")))
            .ok(),
    }
}

pub fn now(context: &Context) -> Zoned {
    at_ms(context.machine.host.now_ms(), &zone(context))
}

/// A time as files carry it.
pub fn at_ms(ms: u64, zone: &TimeZone) -> Zoned {
    let time = i64::try_from(ms).ok().and_then(|ms| Timestamp::from_millisecond(ms).ok());
    time.unwrap_or(Timestamp::MAX).to_zoned(zone.clone())
}

/// `None` outside the years -9999 to 9999.
pub fn at_seconds(seconds: i64, zone: &TimeZone) -> Option<Zoned> {
    Some(Timestamp::from_second(seconds).ok()?.to_zoned(zone.clone()))
}

/// As files carry it, which is never before 1970.
pub fn to_ms(time: &Zoned) -> u64 {
    time.timestamp().as_millisecond().try_into().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::{at_ms, parse_date, strftime, zone_named};

    #[test]
    fn what_is_printed_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let zone = zone_named(["UTC", "America/New_York", "Asia/Kolkata", "JST-9"][random.usize(..4)]);
            let time = at_ms(random.u64(..4_000_000_000) * 1000, &zone);
            for format in ["%FT%T%:z", "%a, %d %b %Y %T %z", "@%s", "%B %-d, %Y %T %z"] {
                let text = strftime(format, &time);
                assert_eq!(parse_date(&text, &at_ms(0, &zone)).as_ref(), Some(&time), "{text}");
            }
        }
    }

    #[test]
    fn no_text_panics() {
        let pieces = "1|31|2024|99999999999|9223372036854775807|-|+|:|/|.|,| | |T|ago|year|day|sec|next|mon|jan|pm|EST|@|(|é|%|^|N|z|TZ=\"|\"";
        let pieces: Vec<_> = pieces.split('|').collect();
        let (mut random, now) = (fastrand::Rng::with_seed(2), at_ms(1 << 40, &zone_named("Europe/Paris")));
        let mut read = 0;
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            read += usize::from(parse_date(&text, &now).is_some());
            assert!(strftime(&text, &now).len() < 100_000);
        }
        assert!(read > 1000);
    }
}
