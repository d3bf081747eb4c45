//! Numbers in `ibase` and `obase`, and output wrapped at a line length.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::decimal::{Decimal, power_of_ten};

/// Its value depends on `ibase` when it is run.
pub struct Constant {
    digits: String,
    in_decimal: Option<Decimal>,
}

impl Constant {
    pub fn new(digits: &str) -> Self {
        Self { digits: digits.into(), in_decimal: Decimal::parse(digits) }
    }

    pub fn size(&self) -> u64 {
        self.digits.len() as u64
    }

    /// A digit that is too large counts as the largest, unless it stands alone.
    pub fn value(&self, base: u32) -> Decimal {
        if let Some(value) = self.in_decimal.as_ref().filter(|_| base == 10) {
            return value.clone();
        }
        let (whole, fraction) = self.digits.split_once('.').unwrap_or((&self.digits, ""));
        let read = |digits: &str, base: u32| {
            let digits: Vec<_> =
                digits.chars().filter_map(|digit| digit.to_digit(36)).map(|digit| digit.min(base - 1) as u8).collect();
            Decimal::whole(BigInt::from_radix_be(Sign::Plus, &digits, base).unwrap_or_default())
        };
        let scale = fraction.len() as u32;
        let fraction =
            read(fraction, base).over(&Decimal::whole(BigInt::from(base).pow(scale)), scale).unwrap_or_default();
        let is_alone = whole.trim_start_matches('0').len() == 1 && (scale == 0 || base != 10);
        read(whole, if is_alone { 36 } else { base }).plus(&fraction)
    }
}

pub fn in_base(number: &Decimal, base: u32) -> String {
    let sign = if number.units.is_negative() { "-" } else { "" };
    if number.is_zero() {
        return "0".into();
    } else if base == 10 {
        return format!("{sign}{}", number.to_string().trim_start_matches(['-', '0']));
    }
    let one = power_of_ten(number.scale);
    let (whole, fraction) = number.units.abs().div_rem(&one);
    let mut text = format!("{sign}{}", digits(whole, base, 0));
    if number.scale > 0 {
        let (mut places, mut unit) = (0, BigInt::from(1));
        while unit < one {
            (places, unit) = (places + 1, unit * base);
        }
        text += &format!(".{}", digits(fraction * unit / one, base, places).trim_start());
    }
    text
}

/// Above base 16, a digit is a space and a decimal number.
fn digits(mut number: BigInt, base: u32, least: usize) -> String {
    if base <= 16 {
        let digits = if number.is_zero() { String::new() } else { number.to_str_radix(base).to_uppercase() };
        return "0".repeat(least.saturating_sub(digits.len())) + &digits;
    }
    let (mut digits, width) = (Vec::new(), (base - 1).ilog10() as usize + 1);
    while !number.is_zero() || digits.len() < least {
        digits.push(format!(" {:0width$}", &number % base));
        number /= base;
    }
    digits.into_iter().rev().collect()
}

#[derive(Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    column: usize,
    /// With the backslash and the newline. 0 is no limit.
    line_length: usize,
}

impl Output {
    pub fn new(line_length: usize) -> Self {
        Self { line_length, ..Self::default() }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.column = if *byte == b'\n' { 0 } else { self.column + 1 };
            if self.column + 1 == self.line_length {
                self.bytes.extend_from_slice(b"\\\n");
                self.column = 1;
            }
            self.bytes.push(*byte);
        }
    }
}
