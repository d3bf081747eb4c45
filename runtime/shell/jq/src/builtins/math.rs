//! Builtins for numbers.

use super::Table;
use crate::value::{Answer, Value};

/// Each entry is a name and a function of the input, or of two or three arguments.
macro_rules! of_numbers {
    ($($name:ident)*; $($other:literal $unary:expr,)*; $($pair:literal $binary:expr,)*) => {&[
        $((stringify!($name), 0, |_, input, _| Ok(libm::$name(number(&input)?).into())),)*
        $(($other, 0, |_, input, _| number(&input).map($unary).map(Value::from)),)*
        $(($pair, 2, |_, _, arguments| {
            let binary: fn(f64, f64) -> f64 = $binary;
            Ok(binary(number(&arguments[0])?, number(&arguments[1])?).into())
        }),)*
    ]};
}

pub const OF_NUMBERS: Table = of_numbers! {
    acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp2 expm1 fabs floor j0 j1 lgamma log log10 log1p log2
    rint round sin sinh sqrt tan tanh tgamma trunc y0 y1;
    "exp" |x| if x == 1.0 { std::f64::consts::E } else { libm::exp(x) },
    "exp10" libm::exp10,
    "pow10" libm::exp10,
    "gamma" libm::lgamma,
    "nearbyint" libm::rint,
    "logb" |x| libm::floor(libm::log2(x.abs())),
    "significand" |x| libm::frexp(x).0 * 2.0,
    "frexp" |x| vec![libm::frexp(x).0.into(), f64::from(libm::frexp(x).1).into()],
    "modf" |x| vec![libm::modf(x).0.into(), libm::modf(x).1.into()],
    "lgamma_r" |x| vec![libm::lgamma_r(x).0.into(), f64::from(libm::lgamma_r(x).1).into()],
    ;
    "pow" power,
    "atan2" libm::atan2,
    "copysign" libm::copysign,
    "drem" libm::remainder,
    "remainder" libm::remainder,
    "fdim" libm::fdim,
    "fmax" libm::fmax,
    "fmin" libm::fmin,
    "fmod" libm::fmod,
    "hypot" libm::hypot,
    "nextafter" libm::nextafter,
    "nexttoward" libm::nextafter,
    "ldexp" |x, power| libm::ldexp(x, power as i32),
    "scalb" |x, power| libm::ldexp(x, power as i32),
    "scalbln" |x, power| libm::ldexp(x, power as i32),
    "jn" |order, x| libm::jn((order as i16).into(), x),
    "yn" |order, x| libm::yn((order as i16).into(), x),
};

pub const TABLE: Table = &[
    ("infinite", 0, |_, _, _| Ok(f64::INFINITY.into())),
    ("nan", 0, |_, _, _| Ok(f64::NAN.into())),
    ("isinfinite", 0, |_, input, _| Ok(input.number().is_some_and(f64::is_infinite).into())),
    ("isfinite", 0, |_, input, _| Ok(input.number().is_some_and(|number| !number.is_infinite()).into())),
    ("isnan", 0, |_, input, _| Ok(input.number().is_some_and(f64::is_nan).into())),
    ("isnormal", 0, |_, input, _| Ok(input.number().is_some_and(f64::is_normal).into())),
    ("abs", 0, |_, input, _| match input.number() {
        Some(number) if number < 0.0 => negate(&input),
        Some(_) => Ok(input),
        None => Err(input.refused("has no absolute value")),
    }),
    ("fma", 3, |_, _, arguments| {
        Ok(libm::fma(number(&arguments[0])?, number(&arguments[1])?, number(&arguments[2])?).into())
    }),
];

fn number(value: &Value) -> Answer<f64> {
    value.number().ok_or_else(|| value.refused("number required"))
}

/// `libm::pow` can be off in the last digit, which shows. Whole powers are worked out in twice the precision.
fn power(base: f64, exponent: f64) -> f64 {
    let rough = libm::pow(base, exponent);
    if exponent.fract() != 0.0 || !(1.0..=4096.0).contains(&exponent.abs()) || !(1e-250..1e250).contains(&rough.abs()) {
        return rough;
    }
    let times = |(high, low): (f64, f64), (other_high, other_low): (f64, f64)| {
        let product = high * other_high;
        (product, libm::fma(high, other_high, -product) + high * other_low + low * other_high)
    };
    let factor = if exponent > 0.0 { (base, 0.0) } else { (1.0 / base, libm::fma(-base, 1.0 / base, 1.0) / base) };
    let bits = exponent.abs() as u32;
    let (high, low) = (0..bits.ilog2()).rfold(factor, |sum, bit| match times(sum, sum) {
        square if bits >> bit & 1 == 1 => times(square, factor),
        square => square,
    });
    high + low
}

pub fn negate(value: &Value) -> Answer {
    match value {
        Value::Number(number) => Ok((-number).into()),
        Value::Big(digits) => {
            Ok(Value::Big(digits.strip_prefix('-').map_or_else(|| format!("-{}", &**digits), String::from).into()))
        }
        _ => Err(value.refused("cannot be negated")),
    }
}
