//! `seq`, in exact decimals.

use deskhand_shell_formats::printf::{Float, Spec, push_integer};
use deskhand_shell_kit::{Failure, Options, Outcome, Process, text};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::decimal::{Decimal, power_of_ten};

const USAGE: &str = "[OPTION]... [FIRST [INCREMENT]] LAST";
const OPTIONS: &str = "+ f|format= s|separator= w|equal-width";
const MAX_EXPONENT: u32 = 5_000;

struct Operand {
    value: Decimal,
    /// That of its sign and whole part, as written.
    width: usize,
}

struct Format {
    before: Vec<u8>,
    spec: Spec,
    after: Vec<u8>,
}

pub async fn run(process: &Process) -> Outcome {
    let options = read_options(process).await?;
    let (first, step, last) = match &options.operands[..] {
        [] => return Err("missing operand".into()),
        [last] => ("1", "1", last),
        [first, last] => (&**first, "1", last),
        [first, step, last] => (&**first, &**step, last),
        [_, _, _, extra, ..] => return Err(format!("extra operand ‘{extra}’").into()),
    };
    let format = options.value("f").map(parse_format).transpose()?;
    if format.is_some() && options.has("w") {
        return Err("format string may not be specified when printing equal width strings".into());
    }
    let (first, increment) = (parse_operand(first)?, parse_operand(step)?.value);
    if increment.is_zero() {
        return Err(format!("invalid Zero increment value: ‘{step}’").into());
    }
    let goes_down = increment.units.is_negative();
    let last = match last.trim_start_matches(['+', '-']).to_ascii_lowercase().as_str() {
        "inf" | "infinity" if last.starts_with('-') != goes_down => return Ok(0),
        "inf" | "infinity" => None,
        _ => Some(parse_operand(last)?),
    };

    let scale = first.value.scale.max(increment.scale);
    let fraction_width = if scale > 0 { scale as usize + 1 } else { 0 };
    let width =
        last.as_ref().filter(|_| options.has("w")).map_or(0, |last| last.width.max(first.width) + fraction_width);
    let mut left = match last.map(|last| last.value.plus(&first.value.clone().negated())) {
        Some(span) if !span.is_zero() && span.units.is_negative() != goes_down => return Ok(0),
        span => span.and_then(|span| span.over(&increment, 0)?.units.to_u64()).unwrap_or(u64::MAX),
    };
    let separator = text::encode(options.value("s").unwrap_or("\n"));
    let mut value = first.value.at_scale(scale);
    let end = &value.units + &increment.units * left;
    let is_plain = format.is_none() && width == 0 && scale == 0 && end.to_i64().is_some();
    let mut small = value.units.to_i64().zip(increment.units.to_i64()).filter(|_| is_plain);
    loop {
        while !process.out.is_full() {
            let mut out = process.out.buffer();
            if let Some((value, step)) = &mut small {
                push_integer(&mut out, *value);
                *value = value.wrapping_add(*step);
            } else {
                print(&mut out, &value, format.as_ref(), width);
                value = value.plus(&increment);
            }
            if left == 0 {
                out.push(b'\n');
                return Ok(0);
            }
            out.extend_from_slice(&separator);
            left -= 1;
        }
        process.out.send().await?;
        process.machine.breathe().await;
    }
}

fn print(out: &mut Vec<u8>, value: &Decimal, format: Option<&Format>, width: usize) {
    let exact = value.to_string();
    if let Some(Format { before, spec, after }) = format {
        out.extend_from_slice(before);
        Float::parse(exact.as_bytes()).0.print(spec, out);
        out.extend_from_slice(after);
    } else {
        let padded = Spec { width, zero: true, ..Spec::default() };
        padded.digits(out, exact.starts_with('-'), exact.trim_start_matches('-').as_bytes());
    }
}

/// A negative number ends the options, unless it is the value of one.
async fn read_options(process: &Process) -> Result<Options, Failure> {
    let is_negative = |arg: &String| matches!(arg.as_bytes(), [b'-', b'.' | b'0'..=b'9', ..]);
    for (at, _) in process.args.iter().enumerate().filter(|(_, arg)| is_negative(arg)) {
        if let Ok(mut options) = Options::parse(&process.args[..at], OPTIONS) {
            options.operands.extend_from_slice(&process.args[at..]);
            return Ok(options);
        }
    }
    process.options(USAGE, OPTIONS).await
}

fn parse_operand(written: &str) -> Result<Operand, Failure> {
    let text = written.trim_start();
    let text = text.strip_prefix('+').unwrap_or(text).to_ascii_lowercase();
    let value = match (text.strip_prefix("0x"), text.split_once('e')) {
        (Some(digits), _) => BigInt::parse_bytes(digits.as_bytes(), 16).map(Decimal::whole),
        (_, Some((digits, exponent))) => Decimal::parse(digits).zip(exponent.parse().ok()).and_then(shifted),
        _ => Decimal::parse(&text),
    };
    let value = value.ok_or_else(|| format!("invalid floating point argument: ‘{written}’"))?;
    let whole_width = |text: &str| text.find('.').unwrap_or(text.len());
    let width = whole_width(&value.to_string()).max(if text.contains(['x', 'e']) { 0 } else { whole_width(&text) });
    Ok(Operand { value, width })
}

fn shifted((Decimal { units, scale }, exponent): (Decimal, i32)) -> Option<Decimal> {
    (exponent.unsigned_abs() <= MAX_EXPONENT).then(|| match scale as i32 - exponent {
        scale @ 0.. => Decimal { units, scale: scale as u32 },
        scale => Decimal::whole(units * power_of_ten(scale.unsigned_abs())),
    })
}

fn parse_format(format: &str) -> Result<Format, Failure> {
    let bytes = text::encode(format);
    let (mut rest, mut literal, mut found) = (&bytes[..], Vec::new(), None);
    loop {
        rest = match rest {
            [] => break,
            [b'%', b'%', after @ ..] => {
                literal.push(b'%');
                after
            }
            [b'%', ..] if found.is_some() => return Err(format!("format ‘{format}’ has too many % directives").into()),
            [b'%', after @ ..] => {
                let (spec, length) =
                    Spec::parse_skipping(after, b"L").map_err(|error| format!("format ‘{format}’: {error}"))?;
                if !b"aAeEfFgG".contains(&spec.conversion) || spec.width_star.or(spec.precision_star).is_some() {
                    return Err(
                        format!("format ‘{format}’ has unknown %{} directive", char::from(spec.conversion)).into()
                    );
                }
                found = Some((std::mem::take(&mut literal), spec));
                &after[length..]
            }
            [byte, after @ ..] => {
                literal.push(*byte);
                after
            }
        };
    }
    let (before, spec) = found.ok_or_else(|| format!("format ‘{format}’ has no % directive"))?;
    Ok(Format { before, spec, after: literal })
}
