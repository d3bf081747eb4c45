//! The operators, with the scale that each gives its result.

use num_traits::{Signed, ToPrimitive};

use crate::decimal::{Decimal, MAX_DIGITS};

pub type Calculated = Result<Decimal, String>;

pub fn check_size(digits: u64) -> Result<(), String> {
    if digits > MAX_DIGITS.into() { Err(format!("a number is over the limit of {MAX_DIGITS} digits")) } else { Ok(()) }
}

pub fn binary(left: Decimal, operator: &str, right: Decimal, scale: u32) -> Calculated {
    let result = match operator {
        "+" => left.plus(&right),
        "-" => left.plus(&right.negated()),
        "*" => left.times(&right).at_scale((left.scale + right.scale).min(scale.max(left.scale).max(right.scale))),
        "/" => left.over(&right, scale).ok_or("Divide by zero")?,
        "%" => left.over(&right, scale).ok_or("Modulo by zero")?.times(&right).negated().plus(&left),
        "^" => power(&left, right.to_integer(), scale)?,
        _ => {
            let order = left.compare(&right);
            Decimal::whole(match operator {
                "<" => order.is_lt(),
                "<=" => order.is_le(),
                "==" => order.is_eq(),
                "!=" => order.is_ne(),
                ">=" => order.is_ge(),
                _ => order.is_gt(),
            })
        }
    };
    check_size(result.size()).map(|()| result)
}

fn power(base: &Decimal, exponent: i64, scale: u32) -> Calculated {
    let times = u32::try_from(exponent.unsigned_abs()).map_err(|_| "exponent too large in raise")?;
    let digits =
        base.units.abs().to_f64().map(f64::log10).filter(|digits| digits.is_finite()).unwrap_or(base.size() as f64);
    check_size((digits.max(base.scale.into()) * f64::from(times)) as u64)?;
    let exact = Decimal { units: base.units.pow(times), scale: base.scale * times };
    if exponent < 0 {
        return Decimal::whole(1).over(&exact, scale).ok_or_else(|| "divide by zero".into());
    }
    let kept = exact.scale.min(scale.max(base.scale));
    Ok(exact.at_scale(kept))
}

pub fn unary(operator: &str, operand: Decimal, scale: u32) -> Calculated {
    Ok(match operator {
        "-" => operand.negated(),
        "!" => Decimal::whole(operand.is_zero()),
        "scale" => Decimal::whole(operand.scale),
        "length" => Decimal::whole(operand.units.magnitude().to_string().len().max(operand.scale as usize)),
        _ if operand.units.is_negative() => return Err("Square root of a negative number".into()),
        _ if operand.is_zero() || operand.compare(&Decimal::whole(1)).is_eq() => operand.at_scale(0),
        _ => {
            let scale = scale.max(operand.scale);
            Decimal { units: operand.units_at(2 * scale).sqrt(), scale }
        }
    })
}
