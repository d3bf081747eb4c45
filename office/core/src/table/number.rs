//! Numbers as people spell them: `1,234.50`, `1.234,50 €`, `($80.25)`, `12%`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// Always finite. A percentage is held as its fraction.
    pub value: f64,
    pub unit: Unit,
    /// How many decimals it was written with.
    pub decimals: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Plain,
    Percent,
    Money { currency: u8, written_after: bool },
}

/// A sign comes before any shorter one that it starts with.
const CURRENCIES: [&str; 52] = [
    "US$", "CA$", "AU$", "NZ$", "HK$", "NT$", "MX$", "R$", "A$", "C$", "S$", "$", "€", "£", "¥", "￥", "₹", "₩", "₽",
    "₺", "₪", "₫", "฿", "₴", "₱", "元", "円", "원", "zł", "Kč", "kr.", "kr", "USD", "EUR", "GBP", "CHF", "JPY", "CNY",
    "RMB", "CAD", "AUD", "NZD", "INR", "SEK", "NOK", "DKK", "PLN", "BRL", "MXN", "HKD", "SGD", "KRW",
];

impl Unit {
    pub fn currency(self) -> Option<&'static str> {
        match self {
            Self::Money { currency, .. } => Some(CURRENCIES[usize::from(currency)]),
            _ => None,
        }
    }
}

impl Number {
    pub fn plain(value: f64) -> Self {
        Self { value, unit: Unit::Plain, decimals: 0 }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(formatter)
    }
}

impl Number {
    /// Fifteen digits, as a spreadsheet shows, so that 0.1 + 0.2 reads 0.3.
    pub(crate) fn write(&self, formatter: &mut impl fmt::Write) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let value = self.value + 0.0;
        if value.fract() == 0.0 && value.abs() < 1e15 {
            return formatter.write_str(itoa::Buffer::new().format(value as i64));
        }
        if let Some(short) = short_decimal(value, &mut [0; 16]) {
            return formatter.write_str(short);
        }
        if let short = ryu::Buffer::new().format(value)
            && short.len() <= 16
            && !short.contains('e')
        {
            return formatter.write_str(short);
        }
        if !(1e-9..1e21).contains(&value.abs()) {
            return write!(formatter, "{value:e}");
        }
        let shortest = value.to_string();
        if shortest.len() <= 16 || value.fract() == 0.0 {
            return formatter.write_str(&shortest);
        }
        write!(formatter, "{}", format!("{value:.14e}").parse().unwrap_or(value))
    }
}

/// A short cut for an amount with up to four decimals. It gives the same digits as the search for the shortest ones.
pub(crate) fn short_decimal(value: f64, buffer: &mut [u8; 16]) -> Option<&str> {
    let mut digits = (value.abs() * 1e4 + 0.5) as u64;
    if !(1..10_u64.pow(14)).contains(&digits) || digits as f64 / 1e4 != value.abs() {
        return None;
    }
    let (mut decimals, mut start) = (4_i32, buffer.len());
    while decimals > 0 && digits.is_multiple_of(10) {
        (digits, decimals) = (digits / 10, decimals - 1);
    }
    let mut put = |byte| {
        start -= 1;
        buffer[start] = byte;
    };
    while digits > 0 || decimals >= 0 {
        put(b'0' + (digits % 10) as u8);
        (digits, decimals) = (digits / 10, decimals - 1);
        if decimals == 0 {
            put(b'.');
        }
    }
    if value < 0.0 {
        put(b'-');
    }
    str::from_utf8(&buffer[start..]).ok()
}

pub fn is_number(text: &str) -> bool {
    read(text).is_some()
}

/// What `text` means with a decimal point and with a decimal comma. At least one of the two is there.
pub fn read(text: &str) -> Option<[Option<Number>; 2]> {
    if let Some(readings) = read_bare(text) {
        return Some(readings);
    }
    let narrowed: String;
    let text = if text.is_ascii() {
        text
    } else {
        narrowed = text.chars().map(narrow).collect();
        &narrowed
    };
    let (digits, negative, unit) = undress(text)?;
    let (digits, exponent) = split_exponent(digits)?;
    let exponent = i32::from(exponent) - if unit == Unit::Percent { 2 } else { 0 };
    let reading = |mark, other_mark| {
        let (value, decimals) = magnitude(digits, mark, other_mark, exponent)?;
        Some(Number { value: if negative { -value } else { value }, unit, decimals })
    };
    let readings = [reading('.', ','), reading(',', '.')];
    readings.iter().any(Option::is_some).then_some(readings)
}

/// A short cut for `-12.5` as programs write it, which is most of any large table.
fn read_bare(text: &str) -> Option<[Option<Number>; 2]> {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    if !(1..=15).contains(&unsigned.len()) {
        return None;
    }
    let (mut digits, mut point) = (0_u64, None);
    for (at, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
            b'.' if point.is_none() && at > 0 && at + 1 < unsigned.len() => point = Some(at),
            _ => return None,
        }
    }
    let sign = if unsigned.len() < text.len() { -1.0 } else { 1.0 };
    let whole = Number::plain(sign * digits as f64);
    let Some(point) = point else { return Some([Some(whole); 2]) };
    let decimals = (unsigned.len() - point - 1) as u8;
    // Both numbers are exact, so the quotient is the nearest float.
    let value = whole.value / 10_u64.pow(decimals.into()) as f64;
    let may_be_grouped = decimals == 3 && point <= 3 && unsigned[0] != b'0';
    Some([Some(Number { value, decimals, ..whole }), may_be_grouped.then_some(whole)])
}

fn narrow(letter: char) -> char {
    match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        '−' | '–' => '-',
        '’' => '\'',
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        _ => letter,
    }
}

/// Takes the sign and the unit off both ends. Each may occur once.
fn undress(text: &str) -> Option<(&str, bool, Unit)> {
    let first = text.find(|letter: char| letter.is_ascii_digit())?;
    let start = if text[..first].ends_with('.') && !text[..first].ends_with("kr.") { first - 1 } else { first };
    let end = text.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    let (mut negative, mut unit, mut brackets) = (None, Unit::Plain, [false; 2]);
    for (mut rest, after) in [(&text[..start], false), (&text[end..], true)] {
        while let Some(letter) = rest.chars().next() {
            let mut length = letter.len_utf8();
            match (letter, after) {
                (' ', _) => {}
                ('(', false) | (')', true) if !brackets[usize::from(after)] => brackets[usize::from(after)] = true,
                // "5+" means "five or more".
                ('-', _) | ('+', false) if negative.is_none() => negative = Some(letter == '-'),
                ('%', true) if unit == Unit::Plain => unit = Unit::Percent,
                _ if unit == Unit::Plain => {
                    let currency = CURRENCIES
                        .iter()
                        .position(|sign| sign.as_bytes()[0] == rest.as_bytes()[0] && rest.starts_with(sign))?;
                    length = CURRENCIES[currency].len();
                    unit = Unit::Money { currency: currency as u8, written_after: after };
                }
                _ => return None,
            }
            rest = &rest[length..];
        }
    }
    // "CAD-1042" and "INR2041" are codes of things, not money.
    let glued_code = start >= 3 && text.bytes().take(3).all(|byte| byte.is_ascii_uppercase());
    if glued_code && !text.contains([' ', '.', ',']) {
        return None;
    }
    match (brackets, negative) {
        ([false, false], _) => Some((&text[start..end], negative == Some(true), unit)),
        ([true, true], None) => Some((&text[start..end], true, unit)),
        _ => None,
    }
}

fn split_exponent(digits: &str) -> Option<(&str, i16)> {
    let Some(at) = digits.bytes().position(|byte| byte == b'e' || byte == b'E') else { return Some((digits, 0)) };
    // With neither a sign nor a decimal mark, "12E3" is more often a part number or a hash.
    digits.contains(['.', ',', '+', '-']).then_some(())?;
    Some((&digits[..at], digits[at + 1..].parse().ok()?))
}

fn magnitude(digits: &str, mark: char, other_mark: char, exponent: i32) -> Option<(f64, u8)> {
    let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let grouped = !all_digits(whole);
    if !all_digits(fraction) || (grouped && !is_grouped(whole, other_mark)) {
        return None;
    }
    let value: f64 = if !grouped && exponent == 0 && (mark == '.' || whole.len() == digits.len()) {
        digits.parse().ok()?
    } else {
        let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
        format!("{whole}.{fraction}e{exponent}").parse().ok()?
    };
    let shift = if exponent == -2 { 0 } else { exponent };
    let decimals = (fraction.len().min(100) as i32 - shift).clamp(0, 100) as u8;
    value.is_finite().then_some((value, decimals))
}

/// Thousands in threes, or in India's twos with a last three.
fn is_grouped(whole: &str, other_mark: char) -> bool {
    let Some(separator) = [other_mark, ' ', '\''].into_iter().find(|&separator| whole.contains(separator)) else {
        return false;
    };
    let in_groups_of = |size: usize| {
        let last = whole.matches(separator).count();
        whole.split(separator).enumerate().all(|(index, group)| {
            let fits = match index {
                0 => (1..=size).contains(&group.len()) && !group.starts_with('0'),
                _ => group.len() == if index == last { 3 } else { size },
            };
            fits && group.bytes().all(|byte| byte.is_ascii_digit())
        })
    };
    in_groups_of(3) || (separator == ',' && in_groups_of(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> [Option<f64>; 2] {
        read(text).unwrap_or_default().map(|reading| reading.map(|number| number.value))
    }

    #[test]
    fn a_spelling_gives_each_reading_that_it_allows() {
        for (text, with_point, with_comma) in [
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,125", None, Some(0.125)),
            ("12,34,567.5", Some(1_234_567.5), None),
            ("1’200.50 CHF", Some(1200.5), None),
            ("-1 200,50 €", None, Some(-1200.5)),
            ("$ (80.25)", Some(-80.25), None),
            ("80,25-", None, Some(-80.25)),
            ("−１２．５", Some(-12.5), None),
            ("1.1%", Some(0.011), None),
            ("1.5E+3", Some(1500.0), None),
            ("kr. 40", Some(40.0), Some(40.0)),
            (".5", Some(0.5), None),
        ] {
            assert_eq!(values(text), [with_point, with_comma], "{text}");
        }
    }

    #[test]
    fn codes_and_ranges_are_not_numbers() {
        for text in ["12E3", "1-2", "1.2.3", "(5", "--5", "5+", "$5%", "CAD-1042", "1e+999", "12 34", "NaN", "3 kg"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn any_amount_survives_any_regional_spelling() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let cents = random.u64(..1_000_000_000_000) >> random.u8(..36);
            let (side, mark, thousands) = random
                .choice([(0, '.', ","), (0, '.', "'"), (0, '.', ""), (1, ',', "."), (1, ',', "\u{202f}")])
                .unwrap();
            let mut digits = (cents / 100).to_string();
            for at in (1..digits.len()).rev().skip(2).step_by(3) {
                digits.insert_str(at, thousands);
            }
            let (dress, sign) = random
                .choice([("#", 1.0), ("-#", -1.0), ("($#)", -1.0), ("# €", 1.0), ("EUR -#", -1.0), ("#-", -1.0)])
                .unwrap();
            let text = dress.replace('#', &format!("{digits}{mark}{:02}", cents % 100));
            assert_eq!(values(&text)[side], Some(sign * cents as f64 / 100.0), "{text}");
            assert_eq!(values(&text)[1 - side], None, "{text}");
        }
    }

    #[test]
    fn the_short_cut_agrees_with_the_long_way() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(1..12)).map(|_| random.choice(*b"00123456789..-").unwrap() as char).collect();
            // A trailing space changes no meaning, and bars the short cut.
            assert_eq!(read(&text), read(&format!("{text} ")), "{text}");
        }
    }

    #[test]
    fn short_decimals_are_spelled_as_the_standard_library_spells_them() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let value =
                (random.i64(..) >> random.u8(17..63)) as f64 / random.choice([1.0, 1e2, 1e4, 1e5, 3.0]).unwrap();
            let is_short = value != 0.0 && value.abs() < 1e10 && format!("{value:.4}").parse() == Ok(value);
            assert_eq!(short_decimal(value, &mut [0; 16]), is_short.then(|| value.to_string()).as_deref());
        }
    }

    #[test]
    fn binary_noise_is_not_shown() {
        assert_eq!(Number::plain(0.1 + 0.2).to_string(), "0.3");
        assert_eq!(Number::plain(-0.0).to_string(), "0");
        assert_eq!(Number::plain(1e300).to_string(), "1e300");
    }
}
