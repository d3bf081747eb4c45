//! Evaluating arithmetic.

mod compile;

use std::cell::OnceCell;

pub use compile::Code;
use compile::{Fault, Operator, Reference, Step, compile};

use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::variables::{Key, Value};

/// Variables whose values name variables, and subscripts inside subscripts.
const MAX_EVALUATIONS: u32 = 24;

impl Interpreter {
    pub fn evaluate(&mut self, text: &str) -> Ran<i64> {
        match plain_number(text) {
            Some(number) => Ok(number),
            None => self.evaluate_kept(text, &OnceCell::new()),
        }
    }

    /// For text that is the same each time, and so is compiled once.
    pub fn evaluate_kept(&mut self, text: &str, kept: &OnceCell<Code>) -> Ran<i64> {
        if let Some(code) = kept.get() {
            return self.run_code(code);
        }
        let code = compile(text).map_err(|fault| self.report(text, fault))?;
        self.run_code(kept.get_or_init(|| code))
    }

    fn report(&mut self, text: &str, Fault(cause, at): Fault) -> Flow {
        let is_in_number = cause.contains("base") || cause.starts_with("invalid");
        let length = text[at..].find(|c: char| is_in_number && !c.is_ascii_alphanumeric() && !"#@_".contains(c));
        let text = &text[..length.map_or(text.len(), |length| at + length)];
        self.object(format_args!("{}: {cause} (error token is \"{}\")", text.trim_start(), &text[at..]));
        Flow::Discard
    }

    /// Counts one more evaluation inside another.
    pub fn within_evaluation<T>(&mut self, text: &str, evaluate: impl FnOnce(&mut Self) -> Ran<T>) -> Ran<T> {
        if self.evaluations >= MAX_EVALUATIONS {
            return Err(self.report(text, Fault("expression recursion level exceeded", 0)));
        }
        self.evaluations += 1;
        let result = evaluate(self);
        self.evaluations -= 1;
        result
    }

    fn run_code(&mut self, code: &Code) -> Ran<i64> {
        let base = self.operands.len();
        let result = self.within_evaluation(&code.text, |shell| shell.run_steps(code));
        self.operands.truncate(base);
        result
    }

    /// The top of the stack is kept in `top`.
    fn run_steps(&mut self, code: &Code) -> Ran<i64> {
        let (mut next, mut top) = (0, 0);
        while let Some(step) = code.steps.get(next) {
            next += 1;
            match step {
                Step::Push(number) => self.operands.push(std::mem::replace(&mut top, *number)),
                Step::Drop => top = self.pop(),
                Step::Load(reference) => {
                    self.operands.push(top);
                    let key = self.key_of(reference)?;
                    top = self.load(&reference.name, key.as_ref())?;
                }
                Step::Store(reference, combined) => {
                    let key = self.key_of(reference)?;
                    if let Some((operator, at)) = *combined {
                        let old = self.load(&reference.name, key.as_ref())?;
                        top = apply(operator, old, top).map_err(|cause| self.report(&code.text, Fault(cause, at)))?;
                    }
                    self.assign(&reference.name, key, Value::Number(top), false)?;
                }
                Step::Increase { reference, by, gives_old } => {
                    self.operands.push(top);
                    let key = self.key_of(reference)?;
                    let old = self.load(&reference.name, key.as_ref())?;
                    self.assign(&reference.name, key, Value::Number(old.wrapping_add(*by)), false)?;
                    top = if *gives_old { old } else { old.wrapping_add(*by) };
                }
                Step::Apply(operator, at) => {
                    let applied = apply(*operator, self.pop(), top);
                    top = applied.map_err(|cause| self.report(&code.text, Fault(cause, *at)))?;
                }
                Step::Jump(target) => next = *target,
                Step::JumpIfZero(target) => {
                    next = if top == 0 { *target } else { next };
                    top = self.pop();
                }
            }
        }
        Ok(top)
    }

    fn pop(&mut self) -> i64 {
        self.operands.pop().unwrap_or_default()
    }

    fn key_of(&mut self, Reference { name, subscript }: &Reference) -> Ran<Option<Key>> {
        let Some((text, kept)) = subscript else { return Ok(None) };
        if text.is_empty() {
            self.fail(format_args!("{name}[]: bad array subscript"))
        } else if self.is_associative(name) || text.contains(['$', '\\', '"', '\'', '`']) {
            self.key_from_source(name, text).map(Some)
        } else {
            Ok(Some(Key::Index(self.evaluate_kept(text, kept)?)))
        }
    }

    fn load(&mut self, name: &str, key: Option<&Key>) -> Ran<i64> {
        match self.fetch(name, key)? {
            Value::Number(number) => Ok(number),
            Value::Text(text) => self.evaluate(&text),
            _ if self.has(Flag::NOUNSET) && key.is_none() => Err(self.unbound(name)),
            _ => Ok(0),
        }
    }
}

fn plain_number(text: &str) -> Option<i64> {
    match text.as_bytes() {
        [b'0'] | [] => Some(0),
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => text.parse().ok(),
        _ => None,
    }
}

fn apply(operator: Operator, left: i64, right: i64) -> Result<i64, &'static str> {
    Ok(match operator {
        Operator::Divide | Operator::Remainder if right == 0 => return Err("division by 0"),
        Operator::Power if right < 0 => return Err("exponent less than 0"),
        Operator::Power => (0..63).rev().fold(1i64, |power, bit| {
            power.wrapping_mul(power).wrapping_mul(if right >> bit & 1 == 1 { left } else { 1 })
        }),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => left.wrapping_div(right),
        Operator::Remainder => left.wrapping_rem(right),
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::ShiftLeft => left.wrapping_shl(right as u32),
        Operator::ShiftRight => left.wrapping_shr(right as u32),
        Operator::Less => (left < right).into(),
        Operator::Greater => (left > right).into(),
        Operator::AtMost => (left <= right).into(),
        Operator::AtLeast => (left >= right).into(),
        Operator::Equal => (left == right).into(),
        Operator::Unequal => (left != right).into(),
        Operator::BitAnd => left & right,
        Operator::BitXor => left ^ right,
        Operator::BitOr => left | right,
        Operator::And => (left != 0 && right != 0).into(),
        Operator::Or => (left != 0 || right != 0).into(),
    })
}
