//! `strftime` with GNU's flags and widths.

use jiff::Zoned;

use super::{MONTHS, WEEKDAYS};

const MAX_WIDTH: usize = 4096;

#[derive(Default)]
struct Flags {
    pad: Option<char>,
    upper: bool,
    swap_case: bool,
    width: Option<usize>,
    colons: usize,
}

/// A conversion that is not known is left as it is.
pub fn strftime(mut format: &str, time: &Zoned) -> String {
    let mut out = String::new();
    while let Some(at) = format.find('%') {
        out += &format[..at];
        let (flags, rest) = Flags::read(&format[at + 1..]);
        let mut after = rest.chars();
        match after.next().and_then(|letter| convert(letter, &flags, time)) {
            Some(text) => out += &text,
            None => out += &format[at..format.len() - after.as_str().len()],
        }
        format = after.as_str();
    }
    out + format
}

impl Flags {
    fn read(text: &str) -> (Self, &str) {
        let at_width = text.trim_start_matches(['_', '-', '0', '+', '^', '#']);
        let given = &text[..text.len() - at_width.len()];
        let rest = at_width.trim_start_matches(|c: char| c.is_ascii_digit());
        let width = at_width[..at_width.len() - rest.len()].parse().ok().map(|width: usize| width.min(MAX_WIDTH));
        let rest = rest.strip_prefix(['E', 'O']).unwrap_or(rest);
        let at_letter = rest.trim_start_matches(':');
        let flags = Self {
            pad: given.chars().rfind(|c| !"^#".contains(*c)),
            upper: given.contains('^'),
            swap_case: given.contains('#'),
            width,
            colons: rest.len() - at_letter.len(),
        };
        (flags, at_letter)
    }

    fn padded(&self, sign: &str, digits: &str, usual_width: usize, usual_pad: char) -> String {
        let missing = self.width.unwrap_or(usual_width).saturating_sub(sign.len() + digits.len());
        match self.pad.unwrap_or(usual_pad) {
            '-' => format!("{sign}{digits}"),
            '_' => format!("{}{sign}{digits}", " ".repeat(missing)),
            _ => format!("{sign}{}{digits}", "0".repeat(missing)),
        }
    }
}

fn convert(letter: char, flags: &Flags, time: &Zoned) -> Option<String> {
    let number = |value: i64, width, pad| {
        flags.padded(if value < 0 { "-" } else { "" }, &value.unsigned_abs().to_string(), width, pad)
    };
    let two = |value: i8| number(value.into(), 2, '0');
    let text =
        |text: &str, upper: bool| flags.padded("", &if upper { text.to_uppercase() } else { text.into() }, 0, '_');
    let name = |name: &str| text(name, flags.upper || flags.swap_case);
    let capitals =
        |name: &str| if flags.swap_case { text(&name.to_lowercase(), false) } else { text(name, flags.upper) };
    let group = |format: &str| text(&strftime(format, time), flags.upper);
    let weekday = time.weekday().to_sunday_zero_offset();
    let week = |days_into_week: i8| two(((time.day_of_year() + 6 - i16::from(days_into_week)) / 7) as i8);
    let (day_name, month_name) = (WEEKDAYS[weekday as usize], MONTHS[time.month() as usize - 1]);
    let (hour_of_twelve, iso) = ((time.hour() + 11) % 12 + 1, || time.date().iso_week_date());
    Some(match letter {
        'z' => return offset(flags, time.offset().seconds()),
        _ if flags.colons > 0 => return None,
        '%' => "%".into(),
        'n' => text("\n", false),
        't' => text("\t", false),
        'a' => name(&day_name[..3]),
        'A' => name(day_name),
        'b' | 'h' => name(&month_name[..3]),
        'B' => name(month_name),
        'c' => group("%a %b %e %H:%M:%S %Y"),
        'D' | 'x' => group("%m/%d/%y"),
        'F' => flags.padded("", &strftime("%Y-%m-%d", time), 0, '0'),
        'r' => group("%I:%M:%S %p"),
        'R' => group("%H:%M"),
        'T' | 'X' => group("%H:%M:%S"),
        'C' => two((time.year() / 100) as i8),
        'y' => two((time.year() % 100).abs() as i8),
        'Y' => number(time.year().into(), 4, '0'),
        'g' => two((iso().year() % 100).abs() as i8),
        'G' => number(iso().year().into(), 4, '0'),
        'q' => number(i64::from(time.month() + 2) / 3, 1, '0'),
        'm' => two(time.month()),
        'd' => two(time.day()),
        'e' => number(time.day().into(), 2, '_'),
        'j' => number(time.day_of_year().into(), 3, '0'),
        'u' => number(time.weekday().to_monday_one_offset().into(), 1, '0'),
        'w' => number(weekday.into(), 1, '0'),
        'U' => week(weekday),
        'W' => week(time.weekday().to_monday_zero_offset()),
        'V' => two(iso().week()),
        'H' => two(time.hour()),
        'k' => number(time.hour().into(), 2, '_'),
        'I' => two(hour_of_twelve),
        'l' => number(hour_of_twelve.into(), 2, '_'),
        'M' => two(time.minute()),
        'S' => two(time.second()),
        's' => number(time.timestamp().as_nanosecond().div_euclid(1_000_000_000) as i64, 1, '0'),
        'N' => {
            let (digits, width) = (format!("{:09}", time.subsec_nanosecond()), flags.width.unwrap_or(9));
            format!("{:0<width$}", &digits[..width.min(9)])
        }
        'p' => capitals(if time.hour() < 12 { "AM" } else { "PM" }),
        'P' => text(if time.hour() < 12 { "am" } else { "pm" }, false),
        'Z' => capitals(time.time_zone().to_offset_info(time.timestamp()).abbreviation()),
        _ => return None,
    })
}

fn offset(flags: &Flags, total: i32) -> Option<String> {
    let (hours, minutes, seconds) = (total.abs() / 3600, total.abs() / 60 % 60, total.abs() % 60);
    let (digits, width) = match flags.colons {
        0 => ((hours * 100 + minutes).to_string(), 5),
        3 if minutes == 0 && seconds == 0 => (hours.to_string(), 3),
        1 | 3 if flags.colons == 1 || seconds == 0 => (format!("{hours}:{minutes:02}"), 6),
        2 | 3 => (format!("{hours}:{minutes:02}:{seconds:02}"), 9),
        _ => return None,
    };
    Some(flags.padded(if total < 0 { "-" } else { "+" }, &digits, width, '0'))
}
