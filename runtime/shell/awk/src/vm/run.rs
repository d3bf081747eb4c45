//! The inner loop.

use std::cmp::Ordering;
use std::convert::Infallible;

use super::walk::Walk;
use super::{Flow, Pause, Vm};
use crate::compile::code::{Address, Keep, Op};
use crate::data::memory;
use crate::data::text::Text;
use crate::data::value::Value;
use crate::syntax::tree::{Arithmetic, Comparison};

impl Vm<'_> {
    pub fn run(&mut self) -> Flow<Infallible> {
        let code = &self.program.code[..];
        loop {
            let op = &code[self.pc];
            self.pc += 1;
            match *op {
                Op::Number(number) => self.push(Value::Number(number)),
                Op::String(ref text) => self.push(Value::String(text.clone())),
                Op::Regex(ref pattern) => self.push(Value::Regex(pattern.clone())),
                Op::Unassigned => self.push(Value::Unassigned),
                Op::Pop => _ = self.pop(),
                Op::Variable(variable) => match self.stack[self.slot(variable)] {
                    Value::Number(number) => self.push(Value::Number(number)),
                    _ => self.load(Address::Variable(variable))?,
                },
                Op::FieldAt(index) => {
                    let field = self.record.field(index as usize, &self.settings)?;
                    self.push(field);
                }
                Op::FieldNumberAt(index) => {
                    let number = self.record.number(index as usize, &self.settings)?;
                    self.push(Value::Number(number));
                }
                Op::Load(address) => self.load(address)?,
                Op::Peek(address) => self.peek(address)?,
                Op::Share(address) => self.share(address)?,
                Op::Array(address) => self.load_array(address)?,
                Op::Store(Address::Variable(variable), Keep::Nothing)
                    if !matches!(self.stack[self.slot(variable)], Value::Array(_)) =>
                {
                    let slot = self.slot(variable);
                    self.stack[slot] = self.pop();
                }
                Op::Store(address, keep) => self.store(address, keep)?,
                Op::Update(address, operator, keep) => self.update(address, operator, keep)?,
                Op::Step(variable, step) => {
                    let slot = self.slot(variable);
                    if let Value::Number(number) = &mut self.stack[slot] {
                        *number += step;
                    } else {
                        self.push(Value::Number(step));
                        self.update(Address::Variable(variable), Arithmetic::Add, Keep::Nothing)?;
                    }
                }
                Op::Append(address) => self.append(address)?,
                Op::Arithmetic(operator) => {
                    let right = self.pop_number();
                    if let Some(Value::Number(left)) = self.stack.last_mut() {
                        *left = calculate(operator, *left, right)?;
                    } else {
                        let left = self.pop_number();
                        self.push(Value::Number(calculate(operator, left, right)?));
                    }
                }
                Op::Compare(comparison) => {
                    let holds = self.compare(comparison);
                    self.push(holds.into());
                }
                Op::Negate => self.map_top(|value| Value::Number(-value.number())),
                Op::Plus => self.map_top(|value| Value::Number(value.number())),
                Op::Not => self.map_top(|value| (!value.is_true()).into()),
                Op::Concatenate(count) => self.join(count as usize, &Text::EMPTY)?,
                Op::Subscripts(count) => self.join(count as usize, &self.settings.subscript_separator.clone())?,
                Op::In(variable) => {
                    let (array, key) = self.element(variable)?;
                    let is_in = array.elements.borrow().get(&key).is_some();
                    self.push(is_in.into());
                }
                Op::Delete(variable) => {
                    let (array, key) = self.element(variable)?;
                    array.elements.borrow_mut().remove(&key);
                }
                Op::Clear => self.pop_array()?.clear(),
                Op::Matches => {
                    let pattern = self.pop();
                    let (pattern, text) = (self.pattern(pattern)?, self.pop_text());
                    self.push(pattern.regex(self.settings.ignores_case)?.is_match(&text)?.into());
                }
                Op::MatchesConstant(ref pattern) => {
                    let text = self.pop_text();
                    self.push(pattern.regex(self.settings.ignores_case)?.is_match(&text)?.into());
                }
                Op::RecordMatches(ref pattern) => {
                    let matches =
                        pattern.regex(self.settings.ignores_case)?.is_match(self.record.line(&self.settings)?)?;
                    self.push(matches.into());
                }
                Op::Jump(to) => self.pc = to as usize,
                Op::Branch(wanted, to) => {
                    if self.pop().is_true() == wanted {
                        self.pc = to as usize;
                    }
                }
                Op::CompareAndBranch(comparison, wanted, to) => {
                    if self.compare(comparison) == wanted {
                        self.pc = to as usize;
                    }
                }
                Op::Repeat(to) => self.enter(to)?,
                Op::BeginWalk => self.begin_walk()?,
                Op::BeginSort { of_keys } => self.begin_sort(of_keys)?,
                Op::Merge => self.merge()?,
                Op::NextKey(end) => match self.walks.last_mut().and_then(Walk::next_key) {
                    Some(key) => self.push(Value::String(key)),
                    None => self.pc = end as usize,
                },
                Op::EndWalk => _ = self.walks.pop(),
                Op::EndSort { of_keys } => self.end_sort(of_keys)?,
                Op::Call { function, count } => self.call(function, count as usize)?,
                Op::CallIndirect(count) => self.call_indirect(count as usize)?,
                Op::Return => self.leave_function(),
                Op::Resume => self.leave(),
                Op::Builtin(builtin, count) => self.builtin(builtin, count as usize)?,
                Op::Substitute { target, is_global } => self.substitute(target, is_global)?,
                Op::Print { count, is_formatted, to } => self.print(count as usize, is_formatted, to)?,
                Op::Getline(address, from) => self.getline(address, from)?,
                Op::NextRecord => self.next_record()?,
                Op::Next => self.next("next")?,
                Op::NextFile => self.next_file()?,
                Op::Exit { has_status } => self.exit(has_status)?,
                Op::EndInput => {
                    self.is_in_end = true;
                    return Err(Pause::EndInput.into());
                }
                Op::Halt => return Err(Pause::Halt.into()),
            }
        }
    }

    /// A jump that could be part of an endless run.
    #[inline(always)]
    pub(super) fn enter(&mut self, to: u32) -> Flow {
        memory::check(0)?;
        self.pc = to as usize;
        if self.process.machine.is_out_of_breath() { Err(Pause::Breathe.into()) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn pop_number(&mut self) -> f64 {
        if let Some(&Value::Number(number)) = self.stack.last() {
            // A number has nothing to drop, and the compiler cannot tell.
            std::mem::forget(self.stack.pop());
            return number;
        }
        self.pop().number()
    }

    #[inline(always)]
    fn map_top(&mut self, map: impl FnOnce(&Value) -> Value) {
        if let Some(top) = self.stack.last_mut() {
            *top = map(top);
        }
    }

    #[inline(always)]
    fn compare(&mut self, comparison: Comparison) -> bool {
        let order = if let [.., Value::Number(_), Value::Number(_)] = self.stack[..] {
            let right = self.pop_number();
            self.pop_number().partial_cmp(&right)
        } else {
            let right = self.pop();
            self.pop().compare(&right, &self.settings.convert, self.settings.ignores_case)
        };
        match comparison {
            Comparison::Less => order.is_some_and(Ordering::is_lt),
            Comparison::AtMost => order.is_some_and(Ordering::is_le),
            Comparison::Equal => order.is_some_and(Ordering::is_eq),
            Comparison::Unequal => order.is_none_or(Ordering::is_ne),
            Comparison::AtLeast => order.is_some_and(Ordering::is_ge),
            Comparison::Greater => order.is_some_and(Ordering::is_gt),
        }
    }

    fn join(&mut self, count: usize, separator: &[u8]) -> Flow {
        let first = self.stack.len() - count;
        self.scratch.clear();
        for (index, part) in self.stack[first..].iter().enumerate() {
            if index > 0 && !separator.is_empty() {
                self.scratch.extend_from_slice(separator);
            }
            memory::check(self.scratch.len() + part.size())?;
            part.push_to(&mut self.scratch, &self.settings.convert);
        }
        self.stack.truncate(first);
        self.push(Value::String(Text::new(&self.scratch)));
        Ok(())
    }
}

#[inline(always)]
pub fn calculate(operator: Arithmetic, left: f64, right: f64) -> Flow<f64> {
    Ok(match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide if right == 0.0 => return Err("division by zero attempted".into()),
        Arithmetic::Divide => left / right,
        Arithmetic::Remainder if right == 0.0 => return Err("division by zero attempted in `%'".into()),
        Arithmetic::Remainder => remainder(left, right),
        Arithmetic::Power => power(left, right),
    })
}

fn remainder(left: f64, right: f64) -> f64 {
    let (whole_left, whole_right) = (left as i64, right as i64);
    let are_whole = whole_left as f64 == left && whole_right as f64 == right;
    if are_whole && (1..1 << 53).contains(&whole_left) { (whole_left % whole_right) as f64 } else { left % right }
}

/// gawk multiplies out a whole exponent, which rounds differently from `pow`.
fn power(mut base: f64, exponent: f64) -> f64 {
    if exponent as i64 as f64 != exponent {
        return base.powf(exponent);
    }
    let (mut left, mut product) = ((exponent as i64).unsigned_abs(), 1.0);
    while left > 0 {
        if left & 1 == 1 {
            product *= base;
        }
        (base, left) = (base * base, left >> 1);
    }
    if exponent < 0.0 { 1.0 / product } else { product }
}
