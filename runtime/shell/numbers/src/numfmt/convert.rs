//! Converting one number, in exact fractions.

use deskhand_shell_formats::printf::{Float, Spec};
use deskhand_shell_kit::text;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::decimal::{Decimal, power_of_ten};

const PREFIXES: &str = "KMGTPEZY";
const MAX_DIGITS: usize = 1_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Units {
    #[default]
    None,
    Si,
    Iec,
    IecI,
    Auto,
}

#[derive(Clone, Copy, Default)]
pub enum Rounding {
    #[default]
    FromZero,
    Up,
    Down,
    TowardsZero,
    Nearest,
}

#[derive(Default)]
pub struct Converter {
    pub from: Units,
    pub to: Units,
    pub from_unit: BigInt,
    pub to_unit: BigInt,
    pub rounding: Rounding,
    pub suffix: String,
    pub padding: Spec,
    /// The precision, and the width to fill with zeros.
    pub digits: Spec,
    pub before: String,
    pub after: String,
}

pub fn unit_size(text: &str) -> Result<BigInt, String> {
    let number = if text.starts_with(|c| PREFIXES.contains(c)) { format!("1{text}") } else { text.into() };
    let size = read(&number, Units::Auto).ok().filter(|(size, _)| size.scale == 0 && size.units.is_positive());
    size.map(|(size, _)| size.units).ok_or_else(|| format!("invalid unit size: ‘{text}’"))
}

/// The number, and how many decimals it is shown with unless told otherwise.
fn read(text: &str, units: Units) -> Result<(Decimal, u32), String> {
    let sign = usize::from(text.starts_with('-'));
    let (digits, suffix) =
        text.split_at(text.len() - text[sign..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len());
    let number =
        Some(digits).filter(|digits| digits.len() <= MAX_DIGITS && !digits.ends_with('.')).and_then(Decimal::parse);
    let number = number.ok_or_else(|| format!("invalid number: ‘{text}’"))?;
    let mut suffix = suffix.trim_start_matches([' ', '\t']).chars();
    let Some(prefix) = suffix.next() else { return Ok((number.clone(), number.scale)) };
    let power = PREFIXES.find(prefix).ok_or_else(|| format!("invalid suffix in input: ‘{text}’"))?;
    let base = match (units, suffix.as_str()) {
        (Units::None, _) => return Err(format!("rejecting suffix in input: ‘{text}’ (consider using --from)")),
        (Units::Si | Units::Auto, "") => 1000,
        (Units::Iec, "") | (Units::IecI | Units::Auto, "i") => 1024,
        (Units::IecI, rest) if !rest.starts_with('i') => {
            return Err(format!("missing 'i' suffix in input: ‘{text}’ (e.g Ki/Mi/Gi)"));
        }
        (Units::IecI | Units::Auto, rest) if let Some(rest) = rest.strip_prefix('i') => {
            return Err(format!("invalid suffix in input ‘{text}’: ‘{rest}’"));
        }
        (_, rest) => return Err(format!("invalid suffix in input ‘{text}’: ‘{rest}’")),
    };
    Ok((number.times(&Decimal::whole(BigInt::from(base).pow(power as u32 + 1))), 0))
}

impl Converter {
    pub fn set_format(&mut self, format: &str) -> Result<(), String> {
        let masked = format.replace("%%", "__");
        let at = masked.find('%').ok_or_else(|| format!("format ‘{format}’ has no % directive"))?;
        let parsed = Spec::parse_skipping(&format.as_bytes()[at + 1..], b"").ok();
        let is_valid = |spec: &Spec| spec.conversion == b'f' && !spec.plus && spec.precision.unwrap_or(0) <= MAX_DIGITS;
        let (spec, length) = parsed
            .filter(|(spec, _)| is_valid(spec))
            .ok_or_else(|| format!("invalid format ‘{format}’, directive must be %[0]['][-][N][.][N]f"))?;
        if masked[at + 1..].contains('%') {
            return Err(format!("format ‘{format}’ has too many % directives"));
        } else if spec.grouping && self.to != Units::None {
            return Err("grouping cannot be combined with --to".into());
        }
        self.digits.precision = spec.precision;
        if spec.zero && !spec.left {
            (self.digits.zero, self.digits.width) = (true, spec.width);
        } else if spec.width > 0 {
            (self.padding.left, self.padding.width) = (spec.left, spec.width);
        }
        (self.before, self.after) = (format[..at].replace("%%", "%"), format[at + 1 + length..].into());
        Ok(())
    }

    pub fn convert(&self, field: &str, keeps_width: bool) -> Result<String, String> {
        let field = field.strip_suffix(&self.suffix).filter(|rest| !rest.is_empty()).unwrap_or(field);
        let (number, places) = read(field.trim_start_matches([' ', '\t']), self.from)?;
        let (numerator, denominator) = (&number.units * &self.from_unit, power_of_ten(number.scale) * &self.to_unit);
        let asked = self.digits.precision.map(|places| places as u32);
        let mut shown = Vec::new();
        if self.to == Units::None {
            let exact = self.rounded(&numerator, &denominator, asked.unwrap_or(places)).to_string();
            Spec { precision: None, ..self.digits }.digits(
                &mut shown,
                exact.starts_with('-'),
                exact.trim_start_matches('-').as_bytes(),
            );
        } else {
            self.scaled(&mut shown, &numerator, denominator, asked)
                .ok_or_else(|| format!("value too large to be printed: ‘{field}’"))?;
        }
        shown.extend_from_slice(&text::encode(&self.suffix));
        let width = if self.padding.width == 0 && keeps_width { field.len() } else { self.padding.width };
        let mut padded = Vec::new();
        Spec { width, ..self.padding }.characters(&mut padded, &shown);
        Ok([&self.before, &*text::decode(&padded), &self.after].concat())
    }

    fn scaled(&self, out: &mut Vec<u8>, numerator: &BigInt, mut denominator: BigInt, asked: Option<u32>) -> Option<()> {
        let base = if self.to == Units::Si { 1000 } else { 1024 };
        let mut power = 0;
        while numerator.abs() >= &denominator * base {
            (denominator, power) = (denominator * base, power + 1);
        }
        let places = asked.map_or(u32::from(numerator.abs() < &denominator * 10), |asked| asked.min(3 * power));
        let mut value = self.rounded(numerator, &denominator, places);
        if value.to_integer().abs() >= base {
            (value, power) = (Decimal::whole(value.units.signum()), power + 1);
        }
        let precision = asked.unwrap_or(u32::from(power > 0 && !value.is_zero() && value.to_integer().abs() < 10));
        Float::parse(value.to_string().as_bytes())
            .0
            .print(&Spec { precision: Some(precision as usize), ..self.digits }, out);
        if let Some(index) = power.checked_sub(1) {
            out.push(*PREFIXES.as_bytes().get(index as usize)?);
            out.extend((self.to == Units::IecI).then_some(b'i'));
        }
        Some(())
    }

    fn rounded(&self, numerator: &BigInt, denominator: &BigInt, scale: u32) -> Decimal {
        let (units, rest) = (numerator * power_of_ten(scale)).div_rem(denominator);
        let goes_out = match self.rounding {
            Rounding::FromZero => !rest.is_zero(),
            Rounding::Up => rest.is_positive(),
            Rounding::Down => rest.is_negative(),
            Rounding::TowardsZero => false,
            Rounding::Nearest => rest.abs() * 2 >= *denominator,
        };
        Decimal { units: if goes_out { units + rest.signum() } else { units }, scale }
    }
}
