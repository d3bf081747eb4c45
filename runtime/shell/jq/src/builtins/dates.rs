//! Builtins for dates. A broken-down time is year, month from 0, day, hour, minute, second, weekday and day of the year.

use deskhand_shell_formats::time::{self, MONTHS, TimeZone, WEEKDAYS, Zoned};

use super::Table;
use crate::value::{Answer, Value};

const SHORTHANDS: [(&str, &str); 7] = [
    ("%F", "%Y-%m-%d"),
    ("%T", "%H:%M:%S"),
    ("%X", "%H:%M:%S"),
    ("%R", "%H:%M"),
    ("%D", "%m/%d/%y"),
    ("%r", "%I:%M:%S %p"),
    ("%c", "%a %b %e %H:%M:%S %Y"),
];

pub const TABLE: Table = &[
    ("now", 0, |surroundings, _, _| Ok((surroundings.context.machine.host.now_ms() as f64 / 1000.0).into())),
    ("gmtime", 0, |_, input, _| break_down(&input, &TimeZone::UTC, "gmtime")),
    ("localtime", 0, |surroundings, input, _| break_down(&input, &time::zone(&surroundings.context), "localtime")),
    ("mktime", 0, |_, input, _| {
        let fields = input.array().ok_or("mktime requires array inputs")?;
        Ok((assemble(fields, &TimeZone::UTC).ok_or("mktime requires parsed datetime inputs")?.timestamp().as_second()
            as f64)
            .into())
    }),
    ("strftime", 1, |_, input, arguments| print(&input, &arguments[0], &TimeZone::UTC, "strftime")),
    ("strflocaltime", 1, |surroundings, input, arguments| {
        print(&input, &arguments[0], &time::zone(&surroundings.context), "strflocaltime")
    }),
    ("strptime", 1, |_, input, arguments| {
        let (text, format) =
            input.text().zip(arguments[0].text()).ok_or("strptime/1 requires string inputs and arguments")?;
        Ok(parse(text, format).ok_or_else(|| format!("date \"{text}\" does not match format \"{format}\""))?)
    }),
];

fn at_seconds(seconds: f64, zone: &TimeZone) -> Answer<Zoned> {
    Ok(time::at_seconds(seconds as i64, zone).ok_or("error converting number of seconds since epoch to datetime")?)
}

fn break_down(input: &Value, zone: &TimeZone, name: &str) -> Answer {
    let seconds = input.number().ok_or_else(|| format!("{name}() requires numeric inputs"))?;
    let time = at_seconds(seconds, zone)?;
    Ok(listed(fields_of(&time), seconds - seconds.floor(), &time))
}

fn fields_of(time: &Zoned) -> [i64; 6] {
    [
        time.year().into(),
        time.month().into(),
        time.day().into(),
        time.hour().into(),
        time.minute().into(),
        time.second().into(),
    ]
}

fn listed([year, month, day, hour, minute, second]: [i64; 6], fraction: f64, date: &Zoned) -> Value {
    let (weekday, day_of_year) = (date.weekday().to_sunday_zero_offset().into(), i64::from(date.day_of_year()) - 1);
    let mut fields = [year, month - 1, day, hour, minute, second, weekday, day_of_year].map(|field| field as f64);
    fields[5] += fraction;
    fields.into_iter().collect()
}

fn assemble(fields: &[Value], zone: &TimeZone) -> Option<Zoned> {
    let [year, month, day, hour, minute, second] =
        std::array::from_fn(|at| Some(i64::from(fields.get(at)?.number()? as i32)));
    time::from_fields([year?, month? + 1, day?, hour?, minute?, second?], zone)
}

fn print(input: &Value, format: &Value, zone: &TimeZone, name: &str) -> Answer {
    let time = match input.number() {
        Some(seconds) => at_seconds(seconds, zone)?,
        None => input
            .array()
            .and_then(|fields| assemble(fields, zone))
            .ok_or_else(|| format!("{name}/1 requires parsed datetime inputs"))?,
    };
    Ok(time::strftime(format.text().ok_or_else(|| format!("{name}/1 requires a string format"))?, &time).into())
}

/// As in jq, a zone is read but not applied.
fn parse(mut text: &str, format: &str) -> Option<Value> {
    let format = SHORTHANDS.iter().fold(format.to_string(), |format, (short, long)| format.replace(short, long));
    let (text, mut letters) = (&mut text, format.chars());
    let (mut fields, mut is_afternoon) = ([1900, 1, 0, 0, 0, 0], false);
    while let Some(letter) = letters.next() {
        let conversion = if letter == '%' { letters.find(|letter| !"-_0^EO".contains(*letter))? } else { '%' };
        match conversion {
            '%' if letter.is_whitespace() => *text = text.trim_start(),
            '%' => *text = text.strip_prefix(letter)?,
            'n' | 't' => *text = text.trim_start(),
            'Y' => fields[0] = number(text, 0, 9999)?,
            'y' => fields[0] = (number(text, 0, 99)? + 31) % 100 + 1969,
            'm' => fields[1] = number(text, 1, 12)?,
            'b' | 'B' | 'h' => fields[1] = name(text, &MONTHS)? + 1,
            'd' | 'e' => fields[2] = number(text, 1, 31)?,
            'H' | 'k' => fields[3] = number(text, 0, 23)?,
            'I' | 'l' => fields[3] = number(text, 1, 12)? % 12,
            'M' => fields[4] = number(text, 0, 59)?,
            'S' => fields[5] = number(text, 0, 61)?,
            'p' => is_afternoon = name(text, &["AM", "PM"])? == 1,
            'a' | 'A' => _ = name(text, &WEEKDAYS)?,
            'u' | 'w' | 'U' | 'V' | 'W' => _ = number(text, 0, 53)?,
            'j' => {
                let date = time::from_fields([fields[0], 1, number(text, 1, 366)?, 0, 0, 0], &TimeZone::UTC)?;
                fields[..3].copy_from_slice(&fields_of(&date)[..3]);
            }
            's' => fields = fields_of(&time::at_seconds(number(text, 0, 999_999_999_999)?, &TimeZone::UTC)?),
            'Z' => *text = text.trim_start().trim_start_matches(|c: char| !c.is_whitespace()),
            'z' => {
                let offset = text
                    .trim_start()
                    .strip_prefix(['+', '-'])
                    .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':'));
                *text = offset.or(text.trim_start().strip_prefix('Z'))?;
            }
            _ => return None,
        }
    }
    if is_afternoon && fields[3] < 12 {
        fields[3] += 12;
    }
    let parsed = listed(fields, 0.0, &time::from_fields([fields[0], fields[1], fields[2], 0, 0, 0], &TimeZone::UTC)?);
    match text.chars().next() {
        None => Some(parsed),
        Some(next) => next.is_whitespace().then(|| parsed.children().cloned().chain([(*text).into()]).collect()),
    }
}

fn number(text: &mut &str, least: i64, most: i64) -> Option<i64> {
    let rest = text.trim_start();
    let digits;
    (digits, *text) =
        rest.split_at(rest.bytes().take(most.ilog10() as usize + 1).take_while(u8::is_ascii_digit).count());
    digits.parse().ok().filter(|number| (least..=most).contains(number))
}

/// Which of the names starts the text, whole or as three letters.
fn name(text: &mut &str, names: &[&str]) -> Option<i64> {
    let mut spellings =
        (0..).zip(names).flat_map(|(index, name)| [(index, *name), (index, name.get(..3).unwrap_or(name))]);
    let (index, spelling) = spellings
        .find(|(_, spelling)| text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling)))?;
    *text = &text[spelling.len()..];
    Some(index)
}
