//! Binary floating-point numbers, printed from their exact value with ties to even, as glibc does.

use num_bigint::BigUint;

use super::{Spec, in_radix};

/// A `long double` has no digits beyond this many after its point.
const MAX_EXACT_DIGITS: usize = 16_500;
const MAX_DECIMAL_EXPONENT: i64 = 4_950;

/// A `double`, or an x86 `long double`, which is what Bash's `printf` and coreutils round their operands to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Float {
    is_negative: bool,
    kind: Kind,
    /// The value is `mantissa * 2^exponent`.
    mantissa: u64,
    exponent: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Double,
    Long,
    Infinite,
    NotANumber,
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        let (fraction, biased) = (value.to_bits() & ((1 << 52) - 1), (value.to_bits() >> 52) as i32 & 0x7FF);
        let (kind, mantissa, exponent) = match biased {
            0x7FF => (if fraction == 0 { Kind::Infinite } else { Kind::NotANumber }, 0, 0),
            0 => (Kind::Double, fraction, if fraction == 0 { 0 } else { -1074 }),
            _ => (Kind::Double, fraction | 1 << 52, biased - 1075),
        };
        Self { is_negative: value.is_sign_negative(), kind, mantissa, exponent }
    }
}

impl Float {
    /// Reads the start of `text` as `strtold` does, and gives how many bytes that took: 0 if it is no number.
    pub fn parse(text: &[u8]) -> (Self, usize) {
        let mut at = text.iter().take_while(|byte| b" \t\n\x0B\x0C\r".contains(byte)).count();
        let zero = Self { is_negative: false, kind: Kind::Long, mantissa: 0, exponent: 0 };
        let signed = Self { is_negative: text.get(at) == Some(&b'-'), ..zero };
        at += usize::from(matches!(text.get(at), Some(b'-' | b'+')));
        let starts =
            |word: &str| text.get(at..at + word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word.as_bytes()));
        for (word, kind) in [("infinity", Kind::Infinite), ("inf", Kind::Infinite), ("nan", Kind::NotANumber)] {
            if starts(word) {
                return (Self { kind, ..signed }, at + word.len());
            }
        }
        if starts("0x")
            && let Some((digits, places, power, length)) = scan(&text[at + 2..], 16, b'p')
        {
            return (signed.nearest(digits, 0, (power - 4 * places).clamp(-20_000, 20_000)), at + 2 + length);
        }
        match scan(&text[at..], 10, b'e') {
            Some((digits, places, power, length)) => (signed.nearest(digits, power - places, 0), at + length),
            None => (zero, 0),
        }
    }

    /// The `long double` nearest to `digits * 10^tens * 2^twos`.
    fn nearest(self, digits: BigUint, tens: i64, twos: i64) -> Self {
        let magnitude = tens + (digits.bits() as i64 + twos) * 30_103 / 100_000;
        if digits == BigUint::ZERO || magnitude < -MAX_DECIMAL_EXPONENT {
            return self;
        } else if magnitude > MAX_DECIMAL_EXPONENT {
            return Self { kind: Kind::Infinite, ..self };
        }
        let mut shift = 65 - digits.bits() as i64 - (tens as f64 * std::f64::consts::LOG2_10).floor() as i64;
        loop {
            match u64::try_from(rounded(digits.clone(), tens, shift)) {
                Ok(_) if twos - shift + 64 > 16_384 => return Self { kind: Kind::Infinite, ..self },
                Ok(mantissa) => return Self { mantissa, exponent: (twos - shift) as i32, ..self },
                Err(_) => shift -= 1,
            }
        }
    }

    /// Any conversion but `e E g G a A` is taken as `f`.
    pub fn print(&self, spec: &Spec, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(spec.sign(self.is_negative));
        let mut zeros_at = spec.zero.then_some(out.len() - start);
        let precision = spec.precision.unwrap_or(6);
        match (self.kind, spec.conversion.to_ascii_lowercase()) {
            (Kind::Infinite | Kind::NotANumber, _) => {
                out.extend_from_slice(if self.kind == Kind::Infinite { b"inf" } else { b"nan" });
                zeros_at = None;
            }
            (_, b'a') => {
                self.hexadecimal(spec, out);
                zeros_at = zeros_at.map(|at| at + 2);
            }
            (_, b'e') => {
                let first = out.len();
                let power = self.significant(precision + 1, out);
                place_point(out, first, precision, spec.alternate);
                push_power(out, power);
            }
            (_, b'g') => self.general(precision.max(1), spec.alternate, out),
            _ => {
                let first = out.len();
                self.scaled(precision as i64, out);
                place_point(out, first, precision, spec.alternate);
            }
        }
        if spec.conversion.is_ascii_uppercase() {
            out[start..].make_ascii_uppercase();
        }
        spec.pad(out, start, zeros_at);
    }

    fn general(&self, digits: usize, keeps_zeros: bool, out: &mut Vec<u8>) {
        let first = out.len();
        let power = self.significant(digits, out);
        let is_plain = (-4..digits as i64).contains(&power);
        let places = (digits as i64 - 1 - if is_plain { power } else { 0 }) as usize;
        place_point(out, first, places, keeps_zeros);
        if places > 0 && !keeps_zeros {
            while out.pop_if(|last| *last == b'0').is_some() {}
            out.pop_if(|last| *last == b'.');
        }
        if !is_plain {
            push_power(out, power);
        }
    }

    /// Appends exactly `count` digits, and gives the power of ten of the first.
    fn significant(&self, count: usize, out: &mut Vec<u8>) -> i64 {
        let first = out.len();
        if self.mantissa == 0 {
            out.resize(first + count, b'0');
            return 0;
        }
        // This is never too high, and at most one too low.
        let twos = self.exponent + self.mantissa.ilog2() as i32;
        let mut power = (f64::from(twos) * std::f64::consts::LOG10_2).floor() as i64;
        loop {
            self.scaled(count as i64 - 1 - power, out);
            if out.len() - first <= count {
                return power;
            }
            out.truncate(first);
            power += 1;
        }
    }

    /// Appends the digits of the value times `10^tens`, rounded.
    fn scaled(&self, tens: i64, out: &mut Vec<u8>) {
        if (0..20).contains(&tens) && (-127..0).contains(&self.exponent) {
            let (product, shift) = (u128::from(self.mantissa) * u128::from(10u64.pow(tens as u32)), -self.exponent);
            let (whole, rest, half) = (product >> shift, product & ((1 << shift) - 1), 1 << (shift - 1));
            if let Ok(digits) = u64::try_from(whole + u128::from(rest > half || (rest == half && whole & 1 == 1))) {
                return out.extend_from_slice(in_radix(digits, 10, false, &mut [0; 22]));
            }
        } else if self.mantissa == 0 {
            return out.push(b'0');
        }
        let exact = tens.min(MAX_EXACT_DIGITS as i64);
        out.extend_from_slice(rounded(self.mantissa.into(), exact, self.exponent.into()).to_string().as_bytes());
        out.resize(out.len() + (tens - exact) as usize, b'0');
    }

    fn hexadecimal(&self, spec: &Spec, out: &mut Vec<u8>) {
        let mut places = if self.kind == Kind::Long { 15 } else { 13 };
        let mut power = if self.mantissa == 0 { 0 } else { self.exponent + 4 * places as i32 };
        let mut mantissa = u128::from(self.mantissa);
        let wanted = spec.precision.unwrap_or(places - places.min(mantissa.trailing_zeros() as usize / 4));
        if wanted < places {
            let shift = 4 * (places - wanted);
            mantissa = (mantissa + (1 << (shift - 1)) - 1 + (mantissa >> shift & 1)) >> shift;
            places = wanted;
            if mantissa >> (4 * places) > 15 {
                (mantissa, power) = (mantissa >> 4, power + 4);
            }
        }
        out.extend_from_slice(b"0x");
        let first = out.len();
        out.extend_from_slice(format!("{mantissa:x}").as_bytes());
        place_point(out, first, places, spec.alternate || wanted > 0);
        out.resize(out.len() + wanted - places, b'0');
        out.extend_from_slice(format!("p{power:+}").as_bytes());
    }
}

/// The digits as an integer, how many follow the point, the exponent, and the length of it all.
fn scan(text: &[u8], radix: u32, marker: u8) -> Option<(BigUint, i64, i64, usize)> {
    let run = |from: usize, radix| {
        let rest = text.get(from..).unwrap_or_default();
        &rest[..rest.iter().take_while(|byte| char::from(**byte).is_digit(radix)).count()]
    };
    let whole = run(0, radix);
    let has_point = text.get(whole.len()) == Some(&b'.');
    let fraction = if has_point { run(whole.len() + 1, radix) } else { &[] };
    let digits = BigUint::parse_bytes(&[whole, fraction].concat(), radix)?;
    let mut length = whole.len() + usize::from(has_point) + fraction.len();
    let mut power = 0;
    if text.get(length).is_some_and(|byte| byte.eq_ignore_ascii_case(&marker)) {
        let sign = text.get(length + 1).filter(|byte| matches!(byte, b'-' | b'+'));
        let first = length + 1 + usize::from(sign.is_some());
        let written = run(first, 10);
        power = written.iter().fold(0, |power, digit| (power * 10 + i64::from(digit - b'0')).min(1 << 40));
        power *= if sign == Some(&b'-') { -1 } else { 1 };
        length = if written.is_empty() { length } else { first + written.len() };
    }
    Some((digits, fraction.len() as i64, power, length))
}

/// `value * 10^tens * 2^twos`, to the nearest integer with ties to even.
fn rounded(value: BigUint, tens: i64, twos: i64) -> BigUint {
    let scale = |tens: i64, twos: i64| BigUint::from(10u8).pow(tens.max(0) as u32) << twos.max(0);
    let (numerator, denominator) = (value * scale(tens, twos), scale(-tens, -twos));
    let whole = &numerator / &denominator;
    let twice_rest = (numerator - &whole * &denominator) << 1;
    let goes_up = twice_rest > denominator || (twice_rest == denominator && whole.bit(0));
    whole + u8::from(goes_up)
}

/// Puts a point before the last `places` of the digits that start at `first`.
fn place_point(out: &mut Vec<u8>, first: usize, places: usize, is_always: bool) {
    let missing = (places + 1).saturating_sub(out.len() - first);
    if missing > 0 {
        out.splice(first..first, std::iter::repeat_n(b'0', missing));
    }
    if places > 0 || is_always {
        out.insert(out.len() - places, b'.');
    }
}

fn push_power(out: &mut Vec<u8>, power: i64) {
    out.extend_from_slice(format!("e{power:+03}").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::{Float, Spec};

    fn printed(format: &str, value: Float) -> String {
        let mut out = Vec::new();
        value.print(&Spec::parse(format.as_bytes()).unwrap().0, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn doubles_round_as_the_standard_library_rounds_them() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let value = match random.u8(..3) {
                0 => f64::from_bits(random.u64(..0x7FF0 << 48)),
                1 => f64::from(random.i32(-9_999..9_999)) / 1000.0,
                _ => f64::from(random.i32(-9_999..9_999)) / 64.0,
            };
            let places = random.usize(..25);
            assert_eq!(printed(&format!(".{places}f"), value.into()), format!("{value:.places$}"));
            let ours = printed(&format!(".{places}e"), value.into());
            let (digits, power) = ours.split_once('e').unwrap();
            assert_eq!(format!("{digits}e{}", power.parse::<i32>().unwrap()), format!("{value:.places$e}"));
        }
    }

    #[test]
    fn a_long_double_keeps_eighteen_digits() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..1_000 {
            let text =
                format!("{}.{:017}e{:+03}", random.u8(1..10), random.u64(..10u64.pow(17)), random.i32(-400..400));
            let (value, length) = Float::parse(text.as_bytes());
            assert_eq!((printed(".17e", value), length), (text.clone(), text.len()));
        }
    }
}
