//! Numbers from text, and as text.

use deskhand_shell_formats::printf::{Spec, push_integer};

const POWERS: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The number that `bytes` starts with, and where it ends: at 0 if there is none.
pub fn scan(bytes: &[u8]) -> (f64, usize) {
    let start = bytes.iter().take_while(|byte| is_space(byte)).count();
    let sign = if bytes.get(start) == Some(&b'-') { -1.0 } else { 1.0 };
    let first = start + usize::from(matches!(bytes.get(start), Some(b'-' | b'+')));
    let (mut end, mut mantissa, mut point) = (first, 0u64, None);
    while let Some(&byte) = bytes.get(end) {
        match byte {
            b'0'..=b'9' => mantissa = mantissa.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
            b'.' if point.is_none() => point = Some(end),
            _ => break,
        }
        end += 1;
    }
    let digits = end - first - usize::from(point.is_some());
    if digits == 0 {
        return match bytes[first..].trim_ascii_end() {
            word if first > start && word.eq_ignore_ascii_case(b"inf") => (f64::INFINITY * sign, first + 3),
            word if first > start && word.eq_ignore_ascii_case(b"nan") => (f64::NAN.copysign(sign), first + 3),
            _ => (0.0, 0),
        };
    }
    let exponent = exponent_length(&bytes[end..]);
    if exponent == 0 && digits < POWERS.len() {
        // Both are exact, so the quotient is correctly rounded.
        let whole = sign * mantissa as i64 as f64;
        return (point.map_or(whole, |point| whole / POWERS[end - point - 1]), end);
    }
    let parsed = str::from_utf8(&bytes[start..end + exponent]).ok().and_then(|text| text.parse().ok());
    (parsed.unwrap_or(0.0), end + exponent)
}

fn exponent_length(bytes: &[u8]) -> usize {
    let ([b'e' | b'E', b'-' | b'+', digits @ ..] | [b'e' | b'E', digits @ ..]) = bytes else { return 0 };
    match digits.iter().take_while(|byte| byte.is_ascii_digit()).count() {
        0 => 0,
        count => bytes.len() - digits.len() + count,
    }
}

/// The number, if `bytes` is one and nothing else.
pub fn exactly(bytes: &[u8]) -> Option<f64> {
    let (number, end) = scan(bytes);
    (end > 0 && bytes[end..].iter().all(is_space)).then_some(number)
}

/// As [`scan`], but `0x1F` and `017` are hexadecimal and octal, as they are in a program.
pub fn scan_literal(bytes: &[u8]) -> (f64, usize) {
    let in_radix = |from: usize, radix: u32| {
        let digits = bytes[from..].iter().map_while(|byte| char::from(*byte).to_digit(radix));
        digits.fold((0.0, from), |(number, end), digit| (number * f64::from(radix) + f64::from(digit), end + 1))
    };
    let decimal = scan(bytes);
    match bytes {
        [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => in_radix(2, 16),
        [b'0', ..] if in_radix(0, 8).1 == decimal.1 => in_radix(0, 8),
        _ => decimal,
    }
}

/// `CONVFMT` or `OFMT`.
pub struct NumberFormat {
    before: Vec<u8>,
    spec: Option<Spec>,
    after: Vec<u8>,
}

impl NumberFormat {
    pub fn new(format: &[u8]) -> Self {
        let literal = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("%%", "%").into_bytes();
        let found = memchr::memchr(b'%', format).and_then(|at| Some((at, Spec::parse(&format[at + 1..]).ok()?)));
        match found {
            Some((at, (spec, length))) => {
                Self { before: format[..at].into(), spec: Some(spec), after: literal(&format[at + 1 + length..]) }
            }
            None => Self { before: format.into(), spec: None, after: Vec::new() },
        }
    }

    /// An integer is printed in full, whatever the format.
    pub fn push(&self, out: &mut Vec<u8>, number: f64) {
        if number.abs() < TWO_TO_63 && number as i64 as f64 == number {
            push_integer(out, number as i64);
        } else if number.abs() >= TWO_TO_63 || number.is_nan() {
            push_by_spec(out, &Spec { conversion: b'd', ..Spec::default() }, number);
        } else {
            out.extend_from_slice(&self.before);
            self.spec.iter().for_each(|spec| push_by_spec(out, spec, number));
            out.extend_from_slice(&self.after);
        }
    }
}

/// Any numeric conversion of `printf`.
pub fn push_by_spec(out: &mut Vec<u8>, spec: &Spec, number: f64) {
    if !number.is_finite() {
        let mut word =
            [if number.is_sign_negative() { "-" } else { "+" }, if number.is_nan() { "nan" } else { "inf" }].concat();
        if spec.conversion.is_ascii_uppercase() {
            word.make_ascii_uppercase();
        }
        return spec.padded(out, word.as_bytes(), word.len());
    }
    match spec.conversion {
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if spec.precision == Some(0) && number != 0.0 => {
            push_by_spec(out, &Spec { precision: Some(1), ..*spec }, number);
        }
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if (-TWO_TO_63..TWO_TO_63).contains(&number) => {
            spec.integer(out, number as i64);
        }
        b'd' | b'i' => spec.digits(out, number < 0.0, format!("{:.0}", number.abs()).as_bytes()),
        b'o' | b'u' | b'x' | b'X' if (0.0..2.0 * TWO_TO_63).contains(&number) => spec.unsigned(out, number as u64),
        b'o' | b'u' | b'x' | b'X' | b's' | b'c' => Spec { conversion: b'g', ..*spec }.float(out, number),
        _ => spec.float(out, number),
    }
}

#[cfg(test)]
mod tests {
    use super::scan;

    #[test]
    fn the_longest_prefix_is_read_as_the_standard_library_reads_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..24))
                .filter_map(|_| random.choice(*b"01234567890123456789.e-").map(char::from))
                .collect();
            let longest = (1..=text.len()).rev().find_map(|end| Some((text[..end].parse::<f64>().ok()?, end)));
            assert_eq!(scan(text.as_bytes()), longest.unwrap_or((0.0, 0)), "{text}");
        }
    }
}
