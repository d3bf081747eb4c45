//! Expressions.

use std::rc::Rc;

use super::code::{Address, Keep, Op, Special, Variable};
use super::{Compiled, Compiler, Jumps};
use crate::builtins::Builtin;
use crate::data::pattern::Pattern;
use crate::data::text::Text;
use crate::syntax::tree::{Arithmetic, Binary, Expression, Place};

impl Compiler<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> Compiled {
        match expression {
            Expression::Binary(Binary::Or | Binary::And | Binary::Range, _) => {
                self.choose(expression, &Expression::Number(1.0), &Expression::Number(0.0))
            }
            Expression::Conditional(parts) => self.choose(&parts[0], &parts[1], &parts[2]),
            _ => self.operands_of(expression).map(|op| _ = self.emit(op)),
        }
    }

    /// Compiles all but the last op, and gives that.
    fn operands_of(&mut self, expression: &Expression) -> Compiled<Op> {
        Ok(match expression {
            Expression::Number(number) => Op::Number(*number),
            Expression::String(text) => Op::String(text.clone()),
            Expression::Regex(source) => Op::RecordMatches(self.pattern(source)?),
            Expression::TypedRegex(source) => Op::Regex(self.pattern(source)?),
            Expression::Place(place) => match constant_field(expression) {
                Some(index) => Op::FieldAt(index),
                None => match self.address(place)? {
                    Address::Variable(variable) => Op::Variable(variable),
                    address => Op::Load(address),
                },
            },
            Expression::Assign(place, operator, value) => self.assign(place, *operator, value, Keep::New)?,
            Expression::PostAdd(place, step) => {
                self.assign(place, Some(Arithmetic::Add), &Expression::Number(*step), Keep::Old)?
            }
            Expression::Binary(Binary::Arithmetic(operator), operands) => {
                self.number(&operands[0])?;
                self.number(&operands[1]).map(|()| Op::Arithmetic(*operator))?
            }
            Expression::Binary(Binary::Compare(comparison), operands) => {
                self.each(&**operands).map(|_| Op::Compare(*comparison))?
            }
            Expression::Binary(Binary::Matches, operands) => match &**operands {
                [subject, Expression::Regex(source)] if constant_field(subject) == Some(0) => {
                    Op::RecordMatches(self.pattern(source)?)
                }
                [subject, Expression::Regex(source)] => {
                    self.expression(subject)?;
                    Op::MatchesConstant(self.pattern(source)?)
                }
                both => self.each(both).map(|_| Op::Matches)?,
            },
            Expression::Concatenate(parts) => Op::Concatenate(self.each(parts)?),
            Expression::In(subscripts, array) => Op::In(self.element(array, subscripts)?),
            Expression::Not(operand) => self.expression(operand).map(|()| Op::Not)?,
            Expression::Negate(operand) => self.number(operand).map(|()| Op::Negate)?,
            Expression::Plus(operand) => self.number(operand).map(|()| Op::Plus)?,
            Expression::Call(name, arguments) => {
                Op::Call { count: self.arguments(arguments)?, function: self.function(name) }
            }
            Expression::CallIndirect(name, arguments) => {
                let count = self.arguments(arguments)?;
                self.expression(&Expression::Place(Place::Variable(name.clone()))).map(|()| Op::CallIndirect(count))?
            }
            Expression::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            Expression::Getline(_, None) if matches!(self.section, "BEGINFILE" | "ENDFILE") => {
                return self.fail(format!("non-redirected `getline' invalid inside `{}' rule", self.section));
            }
            Expression::Getline(place, from) => {
                let address = place.as_ref().map(|place| self.address(place)).transpose()?;
                from.iter().try_for_each(|(_, name)| self.expression(name))?;
                self.program.has_effects |= from.is_some();
                Op::Getline(address, from.as_ref().map(|(redirect, _)| *redirect))
            }
            Expression::List(_) | Expression::Binary(..) | Expression::Conditional(_) => {
                return self.fail("syntax error");
            }
        })
    }

    /// An expression whose value is not wanted.
    pub(super) fn effect(&mut self, expression: &Expression) -> Compiled {
        let last = match expression {
            Expression::Assign(place, None, value) if let Some(rest) = appended(place, value) => {
                if self.each(rest)? > 1 {
                    self.emit(Op::Concatenate(rest.len() as u32));
                }
                Op::Append(self.address(place)?)
            }
            Expression::Assign(place, operator, value) => self.assign(place, *operator, value, Keep::Nothing)?,
            Expression::PostAdd(place, step) => {
                self.assign(place, Some(Arithmetic::Add), &Expression::Number(*step), Keep::Nothing)?
            }
            _ => self.expression(expression).map(|()| Op::Pop)?,
        };
        self.emit(last);
        Ok(())
    }

    fn assign(&mut self, place: &Place, operator: Option<Arithmetic>, value: &Expression, keep: Keep) -> Compiled<Op> {
        if let (Place::Variable(_), Some(Arithmetic::Add), Expression::Number(step), Keep::Nothing) =
            (place, operator, value, keep)
            && let Address::Variable(variable) = self.address(place)?
        {
            return Ok(Op::Step(variable, *step));
        }
        if operator.is_some() { self.number(value) } else { self.expression(value) }?;
        let address = self.address(place)?;
        Ok(operator.map_or(Op::Store(address, keep), |operator| Op::Update(address, operator, keep)))
    }

    /// Jumps if the condition's truth is `wanted`.
    pub(super) fn branch(&mut self, condition: &Expression, wanted: bool) -> Compiled<Jumps> {
        match condition {
            Expression::Not(operand) => self.branch(operand, !wanted),
            Expression::Binary(operator @ (Binary::Or | Binary::And), operands) => {
                let decisive = *operator == Binary::Or;
                let mut early = self.branch(&operands[0], decisive)?;
                let jumps = self.branch(&operands[1], wanted)?;
                if decisive != wanted {
                    self.land(std::mem::take(&mut early));
                }
                early.extend(jumps);
                Ok(early)
            }
            Expression::Binary(Binary::Compare(comparison), operands) => {
                self.each(&**operands)?;
                Ok(vec![self.emit(Op::CompareAndBranch(*comparison, wanted, 0))])
            }
            Expression::Binary(Binary::Range, ends) => self.skip_unless_in_range(ends),
            _ => self.expression(condition).map(|()| vec![self.emit(Op::Branch(wanted, 0))]),
        }
    }

    fn skip_unless_in_range(&mut self, [first, last]: &[Expression; 2]) -> Compiled<Jumps> {
        let is_inside = self.hidden();
        self.emit(Op::Variable(is_inside));
        let inside = self.emit(Op::Branch(true, 0));
        let outside = self.branch(first, false)?;
        self.land([inside]);
        self.expression(last)?;
        self.emit(Op::Not);
        self.emit(Op::Store(Address::Variable(is_inside), Keep::Nothing));
        Ok(outside)
    }

    fn choose(&mut self, condition: &Expression, then: &Expression, otherwise: &Expression) -> Compiled {
        let skips = self.branch(condition, false)?;
        self.expression(then)?;
        let end = self.emit(Op::Jump(0));
        self.land(skips);
        self.expression(otherwise)?;
        self.land([end]);
        Ok(())
    }

    pub(super) fn number(&mut self, expression: &Expression) -> Compiled {
        let Some(index) = constant_field(expression) else { return self.expression(expression) };
        self.emit(Op::FieldNumberAt(index));
        Ok(())
    }

    fn each(&mut self, expressions: &[Expression]) -> Compiled<u32> {
        expressions.iter().try_for_each(|expression| self.expression(expression)).map(|()| expressions.len() as u32)
    }

    pub(super) fn address(&mut self, place: &Place) -> Compiled<Address> {
        Ok(match place {
            Place::Variable(name) => match self.variable(name)? {
                (_, Some(special)) if special <= Special::NF => Address::Setting(special),
                (variable, _) => Address::Variable(variable),
            },
            Place::Field(index) => self.expression(index).map(|()| Address::Field)?,
            Place::Element(array, subscripts) => Address::Element(self.element(array, subscripts)?),
        })
    }

    pub(super) fn element(&mut self, array: &Place, subscripts: &[Expression]) -> Compiled<Option<Variable>> {
        let variable = match array {
            Place::Variable(name) => Some(self.variable(name)?.0),
            _ => self.array(array).map(|()| None)?,
        };
        if self.each(subscripts)? > 1 {
            self.emit(Op::Subscripts(subscripts.len() as u32));
        }
        Ok(variable)
    }

    pub(super) fn array(&mut self, place: &Place) -> Compiled {
        self.address(place).map(|address| _ = self.emit(Op::Array(address)))
    }

    pub(super) fn pattern(&self, source: &Text) -> Compiled<Rc<Pattern>> {
        Pattern::new(source.clone(), self.is_bytes).or_else(|error| self.fail(error))
    }
}

fn constant_field(expression: &Expression) -> Option<u32> {
    let Expression::Place(Place::Field(index)) = expression else { return None };
    if let Expression::Number(index) = **index { Some(index as u32) } else { None }
}

/// What `place = value` adds to the place, if it may as well be worked out first.
fn appended<'a>(place: &Place, value: &'a Expression) -> Option<&'a [Expression]> {
    let Expression::Concatenate(parts) = value else { return None };
    let [Expression::Place(first), rest @ ..] = &parts[..] else { return None };
    (first == place && parts.iter().all(is_inert)).then_some(rest)
}

/// Whether it changes nothing, and cannot tell that an element was added.
fn is_inert(expression: &Expression) -> bool {
    match expression {
        Expression::Number(_) | Expression::String(_) | Expression::Regex(_) => true,
        Expression::Place(place) => is_place_inert(place),
        Expression::Binary(_, operands) => operands.iter().all(is_inert),
        Expression::Conditional(parts) => parts.iter().all(is_inert),
        Expression::Not(operand) | Expression::Negate(operand) => is_inert(operand),
        Expression::Concatenate(parts)
        | Expression::Builtin(
            Builtin::Substr | Builtin::Sprintf | Builtin::ToLower | Builtin::ToUpper | Builtin::Int,
            parts,
        ) => parts.iter().all(is_inert),
        _ => false,
    }
}

pub(super) fn is_place_inert(place: &Place) -> bool {
    match place {
        Place::Variable(_) => true,
        Place::Field(index) => is_inert(index),
        Place::Element(array, subscripts) => is_place_inert(array) && subscripts.iter().all(is_inert),
    }
}
