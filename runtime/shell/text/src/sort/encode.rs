//! Keys as bytes that sort in the keys' order. No encoding begins another, so they can be joined and inverted.

use std::hash::{DefaultHasher, Hash, Hasher};

const MONTHS: [&[u8]; 12] =
    [b"JAN", b"FEB", b"MAR", b"APR", b"MAY", b"JUN", b"JUL", b"AUG", b"SEP", b"OCT", b"NOV", b"DEC"];

pub fn invert(bytes: &mut [u8]) {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
}

pub fn text(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        if byte > 1 { out.push(byte) } else { out.extend([1, byte + 1]) }
    }
    out.push(0);
}

pub fn random(key: &[u8], seed: u64, out: &mut Vec<u8>) {
    let mut hasher = DefaultHasher::new();
    (seed, key).hash(&mut hasher);
    out.extend(hasher.finish().to_be_bytes());
    text(key, out);
}

pub fn month(text: &[u8], out: &mut Vec<u8>) {
    let name = skip_blanks(text).get(..3).unwrap_or_default();
    out.push(MONTHS.iter().position(|month| month.eq_ignore_ascii_case(name)).map_or(0, |index| index as u8 + 1));
}

pub fn number(text: &[u8], out: &mut Vec<u8>) {
    Decimal::parse(text).encode(out);
}

pub fn size(text: &[u8], out: &mut Vec<u8>) {
    let decimal = Decimal::parse(text);
    let unit = decimal.rest.first().map(|unit| if *unit == b'k' { b'K' } else { *unit });
    let power = b"KMGTPEZY".iter().position(|known| Some(*known) == unit).map_or(0, |index| index as i8 + 1);
    out.push((16 + decimal.sign * power) as u8);
    decimal.encode(out);
}

/// What is not a number comes first, then NaN, then the numbers.
pub fn float(text: &[u8], out: &mut Vec<u8>) {
    match leading_float(text.trim_ascii_start()) {
        None => out.push(0),
        Some(value) if value.is_nan() => out.push(1),
        Some(value) => {
            let bits = (value + 0.0).to_bits();
            out.push(2);
            out.extend(if value < 0.0 { !bits } else { bits | 1 << 63 }.to_be_bytes());
        }
    }
}

fn leading_float(text: &[u8]) -> Option<f64> {
    let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    let sign = if text.starts_with(b"-") { -1.0 } else { 1.0 };
    if let [b'0', b'x' | b'X', digits @ ..] = unsigned {
        let digits = digits.iter().map_while(|digit| char::from(*digit).to_digit(16));
        return Some(sign * digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit)));
    }
    let mut length = 3.min(unsigned.len());
    if !unsigned.first()?.is_ascii_alphabetic() {
        let mut rest = split_digits(unsigned).1;
        if let [b'.', fraction @ ..] = rest {
            rest = split_digits(fraction).1;
        }
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', more @ ..] | [b'e' | b'E', b'0'..=b'9', more @ ..] = rest {
            rest = split_digits(more).1;
        }
        length = unsigned.len() - rest.len();
    }
    Some(sign * str::from_utf8(&unsigned[..length]).ok()?.parse::<f64>().ok()?)
}

/// Hidden names come first. The rest compare without their extensions, then with them.
pub fn version(text: &[u8], out: &mut Vec<u8>) {
    out.push(match text {
        [] => 0,
        b"." => 1,
        b".." => 2,
        [b'.', ..] => 3,
        _ => 4,
    });
    let mut stem = text;
    while let Some(dot) = stem.iter().rposition(|byte| !byte.is_ascii_alphanumeric() && *byte != b'~')
        && let [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'~', ..] = stem[dot..]
    {
        stem = &stem[..dot];
    }
    version_parts(stem, out);
    version_parts(text, out);
}

fn version_parts(mut text: &[u8], out: &mut Vec<u8>) {
    const END_OF_LETTERS: u8 = 1;
    loop {
        let (letters, rest) = text.split_at(text.iter().take_while(|byte| !byte.is_ascii_digit()).count());
        for &byte in letters {
            match byte {
                b'~' => out.push(0),
                b'a'..=b'z' | b'A'..=b'Z' => out.push(byte),
                _ => out.extend([u8::MAX, byte]),
            }
        }
        out.push(END_OF_LETTERS);
        let digits;
        (digits, text) = split_digits(rest);
        integer(skip_zeros(digits), out);
        if text.is_empty() {
            return out.push(END_OF_LETTERS);
        }
    }
}

struct Decimal<'a> {
    sign: i8,
    whole: &'a [u8],
    fraction: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a [u8]) -> Self {
        let text = skip_blanks(text);
        let (sign, unsigned) = text.strip_prefix(b"-").map_or((1, text), |unsigned| (-1, unsigned));
        let (whole, rest) = split_digits(skip_zeros(unsigned));
        let (mut fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), split_digits);
        while let [shorter @ .., b'0'] = fraction {
            fraction = shorter;
        }
        Self { sign: if whole.is_empty() && fraction.is_empty() { 0 } else { sign }, whole, fraction, rest }
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.push((self.sign + 1) as u8);
        let start = out.len();
        integer(self.whole, out);
        out.extend_from_slice(self.fraction);
        out.push(0);
        if self.sign < 0 {
            invert(&mut out[start..]);
        }
    }
}

fn integer(digits: &[u8], out: &mut Vec<u8>) {
    out.push(digits.len().min(255) as u8);
    if digits.len() >= 255 {
        out.extend((digits.len() as u32).to_be_bytes());
    }
    out.extend_from_slice(digits);
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn skip_zeros(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| **byte == b'0').count()..]
}

fn skip_blanks(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| crate::words::is_blank(**byte)).count()..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn encoded_numbers_compare_as_their_values() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || {
            let value = f64::from(random.i32(-3_000..3_000)) / [1.0, 8.0, 100.0][random.usize(..3)];
            format!("{value:0width$.places$}", width = random.usize(..9), places = random.usize(..4))
        };
        for _ in 0..5_000 {
            let pair = [any(), any()];
            let [left, right] = pair.each_ref().map(|text| text.parse::<f64>().unwrap());
            for encode in [super::number, super::float, super::size] {
                let [first, second] = pair.each_ref().map(|text| {
                    let mut out = Vec::new();
                    encode(text.as_bytes(), &mut out);
                    out
                });
                assert_eq!(Some(first.cmp(&second)), left.partial_cmp(&right), "{pair:?}");
            }
        }
    }
}
