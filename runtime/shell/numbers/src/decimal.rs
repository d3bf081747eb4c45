//! Exact decimal numbers of any size. What does not fit a scale is cut off, not rounded.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

/// One operation on numbers this long takes seconds, and cannot be interrupted.
pub const MAX_DIGITS: u32 = 2_000_000;

/// `units / 10^scale`
#[derive(Clone, Debug, Default)]
pub struct Decimal {
    pub units: BigInt,
    pub scale: u32,
}

pub fn power_of_ten(exponent: u32) -> BigInt {
    10u128.checked_pow(exponent).map_or_else(|| BigInt::from(10).pow(exponent), BigInt::from)
}

impl Decimal {
    pub fn whole(units: impl Into<BigInt>) -> Self {
        Self { units: units.into(), scale: 0 }
    }

    /// Digits, perhaps with a `-` and a point.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        if digits.len() > MAX_DIGITS as usize || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let units: BigInt = digits.parse().ok()?;
        Some(Self { units: if unsigned.len() < text.len() { -units } else { units }, scale: fraction.len() as u32 })
    }

    pub fn is_zero(&self) -> bool {
        self.units.is_zero()
    }

    /// About how many digits it has.
    pub fn size(&self) -> u64 {
        (self.units.bits() * 30_103 / 100_000).max(self.scale.into())
    }

    pub fn units_at(&self, scale: u32) -> Cow<'_, BigInt> {
        match scale.cmp(&self.scale) {
            Ordering::Equal => Cow::Borrowed(&self.units),
            Ordering::Greater => Cow::Owned(&self.units * power_of_ten(scale - self.scale)),
            Ordering::Less => Cow::Owned(&self.units / power_of_ten(self.scale - scale)),
        }
    }

    pub fn at_scale(self, scale: u32) -> Self {
        if scale == self.scale { self } else { Self { units: self.units_at(scale).into_owned(), scale } }
    }

    /// Its whole part, or the nearest that fits.
    pub fn to_integer(&self) -> i64 {
        self.units_at(0).to_i64().unwrap_or(if self.units.is_negative() { i64::MIN } else { i64::MAX })
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        self.units_at(scale).cmp(&other.units_at(scale))
    }

    pub fn plus(self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self { units: self.at_scale(scale).units + &*other.units_at(scale), scale }
    }

    pub fn negated(self) -> Self {
        Self { units: -self.units, ..self }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self { units: &self.units * &other.units, scale: self.scale + other.scale }
    }

    /// `None` for a divisor of zero.
    pub fn over(&self, divisor: &Self, scale: u32) -> Option<Self> {
        self.units_at(scale + divisor.scale).checked_div(&divisor.units).map(|units| Self { units, scale })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = self.units.magnitude().to_string();
        digits.insert_str(0, &"0".repeat((self.scale as usize + 1).saturating_sub(digits.len())));
        if self.scale > 0 {
            digits.insert(digits.len() - self.scale as usize, '.');
        }
        write!(formatter, "{}{digits}", if self.units.is_negative() { "-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn what_is_printed_is_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1_000 {
            let number = Decimal { units: (random.i64(..) >> random.u32(..64)).into(), scale: random.u32(..30) };
            let read = Decimal::parse(&number.to_string()).unwrap();
            assert_eq!((read.units, read.scale), (number.units, number.scale));
        }
    }
}
