//! The arguments of functions, of which some are arrays, regexes or places.

use super::code::{Address, Keep, Op};
use super::{Compiled, Compiler};
use crate::builtins::Builtin;
use crate::syntax::tree::{Expression, Place};

impl Compiler<'_> {
    pub(super) fn arguments(&mut self, arguments: &[Expression]) -> Compiled<u32> {
        arguments
            .iter()
            .try_for_each(|argument| self.scalar_or_array(argument, Op::Share))
            .map(|()| arguments.len() as u32)
    }

    fn scalar_or_array(&mut self, expression: &Expression, load: fn(Address) -> Op) -> Compiled {
        match expression {
            Expression::Place(Place::Field(_)) => self.expression(expression),
            Expression::Place(place) => self.address(place).map(|address| _ = self.emit(load(address))),
            _ => self.expression(expression),
        }
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expression]) -> Compiled<Op> {
        let name = builtin.name();
        let Some(kinds) = builtin.kinds(arguments.len()) else {
            return self.fail(format!("{} is invalid as number of arguments for {name}", arguments.len()));
        };
        let mut target = None;
        for (index, (argument, kind)) in arguments.iter().zip(kinds).enumerate() {
            match (kind, argument) {
                ('r', Expression::Regex(source)) => _ = self.emit(Op::Regex(self.pattern(source)?)),
                ('a', Expression::Place(place)) => self.array(place)?,
                ('a', _) => return self.fail(format!("{name}: argument {} is not an array", index + 1)),
                ('t', Expression::Place(place)) => target = Some(self.address(place)?),
                ('t', Expression::String(_) | Expression::Number(_)) => {
                    self.expression(argument)?;
                    let held = Address::Variable(self.hidden());
                    self.emit(Op::Store(held, Keep::Nothing));
                    target = Some(held);
                }
                ('t', _) => return self.fail(format!("{name} third parameter is not a changeable object")),
                ('e', Expression::Place(field @ Place::Field(_))) if builtin == Builtin::TypeOf => {
                    self.address(field).map(|address| _ = self.emit(Op::Peek(address)))?;
                }
                ('e', _) => self.scalar_or_array(argument, Op::Peek)?,
                ('n', _) => self.number(argument)?,
                _ => self.expression(argument)?,
            }
        }
        self.program.has_effects |= builtin == Builtin::System;
        Ok(match builtin {
            Builtin::Sub | Builtin::Gsub => {
                if target.is_none() {
                    self.emit(Op::Number(0.0));
                }
                Op::Substitute { target: target.unwrap_or(Address::Field), is_global: builtin == Builtin::Gsub }
            }
            Builtin::Asort | Builtin::Asorti => {
                (arguments.len()..3).for_each(|_| _ = self.emit(Op::Unassigned));
                self.emit(Op::BeginSort { of_keys: builtin == Builtin::Asorti });
                self.emit(Op::Merge);
                Op::EndSort { of_keys: builtin == Builtin::Asorti }
            }
            _ => Op::Builtin(builtin, arguments.len() as u32),
        })
    }
}
