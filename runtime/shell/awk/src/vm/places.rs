//! Reading and writing variables, elements and fields.

use std::rc::Rc;

use super::run::calculate;
use super::{Flow, Stop, Vm};
use crate::compile::code::{Address, Keep, Special, Variable};
use crate::data::array::{Array, Key};
use crate::data::memory;
use crate::data::value::Value;
use crate::syntax::tree::Arithmetic;

/// An address with its operands.
pub enum Target {
    Variable(Variable),
    Setting(Special),
    Field(usize),
    Element(Rc<Array>, Key),
}

impl Vm<'_> {
    #[inline(always)]
    pub(super) fn slot(&self, variable: Variable) -> usize {
        match variable {
            Variable::Global(index) => index as usize,
            Variable::Local(index) => self.base + index as usize,
        }
    }

    #[inline(always)]
    pub fn target(&mut self, address: Address) -> Flow<Target> {
        Ok(match address {
            Address::Variable(variable) => Target::Variable(variable),
            Address::Setting(special) => Target::Setting(special),
            Address::Field => match self.pop_number() {
                index if index <= -1.0 => return Err(format!("attempt to access field {}", index as i64).into()),
                index => Target::Field(index as usize),
            },
            Address::Element(variable) => {
                let (array, key) = self.element(variable)?;
                Target::Element(array, key)
            }
        })
    }

    #[inline(always)]
    pub(super) fn element(&mut self, variable: Option<Variable>) -> Flow<(Rc<Array>, Key)> {
        let key = Key::of(self.pop(), &self.settings.convert);
        let Some(variable) = variable else { return Ok((self.pop_array()?, key)) };
        if let Some(array) = self.stack[self.slot(variable)].array() {
            return Ok((array.clone(), key));
        }
        self.load_array(Address::Variable(variable))?;
        Ok((self.pop_array()?, key))
    }

    pub fn pop_array(&mut self) -> Flow<Rc<Array>> {
        let Value::Array(array) = self.pop() else { return Err("attempt to use a scalar value as array".into()) };
        array.mark_used();
        Ok(array)
    }

    /// Lets `change` at a scalar.
    #[inline(always)]
    fn modify<T>(&mut self, target: Target, change: impl FnOnce(&mut Value, &super::Settings) -> Flow<T>) -> Flow<T> {
        match target {
            Target::Variable(variable) => {
                let slot = self.slot(variable);
                if self.stack[slot].array().is_some() {
                    return Err(self.misuse("array", &Target::Variable(variable), "in a scalar context"));
                }
                change(&mut self.stack[slot], &self.settings)
            }
            Target::Element(array, key) => match array.elements.borrow_mut().entry(key) {
                value if value.array().is_some() => Err("attempt to use a subarray in a scalar context".into()),
                value => change(value, &self.settings),
            },
            Target::Field(_) | Target::Setting(_) => {
                let mut value = self.read(&target)?;
                let result = change(&mut value, &self.settings)?;
                self.write(target, value).map(|()| result)
            }
        }
    }

    pub fn read(&mut self, target: &Target) -> Flow<Value> {
        match *target {
            Target::Field(index) => self.record.field(index, &self.settings),
            Target::Setting(Special::NF) => self.record.count(&self.settings).map(Value::from),
            Target::Setting(special) => Ok(self.get(special).clone()),
            Target::Variable(variable) => self.modify(Target::Variable(variable), |value, _| Ok(scalar(value))),
            Target::Element(ref array, ref key) => {
                self.modify(Target::Element(array.clone(), key.clone()), |value, _| Ok(scalar(value)))
            }
        }
    }

    pub fn write(&mut self, target: Target, new: Value) -> Flow {
        match target {
            Target::Field(0) => self.record.set_line(&new.into_text(&self.settings.convert)),
            Target::Field(index) => self.record.set_field(index, new, &self.settings)?,
            Target::Setting(special) => self.configure(special, new)?,
            Target::Variable(variable) => {
                let slot = self.slot(variable);
                if self.stack[slot].array().is_some() {
                    return Err(self.misuse("array", &target, "in a scalar context"));
                }
                self.stack[slot] = new;
            }
            Target::Element(array, key) => match array.elements.borrow_mut().entry(key) {
                value if value.array().is_some() => return Err("attempt to use a subarray in a scalar context".into()),
                value => *value = new,
            },
        }
        Ok(())
    }

    pub(super) fn load(&mut self, address: Address) -> Flow {
        let value = match self.target(address)? {
            target @ (Target::Field(_) | Target::Setting(_)) => self.read(&target)?,
            target => self.modify(target, |value, _| Ok(scalar(value)))?,
        };
        self.push(value);
        Ok(())
    }

    /// Pushes what a variable or element holds once `prepare` has seen it, with the array that it is in.
    fn load_any(&mut self, target: &Target, prepare: impl FnOnce(&mut Value, Option<&Array>) -> Flow) -> Flow {
        let value = match target {
            Target::Variable(variable) => {
                let slot = self.slot(*variable);
                prepare(&mut self.stack[slot], None)?;
                self.stack[slot].clone()
            }
            Target::Element(array, key) => {
                let mut elements = array.elements.borrow_mut();
                let value = elements.entry(key.clone());
                prepare(value, Some(array))?;
                value.clone()
            }
            Target::Field(index) if *index > self.record.count(&self.settings)? => Value::Unassigned,
            _ => self.read(target)?,
        };
        self.push(value);
        Ok(())
    }

    pub(super) fn peek(&mut self, address: Address) -> Flow {
        let target = self.target(address)?;
        self.load_any(&target, |_, _| Ok(()))
    }

    pub(super) fn share(&mut self, address: Address) -> Flow {
        let target = self.target(address)?;
        self.load_any(&target, |value, parent| {
            if matches!(value, Value::Untyped) {
                *value = Value::Array(Array::placeholder(parent)?);
            }
            Ok(())
        })
    }

    pub(super) fn load_array(&mut self, address: Address) -> Flow {
        let target = self.target(address)?;
        self.load_any(&target, |value, parent| {
            if matches!((&value, parent), (Value::Untyped, _) | (Value::Unassigned, Some(_))) {
                *value = Value::Array(Array::placeholder(parent)?);
            }
            Ok(())
        })?;
        let Some(Value::Array(array)) = self.stack.last() else {
            return Err(self.misuse("scalar", &target, "as an array"));
        };
        array.mark_used();
        Ok(())
    }

    pub(super) fn store(&mut self, address: Address, keep: Keep) -> Flow {
        let target = self.target(address)?;
        let value = self.pop();
        if keep == Keep::New {
            self.push(value.clone());
        }
        self.write(target, value)
    }

    pub(super) fn update(&mut self, address: Address, operator: Arithmetic, keep: Keep) -> Flow {
        let target = self.target(address)?;
        let operand = self.pop_number();
        let kept = self.modify(target, |value, _| {
            let old = value.number();
            let new = calculate(operator, old, operand)?;
            *value = Value::Number(new);
            Ok(if keep == Keep::Old { old } else { new })
        })?;
        if keep != Keep::Nothing {
            self.push(Value::Number(kept));
        }
        Ok(())
    }

    pub(super) fn append(&mut self, address: Address) -> Flow {
        let target = self.target(address)?;
        let more = self.pop_text();
        self.modify(target, |value, settings| {
            memory::check(more.len())?;
            let mut text = std::mem::take(value).into_text(&settings.convert);
            text.append(&more);
            *value = Value::String(text);
            Ok(())
        })
    }

    #[cold]
    fn misuse(&self, kind: &str, target: &Target, context: &str) -> Stop {
        let name = match *target {
            Target::Variable(Variable::Global(index)) => {
                self.program.globals.iter().find(|(_, global)| **global == index).map(|(name, _)| name.clone())
            }
            Target::Variable(Variable::Local(index)) => {
                let function = self.frames.last().and_then(|frame| frame.function);
                function.map(|function| self.program.functions[function as usize].parameters[index as usize].clone())
            }
            Target::Element(_, ref key) => Some(format!("[\"{}\"]", key.text())),
            _ => None,
        };
        format!("attempt to use {kind} `{}' {context}", name.unwrap_or_default()).into()
    }
}

/// Reading an untyped variable makes it a scalar.
#[inline(always)]
fn scalar(value: &mut Value) -> Value {
    if matches!(value, Value::Untyped | Value::Array(_)) {
        *value = Value::Unassigned;
    }
    value.clone()
}
