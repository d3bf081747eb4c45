//! The functions of numbers.

use super::Builtin;
use crate::data::number::scan_literal;
use crate::data::value::Value;
use crate::vm::{Flow, Pause, Vm};

impl Vm<'_> {
    pub(super) fn calculate(&mut self, builtin: Builtin, count: usize) -> Flow {
        let result = match builtin {
            Builtin::Int => self.pop_number().trunc(),
            Builtin::Exp => self.pop_number().exp(),
            Builtin::Sin => self.pop_number().sin(),
            Builtin::Cos => self.pop_number().cos(),
            Builtin::Sqrt | Builtin::Log => match self.pop_number() {
                negative if negative < 0.0 => {
                    self.push(Value::Number(-f64::NAN));
                    return Err(
                        Pause::Warn(format!("{}: received negative argument {negative}", builtin.name())).into()
                    );
                }
                number if builtin == Builtin::Sqrt => number.sqrt(),
                number => number.ln(),
            },
            Builtin::Atan2 => {
                let x = self.pop_number();
                self.pop_number().atan2(x)
            }
            Builtin::StrToNum => match self.pop() {
                Value::String(text) | Value::Input(text) => scan_literal(&text).0,
                other => other.number(),
            },
            Builtin::Rand => self.random.fraction(),
            Builtin::Srand => {
                let seed = self.optional(count, 1).map_or_else(|| self.seconds(), |seed| seed.number());
                self.random.reseed(seed as i64) as f64
            }
            Builtin::SysTime => self.seconds(),
            Builtin::Compl => as_double(!self.pop_bits(builtin)?),
            Builtin::And | Builtin::Or | Builtin::Xor | Builtin::LShift | Builtin::RShift => {
                let mut right = self.pop_bits(builtin)?;
                for _ in 1..count {
                    let left = self.pop_bits(builtin)?;
                    right = match builtin {
                        Builtin::And => left & right,
                        Builtin::Or => left | right,
                        Builtin::Xor => left ^ right,
                        _ if right >= 64 => 0,
                        Builtin::LShift => left << right,
                        _ => left >> right,
                    };
                }
                as_double(right)
            }
            _ => return Err(format!("{} cannot be called indirectly", builtin.name()).into()),
        };
        self.push(Value::Number(result));
        Ok(())
    }

    pub(super) fn seconds(&self) -> f64 {
        (self.process.machine.host.now_ms() / 1000) as f64
    }

    fn pop_bits(&mut self, builtin: Builtin) -> Flow<u64> {
        match self.pop_number() {
            negative if negative < 0.0 => {
                Err(format!("{}: negative value {negative} is not allowed", builtin.name()).into())
            }
            number => Ok(number as u64),
        }
    }
}

/// The high bits that a double cannot hold are dropped.
fn as_double(bits: u64) -> f64 {
    (bits & ((1 << 53) - 1) << bits.trailing_zeros().min(11)) as f64
}
